"""Each model as the book derives it, in the book's letters. These functions solve the assignments.

They are for reading, and for small problems. ``Phi`` is an (N, M) array with independent columns, ``t`` is (N,), and
a penalty is one number or one for each weight. Nothing checks the columns' independence or the penalty. For real work,
call the solvers of ``lecture_lib``.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.linalg import inv, norm, svd
from numpy.typing import ArrayLike
from scipy.linalg import solve
from scipy.optimize import LinearConstraint, OptimizeResult, brentq, linprog, minimize

from ._inputs import Matrix, Vector, check_row_order, problem
from ._numerics import EPS, ConvergenceError
from .solvers.lasso import soft_threshold

SETTLED = 1e-12  # a loop ends once a step moves the fit by this share of ‖t‖, which is a little above rounding
MAX_STEPS = 100_000  # only strongly correlated columns need more
FREE = (None, None)  # without these bounds, linprog takes every variable to be non-negative

P = ParamSpec("P")
R = TypeVar("R")


def _on_arrays(model: Callable[Concatenate[Matrix, Vector, P], R]) -> Callable[Concatenate[Any, Any, P], R]:
    """Let a model take lists and tables as the fast solvers do, and refuse rows and targets that do not pair up."""

    @wraps(model)
    def checked(Phi: ArrayLike, t: ArrayLike, *settings: P.args, **named: P.kwargs) -> R:
        check_row_order({"Phi": Phi, "t": t} | {f"settings[{i}]": s for i, s in enumerate(settings)} | named)
        return model(*problem(Phi, t), *settings, **named)

    return checked


@_on_arrays
def least_squares(Phi: Matrix, t: Vector) -> Vector:
    """Minimise ½‖t − Φw‖², by the normal equations ΦᵀΦw = Φᵀt."""
    return solve(Phi.T @ Phi, Phi.T @ t)


@_on_arrays
def weighted_least_squares(Phi: Matrix, t: Vector, weights: Vector) -> Vector:
    """Minimise ½(Φw − t)ᵀW(Φw − t), by solving ΦᵀWΦw = ΦᵀWt."""
    W = np.diag(weights)
    return solve(Phi.T @ W @ Phi, Phi.T @ W @ t)


def pseudo_inverse(Phi: Matrix) -> Matrix:
    """Return Φ† = VΣ†Uᵀ, where Φ = UΣVᵀ and Σ† inverts the non-zero singular values. Columns may be dependent."""
    U, sigma, Vt = svd(Phi, full_matrices=False)
    kept = sigma > max(Phi.shape) * EPS * sigma[0]  # the others are zero but for rounding
    return Vt[kept].T @ np.diag(1 / sigma[kept]) @ U[:, kept].T


@_on_arrays
def ridge(Phi: Matrix, t: Vector, lam: float | Vector) -> Vector:
    """Minimise ½‖t − Φw‖² + ½wᵀΛw, by solving (ΦᵀΦ + Λ)w = Φᵀt."""
    Lambda = lam * np.eye(Phi.shape[1])
    return solve(Phi.T @ Phi + Lambda, Phi.T @ t)


@_on_arrays
def ridge_leave_one_out(Phi: Matrix, t: Vector, lam: float | Vector) -> float:
    """Return ridge's leave-one-out mean squared error. Leaving row n out turns its residual rₙ into rₙ/(1 − Hₙₙ)."""
    Lambda = lam * np.eye(Phi.shape[1])
    H = Phi @ solve(Phi.T @ Phi + Lambda, Phi.T)
    return float(np.mean(((t - H @ t) / (1 - np.diag(H))) ** 2))


@_on_arrays
def gaussian_posterior(Phi: Matrix, t: Vector, lam: float | Vector, noise_variance: float) -> tuple[Vector, Matrix]:
    """Return the posterior's mean, which is the ridge fit, and its covariance S = σ²(ΦᵀΦ + Λ)⁻¹."""
    Lambda = lam * np.eye(Phi.shape[1])
    return ridge(Phi, t, lam), noise_variance * inv(Phi.T @ Phi + Lambda)


@_on_arrays
def lq_regression(Phi: Matrix, t: Vector, lam: float | Vector, q: float) -> Vector:
    """Minimise ½‖t − Φw‖² + ½Σλⱼ|wⱼ|^q, for q > 1, where a general minimiser can follow the slope."""
    if q <= 1:
        raise ValueError("q must be above 1, or the penalty has a corner. Use lecture_lib.lq_regression")

    def J(w: Vector) -> float:
        return float(norm(t - Phi @ w) ** 2 / 2 + np.sum(lam * np.abs(w) ** q) / 2)

    return _minimiser(minimize(J, least_squares(Phi, t), method="SLSQP", tol=1e-10))


@_on_arrays
def lasso(Phi: Matrix, t: Vector, gamma: float | Vector) -> Vector:
    """Minimise ½‖t − Φw‖² + Σγⱼ|wⱼ| by coordinate descent: wⱼ ← soft(cⱼ + aⱼwⱼ, γⱼ)/aⱼ, where aⱼ = ‖Φⱼ‖²."""
    M = Phi.shape[1]
    a, gammas = np.sum(Phi**2, axis=0), np.full(M, gamma)

    def sweep(w: Vector) -> Vector:
        for j in range(M):
            c = Phi.T @ (t - Phi @ w)
            w[j] = soft_threshold(c[j] + a[j] * w[j], gammas[j]) / a[j]
        return w

    return _repeat(sweep, Phi, t, np.zeros(M))


@_on_arrays
def proximal_gradient(Phi: Matrix, t: Vector, gamma: float | Vector) -> Vector:
    """Solve the lasso by proximal gradient: w ← soft(w + αc, αγ), where 1/α is the largest eigenvalue of ΦᵀΦ."""
    alpha = 1 / float(norm(Phi, 2)) ** 2

    def step(w: Vector) -> Vector:
        c = Phi.T @ (t - Phi @ w)
        return soft_threshold(w + alpha * c, alpha * gamma)

    return _repeat(step, Phi, t, np.zeros(Phi.shape[1]))


@_on_arrays
def lasso_path(Phi: Matrix, t: Vector) -> tuple[Vector, Matrix]:
    """Return the knots γ of the lasso's path, and a row of weights for each. No two events may tie.

    With the active columns A and their signs g, a piece is w_A = (Φ_AᵀΦ_A)⁻¹(Φ_Aᵀt − γg). It ends where, as γ falls,
    an active weight reaches 0 or another column's correlation c = Φᵀ(t − Φw) reaches ±γ.
    """
    M = Phi.shape[1]
    g, gammas, weights = np.zeros(M), [], []
    for _ in range(MAX_STEPS):
        A, u, v = g != 0, np.zeros(M), np.zeros(M)
        u[A] = solve(Phi[:, A].T @ Phi[:, A], Phi[:, A].T @ t)
        v[A] = solve(Phi[:, A].T @ Phi[:, A], g[A])  # so w = u − γv
        p, q = Phi.T @ (t - Phi @ u), Phi.T @ Phi @ v  # and c = p + γq
        leaving = [(u[j] / v[j], j, 0) for j in range(M) if g[j] * u[j] < 0]
        entering = [(p[j] / (np.sign(p[j]) - q[j]), j, np.sign(p[j])) for j in range(M) if not A[j] and p[j] != 0]
        gamma, j, sign = max([*leaving, *entering], default=(0, 0, 0))
        gammas.append(gamma)
        weights.append(u - gamma * v)
        if gamma <= 0:
            return np.array(gammas), np.array(weights)
        g[j] = sign
    raise ConvergenceError(f"the path has not ended after {MAX_STEPS} steps. Use the solvers of lecture_lib")


@_on_arrays
def elastic_net(Phi: Matrix, t: Vector, gamma: float | Vector, lam: float | Vector) -> Vector:
    """Minimise ½‖t − Φw‖² + Σγⱼ|wⱼ| + ½wᵀΛw, which is a lasso with the extra rows √Λ and targets of zero."""
    M = Phi.shape[1]
    return lasso(np.vstack([Phi, np.sqrt(lam) * np.eye(M)]), np.r_[t, np.zeros(M)], gamma)


@_on_arrays
def ridge_budget(Phi: Matrix, t: Vector, eta: float) -> tuple[Vector, float]:
    """Minimise ½‖t − Φw‖² subject to ‖w‖² ≤ η, for η > 0. Return w and the multiplier λ."""
    lam_max = float(norm(Phi.T @ t) / np.sqrt(eta))  # since ‖w‖ ≤ ‖Φᵀt‖/λ
    lam = _multiplier(lambda lam: eta - np.sum(ridge(Phi, t, lam) ** 2), lam_max)
    return ridge(Phi, t, lam), lam


@_on_arrays
def lasso_budget(Phi: Matrix, t: Vector, eta: float) -> tuple[Vector, float]:
    """Minimise ½‖t − Φw‖² subject to ‖w‖₁ ≤ η, for η > 0. Return w and the multiplier γ."""
    gamma_max = np.abs(Phi.T @ t).max()  # from here on, w = 0
    gamma = _multiplier(lambda gamma: eta - np.abs(lasso(Phi, t, gamma)).sum(), gamma_max)
    return lasso(Phi, t, gamma), gamma


@_on_arrays
def least_absolute(Phi: Matrix, t: Vector) -> Vector:
    """Minimise ‖t − Φw‖₁, as the linear program: least Σℓₙ with t − Φw ≤ ℓ and Φw − t ≤ ℓ."""
    N, M = Phi.shape
    cost = np.r_[np.zeros(M), np.ones(N)]  # of the variables (w, ℓ)
    A = np.block([[-Phi, -np.eye(N)], [Phi, -np.eye(N)]])
    return _minimiser(linprog(cost, A, np.r_[-t, t], bounds=FREE))[:M]


@_on_arrays
def minimax(Phi: Matrix, t: Vector) -> Vector:
    """Minimise ‖t − Φw‖∞, as the linear program: least h with t − Φw ≤ h and Φw − t ≤ h."""
    N, M = Phi.shape
    cost = np.r_[np.zeros(M), 1]  # of the variables (w, h)
    A = np.block([[-Phi, -np.ones((N, 1))], [Phi, -np.ones((N, 1))]])
    return _minimiser(linprog(cost, A, np.r_[-t, t], bounds=FREE))[:M]


@_on_arrays
def laplace_map(Phi: Matrix, t: Vector, lam: float | Vector) -> Vector:
    """Minimise ‖t − Φw‖₁ + ½wᵀΛw, as the quadratic program: least Σℓₙ + ½wᵀΛw with −ℓ ≤ t − Φw ≤ ℓ."""
    N, M = Phi.shape

    def J(z: Vector) -> tuple[float, Vector]:
        """Return the objective and its gradient."""
        w, ell = z[:M], z[M:]
        return ell.sum() + w @ (lam * w) / 2, np.r_[lam * w, np.ones(N)]

    A = np.block([[-Phi, -np.eye(N)], [Phi, -np.eye(N)]])
    constraints, start = LinearConstraint(A, ub=np.r_[-t, t]), np.r_[np.zeros(M), np.abs(t)]
    return _minimiser(minimize(J, start, jac=True, method="SLSQP", constraints=constraints, tol=1e-9))[:M]


@_on_arrays
def student_t(Phi: Matrix, t: Vector, lam: float | Vector, nu: float) -> Vector:
    """Find a local minimum of ((ν + 1)/2)Σlog(1 + rₙ²/ν) + ½wᵀΛw, by reweighting from the ridge fit."""

    def reweight(w: Vector) -> Vector:
        r = t - Phi @ w
        a = (nu + 1) / (nu + r**2)
        return ridge(np.sqrt(a)[:, None] * Phi, np.sqrt(a) * t, lam)

    return _repeat(reweight, Phi, t, ridge(Phi, t, lam))


def _repeat(step: Callable[[Vector], Vector], Phi: Matrix, t: Vector, w: Vector) -> Vector:
    """Take steps from w until the fit Φw stops moving, and return where it ends."""
    for _ in range(MAX_STEPS):
        w, previous = step(w.copy()), w
        if norm(Phi @ (w - previous)) <= SETTLED * norm(t):
            return w
    raise ConvergenceError(f"the weights still move after {MAX_STEPS} steps. Use the solvers of lecture_lib")


def _multiplier(g: Callable[[float], float], largest: float) -> float:
    """Return the λ that meets the KKT conditions g ≥ 0, λ ≥ 0 and λg = 0, where g(λ) is the budget left unspent."""
    return 0.0 if g(0) >= 0 else brentq(g, 0, largest)


def _minimiser(result: OptimizeResult) -> Vector:
    """Return the point that SciPy found, or raise if it failed."""
    if not result.success:
        raise ConvergenceError(f"{result.message}. Use the solvers of lecture_lib")
    return result.x
