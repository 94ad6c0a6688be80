"""The lasso for every γ at once.

While the active columns A and their signs s stay the same, the KKT conditions read Φ_Aᵀ(t − Φ_A w_A) = γs, so w is
linear in γ. At a knot A changes: another column's correlation with the residual reaches ±γ, or a weight reaches 0.
"""

import numpy as np
from numpy.typing import ArrayLike

from .._engines.homotopy import knots
from .._inputs import Matrix, Vector
from .._numerics import ConvergenceError, column_norms, compress, normal_problem
from .lasso import ROUNDING, kkt_excess


def lasso_path(Phi: ArrayLike, t: ArrayLike) -> tuple[Vector, Matrix]:
    """Minimise ½‖t − Φw‖² + γΣ|wⱼ| for every γ ≥ 0.

    Returns the knots ``gammas``, falling to 0 from the γ that zeroes every weight, and a row of ``weights`` for each.
    Between knots the weights are linear in γ, so ``np.interp(-gamma, -gammas, weights[:, j])`` is the lasso's wⱼ.
    Every weight is penalised: to leave a bias free, centre ``t`` and the columns of ``Phi``.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (K,) and (K, M), for K knots. Chapter: :doc:`lasso`.

    >>> gammas, weights = ll.lasso_path(np.eye(2), [3, 1])
    >>> gammas
    array([3., 1., 0.])
    >>> weights
    array([[0., 0.],
           [2., 0.],
           [3., 1.]])
    """
    R, c = compress(*normal_problem(Phi, t))
    gammas, weights = map(np.array, zip(*knots(R, c)))
    check_knots(R, c, gammas, weights)
    return gammas, weights


def check_knots(Phi: Matrix, t: Vector, gammas: Vector, weights: Matrix) -> None:
    """Raise unless each row of ``weights`` meets the lasso's KKT conditions at its γ."""
    norms, size = column_norms(Phi), float(t @ t) ** 0.5
    used = weights.any(axis=0)
    correlations = (t - weights[:, used] @ Phi[:, used].T) @ Phi
    # A column that is never used, and whose correlation stays within its bounds, needs no closer look.
    used |= ~(np.abs(correlations) - ROUNDING * size * norms <= gammas[:, None]).all(axis=0)
    excess = kkt_excess(correlations[:, used], weights[:, used], gammas[:, None], norms[used], size)
    if not (excess <= 0).all():
        raise ConvergenceError("the lasso's path does not meet the KKT conditions")
