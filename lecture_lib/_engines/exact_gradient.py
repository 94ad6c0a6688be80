"""The gradient of least squares in about twice the working precision, from ordinary matrix products.

Numbers below 1 that are rounded to a grid of 2⁻ᵇ multiply without error, and n such products add without error if
2b + log₂n ≤ 53. So each factor is cut into two such slices and a remainder that is too small for its errors to matter
(the splitting of Ozaki, Ogita, Oishi and Rump, Numerical Algorithms 59, 2012).
"""

import numpy as np

from .._inputs import Matrix, Vector
from .._numerics import power_of_two

ROWS = 2048  # at a time: few enough to leave each slice many bits, and to keep all three in the cache


def exact_gradient(Phi: Matrix, t: Vector, w: Vector) -> Vector:
    """Return Φᵀ(t − Φw)."""
    bits = (52 - max(min(len(t), ROWS), len(w)).bit_length()) // 2

    def products(v: Vector, parts: list[Matrix]) -> Matrix:
        """Return rows that add up to v times the sum of the parts."""
        size = power_of_two(np.abs(v).max())
        pieces = np.array(_slices(v / size, bits)) * size
        return np.vstack([pieces @ part for part in parts])

    terms: list[Vector] = []
    for start in range(0, len(t), ROWS):
        block = np.array(Phi[start : start + ROWS], order="F")
        scale = power_of_two(np.abs(block).max(axis=0))
        block /= scale
        slices = _slices(block, bits)
        r, r_error = _add([t[start : start + ROWS], *products(-w * scale, [part.T for part in slices])])
        terms += [part * scale for part in _add([*products(r, slices), r_error @ slices[0] + r_error @ slices[1]])]
    return _add(terms)[0]


def _slices(a: np.ndarray, bits: int) -> list[np.ndarray]:
    """Return three arrays that add up to ``a``, which is overwritten."""
    parts = []
    for shift in (1.5 * 2.0 ** (52 - bits), 1.5 * 2.0 ** (52 - 2 * bits)):
        part = a + shift
        part -= shift
        a -= part
        parts.append(part)
    return [*parts, a]


def _add(terms: list[Vector]) -> tuple[Vector, Vector]:
    """Return the rounded sum, and what the rounding lost (Knuth's two-sum)."""
    total, lost = terms[0], np.zeros_like(terms[0])
    for term in terms[1:]:
        new = total + term
        kept = new - total
        lost += (total - (new - kept)) + (term - kept)
        total = new
    new = total + lost
    return new, lost - (new - total)
