"""Assignment 6 names no mistake that was not made, and is as hard at home as when it is graded."""

import numpy as np
import pytest

from lecture_checks.student.check import run

from .test_corpus import graded, namespace_with

A6 = "a6_sparsity"
SEEDS = ["visible", "0", "1", "2"]
SOFT = "def softThreshold(beta, gamma):\n    return {}"
INVERSE = """def pseudoInverse(Phi):
    U, s, Vt = np.linalg.svd(Phi, full_matrices=False)
    return Vt.T @ {} @ U.T"""
DESCENT = """def lassoWeights(Phi, t, gamma):
    w = np.zeros(Phi.shape[1])
    for sweep in range({sweeps}):
        r = t - Phi @ w
        for j, column in enumerate(Phi.T):
            w[j] = softThreshold(column @ ({residual} + column * w[j]), gamma) / (column @ column)
    return w"""

STOPPING = """def lassoWeights(Phi, t, gamma):
    w = np.zeros(Phi.shape[1])
    for sweep in range(100):
        before = w.copy()
        for j, column in enumerate(Phi.T):
            w[j] = softThreshold(column @ (t - Phi @ w + column * w[j]), {gamma}) / ({length})
        if np.abs(w - before).max() < 1e-3:
            break
    return w"""

MINIMISER = """def lassoWeights(Phi, t, gamma):
    from scipy.optimize import minimize
    both = np.c_[Phi, -Phi]
    f = lambda u: (np.sum((t - both @ u) ** 2) {} + gamma * u.sum(), both.T @ (both @ u - t) + gamma)
    u = minimize(f, np.zeros(both.shape[1]), jac=True, tol=1e-13, bounds=[(0, None)] * both.shape[1]).x.reshape(2, -1)
    return u[0] - u[1]"""


def verdict(name, code, seed="0"):
    return run(graded(A6, seed)[name], namespace_with(A6, code))


@pytest.mark.parametrize(
    ("name", "code", "mistake"),
    [
        (
            "softThreshold",
            SOFT.format("np.sign(beta) * max(abs(beta) - gamma, 0)"),
            "built-in max or min for a whole array",
        ),
        ("softThreshold", SOFT.format("beta - gamma if beta > gamma else 0"), "if for a whole array"),
        ("softThreshold", SOFT.format("max(beta - gamma, 0) if gamma else beta"), "works for one number only"),
        ("pseudoInverse", INVERSE.format("np.linalg.inv(np.diag(s))"), "tiny singular values inverted"),
        ("lassoWeights", DESCENT.format(sweeps=400, residual="r"), "works for perpendicular columns only"),
    ],
)
def test_only_the_mistake_that_was_made_is_named(name, code, mistake):
    assert verdict(name, code).mistakes == [mistake]


@pytest.mark.parametrize("seed", [*SEEDS, "1006"])
@pytest.mark.parametrize("slip", ["/ 3", "/ 1", "* 2", "/ 2 - gamma * u.sum()"])
def test_a_search_that_stalls_is_not_blamed_on_the_lengths_of_columns(slip, seed):
    found = verdict("lassoWeights", MINIMISER.format(slip), seed)
    assert found.share < 1
    assert set(found.mistakes) <= {"works for perpendicular columns only"}


def test_a_threshold_that_lacks_the_step_is_right_for_unit_columns_only():
    code = """def lassoWeights(Phi, t, gamma):
    w, step = np.zeros(Phi.shape[1]), np.linalg.norm(Phi, 2) ** -2
    for _ in range(3000):
        w = softThreshold(w + step * Phi.T @ (t - Phi @ w), gamma)
    return w"""
    assert "fails for longer columns" in verdict("lassoWeights", code).mistakes


def test_all_zeros_are_not_taken_for_a_large_penalty():
    assert "γ multiplied by n" not in verdict("softThreshold", SOFT.format("0 * beta")).mistakes


@pytest.mark.parametrize(("sweeps", "passes"), [(3, False), (100, True)])
def test_a_number_of_sweeps_suffices_on_every_seed_or_on_none(sweeps, passes):
    code = DESCENT.format(sweeps=sweeps, residual="t - Phi @ w")
    assert {verdict("lassoWeights", code, seed).share == 1 for seed in SEEDS} == {passes}


def test_every_seed_needs_the_same_search_range():
    lams = [[case.key["wanted"][1] for case in graded(A6, seed)["ridgeForBudget"].cases] for seed in SEEDS]
    np.testing.assert_allclose(lams, [lams[0]] * len(SEEDS), rtol=1e-6)


def test_every_seed_leaves_the_same_rounding_error_in_zero_singular_values():
    for cases in zip(*(graded(A6, seed)["pseudoInverse"].cases[-2:] for seed in SEEDS)):
        values = [np.linalg.svd(case.key["A"], full_matrices=False)[1] for case in cases]
        np.testing.assert_allclose(values, [values[0]] * len(SEEDS), rtol=1e-6)


def test_a_result_that_is_all_nan_is_not_said_to_ignore_an_argument():
    assert verdict("softThreshold", SOFT.format("np.log(-abs(beta) - gamma)")).mistakes == ["not finite"]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("gamma", "length", "mistakes"),
    [
        ("gamma / 2", "column @ column", ["γ halved"]),
        ("gamma * 2", "column @ column", ["γ doubled"]),
        ("gamma / 3", "column @ column", []),
        ("gamma", "len(t)", ["right for columns of squared length n"]),
    ],
)
def test_a_slip_is_named_in_a_descent_that_stops_early(gamma, length, mistakes, seed):
    assert verdict("lassoWeights", STOPPING.format(gamma=gamma, length=length), seed).mistakes == mistakes
