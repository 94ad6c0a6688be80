import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, sparse, stats
from sklearn import linear_model
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import check_is_fitted

import lecture_lib as ll
from lecture_lib import estimators

ALL = [getattr(estimators, name) for name in estimators.__all__]
rng = np.random.default_rng(0)
X = rng.normal(5, 1, (60, 3))
y = X @ [2, 0, -1] + 100 + rng.standard_t(2, 60) / 4


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", ALL)
def test_scikit_learn_accepts_it(kind):
    results = check_estimator(kind())
    names = {result["check_name"] for result in results}
    assert {f"check_sample_weight_equivalence_on_{form}_data" for form in ("dense", "sparse")} <= names


@pytest.mark.parametrize("kind", ALL)
def test_the_intercept_is_free_unless_there_is_none(kind):
    assert_allclose(kind().fit(X, y + 1000).predict(X), kind().fit(X, y).predict(X) + 1000, atol=1e-4)
    assert kind(fit_intercept=False).fit(X, y).predict(0 * X[:1]) == 0


@pytest.mark.parametrize(
    ("ours", "theirs", "rows"),
    [
        (estimators.LeastSquares(), linear_model.LinearRegression(), 3),
        (estimators.Ridge(7), linear_model.Ridge(7), 60),
        (estimators.Lasso(6), linear_model.Lasso(0.1, tol=1e-12), 60),
        (estimators.LeastAbsolute(), linear_model.QuantileRegressor(alpha=0), 59),
    ],
)
def test_it_agrees_with_its_peer(ours, theirs, rows):
    assert_allclose(ours.fit(X[:rows], y[:rows]).predict(X), theirs.fit(X[:rows], y[:rows]).predict(X), atol=1e-6)


@pytest.mark.parametrize("fit_intercept", [True, False])
@pytest.mark.parametrize(
    "model",
    [kind() for kind in ALL] + [estimators.LeastAbsolute(3), estimators.StudentT(3, nu=1), estimators.Lq(q=0.5)],
    ids=repr,
)
def test_whole_weights_equal_repeated_rows(model, fit_intercept):
    model = clone(model).set_params(fit_intercept=fit_intercept)
    for seed in range(6):
        rng = np.random.default_rng(seed)
        counts = rng.integers(0, 3 + 2 * seed, len(y))
        targets = y + 10.0**seed * (rng.random(len(y)) < 0.1)  # some outliers
        repeated = clone(model).fit(X.repeat(counts, axis=0), targets.repeat(counts))
        assert_allclose(model.fit(X, targets, counts).predict(X), repeated.predict(X), rtol=1e-6)


@pytest.mark.parametrize(("kind", "total"), [(estimators.LeastAbsolute, np.sum), (estimators.Minimax, np.max)])
def test_where_fits_tie_weights_and_repeated_rows_have_the_same_error(kind, total):
    for seed in range(10):
        rng = np.random.default_rng(seed)
        rows, counts = np.hstack([X, np.eye(4)[rng.integers(0, 4, len(y))]]), rng.integers(0, 6, len(y))
        copies, targets = rows.repeat(counts, axis=0), y.repeat(counts)
        fits = kind().fit(rows, y, counts), kind().fit(copies, targets)
        assert_allclose(*(total(np.abs(targets - fit.predict(copies))) for fit in fits), rtol=1e-6)


WEIGHTS = rng.uniform(0.1, 3, len(y))
PEERS = [
    (estimators.LeastSquares(), linear_model.LinearRegression(tol=1e-12)),
    (estimators.Ridge(7), linear_model.Ridge(7, tol=1e-12)),
    (estimators.Lasso(0.1 * WEIGHTS.sum()), linear_model.Lasso(0.1, tol=1e-12)),
    (estimators.LeastAbsolute(), linear_model.QuantileRegressor(alpha=0)),
]


@pytest.mark.parametrize(("ours", "theirs"), PEERS)
def test_fractional_weights_and_sparse_dummies_agree_with_the_peer(ours, theirs):
    assert_allclose(ours.fit(X, y, WEIGHTS).predict(X), theirs.fit(X, y, WEIGHTS).predict(X), atol=1e-6)
    levels = X.round()
    ours, theirs = make_pipeline(OneHotEncoder(), ours), make_pipeline(OneHotEncoder(), theirs)
    for pipeline in (ours, theirs):
        pipeline.fit(levels, y, **{f"{pipeline.steps[-1][0]}__sample_weight": WEIGHTS})
    assert_allclose(ours.predict(levels), theirs.predict(levels), atol=1e-5)


def test_weighted_student_t_maximises_the_weighted_likelihood():
    def objective(w):
        return -WEIGHTS @ stats.t.logpdf(y - w[0] - X @ w[1:], 4)

    best = optimize.minimize(objective, [100, 2, 0, -1]).x
    assert_allclose(estimators.StudentT().fit(X, y, WEIGHTS).coef_, best[1:], atol=1e-4)


@pytest.mark.parametrize("kind", ALL)
def test_sparse_dummies_give_the_fit_of_dense_ones(kind):
    fits = [make_pipeline(OneHotEncoder(sparse_output=form), kind()).fit(X.round(), y) for form in (True, False)]
    assert_allclose(*(fit.predict(X.round()) for fit in fits))


@pytest.mark.parametrize("bad", [-WEIGHTS, 0 * WEIGHTS, np.nan * WEIGHTS, WEIGHTS[1:], [1], X, "heavy"])
def test_bad_weights_are_refused_by_name(bad):
    with pytest.raises(ValueError, match="^sample_weight"):
        estimators.Ridge().fit(X, y, bad)


@pytest.mark.parametrize(("lam", "rows"), [(-1, X), (1, X[1:]), (1, sparse.csr_array(X * np.nan))])
def test_a_failed_fit_leaves_it_unfitted(lam, rows):
    for model in (estimators.Ridge(), estimators.Ridge().fit(X, y)):
        with pytest.raises(ValueError):
            model.set_params(lam=lam).fit(rows, y)
        with pytest.raises(NotFittedError):
            check_is_fitted(model)


@pytest.mark.parametrize("kind", ALL)
def test_rows_targets_or_weights_in_another_order_are_refused(kind):
    table, targets, weights = pd.DataFrame(X), pd.Series(y), pd.Series(WEIGHTS)
    for method in (kind().fit(table, targets, weights).score, kind().fit):
        for arguments in ((table, targets[::-1]), (table, y, weights[::-1]), (X, targets, weights[::-1])):
            with pytest.raises(ValueError, match="same index labels in another order"):
                method(*arguments)


@pytest.mark.parametrize("order", ["C", "F"])
def test_many_rows_in_either_memory_order_agree_with_the_peer(order):
    rows, targets = np.array(np.tile(X + [0, 1e4, 0], (200, 1)), order=order), np.tile(y, 200)
    assert_allclose(
        estimators.Ridge().fit(rows, targets).predict(X), linear_model.Ridge().fit(rows, targets).predict(X)
    )


def test_a_search_over_a_pipeline():
    search = GridSearchCV(make_pipeline(StandardScaler(), estimators.StudentT()), {"studentt__lam": [0.01, 1e4]})
    assert search.fit(X, y).best_params_ == {"studentt__lam": 0.01}


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_missing_value_is_refused_under_the_arguments_own_name(bad):
    with pytest.raises(ValueError, match="^X contains NaN or infinity"):
        estimators.Ridge().fit([[0], [bad]], [1, 2])


def test_the_rest_of_the_library_needs_neither_scikit_learn_nor_pandas():
    code = "import sys, lecture_lib, lecture_lib.data; print({'sklearn', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_what_was_fitted_to_a_table_goes_by_its_columns():
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    for use in (
        ll.fit(ll.with_bias, ll.least_squares, table, y).predict,
        ll.standardizer(table),
        ll.rbf_basis(table, 1),
    ):
        assert_allclose(use(table[["c", "a", "b"]]), use(X))
        for other in (table.rename(columns={"c": "d"}), table[["a", "b", "c", "c"]]):
            with pytest.raises(ValueError, match="has the columns"):
                use(other)
