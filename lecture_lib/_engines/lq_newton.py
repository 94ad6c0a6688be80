"""Damped Newton's method for an Lq penalty with q > 1, in its proximal form below q = 2.

Lee, Sun and Saunders, "Proximal Newton-type methods for minimizing composite functions", SIAM Journal on
Optimization 24, 2014.
"""

from collections.abc import Callable

import numpy as np

from .._inputs import Matrix, Vector
from .._numerics import (
    EPS,
    ConvergenceError,
    column_norms,
    gram_factor,
    normal_system,
    penalty_rows,
)
from .refinement import ONE_STEP_CONDITION, refine
from .row_space import through_row_space

Gap = Callable[[Vector, Vector, Vector, float], float]
Lasso = Callable[[Matrix, Vector, Vector], Vector]

# These four are shares of the objective.
SMALL_GAIN = 1e-6  # until a step gains less, the gap is not worth computing
GAP = 1e-14  # nearly all the digits that there are
STALLED_GAIN = 1e-12  # a step that gains less has met rounding
STALLED_GAP = 1e-9  # accepted after such a step, since near q = 1 the gap magnifies rounding
TINY = 1e-150  # stands in for zero in a divisor; its square is still a double
MAX_STEPS = 1000  # only a guard against an endless loop
MAX_HALVINGS = 40  # leaves 1e-12 of a step


def newton(R: Matrix, c: Vector, gamma: Vector, q: float, duality_gap: Gap, solve_lasso: Lasso) -> Vector:
    """Run Newton's method on ½‖c − Rw‖² + Σγⱼ|wⱼ|^q, until the duality gap closes.

    Below q = 2 the penalty is expanded in |w|, not in w. That keeps the near-kink at 0, which a parabola would step
    over.
    """
    penalised, norms, size = gamma > 0, column_norms(R) + TINY, (c @ c) ** 0.5

    def objective(w: Vector) -> float:
        r = c - R @ w
        return float(r @ r / 2 + gamma @ np.abs(w * penalised) ** q)

    def balance(correlation: Vector) -> Vector:
        """Return the size of weight at which the penalty's slope equals this correlation with the residual."""
        return np.where(penalised, (np.abs(correlation) / (q * gamma)) ** (1 / (q - 1)), 0)

    limit = (size**2 / 2 / gamma) ** (1 / q)  # no weight can cost more than the whole objective at w = 0
    w = np.fmax(np.fmin(_shifted_ridge(R, c, 2 * gamma, 0 * gamma), limit), -limit)
    value, gain, least = objective(w), np.inf, EPS**2 * np.fmin(size / norms, limit) + TINY
    for _ in range(MAX_STEPS):
        correlation, a, signs = (c - R @ w) @ R, np.abs(w), np.sign(w)
        noise = 8 * EPS * (size + a @ norms)
        floor = noise * (noise + (2 * value) ** 0.5)
        if gain <= SMALL_GAIN * value + floor:
            descent = correlation - q * gamma * signs * (a * penalised) ** (q - 1)
            explained = np.clip(descent, -noise * norms, noise * norms)  # by rounding
            gap = duality_gap(w[penalised], (correlation - explained)[penalised], gamma[penalised], q)
            tolerance = STALLED_GAP if gain <= STALLED_GAIN * value + floor else GAP
            if gap <= tolerance * value + floor:
                return w

        if not w.all():  # expand a zero weight about where the data would put it
            a = np.where(w == 0, np.fmin(balance(correlation), np.fmin(np.abs(correlation) / norms**2, limit)), a)
            signs = np.where(w == 0, np.sign(correlation), signs)
        a = np.where(penalised, np.maximum(a, least), 1)
        curvature, vertex = q * (q - 1) * gamma * a ** (q - 2), signs * a * penalised * (q - 2) / (q - 1)
        v, kept = _shifted_ridge(R, c, curvature, vertex), np.ones(len(w), bool)
        while q < 2:  # hold at zero the weights that cross it
            crossed = penalised & (v * signs < 0)
            if not crossed.any():
                break
            kept &= ~crossed
            v[crossed] = 0
            if kept.any():
                v[kept] = _shifted_ridge(R[:, kept], c, curvature[kept], vertex[kept])
        new = objective(v)
        if q < 2 and not new < value - floor:  # the quick guess has failed: minimise the expansion exactly
            rows = penalty_rows(curvature)
            v = solve_lasso(np.vstack([R, rows]), np.r_[c, np.zeros(len(rows))], (2 - q) / (q - 1) * curvature * a)
            new = objective(v)
        for _ in range(MAX_HALVINGS):
            if new <= value + floor:
                break
            v = (v + w) / 2
            new = objective(v)
        w, value, gain = v, new, value - new
    raise ConvergenceError("lq_regression: the duality gap does not close")


def _shifted_ridge(R: Matrix, c: Vector, lam: Vector, vertex: Vector) -> Vector:
    """Minimise ½‖c − Rw‖² + ½Σλⱼ(wⱼ − vertexⱼ)²."""
    c = c - R @ vertex
    F = gram_factor(R, lam) if R.shape[1] <= len(R) else None
    if F is not None and F.condition < ONE_STEP_CONDITION:  # Newton's next step is the refinement
        return vertex + F.solve(c @ R)
    return vertex + through_row_space(_refined_ridge, R, c, lam)


def _refined_ridge(R: Matrix, c: Vector, lam: Vector) -> Vector:
    F, right = normal_system(R, c, lam)
    return refine(F, F.solve(right), R, c, lam)
