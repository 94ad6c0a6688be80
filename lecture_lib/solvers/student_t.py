"""The MAP estimate under Student-t noise.

With r = t − Φw and a weight 1/(ν + r²) for each row, the gradient of the objective is Λw − (ν + 1)Φᵀ(weight · r).
Setting it to zero gives the equations of weighted ridge regression, in which a row with a large residual counts for
little. The weights depend on w, so the engine repeats its steps until ``is_stationary`` holds.
"""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from .. import _inputs
from .._engines.reweighted_newton import descend
from .._engines.row_space import through_row_space
from .._inputs import Matrix, Vector
from .least_absolute import least_absolute

NEGLIGIBLE_GAIN = 1e-12  # of the objective; a sum of many logarithms is not known much more closely


def student_t(Phi: ArrayLike, t: ArrayLike, lam: ArrayLike, nu: float) -> Vector:
    """Minimise Σρ(rᵢ) + ½Σλⱼwⱼ², where r = t − Φw and ρ is the Student-t loss. A smaller ν is more robust.

    The loss is ρ(r) = −log(f(r)/f(0)), where f is the Student-t density with ν degrees of freedom and scale 1.

    The objective is not convex, and the answer is a local minimum. The search starts from the ridge fit or, where
    outliers have dragged that far from most rows, from the least absolute error fit.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`map`.

    >>> ll.student_t(np.ones((4, 1)), [1, 2, 3, 1000], lam=0, nu=3).round(1)
    array([2.])
    """
    Phi, t = _inputs.problem(Phi, t)
    lam = _inputs.penalty(lam, "lam", Phi.shape[1])
    return solve_student_t(Phi, t, lam, _inputs.number(nu, "nu"))


def solve_student_t(Phi: Matrix, t: Vector, lam: Vector, nu: float, counts: Vector | None = None) -> Vector:
    """Return the weights, for input that has been checked. Each row's loss is multiplied by its positive count."""
    solver = partial(descend, nu=nu, counts=counts, loss=loss, is_stationary=is_stationary, robust_fit=least_absolute)
    return through_row_space(solver, Phi, t, lam)


def loss(r: Vector, nu: float, counts: Vector | None = None) -> tuple[float, Vector]:
    """Return ((ν + 1)/2)Σlog(1 + r²/ν), with each term times its count, and each row's weight 1/(ν + r²)."""
    square = r * r
    terms = np.log1p(square / nu)
    return (nu + 1) / 2 * float(terms.sum() if counts is None else counts @ terms), 1 / (nu + square)


def is_stationary(step: Vector, descent: Vector, objective: float, rounding: float) -> bool:
    """Return whether the gradient, −``descent``, is zero, judged by what Newton's step could still gain."""
    return bool(step @ descent <= NEGLIGIBLE_GAIN * objective + rounding)
