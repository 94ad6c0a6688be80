"""The lasso by an active-set method, on a working set of columns that grows until none is missed.

Feature-sign search: Lee, Battle, Raina and Ng (2007), "Efficient sparse coding algorithms", NIPS 19. Where columns are
dependent, least-distance programming: Lawson and Hanson (1974), "Solving Least Squares Problems", chapter 23.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import nnls

from .._inputs import Matrix, Vector
from .._numerics import ConvergenceError, column_norms, compress
from .lasso_warm_start import approximate

NARROW = 64  # up to this many columns, it is quickest to take them all at once
NEW_COLUMNS = 32  # a round adds at most this many, plus one for each active weight
MANY_ACTIVE = 48  # from here on, a wide problem with many columns still missed is quicker from a warm start
ROWS_PER_COLUMN = 2  # with more, a problem is tall, and its rows are compressed unless its answer is sparse
SPARSE = 0.3  # the share of the columns up to which that is so
CAUTIOUS_ROUNDS = 20  # for so long the working set is kept to N columns, though a round may then add just one
ROUNDS = 200  # the working set can double each round, so this is reached only if rounding stops all progress
NNLS_STEPS_PER_COLUMN = 200  # SciPy's default is too few on nearly dependent columns

Excess = Callable[[Vector, Vector, Vector, Vector, float], Vector]


def active_set(R: Matrix, c: Vector, gamma: Vector, kkt_excess: Excess) -> Vector:
    """Return weights, for positive ``gamma``, at which no entry of ``kkt_excess`` is above zero."""
    N, M = R.shape
    norms, size = column_norms(R), float(c @ c) ** 0.5
    w, signs, value = np.zeros(M), np.zeros(M), size**2 / 2
    chosen = np.zeros(0, int)
    if M <= NARROW:
        chosen = np.flatnonzero(norms * size > gamma)  # since ‖r‖ ≤ ‖c‖, the others stay at zero
    may_approximate, independent, is_tall = M > N, True, N > ROWS_PER_COLUMN * M
    for round_number in range(ROUNDS):
        r = c
        if len(chosen):
            S, g, units = R[:, chosen], gamma[chosen], norms[chosen]
            v = None
            if signs.any():
                v = _feature_sign(S, c, g, signs[chosen], w[chosen], value)
                if v is None and MANY_ACTIVE <= len(chosen) <= N:  # repeated columns need not cost the slower method
                    v = _without_repeats(S, c, g, signs[chosen], w[chosen], value)
            if v is None and is_tall:
                return active_set(*compress(R, c), gamma, kkt_excess)
            if v is None:
                v = _least_distance(S / units, c / size, g / (units * size)) * size / units
                independent = False
            w = np.zeros(M)
            w[chosen], r = v, c - S @ v
        correlation, value = r @ R, r @ r / 2 + gamma @ np.abs(w)
        excess = kkt_excess(correlation, w, gamma, norms, size)
        if excess.max() <= 0:
            return w
        missed, active = np.flatnonzero((excess > 0) & (w == 0)), np.flatnonzero(w)
        if is_tall and len(active) and len(active) + len(missed) > SPARSE * M:
            return active_set(*compress(R, c), gamma, kkt_excess)
        if may_approximate and min(len(active), len(missed)) >= MANY_ACTIVE:
            w = approximate(R, c, gamma, norms, w, correlation)
            chosen = np.argsort(-np.abs(w) * norms)[: min(N, np.count_nonzero(w))]
            signs, value, may_approximate = np.sign(w), size**2 / 2, False
            continue
        count = NEW_COLUMNS + len(active)
        if independent and round_number < CAUTIOUS_ROUNDS and MANY_ACTIVE <= len(active) < N:
            count = min(count, N - len(active))  # more than N columns are dependent, which needs the slower method
        worst = missed[np.argsort(-excess[missed] / norms[missed])[:count]]
        chosen, signs = np.concatenate([active, worst]), np.sign(correlation)
    raise ConvergenceError("lasso: the answer does not meet the KKT conditions")


def _feature_sign(R: Matrix, c: Vector, gamma: Vector, signs: Vector, start: Vector, to_beat: float) -> Vector | None:
    """Move towards the solution of the KKT equations for these signs, dropping each weight that would change sign.

    None if the columns are dependent, or the objective does not fall below ``to_beat``. G = RᵀR is factored once: a
    dropped weight is held at 0 by a multiplier.
    """
    U, unconstrained, failed = lapack.dposv((R.T @ R).T, c @ R - gamma * signs, overwrite_a=True)
    if failed:
        return None
    w, now = unconstrained, np.maximum(signs * start, 0)
    dropped, inverse_columns = np.zeros(0, int), np.zeros((len(w), 0))
    while True:
        goal = w * signs
        crossing = np.flatnonzero(goal < 0)
        if not len(crossing):
            return w if np.sum((c - R @ w) ** 2) / 2 + gamma @ np.abs(w) < to_beat else None
        steps = now[crossing] / (now[crossing] - goal[crossing])
        now = np.maximum(now + steps.min() * (goal - now), 0)
        first = crossing[steps == steps.min()]
        unit_vectors = np.zeros((len(w), len(first)))
        unit_vectors[first, np.arange(len(first))] = 1
        dropped = np.concatenate([dropped, first])
        inverse_columns = np.hstack([inverse_columns, lapack.dpotrs(U, unit_vectors)[0]])
        _, multipliers, failed = lapack.dposv(inverse_columns[dropped], unconstrained[dropped])
        if failed:
            return None
        w = unconstrained - inverse_columns @ multipliers
        w[dropped] = 0


def _without_repeats(
    R: Matrix, c: Vector, gamma: Vector, signs: Vector, start: Vector, to_beat: float
) -> Vector | None:
    """Run feature-sign search on the independent columns that pivoted Cholesky picks."""
    _, order, rank, _ = lapack.dpstrf(R.T @ R)
    kept = order[:rank] - 1
    v = _feature_sign(R[:, kept], c, gamma[kept], signs[kept], start[kept], to_beat)
    if v is None:
        return None
    w = np.zeros(len(start))
    w[kept] = v
    return w


def _least_distance(R: Matrix, c: Vector, gamma: Vector) -> Vector:
    """Solve the lasso by its dual: r is the point nearest to c with |Rᵀr| ≤ γ, and w holds the multipliers.

    Lawson and Hanson reduce any such problem to non-negative least squares, whose active-set method is exact and
    copes with dependent columns. Here ‖c‖ = 1, which keeps the last division well away from zero.
    """
    N, M = R.shape
    correlation = c @ R
    E, last = np.empty((N + 1, 2 * M)), np.zeros(N + 1)
    E[:N, :M], E[:N, M:] = R, -R
    E[N, :M], E[N, M:], last[N] = correlation - gamma, -correlation - gamma, 1
    u, _ = nnls(E, last, maxiter=NNLS_STEPS_PER_COLUMN * M)
    return (u[:M] - u[M:]) / (1 - E[N] @ u)
