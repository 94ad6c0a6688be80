"""Singular values and left singular vectors, by the quickest method that is accurate enough.

Where the columns differ widely in size, only Jacobi's method finds the small values: Drmač and Veselić, "New fast and
accurate Jacobi SVD algorithm", SIAM Journal on Matrix Analysis and Applications 29, 2008.
"""

import numpy as np
from scipy.linalg import lapack

from .._inputs import Matrix, Vector
from .._numerics import EPS, ConvergenceError, gram_factor

GRAM_CONDITION = 100  # going through ΦᵀΦ or ΦΦᵀ loses the square of this
ACCURACY = 1e-8  # relative, in the smallest value that matters
PIVOT_ROWS_AND_COLUMNS = 2  # dgejsv's JOBA = "F"


def left_singular(Phi: Matrix, negligible: float) -> tuple[Matrix, Vector]:
    """Return U and s in Φ = U diag(s) Vᵀ. Values below ``negligible`` need not be accurate."""
    N, M = Phi.shape
    F = gram_factor(Phi if N > M else Phi.T) if max(N, M) > 2 * min(N, M) else None
    if F is None or F.condition >= GRAM_CONDITION:
        return _svd(Phi, negligible)
    if N < M:
        return _svd(F.R.T, negligible)
    rotation, s = _svd(F.R, negligible)
    return Phi @ (F.W @ rotation), s


def _svd(A: Matrix, negligible: float) -> tuple[Matrix, Vector]:
    U, s, _ = np.linalg.svd(A, full_matrices=False)
    if EPS * s[0] <= ACCURACY * max(s[-1], negligible):
        return U, s
    is_tall = len(A) >= A.shape[1]
    scaled, left, right, work, _, failed = lapack.dgejsv(A if is_tall else A.T, joba=PIVOT_ROWS_AND_COLUMNS)
    if failed:
        raise ConvergenceError("the singular values do not converge")
    return left if is_tall else right, scaled * (work[0] / work[1])
