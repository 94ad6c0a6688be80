"""Ridge and the lasso in constrained form: a budget η in place of a penalty.

By the KKT conditions, either the least-squares weights are within the budget, or the answer spends all of it and
solves the penalised problem. The penalty's strength is then the constraint's multiplier.
"""

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._engines.homotopy import knots
from .._engines.secular import ridge_of_length
from .._inputs import Vector
from .._numerics import compress
from .lasso_path import check_knots
from .least_squares import normal_equations


def ridge_budget(Phi: ArrayLike, t: ArrayLike, eta: float) -> tuple[Vector, float]:
    """Minimise ½‖t − Φw‖² subject to Σwⱼ² ≤ η. Returns w, and the λ at which ``ridge`` gives the same w.

    λ is 0 where the budget is not used up, and infinite where η = 0 holds the weights back.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,) and a number. Chapter: :doc:`kkt`.

    >>> w, lam = ll.ridge_budget(np.eye(2), [6, 8], 25)
    >>> w.round(6), round(lam, 6)
    (array([3., 4.]), 1.0)
    """
    Phi, t = _inputs.problem(Phi, t)
    eta = _inputs.number(eta, "eta", zero_allowed=True)
    w = normal_equations(Phi, t)
    if w @ w <= eta:
        return w, 0.0
    if eta == 0:
        return np.zeros_like(w), np.inf
    return ridge_of_length(*compress(Phi, t), eta, normal_equations)


def lasso_budget(Phi: ArrayLike, t: ArrayLike, eta: float) -> tuple[Vector, float]:
    """Minimise ½‖t − Φw‖² subject to Σ|wⱼ| ≤ η. Returns w, and the least γ at which ``lasso`` gives the same fit.

    Σ|wⱼ| grows along the lasso's path, linearly between knots, so the answer is where it reaches η.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,) and a number. Chapter: :doc:`kkt`.

    >>> w, gamma = ll.lasso_budget(np.eye(2), [3, 1], 1)
    >>> w.round(6), round(gamma, 6)
    (array([1., 0.]), 2.0)
    """
    eta = _inputs.number(eta, "eta", zero_allowed=True)
    R, c = compress(*_inputs.problem(Phi, t))
    path = knots(R, c)
    gamma, w = next(path)
    for next_gamma, next_w in path:
        spent, next_spent = np.abs(w).sum(), np.abs(next_w).sum()
        if next_spent > eta:
            share = float((eta - spent) / (next_spent - spent))
            gamma, w = (1 - share) * gamma + share * next_gamma, (1 - share) * w + share * next_w
            break
        gamma, w = next_gamma, next_w
    check_knots(R, c, np.array([gamma]), w[None])
    return w, gamma
