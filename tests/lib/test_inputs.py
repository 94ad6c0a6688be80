"""Inputs as people have them, and errors that name the argument."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from statsmodels.regression.linear_model import OLS

import lecture_lib as ll
from lecture_lib.plots import plot_fit

SOLVERS = {
    "least_squares": ll.least_squares,
    "weighted": lambda Phi, t: ll.weighted_least_squares(Phi, t, [1, 2, 3, 4, 5]),
    "ridge": lambda Phi, t: ll.ridge(Phi, t, 1),
    "lq": lambda Phi, t: ll.lq_regression(Phi, t, 1, 1.5),
    "lq below one": lambda Phi, t: ll.lq_regression(Phi, t, 1, 0.5),
    "lasso": lambda Phi, t: ll.lasso(Phi, t, 1),
    "lasso_path": lambda Phi, t: ll.lasso_path(Phi, t)[1],
    "elastic_net": lambda Phi, t: ll.elastic_net(Phi, t, 1, 2),
    "ridge_budget": lambda Phi, t: ll.ridge_budget(Phi, t, 0.5)[0],
    "lasso_budget": lambda Phi, t: ll.lasso_budget(Phi, t, 0.5)[0],
    "least_absolute": ll.least_absolute,
    "laplace": lambda Phi, t: ll.least_absolute(Phi, t, 1),
    "minimax": ll.minimax,
    "student_t": lambda Phi, t: ll.student_t(Phi, t, 1, 3),
}
PHI, T = np.array([[1.0, 0], [1, 1], [1, 2], [1, 4], [1, 7]]), np.array([1.0, 0, 4, 5, 12])
every_solver = pytest.mark.parametrize("solve", SOLVERS.values(), ids=SOLVERS)
pytestmark = pytest.mark.filterwarnings("error")


def frozen(a):
    a = a.copy()
    a.flags.writeable = False
    return a


@every_solver
def test_every_container_gives_the_same_weights_and_none_is_written_to(solve):
    for Phi, t in [
        (PHI.tolist(), tuple(T)),
        (PHI.astype(np.int8), T.astype(np.uint8)[:, None]),
        (pd.DataFrame(PHI).astype("Int64"), pd.Series(T, index=[9, 7, 5, 3, 1])),
        (np.asfortranarray(PHI, np.float32), pd.DataFrame(T)),
        (frozen(PHI), frozen(T)),
    ]:
        before = np.array(Phi), np.array(t)
        assert solve(Phi, t) == pytest.approx(solve(PHI, T), abs=1e-8)
        assert (np.array(Phi) == before[0]).all() and (np.array(t) == before[1]).all()


@every_solver
def test_zero_targets_or_a_zero_matrix_give_zero_weights(solve):
    assert not solve(PHI, 0 * T).any() and not solve(0 * PHI, T).any()


@every_solver
@pytest.mark.parametrize(
    ("Phi", "t", "message"),
    [
        (PHI * [1, np.nan], T, "Phi contains NaN"),
        (PHI, T + np.inf, "t contains NaN or infinity"),
        (PHI, T[:3], "Phi has 5 rows but t has 3"),
        (PHI, PHI, "t must be flat or one column"),
        (PHI[:0], T[:0], "Phi is empty"),
        (PHI[None], T, "Phi must be a matrix"),
        ([[1, 2], [3]], T, "Phi must be an array of real numbers"),
        (PHI, list("abcde"), "t must be an array of real numbers"),
        (sparse.csr_array(PHI), T, r"Phi is sparse.*Phi\.toarray"),
        (sparse.coo_matrix(PHI), T, "Phi is sparse"),
        (PHI * 1j, T, "Phi must be an array of real numbers"),
    ],
)
def test_bad_data_is_named(solve, Phi, t, message):
    with pytest.raises(ValueError, match=message):
        solve(Phi, t)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ll.ridge(PHI, T, -1), "lam must not be negative"),
        (lambda: ll.ridge(PHI, T, [1, 2, 3]), "lam must be one number or 2"),
        (lambda: ll.lasso(PHI, T, np.nan), "gamma contains NaN"),
        (lambda: ll.soft_threshold(T, -1), "gamma must not be negative"),
        (lambda: ll.lq_regression(PHI, T, 1, 0), "q must be positive"),
        (lambda: ll.student_t(PHI, T, 1, -2), "nu must be positive"),
        (lambda: ll.ridge_budget(PHI, T, -1), "eta must not be negative"),
        (lambda: ll.weighted_least_squares(PHI, T, [1, 2]), "t has 5 rows but weights has 2"),
        (lambda: ll.polynomial_basis(T, 2.5), "degree must be a whole number"),
        (lambda: ll.gaussian_basis(PHI, T, 1), "X has 2 features but centers has 1"),
        (lambda: ll.gaussian_basis(T, T, 0), "width must be positive"),
        (lambda: ll.lasso(PHI, T, None), "gamma must be an array of real numbers: None"),
        (lambda: ll.fit(ll.with_bias, ll.lasso_budget, T, T, 1), "solver must return the weights alone"),
        (lambda: ll.cross_validate(ll.least_squares, PHI, T, k=2), "train must return a model"),
        (lambda: ll.k_folds(5, 6), "k is 6, but there are only 5 rows"),
        (lambda: ll.shuffled_split(5, 1), "fraction 1 of 5 rows"),
        (lambda: ll.fit(ll.with_bias, ll.least_squares, T, T).predict(PHI), "X gives 3 basis functions"),
    ],
)
def test_bad_settings_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("name", sorted(SOLVERS.keys() - {"weighted"}))
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_one_bad_entry_in_a_tall_matrix_is_named(name, bad):
    Phi = np.tile(PHI, (6000, 1))
    Phi[12345, 1] = bad
    with pytest.raises(ValueError, match="Phi contains NaN or infinity"):
        SOLVERS[name](Phi, np.tile(T, 6000))


def test_importing_the_library_does_not_import_matplotlib():
    code = "import sys, lecture_lib, lecture_lib.data, lecture_lib.reference; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


PAIRING = SOLVERS | {
    "fit": lambda X, t: ll.fit(ll.with_bias, ll.least_squares, X, t),
    "posterior": ll.gaussian_posterior,
    "cross_validate": lambda X, t: ll.cross_validate(PAIRING["fit"], X, t, k=2),
    "leave_one_out": lambda Phi, t: ll.ridge_leave_one_out(Phi, t, 1),
    "rbf_cross_validate": lambda X, t: ll.rbf_cross_validate(X, t, 1, 1, k=2),
    "weights and rows": lambda Phi, weights: ll.weighted_least_squares(Phi, T, weights),
    "weights and targets": lambda X, weights: ll.weighted_least_squares(PHI, X[1], weights),
    "weights through fit": lambda X, weights: ll.fit(ll.with_bias, ll.weighted_least_squares, X, T, weights),
    "plot_fit": lambda X, t: plot_fit(X[1], t, {}),
}
INDEXES = [
    pd.RangeIndex(5),
    pd.Index(["a", "a", "b", "c", "c"]),
    pd.Index([1, np.nan, 2, 3, 4]),
    pd.Index([1, "b", 2.5, None, "e"]),
    pd.CategoricalIndex(list("abcde")),
    pd.date_range("2020", periods=5, tz="UTC"),
    pd.MultiIndex.from_arrays([list("aabbc"), range(5)]),
]


@pytest.mark.parametrize("use", PAIRING.values(), ids=PAIRING)
def test_the_same_labels_in_another_order_are_refused_as_in_statsmodels(use):
    for index in INDEXES:
        table, targets = pd.DataFrame(PHI, index), pd.Series(T, index).iloc[::-1]
        with pytest.raises(ValueError, match="not aligned"):
            OLS(targets, table)
        with pytest.raises(ValueError, match="same index labels in another order"):
            use(table, targets)


def test_other_labels_or_the_same_order_are_paired_by_position():
    indexes = [*INDEXES, pd.Index(range(5), dtype="Int64"), pd.RangeIndex(7, 2, -1)]
    for index in indexes:
        for other in indexes:
            w = ll.least_squares(pd.DataFrame(PHI, index), pd.Series(T, other))
            assert w == pytest.approx(OLS(T, PHI).fit().params)
