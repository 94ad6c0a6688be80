"""Ridge regression.

With Λ = diag(λ), the gradient of ½‖t − Φw‖² + ½wᵀΛw is (ΦᵀΦ + Λ)w − Φᵀt. The objective is convex, so w is a
minimiser exactly when the gradient is zero: (ΦᵀΦ + Λ)w = Φᵀt.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack
from scipy.linalg.blas import dgemm, dtrsv

from .. import _inputs
from .._engines.refinement import refine
from .._engines.row_space import through_row_space
from .._inputs import Matrix, Vector
from .._numerics import MAX_ROW_CONDITION, cholesky, column_norms, normal_problem, normal_system
from .least_squares import check_gradient, normal_equations

RESIDUAL_TOLERANCE = 1e-12  # of the largest target; rounding leaves about 1e-15


def ridge(Phi: ArrayLike, t: ArrayLike, lam: ArrayLike) -> Vector:
    """Minimise ½‖t − Φw‖² + ½Σλⱼwⱼ²: w = (ΦᵀΦ + Λ)⁻¹Φᵀt.

    ``lam``, like every penalty, is one number or one for each weight. A zero leaves that weight free.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give (M,). Chapter: :doc:`ridge`.

    >>> ll.ridge(np.eye(2), [2, 4], lam=1).round(6)
    array([1., 2.])
    """
    Phi, t = normal_problem(Phi, t)
    lam = _inputs.penalty(lam, "lam", Phi.shape[1])
    if not lam.any():
        return normal_equations(Phi, t)
    if np.count_nonzero(lam) > len(t):
        with np.errstate(all="ignore"):  # ΦΦᵀ may overflow where QR does not
            w = _from_residuals(Phi, t, lam)
        if w is not None:
            return w
    return through_row_space(_solve, Phi, t, lam)  # the same problem, with fewer columns if Φ is very wide


def _solve(Phi: Matrix, t: Vector, lam: Vector) -> Vector:
    gram, Phi_t = normal_system(Phi, t, lam)  # ΦᵀΦ + Λ, kept as RᵀR, and Φᵀt
    w = gram.solve(Phi_t)  # (ΦᵀΦ + Λ)⁻¹Φᵀt
    w = refine(gram, w, Phi, t, lam)  # win back the digits that rounding took
    check_gradient(gram.R, w, Phi_t, t)  # (ΦᵀΦ + Λ)w − Φᵀt = 0
    return w


def _from_residuals(Phi: Matrix, t: Vector, lam: Vector) -> Vector | None:
    """Solve a wide problem for its N residuals r, or return None if that would lose digits.

    A zero gradient says that Φᵀr = Λw. So w = Λ⁻¹Φᵀr, and r = t − Φw becomes (ΦΛ⁻¹Φᵀ + I)r = t. Free columns B, with
    weights b, add Bb to the left side, and the condition Bᵀr = 0.
    """
    free = lam == 0
    B, variance = Phi[:, free], np.where(free, 0, 1 / lam)
    if (lam == lam[0]).all():  # spares a copy of Φ
        G = Phi @ Phi.T
        G *= variance[0]
    else:
        K = Phi * np.sqrt(variance)
        G = K @ K.T
    if B.size:  # this changes nothing where Bᵀr = 0, and keeps G regular if the columns are centred
        G = dgemm(G.diagonal().mean(), B / column_norms(B) ** 2, B, 1, G.T, trans_b=True, overwrite_c=True).T
    G.flat[:: len(G) + 1] += 1
    largest = G.diagonal().max()
    R, failed = lapack.dpotrf(G.T, overwrite_a=True, clean=False)
    if failed or not lapack.dpocon(R, largest)[0] > MAX_ROW_CONDITION**-2:
        return None
    U = lapack.dtrtrs(R, B, trans=True)[0] if B.size else B
    columns = cholesky(U.T @ U) if B.size else None
    if B.size and (columns is None or columns.condition > MAX_ROW_CONDITION):
        return None
    w, r, missing = np.zeros(len(lam)), np.zeros(len(t)), t
    for _ in range(2):  # the second round wins back the digits that rounding took
        z = dtrsv(R, missing, trans=True)
        if columns is not None:
            b = columns.solve(z @ U + r @ B)
            w[free] += b
            z -= U @ b
        step = dtrsv(R, z)
        r += step
        w += variance * (step @ Phi)
        missing = t - Phi @ w - r
    return w if np.abs(missing).max() <= RESIDUAL_TOLERANCE * np.abs(t).max() else None
