"""The lasso, its path and its budget on the library's own bases, and the lasso on wide designs."""

from pathlib import Path

import numpy as np
import pytest

import lecture_lib as ll

ASSIGNMENT_2 = Path(__file__).parents[2] / "assignments/source/a2_bases/train.csv"

BASES = {
    "bias": lambda x, rng: ll.with_bias(x + 10.0 ** rng.integers(10)),
    "polynomial": lambda x, rng: ll.polynomial_basis(x * rng.choice([1, 10]), rng.integers(3, 16)),
    "gaussian": lambda x, rng: ll.gaussian_basis(x, np.linspace(0, 1, rng.integers(5, 40)), rng.uniform(0.03, 0.5)),
    "rbf": lambda x, rng: ll.rbf_basis(x, rng.uniform(0.03, 0.5))(x),
    "sigmoid": lambda x, rng: ll.sigmoid_basis(x, np.linspace(0, 1, rng.integers(5, 40)), rng.uniform(0.02, 0.5)),
    "periodic": lambda x, rng: ll.periodic_basis(x, np.arange(rng.integers(2, 20))),
    "standardized": lambda x, rng: ll.standardizer(ll.polynomial_basis(x, 12))(ll.polynomial_basis(x, 12)),
}


def objective(Phi, t, w, gamma):
    return np.sum((t - Phi @ w) ** 2) / 2 + gamma * np.abs(w).sum()


def assert_path_and_budget_match_the_lasso(Phi, t):
    gammas, weights = ll.lasso_path(Phi, t)
    assert (np.diff(gammas) < 0).all() and gammas[-1] == 0
    for gamma in gammas[0] * np.array([0.5, 1e-2, 1e-4, 1e-6]):
        w = ll.lasso(Phi, t, gamma)
        best, eta = objective(Phi, t, w, gamma), np.abs(w).sum()
        on_path = np.array([np.interp(-gamma, -gammas, column) for column in weights.T])
        budgeted, _ = ll.lasso_budget(Phi, t, eta)
        assert objective(Phi, t, on_path, gamma) == pytest.approx(best, rel=1e-6)
        assert objective(Phi, t, budgeted, gamma) == pytest.approx(best, rel=1e-6)
        assert np.abs(budgeted).sum() <= eta * (1 + 1e-12)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("basis", BASES)
def test_path_and_budget_on_each_basis(basis, seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=rng.integers(10, 80))
    assert_path_and_budget_match_the_lasso(BASES[basis](x, rng), np.sin(6 * x) + rng.normal(0, 0.3, len(x)))


@pytest.mark.parametrize("seed", [16, 52, 76])
def test_path_and_budget_where_the_terms_of_the_fit_grow_huge_and_shrink_again(seed):
    rng = np.random.default_rng(seed)
    x = rng.uniform(size=rng.integers(10, 150))
    assert_path_and_budget_match_the_lasso(BASES["polynomial"](x, rng), np.sin(6 * x))


def test_path_and_budget_on_a_gaussian_at_each_of_100_points():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=100)
    assert_path_and_budget_match_the_lasso(ll.rbf_basis(x, 0.2)(x), np.sin(6 * x) + rng.normal(0, 0.3, 100))


@pytest.mark.parametrize("basis", [lambda x: ll.rbf_basis(x, 1)(x), lambda x: ll.polynomial_basis(x, 15)])
def test_path_and_budget_on_the_data_of_assignment_2(basis):
    x, t = np.loadtxt(ASSIGNMENT_2, delimiter=",", skiprows=1).T
    assert_path_and_budget_match_the_lasso(basis(x), t)


@pytest.mark.parametrize("span", [60, 86_400, 3e7])
def test_path_and_budget_on_unix_times(span):
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(100, 3))
    t = X @ [3, -2, 1] + rng.normal(0, 0.1, 100)
    X[:, 0] = 1.7e9 + span * X[:, 0]
    assert_path_and_budget_match_the_lasso(ll.with_bias(X), t)


def test_a_wide_lasso_with_a_free_bias_nearly_interpolates_at_a_tiny_gamma():
    rng = np.random.default_rng(1)
    Phi, t = ll.with_bias(rng.normal(size=(150, 700)).cumsum(axis=1)), rng.normal(size=150)
    gamma = 1e-7 * np.abs(t @ Phi).max() * (np.arange(701) > 0)
    w = ll.lasso(Phi, t, gamma)
    correlation = (t - Phi @ w) @ Phi
    rounding = 1e-7  # 1000 ε of the terms that cancel in a correlation, and 0.2% of γ
    assert (np.abs(correlation) <= gamma + rounding).all()
    assert correlation[w != 0] == pytest.approx((gamma * np.sign(w))[w != 0], abs=rounding)


@pytest.mark.parametrize("share", [0.02, 1e-3, 1e-5])
@pytest.mark.parametrize("kind", ["independent", "correlated", "repeated and zero", "scaled"])
def test_a_wide_lasso_closes_the_duality_gap(kind, share):
    rng = np.random.default_rng(0)
    Phi = rng.normal(size=(120, 600))
    if kind == "correlated":
        Phi += 3 * rng.normal(size=(120, 1))
    if kind == "repeated and zero":
        Phi[:, 300:500], Phi[:, 500:] = Phi[:, :200], 0
    if kind == "scaled":
        Phi *= 1e60 * 10 ** rng.uniform(-1, 1, 600)
    t = Phi[:, :40] @ rng.normal(size=40) + rng.normal(size=120)
    gamma = share * np.abs(t @ Phi).max()
    w = ll.lasso(Phi, t, gamma)
    r = t - Phi @ w
    feasible = r * min(1, gamma / np.abs(r @ Phi).max())
    assert objective(Phi, t, w, gamma) == pytest.approx(t @ feasible - feasible @ feasible / 2, rel=1e-6)


@pytest.mark.parametrize("share", [0.3, 1e-3])
@pytest.mark.parametrize("repeated", [False, True])
def test_a_tall_lasso_with_many_columns_meets_its_conditions(share, repeated):
    rng = np.random.default_rng(0)
    Phi = ll.with_bias(rng.normal(size=(400, 160)))
    Phi[:, 2] = Phi[:, 1 if repeated else 2]
    t = Phi[:, :8] @ rng.normal(size=8) + rng.normal(size=400)
    gamma = share * np.abs(t @ Phi).max() * (np.arange(161) > 0)
    w = ll.lasso(Phi, t, gamma)
    correlation = (t - Phi @ w) @ Phi
    assert (np.abs(correlation) <= gamma + 1e-7).all()
    assert correlation[w != 0] == pytest.approx((gamma * np.sign(w))[w != 0], abs=1e-7)
