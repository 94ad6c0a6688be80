"""A course's `questions/` is a package of its own, and one from the first release is migrated to be one."""

import ast
import contextlib
import importlib.util
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from lecture_checks import questions
from lecture_checks.outcome import Outcome
from lecture_checks.probe.ready_made import READY_MADE, whole_modules
from lecture_course.migrations import first_questions, moved_imports, rewriting
from lecture_course.migrations.first_questions import as_in_format_1

A2, A4, A6 = "a2_bases", "a4_robust", "a6_sparsity"
ASKS = """
from lecture_checks.questions.kit import Call, expect, question

@question()
def answer(rng):
    return [expect(str({}), Call(), 1)]
"""
IMPORTS = [
    ("import helper", "helper.X"),
    ("import helper as h", "h.X"),
    ("from helper import X", "X"),
    ("from . import helper", "helper.X"),
    ("from .helper import X", "X"),
    ("import tools.deep", "tools.deep.X"),
    ("from .tools.deep import X", "X"),
    ("def later():\n    import helper\n    return helper.X", "later()"),
]


def write(course, **modules):
    for name, source in modules.items():
        path = course / "questions" / f"{name}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")
    return course


def title(course, assignment="hw"):
    return questions.graded(assignment, "seed", course)["answer"].cases[0].title


def contents(course):
    return {path.relative_to(course): path.read_bytes() for path in course.glob("questions/**/*") if path.is_file()}


def files_of(assignment, course):
    return [path.relative_to(course / "questions").as_posix() for path in questions.files_of(assignment, course)]


def years(course, assignment):
    return questions.graded(assignment, "seed", course)["polyBasis"].cases[-1].call.args[0]


@pytest.fixture
def today(tmp_path):
    shutil.copytree(questions.SHIPPED, tmp_path / "questions", ignore=shutil.ignore_patterns("__pycache__"))
    return tmp_path


@pytest.fixture
def old(tmp_path):
    """The frozen course. Its a2 draws "years" below 30, and its a4 has a question added."""
    with tarfile.open(Path(__file__).parents[1] / "frozen/format_1.tar.xz") as archive:
        wanted = [item for item in archive if item.name.startswith(("course/questions", "course/source"))]
        archive.extractall(tmp_path, wanted, filter="data")
    return tmp_path / "course"


@pytest.mark.parametrize(("statement", "value"), IMPORTS)
def test_a_helper_is_imported_afresh_however_it_is_named(tmp_path, monkeypatch, statement, value):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    write(tmp_path, hw=statement + ASKS.format(value), unused="", **{"tools/deep": "from ..helper import X"})
    for number in "12":
        assert title(write(tmp_path, helper=f"X = {number}")) == number
    assert not list(tmp_path.rglob("__pycache__")) and "helper" not in sys.modules
    assert set(files_of("hw", tmp_path)) - {"tools/deep.py"} == {"helper.py", "hw.py"}
    assert ("tools/deep.py" in files_of("hw", tmp_path)) == ("deep" in statement)


def test_a_rule_imports_its_own_courses_helper_after_another_course_is_loaded(tmp_path):
    source = """from lecture_checks.questions.kit import *
def rule(outcome):
    import helper
    return helper.X
answer = question()(lambda rng: [Case("", Call(), rule, form=("array_form", {}))])
"""
    courses = [write(tmp_path / name, hw=source, helper=f"X = {name!r}") for name in "ab"]
    rules = [questions.graded("hw", "seed", course)["answer"].cases[0].rule for course in courses]
    assert [rule(Outcome()) for rule in rules] == ["a", "b"]


@pytest.mark.parametrize("name", ["statistics", "pytest", "hw-1", "hw1.2", "week 3"])
def test_an_assignment_may_have_any_name(tmp_path, name):
    write(tmp_path, **{name: "import statistics, pytest" + ASKS.format("pytest.mark and statistics.mean([1, 3])")})
    assert title(tmp_path, name) == "2" and files_of(name, tmp_path) == [f"{name}.py"]


@pytest.mark.parametrize(("missing", "assignment"), [(A2, A2), (A2, A6), ("linear", A4)])
def test_a_missing_module_is_named_and_not_taken_from_the_install(today, missing, assignment):
    (today / f"questions/{missing}.py").unlink()
    with pytest.raises((FileNotFoundError, ImportError), match=rf"questions.{missing}\.py is missing"):
        questions.graded(assignment, "seed", today)


def test_mending_a_question_reaches_the_assignment_that_shares_it(today):
    assert years(today, A6).min() >= 1900
    write(today, a2_bases=(today / f"questions/{A2}.py").read_text("utf-8").replace("1900, 2030", "19, 30"))
    assert years(today, A6).max() < 30
    helpers = ["gaussians.py", "linear.py", "penalties.py"]
    assert files_of(A6, today) == ["__init__.py", f"{A2}.py", f"{A6}.py", *helpers]


def test_listing_the_files_runs_none_of_them(today):
    write(today, linear="def broken(:")
    code = f"""import pathlib, sys
from lecture_checks.questions import files_of
print(len(files_of({A4!r}, pathlib.Path())), "scipy" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], cwd=today, text=True).split() == ["3", "False"]


def test_the_shipped_modules_use_only_the_kit():
    nodes = [node for path in questions.SHIPPED.glob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
    assert {module for module in modules if "lecture_checks" in module} == {
        "lecture_checks.questions.kit",
        "lecture_checks.cross_validation",
    }


def test_the_small_aids_work_with_the_whole_modules_hidden():
    assert set(whole_modules()) < set(READY_MADE)
    code = f"""import sys
sys.modules.update(dict.fromkeys({whole_modules()}))
from sklearn.metrics import mean_squared_error
from sklearn.model_selection import KFold
print(mean_squared_error([1], [3]), len(list(KFold(2).split([1, 2]))))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["4.0", "2"]


def migrate(course):
    """Returns whether a file changed."""
    before = contents(course)
    first_questions.migrate_first_questions(course)
    moved_imports.migrate_moved_imports(course)
    return contents(course) != before


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        ("from lecture_checks.rules import HUGE as x", "x"),
        ("from lecture_checks import cases, rules, bigo", "cases and bigo.growth and rules.HUGE"),
        ("import os, lecture_checks.rules as r", "os and r.HUGE"),
        ("import lecture_checks.rules", "lecture_checks.rules.HUGE"),
        ("from lecture_checks.questions.kit import HUGE, Scheme", "Scheme and HUGE"),
        ("from .more.helper import HUGE", "HUGE"),
    ],
)
def test_every_spelling_of_a_moved_import_is_migrated(today, statement, value):
    write(today, hw=statement + ASKS.format(value))
    rewriting.write(today / "questions/more/helper.py", b"from lecture_checks.rules import *")
    assert migrate(today) and not migrate(today)
    assert title(today) == questions.kit.HUGE


def test_each_moved_module_is_where_the_migration_says():
    assert all(importlib.util.find_spec(module) for module in moved_imports.MOVED.values())


def test_there_is_nothing_to_migrate_in_todays_course(today):
    before = contents(today)
    assert not migrate(today) and not migrate(today / "elsewhere")
    (today / "questions/__init__.py").unlink()
    assert migrate(today) and contents(today) == before


def test_a_migrated_course_keeps_its_edits_and_what_it_took_from_the_install(old):
    before = contents(old)
    assert migrate(old) and not migrate(old)
    assert {name: as_in_format_1(old, old / name) for name in before} == before
    checks = {name.stem: questions.visible(name.stem, old) for name in before}
    assert len(checks) == 6 and list(checks[A4]) == ["robustRegression", "brittleRegression", "huberLoss"]
    assert years(old, A2).max() < 30 and years(old, A6).min() >= 1900
    assert {f"first_release/{A2}.py", "first_release/linear.py"} < set(files_of(A6, old))
    path = old / f"questions/{A2}.py"
    path.write_bytes(path.read_bytes() + b"# edited\n")
    assert as_in_format_1(old, path) == path.read_bytes()


def test_a_module_that_the_course_lacked_is_supplied_if_a_master_needs_it(old):
    for name in (A2, A4, "a5_map"):
        (old / f"questions/{name}.py").unlink()
    (old / "source" / A4).rename(old / "source/homework")
    migrate(old)
    assert years(old, A2).min() >= 1900 and as_in_format_1(old, old / f"questions/{A2}.py") == b""
    assert "robustRegression" in questions.visible(A4, old) and not (old / "questions/a5_map.py").exists()


@pytest.mark.parametrize(
    ("statement", "value"),
    [
        ("from lecture_checks.questions import kit, linear as l", "kit.Call and l.SHARED_STATE"),
        ("from lecture_checks.questions.linear import *", "SHARED_STATE"),
        ("import os, lecture_checks.questions.linear as l", "os and l.SHARED_STATE"),
        ("import lecture_checks.questions.linear", "lecture_checks.questions.linear.SHARED_STATE"),
        ("if 'é': from lecture_checks.questions.linear import (\n  SHARED_STATE as s)", "s"),
    ],
)
@pytest.mark.parametrize(("encoding", "first_line"), [("utf-8-sig", ""), ("latin-1", "# coding: latin-1")])
def test_every_spelling_of_an_import_is_migrated(tmp_path, statement, value, encoding, first_line):
    path = write(tmp_path, linear="SHARED_STATE = 'not this one'") / "questions/hw.py"
    rest = ASKS.format(value) + "# café: from lecture_checks.questions.linear import x\n"
    path.write_text(f"{first_line}\n{statement}{rest}", encoding=encoding, newline="\r\n")
    assert migrate(tmp_path) and not migrate(tmp_path)
    assert title(tmp_path) == "state shared between models"
    assert path.read_bytes().endswith(b" import x\r\n") and "# café: from lecture_checks" in path.read_text(encoding)


def test_a_module_with_a_syntax_error_is_migrated_once_it_is_mended(old):
    path = old / f"questions/{A2}.py"
    mended = path.read_bytes()
    path.write_bytes(mended + b"(")
    assert migrate(old) and path.read_bytes() == mended + b"("
    path.write_bytes(mended)
    assert migrate(old) and years(old, A2).max() < 30


def test_a_migration_that_is_interrupted_at_every_write_still_finishes(old, monkeypatch):
    (old / f"questions/{A4}.py").unlink()
    whole = shutil.copytree(old, old.with_name("whole"))
    migrate(whole)
    real, written = rewriting.write, set()

    def write_and_stop(path, content):
        real(path, content)
        if (path, content) not in written:
            written.add((path, content))
            raise KeyboardInterrupt

    monkeypatch.setattr(rewriting, "write", write_and_stop)
    for _ in range(2 * len(contents(whole))):
        with contextlib.suppress(KeyboardInterrupt):
            migrate(old)
    assert len(written) >= len(contents(whole))
    assert not migrate(old) and contents(old) == contents(whole)


def test_the_frozen_files_are_the_first_releases(old):
    with zipfile.ZipFile(Path(first_questions.__file__).with_name("first_release.zip")) as archive:
        for name in ("a1_quadratics.py", "a3_validation.py", "a5_map.py", f"{A6}.py"):
            assert archive.read(name) == (old / "questions" / name).read_bytes()
