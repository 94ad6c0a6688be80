"""Only what changed is graded again, a marker's work survives, and an interrupted grader does no harm."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import nbgrader
import psutil
import pytest

from lecture_course.commands._made_up import CLASS
from lecture_course.store.course import Course

from .helpers import (
    A2,
    auto_scores,
    cell,
    confined,
    copy_of,
    edit,
    grade,
    hand_in,
    insert,
    mark_by_hand,
    notebook,
    own,
    result,
    run,
    sql,
)

pytestmark = confined


def by_hand(course):
    query = """select b.name, manual_score, needs_manual_grade from grade join base_cell b on b.id = cell_id
        where manual_score is not null"""
    return {name: (score, bool(reopened)) for name, score, reopened in sql(course, query)}


def regraded(course, *options):
    stamps = lambda: {path.parts[-3]: path.stat().st_mtime_ns for path in course.autograded.glob("*/*/result.json")}
    before = stamps()
    grade(Course(course.root), A2, *options)
    return sorted(student for student, stamp in stamps().items() if before.get(student) != stamp)


def test_only_new_or_changed_work_is_graded(course):
    hand_in(course, "ann", notebook(course))
    assert regraded(course) == ["ann"]
    hand_in(course, "bob", notebook(course))
    assert regraded(course) == ["bob"]
    assert regraded(course) == []
    assert regraded(course, "--student", "ann") == ["ann"]
    edit(course.root / "questions/a4_robust.py", "ROWS = 500", "ROWS = 400")
    edit(course.source / A2 / f"{A2}.ipynb", "**Model answer.** ", "**Model answer.** Reworded. ")
    shutil.rmtree(course.cache)
    assert regraded(course) == []


def test_marks_and_comments_survive_and_reopen_only_where_the_answer_changed(course):
    hand_in(course, "ann", notebook(course, **CLASS["Squares the condition"]))
    grade(course, A2)
    marks = {"explain_degrees": 0.5, "explain_basis": 1, "report_bias": 2, "polyBasis_check": 3}
    for name, score in marks.items():
        mark_by_hand(course, "ann", name, score, "Well <put>.")
    assert auto_scores(course)["ann"]["leastSquaresBasis_check"] == 3.2

    edit(
        course.root / f"questions/{A2}.py", "(x, y, rows), 10, collapse", "(x, y, rows), 5, collapse"
    )  # a check is mended after collection
    edit(course.source / A2 / f"{A2}.ipynb", "how did you find it?", "how was it found?")
    assert regraded(course) == ["ann"]
    assert auto_scores(course)["ann"]["leastSquaresBasis_check"] == 4
    assert by_hand(course) == {name: (score, False) for name, score in marks.items()}

    hand_in(course, "ann", notebook(course, explain_basis="Second thoughts."))
    grade(course, A2)
    assert by_hand(course) == {name: (score, name == "explain_basis") for name, score in marks.items()}
    assert "Well &lt;put&gt;." in (course.feedback / "ann" / A2 / f"{A2}.html").read_text()


def test_a_master_may_gain_and_lose_cells_after_grading_but_not_hand_marked_ones(course):
    hand_in(course, "ann", notebook(course))
    grade(course, A2)
    mark_by_hand(course, "ann", "explain_basis", 1)
    path = course.source / A2 / f"{A2}.ipynb"
    master = json.loads(path.read_bytes())
    test = cell(master, "polyBasis_check") | {"id": "extra", "source": "assert polyBasis(x, 1).shape == (200, 2)"}
    test["metadata"] = {"nbgrader": test["metadata"]["nbgrader"] | {"grade_id": "extra"}}
    insert(master, "summary", test)["cells"].remove(cell(master, "explain_degrees"))
    path.write_text(json.dumps(master))
    grade(course, A2)
    assert auto_scores(course)["ann"]["extra"] == 4 and "explain_degrees" not in auto_scores(course)["ann"]

    master["cells"].remove(cell(master, "explain_basis"))
    path.write_text(json.dumps(master))
    with pytest.raises(SystemExit, match="explain_basis, which has been marked"):
        grade(course, A2)
    assert by_hand(course) == {"explain_basis": (1, False)}


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (f"source/{A2}/{A2}.ipynb", "points=8", "points=7", "worth 8 points, but its check says points=7"),
        (f"source/{A2}/{A2}.ipynb", "points=4)", "points=4); print()", "must hold only"),
        (f"source/{A2}/{A2}.ipynb", '"grade_id": "polyBasis"', '"grade_id": "setup"', "[Dd]uplicate"),
        (f"source/{A2}/{A2}.ipynb", "import numpy as np", "import absent as np", "master itself fails.*absent"),
        (f"questions/{A2}.py", "def polyBasis(", "def other(", "no @question of that name"),
        (f"questions/{A2}.py", "SEE = ", "SEE = 1 / 0 + ", r"line \d+: ZeroDivisionError"),
    ],
)
def test_a_broken_master_or_check_grades_nobody_and_says_why(course, file, old, new, message):
    hand_in(course, "ann", notebook(course))
    edit(course.root / file, old, new)
    with pytest.raises(SystemExit, match=message):
        grade(course, A2)
    assert auto_scores(course) == {} and (course.release / A2 / f"{A2}.ipynb").exists()


def small_class(course):
    for number, changes in enumerate(changes for changes in CLASS.values() if changes):
        hand_in(course, f"s{number}", notebook(course, **changes))
    return course


@pytest.mark.parametrize("moments", [(0.7,), pytest.param((0.2, 0.4, 0.55, 0.7, 0.8, 0.9), marks=pytest.mark.long)])
def test_killed_at_any_moment_or_run_twice_at_once_it_gives_the_same_grades(released, tmp_path, moments):
    calm, killed, raced = (small_class(copy_of(released, tmp_path / name)) for name in ("calm", "killed", "raced"))
    start = time.monotonic()
    run(calm, "lecture", "grade", A2)
    whole = time.monotonic() - start

    shutil.rmtree(killed.cache)
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    for share in moments:
        grader = subprocess.Popen(["lecture", "grade", A2], cwd=killed.root, env=os.environ | {"TMPDIR": str(scratch)})
        time.sleep(share * whole)
        family = psutil.Process(grader.pid).children(recursive=True)
        grader.kill()
        grader.wait()
        psutil.wait_procs(family, timeout=20)
        assert all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in family)
    run(killed, "lecture", "grade", A2)

    rivals = [subprocess.Popen(["lecture", "grade", A2], cwd=raced.root) for _ in range(2)]
    assert [rival.wait() for rival in rivals] == [0, 0]
    assert auto_scores(killed) == auto_scores(raced) == auto_scores(calm) != {}
    assert len(list(killed.feedback.glob("*/*/*.html"))) == 7


@pytest.mark.long
def test_a_busy_machine_does_not_change_a_grade(course):
    edit(course.root / "lecture.toml", "cell_seconds = 15", "cell_seconds = 1.5")
    busy = "import time\nend = time.process_time() + 0.7\nwhile time.process_time() < end: pass"
    hand_in(course, "ann", insert(notebook(course), "polyBasis", own(busy)))
    core = str(min(os.sched_getaffinity(0)))
    hogs = [subprocess.Popen(["taskset", "-c", core, sys.executable, "-c", "while True: pass"]) for _ in range(3)]
    try:
        run(course, "taskset", "-c", core, "lecture", "grade", A2)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert result(course, "ann")["repairs"] == []


@pytest.mark.long
def test_nbgraders_own_example_course_gets_stocks_score_for_every_test(tmp_path):
    for name in ("stock", "ours"):
        for step in ("source", "submitted"):
            shutil.copytree(Path(nbgrader.__file__).parent / "docs/source/user_guide" / step, tmp_path / name / step)
    stock, ours = Course(tmp_path / "stock"), Course(tmp_path / "ours")
    run(stock, "nbgrader", "generate_assignment", "ps1")
    run(stock, "nbgrader", "autograde", "ps1")
    run(ours, "lecture", "grade", "ps1")
    expected = auto_scores(stock, "ps1")
    # This answer is blank, but its student added a cell, which may be the answer. Stock gives 0, and we ask a marker.
    assert expected["bitdiddle"]["sum_of_squares_application"] == 0
    expected["bitdiddle"]["sum_of_squares_application"] = None
    assert auto_scores(ours, "ps1") == expected
    assert len({score for cells in auto_scores(ours, "ps1").values() for score in cells.values()}) > 2
    times = "select student_id, timestamp from submitted_assignment order by 1"
    assert sql(ours, times) == sql(stock, times)


def test_feedback_shows_neither_a_hidden_test_nor_what_it_prints(course):
    hand_in(course, "ann", notebook(course, polyBasis="def polyBasis(x, deg):\n    print(x)"))
    hidden = "### BEGIN HIDDEN TESTS\nassert polyBasis([424242], 1) is not None, 515151\n### END HIDDEN TESTS"
    path = course.source / A2 / f"{A2}.ipynb"
    master = json.loads(path.read_bytes())
    cell(master, "polyBasis_check")["source"] = "assert polyBasis\n" + hidden
    path.write_text(json.dumps(master))
    grade(course, A2)
    page = (course.feedback / "ann" / A2 / f"{A2}.html").read_text()
    assert "AssertionError in a test" in page
    assert not [secret for secret in ("424242", "515151", "a seed for the tests", "Rubric") if secret in page]
