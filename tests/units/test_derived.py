"""One edit of a questions module reaches the data files, the master and the cases."""

import shutil

import numpy as np
import pytest

from lecture_checks import questions
from lecture_checks.notebook.cells import read_cells
from lecture_checks.student.check import run
from lecture_course import CourseError
from lecture_course.assignment.derived import update_derived
from lecture_course.store.bundled import ROOT
from lecture_course.store.course import Course

A2 = "a2_bases"


@pytest.fixture
def shipped(tmp_path):
    shutil.copytree(ROOT / "assignments/source", tmp_path / "source")
    shutil.copytree(questions.SHIPPED, tmp_path / "questions")
    return Course(tmp_path)


def edit(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")


def test_the_shipped_files_are_what_their_questions_give(shipped):
    assert not [path for name in shipped.assignments() for path in update_derived(shipped, name)]


def test_a_new_frequency_and_noise_reach_the_data_the_master_and_the_cases(shipped):
    update_derived(shipped, A2)
    edit(shipped.root / f"questions/{A2}.py", "FREQUENCY = 5\nAMPLITUDE = 20\nNOISE = 7", "FREQUENCY = 3.5\nAMPLITUDE = 20\nNOISE = 4")  # fmt: skip
    assert {path.name for path in update_derived(shipped, A2)} == {f"{A2}.ipynb", "train.csv", "test.csv"}
    cells = read_cells(shipped.masters(A2)[0])
    assert '"STATED_LIMIT">20<' in cells[0].source
    notebook = {}
    exec("import numpy as np\nfrom types import SimpleNamespace", notebook)
    exec("\n".join(cell.source for cell in cells if cell.label in ("polyBasis", "leastSquaresPeriodic")), notebook)
    x, y = np.loadtxt(shipped.source / A2 / "train.csv", delimiter=",", skiprows=1).T
    assert 12 < np.mean((notebook["leastSquaresPeriodic"](x, y).predict(x) - y) ** 2) < 20
    assert run(questions.graded(A2, "seed", shipped.root)["leastSquaresPeriodic"], notebook).share == 1
    assert run(questions.graded(A2, "seed")["leastSquaresPeriodic"], notebook).share == 0


def test_an_instructors_own_data_is_never_overwritten(shipped):
    (shipped.source / A2 / "train.csv").write_text("x,y\n1,2\n")
    with pytest.raises(CourseError, match="train.csv was edited"):
        update_derived(shipped, A2)
    assert (shipped.source / A2 / "train.csv").read_text() == "x,y\n1,2\n"


def test_a_marked_value_that_the_questions_lack_is_named(shipped):
    edit(shipped.masters(A2)[0], "value: FREQUENCY", "value: FREQUENCE")
    with pytest.raises(CourseError, match="takes FREQUENCE from"):
        update_derived(shipped, A2)
