"""Data as it really comes: years, times, dummies, counts and columns that repeat each other."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecture_lib as ll
from lecture_lib import estimators


def dummies(rng, rows, levels):
    return np.hstack([np.eye(count)[rng.integers(0, count, rows)] for count in levels])


@pytest.mark.parametrize("seed", range(3))
def test_least_absolute_error_on_tall_counts_gives_each_groups_median(seed):
    rng = np.random.default_rng(seed)
    X, t = dummies(rng, 50_000, [5]), rng.poisson(2.67, 50_000)
    least = sum(np.abs(t[group] - np.median(t[group])).sum() for group in X.T == 1)
    assert np.abs(t - estimators.LeastAbsolute().fit(X, t).predict(X)).sum() == pytest.approx(least, rel=1e-8)


@pytest.mark.parametrize("name", ["LeastSquares", "LeastAbsolute", "Minimax", "StudentT"])
@pytest.mark.parametrize("rows", [12, 200, 25_000])
def test_a_column_that_adds_only_rounding_changes_no_prediction(name, rows):
    rng = np.random.default_rng(rows)
    x, year, seconds = rng.normal(size=rows), rng.integers(2015, 2025, rows), 1.7e9 + rng.integers(0, 1e5, rows)
    X, t = np.c_[x, year, seconds], 2 * x + rng.normal(size=rows)
    shares, constant = rng.dirichlet([1, 1, 1], rows).sum(axis=1), np.full(rows, 1.7e18 + 12345678)
    more = np.c_[X, year / 10, seconds / 86400, shares, constant]
    plain, padded = getattr(estimators, name)().fit(X, t), getattr(estimators, name)().fit(more, t)
    assert_allclose(padded.predict(more), plain.predict(X), atol=1e-5)
    assert_allclose(padded.coef_[-2:], 0, atol=1e-12)


@pytest.mark.parametrize("rows", [20, 45, 200])
@pytest.mark.parametrize("offset", [0, 1.7e18])
def test_leave_one_out_is_right_beside_a_column_of_nanoseconds(rows, offset):
    rng = np.random.default_rng(0)
    Phi, t = np.c_[rng.normal(size=(rows, 40)), offset + 1e16 * rng.normal(size=rows)], rng.normal(size=rows)
    refits = [
        np.mean([(t[n] - Phi[n] @ ll.ridge(np.delete(Phi, n, 0), np.delete(t, n), lam)) ** 2 for n in range(rows)])
        for lam in (1, 100)
    ]
    assert_allclose(ll.ridge_leave_one_out(Phi, t, [1, 100]), refits, rtol=1e-7)


@pytest.mark.parametrize("blur", [0, 1e-9])
def test_a_tall_lasso_on_full_sets_of_dummies_meets_its_conditions(blur):
    rng = np.random.default_rng(0)
    Phi = ll.with_bias(np.c_[dummies(rng, 25_000, [3, 5]), np.zeros(25_000)])
    Phi[:, 1] += blur * rng.normal(size=25_000)
    t = Phi @ rng.normal(size=10) + rng.normal(size=25_000)
    gammas, weights = ll.lasso_path(Phi, t)
    for gamma, w in [(300, ll.lasso(Phi, t, 300)), (gammas[3], weights[3])]:
        correlation = (t - Phi @ w) @ Phi
        assert np.abs(correlation).max() <= gamma * (1 + 1e-7)
        assert_allclose(correlation[w != 0], gamma * np.sign(w[w != 0]), rtol=1e-7)


@pytest.mark.parametrize("rows", [60, 3000, 25_000])
@pytest.mark.parametrize("unit", [1, 1e-8, 1e8, 1e-170])
def test_full_sets_of_dummies_share_their_weights_whatever_the_units_of_another_column(rows, unit):
    rng = np.random.default_rng(rows)
    Phi, t = ll.with_bias(np.c_[dummies(rng, rows, [3, 5]), rng.normal(size=rows)]), rng.normal(1, 1, rows)
    units = np.r_[np.ones(9), unit]
    assert_allclose(ll.least_squares(Phi * units, t) * units, np.linalg.lstsq(Phi, t, rcond=1e-10)[0], atol=1e-12)


@pytest.mark.parametrize("rows", [60, 25_000])
def test_dummies_that_only_nearly_add_up_keep_their_own_weights(rows):
    rng = np.random.default_rng(0)
    Phi = ll.with_bias(dummies(rng, rows, [3]))
    Phi[:, 1] += 1e-10 * rng.normal(size=rows)
    assert_allclose(ll.least_squares(Phi, Phi @ [1, 2, 3, 9]), [1, 2, 3, 9], atol=1e-4)


def test_a_column_that_is_constant_but_for_rounding_is_not_scaled():
    shares = np.random.default_rng(0).dirichlet([1, 1, 1], 200).sum(axis=1)
    assert np.ptp(shares) > 0 and ll.standardizer(shares)([0.9]) == pytest.approx(-0.1)


def test_a_posterior_reads_a_table_by_its_columns():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 2)) * [1, 100], columns=["a", "b"])
    posterior = ll.gaussian_posterior(table, np.arange(9))
    assert_allclose(posterior.predictive_variance(table[["b", "a"]]), posterior.predictive_variance(table.to_numpy()))


@pytest.mark.parametrize("seed", [-1, 1.5, "one"])
def test_a_bad_seed_is_named(seed):
    with pytest.raises(ValueError, match="^seed"):
        ll.k_folds(10, 2, seed)
