"""A rough, quick answer to a wide lasso with many active weights, for an exact method to finish.

FISTA, where the problem is well conditioned: Beck and Teboulle (2009), "A fast iterative shrinkage-thresholding
algorithm for linear inverse problems", SIAM Journal on Imaging Sciences 2.

Otherwise ADMM: Boyd and others (2011), "Distributed optimization and statistical learning via the alternating direction
method of multipliers", sections 3.4.3 and 6.4. It costs a factorisation, but a factor that all the columns share does
not slow it.

Both run in single precision on a working set, while γ is lowered in stages.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack

from .._inputs import Matrix, Vector

Single = NDArray[np.float32]

# These are tuned on benchmarks/solvers.py. They change the time taken, and never the lasso's answer.
SHRINK = 0.3  # of γ, each round
GROWTH = 1.15  # the working set's size over the number of active weights
SPARE = 140  # further columns in the working set
ROUNDS = 16
STEPS = 10  # in a round that only chooses the next working set
FINAL_STEPS = 40  # in a round at the γ asked for
FEW_MISSED = 8  # so few columns are cheaper to add exactly than by another round
CROWDED = 0.75  # active weights per row, beyond which their Gram matrix is too ill-conditioned for FISTA
SHARED_FACTOR = 10  # an eigenvalue above this is too large for FISTA; N independent columns have at most about 4
POWER_STEPS = 4
MARGIN = 1.15  # so few steps of the power method fall short of the largest eigenvalue
MOMENTUM = 0.8  # a cap, which does the work of restarts
RELAXATION = 1.8  # Boyd and others suggest 1.5 to 1.8
RHO = 0.14  # ADMM's penalty over the mean of the Gram matrix's eigenvalues, the largest apart
LEAST_RHO = 1e-3  # keeps G + ρI positive definite in single precision


def approximate(R: Matrix, c: Vector, gamma: Vector, norms: Vector, w: Vector, correlation: Vector) -> Vector:
    """Return weights with nearly the lasso's signs, starting from ``w``, at which Rᵀr is ``correlation``."""
    size = float(c @ c) ** 0.5
    usable = np.flatnonzero(norms)
    level = float(np.max(np.abs(correlation) / gamma))
    for _ in range(ROUNDS):
        level = max(1.0, SHRINK * level)
        distance = (level * gamma - np.abs(correlation))[usable] / norms[usable]
        distance[w[usable] != 0] = -np.inf
        active = min(len(c), int(np.count_nonzero(w)))
        count = min(len(usable), SPARE + int(GROWTH * active))
        chosen = np.sort(usable[np.argpartition(distance, count - 1)[:count]])
        units = norms[chosen]
        S = np.empty((len(c), count), np.float32, order="F")
        np.multiply(R[:, chosen], 1 / units, out=S, casting="same_kind")
        v = _improve(
            S,
            (c / size).astype(np.float32),
            np.minimum(level * gamma[chosen] / (units * size), 1).astype(np.float32),
            (w[chosen] * units / size).astype(np.float32),
            FINAL_STEPS if level == 1 else STEPS,
        )
        w = np.zeros(len(w))
        w[chosen] = v * (size / units)
        correlation = (c - size * (S @ v).astype(float)) @ R
        missed = np.abs(correlation) > gamma
        missed[chosen] = False
        if level == 1 and np.count_nonzero(missed) <= FEW_MISSED:
            break
    return w


def _improve(S: Single, c: Single, gamma: Single, w: Single, steps: int) -> Single:
    """Take steps from ``w``, on columns of length 1, by the method that suits them."""
    leading = S[:, 0] + c
    for _ in range(POWER_STEPS):
        leading = S @ (leading @ S)
        leading /= np.linalg.norm(leading) + np.finfo(np.float32).tiny
    largest = max(1.0, float(np.sum((leading @ S) ** 2)))
    if largest < SHARED_FACTOR and np.count_nonzero(w) < CROWDED * len(c):
        v = _fista(S, c, gamma, w, steps, 1 / (MARGIN * largest))
        if np.linalg.norm(c - S @ v) < np.linalg.norm(c):  # otherwise its steps were too long
            return v
    return _admm(S, c, gamma, w, steps, max(LEAST_RHO, RHO * (1 - largest / len(w))))


def _fista(S: Single, c: Single, gamma: Single, w: Single, steps: int, rate: float) -> Single:
    """Soft-threshold a gradient step, taken from a point a little ahead of the weights."""
    high, low, ahead = rate * gamma, -rate * gamma, w
    for k in range(steps):
        y = ahead + rate * ((c - S @ ahead) @ S)
        last, w = w, y - np.minimum(np.maximum(y, low), high)
        ahead = w + min(MOMENTUM, (k + 1) / (k + 3)) * (w - last)
    return w


def _admm(S: Single, c: Single, gamma: Single, w: Single, steps: int, rho: float) -> Single:
    """Alternate a ridge solve with a soft threshold. The one iterate y is the weights plus the scaled multipliers u."""
    G = blas.ssyrk(1.0, S, trans=1)
    np.fill_diagonal(G, 1 + rho)
    U, failed = lapack.spotrf(G, overwrite_a=True)
    if failed:
        return w
    high, low = gamma / rho, -gamma / rho
    y = w + np.clip((c - S @ w) @ S / rho, low, high)
    correlation = c @ S
    for _ in range(steps):
        u = np.minimum(np.maximum(y, low), high)
        w = y - u
        ridge = blas.strsv(U, blas.strsv(U, correlation + rho * (w - u), trans=1))
        y += RELAXATION * (ridge - w)
    return y - np.clip(y, low, high)
