"""Promise 2: a course as release 0.2.0 stored it opens with today's code, and gives the same marks."""

import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest

from lecture_checks import questions
from lecture_course.migrations import migrate, records
from lecture_course.store import files
from lecture_course.store.course import Course

from ..course.helpers import A2, auto_scores, confined, edit, hand_in, sql
from ..term.helpers import exported, lecture
from .test_format_1 import BY_HAND, as_exported_then, settled_then

HW = "hw1"
MARKERS_WORK = [
    BY_HAND,
    "select id, manual_comment from comment where manual_comment is not null order by 1",
    "select cell, id, text, points, marker from lecture_rubric order by 1, 2",
]


@pytest.fixture
def frozen(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_2.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "course")


def markers_work(course):
    return [sql(course, query) for query in MARKERS_WORK]


def contents(course):
    return {name: path.read_bytes() for name, path in files.below(course.root).items()}


def test_it_opens_with_the_same_marks_and_comments_and_is_migrated_once(frozen):
    before = markers_work(frozen)
    assert exported(frozen) == settled_then(frozen, 2)
    with_marks = [row for row in as_exported_then(frozen, "expected-import.csv") if all(row.values())]
    assert exported(frozen, A2, "--to", "brightspace", "--so-far") == with_marks != []
    assert markers_work(frozen) == before and [len(rows) for rows in before[:2]] == [12, 3]
    page = (frozen.feedback / "000005" / A2 / f"{A2}.html").read_text()
    assert "Too long" in page and "Shorter, <em>please</em>." in page and "Label the axes." in page

    assert all(questions.visible(path.stem, frozen.root) for path in frozen.root.glob("questions/a?_*.py"))

    migrated = contents(frozen)
    assert {json.loads(text)["version"] for name, text in migrated.items() if name.endswith(".json")} == {3}
    assert sql(frozen, "select version from lecture_schema") == [(3,)]
    migrate(frozen)
    assert contents(frozen) == migrated


@confined
def test_grading_again_keeps_every_mark_and_its_handout_still_grades(frozen):
    scores, before = {name: auto_scores(frozen, name) for name in (A2, HW)}, markers_work(frozen)
    sql(frozen, "update grade set auto_score = -1 where auto_score > 0")
    for name in scores:
        lecture(frozen, "grade", name)
    assert exported(frozen) == settled_then(frozen, 2) and markers_work(frozen) == before
    for name, by_student in scores.items():
        assert by_student.items() <= auto_scores(frozen, name).items()

    with zipfile.ZipFile(frozen.release / f"{HW}.zip") as handout:
        work = json.loads(handout.read(f"{HW}/{HW}.ipynb"))
    next(cell for cell in work["cells"] if cell["id"] == "middle")["source"] = "middle = np.mean"
    lecture(frozen, "release", HW, "--unproven")
    hand_in(frozen, "000006", work, HW)
    lecture(frozen, "grade", HW, "--student", "000006")
    assert {name: score for name, score in auto_scores(frozen, HW)["000006"].items() if score} == {"middle_check": 3}


def test_a_question_that_was_edited_since_grading_leaves_no_stale_mark(frozen):
    edit(frozen.root / f"questions/{HW}.py", "(5, 9)", "(5, 11)")
    assert {row[f"{HW} status"] for row in exported(frozen)} == {"ungraded", "missing"}


def test_marks_survive_an_interruption_a_damaged_master_and_a_restored_backup(frozen, monkeypatch):
    backup = shutil.copytree(frozen.autograded, frozen.root.with_name("backup"))
    master = frozen.source / HW / f"{HW}.ipynb"
    whole = master.read_bytes()
    master.write_bytes(whole[:100])
    write = records.write_json

    def write_and_stop(path, fields):
        write(path, fields)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(records, "write_json", write_and_stop)
        for _ in range(6):  # the roster, two indexes, the other assignment's two results, and installed.json
            with pytest.raises(KeyboardInterrupt):
                migrate(frozen)
        migrate(frozen)
    master.write_bytes(whole)
    assert exported(frozen) == settled_then(frozen, 2)
    shutil.copytree(backup, frozen.autograded, dirs_exist_ok=True)
    assert exported(frozen) == settled_then(frozen, 2)


@pytest.mark.parametrize("later", ["gradebook.db", "installed.json", f"autograded/000004/{HW}/result.json"])
def test_a_course_from_a_later_release_is_refused_and_left_as_it_is(frozen, later):
    if later == "gradebook.db":
        sql(frozen, "create table lecture_schema as select 99 as version")
    else:
        edit(frozen.root / later, '"version": 2', '"version": 99')
    before = contents(frozen)
    with pytest.raises(SystemExit, match="later release"):
        exported(frozen)
    assert contents(frozen) == before
