"""Least absolute error, and its penalised form: the MAP estimate under Laplace noise.

Split each residual into two non-negative parts, and the objective becomes a linear or quadratic program:

    minimise Σ(e₊ + e₋) + ½wᵀΛw,   subject to   t − Φw = e₊ − e₋,   e₊ ≥ 0,   e₋ ≥ 0.

A fit is optimal exactly when there are multipliers u in [−1, 1], with uₙ = sgn(rₙ) wherever the residual rₙ is not
zero, such that Φᵀu = Λw. The engine returns only a fit for which ``duality_gap`` shows that.
"""

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._engines import frisch_newton
from .._engines.row_space import through_row_space
from .._inputs import Matrix, Vector
from .._numerics import factor


def least_absolute(Phi: ArrayLike, t: ArrayLike, lam: ArrayLike = 0) -> Vector:
    """Minimise ‖t − Φw‖₁ + ½Σλⱼwⱼ², which at λ = 0 is a linear program.

    The error is a sum, not a mean. Where minimisers tie, the answer is one of them.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`robust`.

    >>> ll.least_absolute(np.ones((3, 1)), [1, 2, 90]).round(6)  # the median
    array([2.])
    """
    Phi, t = _inputs.problem(Phi, t)
    return through_row_space(_solve, Phi, t, _inputs.penalty(lam, "lam", Phi.shape[1]))


def duality_gap(r: Vector, u: Vector, w: Vector, imbalance: Vector) -> float:
    """Return the duality gap, which is zero at the optimum. Here u estimates sgn(r), and ``imbalance`` is Φᵀu − Λw."""
    return float(np.abs(r).sum() - u @ r + np.abs(imbalance) @ np.abs(w))


def _solve(Phi: Matrix, t: Vector, lam: Vector) -> Vector:
    """Work in a basis w = Wz in which the problem is well conditioned whatever Φ is."""
    unit = np.abs(t).mean()
    W = factor(Phi, lam * unit).W * unit
    if unit == 0 or W.size == 0:
        return np.zeros(len(lam))
    return W @ frisch_newton.minimise((W.T / unit) @ Phi.T, t / unit, (W.T * lam) @ W / unit, duality_gap)
