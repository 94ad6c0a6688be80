"""The elastic net, against scikit-learn and its own optimality conditions."""

import tracemalloc

import numpy as np
import pytest
from sklearn.linear_model import ElasticNet

import lecture_lib as ll

pytestmark = pytest.mark.filterwarnings("error")


def problem(seed, N, M):
    rng = np.random.default_rng(seed)
    Phi = rng.normal(size=(N, M)) + rng.normal(size=(N, 1))
    return Phi, 3 + Phi[:, :3].sum(axis=1) + rng.normal(size=N)


def assert_optimal(Phi, t, gamma, lam, w):
    slope = Phi.T @ (t - Phi @ w) - lam * w
    violation = np.where(w == 0, np.abs(slope) - gamma, np.abs(slope - gamma * np.sign(w)))
    assert np.all(violation <= 1e-7 * gamma + 1e-9 * np.linalg.norm(Phi, axis=0) * np.linalg.norm(t))


@pytest.mark.parametrize(("N", "M"), [(60, 8), (20, 20), (10, 150)])
@pytest.mark.parametrize(("gamma", "lam"), [(4, 1), (0.1, 30)])
def test_with_a_free_bias_it_agrees_with_scikit_learn(N, M, gamma, lam):
    X, t = problem(0, N, M)
    theirs = ElasticNet(alpha=(gamma + lam) / N, l1_ratio=gamma / (gamma + lam), tol=1e-13, max_iter=100_000).fit(X, t)
    w = ll.elastic_net(ll.with_bias(X), t, [0] + [gamma] * M, [0] + [lam] * M)
    assert w == pytest.approx([theirs.intercept_, *theirs.coef_], abs=1e-7)
    assert np.array_equal(w[1:] == 0, theirs.coef_ == 0)


@pytest.mark.parametrize("seed", range(60))
def test_it_is_optimal_for_any_shape_units_and_mix_of_penalties(seed):
    rng = np.random.default_rng(seed)
    N, M = rng.choice([1, 4, 15, 50]), rng.choice([3, 12, 120])
    Phi, t = problem(seed, N, M)
    Phi[:, 1], Phi[:, 2] = Phi[:, 0], 0
    units = 10 ** rng.uniform(-3, 3, M)
    gamma = 10 ** rng.uniform(-4, 1) * units * (rng.random(M) > 0.03)
    lam = 10 ** rng.uniform(-8, 3) * units**2 * (rng.random(M) > 0.05)
    assert_optimal(Phi * units, t, gamma, lam, ll.elastic_net(Phi * units, t, gamma, lam))


@pytest.mark.parametrize(("gamma", "lam"), [(0, 0), (0, 2), (2, 0), (2, 3), (9, 1)])
def test_with_orthonormal_columns_it_thresholds_and_then_divides(gamma, lam):
    expected = np.array([max(5 - gamma, 0), min(gamma - 1, 0)]) / (1 + lam)
    assert ll.elastic_net([[0, 1], [1, 0], [0, 0]], [-1, 5, 7], gamma, lam) == pytest.approx(expected)


def test_copies_of_a_column_share_its_weight_equally():
    Phi, t = problem(1, 30, 5)
    w = ll.elastic_net(np.column_stack([Phi, Phi[:, 0]]), t, 2, 0.1)
    assert w[0] == pytest.approx(w[-1]) and w[0] > 0


@pytest.mark.parametrize(("gamma", "lam", "least_active"), [(3, 1, 3), (0.01, 100, 2000), (1e-6, 1e-2, 2000)])
def test_a_wide_problem_needs_memory_in_proportion_to_its_size(gamma, lam, least_active):
    Phi, t = problem(2, 20, 4000)
    gamma, lam = np.r_[0, np.full(3999, gamma)], np.r_[0, 0, np.full(3998, lam)]
    tracemalloc.start()
    try:
        w = ll.elastic_net(Phi, t, gamma, lam)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10 * Phi.nbytes  # one M × M matrix is 200 times Φ
    assert np.count_nonzero(w) >= least_active
    assert_optimal(Phi, t, gamma, lam, w)


@pytest.mark.parametrize("name", ["gamma", "lam"])
@pytest.mark.parametrize("bad", [-1, np.nan, [1, 2]])
def test_a_bad_penalty_is_named(name, bad):
    with pytest.raises(ValueError, match=f"^{name} "):
        ll.elastic_net(np.eye(3), [1, 2, 3], **{"gamma": 1, "lam": 1, name: bad})
