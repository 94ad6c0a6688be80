"""The elastic net: minimise ½‖t − Φw‖² + Σγⱼ|wⱼ| + ½Σλⱼwⱼ².

The ridge penalty is the squared error of extra rows, one for each weight, with √λⱼ in column j and the target 0. So the
elastic net is a lasso on Φ with those rows below it. Its KKT conditions are the lasso's, with φⱼᵀr − λⱼwⱼ for φⱼᵀr.

Zou and Hastie (2005), "Regularization and variable selection via the elastic net", JRSS B 67, lemma 1.
"""

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._engines.dual_newton import newton_estimates
from .._engines.lasso_active_set import NEW_COLUMNS, ROUNDS
from .._inputs import Matrix, Vector
from .._numerics import ConvergenceError, column_norms, compress, penalty_rows
from .lasso import kkt_excess, lasso
from .ridge import ridge

CROWDED = 2  # active weights per row, beyond which the extra rows would take far more memory than Φ


def elastic_net(Phi: ArrayLike, t: ArrayLike, gamma: ArrayLike, lam: ArrayLike) -> Vector:
    """Minimise ½‖t − Φw‖² + Σγⱼ|wⱼ| + ½Σλⱼwⱼ². The weights that it drops are exactly zero.

    ``gamma`` and ``lam`` are each one number, or one for each weight. A weight is free where both are zero.
    scikit-learn's ``ElasticNet`` takes alpha = (γ + λ)/N and l1_ratio = γ/(γ + λ).

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`lasso`.

    >>> ll.elastic_net(np.eye(3), [3, -0.5, -2], gamma=1, lam=1).round(6)
    array([ 1. ,  0. , -0.5])
    """
    Phi, t = _inputs.problem(Phi, t)
    gamma = _inputs.penalty(gamma, "gamma", Phi.shape[1])
    lam = _inputs.penalty(lam, "lam", Phi.shape[1])
    if not lam.any():
        return lasso(Phi, t, gamma)
    if not gamma.any():
        return ridge(Phi, t, lam)
    return _solve(*compress(Phi, t), gamma, lam)


def _solve(Phi: Matrix, t: Vector, gamma: Vector, lam: Vector) -> Vector:
    """Solve on a working set of columns that grows until none is missed, so that only those need extra rows."""
    norms, size = np.hypot(column_norms(Phi), np.sqrt(lam)), float(np.linalg.norm(t))

    def excess_at(w: Vector) -> Vector:
        return kkt_excess((t - Phi @ w) @ Phi - lam * w, w, gamma, norms, size)

    w, chosen = np.zeros(len(gamma)), np.zeros(0, int)
    estimates = newton_estimates(Phi, t, gamma, lam, lasso)  # lazy, and gone through at most once
    for _ in range(ROUNDS):
        excess = excess_at(w)
        excess[chosen] = 0  # the lasso has checked these
        missed, active = np.flatnonzero(excess > 0), np.flatnonzero(w)
        if not len(missed):
            return w
        if len(active) > CROWDED * len(t):
            for estimate in estimates:
                if excess_at(estimate).max() <= 0:
                    return estimate
        worst_first = missed[np.argsort(-excess[missed] / norms[missed])]
        chosen = np.concatenate([active, worst_first[: NEW_COLUMNS + len(active)]])
        w[chosen] = _as_lasso(Phi[:, chosen], t, gamma[chosen], lam[chosen])
    raise ConvergenceError("elastic_net: the answer does not meet the KKT conditions")


def _as_lasso(Phi: Matrix, t: Vector, gamma: Vector, lam: Vector) -> Vector:
    """Return the lasso's weights, with the ridge penalty written as extra rows."""
    rows = penalty_rows(lam)
    return lasso(np.vstack([Phi, rows]), np.concatenate([t, np.zeros(len(rows))]), gamma)
