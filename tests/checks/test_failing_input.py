"""`failing_input` gives arguments on which a student sees the fault, and sees it go."""

import contextlib
import io
import re
from functools import cache
from importlib import import_module

import numpy as np
import pytest

from benchmarks.slips import answered, result
from lecture_checks.cases import Call, pack, unpack
from lecture_checks.probe.tracing import quietly, repeatably
from lecture_checks.questions import visible

from .corpus import ANSWERS
from .test_corpus import ASSIGNMENTS, namespace_with

module = import_module("lecture_checks.student.failing_input")
STATED = re.compile(r"(?:it should be|the best is|mean squared error is) (−?\d+(?:\.\d+)?(?:e[+−]\d+)?)\.")
LEAST = re.compile(r"your (total|maximum) error is \S+ the least possible is (\d+(?:\.\d+)?)")
A3 = "a3_validation"
notebook = cache(namespace_with)


@cache
def checks(assignment):
    return unpack(pack(visible(assignment)))


def debug(assignment, name, code, monkeypatch):
    """Return what `failing_input` returns and prints, when a cell with this code calls it."""
    monkeypatch.setattr(module, "check_called", checks(assignment).get)
    with answered(notebook(assignment), name, code), contextlib.redirect_stdout(io.StringIO()) as printed:
        notebook(assignment)["failing_input"] = module.failing_input
        return eval(f"failing_input({name!r})", notebook(assignment)), printed.getvalue()


def run_by_hand(assignment, name, code, args, rows):
    with answered(notebook(assignment), name, code), quietly(), repeatably():
        return result(notebook(assignment)[name], Call(list(args), predict=rows))


def is_stated(value, text, said):
    """Return whether the value, at the place that the message names, rounds to the number in ``text``."""
    if isinstance(value, tuple):
        return any(is_stated(part, text, said) for part in value)
    entries, place = np.squeeze(np.asarray(value, dtype=float)), re.search(r"(\[[\d, ]+\]) is", said)
    if place and entries.ndim == place[1].count(",") + 1:
        entries = entries[tuple(int(i) for i in re.findall(r"\d+", place[1]))]
    return np.isclose(entries, float(text.replace("−", "-")), rtol=1e-3, atol=1e-7).any()


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_a_right_answer_gives_the_value_that_is_stated(assignment, monkeypatch):
    values = 0
    for name, check in checks(assignment).items():
        if check.form_only or check.cases[0].call.args is None:
            continue
        answers = [a for a in ANSWERS if (a.assignment, a.name) == (assignment, name)]
        rights = [a.code for a in answers if a.hint is None]
        for wrong in [a for a in answers if a.hint not in (None, "library")]:
            args, said = debug(assignment, name, wrong.code, monkeypatch)
            if stated := STATED.search(said):
                allowed = rights if "more than one result" in said else rights[:1]
                results = (run_by_hand(assignment, name, right, args, args.rows) for right in allowed)
                assert any(is_stated(value, stated[1], said) for value in results), (wrong.code, said)
                values += 1
            elif least := LEAST.search(said):
                errors = np.abs(np.ravel(run_by_hand(assignment, name, rights[0], args, args[0])) - np.ravel(args[1]))
                assert is_stated(errors.sum() if least[1] == "total" else errors.max(), least[2], "")
                values += 1
    assert values


@pytest.mark.parametrize(
    "name, hint",
    [
        ("chooseSigma", "worst width"),
        ("chooseSigma", "not collected"),
        ("crossValidate", "wrong divisor"),
        ("crossValidate", "λ not passed on"),
        ("fitBestRBF", "refit with another λ"),
    ],
)
def test_a_slip_in_a_validation_scheme_shows_with_the_real_fit(name, hint, monkeypatch):
    code = next(a.code for a in ANSWERS if (a.name, a.hint) == (name, hint))
    args, said = debug(A3, name, code, monkeypatch)
    assert not is_stated(run_by_hand(A3, name, code, args, args.rows), STATED.search(said)[1], said)
    for right in [a.code for a in ANSWERS if (a.name, a.hint) == (name, None)]:
        assert is_stated(run_by_hand(A3, name, right, args, args.rows), STATED.search(said)[1], said), right
