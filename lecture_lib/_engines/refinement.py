"""Iterative refinement of the normal equations: solve again for the gradient that rounding left over.

Björck, "Stability analysis of the method of seminormal equations for linear least squares problems", Linear Algebra
and its Applications 88/89, 1987.
"""

import numpy as np
from scipy.linalg.blas import dasum, idamax

from .._inputs import Matrix, Vector
from .._numerics import EPS, TALL, Factor, row_blocks
from .exact_gradient import exact_gradient

# The first solve loses about the square of the condition number.
NO_STEP_CONDITION = 20  # 13 digits are right already, so a tall Φ is not worth reading again
ONE_STEP_CONDITION = 100  # one step in working precision wins back what was lost
WANTED_ACCURACY = 1e-13  # relative, in each weight
NEGLIGIBLE = 1e-20  # an error this small beside the fit does not reach the digits of even a small weight
TINY = np.finfo(float).tiny
MAX_STEPS = 20  # two or three are usual; the steps also end when they stop halving


def refine(F: Factor, w: Vector, Phi: Matrix, t: Vector, lam: Vector | None = None) -> Vector:
    """Improve w, a solution of (ΦᵀΦ + Λ)w = Φᵀt from the factor F, in place."""
    if F.condition < ONE_STEP_CONDITION:
        blocks = row_blocks(Phi)
        if len(t) < TALL or F.condition > NO_STEP_CONDITION:
            descent = np.zeros(len(w)) if lam is None else -lam * w
            for rows in blocks:  # forming ΦᵀΦ has left the first rows in the cache
                block = Phi[rows]
                r = t[rows] - block @ w
                descent += r @ block
            w += F.solve(descent)
        else:
            r = t[blocks[0]] - Phi[blocks[0]] @ w
        if lam is not None or not _needs_extra_precision(F, w, t[blocks[0]], r):  # one block is sample enough
            return w

    last, left_over = np.inf, min(10 * EPS * F.condition**2, 1)  # the share of an error that one step may leave
    for _ in range(MAX_STEPS):
        step = (exact_gradient(Phi, t, w) - (0 if lam is None else lam * w)) @ F.W
        w += F.W @ step
        size = np.abs(step).max(initial=0)
        if size * left_over * F.condition <= NEGLIGIBLE * np.abs(F.R @ w).max(initial=0) or size > last / 2:
            break
        last = size
    return w


def _needs_extra_precision(F: Factor, w: Vector, t: Vector, r: Vector) -> bool:
    """Return whether the residual's rounding reaches the 13th digit of a weight, or of its standard error if larger."""
    if len(t) < len(w):
        return True
    rounding = EPS * abs(t.item(idamax(t)))
    if rounding <= WANTED_ACCURACY * dasum(r) / len(r):  # as it is on any noisy data
        return False
    errors = np.abs(F.W).sum(axis=1) + TINY  # a column of zeros has no error
    return bool(rounding > WANTED_ACCURACY * (np.abs(w) / errors).min())
