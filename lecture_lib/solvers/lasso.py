"""The lasso: minimise ½‖t − Φw‖² + Σγⱼ|wⱼ|.

The objective is convex, so w is optimal exactly when 0 is a subgradient. With r = t − Φw, that gives the KKT conditions

    φⱼᵀr = γⱼ sgn(wⱼ) where wⱼ ≠ 0,   and   |φⱼᵀr| ≤ γⱼ where wⱼ = 0.

Once the signs are known these are linear equations. The engine searches for the signs until the conditions hold.
"""

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._engines.lasso_active_set import ROWS_PER_COLUMN, active_set
from .._inputs import Matrix, Vector
from .._numerics import EPS, compress, factor
from .least_squares import normal_equations

GAMMA_TOLERANCE = 1e-8  # the conditions may hold for a γ that differs by this share, about half of its digits
MANY_COLUMNS = 150  # from here on, a sparse answer costs less to find than ΦᵀΦ does to form
ROUNDING = 1000 * EPS  # the error allowed in φᵀr, as a share of the terms that cancel in it


def soft_threshold(beta: ArrayLike, gamma: ArrayLike) -> Vector:
    """Minimise ½(w − β)² + γ|w|, entry by entry: w = sgn(β)(|β| − γ)⁺.

    Shapes: ``beta`` of any shape gives the same; ``gamma`` is one number or one for each entry. Chapter: :doc:`lasso`.

    >>> ll.soft_threshold([3, -0.5, -2], 1)
    array([ 2.,  0., -1.])
    """
    beta = _inputs.array(beta, "beta")
    gamma = _inputs.non_negative(np.ravel(gamma), "gamma")
    gamma = gamma[0] if len(gamma) == 1 else _inputs.penalty(gamma, "gamma", beta.size).reshape(beta.shape)
    return np.sign(beta) * np.maximum(np.abs(beta) - gamma, 0) + 0.0  # adding 0 turns −0 into 0


def lasso(Phi: ArrayLike, t: ArrayLike, gamma: ArrayLike) -> Vector:
    """Minimise ½‖t − Φw‖² + Σγⱼ|wⱼ|. The weights that it drops are exactly zero.

    The answer is checked against the KKT conditions. ``gamma`` is one number, or one for each weight.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`lasso`.

    >>> ll.lasso(np.eye(3), [3, -0.5, -2], 1).round(6)
    array([ 2.,  0., -1.])
    """
    Phi, t = _inputs.problem(Phi, t)
    gamma = _inputs.penalty(gamma, "gamma", Phi.shape[1])
    if not gamma.any():
        return normal_equations(Phi, t)
    N, M = Phi.shape
    if M < MANY_COLUMNS or N <= ROWS_PER_COLUMN * M:  # otherwise the engine compresses, if it has to
        Phi, t = compress(Phi, t)
    return solve_lasso(Phi, t, gamma)


def solve_lasso(Phi: Matrix, t: Vector, gamma: Vector) -> Vector:
    """Solve the lasso, on input that has been checked."""
    free = gamma == 0
    if not free.any():
        return active_set(Phi, t, gamma, kkt_excess)
    # A free weight's condition is φⱼᵀr = 0, so the others solve a lasso in what the free columns cannot fit.
    Q = np.linalg.qr(Phi[:, free] @ factor(Phi[:, free]).W)[0]
    w = np.zeros(len(gamma))
    if not free.all() and Q.shape[1] < len(t):
        penalised = Phi[:, ~free]
        w[~free] = active_set(penalised - Q @ (Q.T @ penalised), t - Q @ (t @ Q), gamma[~free], kkt_excess)
    w[free] = normal_equations(Phi[:, free], t - Phi @ w)
    return w


def kkt_excess(correlation: Matrix, w: Matrix, gamma: Matrix, norms: Vector, size: float) -> Matrix:
    """Return by how much more than rounding each condition fails, given Φᵀr, each ‖φⱼ‖ and ‖t‖. ``w`` may be rows."""
    violation = np.where(w == 0, np.abs(correlation) - gamma, np.abs(correlation - gamma * np.sign(w)))
    rounding = np.multiply.outer(ROUNDING * (size + np.abs(w) @ norms), norms)
    return violation - GAMMA_TOLERANCE * gamma - rounding
