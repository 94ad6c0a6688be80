"""The λ at which ridge's weights have a given length, by a safeguarded Newton method on the secular equation.

Moré and Sorensen (1983), "Computing a trust region step", SIAM Journal on Scientific and Statistical Computing 4.
"""

from collections.abc import Callable

import numpy as np

from .._inputs import Matrix, Vector
from .._numerics import ConvergenceError, factor, row_space

LENGTH_TOLERANCE = 1e-11  # relative; a little above the rounding of a well-conditioned solve
BRACKET_TOLERANCE = 1e-13  # relative; ends the search where ‖w‖ is too noisy to meet the other
LARGEST_CUT = 1000  # of λ in one step, where Newton's step leaves the bracket
STEPS = 300  # enough for such cuts to cross the whole range of a float


def ridge_of_length(
    R: Matrix, c: Vector, eta: float, ridge: Callable[[Matrix, Vector, Vector], Vector]
) -> tuple[Vector, float]:
    """Return w = ridge(R, c, λ) with ‖w‖² = η, and that λ. The least-squares weights must be longer than this."""
    V, L, order = row_space(R)  # w = Vu, which leaves at most N unknowns
    c = c[order]
    # 1/‖w(λ)‖ is increasing, concave and nearly linear, so Newton's method soon finds where it is 1/√η.
    low, high = 0.0, float(np.linalg.norm(c @ L) / eta**0.5)
    lam = high
    for _ in range(STEPS):
        lams = np.full(L.shape[1], lam)
        u = ridge(L, c, lams)
        ratio = float(u @ u / eta) ** 0.5
        if abs(ratio - 1) < LENGTH_TOLERANCE or high - low < BRACKET_TOLERANCE * high:
            return V @ u / max(ratio, 1), lam
        low, high = (lam, high) if ratio > 1 else (low, lam)
        lam += (ratio - 1) * float(u @ u / (u @ factor(L, lams).solve(u)))
        if not low < lam < high:
            lam = max((low * high) ** 0.5, high / LARGEST_CUT)
    raise ConvergenceError("ridge_budget: no lam meets the budget")
