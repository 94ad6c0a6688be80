"""How sure the weights are, under Gaussian noise and a Gaussian prior."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from . import _inputs
from ._columns import Columns, columns_of, in_order
from ._inputs import Matrix, Vector
from ._numerics import column_norms, gram_factor
from .solvers.least_squares import GRAM_CONDITION
from .solvers.ridge import ridge

DEPENDENT = 1e13  # so large an entry of R⁻¹ comes from rounding error, once the columns have length 1
NO_FREEDOM = 1e-9  # fewer degrees of freedom than this are rounding error too
PANEL = 16  # columns that QR takes at a time; this changes only its speed


@dataclass(frozen=True, eq=False)
class Posterior:
    """The distribution N(w, S) of the weights. ``root`` is (M, M), and S is ``root`` times its transpose."""

    w: Vector
    root: Matrix
    noise_variance: float
    columns: Columns = None  # if it was fitted to a DataFrame

    @property
    def covariance(self) -> Matrix:
        """Return S = σ²(ΦᵀΦ + Λ)⁻¹, of shape (M, M)."""
        return self.root @ self.root.T

    def predictive_variance(self, Phi: ArrayLike) -> Vector:
        """Return σ² + φᵀSφ, the variance of a new target, for each row φ of ``Phi``."""
        Phi = _inputs.matrix(in_order(Phi, self.columns), "Phi")
        if Phi.shape[1] != len(self.w):
            raise ValueError(f"Phi has {Phi.shape[1]} columns but there are {len(self.w)} weights")
        return self.noise_variance + np.sum((Phi @ self.root) ** 2, axis=1)


def gaussian_posterior(
    Phi: ArrayLike, t: ArrayLike, lam: ArrayLike = 0, noise_variance: float | None = None
) -> Posterior:
    """Return the weights' posterior N(w, σ²(ΦᵀΦ + Λ)⁻¹), with ridge's w, for noise N(0, σ²) and priors N(0, σ²/λⱼ).

    λ = 0 is a flat prior, and gives the usual standard errors. Without ``noise_variance``, σ² is estimated as
    ‖t − Φw‖²/(N − tr H), where H is the hat matrix.

    Shapes: ``Phi`` (N, M) and ``t`` (N,) give a ``Posterior`` over (M,). Chapter: :doc:`map`.

    >>> posterior = ll.gaussian_posterior([1, 1, 1, 1], [1, 2, 4, 5], noise_variance=2)
    >>> posterior.w, posterior.covariance, posterior.predictive_variance([1])
    (array([3.]), array([[0.5]]), array([2.5]))
    """
    columns = columns_of(Phi)
    Phi, t = _inputs.problem(Phi, t)
    lam = _inputs.penalty(lam, "lam", Phi.shape[1])
    w = ridge(Phi, t, lam)

    root = _inverse_root(Phi, lam)
    if noise_variance is None:
        freedom = len(t) - len(w) + lam @ column_norms(root.T) ** 2  # since tr H = M − tr Λ(ΦᵀΦ + Λ)⁻¹
        if freedom < NO_FREEDOM:
            raise ValueError("the fit passes through every row, so it says nothing of the noise. Give noise_variance")
        variance = float(np.sum((t - Phi @ w) ** 2) / freedom)
    else:
        variance = _inputs.number(noise_variance, "noise_variance")
    root *= np.sqrt(variance)
    return Posterior(w, root, variance, columns)


def _inverse_root(Phi: Matrix, lam: Vector) -> Matrix:
    """Return R⁻¹, where RᵀR = ΦᵀΦ + Λ and R is triangular."""
    N, M = Phi.shape
    F = gram_factor(Phi, lam) if N >= M else None
    if F is not None and F.condition < GRAM_CONDITION:
        return F.W
    # QR of √Λ on top of Φ keeps the digits that forming ΦᵀΦ would lose. LAPACK makes use of the zeros in √Λ.
    lengths = np.sqrt(column_norms(Phi) ** 2 + lam)
    lengths[lengths == 0] = 1
    top, bottom = np.diag(np.sqrt(lam) / lengths).T, np.divide(Phi, lengths, order="F")
    R, *_ = lapack.dtpqrt(0, min(M, PANEL), top, bottom, overwrite_a=True, overwrite_b=True)
    inverse, is_singular = lapack.dtrtri(R, overwrite_c=True)
    if is_singular or not max(inverse.max(), -inverse.min()) < DEPENDENT:
        raise ValueError("the columns of Phi that have lam = 0 are dependent, so their weights have no distribution")
    inverse /= lengths[:, None]
    return inverse
