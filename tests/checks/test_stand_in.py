"""The stand-in fit refuses and accepts what the notebook's function does, and a3's hints rest on what it records."""

import numpy as np
import pytest

from lecture_checks.cases import pack, unpack
from lecture_checks.cross_validation import SpyCall
from lecture_checks.judge.judged_case import JudgedCase
from lecture_checks.questions import visible
from lecture_checks.student.check import asking, run

from .corpus import ANSWERS
from .test_corpus import namespace_with

A3 = "a3_validation"
USES = [
    "leastSquaresRBF(X[:, 0], y, 1)",
    "leastSquaresRBF(X[None][:0], y[None][:0], 1)",
    "leastSquaresRBF(X, y[1:], 1)",
    "leastSquaresRBF(X, y)",
    "leastSquaresRBF(X, y, 1, None)",
    "leastSquaresRBF(X, y, [1, 2])",
    "leastSquaresRBF(X, y, 1, penalty=2)",
    "leastSquaresRBF(X, y, 1).predict(X[0])",
    "leastSquaresRBF(X, y, 1).predict(X[:, :1])",
    "leastSquaresRBF(X, y, 1).predict()",
    "leastSquaresRBF(X, y, 1).predict(Xnew=X[:0])",
    "leastSquaresRBF(X[:0], y[:0], 1).predict(X)",
    "leastSquaresRBF(X, X, 1).predict(X[:3])",
    "leastSquaresRBF(X, y, y + 1).predict(X[:3])",
    "leastSquaresRBF(X.tolist(), y[:, None], sigma=np.ones(1)).predict([[1, 2]])",
]


@pytest.fixture(scope="module")
def notebook():
    return namespace_with(A3) | {"X": np.arange(10.0).reshape(5, 2), "y": np.arange(5.0)}


@pytest.fixture(scope="module")
def at_home():
    return unpack(pack(visible(A3)))


def result_of(code, namespace):
    try:
        return eval(code, namespace).shape
    except (TypeError, ValueError) as error:
        return repr(error)


@pytest.mark.parametrize("code", USES)
def test_the_stand_in_gives_the_real_functions_error_or_shape(notebook, code):
    real = result_of(code, notebook)
    with SpyCall(spy="leastSquaresRBF", vetted=True).recording(notebook):
        notebook["leastSquaresRBF"](notebook["X"], notebook["y"], 1)  # a sound call excuses no later one
        assert result_of(code, notebook) == real


def test_a_question_that_does_not_ask_for_vetting_takes_flat_rows(notebook):
    with SpyCall(spy="leastSquaresRBF").recording(notebook):
        assert result_of("leastSquaresRBF(X[:, 0], y, 1).predict(X[:2, 0])", notebook) == (2,)


@pytest.mark.parametrize(
    "answer", [a for a in ANSWERS if a.assignment == A3 and a.name != "costs"], ids=lambda a: a.name
)
def test_at_home_an_answer_gets_its_own_hint_and_no_other(at_home, answer):
    check, namespace = at_home[answer.name], namespace_with(A3, answer.code)
    verdict = run(check, namespace)
    assert (verdict.share == 1) == (answer.hint is None)
    if answer.hint is None:
        ask = asking(check, namespace)
        assert all(JudgedCase.of(case, ask(case.call)).passed for case in check.examples)
    else:
        assert [answer.hint in name for name in verdict.mistakes] == ([True] if answer.hint else [])


@pytest.mark.parametrize("seed", range(5))
def test_folds_that_a_die_deals_are_even_enough(at_home, seed):
    code = f"""def crossValidate(X, y, sigma, lam):
    die, squares = np.random.default_rng({seed}).integers(10, size=len(y)), []
    for k in range(10):
        model = leastSquaresRBF(X[die != k], y[die != k], sigma, lam)
        squares += list((model.predict(X[die == k]) - y[die == k]) ** 2)
    return np.mean(squares)"""
    assert run(at_home["crossValidate"], namespace_with(A3, code)).share == 1
