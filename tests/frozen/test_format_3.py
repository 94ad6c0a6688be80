"""Promise 2: a course as release 0.3.0 stored it opens with today's code, and gives the same marks."""

import tarfile
from pathlib import Path

import pytest

from lecture_course.store.course import Course

from ..course.helpers import A2, auto_scores, confined, sql
from ..term.helpers import exported, lecture
from .test_format_1 import as_exported_then
from .test_format_2 import HW, markers_work


@pytest.fixture
def frozen(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_3.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "course")


def logged_changes(course):
    return sql(course, "select * from lecture_change")


def test_it_opens_with_the_same_marks_and_the_reasons_for_them(frozen):
    before = logged_changes(frozen)
    assert exported(frozen) == as_exported_then(frozen)
    assert exported(frozen, A2, "--to", "brightspace") == as_exported_then(frozen, "expected-import.csv")
    assert logged_changes(frozen) == before != []
    assert "Agreed." in (frozen.feedback / "000004" / A2 / f"{A2}.html").read_text()
    assert "Agreed on appeal." in (frozen.feedback / "000001" / HW / f"{HW}.html").read_text()


@confined
def test_grading_again_changes_no_mark_and_reopens_no_answer(frozen):
    scores, by_hand = {name: auto_scores(frozen, name) for name in (A2, HW)}, markers_work(frozen)
    changes = logged_changes(frozen)
    sql(frozen, "update grade set auto_score = -1 where auto_score > 0")
    for name in scores:
        lecture(frozen, "grade", name)
    assert {name: auto_scores(frozen, name) for name in scores} == scores
    assert exported(frozen) == as_exported_then(frozen)
    assert markers_work(frozen) == by_hand and logged_changes(frozen) == changes
