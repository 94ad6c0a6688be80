"""Least squares and the pseudo-inverse.

The gradient of ½‖t − Φw‖² is ΦᵀΦw − Φᵀt. The objective is convex, so w is a minimiser exactly when the gradient is
zero, which gives the normal equations ΦᵀΦw = Φᵀt.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg.blas import dnrm2 as norm

from .. import _inputs
from .._engines.refinement import refine
from .._inputs import Matrix, Vector
from .._numerics import ConvergenceError, gram_factor, normal_problem, normal_system, pivoted_qr

GRADIENT_TOLERANCE = 1e-9  # relative to the gradient's terms; rounding leaves about 1e-15, far below this
GRAM_CONDITION = 30  # inverting ΦᵀΦ loses the square of the condition number, so this keeps 13 digits


def least_squares(Phi: ArrayLike, t: ArrayLike) -> Vector:
    """Minimise ½‖t − Φw‖²: w = Φ†t, which is the shortest minimiser where there are several.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`least_squares`.

    >>> ll.least_squares([[1, 0], [1, 1], [1, 2]], [1, 3, 5]).round(6)
    array([1., 2.])
    """
    return normal_equations(*normal_problem(Phi, t))


def normal_equations(Phi: Matrix, t: Vector, lam: Vector | None = None) -> Vector:
    """Solve ΦᵀΦw = Φᵀt, with ``lam``, if given, added to the diagonal of ΦᵀΦ."""
    gram, Phi_t = normal_system(Phi, t, lam)  # ΦᵀΦ, kept as RᵀR, and Φᵀt
    w = refine(gram, gram.solve(Phi_t), Phi, t, lam)
    check_gradient(gram.R, w, Phi_t, t)
    return w


def weighted_least_squares(Phi: ArrayLike, t: ArrayLike, weights: ArrayLike) -> Vector:
    """Minimise ½(Φw − t)ᵀW(Φw − t), where W is diagonal and ``weights`` holds its N entries.

    Shapes: ``Phi`` (N, M), ``t`` (N,) and ``weights`` (N,) give (M,). Chapter: :doc:`least_squares`.

    >>> ll.weighted_least_squares([[1], [1]], [0, 4], weights=[1, 3]).round(6)
    array([3.])
    """
    _inputs.check_row_order({"Phi": Phi, "t": t, "weights": weights})
    Phi, t = _inputs.problem(Phi, t)
    root = np.sqrt(_inputs.non_negative(weights, "weights"))
    if len(root) != len(t):
        raise ValueError(f"t has {len(t)} rows but weights has {len(root)}")
    return normal_equations(Phi * root[:, None], t * root)


def pseudo_inverse(Phi: ArrayLike) -> Matrix:
    """Return the (M, N) matrix Φ† that meets the four Penrose conditions; (ΦᵀΦ)⁻¹Φᵀ at full column rank.

    The rank is judged with every column scaled to the same size, so a change of units does not change it.

    Shapes: ``Phi`` (N, M) gives (M, N). Chapter: :doc:`least_squares`.

    >>> ll.pseudo_inverse([[1], [1]]).round(6)
    array([[0.5, 0.5]])
    """
    Phi = _inputs.matrix(Phi, "Phi")
    F = gram_factor(Phi)
    if F is not None and F.condition < GRAM_CONDITION:
        return (F.W @ F.W.T) @ Phi.T if len(Phi) >= len(F.W) else F.W
    F, Q = pivoted_qr(Phi, with_q=True)
    return F.W @ Q.T


def check_gradient(R: Matrix, w: Vector, Phi_t: Vector, t: Vector) -> None:
    """Refuse w unless the gradient RᵀRw − Φᵀt is zero, up to rounding."""
    if R.size == 0:  # Φ is zero, so every w is a minimiser
        return
    gradient = R.dot(w).dot(R) - Phi_t
    size = norm(R.ravel("K"))
    if not norm(gradient) <= GRADIENT_TOLERANCE * size * (size * norm(w) + norm(t)):
        raise ConvergenceError("the gradient of the squared error does not vanish")
