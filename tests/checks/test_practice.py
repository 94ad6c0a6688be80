"""A practice edition, as a reader meets it: unzipped, in a Python that cannot import this project."""

import json
import re
import shutil

import pytest

from lecture_course import CourseError
from lecture_course.assignment.fixed_source import source_of_questions
from lecture_course.assignment.handout import code_for
from lecture_course.assignment.practice import MASTERS, write_practice_edition
from lecture_course.assignment.project_source import project_files

from ..course.test_stock_nbgrader import ASSIGNMENTS
from ..long import one_then_all
from .test_handout import RUN_CELLS, role, student_python

A1 = "a1_quadratics"
ALL = one_then_all(A1, ASSIGNMENTS)
pytestmark = pytest.mark.xdist_group("practice")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture
def download(site, tmp_path):
    def unzip(assignment):
        path = site / f"practice/{assignment}.zip"
        shutil.unpack_archive(path if path.exists() else write_practice_edition(site, assignment), tmp_path)
        return tmp_path / assignment / f"{assignment}.ipynb"

    return unzip


def master_cells(assignment):
    return json.loads((MASTERS / assignment / f"{assignment}.ipynb").read_bytes())["cells"]


def fill(path, answers, more=""):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if role(cell).get("solution"):
            cell["source"] = answers.get(role(cell)["grade_id"], cell["source"])
    notebook["cells"][-2] = {"cell_type": "code", "metadata": {}, "source": more}
    path.write_text(json.dumps(notebook))


def masters_answers(assignment):
    return {role(cell).get("grade_id"): cell["source"] for cell in master_cells(assignment)}


def run(path):
    return student_python(path.parent, RUN_CELLS, path.name)


@pytest.mark.parametrize("assignment", ALL)
def test_the_master_earns_every_automatic_point(download, assignment):
    path = download(assignment)
    tests = [role(cell) for cell in master_cells(assignment) if not role(cell).get("solution")]
    total = sum(test.get("points", 0) for test in tests)
    fill(path, masters_answers(assignment))
    printed = run(path)
    assert f"Automatic points: {total:g} of {total:g}." in printed and "as last saved: nothing." in printed
    assert not re.search("✗|form of your answer|Rubric|[Hh]and in", printed)


@pytest.mark.parametrize("assignment", ALL)
def test_the_notebook_has_no_answer_and_no_talk_of_a_course(download, assignment):
    path = download(assignment)
    text = "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])
    assert not re.search(r"(?i)hand(s|ing)? in|hand-out|student number|graded|grader|only at the form", text)
    assert not re.search(r"SOLUTION|Model answer|Rubric|\.\./", text)
    assert not any(
        "lecture_lib" in part or part == "questions" for file in path.parent.rglob("*") for part in file.parts
    )


@pytest.mark.parametrize(
    ("assignment", "wrong", "names"),
    [
        (A1, "evaluations['b'] = 15; identities['e'] = True", ["evaluations", "identities"]),
        pytest.param("a3_validation", "costs['RBF train'] = 'O(n^3)'", ["costs"], marks=pytest.mark.long),
        pytest.param("a5_map", "laplaceProgram = 'linear program'", ["laplaceProgram"], marks=pytest.mark.long),
    ],
)
def test_a_wrong_fixed_answer_loses_its_points(download, assignment, wrong, names):
    path = download(assignment)
    fill(path, masters_answers(assignment), more=wrong)
    printed = run(path)
    assert re.findall(r"(?m)^✗ (\w+): ", printed) == names
    earned, total = re.search(r"Automatic points: (\S+) of (\S+)\.", printed).groups()
    assert float(earned) < float(total)


def test_a_model_answer_comes_only_after_an_attempt_at_its_own_question(download):
    path = download(A1)
    ask = "print('<', lecture_checks.model_answer('working_{}'), '>>')\n"
    answers = {"working_notation": "I multiplied out.", "working_minimizers": " "}
    fill(path, answers, more="".join(map(ask.format, ["notation", "derivatives", "minimizers"])))
    printed = run(path)
    tried, untouched, emptied = re.findall(r"(?ms)^< (.*?) >>", printed)
    assert "Model answer" in tried and "- 1: Gives a reason for each identity" in tried
    assert untouched == emptied and untouched.startswith("Your answer is blank")
    assert "Automatic points: 0 of" in printed


def test_with_no_saved_notebook_the_attempt_is_given_in_the_call(download):
    path = download(A1)
    path.unlink()
    code = "from lecture_checks import *\nfor text in '...', 'mine': print(model_answer('working_notation', text))"
    refusal, _, answer = student_python(path.parent, code).partition("\n")
    assert "Paste it into the call" in refusal and answer.startswith("**Model answer.**")


def test_a_courses_handout_carries_none_of_it():
    assert not [name for name, code in code_for([b""]).items() if b"model_answer" in code or "practice" in name]


def test_a_fixed_answer_that_needs_the_library_is_refused(tmp_path):
    (tmp_path / "one.py").write_text(
        "from lecture_lib import ridge\ndef fixed(rng): return ridge\ndef other(rng): pass"
    )
    assert "ridge" not in source_of_questions(tmp_path / "one.py", ["other"])
    with pytest.raises(CourseError, match="uses ridge"):
        source_of_questions(tmp_path / "one.py", ["fixed"])


def test_the_projects_source_has_what_pip_needs():
    needed = {"pyproject.toml", "README.md", "LICENSE", "lecture_lib/__init__.py", "assignments/lecture_course/cli.py"}
    assert needed <= project_files().keys()
