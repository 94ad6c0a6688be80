"""Least squares with an Lq penalty: ½‖t − Φw‖² + Σγⱼ|wⱼ|^q, where γ = λ/2.

For q > 1 the objective is convex and smooth, and its gradient is zero when each column's correlation with the
residual balances the penalty's slope: Φⱼᵀ(t − Φw) = qγⱼ sgn(wⱼ)|wⱼ|^(q − 1). Newton's method solves that, and
``duality_gap`` says when it has. For q < 1 the penalty is concave in |w|, and a run of lassos goes downhill.
"""

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._engines.lq_newton import newton
from .._inputs import Matrix, Vector
from .._numerics import EPS, ConvergenceError, column_norms, compress
from .lasso import lasso, solve_lasso
from .ridge import ridge

SETTLED = 1e-11  # the share of the targets' length by which the fit may still move; a little above rounding
MAX_LASSOS = 100_000  # progress is slow where a weight is about to vanish


def lq_regression(Phi: ArrayLike, t: ArrayLike, lam: ArrayLike, q: float) -> Vector:
    """Minimise ½‖t − Φw‖² + ½Σλⱼ|wⱼ|^q, for any q > 0.

    Below q = 1 the objective is not convex, and the answer is a local minimum, reached from a lasso fit.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`ridge`.

    >>> ll.lq_regression([[1]], [3], lam=1, q=4).round(4)  # w + 2w³ = 3
    array([1.])
    """
    Phi, t = _inputs.problem(Phi, t)
    lam, q = _inputs.penalty(lam, "lam", Phi.shape[1]), _inputs.number(q, "q")
    if q == 2 or not lam.any():
        return ridge(Phi, t, lam)
    if q == 1:
        return lasso(Phi, t, lam / 2)
    with np.errstate(all="ignore"):  # powers may overflow on the way; the answer is checked
        R, c = compress(Phi, t)  # the same squared error, up to a constant, in at most M rows
        if q > 1:
            return newton(R, c, lam / 2, q, duality_gap, solve_lasso)
        return _reweighted_lasso(R, c, lam / 2, q)


def duality_gap(w: Vector, correlation: Vector, gamma: Vector, q: float) -> float:
    """Return how far above its minimum the objective can be, from the penalised weights and their u = Φᵀ(t − Φw).

    Each weight adds γ|w|^q − uw, less the least value that this takes over all w. So the gap is zero exactly when
    every weight balances its correlation.
    """
    balanced = (np.abs(correlation) / (q * gamma)) ** (1 / (q - 1))
    least = -np.abs(correlation) * balanced * (1 - 1 / q)
    return float((gamma * np.abs(w) ** q - correlation * w - least).sum())


def _reweighted_lasso(R: Matrix, c: Vector, gamma: Vector, q: float) -> Vector:
    """Replace the concave penalty by its tangent, which lies above it, and solve that lasso, until nothing moves."""
    w = solve_lasso(R, c, gamma)
    for _ in range(MAX_LASSOS):
        live = (w != 0) | (gamma == 0)  # the slope at 0 is infinite, so a zero stays
        if not live.any():
            return w
        old, w = w, np.zeros_like(w)
        w[live] = solve_lasso(R[:, live], c, np.where(gamma > 0, q * gamma * np.abs(old) ** (q - 1), 0)[live])
        moved = np.linalg.norm(R @ (w - old))
        if moved <= SETTLED * np.linalg.norm(c) + 100 * EPS * np.abs(w) @ column_norms(R) and (w[old != 0] != 0).all():
            return w
    raise ConvergenceError("lq_regression: the weights do not settle")
