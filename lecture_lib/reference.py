"""The assignments' functions under their course names: the answer key. ``X`` is (n, d); ``x`` and ``y`` are flat."""

import numpy as np
from numpy.typing import ArrayLike

from . import _inputs
from ._inputs import Matrix, Vector
from .bases import periodic_basis, polynomial_basis, rbf_basis, with_bias
from .model import Model, fit
from .solvers.lasso import soft_threshold
from .solvers.least_absolute import least_absolute
from .solvers.least_squares import least_squares
from .solvers.minimax import minimax
from .solvers.ridge import ridge


def leastSquares(X: ArrayLike, y: ArrayLike) -> Model:
    """Fit least squares through the origin."""
    return fit(lambda X: _inputs.matrix(X, "X"), least_squares, X, y)


def leastSquaresBias(X: ArrayLike, y: ArrayLike) -> Model:
    """Fit least squares with a bias."""
    return fit(with_bias, least_squares, X, y)


def polyBasis(x: ArrayLike, deg: int) -> Matrix:
    """Return the columns x⁰, …, x^deg."""
    return polynomial_basis(x, deg)


def leastSquaresBasis(x: ArrayLike, y: ArrayLike, deg: int) -> Model:
    """Fit the least-squares polynomial of that degree."""
    return fit(lambda x: polynomial_basis(x, deg), least_squares, x, y)


def leastSquaresPeriodic(x: ArrayLike, y: ArrayLike) -> Model:
    """Fit least squares on a basis designed for ``data.bases_data``."""
    return fit(lambda x: np.hstack([polynomial_basis(x, 3), periodic_basis(x, 5)]), least_squares, x, y)


def leastSquaresRBF(X: ArrayLike, y: ArrayLike, sigma: ArrayLike, lam: float) -> Model:
    """Fit ridge, with no bias, on Gaussians centred on the training rows.

    ``sigma`` is one width, or one for each row.
    """
    return fit(rbf_basis(X, sigma), ridge, X, y, lam)


def robustRegression(X: ArrayLike, y: ArrayLike) -> Model:
    """Fit a line with the least total absolute error, with a bias."""
    return fit(with_bias, least_absolute, X, y)


def brittleRegression(X: ArrayLike, y: ArrayLike) -> Model:
    """Fit a line with the least maximum absolute error, with a bias."""
    return fit(with_bias, minimax, X, y)


def leastSquaresReg(X: ArrayLike, y: ArrayLike, lam: ArrayLike) -> Model:
    """Fit ridge with a bias, which one ``lam`` penalises like any other weight."""
    return fit(with_bias, ridge, X, y, lam)


def softThreshold(beta: ArrayLike, gamma: float) -> Vector:
    """Return sgn(β)(|β| − γ)⁺, entry by entry."""
    return soft_threshold(beta, gamma)
