"""Promise 2: a course as the first release stored it opens with today's code, and gives the same marks."""

import csv
import json
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from lecture_course.store.course import Course

from ..course.helpers import A2, auto_scores, confined, edit, hand_in, sql
from ..term.helpers import exported, lecture

GRADED = [A2, "a4_robust", "a6_sparsity"]
BY_HAND = """select s.student_id, b.name, g.manual_score, g.needs_manual_grade from grade g
    join base_cell b on b.id = g.cell_id join submitted_notebook n on n.id = g.notebook_id
    join submitted_assignment s on s.id = n.assignment_id where manual_score is not null order by 1, 2"""
# By format and student, the questions that were exported with their unmarked cells as 0. They are blank now.
UNSETTLED = {
    1: {
        "000001": ["a4_robust 4.1", "a4_robust 4.2", "a6_sparsity 6.1", "a6_sparsity 6.2", "a6_sparsity 6.3"],
        "000004": ["a4_robust 4.1", "a4_robust 4.2"],
        "000014": [f"{A2} 2.2", f"{A2} 2.3"],
    },
    2: {"000001": ["hw1 1.3"], "000004": ["hw1 1.3"]},
}


@pytest.fixture
def frozen(tmp_path):
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return Course(tmp_path / "course")


def as_exported_then(course, name="expected.csv"):
    with (course.root.parent / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def settled_then(course, version=1):
    return [row | dict.fromkeys(UNSETTLED[version].get(row["id"], []), "") for row in as_exported_then(course)]


def without_course_grade(rows):
    """That release counted an assignment that one student had handed in as 0 for the rest."""
    return [
        {name: cell for name, cell in row.items() if not name.endswith(("course percent", "letter", "lateness"))}
        for row in rows
    ]


def test_it_exports_the_same_marks_without_grading_again(frozen):
    assert without_course_grade(exported(frozen)) == without_course_grade(settled_then(frozen))
    with_marks = [row for row in as_exported_then(frozen, "expected-import.csv") if all(row.values())]
    assert exported(frozen, A2, "--to", "brightspace", "--so-far") == with_marks != []


@confined
def test_grading_again_gives_the_same_marks_and_keeps_the_markers_work(frozen):
    scores, by_hand = {name: auto_scores(frozen, name) for name in GRADED}, sql(frozen, BY_HAND)
    sql(frozen, "update grade set auto_score = -1 where auto_score > 0")
    for name in GRADED:
        lecture(frozen, "grade", name)
    # One student's slip in polyBasis had cost them the two answers that call it. It now costs once.
    scores[A2]["000014"]["leastSquaresBasis_check"] = 4
    expected = settled_then(frozen)
    expected[-1] |= {f"{A2} total": "14.3"}
    assert {name: auto_scores(frozen, name) for name in GRADED} == scores
    assert sql(frozen, BY_HAND) == by_hand and len(by_hand) == 27
    assert without_course_grade(exported(frozen)) == without_course_grade(expected)
    assert "Label the axes." in (frozen.feedback / "000014" / A2 / f"{A2}.html").read_text()


def test_a_check_that_was_edited_since_grading_leaves_no_stale_mark(frozen):
    exported(frozen)
    edit(frozen.root / f"questions/{A2}.py", "rng.integers(19, 30, n)", "rng.integers(1900, 2030, n)")
    assert {row[f"{A2} status"] for row in exported(frozen) if row["id"] in ("000001", "000014")} == {"ungraded"}


@confined
def test_a_notebook_from_the_old_handout_is_graded_after_a_new_release(frozen):
    with zipfile.ZipFile(frozen.release / f"{A2}.zip") as handout:
        work = json.loads(handout.read(f"{A2}/{A2}.ipynb"))
    answer = next(cell for cell in work["cells"] if cell["id"] == "polyBasis")
    answer["source"] = "def polyBasis(x, deg):\n    return np.vander(x * 1.0, deg + 1, increasing=True)"
    lecture(frozen, "release", A2)
    hand_in(frozen, "000011", work)
    lecture(frozen, "grade", A2, "--student", "000011")
    assert {name: score for name, score in auto_scores(frozen)["000011"].items() if score} == {"polyBasis_check": 4}


@pytest.mark.long
def test_stock_nbgrader_gives_no_zeros_before_a_lecture_command_and_the_same_marks_after(frozen):
    before = auto_scores(frozen, "a4_robust")["000004"]
    sql(frozen, "update grade set auto_score = -1 where auto_score > 0")
    (frozen.submitted / "000004/a4_robust/a.ipynb").rename(frozen.submitted / "000004/a4_robust/a4_robust.ipynb")
    command = [sys.executable, "-m", "nbgrader", "autograde", "a4_robust", "--student=000004", "--force"]
    refused = subprocess.run(command, cwd=frozen.root, capture_output=True, text=True)
    assert refused.returncode and "Run `lecture try a4_robust`" in refused.stderr
    assert auto_scores(frozen, "a4_robust")["000004"]["robustRegression_check"] == -1
    lecture(frozen, "upgrade", "--dry-run")
    subprocess.run(command, cwd=frozen.root, check=True, capture_output=True)
    assert auto_scores(frozen, "a4_robust")["000004"] == before


@confined
def test_its_hand_marks_follow_the_group_wherever_the_answer_is_unchanged(frozen):
    work = json.loads((frozen.submitted / "000001" / A2 / "a.ipynb").read_bytes())
    answer = next(cell for cell in work["cells"] if cell["id"] == "explain_basis")
    answer["source"] = "Second thoughts."
    hand_in(frozen, "000005", work).with_name("timestamp.txt").write_text("2027-02-01 22:00 -0700")
    names = next(cell for cell in work["cells"] if cell["id"] == "group")
    assert "000001, 000005" in names["source"]
    lecture(frozen, "grade", A2)
    followed = {name: score for student, name, score, _ in sql(frozen, BY_HAND) if student == "000005"}
    assert followed == {"report_bias": 2, "table_degrees": 1, "explain_degrees": 0.5, "report_periodic": 1}
    assert "take_over_buttons()" in (frozen.root / "nbgrader_config.py").read_text()
