"""The Frisch-Newton interior-point method for least absolute error, with preprocessing for many rows.

Portnoy and Koenker, "The Gaussian hare and the Laplacian tortoise", Statistical Science 12, 1997. The steps are those
of Mehrotra, "On the implementation of a primal-dual interior point method", SIAM Journal on Optimization 2, 1992.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.linalg import lapack
from scipy.linalg.blas import dasum

from .._inputs import Matrix, Vector
from .._numerics import EPS, ConvergenceError, column_norms

Gap = Callable[[Vector, Vector, Vector, Vector], float]

# Duality gaps, as shares of the objective.
GAP = 1e-10  # the aim; much closer, and the Newton system is singular
SAMPLE_GAP = 1e-3  # a fit to a sample is no closer than this to the whole problem's anyway
ROUGH_GAP = 1e-6  # enough to choose the next, narrower band of rows
CROSSOVER_GAP = 1e-4  # from here on, the rows with no error are usually plain
NEAR = 50  # times the aim: from here on, each iterate is checked
ACCEPTED = 100  # times the aim: an iterate this good is kept, in case rounding spoils the next

STEP_SHARE = 0.9995  # of the way to the boundary, so that the iterate stays inside
START_MARGIN = 0.3  # of the mean error, to start clear of the boundary
MAX_STEPS = 200  # ten to twenty are usual
SAMPLE_SCALE = 0.45  # times the paper's (MN)^(2/3) rows, to balance the sample's cost against the bands'
MIN_SAMPLE = 200  # rows; fewer would save no time


def minimise(A: Matrix, t: Vector, H: Matrix, duality_gap: Gap) -> Vector:
    """Minimise ‖t − Aᵀz‖₁ + ½zᵀHz, by Portnoy and Koenker's preprocessing.

    A fit to a sample shows which rows lie clearly above or below the answer. Each of those two groups is added up
    into one row. That can only lower the objective, so a solution at which it does not is a solution of the whole.
    """
    M, N = A.shape
    m = int(SAMPLE_SCALE * (M * N) ** (2 / 3)) + MIN_SAMPLE
    if 3 * m >= N:
        return _interior_point(A, t, H, duality_gap)
    rng, leverage = np.random.default_rng(0), column_norms(A) + EPS
    while 3 * m < N:
        with suppress(ConvergenceError):  # where many rows tie, a group's sum can be too large for the steps to settle
            z = _through_bands(A, t, H, duality_gap, m, leverage, rng)
            if z is not None:
                return z
        m *= 2
    return _interior_point(A, t, H, duality_gap)


def _through_bands(
    A: Matrix, t: Vector, H: Matrix, duality_gap: Gap, m: int, leverage: Vector, rng: np.random.Generator
) -> Vector | None:
    """Return the minimiser, if a sample of about m rows leads to it."""
    N = len(t)
    chance = np.minimum(m * (0.5 * leverage / leverage.sum() + 0.5 / N), 1)
    sample = np.flatnonzero(rng.random(N) < chance)
    z = _interior_point(A.take(sample, axis=1) / chance[sample], t[sample] / chance[sample], H, duality_gap, SAMPLE_GAP)
    r, wrong = t - z @ A, np.zeros(N, bool)
    for band, tolerance in [(3 * m // 2, ROUGH_GAP), (m // 3, GAP), (m // 2, GAP), (m, GAP)]:
        side = np.sign(r) * ~wrong
        side[np.argpartition(np.abs(r) / leverage, band)[:band]] = 0
        groups, near = np.array([side > 0, side < 0], dtype=float), np.flatnonzero(side == 0)
        kept = np.hstack([A.take(near, axis=1), A @ groups.T])
        z = _interior_point(kept, np.r_[t[near], groups @ t], H, duality_gap, tolerance)
        r = t - z @ A
        wrong = side * r < 0
        if tolerance == GAP and np.abs(r[wrong]).sum() <= _slack(r, tolerance) + 10 * EPS * N:
            return z
        if np.count_nonzero(wrong) > m:
            break
    return None


def _interior_point(A: Matrix, t: Vector, H: Matrix, duality_gap: Gap, tolerance: float = GAP) -> Vector:
    """Run Mehrotra's predictor-corrector method (Frisch-Newton) on the optimality conditions

        t − Aᵀz = e₊ − e₋,   Au = Hz,   (1 − u)e₊ = 0,   (1 + u)e₋ = 0,   e ≥ 0,   |u| ≤ 1.

    Row 0 of ``e`` is e₊ and row 1 is e₋; ``s`` holds 1 − u and 1 + u. The sum of e·s is the duality gap.
    """
    M, N = A.shape
    sides, linear, floor = np.array([[1.0], [-1.0]]), not H.any(), EPS * np.abs(t).sum()
    z = _solver(A @ A.T + H)(A @ t)
    r = t - z @ A
    x, dx = np.ones((2, 2, N)), np.empty((2, 2, N))
    (e, s), (de, ds) = x, dx  # views, so that one operation serves both
    e[:] = np.maximum(sides * r, 0) + (START_MARGIN * dasum(r) + floor) / N
    certified = None
    for _ in range(MAX_STEPS):
        r, u, prior = t - z.dot(A), 1 - s[0], H.dot(z)
        gap, value, imbalance = float(np.vdot(e, s)), dasum(r) + z.dot(prior) / 2, A.dot(u) - prior
        if gap <= NEAR * tolerance * value + floor:
            if duality_gap(r, u, z, imbalance) <= ACCEPTED * (tolerance * value + ACCEPTED * floor):
                certified = z.copy()
            elif certified is not None:
                break
            if gap <= _slack(r, tolerance) + floor:
                break
        ratio = e / s
        d = np.reciprocal(ratio[0] + ratio[1])
        if gap <= CROSSOVER_GAP * value:
            exact = _crossover(A, t, H, r, d, duality_gap, tolerance)
            if exact is not None:
                return exact
        Ad = A * d
        solve = _solver(Ad.dot(A.T) + H)
        change, right = -e, r  # what e would have to gain, were s to stay, for each e·s to reach its aim
        for correcting in (False, True):
            dz = solve(Ad.dot(right) + imbalance)
            np.negative(np.multiply(d, dz.dot(A) - right, ds[0]), ds[1])
            np.subtract(change, ratio * ds, de)
            shares = dx / x
            if linear:
                reach_e, reach_s = _reach(shares[0]), _reach(shares[1])
            else:
                reach_e = reach_s = _reach(shares)
            if not correcting:
                shrink = np.vdot(e + reach_e * de, s + reach_s * ds) / gap
                aim = (shrink**3 * gap / (2 * N) - de * ds) / s
                change, right = aim - e, r - aim[0] + aim[1]
        z += reach_e * dz
        e += reach_e * de
        s += reach_s * ds
    if certified is None:
        raise ConvergenceError("least_absolute: the duality gap does not close")
    return certified


def _reach(shares: Matrix) -> float:
    """Return how much of a step dx keeps x positive, given the shares dx/x."""
    return 1 / max(1.0, -shares.item(shares.argmin()) / STEP_SHARE)  # argmin is quicker to call than min


def _crossover(
    A: Matrix, t: Vector, H: Matrix, r: Vector, d: Vector, duality_gap: Gap, tolerance: float
) -> Vector | None:
    """Return the exact minimiser, if it can be told by now which rows it passes through. This saves the last steps.

    A row's weight d grows without bound if its residual is going to zero, and vanishes otherwise. Given those rows and
    the signs of the rest, the optimality conditions are linear.
    """
    M = len(A)
    if len(d) <= M:
        return None
    rows = np.argpartition(d, -M - 1)[-M - 1 :]
    rows = rows[np.argsort(-d[rows])]
    # A linear program passes through M rows. A penalty may leave fewer, which end where d falls most steeply.
    count = (d[rows[:-1]] / d[rows[1:]]).argmax() + 1 if H.any() else M
    rows, u = rows[:count], np.sign(r)
    u[rows] = 0
    system = np.zeros((M + count, M + count))
    system[:M, :M], system[M:, :M] = H, A[:, rows].T
    system[:M, M:] = -system[M:, :M].T
    *_, solution, failed = lapack.dgesv(system, np.concatenate([A @ u, t[rows]]))
    z, u[rows] = solution[:M], solution[M:]
    if failed or not np.abs(solution[M:]).max() <= 1:
        return None
    r = t - z @ A
    return z if duality_gap(r, u, z, A @ u - H @ z) <= _slack(r, tolerance) else None


def _slack(r: Vector, tolerance: float) -> float:
    """Return a share of the total error as it would be without outliers, so that a huge one cannot blur the weights."""
    return tolerance * len(r) * np.partition(np.abs(r), len(r) // 2)[len(r) // 2]


def _solver(G: Matrix) -> Callable[[Vector], np.ndarray]:
    R, failed = lapack.dpotrf(G)
    return (lambda g: np.linalg.lstsq(G, g)[0]) if failed else (lambda g: lapack.dpotrs(R, g)[0])
