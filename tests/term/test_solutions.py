"""The worked copy for students, and the deadlines that hold it back."""

import zipfile

import nbformat
import pytest
from nbgrader import api

from lecture_checks.questions import SEED_FILE
from lecture_course import CourseError
from lecture_course.commands._classwork import prepare_classwork
from lecture_course.commands.release import _release_solutions
from lecture_course.store import files
from lecture_course.store.course import Course

from ..course.helpers import A2, confined, edit, hand_in, lecture
from . import systems
from .helpers import give_full_manual_marks, outcome, save, set_due, signed

PEOPLE = systems.people(7)[4:]
A, B, C = (person.number for person in PEOPLE)


def refusal(course):
    with pytest.raises(CourseError) as raised:
        _release_solutions(Course(course.root), A2)
    assert not (course.root / "solutions").exists()
    return str(raised.value)


def test_solutions_wait_for_every_deadline(course):
    assert "no due date" in refusal(course)
    set_due(course, "2020-02-01")
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE)))
    edit(course.root / "lecture.toml", "grace_minutes = 0", "grace_minutes = 15")
    (course.root / "decisions.toml").write_text(f'[{A2}]\nextensions = {{ "{B}" = 2099-02-04T23:59:00 }}')
    said = refusal(course)
    assert "2099-02-05 00:14" in said and B in said and A not in said
    edit(course.root / "lecture.toml", "slip_days = 0", "slip_days = 2")
    assert "2099-02-07 00:14" in refusal(course)
    edit(course.root / "decisions.toml", "2099", "2019")
    assert "ends before the due date" in refusal(course)
    edit(course.root / "lecture.toml", "2020-02-01", "2099-02-01")
    assert "the whole class" in refusal(course)


def test_extra_days_name_a_student_of_the_course(course):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE)))
    (course.root / "decisions.toml").write_text(f'extra_days = {{ "{B}" = 2 }}')
    found = prepare_classwork(Course(course.root), A2).standings
    assert (found[B].deadline - found[A].deadline).days == 2
    edit(course.root / "decisions.toml", B, "nobody")
    assert "in extra_days" in refusal(course)


def test_the_worked_copy_is_run_holds_nothing_private_and_leaves_the_hand_out(course):
    set_due(course, "2020-02-01")
    before = {name: path.read_bytes() for name, path in files.below(course.release).items()}
    lecture(course, "release", A2, "--solutions")
    assert {name: path.read_bytes() for name, path in files.below(course.release).items()} == before
    with zipfile.ZipFile(course.root / "solutions" / f"{A2}-solutions.zip") as archive:
        held = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(course.release / f"{A2}.zip") as handout:
        assert held.keys() == {*(name.partition("/")[2] for name in handout.namelist()), f"{A2}-solutions.html"}
    nbformat.validate(nbformat.reads(held[f"{A2}.ipynb"].decode(), 4))
    seed = (course.root / SEED_FILE).read_text().strip()
    for text in (held[f"{A2}.ipynb"].decode(), held[f"{A2}-solutions.html"].decode()):
        assert "Model answer" in text and "image/png" in text
        for private in (seed, "Rubric", "BEGIN ", "YOUR CODE HERE"):
            assert private not in text


@confined
@pytest.mark.long
def test_the_table_the_report_and_nbgrader_agree_on_extra_days_and_grace(course):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE[:2])))
    edit(course.root / "lecture.toml", "grace_minutes = 0", "grace_minutes = 15")
    (course.root / "decisions.toml").write_text(f'extra_days = {{ "{B}" = 2 }}')
    for student in (A, B):
        hand_in(course, student, signed(course))
        (course.submitted / student / A2 / "timestamp.txt").write_text("2027-02-04 00:10:00-07:00")
    lecture(course, "grade", A2)
    give_full_manual_marks(course)
    assert outcome(course) == {A: ("24", "graded"), B: ("30", "graded")}
    with api.Gradebook(f"sqlite:///{course.gradebook.path}") as book:
        assert [book.find_submission(A2, student).late_submission_penalty for student in (A, B)] == [6, 0]
    assert "2027-02-03 23:59" in (course.root / "reports" / f"{A2}.html").read_text()
