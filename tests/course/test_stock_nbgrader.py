"""A folder from `lecture init` is an ordinary nbgrader course, and both graders agree on it."""

import csv
import shutil
import sqlite3
from contextlib import closing

import pytest
from nbgrader.api import Gradebook
from nbgrader.plugins import CsvExportPlugin

from lecture_course.assignment.generation import create_gradebook
from lecture_course.commands._made_up import CLASS, completed
from lecture_course.store.bundled import ROOT
from lecture_course.store.course import Course

from ..long import one_then_all
from .helpers import A2, auto_scores, automatic_points, cell, confined, grade, hand_in, lecture, notebook, run

pytestmark = confined
ASSIGNMENTS = sorted(path.name for path in (ROOT / "assignments/source").iterdir())
ONE_THEN_ALL = one_then_all(A2, ASSIGNMENTS)
NOISE = """
import functools, logging, sys, warnings
from sys import stderr
logging.warning("this handler keeps hold of stderr")
def noisy(function):
    @functools.wraps(function)
    def wrapper(*args, **options):
        print("out"), print("err", file=stderr), warnings.warn("careful"), logging.warning("logged"), np.ones(1) / 0
        return function(*args, **options)
    return wrapper if callable(function) else function
"""


def with_noise(work, points):
    for one in work["cells"]:
        name = one["metadata"].get("nbgrader", {}).get("grade_id")
        if f"{name}_check" in points:
            one["source"] += f"\n{NOISE}\nif callable(globals().get({name!r})):\n    {name} = noisy({name})"
    return work


@pytest.mark.parametrize("assignment", ONE_THEN_ALL)
def test_master_earns_all_and_handout_nothing_under_both_graders(course, tmp_path, assignment):
    run(course, "nbgrader", "generate_assignment", assignment, "--force")
    points = automatic_points(course, assignment)
    hand_in(course, "master", (course.source / assignment / f"{assignment}.ipynb").read_bytes(), assignment)
    hand_in(course, "noisy", with_noise(notebook(course, assignment), points), assignment)
    hand_in(course, "blank", completed(course, assignment, None), assignment)
    twin = Course(shutil.copytree(course.root, tmp_path / "twin"))

    run(course, "nbgrader", "autograde", assignment)
    run(twin, "lecture", "grade", assignment)

    scores = auto_scores(course, assignment)
    assert {name: scores["master"][name] for name in points} == points
    assert {name: scores["noisy"][name] for name in points} == points
    assert set(scores["blank"].values()) == {0}
    assert auto_scores(twin, assignment) == scores


@pytest.mark.long
def test_partial_credit_feedback_and_export_agree(course, tmp_path):
    students = ["Right with a class", "Size baked in", "Bias lost in predict", "Squares the condition"]
    for number, name in enumerate(students):
        hand_in(course, f"s{number}", notebook(course, **CLASS[name]))
    twin = Course(shutil.copytree(course.root, tmp_path / "twin"))
    for step in (["autograde", A2], ["generate_feedback", A2], ["export"]):
        run(course, "nbgrader", *step)
    run(twin, "lecture", "grade", A2)

    scores = auto_scores(twin)
    assert scores == auto_scores(course)
    assert 0 < scores["s1"]["leastSquaresBias_check"] < 8
    with (course.root / "grades.csv").open() as file:
        exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file) if row["assignment"] == A2}
    assert exported == pytest.approx({student: sum(filter(None, cells.values())) for student, cells in scores.items()})
    page = (course.feedback / "s1" / A2 / f"{A2}.html").read_text()
    assert "tied to a number of rows" in page
    assert "a seed for the tests" not in page


@pytest.mark.long
def test_validate_passes_right_work_and_shows_the_hint_for_wrong_work(course):
    right = hand_in(course, "right", notebook(course))
    wrong = hand_in(course, "wrong", notebook(course, **CLASS["Bias lost in predict"]))
    for path in (right, wrong):
        for data in (course.source / A2).glob("*.csv"):
            shutil.copy(data, path.parent)
    assert "Success" in run(course, "nbgrader", "validate", right)
    assert "bias missing in predict" in run(course, "nbgrader", "validate", wrong)


def test_stock_export_gives_a_partner_the_groups_mark_and_follows_the_decisions(course):
    def stock_export():
        grade(course)
        with Gradebook(f"sqlite:///{course.gradebook.path}") as stock:
            CsvExportPlugin(to=str(course.root / "stock.csv"), assignment=[A2]).export(stock)
        with (course.root / "stock.csv").open() as file:
            return {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}

    (course.root / "class.csv").write_text("id,name\n000001,Ann Madeup\n000002,Bo Invented\n")
    lecture(course, "roster", "class.csv")
    work = notebook(course)
    cell(work, "group")["source"] = "Ann Madeup 000001\nBo Invented 000002"
    hand_in(course, "000001", work)
    assert stock_export() == {"000001": 24, "000002": 24}
    (course.root / "decisions.toml").write_text(f'[{A2}]\noverrides = {{ "000002" = 11 }}\n')
    assert stock_export() == {"000001": 24, "000002": 11}


def test_a_new_gradebook_is_the_one_that_nbgrader_would_make(tmp_path):
    create_gradebook(Course(tmp_path))
    Gradebook(f"sqlite:///{tmp_path}/stock.db", "").close()
    ours, stock = (sqlite3.connect(tmp_path / name) for name in ("gradebook.db", "stock.db"))
    with closing(ours), closing(stock):
        assert list(ours.iterdump()) == list(stock.iterdump())
