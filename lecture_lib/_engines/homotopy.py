"""The lasso's path by homotopy.

Osborne, Presnell and Turlach (2000), "A new approach to variable selection in least squares problems", IMA Journal of
Numerical Analysis 20; Efron, Hastie, Johnstone and Tibshirani (2004), "Least angle regression", Ann. Statist. 32.

Each knot is reached by a step from the last. Solving for it afresh would, on nearly dependent columns, give the small
difference of two huge vectors.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack, qr_delete

from .._inputs import Matrix, Vector
from .._numerics import EPS, ConvergenceError, column_norms

NOISE = 10 * EPS  # times √N‖φ‖‖c‖, the error of a product φᵀr
TIE = 100 * EPS  # events this close, both in γ and in what the weights add to the fit, share a knot
SHRINKAGE = 10  # weights this much smaller than they once were carry too much of their old rounding, and are refined
EVENTS_PER_DIMENSION = 100  # a usual path has one or two, and a numerically singular one up to about ten


def knots(R: Matrix, c: Vector) -> Iterator[tuple[float, Vector]]:
    """Find each knot's γ and w, from the γ that zeroes every weight down to 0."""
    N, M = R.shape
    norms, size = column_norms(R), float(c @ c) ** 0.5
    noise = NOISE * N**0.5 * size * norms
    correlation = c @ R
    gamma, peak = float(np.abs(correlation).max()), 0.0
    # The first k entries of each belong to the active columns. A norm has the sign of that column's weight.
    k, columns, weights, signed_norms = 0, np.zeros(N, int), np.zeros(N), np.zeros(N)
    Q, T = np.eye(N, order="F"), np.zeros((N, N), order="F")  # Q @ T[:, :k] is R[:, active]
    coordinates = c.copy()  # Q @ coordinates is the residual
    for _ in range(EVENTS_PER_DIMENSION * (N + M)):
        active, w, units = columns[:k], weights[:k], signed_norms[:k]
        if gamma == 0:
            yield 0.0, _spread(w, active, M)
            return
        # Were there no further knot, w would move in a line to w + direction as γ fell to 0.
        direction = lapack.dtrtrs(T[:, :k], coordinates[:k])[0] if k else w
        final_correlation = Q[:, k:].dot(coordinates[k:]).dot(R)

        # A column enters when its correlation reaches ±γ, and leaves when its weight reaches 0. Each has some room
        # before that bound, and would end some way beyond it. The least ratio of the two comes first.
        side = np.sign(final_correlation)
        room, beyond = gamma - side * correlation, np.abs(final_correlation)
        squares = units * np.abs(units)
        room[active], beyond[active] = squares * w, -squares * (w + direction)
        never = beyond <= noise
        room[never], beyond[never] = np.inf, 1
        odds = room / beyond
        j = int(odds.argmin())
        least = odds.item(j)
        if least <= TIE:
            tied = odds <= TIE * size / (size + np.abs(direction * units).sum())
            if tied.any():  # ties are taken one at a time, lowest index first, which cannot cycle
                j, least = int(tied.argmax()), 0
        if least > 0:
            yield gamma, _spread(w, active, M)
            left = 1 / (1 + least)
            w += direction / (1 + 1 / least)  # times 1 − left, without cancellation
            w[w * units < 0] = 0
            coordinates[:k] *= left
            correlation = final_correlation + left * (correlation - final_correlation)
            gamma = min(left * gamma, math.nextafter(gamma, 0))
        leaving = gamma > 0 and j in active.tolist()
        if leaving:
            residual, position = Q @ coordinates, int(np.argmax(active == j))
            Q, T[:, : k - 1] = qr_delete(Q, T[:, :k], position, 1, "col", overwrite_qr=True, check_finite=False)
            coordinates = residual @ Q
            for entries in (active, w, units):
                entries[position:-1] = entries[position + 1 :]
            k -= 1
            active, w, units = active[:k], w[:k], units[:k]
        magnitude = size + w.dot(units)
        peak = max(peak, magnitude)
        if peak > SHRINKAGE * magnitude and k:
            drift = (c - R[:, active] @ w) @ Q - coordinates
            refined = w + lapack.dtrtrs(T[:, :k], drift[:k])[0]
            if (refined * units >= 0).all():
                w[:] = refined
        if gamma > 0 and not leaving:
            _append(Q, T, coordinates, R[:, j], k)
            columns[k], weights[k], signed_norms[k] = j, 0, side[j] * norms[j]
            k += 1
    raise ConvergenceError("the lasso's path does not reach gamma = 0")


def _spread(w: Vector, active: np.ndarray, M: int) -> Vector:
    """Return all M weights, from those of the active columns."""
    every = np.zeros(M)
    every[active] = w
    return every


def _append(Q: Matrix, T: Matrix, coordinates: Vector, column: Vector, k: int) -> None:
    """Make ``column`` column k of Q @ T, in place, by one Householder reflection. Q @ coordinates stays the same."""
    new = column.dot(Q)
    new[k], _, tau = lapack.dlarfg(len(new) - k, new[k], new[k + 1 :], overwrite_x=True)
    T[: k + 1, k], T[k + 1 :, k] = new[: k + 1], 0
    v = new[k:]
    v[0] = 1
    lapack.dlarf(v, tau, Q[:, k:], np.empty(len(Q)), side="R", overwrite_c=True)
    coordinates[k:] -= (tau * v.dot(coordinates[k:])) * v
