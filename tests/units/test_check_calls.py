"""Every spelling of a check is read alike, and a cell that is not plain Python is read as far as it can be."""

import ast
import itertools
import json
import random
from types import SimpleNamespace

import pytest

from lecture_checks import questions
from lecture_checks.notebook.cells import Cell, assignments_in
from lecture_checks.notebook.check_calls import CheckCall, read_checks, uses_checks
from lecture_checks.notebook.syntax import Unreadable, parse_cell, parse_statements, split_statements
from lecture_checks.student.check import run
from lecture_course import CourseError
from lecture_course.assignment.master import Master, Template, imported_by
from lecture_course.grading.facts import Cause, NeedsAttention
from lecture_course.grading.submission.find import find

IMPORTS = [
    ("import lecture_checks", "lecture_checks.check"),
    ("import numpy, lecture_checks as lc", "lc . check"),
    ("from lecture_checks import check", "check"),
    ("from lecture_checks import (summary,\n    check as test)", "test"),
    ("from lecture_checks import *", "check"),
    ("import lecture_checks\ntest = lecture_checks.check", "test"),
]
ARGUMENTS = [
    '("{}", "f", points=2)',
    "('{}', 'f', 2)",
    """(points=2.0, name='f', assignment="{}");""",
    '''(\n    r"""{}""",  # not "other"\n    "f",\n    points=2,\n)  # the "easy" one''',
]
SPELLINGS = [
    (imports, function + arguments) for (imports, function), arguments in itertools.product(IMPORTS, ARGUMENTS)
]


def notebook(imports, call):
    def cell(source, **role):
        return {"cell_type": "code", "source": source, "metadata": {"nbgrader": role}, "outputs": []}

    answer = cell("def f(x): return 2 * x", grade_id="f", solution=True)
    test = cell(call, grade_id="test", grade=True, points=2)
    return {"cells": [cell(imports), answer, test], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


def template(imports, call):
    return Template.of("hw4", notebook(imports, call), {"test": call})


@pytest.mark.parametrize(("imports", "call"), SPELLINGS)
def test_a_check_tells_its_assignment_however_it_is_spelt(imports, call, tmp_path):
    ours = template(imports, call.format("hw4"))
    assert ours.checks == {"test": ("hw4", "f")}
    master, limits = Master("hw4", [ours], {}, []), SimpleNamespace(notebook_mb=1, disk_mb=1)
    (tmp_path / "hw4.ipynb").write_text(json.dumps(notebook(imports, call.format("hw4"))))
    assert list(find(tmp_path, master, limits).notebooks) == ["hw4"]
    (tmp_path / "hw4.ipynb").write_text(json.dumps(notebook(imports, call.format("hw3"))))
    with pytest.raises(NeedsAttention) as refusal:
        find(tmp_path, master, limits)
    assert [failure.cause for failure in refusal.value.failures] == [Cause.OTHER_ASSIGNMENT]


def test_like_master_finds_a_check_that_has_an_alias_and_a_comment(tmp_path):
    master = notebook(
        "from lecture_checks import check as test\n!touch ran", """test('hw', 'f', 2)  # the "easy" one"""
    )
    master["cells"][1]["source"] = f"%time K = 2\n!touch {tmp_path}/ran\ndef f(x): return K * x"
    (tmp_path / "source/hw").mkdir(parents=True)
    (tmp_path / "source/hw/hw.ipynb").write_text(json.dumps(master))
    (tmp_path / "questions").mkdir()
    module = "from lecture_checks.questions.kit import *\n@question()\n"
    module += 'def f(rng): return [like_master("x", Call([rng.normal()]))]'
    (tmp_path / "questions/hw.py").write_text(module)
    check = questions.visible("hw", tmp_path)["f"]
    assert [run(check, {"f": f}).share for f in (lambda x: x + x, lambda x: x)] == [1, 0]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "source",
    [
        '# lecture_checks.check("hw3", "f", points=2)',
        """print('lecture_checks.check("hw3", "f", points=2)')""",
        'my_lecture_checks.check("hw3", "f", points=2)',
        'check("hw3", "f", points=2)',
    ],
)
def test_what_only_looks_like_a_check_is_none(source):
    assert not uses_checks(source)
    assert not assignments_in([Cell(source)])
    assert not template("", source).checks


def test_a_name_stops_meaning_the_check_once_it_is_bound_again():
    found = read_checks(["from lecture_checks import check", "check('a', 'f', 1)", "def check(x): 0", "check('b')"])
    assert [cell.calls for cell in found] == [[], [CheckCall("a", "f", 1)], [], []]


@pytest.mark.parametrize("rest", ['("hw4", name, 2)', '("hw4", "f")', '("hw4", "f", 2)\nx =', '("hw4", "f", 2); f(1)'])
def test_a_test_cell_that_is_more_or_less_than_one_check_is_refused(rest):
    with pytest.raises(CourseError, match="must hold only"):
        template("from lecture_checks import check", "check" + rest)


def test_a_check_is_found_among_lines_that_are_not_python():
    noise = ["%matplotlib inline", "!ls", "x =", "for a in b:\n    %time f(a)", "np.sum?", "y = '%d'", "print 'a'", ""]
    rng = random.Random(0)
    for _ in range(100):
        imports, call = rng.choice(SPELLINGS)
        lines = [*rng.sample(noise, 2), imports, *rng.sample(noise, 2), call.format("hw4"), *rng.sample(noise, 2)]
        assert assignments_in([Cell("\n".join(lines))]) == {"hw4"}, lines


def test_a_stub_keeps_its_imports_and_a_continued_line_is_no_magic():
    assert list(imported_by("def f():\n    import a\n    x =\n    %time import b")) == ["a", "b"]
    parsed = parse_cell("!ls\nx = (7\n  % 4)")
    assert parsed.is_complete
    assert ast.unparse(parsed.tree.body[1]) == "x = 7 % 4"


@pytest.mark.parametrize(
    "source", ["\0", "\ud800", "(" * 5000, "x =\n" * 5000, "1+" * 40_000 + "1", "x\n" * 60_000], ids=range(6)
)
def test_hostile_code_is_read_without_an_error(source):
    assert not assignments_in([Cell("import lecture_checks\n" + source)])


def test_a_broken_function_takes_its_decorator_with_it():
    source = "@cache\ndef f(:\n    pass\ndef g(): pass"
    assert split_statements(source)[1] == ["@cache", "def f(:", "    pass"]
    broken, whole = parse_statements(source, "cell")
    assert isinstance(broken, Unreadable)
    assert ast.unparse(whole) == "def g():\n    pass"


@pytest.mark.parametrize(
    ("setup", "argument", "expected"),
    [
        ("", 'f"m2"', {"m2"}),
        ('HW = "m2"', "HW", {"m2"}),
        ('HW: str = "m2"\nHW = "m2"', "assignment=HW", {"m2"}),
        ("N = 2", 'f"m{N}"', {"m2"}),
        ("N = 2", 'f"m{N:02}"', set()),
        ('HW = "m1"\nHW = "m2"\nHW = "m1"', "HW", set()),
        ('HW = "m"\nHW += "2"', "HW", set()),
        ("", "HW", set()),
    ],
)
def test_an_assignment_is_read_from_a_name_or_an_f_string_only_where_it_is_certain(setup, argument, expected):
    assert assignments_in([Cell(setup), Cell(f"lecture_checks.check({argument})")]) == expected


@pytest.mark.parametrize("line", ['HW = "hw4"', "%matplotlib inline", "x =", "print(1)"])
@pytest.mark.parametrize("layout", ["{line}\n{call}", "{call}\n{line}"])
def test_a_refused_test_cell_names_the_offending_line(line, layout):
    with pytest.raises(CourseError) as refusal:
        template("import lecture_checks", layout.format(line=line, call='lecture_checks.check("hw4", "f", 2)'))
    assert str(refusal.value).endswith(f"this line: {line}")
