"""Courses that `lecture init` did not make, and courses in awkward places."""

import csv
import json
import shutil
import sys
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecture_checks.notebook.cells import Cell
from lecture_course import CourseError
from lecture_course.assignment.master import Master, Template
from lecture_course.assignment.source import prepare_master
from lecture_course.cli import main
from lecture_course.store import files
from lecture_course.store.course import CONFIG, Course

from .helpers import auto_scores, confined, grade, hand_in, lecture

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
RIGHT, WRONG = "return 2 * x", "return 3 * x"


def role(name, **flags):
    plain = {"grade": False, "solution": False, "locked": False, "task": False}
    return {"nbgrader": plain | {"grade_id": name, "schema_version": 3} | flags}


def text_of(*cells):
    return nbformat.writes(new_notebook(cells=list(cells), metadata=KERNEL))


def problem(answer=RIGHT, hidden="assert double(2) == 4"):
    solution = f"def double(x):\n    ### BEGIN SOLUTION\n    {answer}\n    ### END SOLUTION"
    test = f"assert double(0) == 0\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return text_of(
        new_code_cell(solution, id="double", metadata=role("double", solution=True)),
        new_code_cell(test, id="test", metadata=role("test", grade=True, locked=True, points=2)),
    )


def small_course(root, config="", toml="", **notebook):
    files.write(root / CONFIG, f"c = get_config()\n{config}\n")
    files.write(root / "lecture.toml", toml)
    files.write(root / "source/ps1/ps1.ipynb", problem(**notebook))
    return Course(root)


def exported(course):
    lecture(course, "export", "ps1", "-o", "out.csv")
    return (course.root / "out.csv").read_text(encoding="utf-8-sig")


@pytest.mark.parametrize(
    ("source", "modules"),
    [
        ("import numpy as np, pandas as pd", ["numpy", "pandas"]),
        ("from matplotlib import pyplot as plt", ["matplotlib", "matplotlib.pyplot"]),
        ("from scipy import (\n    linalg,\n    stats,\n)", ["scipy", "scipy.linalg", "scipy.stats"]),
        ("import os; import re\nfrom math import *\nfrom . import own", ["math", "os", "re"]),
        ("def f():\n    import sklearn.svm", ["sklearn.svm"]),
        ('"""\nimport nothing\n"""\n# import this\npattern = "\\d"', []),
        ("%matplotlib inline\n!echo it's (\nnames = !ls\nlen?\nimport os", ["os"]),
        ("%%time\nimport os", ["os"]),
        ("if True:\n    !ls\nelse:\n    import os", ["os"]),
        ("import os\nx = # fill in\nfor i in :\n    print(i)\nimport re", ["os", "re"]),
        ("  import os\n  import re", ["os", "re"]),
        ("import os\ndef gap():\n    # fill in\n", ["os"]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_imports_are_those_of_the_code(source, modules):
    cells = [Cell(source), Cell("import prose", is_code=False)]
    assert Master("ps1", [Template("ps1", {}, cells, {}, {}, {})], {}, []).imports == modules


def test_imports_include_those_of_hidden_tests(tmp_path):
    course = small_course(tmp_path, hidden="import fractions")
    assert prepare_master(course, "ps1").imports == ["fractions"]


@confined
@pytest.mark.parametrize("file", ["tqdm.py", "tqdm/__init__.py"])
def test_a_module_beside_the_master_comes_before_an_installed_one(tmp_path, file):
    course = small_course(tmp_path, hidden="from tqdm import FOUR\nassert double(2) == FOUR")
    files.write(course.source / "ps1" / file, "FOUR = 4")
    hand_in(course, "right", problem(), "ps1")
    grade(course, "ps1")
    assert auto_scores(course, "ps1") == {"right": {"test": 2}}


@confined
def test_a_solved_module_that_students_write_too_serves_the_master_alone(tmp_path, capsys):
    def with_listing(text):
        notebook = nbformat.reads(text, 4)
        listing = "import glob\nprint([open(name).read() for name in glob.glob('*.py')])"
        notebook.cells.insert(0, new_code_cell(listing, id="listing", metadata=role("listing", locked=True)))
        return nbformat.writes(notebook)

    notebook = with_listing(problem(hidden="from mine import FOUR\nassert double(2) == FOUR"))
    course = small_course(tmp_path)
    files.write(course.source / "ps1/ps1.ipynb", notebook)
    files.write(course.source / "ps1/mine.py", "### BEGIN SOLUTION\nFOUR = 4  # the secret\n### END SOLUTION")
    for student, module in [("right", "FOUR = 2 + 2"), ("wrong", "FOUR = 5"), ("without", "")]:
        hand_in(course, student, with_listing(problem()), "ps1")
        if module:
            hand_in(course, student, module, "ps1", "mine.py")
    with pytest.raises(SystemExit, match="hold solutions: mine.py. If students hand in their own"):
        grade(course, "ps1")

    files.write(tmp_path / CONFIG, "c = get_config()\nc.Autograde.exclude_overwriting = {'ps1': ['mine.py']}")
    grade(course, "ps1")
    scores = auto_scores(course, "ps1")
    assert (scores["right"], scores["wrong"]) == ({"test": 2}, {"test": 0})
    assert "without needs attention" in capsys.readouterr().out
    shown = [*course.root.glob("autograded/*/ps1/*.*"), *course.root.glob("feedback/*/ps1/*.*")]
    assert shown and not any("the secret" in path.read_text() for path in shown)


@confined
def test_a_given_cell_that_stands_twice_in_a_notebook_without_ids_runs_twice_and_no_more(tmp_path):
    def older(text):
        notebook = json.loads(text)
        counting = [new_code_cell(source) for source in ("count = 0", "count += 1", "count += 1")]
        cells = [{key: cell[key] for key in cell if key != "id"} for cell in [*counting, *notebook["cells"]]]
        return json.dumps(notebook | {"cells": cells, "nbformat_minor": 4})

    course = small_course(tmp_path)
    files.write(course.source / "ps1/ps1.ipynb", older(problem(hidden="assert double(count) == 4")))
    hand_in(course, "right", older(problem()), "ps1")
    grade(course, "ps1")
    assert auto_scores(course, "ps1") == {"right": {"test": 2}}


def test_each_configuration_imports_its_own_modules_and_leaves_no_trace(tmp_path):
    path = list(sys.path)
    for name in ("first", "second"):
        files.write(tmp_path / name / "context.py", "from parts.names import NAME")
        files.write(tmp_path / name / "parts/names.py", f"NAME = {name!r}")
        course = small_course(tmp_path / name, "import context\nc.CourseDirectory.course_id = context.NAME")
        assert course.config.CourseDirectory.course_id == name
        assert sys.path == path
        assert not {"context", "parts", "parts.names"} & sys.modules.keys()


def test_a_configuration_that_fails_leaves_no_trace(tmp_path):
    path = list(sys.path)
    files.write(tmp_path / "context.py", "")
    with pytest.raises(CourseError, match="No module named 'absent'"):
        small_course(tmp_path, "import context, absent")
    assert sys.path == path
    assert "context" not in sys.modules


@pytest.mark.parametrize(("folder", "opening"), [(".", ""), ("tools", "import sys; sys.path.insert(0, 'tools')")])
def test_generation_can_use_the_courses_own_preprocessor(tmp_path, folder, opening):
    step = """from nbgrader.preprocessors import NbGraderPreprocessor
class Sign(NbGraderPreprocessor):
    def preprocess_cell(self, cell, resources, index):
        cell.source += "\\n# signed"
        return cell, resources
"""
    files.write(tmp_path / folder / "steps.py", step)
    path = list(sys.path)
    course = small_course(tmp_path, f"{opening}\nc.Exporter.preprocessors = ['steps.Sign']")
    lecture(course, "release")
    assert "# signed" in (course.release / "ps1/ps1.ipynb").read_text()
    assert sys.path == path
    assert "steps" not in sys.modules


def test_a_change_to_a_module_beside_the_configuration_reaches_the_master(tmp_path):
    for stub in ("pass", "return None"):
        files.write(tmp_path / "context.py", f"STUB = {stub!r}")
        course = small_course(tmp_path, "import context\nc.ClearSolutions.code_stub = {'python': context.STUB}")
        assert prepare_master(course, "ps1").templates[0].cells[0].source.endswith(stub)


@pytest.mark.parametrize(
    ("config", "toml", "cell", "notebook"),
    [
        ("", "", 30, 600),
        ("c.ExecutePreprocessor.timeout = 300", "", 300, 3000),
        ("c.Execute.timeout = 5\nc.ExecutePreprocessor.timeout = 300", "", 5, 600),
        ("c.Autograde.Execute.timeout = 45\nc.Execute.timeout = 5", "", 45, 600),
        ("c.Execute.timeout = None", "", 600, 600),
        ("c.ExecutePreprocessor.timeout = -1", "notebook_seconds = 900", 900, 900),
        ("c.Execute.timeout = 300", "notebook_seconds = 400", 300, 400),
        ("c.Execute.timeout = 300", "cell_seconds = 30", 30, 600),
    ],
)
def test_nbgraders_timeout_is_the_default_limit(tmp_path, config, toml, cell, notebook):
    limits = small_course(tmp_path, config, f"[limits]\n{toml}").settings.limits
    assert (limits.cell_seconds, limits.notebook_seconds) == (cell, notebook)


def test_a_timeout_that_is_no_number_is_refused(tmp_path):
    with pytest.raises(SystemExit, match="timeout must be a number of seconds or None, not 'long'"):
        lecture(small_course(tmp_path, "c.Execute.timeout = 'long'"), "release")


@confined
def test_a_notebook_that_is_only_read_need_not_be_handed_in_and_may_be(tmp_path):
    course = small_course(tmp_path)
    reading = text_of(
        new_markdown_cell("# Doubling", metadata=role("title", locked=True)),
        new_code_cell("2 * 21", metadata=role("example")),
    )
    files.write(course.source / "ps1/reading.ipynb", reading)
    for student in ("with", "without"):
        hand_in(course, student, problem(), "ps1")
    hand_in(course, "with", reading, "ps1", "reading.ipynb")
    grade(course, "ps1")
    assert auto_scores(course, "ps1") == {"with": {"test": 2}, "without": {"test": 2}}
    assert "attention" not in exported(course)


@confined
def test_a_course_works_wherever_it_is(tmp_path):
    root = tmp_path / "CS 340 [Fall 2027]" / "why? a%20b #1 * (c++) {x}" / "course"
    main(["init", str(root)])
    shutil.rmtree(root / "source")
    files.write(root / "lecture.toml", "")
    files.write(root / "source/ps1/ps1.ipynb", problem())
    files.write(root / "source/ps1/data.csv", "1,2")
    files.write(root.parent / "class.csv", "student number,name\n1001,Made Up\n1002,Also Made Up\n")
    files.write(root.parent / "work/1001.ipynb", problem())
    files.write(root.parent / "work/1002.ipynb", problem(WRONG))
    course = Course(root)

    lecture(course, "release")
    lecture(course, "roster", root.parent / "class.csv")
    lecture(course, "collect", "ps1", root.parent / "work")
    grade(course, "ps1")
    lecture(course, "gradescope", "ps1")

    with zipfile.ZipFile(course.release / "ps1.zip") as handout:
        assert handout.namelist() == ["ps1/data.csv", "ps1/ps1.ipynb"]
        assert RIGHT not in handout.read("ps1/ps1.ipynb").decode()
    assert auto_scores(course, "ps1") == {"1001": {"test": 2}, "1002": {"test": 0}}
    assert [row[0] for row in csv.reader(exported(course).splitlines())][1:] == ["1001", "1002"]
    with zipfile.ZipFile(root / "gradescope/ps1.zip") as bundle:
        assert json.loads(bundle.read("master.json"))["master"]["name"] == "ps1"
    assert [path.name for path in tmp_path.iterdir()] == ["CS 340 [Fall 2027]"]
    assert list(root.parents[1].iterdir()) == [root.parent]


@confined
@pytest.mark.parametrize(
    "garbage",
    [
        b"\xff\x00 not JSON",
        pytest.param(b"", marks=pytest.mark.long),
        pytest.param(b'{"by_folder": [1], "stamp": 2, "source": 3}', marks=pytest.mark.long),
    ],
)
def test_a_spoilt_cache_changes_nothing(tmp_path, garbage):
    course = small_course(tmp_path)
    hand_in(course, "right", problem(), "ps1")
    hand_in(course, "wrong", problem(WRONG), "ps1")
    grade(course, "ps1")
    before = exported(course)
    cached = list(files.below(course.cache).values())
    assert cached
    for spoilt in [*([path] for path in cached), cached]:
        for path in spoilt:
            path.write_bytes(garbage)
        assert exported(course) == before
    for path in cached:
        path.write_bytes(garbage)
    grade(course, "ps1", "--student", "right")
    assert auto_scores(course, "ps1") == {"right": {"test": 2}, "wrong": {"test": 0}}
    assert exported(course) == before
