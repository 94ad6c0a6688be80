"""Hints come from evidence. The questions here state no mistakes of their own, unless a test is about those."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_checks.cases import Check, pack, unpack
from lecture_checks.questions.kit import Call, Mistake, expect
from lecture_checks.student.check import run

RNG = np.random.default_rng(0)
TABLES = [(RNG.normal(size=shape), RNG.uniform(1, 2)) for shape in [(4, 4), (5, 3)]]


def verdict(check, code):
    namespace = {"np": np, "__name__": "__main__", "data": np.ones((9, 1))}
    exec(code, namespace)
    return run(unpack(pack({check.name: check}))[check.name], namespace)


def powers(*mistakes):
    cases = [expect(f"{A.shape}", Call([A, k]), np.exp(k * A), mistakes=[m(A, k) for m in mistakes]) for A, k in TABLES]
    return Check("f", cases)


def line():
    cases = []
    for n, t, d, second in [(20, 20, 1, False), (12, 7, 1, False), (12, 7, 3, False), (12, 7, 1, True)]:
        X, rows = RNG.normal(size=(n, d)), RNG.normal(size=(t, d))
        y = 2 - 3 * X.sum(axis=1)
        call = Call([X, y], predict=rows, meanwhile=[X, -y] if second else None)
        cases.append(expect(f"{n} {t} {d} {second}", call, 2 - 3 * rows.sum(axis=1)))
    return Check("f", cases)


def fit(design="np.c_[np.ones(len(X)), X]", new="np.c_[np.ones(len(new)), new]", weights="w", first="pass"):
    return f"def f(X, y):\n {first}\n w = np.linalg.lstsq({design}, y)[0]\n return lambda new: {new} @ {weights}"


@pytest.mark.parametrize(
    ("result", "named", "said"),
    [
        ("-np.exp(k * A)", "wrong sign", "opposite sign"),
        ("np.exp(k * A) / 2", "constant factor", "0.5 times"),
        ("np.exp(k * A) - 1", "constant offset", "minus 1"),
        ("np.exp(k * A).T", "transposed", "transpose"),
        ("np.exp(k * A)[:, ::-1]", "reversed", "columns in reverse"),
        ("np.exp(k * A) * (np.arange(A.shape[1]) != 2)", "one row or column wrong", "except in column 2"),
        ("np.exp(k * A)[1:]", "one row or column too few or too many", "without its first row"),
        ("np.exp(A)", "argument ignored", "when `k` changes"),
        ("None", "no return", "return"),
    ],
)
def test_the_values_alone_name_a_slip(result, named, said):
    found = verdict(powers(), f"f = lambda A, k: {result}")
    assert found.mistakes == [named] and said in " ".join(" ".join(found.lines).split())


@pytest.mark.parametrize(
    ("code", "named"),
    [
        (fit(design="np.c_[np.ones(20), X]"), "tied to a number of rows"),
        (fit(new="np.c_[np.ones(len(X)), new]"), "predict tied to a number of rows"),
        (fit(new="np.c_[np.ones(len(new)), new + 0 * y[:, None]]"), "predict tied to a number of rows"),
        (fit(weights="w[:2]"), "works for one feature only"),
        (fit(first="global w"), "state shared between models"),
        (fit(first="X = data"), "uses the notebook's data"),
        (fit(new="np.c_[np.ones(len(X)), X]"), "predict ignores its argument"),
    ],
)
def test_an_experiment_names_a_slip(code, named):
    assert verdict(line(), code).mistakes == [named]


@pytest.mark.parametrize(
    "code",
    [fit(weights="(w + 0.1 * w**2 * (len(X) < 20))"), fit(new="new"), fit(weights="np.sin(w * data[0, 0] * len(w))")],
)
def test_a_pattern_of_passes_or_a_name_in_the_code_is_no_evidence(code):
    found = verdict(line(), code)
    assert found.share < 1 and set(found.mistakes) <= {"shapes do not fit a product"}  # the exception says that


@pytest.mark.parametrize("part", ["np.sign(A)", "np.argsort(A)", "np.sign(A).sum() + 0 * A", "np.maximum(abs(A), 20)"])
def test_an_argument_is_not_called_ignored_because_one_change_goes_unseen(part):
    assert "argument ignored" not in verdict(powers(), f"f = lambda A, k: k + {part}").mistakes


@pytest.mark.parametrize("weights", ["(w[:2] + 1)", "(w[:2] + (len(X) < 20))"])
def test_a_fit_that_is_wrong_for_one_feature_is_not_said_to_work_for_it(weights):
    assert "works for one feature only" not in verdict(line(), fit(weights=weights)).mistakes


def test_a_relation_does_not_rest_on_one_case_when_the_others_crash():
    found = verdict(powers(), "f = lambda A, k: np.exp(k * A) + 1 if len(A) == 4 else 1 / 0")
    assert found.share == 0 and found.mistakes == []


def test_a_relation_claims_nothing_of_a_case_that_crashed():
    found = verdict(line(), fit(weights="w + (1 if X.shape[1] == 1 else 1 / 0)"))
    said = " ".join(" ".join(found.lines).split())
    assert "constant offset" in found.mistakes and "Wherever its numbers can be compared" in said


def test_a_models_line_is_shown_beside_the_right_one():
    said = " ".join(" ".join(verdict(line(), fit(weights="np.abs(w)")).lines).split())
    assert "Your model is y = 2 + 3 x. The right fit to this data is y = 2 − 3 x." in said


def test_a_value_names_a_mistake_only_if_it_matches_wherever_it_is_defined():
    check = powers(lambda A, k: Mistake("squared", "", gives=(k * A) ** 2), lambda A, k: Mistake("catch-all", ""))
    assert verdict(check, "f = lambda A, k: (k * A) ** 2").mistakes == ["squared"]
    assert verdict(check, "f = lambda A, k: (k * A) ** (2 if len(A) == 4 else 3)").mistakes == []


def test_an_exception_or_an_authors_experiment_is_evidence():
    small, large = (expect("", Call([np.ones((2, 2)), k]), np.full((2, 2), np.exp(k))) for k in (0.5, 1.5))
    check = powers(
        lambda A, k: Mistake("xor", "", raises="TypeError.*bitwise_xor", at=""),
        lambda A, k: Mistake("capped", "", passes=small, fails=large),
    )
    assert verdict(check, "f = lambda A, k: A ^ 2").mistakes == ["xor"]
    assert verdict(check, "f = lambda A, k: np.exp(min(k, k**-1) * A)").mistakes == ["capped"]
    assert verdict(check, "f = lambda A, k: np.cosh(k * A)").mistakes == []


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers(0, 10**6), st.floats(1e-3, 10))
def test_noise_is_never_taken_for_a_relation(seed, size):
    code = f"f = lambda A, k: np.exp(k * A) * (1 + {size} * np.random.default_rng({seed}).normal(size=A.shape))"
    assert verdict(powers(), code).mistakes == []
