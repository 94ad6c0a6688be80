"""What an earlier upload to Gradescope had, and the one that counts lacks."""

import json

import pytest

from lecture_course.commands._autograder.history import History


@pytest.mark.parametrize(
    ("earlier", "blank", "evidence"),
    [
        ({"score": 0, "results": {"extra_data": {"answered": {"essay": "Monday"}}}}, ["essay"], "answered on Monday"),
        ({"score": "9.0", "results": None}, ["fit"], "The upload of Monday scored more"),
        ({"score": 9, "results": {"extra_data": {"answered": {"fit": "Monday"}}}}, ["essay"], ""),
        ({"score": 9}, [], ""),
        ({"score": None}, ["fit"], ""),
    ],
)
def test_only_an_answer_that_has_gone_needs_attention(tmp_path, earlier, blank, evidence):
    path = tmp_path / "submission_metadata.json"
    path.write_text(json.dumps({"previous_submissions": [earlier | {"submission_time": "Monday"}]}))
    said = History.read(path).lost_work(blank, score=4)
    assert evidence in said and bool(said) == bool(evidence)
