"""Newton's method on the elastic net's dual, which has N unknowns however many weights are active.

Where λⱼ > 0, the KKT conditions give the weight from the residual: wⱼ = soft(φⱼᵀr, γⱼ)/λⱼ. The residual minimises

    ½‖r − t‖² + Σ soft(φⱼᵀr, γⱼ)²/2λⱼ,   subject to |φⱼᵀr| ≤ γⱼ wherever λⱼ = 0.

That is quadratic while the active set A and its signs s stay the same, with the Hessian K = I + Σ φⱼφⱼᵀ/λⱼ over A. Its
minimiser is then r = K⁻¹(b − Φ₀w₀), where b = t + Σ φⱼγⱼsⱼ/λⱼ over A, and Φ₀ holds the columns with λⱼ = 0. Their
weights w₀ solve a lasso whose error is measured by K⁻¹.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.optimize import brentq

from .._inputs import Matrix, Vector
from .._numerics import cholesky

STEPS = 200  # a few dozen are usual; the smaller λ is, the more it takes

Lasso = Callable[[Matrix, Vector, Vector], Vector]


def newton_estimates(Phi: Matrix, t: Vector, gamma: Vector, lam: Vector, lasso: Lasso) -> Iterator[Vector]:
    """Yield the weights that each step aims at, for the caller to check. Stop early if rounding prevents progress."""
    smooth = lam > 0
    r = np.zeros(len(t))
    for _ in range(STEPS):
        correlation = r @ Phi
        active = smooth & (np.abs(correlation) >= gamma)
        S, threshold = Phi[:, active], (gamma * np.sign(correlation))[active]
        K = cholesky(np.eye(len(t)) + (S / lam[active]) @ S.T)
        if K is None:
            return
        b, w = t + S @ (threshold / lam[active]), np.zeros(len(lam))
        if not smooth.all():
            w[~smooth] = lasso(K.W.T @ Phi[:, ~smooth], b @ K.W, gamma[~smooth])
        goal = K.solve(b - Phi @ w)
        w[active] = (goal @ S - threshold) / lam[active]
        # Dividing by a small λ magnifies rounding. One step of refinement wins those digits back.
        w[active] += K.solve(t - Phi @ w - goal) @ S / lam[active]
        yield w
        step = goal - r
        length = _best_length(r - t, step, correlation[smooth], (step @ Phi)[smooth], gamma[smooth], lam[smooth])
        if length == 0:
            return
        r = r + length * step


def _best_length(gap: Vector, step: Vector, correlation: Vector, change: Vector, gamma: Vector, lam: Vector) -> float:
    """Return the share of the step that minimises the dual, given r − t, Φᵀr and the step's change to Φᵀr."""

    def slope(length: float) -> float:
        moved = correlation + length * change
        w = (moved - np.clip(moved, -gamma, gamma)) / lam
        return float((gap + length * step) @ step + w @ change)

    if slope(0) >= 0:
        return 0.0
    if slope(1) <= 0:
        return 1.0
    return float(brentq(slope, 0, 1))
