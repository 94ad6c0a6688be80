"""The command line, the demo, and the shape of the code."""

import ast
import json
import os
import shutil
import subprocess
import sys

import pytest

from lecture_course.cli import main
from lecture_course.commands import demo
from lecture_course.store.bundled import ROOT

from .course.helpers import A2, auto_scores, automatic_points, confined, hand_in, notebook, own


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "required"),
        ("grde a2_bases", "Did you mean grade"),
        ("grade", "ASSIGNMENT"),
        ("grade a2_base", "Did you mean a2_bases"),
        ("grade a4_robust", "nobody has handed in"),
        ("grade a2_bases --student an", "Did you mean ann"),
        ("grade a2_bases --studnt ann", "--studnt"),
        ("release zzz", "There are: a1_quadratics"),
        ("roster absent.csv", "absent.csv: No such file"),
        ("roster source", "source: Is a directory"),
        ("roster gradebook.db", "not a text table"),
        ("collect a2_bases absent.zip", "absent.zip: No such file"),
        ("collect a2_bases lecture.toml", "neither a folder nor a whole zip"),
        ("collect a2_bases submitted", "overlaps"),
        ("collect a2_bases questions", "nothing in questions could be placed"),
        ("export", "--output"),
        ("export -o gradebook.db", "Name a .csv file"),
        ("export -o absent/grades.csv", "a folder that exists"),
        ("export --to canvs -o x.csv", "Did you mean canvas"),
        ("export --to canvas -o x.csv", "First run `lecture roster`"),
        ("gradescope a9", "no assignment"),
        ("init source", "not an empty folder"),
        ("init lecture.toml/x", "Not a directory"),
        ("demo source", "the demo did not make it"),
        ("book --pfd", "--pfd"),
    ],
)
def test_a_bad_argument_gets_one_message(course, monkeypatch, capsys, words, message):
    hand_in(course, "ann", notebook(course))
    monkeypatch.chdir(course.root)
    with pytest.raises(SystemExit) as stop:
        main(words.split())
    assert message in stop.value.code and "\n" not in stop.value.code and not capsys.readouterr().err


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("lecture.toml", "group_sise = 2", "Did you mean group_size"),
        ("lecture.toml", "[limits]\nmemory_mb = 'lots'", "limits.memory_mb must be a number"),
        ("lecture.toml", "timezone = 'Denver'", "no timezone 'Denver'"),
        ("lecture.toml", "[assignments.a2_bases]\ndue = 2027-02-01", "needs a timezone"),
        ("lecture.toml", "[assignments.a2]", "Did you mean a2_bases"),
        ("lecture.toml", "book_url = ", "lecture.toml: .*"),
        ("decisions.toml", "[a2_bases]\nexcused = ['an']", "decisions.toml: .*Did you mean ann"),
        ("decisions.toml", "[a2_bases]\noverrides = { ann = -1 }", "0 or more"),
        ("roster.json", '{"version": 99}', "later release"),
        ("gradebook.db", "not a database" * 20, "gradebook.db cannot be used"),
        (f"source/{A2}/{A2}.ipynb", "{", "cannot use the master"),
    ],
)
def test_a_bad_setting_is_named(course, monkeypatch, file, text, message):
    hand_in(course, "ann", notebook(course))
    (course.root / file).write_text(text)
    monkeypatch.chdir(course.root)
    with pytest.raises(SystemExit, match=message):
        main(["grade", A2])


def test_outside_a_course_it_says_how_to_make_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match="lecture init"):
        main(["release"])


def test_help_loads_nothing_heavy():
    code = "import sys, lecture_course.cli as cli; cli.main(['--help']); print({'numpy', 'nbgrader', 'traitlets'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("\nset()\n")


def test_the_demo_grades_its_class_and_a_second_run_keeps_what_was_added(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(demo, "build", lambda source, output: output / "index.html")  # tests/book builds it
    main(["demo", str(tmp_path / "demo")])
    table = capsys.readouterr().out.split("Made-up student")[1]
    rows = {line[9:32].strip(): line[32:].split() for line in table.splitlines() if line.startswith("Made-up")}
    assert rows["In a group"][0] == "24" and rows["Late"][:2] == ["4.8", "19.2"] and rows["Blank"] == ["0", "graded"]
    assert rows["Unreadable"] == ["needs", "attention"]
    (mine := tmp_path / "demo/course/notes.txt").write_text("mine")
    main(["demo", str(tmp_path / "demo")])
    assert capsys.readouterr().out.split("Made-up student")[1] == table and mine.read_text() == "mine"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The project as `pip install .` lays it out. Every other test runs it from the repository."""
    folder = tmp_path_factory.mktemp("installed")
    source = shutil.copytree(ROOT, folder / "source", ignore=shutil.ignore_patterns(".*", "_build", "lecture-demo"))
    target = folder / "site-packages"
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", target, source], check=True)
    return target


@confined
def test_an_installed_wheel_grades_and_keeps_its_masters_from_students(installed, course):
    master = installed / f"lecture_course/bundled/assignments/source/{A2}/{A2}.ipynb"
    nosy = notebook(course)
    nosy["cells"].append(own(f"print('has', len(open({str(master)!r}).read()))"))
    hand_in(course, "nosy", nosy)
    code = f"from lecture_course import cli; print(cli.__file__); cli.main(['grade', {A2!r}])"
    environment = os.environ | {"PYTHONPATH": str(installed)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=course.root, env=environment, text=True)
    assert said.startswith(str(installed))
    assert automatic_points(course).items() <= auto_scores(course)["nosy"].items()
    graded = json.loads((course.root / f"autograded/nosy/{A2}/{A2}.ipynb").read_bytes())
    assert master.exists() and [output["ename"] for output in graded["cells"][-1]["outputs"]] == ["PermissionError"]


def test_a_wheel_carries_the_book_and_the_masters(installed):
    names = {path.relative_to(installed).as_posix() for path in installed.rglob("*")}
    needed = ["_toc.yml", "book/pages/lasso.md", "assignments/nbgrader_config.py", f"assignments/source/{A2}/train.csv"]
    assert {f"lecture_course/bundled/{name}" for name in needed} <= names
    assert {
        "lecture_book/static/live.js",
        "lecture_course/pages/templates/report.html",
        "lecture_course/commands/_autograder/setup.sh",
        "lecture_course/migrations/first_release.zip",
    } <= names


@pytest.mark.parametrize(
    ("files", "allowed"),
    [
        ("lecture_lib/**/*.py", {"numpy", "scipy", "matplotlib", "sklearn"}),  # the last in estimators alone
        ("assignments/lecture_checks/*.py", {"numpy", "pandas"}),  # the last only for a table
        (
            "assignments/lecture_checks/questions/**/*.py",
            {"numpy", "scipy", "lecture_lib", "lecture_checks", "IPython", "traitlets"},
        ),
    ],
)
def test_imports_point_one_way(files, allowed):
    nodes = [node for path in ROOT.glob(files) for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    modules += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level]
    assert {module.split(".")[0] for module in modules} - sys.stdlib_module_names == allowed
