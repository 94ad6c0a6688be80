"""A wide problem with a ridge penalty, as one with no more penalised columns than rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._inputs import Matrix, Vector
from .._numerics import MAX_ROW_CONDITION, cholesky, row_space


def through_row_space(
    solver: Callable[[Matrix, Vector, Vector], Vector], Phi: Matrix, t: Vector, lam: Vector
) -> Vector:
    """Run a solver with a ridge penalty, on N penalised columns in place of many more.

    Any part of √λ·w that is orthogonal to the rows adds to the penalty and leaves the fit alone, so it is zero.
    """
    N, penalised = len(t), lam > 0
    if np.count_nonzero(penalised) <= 2 * N:
        return solver(Phi, t, lam)
    root = np.sqrt(lam[penalised])
    K, free = Phi.compress(penalised, axis=1), Phi[:, ~penalised]
    K /= root
    L, order, expand = _rows_by_cholesky(K, free) or _rows_by_qr(K)
    u = solver(np.hstack([L, free[order]]), t[order], np.r_[np.ones(N), lam[~penalised]])
    w, (scaled, added) = np.empty(len(lam)), expand(u[:N])
    w[penalised], w[~penalised] = scaled / root, u[N:] + added
    return w


class _Rows(NamedTuple):
    """N columns that can stand for all of K's, with its rows in this order."""

    L: Matrix
    order: np.ndarray
    expand: Callable[[Vector], tuple[Vector, Vector | float]]  # from their weights to K's, and to more on the free ones


def _rows_by_qr(K: Matrix) -> _Rows:
    V, L, order = row_space(K)
    return _Rows(L, order, lambda u: (V @ u, 0.0))


def _rows_by_cholesky(K: Matrix, free: Matrix) -> _Rows | None:
    """Find the columns by Cholesky. Penalised copies of the free ones keep KKᵀ regular, and change no fit."""
    with np.errstate(all="ignore"):
        G = K @ K.T
        scale = G.diagonal().mean() / np.vdot(free, free) if free.any() else 0.0
        F = cholesky(G + scale * free @ free.T)
    if F is None or F.condition > MAX_ROW_CONDITION:
        return None
    return _Rows(F.R.T, np.arange(len(K)), lambda u: (F.W @ u @ K, scale * (F.W @ u @ free)))
