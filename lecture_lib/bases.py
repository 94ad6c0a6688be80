"""Basis functions: from inputs to a design matrix with a row for each input. A flat input is one feature."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist

from . import _inputs
from ._columns import columns_of, in_order
from ._inputs import Matrix
from ._numerics import is_constant, row_blocks

Basis = Callable[[ArrayLike], Matrix]

MANY_FEATURES = 8  # with fewer, a matrix product is no quicker than subtracting each centre
MANY_PRODUCTS = 100_000  # nor is it with fewer multiplications than this
MAX_CANCELLATION = 8  # the largest ‖μ‖²/2s² at which expanding the square costs only about one digit
BLOCK_ENTRIES = 2**15  # of X at a time, so that they and their columns stay in the processor's cache


def with_bias(X: ArrayLike) -> Matrix:
    """Return ``X`` with the column φ₀ = 1 in front.

    Shapes: ``X`` (N, D) gives (N, D + 1). Chapter: :doc:`bases`.

    >>> ll.with_bias([2, 3]).tolist()
    [[1.0, 2.0], [1.0, 3.0]]
    """
    X = _inputs.matrix(X, "X")
    Phi = np.empty((len(X), X.shape[1] + 1))
    Phi[:, 0], Phi[:, 1:] = 1, X
    return Phi


def polynomial_basis(x: ArrayLike, degree: int) -> Matrix:
    """Return the columns x⁰, x¹, …, x^degree.

    Shapes: ``x`` (N,) gives (N, degree + 1). Chapter: :doc:`bases`.

    >>> ll.polynomial_basis([2], degree=3)
    array([[1., 2., 4., 8.]])
    """
    x, degree = _inputs.vector(x, "x"), _inputs.whole(degree, "degree")
    powers = np.empty((degree + 1, len(x)))
    powers[0] = 1
    for lower, higher in pairwise(powers):
        np.multiply(lower, x, higher)
    return powers.T


def gaussian_basis(X: ArrayLike, centers: ArrayLike, width: ArrayLike) -> Matrix:
    """Return the columns exp(−‖x − μⱼ‖²/2s²), one for each row μⱼ of ``centers``.

    The width s may be one for each centre.

    Shapes: ``X`` (N, D) and ``centers`` (M, D) give (N, M). Chapter: :doc:`bases`.

    >>> ll.gaussian_basis([0], centers=[0, 1], width=1).round(3)
    array([[1.   , 0.607]])
    """
    X, centers = _inputs.matrix(X, "X"), _inputs.matrix(centers, "centers")
    if X.shape[1] != centers.shape[1]:
        raise ValueError(f"X has {X.shape[1]} features but centers has {centers.shape[1]}")
    width = _inputs.positive(width, "width")
    if len(width) not in (1, len(centers)):
        raise ValueError(f"width must be one number or {len(centers)}, one for each centre, not {len(width)}")
    rate = 0.5 / (width[0] if len(width) == 1 else width) ** 2
    if len(width) == 1 and X.shape[1] >= MANY_FEATURES and X.size * len(centers) >= MANY_PRODUCTS:
        offsets = rate * np.vecdot(centers, centers)
        if offsets.max() <= MAX_CANCELLATION:  # ‖x − μ‖² = ‖x‖² − 2μᵀx + ‖μ‖², by matrix products
            Phi, rates = np.empty((len(centers), len(X))), np.full(X.shape[1], rate)
            for rows in row_blocks(X, BLOCK_ENTRIES):
                exponents = (2 * rate * centers).dot(X[rows].T)
                exponents -= np.square(X[rows]).dot(rates)
                exponents -= offsets[:, None]
                np.exp(exponents, Phi[:, rows])
            return Phi.T
    # Both cdist and NumPy are quickest along the longer side.
    Phi = cdist(centers, X, "sqeuclidean").T if len(X) > len(centers) else cdist(X, centers, "sqeuclidean")
    Phi *= -rate
    return np.exp(Phi, Phi)


def rbf_basis(X_train: ArrayLike, width: ArrayLike) -> Basis:
    """Return the basis of Gaussians exp(−‖x − xⱼ‖²/2s²) centred on the training rows xⱼ, as a function of new rows.

    Shapes: ``X_train`` (N, D) gives a function from (K, D) to (K, N). Chapter: :doc:`validation`.

    >>> ll.rbf_basis([0, 1], width=1)([1]).round(3)
    array([[0.607, 1.   ]])
    """
    columns, centers = columns_of(X_train), _inputs.matrix(X_train, "X_train").copy()
    return lambda X: gaussian_basis(in_order(X, columns), centers, width)


def sigmoid_basis(x: ArrayLike, centers: ArrayLike, scale: float) -> Matrix:
    """Return the columns sig((x − μⱼ)/s), where sig(a) = 1/(1 + e⁻ᵃ).

    Shapes: ``x`` (N,) and ``centers`` (M,) give (N, M). Chapter: :doc:`bases`.

    >>> ll.sigmoid_basis([0], centers=[0, 1], scale=1).round(3)
    array([[0.5  , 0.269]])
    """
    Phi = _inputs.vector(centers, "centers")[:, None] - _inputs.vector(x, "x")
    Phi /= _inputs.number(scale, "scale")
    np.exp(np.minimum(Phi, 709, out=Phi), out=Phi)  # e⁷¹⁰ overflows
    Phi += 1
    return np.reciprocal(Phi, out=Phi).T


def periodic_basis(x: ArrayLike, frequencies: ArrayLike) -> Matrix:
    """Return the columns sin ω₁x, cos ω₁x, sin ω₂x, cos ω₂x, …, for angular frequencies ω.

    Shapes: ``x`` (N,) and ``frequencies`` (K,) give (N, 2K). Chapter: :doc:`bases`.

    >>> ll.periodic_basis([0], frequencies=[1, 2])
    array([[0., 1., 0., 1.]])
    """
    angles = _inputs.vector(frequencies, "frequencies")[:, None] * _inputs.vector(x, "x")
    Phi = np.empty((2 * len(angles), angles.shape[1]))
    np.sin(angles, out=Phi[0::2])
    np.cos(angles, out=Phi[1::2])
    return Phi.T


def standardizer(X_train: ArrayLike) -> Basis:
    """Return the function x ↦ (x − mean)/deviation, with the training rows' mean and deviation, column by column.

    The deviation divides by N. A constant column is centred and not scaled.

    Shapes: ``X_train`` (N, D) gives a function from (K, D) to (K, D). Chapter: :doc:`bases`.

    >>> ll.standardizer([1, 3])([5])
    array([[3.]])
    """
    columns, X_train = columns_of(X_train), _inputs.matrix(X_train, "X_train")
    shifted = X_train - X_train[0]  # exactly zero in a constant column, whose mean might otherwise round
    mean, deviation = X_train[0] + shifted.mean(axis=0), shifted.std(axis=0)
    deviation[is_constant(X_train) | (deviation == 0)] = 1

    def standardize(X: ArrayLike) -> Matrix:
        X = _inputs.matrix(in_order(X, columns), "X")
        if X.shape[1] != len(mean):
            raise ValueError(f"X has {X.shape[1]} features but X_train had {len(mean)}")
        return (X - mean) / deviation

    return standardize
