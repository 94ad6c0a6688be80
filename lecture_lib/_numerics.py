"""The factorisations that the solvers share."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack, qr
from scipy.linalg.blas import dasum

from ._inputs import Matrix, Vector, check_finite, problem

EPS = float(np.finfo(float).eps)
TALL = 20_000  # rows; from here on, reading Φ from memory costs as much as the arithmetic
BLOCK_ENTRIES = 2**17  # a megabyte, which stays in the processor's cache
BLOCK_ROWS = 2048  # with fewer, the loop over the blocks costs more than it saves
MAX_INFLATION = 1e8  # Cholesky loses about this factor, which is half the digits
MAX_ROW_CONDITION = 1e3  # a solve through ΦΦᵀ loses the square of this, and must keep ten digits
LEAST_LENGTH = 1e-140  # the squares in a shorter column may underflow
CONSTANT = 16 * EPS  # a sum of shares, which should be 1, varies by a few units in the last place


class ConvergenceError(ArithmeticError):
    """A solver could not show that its answer is optimal, and so returns none."""


class Factor(NamedTuple):
    """RᵀR = ΦᵀΦ + Λ and WWᵀ = (ΦᵀΦ + Λ)†, so that with Λ = 0 the columns of ΦW are an orthonormal basis."""

    R: Matrix  # (rank, M)
    W: Matrix  # (M, rank)
    condition: float  # about the condition number, once every column has length 1

    def solve(self, g: Vector) -> Vector:
        """Return the shortest w with (ΦᵀΦ + Λ)w = g."""
        return self.W.dot(g.dot(self.W))


def row_blocks(Phi: Matrix, entries: int = BLOCK_ENTRIES) -> list[slice]:
    """Split the rows into blocks that fit the processor's cache, so that several products cost one trip to memory."""
    rows = max(BLOCK_ROWS, entries // Phi.shape[1])
    return [slice(start, start + rows) for start in range(0, len(Phi), rows)]


def normal_problem(Phi: ArrayLike, t: ArrayLike) -> tuple[Matrix, Vector]:
    """Return checked input for ``normal_system``, which finds any NaN in a tall Φ without reading it twice."""
    Phi, t = problem(Phi, t, scan=False)
    if len(Phi) < max(TALL, Phi.shape[1]):
        check_finite(Phi, "Phi")
    return Phi, t


def normal_system(Phi: Matrix, t: Vector, lam: Vector | None = None) -> tuple[Factor, Vector]:
    """Return the two sides of (ΦᵀΦ + Λ)w = Φᵀt: the matrix, factored, and the vector."""
    if len(Phi) < Phi.shape[1]:
        return factor(Phi, lam), t @ Phi
    with np.errstate(all="ignore"):  # ΦᵀΦ may overflow where QR does not
        G, Phi_t = _products(Phi, t)
        quick = cholesky(G, lam)
        if quick is None and lam is None:
            quick = _past_dependent_columns(Phi, G)
    return quick or _by_qr(Phi, lam), Phi_t


def _products(Phi: Matrix, t: Vector) -> tuple[Matrix, Vector]:
    """Return ΦᵀΦ and Φᵀt."""
    if len(Phi) < TALL:
        return Phi.T @ Phi, t @ Phi
    G, Phi_t = np.zeros((Phi.shape[1],) * 2), np.zeros(Phi.shape[1])
    blocks = row_blocks(Phi, BLOCK_ENTRIES // 2)  # the BLAS needs room for its own copies
    for rows in reversed(blocks):  # this leaves the first rows in the cache, for the next pass
        Phi_t += t[rows] @ Phi[rows]  # first, since this product is the quicker at fetching the block
        G += Phi[rows].T @ Phi[rows]
    if not np.isfinite(G.trace()):  # the sum of the squares of all Φ's entries
        check_finite(Phi, "Phi")
    return G, Phi_t


def factor(Phi: Matrix, lam: Vector | None = None) -> Factor:
    """Factor ΦᵀΦ + Λ, by Cholesky where that keeps half the digits, and by QR otherwise."""
    return gram_factor(Phi, lam) or _by_qr(Phi, lam)


def _by_qr(Phi: Matrix, lam: Vector | None) -> Factor:
    return pivoted_qr(Phi if lam is None else np.vstack([Phi, penalty_rows(lam)]))[0]


def gram_factor(Phi: Matrix, lam: Vector | None = None) -> Factor | None:
    N, M = Phi.shape
    with np.errstate(all="ignore"):  # ΦᵀΦ may overflow where QR does not
        if M <= N + (0 if lam is None else np.count_nonzero(lam)):
            return cholesky(Phi.T @ Phi, lam)
        rows = cholesky(Phi @ Phi.T) if lam is None else None
    if rows is None or rows.condition > MAX_ROW_CONDITION:
        return None
    return Factor(Phi, Phi.T @ (rows.W @ rows.W.T), rows.condition)  # with independent rows, Φ† = Φᵀ(ΦΦᵀ)⁻¹


def cholesky(G: Matrix, lam: Vector | None = None) -> Factor | None:
    """Factor G + Λ, or return None if it is not safely positive definite. This adds Λ to G in place."""
    if lam is not None:
        G.flat[:: len(G) + 1] += lam
    R, failed = lapack.dpotrf(G.T)  # the same matrix, in LAPACK's order
    if failed:
        return None
    W, _ = lapack.dtrtri(R)
    inflation = dasum(G.diagonal().dot(W * W))  # the sum of the variance inflation factors
    return Factor(R, W, inflation**0.5) if inflation < MAX_INFLATION else None


def pivoted_qr(Phi: Matrix, with_q: bool = False) -> tuple[Factor, Matrix]:
    """Return the factor of Φ and, if asked for, Q = ΦW. The rank does not depend on the columns' units."""
    N, M = Phi.shape
    scale = power_of_two(np.abs(Phi).max(axis=0))
    Q, T, order = qr(np.divide(Phi, scale, order="F"), True, mode="economic" if with_q else "raw", pivoting=True)
    noise = _rounding(N, M) * abs(T[0, 0])
    rank = int(np.count_nonzero(np.abs(T.diagonal()) > noise))
    if rank == 0:
        return Factor(np.zeros((0, M)), np.zeros((M, 0)), 1.0), np.zeros((N, 0))
    return _pivoted_factor(T[:rank], order, scale, noise), Q[:, :rank] if with_q else np.zeros((N, 0))


def _rounding(N: int, M: int) -> float:
    """Return the share of a column that rounding may leave once the columns that it depends on are taken out."""
    return 4 * EPS * max(min(N, M), N**0.5)


def _pivoted_factor(T: Matrix, order: np.ndarray, scale: Vector, noise: float) -> Factor:
    """Return the factor of Φ from T, the triangular factor of (Φ/scale)[:, order], whose errors are about ``noise``."""
    (rank, M), undo = T.shape, np.argsort(order)
    inverse, _ = lapack.dtrtri(T[:, :rank])
    if rank == M:
        W = inverse[undo] / scale[:, None]
    else:
        # Each dependent column is a combination of the first `rank`. Rounding noise in those combinations would
        # pass for a cheap way to shorten w when the units differ widely, so it is cleared.
        C, _ = lapack.dtrtrs(T[:, :rank], T[:, rank:])
        small = np.abs(C) < noise * column_norms(inverse.T)[:, None]
        small[:, np.abs(T[:, :rank] @ (C * small)).max(axis=0) > noise] = False
        K = np.hstack([np.eye(rank), C * ~small])[:, undo] * scale
        V, L, rows = row_space(K)
        W = np.zeros((M, rank))
        for _ in range(3):  # the shortest W with KW = inverse, refined
            W += V @ lapack.dtrtrs(L, (inverse - K @ W)[rows], lower=True)[0]
    return Factor(T[:, undo] * scale, W, float(abs(T[0, 0]) * np.linalg.norm(inverse)))


def _past_dependent_columns(Phi: Matrix, G: Matrix) -> Factor | None:
    """Factor G = ΦᵀΦ without the cost of QR, if some columns are exact sums of others, as a full set of dummies is."""
    lengths = np.sqrt(G.diagonal())
    scale = power_of_two(lengths)
    T, order, rank, _ = lapack.dpstrf(G / scale / scale[:, None], tol=1 / MAX_INFLATION)
    if not 0 < rank < len(G) or not lengths.max() < np.inf or Phi[:, lengths < LEAST_LENGTH].any():
        return None
    T, order = np.triu(T[:rank]), order - 1
    inverse, _ = lapack.dtrtri(T[:, :rank])
    if not np.vdot(inverse, inverse) < MAX_INFLATION:
        return None
    # G cannot tell a dependent column from a nearly dependent one, so ask Φ what is left of each.
    null = np.vstack([-inverse @ T[:, rank:], np.eye(len(G) - rank)])[np.argsort(order)] / scale[:, None]
    left, noise = Phi @ null, _rounding(*Phi.shape)
    if not (column_norms(left) <= noise).all():
        return None
    T[:, rank:] += (((left.T @ Phi) / scale)[:, order[:rank]] @ inverse).T  # win back the digits that G lost
    return _pivoted_factor(T, order, scale, noise)


def row_space(K: Matrix) -> tuple[Matrix, Matrix, np.ndarray]:
    """Return V, L and a row order with K[order] = LVᵀ: V orthonormal, L lower triangular, accurate in each column."""
    by_size = np.argsort(-np.abs(K).max(axis=0), kind="stable")
    V, T, order = qr(K.T[by_size], mode="economic", pivoting=True)
    return V[np.argsort(by_size)], T.T, order


def compress(Phi: Matrix, t: Vector) -> tuple[Matrix, Vector]:
    """Return R and c, with at most M rows, such that ‖c − Rw‖² and ‖t − Φw‖² differ by a constant."""
    if len(Phi) <= Phi.shape[1]:
        return Phi, t
    F, Phi_t = normal_system(Phi, t)
    return (F.R, Phi_t @ F.W) if len(F.R) else (Phi[:1], t[:1])


def penalty_rows(lam: Vector) -> Matrix:
    """Return the rows B, one for each penalised weight, with ‖Bw‖² = Σλⱼwⱼ²."""
    penalised = np.flatnonzero(lam)
    B = np.zeros((len(penalised), len(lam)))
    B[np.arange(len(penalised)), penalised] = np.sqrt(lam[penalised])
    return B


def is_constant(X: Matrix) -> np.ndarray:
    """Return, for each column, whether it varies by no more than rounding."""
    return np.ptp(X, axis=0) <= CONSTANT * np.abs(X[0])


def column_norms(Phi: Matrix) -> Vector:
    return np.sqrt(np.einsum("ij,ij->j", Phi, Phi))


def power_of_two(size: Vector) -> Vector:
    """Return the next power of two above each size, and 1 for 0. Dividing by it rounds nothing."""
    return np.ldexp(1.0, np.frexp(size)[1])
