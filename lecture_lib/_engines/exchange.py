"""Stiefel's exchange method for the minimax fit, which is the simplex method on the dual program.

Stiefel, "Note on Jordan elimination, linear programming and Tchebycheff approximation", Numerische Mathematik 2, 1960.
"""

import numpy as np
from scipy.linalg import lapack

from .._inputs import Matrix, Vector
from .._numerics import EPS, ConvergenceError

EXCESS = 1e-10  # the share by which a residual may exceed h; a smaller excess may be rounding
TILT = 1e-11  # above rounding, so that it breaks ties, and below EXCESS, so that it does not move the answer
MIN_PIVOT = 1e-9  # dividing by less would make the reference singular
MIN_MULTIPLIER = 1e-14  # stands in for a multiplier that rounded to zero
MIN_SAMPLE_PIVOT = 1e-2  # of a typical entry, 1/√N; with less, the sample has missed a direction
MANY_ROWS = 4000  # beyond this, a look at every row costs more than the rest of an exchange
POOL = 1000  # rows; cheap to search, and enough to hold most of the next exchanges
UPDATES = 16  # of the inverse before it is computed afresh, so that rounding cannot build up
MAX_EXCHANGES = 200  # for each weight; only a guard against an endless loop


def exchange(A: Matrix, t: Vector) -> tuple[Vector, Vector, Vector]:
    """Minimise ‖t − Aᵀz‖∞. Returns z, the reference's multipliers, and its targets times their residuals' signs.

    The reference is M + 1 rows whose residuals all have size h. While its multipliers are non-negative, h is a lower
    bound on the optimum. The worst row replaces the one that keeps them so, until no residual exceeds h.
    """
    M, N = A.shape
    rows = _independent(A, np.arange(0, N, 1 + N // MANY_ROWS))
    size = np.abs(t)
    size[rows] = -1
    rows = np.append(rows, size.argmax())
    null = np.append(np.linalg.solve(A[:, rows[:M]], -A[:, rows[M]]), 1)
    signs = np.copysign(1, null) * np.copysign(1, null @ t[rows])
    # Row k of B, times (z, h), is b[k]. The last row of B's inverse holds the multipliers.
    B, b = np.column_stack([(A[:, rows] * signs).T, np.ones(M + 1)]), signs * t[rows]
    # A slight tilt of the objective keeps every multiplier above zero, so that ties cannot make the method cycle.
    objective = TILT * np.random.default_rng(0).uniform(1, 2, M + 1) @ B
    objective[M] += 1
    # With many rows, most exchanges look only at the pool: those that were worst at the last look at all of them.
    pooling, A_pool, t_pool = N > MANY_ROWS, A, t
    row = np.ones(M + 1)
    for step in range(MAX_EXCHANGES * (M + 5)):
        if step % max(UPDATES, M // 2) == 0:  # in between, the inverse is updated
            inverse = np.linalg.inv(B)
        solution = inverse @ b
        z, bound = solution[:M], solution[M] * (1 + EXCESS) + 100 * EPS * np.abs(b).max()
        r = t_pool - z @ A_pool
        n = np.abs(r).argmax()
        if abs(r[n]) <= bound and A_pool is not A:
            A_pool, t_pool, r = A, t, t - z @ A
            n = np.abs(r).argmax()
        if abs(r[n]) <= bound:
            return z, inverse[M], b
        sign = np.sign(r[n])
        row[:M], target = sign * A_pool[:, n], sign * t_pool[n]
        if pooling and A_pool is A:
            worst = np.argpartition(np.abs(r), -POOL)[-POOL:]
            A_pool, t_pool = A.take(worst, axis=1), t[worst]
        d = row @ inverse
        k = (np.where(d > MIN_PIVOT, d, 0) / np.maximum(objective @ inverse, MIN_MULTIPLIER)).argmax()
        B[k], b[k] = row, target
        column = inverse[:, k] / d[k]
        inverse -= column[:, None] * d
        inverse[:, k] = column
    raise ConvergenceError("minimax: the largest error does not meet its lower bound")


def _independent(A: Matrix, rows: np.ndarray) -> np.ndarray:
    """Return M independent rows, picked by elimination from these if they will do, and otherwise from all."""
    M, N = A.shape
    U, pivots, _ = lapack.dgetrf(A.take(rows, axis=1).T)
    if len(rows) < N and (len(rows) < M or np.abs(U.diagonal()).min() < MIN_SAMPLE_PIVOT / N**0.5):
        return _independent(A, np.arange(N))
    for k, pivot in enumerate(pivots):
        rows[[k, pivot]] = rows[[pivot, k]]
    return rows[:M]
