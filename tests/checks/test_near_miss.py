"""An answer that one edit mends is shown the place of that edit, and the search harms nothing."""

import random

import numpy as np
import pytest

from benchmarks.mutants import mutants
from lecture_checks.cases import Call, Check, pack
from lecture_checks.near_miss import report, search
from lecture_checks.near_miss.answer_copy import AnswerCopy
from lecture_checks.near_miss.code_text import CodeText
from lecture_checks.near_miss.edits import ADDITIONS, CORRECTIONS, edits_of
from lecture_checks.questions.kit import expect
from lecture_checks.student import check as student_check
from lecture_checks.student.check import run

from .test_corpus import compiled, graded, namespace_with

RIGHT = """def f(A, b, λ):
    total = np.zeros(A.shape[1])
    for row, t in zip(A, b):
        total += t * row
    size = np.sqrt(np.sum(A ** 2, axis=0))
    return np.abs(A.T @ b - λ) / (2 * size) + total
"""


def notebook(*cells):
    namespace = {"__name__": "__main__", "np": np}
    for cell in cells:
        exec(compiled(cell, f"cell {hash(cell)}"), namespace)
    return namespace


def check_of(right, **fields):
    rng, f = np.random.default_rng(1), notebook(right)["f"]
    calls = [[rng.normal(size=(n, d)), rng.normal(size=n), rng.uniform(0.2, 0.4)] for n, d in [(5, 3), (4, 4), (7, 2)]]
    return Check("f", [expect("case", Call(args), f(*args)) for args in calls], **fields)


@pytest.fixture
def found(monkeypatch):
    """Search in this process and with time to spare, so that a busy machine finds the same."""
    monkeypatch.setattr(search, "SECONDS", 60)
    monkeypatch.setattr(search, "FIRST_CASE_SECONDS", 1)

    def near_miss(check, namespace):
        behaviour = search.behaviour_on(run(check, namespace).judged_cases)
        return search.near_miss(search.Request(pack({"": check}), AnswerCopy.of(check.name, namespace), behaviour))

    return near_miss


def under_marks(lines):
    line, marks = lines[-2:]
    return line[marks.index("^") : len(marks)].strip()


def marked(place):
    return under_marks(place.lines)


@pytest.mark.parametrize(
    ("old", "new", "place", "question"),
    [
        ("A ** 2", "A * 2", "*", "operator"),
        ("total +=", "total =", "=", "operator"),
        ("t * row", "λ * row", "λ", "variable"),
        ("(2 * size)", "(2 * sise)", "sise", "variable"),
        ("(2 * size)", "(3 * size)", "3", "number"),
        ("shape[1]", "shape[0]", "0", "index"),
        ("axis=0", "axis=-1", "-1", "axis"),
        (", axis=0", "", "np.sum(A ** 2)", "axis"),
        ("np.sqrt", "np.log", "log", "function"),
        ("zip(A, b)", "zip(A[1:], b)", "1:", "slice"),
        ("A.T @ b", "A @ b", "A @ b", "transposed"),
        ("zip(A, b)", "zip(A.T, b)", ".T", "belong"),
        ("A.T @ b - λ", "b @ A.T - λ", ".T", "belong"),
        (
            "np.abs(A.T @ b - λ) / (2 * size)",
            "size * 2 / np.abs(A.T @ b - λ)",
            "size * 2 / np.abs(A.T @ b - λ)",
            "order",
        ),
        ("A.T @ b - λ", "A.T @ b - λ + size.max()", "+ size.max()", "belong"),
        ("/ (2 * size)", "/ 2 * size", "*", "brackets"),
        ("np.abs(A.T @ b - λ)", "(A.T @ b - λ)", "A.T @ b - λ", "function missing"),
        ("A.T @ b - λ", "A.T @ b", "A.T @ b", "term missing"),
        ("    return ", "    ", "np.abs(A.T @ b - λ) / (2 * size) + total", "returned"),
        ("t * row\n", "(t  # a - b\n            / row)\n", "/", "operator"),
    ],
)
def test_the_slip_is_marked(found, old, new, place, question):
    shown = found(check_of(RIGHT), notebook(RIGHT.replace(old, new)))
    assert (marked(shown), question in " ".join(shown.questions)) == (place, True)


def test_a_slip_that_another_place_can_make_up_for_is_not_guessed_at(found):
    right = "def f(A, b, c):\n    scaled = np.exp(b / 10)\n    return np.log(scaled) * 10 + c\n"
    assert found(check_of(right), notebook(right.replace("* 10", "* 9"))) is None
    assert marked(found(check_of(right), notebook(right.replace("+ c", "- c")))) == "-"


def test_an_answer_that_fails_one_kind_of_case_keeps_to_the_hint_on_that():
    code = "def polyBasis(x, deg):\n    return x[:, None] ** np.arange(deg + 1)\n"
    check, namespace = graded("a2_bases", "0")["polyBasis"], namespace_with("a2_bases", code)
    assert run(check, namespace).mistakes == ["integer overflow"]
    assert described(check, namespace) == []


def test_a_mistake_that_is_known_by_its_value_gets_no_second_opinion():
    code = "def quadraticMinimizer(A, b):\n    return np.linalg.solve((A + A.T) / 2, b)\n"
    check, namespace = graded("a1_quadratics", "0")["quadraticMinimizer"], namespace_with("a1_quadratics", code)
    assert run(check, namespace).mistakes
    assert described(check, namespace) == []


def test_a_line_at_the_wrong_indent_is_marked(found):
    right = "def f(A, b, c):\n    total = 0\n    for t in b:\n        total += t\n    return total * A[0]\n"
    early_return = right.replace("    return", "        return")
    assert marked(found(check_of(right), notebook(early_return))) == "return total * A[0]"
    reset = right.replace("    total = 0\n    for t in b:\n", "    for t in b:\n        total = 0\n")
    assert marked(found(check_of(right), notebook(reset))) == "total = 0"


def test_the_mark_stands_under_its_code_whatever_the_letters(found):
    right = "def f(A, b, c):\n    # a comment\n    步 = x̂ =\tb * c\n    return x̂\n"
    place = found(check_of(right), notebook(right.replace("b * c", "b / c")))
    assert place == ("Line 3 of f", ["Is this the right operator?"], ["步 = x̂ = b / c", " " * 11 + "^"])


def test_two_slips_are_no_near_miss(found):
    right = "def f(A, b, c):\n    return A.T @ b + c\n"
    assert found(check_of(right), notebook("def f(A, b, c):\n    return A @ b * c\n")) is None


def test_a_class_and_a_helper_of_the_same_cell_are_searched(found):
    cell = """
def ones_first(X):
    return np.c_[np.ones(len(X)), X]

class leastSquaresBias:
    def __init__(self, X, y):
        self.y = y
        self.w = np.linalg.lstsq(ones_first(X), y)[0]

    def predict(self, new):
        return ones_first(new) @ self.w
"""
    check = graded("a2_bases", "0")["leastSquaresBias"]
    assert marked(found(check, notebook(cell.replace("@ self.w", "@ self.y")))) == "self.y"
    assert marked(found(check, notebook(cell.replace("np.ones", "np.zeros")))) == "zeros"


def test_code_of_another_cell_is_never_blamed(found):
    given = "def given(A):\n    return 3 * A[0]\n"
    answer = "def f(A, b, c):\n    return given(A)\n"
    assert found(check_of("def f(A, b, c):\n    return 4 * A[0]\n"), notebook(given, answer)) is None


def test_an_edit_that_calls_a_forbidden_function_does_not_mend(found):
    right = "def f(A, b, c):\n    return np.linalg.pinv(A)\n"
    wrong = notebook(right.replace("pinv", "inv"))
    assert marked(found(check_of(right), wrong)) == "inv"
    assert found(check_of(right, forbid=["numpy.linalg:pinv"]), wrong) is None


def test_a_copy_that_behaves_otherwise_shows_nothing(found):
    namespace = notebook("def f(A, b, c, k=2):\n    return k * b\n", "f.__defaults__ = (3,)")
    assert found(check_of("def f(A, b, c):\n    return 2 * b\n"), namespace) is None


@pytest.mark.parametrize("seed", range(8))
def test_a_changed_operator_or_name_is_marked_on_its_own_line(found, seed):
    right = "def f(A, b, c):\n    u = A.T @ b\n    v = np.exp(u / c)\n    return np.tanh(v) ** 3\n"
    slip = random.Random(seed).choice([slip for slip in mutants(right) if slip.kind in ("operator", "name")])
    assert found(check_of(right), notebook(slip.code)).lines[0] == slip.diff.partition("→")[2].strip()


@pytest.mark.parametrize("assignment", ["a2_bases", "a3_validation", "a6_sparsity"])
def test_every_edit_of_a_master_marks_some_code(assignment):
    namespace = namespace_with(assignment)
    for name, check in graded(assignment, "0").items():
        if check.cases[0].call.args is not None:
            code = CodeText(AnswerCopy.of(name, namespace).definitions[name])
            assert all(code.at(edit.marked).strip() for _, edit in edits_of({name: code}, CORRECTIONS + ADDITIONS))


def described(check, namespace):
    return report.describe_near_miss(run(check, namespace), namespace)


def test_the_notebook_and_its_files_are_left_as_they_were(tmp_path):
    log = tmp_path / "log.txt"
    cell = f"""calls = np.zeros(1)
def f(A, b, c):
    calls[0] += 1
    try:
        with open({str(log)!r}, "a") as file:
            file.write("x")
    except OSError:
        pass
    return b / c
"""
    check, namespace = check_of("def f(A, b, c):\n    return b * c\n"), notebook(cell)
    verdict = run(check, namespace)
    before = namespace["calls"][0], log.read_text()
    assert under_marks(report.describe_near_miss(verdict, namespace)) == "/"
    assert (namespace["calls"][0], log.read_text()) == before


def test_the_search_goes_on_past_an_endless_loop_and_a_huge_array():
    right = """def f(A, b, c):
    k = 2
    while k > 0:
        k -= 1
    return np.ones(10 + 10).sum() * b * c
"""
    assert under_marks(described(check_of(right), notebook(right.replace("b * c", "b / c")))) == "/"


def test_an_answer_that_cannot_be_copied_gets_no_search():
    cell = "numbers = (k for k in range(9))\ndef f(A, b, c):\n    return b / c if numbers else 0\n"
    assert described(check_of("def f(A, b, c):\n    return b * c\n"), notebook(cell)) == []


@pytest.mark.parametrize(("execution", "is_shown"), [("", True), ("autograde", False)])
def test_the_student_is_shown_it_and_the_grader_does_not_wait(monkeypatch, capsys, execution, is_shown):
    monkeypatch.setenv("NBGRADER_EXECUTION", execution)
    monkeypatch.setattr(student_check, "checks_for", lambda assignment: {"f": check_of(RIGHT)})
    monkeypatch.setattr(student_check, "_checked", set())
    namespace = notebook(RIGHT.replace("t * row", "t / row"))
    assert eval("check('a', 'f', 3)", namespace, {"check": student_check.check}) == 0
    printed = capsys.readouterr().out
    assert printed.endswith("      total += t / row\n                 ^\n") == is_shown
    assert "t * row" not in printed
