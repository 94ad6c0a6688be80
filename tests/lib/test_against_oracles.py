"""Every convex solver reaches an independent optimum to 1e-7, on every kind of awkward problem.

ORACLE_SEEDS=100 runs more seeds.
"""

import os

import cvxpy as cp
import numpy as np
import pytest

import lecture_lib as ll

from .oracles import conic_weights, linear_program_optimum, residual, ridge_optimum
from .problems import KINDS, penalty

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(
    params=[(kind, seed) for kind in KINDS for seed in range(int(os.environ.get("ORACLE_SEEDS", 2)))],
    ids=lambda p: f"{p[0].__name__}-{p[1]}",
)
def problem(request):
    kind, seed = request.param
    rng = np.random.default_rng(seed)
    Phi, t = kind(rng)
    return Phi, t, penalty(rng, Phi.shape[1])


def rounding(Phi, t, w):
    """How far each residual moves when the weights are rounded to doubles, which no solver can avoid."""
    return 16 * np.finfo(float).eps * (np.abs(t).max() + np.abs(Phi) @ np.abs(w))


def squares(Phi, t, w):
    return np.sum(residual(Phi, t, w) ** 2) / 2


def assert_optimal(found, optimum, floor):
    assert found <= optimum * (1 + 1e-7) + floor


def test_least_squares_and_ridge(problem):
    Phi, t, lam = problem
    for lams, w in [(0 * lam, ll.least_squares(Phi, t)), (lam, ll.ridge(Phi, t, lam))]:
        found, floor = squares(Phi, t, w) + lams @ w**2 / 2, np.sum(rounding(Phi, t, w) ** 2)
        assert found == pytest.approx(ridge_optimum(Phi, t, lams), rel=1e-7, abs=floor)


def test_weighted_least_squares(problem):
    Phi, t, _ = problem
    root = np.resize([1, 0, 4, 0.125], len(t))
    w = ll.weighted_least_squares(Phi, t, root**2)
    Phi, t = Phi * root[:, None], t * root
    assert_optimal(squares(Phi, t, w), ridge_optimum(Phi, t, 0 * w), np.sum(rounding(Phi, t, w) ** 2))


@pytest.mark.parametrize(("solver", "norm"), [(ll.least_absolute, 1), (ll.minimax, np.inf)])
def test_linear_programs(problem, solver, norm):
    Phi, t, _ = problem
    w = solver(Phi, t)
    floor = np.linalg.norm(rounding(Phi, t, w), norm)
    found = np.linalg.norm(residual(Phi, t, w), norm)
    assert found == pytest.approx(linear_program_optimum(Phi, t, norm), rel=1e-7, abs=floor)


def test_laplace_map(problem):
    Phi, t, lam = problem
    size = np.abs(t).sum() or 1
    objective = lambda w: np.abs(residual(Phi, t, w)).sum() + lam @ w**2 / 2
    model = lambda r, w: cp.norm1(r / size) + cp.sum_squares(cp.multiply(np.sqrt(lam / size / 2), w))
    best, w = conic_weights(Phi, t, np.sqrt(size / (lam + 1e-200)), model), ll.least_absolute(Phi, t, lam)
    assert_optimal(objective(w), objective(best), rounding(Phi, t, w).sum())


def lq_optimum(Phi, t, gamma, q):
    size = t @ t or 1
    model = lambda r, w: (
        cp.sum_squares(r / size**0.5) / 2 + cp.sum(cp.abs(cp.multiply((gamma / size) ** (1 / q), w)) ** q)
    )
    w = conic_weights(Phi, t, (size / (gamma + 1e-200)) ** (1 / q) + 1e200 * (gamma == 0), model)
    return squares(Phi, t, w) + gamma @ np.abs(w) ** q


@pytest.mark.parametrize("q", [1, 1.01, 1.125, 1.5, 3, 8])
def test_lasso_and_lq(problem, q):
    Phi, t, lam = problem
    w = ll.lq_regression(Phi, t, lam, q)
    found = squares(Phi, t, w) + lam @ np.abs(w) ** q / 2
    assert_optimal(found, lq_optimum(Phi, t, lam / 2, q), np.sum(rounding(Phi, t, w) ** 2))


def test_lasso_path_between_and_at_its_knots(problem):
    Phi, t, _ = problem
    gammas, weights = ll.lasso_path(Phi, t)
    assert (np.diff(gammas) < 0).all() and gammas[-1] == 0 and not weights[0].any()
    floor = 100 * np.sum(rounding(Phi, t, weights[-1]) ** 2)
    assert_optimal(squares(Phi, t, weights[-1]), ridge_optimum(Phi, t, 0 * Phi[0]), floor)
    for k in {0, len(gammas) // 2 - 1, len(gammas) - 2} if len(gammas) > 1 else ():
        gamma, w = gammas[k : k + 2].mean(), weights[k : k + 2].mean(axis=0)
        assert_optimal(squares(Phi, t, w) + gamma * np.abs(w).sum(), lq_optimum(Phi, t, gamma + 0 * w, 1), floor)


@pytest.mark.parametrize(("budgeted", "q"), [(ll.ridge_budget, 2), (ll.lasso_budget, 1)])
def test_a_budget_is_spent_and_its_multiplier_is_the_equivalent_penalty(problem, budgeted, q):
    """By the Lagrangian bound, a feasible w that is optimal for its penalty and spends all of η is optimal."""
    Phi, t, _ = problem
    eta = 0.4 * np.sum(np.abs(budgeted(Phi, t, 1e300)[0]) ** q)
    w, multiplier = budgeted(Phi, t, eta)
    assert np.sum(np.abs(w) ** q) == pytest.approx(eta, rel=1e-8, abs=0)
    optimum = ridge_optimum(Phi, t, multiplier + 0 * w) if q == 2 else lq_optimum(Phi, t, multiplier + 0 * w, 1)
    assert_optimal(squares(Phi, t, w) + multiplier * eta / q, optimum, np.sum(rounding(Phi, t, w) ** 2))
