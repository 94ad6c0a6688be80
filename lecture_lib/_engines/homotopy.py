"""The lasso's path by homotopy.

Osborne, Presnell and Turlach (2000), "A new approach to variable selection in least squares problems", IMA Journal of
Numerical Analysis 20; Efron, Hastie, Johnstone and Tibshirani (2004), "Least angle regression", Ann. Statist. 32.

Each knot is reached by a step from the last. Solving for it afresh would, on nearly dependent columns, give the small
difference of two huge vectors.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack, qr_delete, qr_insert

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
    gamma, w = float(np.abs(c @ R).max()), np.zeros(M)
    active, signs = np.zeros(0, int), np.zeros(M)
    Q, T = np.eye(N, order="F"), np.zeros((N, 0))  # Q @ T is R[:, active]
    residuals = np.array([c, c])  # here, and at the least-squares fit of the active columns
    residual, final_residual = residuals
    peak = 0.0
    for _ in range(EVENTS_PER_DIMENSION * (N + M)):
        if gamma == 0:
            yield 0.0, w
            return
        # Were there no further knot, w would move in a line to w + direction as γ fell to 0.
        k, direction = len(active), np.zeros(M)
        coordinates = residual @ Q
        if k:
            direction[active] = lapack.dtrtrs(T[:k], coordinates[:k])[0]
        final_residual[:] = Q[:, k:] @ coordinates[k:]
        correlation, final_correlation = residuals @ R

        # A column enters when its correlation reaches ±γ, and leaves when its weight reaches 0. Each has some room
        # before that bound, and would end some way beyond it. The least ratio of the two comes first.
        side = np.sign(final_correlation)
        room, beyond = gamma - side * correlation, np.abs(final_correlation)
        units = (signs * norms * norms)[active]
        room[active], beyond[active] = units * w[active], -units * (w + direction)[active]
        odds = np.divide(np.maximum(room, 0), beyond, out=np.full(M, np.inf), where=beyond > noise)
        tied = odds <= TIE * size / (size + np.abs(direction) @ norms)
        odds[tied] = 0  # ties are taken one at a time, lowest index first, which cannot cycle
        j = int(odds.argmin())
        if odds[j] > 0:
            yield gamma, w
            left = 1 / (1 + float(odds[j]))
            step = 1 / (1 + 1 / float(odds[j]))  # 1 − left, without cancellation
            w = signs * np.maximum(signs * (w + step * direction), 0)
            residual[:] = final_residual + left * (residual - final_residual)
            gamma = min(left * gamma, float(np.nextafter(gamma, 0)))
        entering = gamma > 0 and signs[j] == 0
        if gamma > 0 and not entering:
            Q, T = qr_delete(Q, T, int(np.argmax(active == j)), 1, "col", check_finite=False)
            active, signs[j], w[j] = active[active != j], 0, 0
        magnitude = size + np.abs(w) @ norms
        peak = max(peak, magnitude)
        if peak > SHRINKAGE * magnitude and len(active):
            drift = c - R @ w - residual
            refined = w[active] + lapack.dtrtrs(T[: len(active)], drift @ Q[:, : len(active)])[0]
            if (refined * signs[active] >= 0).all():
                w[active] = refined
        if entering:
            Q, T = qr_insert(Q, T, R[:, j], k, "col", check_finite=False)
            active, signs[j] = np.concatenate([active, [j]]), side[j]
    raise ConvergenceError("the lasso's path does not reach gamma = 0")
