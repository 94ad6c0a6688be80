"""Choosing between models by their error on rows that they were not fitted to."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import lapack

from . import _inputs
from ._engines.singular import left_singular
from ._inputs import Seed, Vector
from .bases import gaussian_basis

Rows = NDArray[np.intp]

NEGLIGIBLE_PIVOT = 1e-15  # a kernel matrix has ones on its diagonal, so a smaller pivot is rounding error
LOW_RANK_SHARE = 0.7  # of the rows: above this rank, Woodbury's identity saves little over inverting the matrix
BLOCK_ROWS = 2048  # so many rows of U fit the processor's cache


def shuffled_split(n: int, fraction: float = 0.5, seed: Seed = None) -> tuple[Rows, Rows]:
    """Return the row numbers for training and for validation, which gets ``fraction`` of the ``n`` rows.

    Shapes: gives (n − h,) and (h,), where h = round(n · fraction). Chapter: :doc:`validation`.

    >>> [len(rows) for rows in ll.shuffled_split(10, fraction=0.3, seed=0)]
    [7, 3]
    """
    n = _inputs.whole(n, "n", least=2)
    held_out = round(n * _inputs.number(fraction, "fraction"))
    if not 0 < held_out < n:
        raise ValueError(f"fraction {fraction} of {n} rows leaves one side of the split empty")
    order = _inputs.generator(seed).permutation(n)
    return order[held_out:], order[:held_out]


def k_folds(n: int, k: int = 10, seed: Seed = None) -> list[Rows]:
    """Return the ``n`` row numbers, shuffled and dealt into ``k`` folds whose sizes differ by at most one.

    Shapes: gives ``k`` arrays of about n/k row numbers. Chapter: :doc:`validation`.

    >>> [len(fold) for fold in ll.k_folds(10, k=3, seed=0)]
    [4, 3, 3]
    """
    n, k = _inputs.whole(n, "n"), _inputs.whole(k, "k", least=2)
    if k > n:
        raise ValueError(f"k is {k}, but there are only {n} rows")
    return np.array_split(_inputs.generator(seed).permutation(n), k)


def cross_validate(train: Callable[..., Any], X: ArrayLike, t: ArrayLike, k: int = 10, seed: Seed = None) -> float:
    """Return the mean of (t − y)² over the rows, where y is from the model ``train(X, t)`` fitted without their fold.

    Shapes: ``X`` (N, D) and ``t`` (N,) give one number. Chapter: :doc:`validation`.

    >>> def train(X, t):
    ...     return ll.fit(ll.with_bias, ll.least_squares, X, t)
    >>> round(ll.cross_validate(train, [0, 1, 2], [0, 1, 0], k=3), 6)
    3.0
    """
    flat = np.ndim(X) == 1
    X, t = _inputs.problem(X, t, ("X", "t"))
    X = X[:, 0] if flat else X
    total = 0.0
    for fold in k_folds(len(t), k, seed):
        model = train(np.delete(X, fold, axis=0), np.delete(t, fold))
        if not hasattr(model, "predict"):
            raise ValueError("train must return a model with predict(X), such as `fit` makes")
        _, predictions = _inputs.problem(t[fold], model.predict(X[fold]), ("the fold", "the prediction"))
        total += ((t[fold] - predictions) ** 2).sum()
    return float(total / len(t))


def ridge_leave_one_out(Phi: ArrayLike, t: ArrayLike, lams: ArrayLike) -> Vector:
    """Ridge's leave-one-out mean squared error at each λ > 0, with every weight penalised, from one factorisation.

    Leaving a row out turns its residual r into r/(1 − h), with h from the diagonal of U diag(s²/(s² + λ)) Uᵀ,
    where Φ = U diag(s) Vᵀ.

    Shapes: ``Phi`` (N, M), ``t`` (N,) and ``lams`` (L,) give (L,). Chapter: :doc:`validation`.

    >>> ll.ridge_leave_one_out([[1], [1]], [2, 2], lams=[1, 3]).round(6)
    array([1.  , 2.25])
    """
    Phi, t = _inputs.problem(Phi, t)
    lams = _inputs.positive(lams, "lams")
    N = len(t)
    U, s = left_singular(Phi, float(lams.min()) ** 0.5)
    left = lams / (s[:, None] ** 2 + lams)  # the share of each component that stays in the residual
    z, total = t @ U, np.zeros(len(lams))
    for start in range(0, N, BLOCK_ROWS):
        u, target = U[start : start + BLOCK_ROWS], t[start : start + BLOCK_ROWS]
        r, one_minus_h = u @ (z[:, None] * left), u**2 @ left
        if len(s) < N:
            r += (target - u @ z)[:, None]
            one_minus_h += np.maximum(1 - np.einsum("ij,ij->i", u, u), 0)[:, None]
        r /= one_minus_h
        total += np.einsum("ij,ij->j", r, r)
    return total / N


def rbf_cross_validate(
    X: ArrayLike, t: ArrayLike, widths: ArrayLike, lam: float, k: int = 10, seed: Seed = None
) -> Vector:
    """Return what ``cross_validate`` gives for ridge on ``rbf_basis`` at each width, from one factorisation a width.

    The design matrix K is symmetric, so the weights (K² + λI)⁻¹Kt are the real part of At, with A = (K − i√λ I)⁻¹.
    By the inverse of a block matrix, the residuals of a held-out fold F are then the real part of A_FF⁻¹(At)_F.

    Shapes: ``X`` (N, D), ``t`` (N,) and ``widths`` (L,) give (L,). Chapter: :doc:`validation`.

    >>> x = np.linspace(0, 6, 30)
    >>> errors = ll.rbf_cross_validate(x, np.sin(x), widths=[0.01, 1, 100], lam=1e-3, seed=0)
    >>> int(errors.argmin())
    1
    """
    X, t = _inputs.problem(X, t, ("X", "t"))
    shift, folds = 1j * _inputs.number(lam, "lam") ** 0.5, k_folds(len(t), k, seed)

    def error(width: float) -> float:
        K = gaussian_basis(X, X, width)
        T, order, rank, _ = lapack.dpstrf(K, tol=NEGLIGIBLE_PIVOT)
        if rank < LOW_RANK_SHARE * len(t):
            # K = LLᵀ with few columns, and by Woodbury's identity A is a multiple of I − LB.
            L = np.triu(T[:rank]).T[np.argsort(order)]
            B = np.linalg.solve(L.T @ L - shift * np.eye(rank), L.T)
            At, blocks = t - L @ (B @ t), (np.eye(len(F)) - L[F] @ B[:, F] for F in folds)
        else:
            A = np.linalg.inv(K - shift * np.eye(len(t)))
            At, blocks = A @ t, (A[np.ix_(F, F)] for F in folds)
        return sum((np.linalg.solve(block, At[F]).real ** 2).sum() for block, F in zip(blocks, folds)) / len(t)

    return np.array([error(width) for width in _inputs.positive(widths, "widths")])
