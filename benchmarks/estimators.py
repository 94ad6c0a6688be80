"""The estimators beside their peers, through `fit`: `python -m benchmarks.estimators`."""

import warnings

import numpy as np
import statsmodels.api as sm
from sklearn import linear_model
from threadpoolctl import threadpool_limits

from lecture_lib import estimators

from .solvers import timed

GAP = 1e-6  # a peer counts only where its objective is this near ours
SLOWEST_ROWS = 5000  # QuantileRegressor's simplex takes minutes beyond this


def coefficients(model, X, y):
    model.fit(X, y)
    return np.append(model.intercept_, model.coef_)


def contests(X, y):
    """Each has a title, an objective of the weights, our fit, and the peers' fits."""
    N = len(y)
    gamma = 0.02 * np.abs((y - y.mean()) @ X).max()

    def residuals(w):
        return y - w[0] - X @ w[1:]

    def fitting(model):
        return lambda: coefficients(model, X, y)

    medians = {"statsmodels": lambda: sm.QuantReg(y, sm.add_constant(X)).fit(q=0.5).params}
    if N <= SLOWEST_ROWS:
        medians["QuantileRegressor"] = fitting(linear_model.QuantileRegressor(alpha=0))
    yield "LeastAbsolute", lambda w: np.abs(residuals(w)).sum(), fitting(estimators.LeastAbsolute()), medians
    squares = {
        "LinearRegression": fitting(linear_model.LinearRegression()),
        "statsmodels": lambda: sm.OLS(y, sm.add_constant(X)).fit().params,
    }
    yield "LeastSquares", lambda w: np.sum(residuals(w) ** 2), fitting(estimators.LeastSquares()), squares
    yield (
        "Ridge",
        lambda w: np.sum(residuals(w) ** 2) + w[1:] @ w[1:],
        fitting(estimators.Ridge()),
        {"scikit-learn": fitting(linear_model.Ridge())},
    )
    yield (
        "Lasso",
        lambda w: np.sum(residuals(w) ** 2) / 2 + gamma * np.abs(w[1:]).sum(),
        fitting(estimators.Lasso(gamma)),
        {"scikit-learn": fitting(linear_model.Lasso(gamma / N))},
    )


def tables():
    """Each has a description, the rows, and the estimators to time on them."""
    rng = np.random.default_rng(0)
    every = ["LeastAbsolute", "LeastSquares", "Ridge", "Lasso"]
    yield "500×10", rng.normal(size=(500, 10)), every
    yield "100,000×20", rng.normal(size=(100_000, 20)), every
    yield "100×2,000", rng.normal(size=(100, 2000)), ["Ridge"]
    for N in (5000, 100_000):
        dummies = [np.eye(levels)[rng.integers(0, levels, N)] for levels in (4, 6, 10)]
        yield (
            f"{N:,}×25, with three full sets of dummies",
            np.hstack([rng.normal(size=(N, 5)), *dummies]),
            ["LeastSquares"],
        )


if __name__ == "__main__":
    print("| Estimator | Size | Ours, ms | Each peer's time divided by ours |\n|---|---|---|---|")
    rng = np.random.default_rng(1)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        for size, X, titles in tables():
            y = 3 + X @ rng.normal(size=X.shape[1]) + rng.standard_t(3, len(X))
            for title, objective, ours, peers in contests(X, y):
                if title not in titles:
                    continue
                (w, seconds), ratios = timed(ours), []
                for name, fit in peers.items():
                    theirs, their_seconds = timed(fit)
                    agrees = objective(theirs) <= objective(w) * (1 + GAP)
                    ratios.append(f"{name} {their_seconds / seconds:.1f}×" if agrees else f"{name} misses")
                print(f"| {title} | {size} | {1000 * seconds:.3g} | {', '.join(ratios)} |", flush=True)
