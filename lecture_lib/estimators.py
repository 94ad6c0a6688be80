"""The solvers as scikit-learn regressors. No other module imports scikit-learn.

Each predicts ``X @ coef_ + intercept_``, for ``X`` of shape (N, D). The intercept is never penalised. Errors are sums,
as in the book, so a penalty is not scikit-learn's ``alpha``. It is one number, or one for each feature.

``fit(X, y, sample_weight)`` counts each row as many times as its weight says, so a weight of 2 is the same as two
copies of the row, and 0 leaves it out. A weight need not be whole. Where several fits are equally good, as they can be
for ``LeastAbsolute`` and ``Minimax``, weights and copies may give different ones.

>>> from lecture_lib.estimators import LeastAbsolute
>>> LeastAbsolute().fit([[0], [1], [2], [3], [4]], [1, 3, 50, 7, 9]).predict([[2]]).round(6)
array([5.])
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _inputs, lasso, least_absolute, least_squares, lq_regression, minimax, ridge
from ._inputs import Matrix, Vector, is_float_array
from ._numerics import is_constant
from .solvers.student_t import solve_student_t

__all__ = ["Lasso", "LeastAbsolute", "LeastSquares", "Lq", "Minimax", "Ridge", "StudentT"]


SAMPLE = 30  # rows; enough to see how widely a column spreads
BLOCK_ENTRIES = 2**14  # few enough to stay in the processor's cache
TALLER = 1e8  # a column this much larger than the others has a weight too small to count in a tie


def _centred(rows: Matrix, counts: Vector | None) -> tuple[Matrix, Vector]:
    """Return a constant column beside the rows less a centre, and that centre.

    Centring changes only the free intercept, and keeps it out of the choice between tied weights. But a solver judges
    rounding by a column's size, so one that lies far from zero, such as a year, keeps a little of its distance.
    """
    N = len(rows)
    counts = np.ones(N) if counts is None else counts
    centre = counts @ rows / counts.sum()  # several times quicker than rows.mean(axis=0)
    distance = centre / N**0.5
    far = np.flatnonzero(np.abs(distance) > np.abs(rows[:: 1 + N // SAMPLE] - centre).max(axis=0))
    if not len(far):
        return _less(rows, centre, beside=1), centre
    constant = is_constant(rows[:, far])
    moved = far[~constant]
    centre[moved] -= distance[moved]
    Phi = _less(rows, centre, beside=np.max(TALLER * np.abs(distance[moved]), initial=1))
    Phi[:, 1 + far[constant]] = 0
    return Phi, centre


def _less(rows: Matrix, centre: Vector, beside: float) -> Matrix:
    """Return the rows less the centre, after a column that holds the number ``beside``."""
    N, D = rows.shape
    if rows.flags.f_contiguous:  # as a DataFrame's are
        Phi = np.empty((N, D + 1), order="F")
        Phi[:, 0] = beside
        np.subtract(rows, centre, out=Phi[:, 1:])
        return Phi
    # NumPy subtracts twice as fast from whole blocks as from one short row at a time.
    Phi, shift = np.empty((N, D + 1)), np.empty((min(N, 1 + BLOCK_ENTRIES // D), D + 1))
    shift[:, 0], shift[:, 1:] = -beside, centre
    for start in range(0, N, len(shift)):
        block = Phi[start : start + len(shift)]
        block[:, 1:], block[:, 0] = rows[start : start + len(shift)], 0
        block -= shift[: len(block)]
    return Phi


def _scaled(Phi: Matrix, t: Vector, counts: Vector | None, power: int) -> tuple[Matrix, Vector]:
    """Return the rows and targets, scaled so that each row's loss |r|^power is multiplied by its count."""
    if counts is None:
        return Phi, t
    scale = counts ** (1 / power)
    return Phi * scale[:, None], t * scale


def _is_ready(X: ArrayLike, y: ArrayLike) -> bool:
    """Return whether scikit-learn would hand both back as they are, which takes it longer than a small fit."""
    return is_float_array(X) and is_float_array(y) and X.ndim == 2 and X.size > 0 and y.shape == X.shape[:1]


class _Regressor(RegressorMixin, BaseEstimator, ABC):
    """Each subclass is a dataclass, since scikit-learn wants an ``__init__`` that only stores its arguments."""

    fit_intercept: bool

    @abstractmethod
    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        """Return the weights for the columns of ``Phi``. ``counts`` holds the positive sample weights, if any."""

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        for name in ("coef_", "intercept_"):  # a fit that fails must not leave an earlier one to predict with
            self.__dict__.pop(name, None)
        rows, t, counts = self._checked(X, y, sample_weight)
        if not self.fit_intercept:
            self.intercept_, self.coef_ = 0.0, self._solve(rows, t, counts)
            return self
        Phi, centre = _centred(rows, counts)
        w = self._solve(Phi, t, counts)
        self.intercept_, self.coef_ = float(Phi[0, 0] * w[0] - centre @ w[1:]), w[1:]
        return self

    def predict(self, X: ArrayLike) -> Vector:
        check_is_fitted(self)
        return validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False) @ self.coef_ + self.intercept_

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return R², the share of the variance of ``y`` that the predictions explain."""
        _inputs.check_row_order({"X": X, "y": y, "sample_weight": sample_weight})
        return super().score(X, y, sample_weight)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _checked(
        self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None
    ) -> tuple[Matrix, Vector, Vector | None]:
        """Return dense rows, their targets and their sample weights, without the rows whose weight is zero."""
        _inputs.check_row_order({"X": X, "y": y, "sample_weight": sample_weight})
        rows, t = validate_data(
            self,
            X,
            y,
            skip_check_array=_is_ready(X, y),
            accept_sparse=True,
            dtype=np.float64,
            y_numeric=True,
            ensure_all_finite=False,
        )
        if issparse(rows):
            rows = rows.toarray()
        rows, t = _inputs.problem(rows, t, ("X", "y"))  # finds NaN several times sooner than scikit-learn does
        if sample_weight is None:
            return rows, t, None
        counts = _inputs.row_weights(sample_weight, "sample_weight", len(t))
        kept = slice(None) if counts.all() else counts > 0
        return rows[kept], t[kept], counts[kept]

    def _penalty(self, name: str) -> Vector:
        each = _inputs.penalty(getattr(self, name), name, self.n_features_in_)
        return np.concatenate([[0], each]) if self.fit_intercept else each


@dataclass(repr=False, eq=False)
class LeastSquares(_Regressor):
    """Minimise ½‖r‖², where r holds the residuals. Chapter: :doc:`least_squares`."""

    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return least_squares(*_scaled(Phi, t, counts, power=2))


@dataclass(repr=False, eq=False)
class Ridge(_Regressor):
    """Minimise ½‖r‖² + ½Σλⱼwⱼ². Chapter: :doc:`ridge`."""

    lam: ArrayLike = 1.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return ridge(*_scaled(Phi, t, counts, power=2), self._penalty("lam"))


@dataclass(repr=False, eq=False)
class Lasso(_Regressor):
    """Minimise ½‖r‖² + Σγⱼ|wⱼ|. Chapter: :doc:`lasso`."""

    gamma: ArrayLike = 1.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return lasso(*_scaled(Phi, t, counts, power=2), self._penalty("gamma"))


@dataclass(repr=False, eq=False)
class Lq(_Regressor):
    """Minimise ½‖r‖² + ½Σλⱼ|wⱼ|^q. Chapter: :doc:`ridge`."""

    lam: ArrayLike = 1.0
    q: float = 1.5
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return lq_regression(*_scaled(Phi, t, counts, power=2), self._penalty("lam"), self.q)


@dataclass(repr=False, eq=False)
class LeastAbsolute(_Regressor):
    """Minimise ‖r‖₁ + ½Σλⱼwⱼ². Chapter: :doc:`robust`."""

    lam: ArrayLike = 0.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return least_absolute(*_scaled(Phi, t, counts, power=1), self._penalty("lam"))


@dataclass(repr=False, eq=False)
class Minimax(_Regressor):
    """Minimise ‖r‖∞, which copies of a row do not change: all positive weights count alike. Chapter: :doc:`robust`."""

    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return minimax(Phi, t)


@dataclass(repr=False, eq=False)
class StudentT(_Regressor):
    """Minimise the objective of ``student_t``, locally. Scale the targets to noise near 1. Chapter: :doc:`map`."""

    lam: ArrayLike = 0.0
    nu: float = 4.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector, counts: Vector | None) -> Vector:
        return solve_student_t(Phi, t, self._penalty("lam"), _inputs.number(self.nu, "nu"), counts)
