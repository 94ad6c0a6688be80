"""For each model: our call, the peers' calls, and the objective on which they must agree."""

from functools import partial
from importlib import import_module
from importlib.util import find_spec

import cvxpy as cp
import numpy as np
import scipy.linalg
from scipy.optimize import linprog, minimize
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.linear_model import BayesianRidge, Lasso, Ridge, RidgeCV, lars_path, ridge_regression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVR
from statsmodels.regression.quantile_regression import QuantReg

import lecture_lib as ll

# The `bench` extra installs these. Each has a `Lasso` with scikit-learn's objective.
LASSO_PEERS = {name: import_module(name).Lasso for name in ("skglm", "celer") if find_spec(name)}


def at(tolerances, solve):
    return [partial(solve, tolerance) for tolerance in tolerances]


def when_small(t, peers):
    """Leave these peers out of a tall problem, where they take many seconds and another is several times quicker."""
    return peers if len(t) < 5000 else {}


def squares(Phi, t, w):
    return np.sum((t - Phi @ w) ** 2) / 2


def lbfgs(value_and_gradient, M):
    solve = lambda tol: minimize(value_and_gradient, np.zeros(M), jac=True, method="L-BFGS-B", options={"ftol": tol}).x
    return {"L-BFGS-B": at([1e-7, 1e-9, 1e-11, 1e-14], solve)}


def least_squares(Phi, t):
    peers = {
        "NumPy lstsq": [lambda: np.linalg.lstsq(Phi, t)[0]],
        "SciPy gelsy": [lambda: scipy.linalg.lstsq(Phi, t, lapack_driver="gelsy")[0]],
    }
    return lambda: ll.least_squares(Phi, t), peers, partial(squares, Phi, t)


def weighted(Phi, t):
    weights = np.linspace(0.5, 2, len(t))
    root = np.sqrt(weights)
    peers = {"NumPy lstsq": [lambda: np.linalg.lstsq(Phi * root[:, None], t * root)[0]]}
    return lambda: ll.weighted_least_squares(Phi, t, weights), peers, lambda w: weights @ (t - Phi @ w) ** 2


def pseudo_inverse(Phi, t):
    peers = {"NumPy pinv": [lambda: np.linalg.pinv(Phi)], "SciPy pinv": [lambda: scipy.linalg.pinv(Phi)]}
    return lambda: ll.pseudo_inverse(Phi), peers, lambda P: squares(Phi, t, P @ t)


def ridge(Phi, t):
    peers = {
        "scikit-learn Ridge": [lambda: Ridge(1.0, fit_intercept=False, copy_X=False).fit(Phi, t).coef_],
        "scikit-learn ridge_regression": [lambda: ridge_regression(Phi, t, 1.0)],
    }
    return lambda: ll.ridge(Phi, t, 1.0), peers, lambda w: squares(Phi, t, w) + w @ w / 2


def posterior(Phi, t):
    """Both give the mean and the covariance at λ = 1 and σ² = 1. The hyperpriors hold scikit-learn's at those."""
    fixed = dict.fromkeys(["alpha_1", "alpha_2", "lambda_1", "lambda_2"], 1e20)
    model = BayesianRidge(max_iter=1, alpha_init=1, lambda_init=1, fit_intercept=False, copy_X=False, **fixed)

    def ours():
        found = ll.gaussian_posterior(Phi, t, 1.0, noise_variance=1.0)
        return found.w, found.covariance

    def objective(answer):
        """Return ridge's objective, times a number that is 1 only if S inverts ΦᵀΦ + I on a test vector."""
        w, S = answer
        v = S.sum(axis=1)
        return (squares(Phi, t, w) + w @ w / 2) * (1 + np.abs((Phi @ v) @ Phi + v - 1).mean())

    return ours, {"BayesianRidge": [lambda: (model.fit(Phi, t).coef_, model.sigma_)]}, objective


def lasso(Phi, t, share):
    gamma = share * np.abs(t @ Phi).max()

    wide = Phi.shape[1] > len(t)
    sweeps = 5000 if wide else 10**5  # 5000 sweeps of a wide problem take far longer than the other peers do

    def descent(gram, tol):
        return Lasso(gamma / len(t), fit_intercept=False, precompute=gram, tol=tol, max_iter=sweeps).fit(Phi, t).coef_

    def working_set(model, tol):
        return model(alpha=gamma / len(t), fit_intercept=False, tol=tol, max_iter=1000).fit(Phi, t).coef_

    tolerances = [1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8]
    peers = {name: at(tolerances, partial(working_set, model)) for name, model in LASSO_PEERS.items()}
    peers["scikit-learn"] = at(tolerances, partial(descent, False))
    if not wide:  # a wide problem's Gram matrix takes longer to form than the problem does to solve
        peers["scikit-learn, Gram"] = at(tolerances, partial(descent, True))
    return lambda: ll.lasso(Phi, t, gamma), peers, lambda w: squares(Phi, t, w) + gamma * np.abs(w).sum()


def lasso_path(Phi, t):
    def lars(gram):
        alphas, _, weights = lars_path(Phi, t, Gram=gram, method="lasso")
        return alphas * len(t), weights.T

    def objective(path):
        gamma = 0.01 * path[0][0]
        w = np.array([np.interp(gamma, path[0][::-1], column[::-1]) for column in path[1].T])
        return squares(Phi, t, w) + gamma * np.abs(w).sum()

    return (
        lambda: ll.lasso_path(Phi, t),
        {"lars_path, Gram": [partial(lars, "auto")], "lars_path": [partial(lars, None)]},
        objective,
    )


def lq(Phi, t, q=1.5):
    lam = 0.05 * len(t)

    def f(w):
        r = Phi @ w - t
        return r @ r / 2 + lam / 2 * np.sum(np.abs(w) ** q), r @ Phi + lam / 2 * q * np.sign(w) * np.abs(w) ** (q - 1)

    return lambda: ll.lq_regression(Phi, t, lam, q), lbfgs(f, Phi.shape[1]), lambda w: f(w)[0]


def least_absolute(Phi, t):
    def dual(method):
        return -linprog(-t, A_eq=Phi.T, b_eq=np.zeros(Phi.shape[1]), bounds=(-1, 1), method=method).eqlin.marginals

    peers = {
        "HiGHS interior point, dual": [partial(dual, "highs-ipm")],
        "statsmodels": at([1e-4, 1e-5, 1e-6], lambda tol: QuantReg(t, Phi).fit(p_tol=tol).params),
    } | when_small(t, {"HiGHS simplex, dual": [partial(dual, "highs-ds")]})
    return lambda: ll.least_absolute(Phi, t), peers, lambda w: np.abs(t - Phi @ w).sum()


def laplace(Phi, t, lam=10.0):
    def conic():
        w = cp.Variable(Phi.shape[1])
        cp.Problem(cp.Minimize(cp.norm1(t - Phi @ w) + lam / 2 * cp.sum_squares(w))).solve(cp.CLARABEL)
        return w.value

    svr = lambda tol: (
        LinearSVR(C=1 / lam, fit_intercept=False, tol=tol, max_iter=10**5, random_state=0).fit(Phi, t).coef_
    )
    peers = {"LinearSVR": at([1e-3, 1e-4, 1e-5, 1e-6, 1e-7], svr)} | when_small(t, {"cvxpy": [conic]})
    return lambda: ll.least_absolute(Phi, t, lam), peers, lambda w: np.abs(t - Phi @ w).sum() + lam / 2 * w @ w


def minimax(Phi, t):
    def constraints():
        return (
            np.column_stack([np.vstack([Phi, -Phi]), -np.ones(2 * len(t))]),
            np.r_[t, -t],
            np.eye(Phi.shape[1] + 1)[-1],
        )

    def primal():
        A, b, cost = constraints()
        return linprog(cost, A, b, bounds=(None, None), options={"presolve": False}).x[:-1]

    def dual():
        A, b, cost = constraints()
        return linprog(b, A_eq=A.T, b_eq=-cost, options={"presolve": False}).eqlin.marginals[:-1]

    peers = {"HiGHS": [primal]} | when_small(t, {"HiGHS, dual": [dual]})
    return lambda: ll.minimax(Phi, t), peers, lambda w: np.abs(t - Phi @ w).max()


def student_t(Phi, t, nu=4.0):
    def f(w):
        r = Phi @ w - t
        return (nu + 1) / 2 * np.log1p(r * r / nu).sum() + w @ w / 2, ((nu + 1) * r / (nu + r * r)) @ Phi + w

    return lambda: ll.student_t(Phi, t, 1.0, nu), lbfgs(f, Phi.shape[1]), lambda w: f(w)[0]


CONTESTS = {
    "least squares": least_squares,
    "weighted least squares": weighted,
    "pseudo-inverse": pseudo_inverse,
    "ridge": ridge,
    "posterior": posterior,
    "lasso, γ at 20% of its largest": partial(lasso, share=0.2),
    "lasso, γ at 2%": partial(lasso, share=0.02),
    "lasso, γ at 0.5%": partial(lasso, share=0.005),
    "lasso path": lasso_path,
    "Lq, q = 1.5": lq,
    "least absolute error": least_absolute,
    "Laplace MAP": laplace,
    "minimax": minimax,
    "Student-t": student_t,
}


class Gaussians(BaseEstimator):
    def __init__(self, width=1.0):
        self.width = width

    def fit(self, X, t):
        self.centers_ = X
        return self

    def transform(self, X):
        return rbf_kernel(X, self.centers_, gamma=0.5 / self.width**2)


def selection(data):
    lams, widths = np.logspace(-3, 3, 50), np.logspace(-0.5, 1, 10)

    def leave_one_out(Phi, t):
        return RidgeCV(lams, fit_intercept=False, store_cv_results=True).fit(Phi, t).cv_results_.mean(axis=0)

    def grid_search(X, t):
        folds = [(np.delete(np.arange(len(t)), fold), fold) for fold in ll.k_folds(len(t), 10, 0)]
        model = make_pipeline(Gaussians(), Ridge(1e-3, fit_intercept=False))
        search = GridSearchCV(
            model, {"gaussians__width": widths}, scoring="neg_mean_squared_error", cv=folds, refit=False
        )
        return -search.fit(X, t).cv_results_["mean_test_score"]

    for N, M in [(500, 10), (100_000, 20)]:
        Phi, t = data(N, M, 0)
        ours = partial(ll.ridge_leave_one_out, Phi, t, lams)
        yield "ridge, leave-one-out, 50 λ", f"{N}×{M}", ours, {"RidgeCV": [partial(leave_one_out, Phi, t)]}
    for D in (1, 10):
        X, t = data(500, D, 0)
        ours = partial(ll.rbf_cross_validate, X, t, widths, 1e-3, 10, 0)
        yield "RBF, 10 folds, 10 widths", f"500×{D}", ours, {"GridSearchCV": [partial(grid_search, X, t)]}


def features(data):
    for N, M in [(500, 10), (100_000, 20)]:
        yield from _features(data(N, M, 0)[0], f"{N}×{M}")


def _features(X, size):
    M = X.shape[1]
    x, centers, line = X[:, 0].copy(), X[:M].copy(), np.linspace(-2, 2, M)
    yield (
        "polynomial features",
        size,
        lambda: ll.polynomial_basis(x, M - 1),
        {
            "NumPy vander": [lambda: np.vander(x, M, increasing=True)],
            "NumPy polyvander": [lambda: np.polynomial.polynomial.polyvander(x, M - 1)],
        },
    )
    yield (
        "Gaussian features",
        size,
        lambda: ll.gaussian_basis(X, centers, 3),
        {
            "scikit-learn": [lambda: rbf_kernel(X, centers, gamma=1 / 18)],
            "SciPy cdist": [lambda: np.exp(cdist(X, centers, "sqeuclidean") / -18)],
        },
    )
    yield (
        "sigmoid features",
        size,
        lambda: ll.sigmoid_basis(x, line, 0.5),
        {"SciPy expit": [lambda: expit((x[:, None] - line) / 0.5)]},
    )
