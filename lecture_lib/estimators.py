"""The solvers as scikit-learn regressors. No other module imports scikit-learn.

Each predicts ``X @ coef_ + intercept_``, for ``X`` of shape (N, D). The intercept is never penalised. Errors are sums,
as in the book, so a penalty is not scikit-learn's ``alpha``. It is one number, or one for each feature.

>>> from lecture_lib.estimators import LeastAbsolute
>>> LeastAbsolute().fit([[0], [1], [2], [3], [4]], [1, 3, 50, 7, 9]).predict([[2]]).round(6)
array([5.])
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from . import _inputs, lasso, least_absolute, least_squares, lq_regression, minimax, ridge, student_t
from ._inputs import Matrix, Vector
from ._numerics import is_constant

__all__ = ["Lasso", "LeastAbsolute", "LeastSquares", "Lq", "Minimax", "Ridge", "StudentT"]


SAMPLE = 1000  # rows; enough to see how widely a column spreads
TALLER = 1e8  # a column this much larger than the others has a weight too small to count in a tie


def _centred(rows: Matrix) -> tuple[Matrix, Vector]:
    """Return a constant column beside the rows less a centre, and that centre.

    Centring changes only the free intercept, and keeps it out of the choice between tied weights. But a solver judges
    rounding by a column's size, so one that lies far from zero, such as a year, keeps a little of its distance.
    """
    N = len(rows)
    centre = np.ones(N) @ rows / N  # several times quicker than rows.mean(axis=0)
    Phi = np.empty((N, len(centre) + 1))
    Phi[:, 0] = 1
    np.subtract(rows, centre, out=Phi[:, 1:])
    distance = centre / N**0.5
    far = np.flatnonzero(np.abs(distance) > np.abs(Phi[:: 1 + N // SAMPLE, 1:]).max(axis=0))
    for j in far:
        if is_constant(rows[:, j]):
            Phi[:, j + 1] = 0
        else:
            centre[j] -= distance[j]
            Phi[:, j + 1] = rows[:, j] - centre[j]
            Phi[:, 0] = max(Phi[0, 0], TALLER * abs(distance[j]))
    return Phi, centre


class _Regressor(RegressorMixin, BaseEstimator, ABC):
    """Each subclass is a dataclass, since scikit-learn wants an ``__init__`` that only stores its arguments."""

    fit_intercept: bool

    @abstractmethod
    def _solve(self, Phi: Matrix, t: Vector) -> Vector: ...

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_all_finite=False)
        rows, t = _inputs.problem(X, y, ("X", "y"))  # finds NaN several times sooner than scikit-learn does
        if not self.fit_intercept:
            self.intercept_, self.coef_ = 0.0, self._solve(rows, t)
            return self
        Phi, centre = _centred(rows)
        w = self._solve(Phi, t)
        self.intercept_, self.coef_ = float(Phi[0, 0] * w[0] - centre @ w[1:]), w[1:]
        return self

    def predict(self, X: ArrayLike) -> Vector:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False) @ self.coef_ + self.intercept_

    def _penalty(self, name: str) -> Vector:
        each = _inputs.penalty(getattr(self, name), name, self.n_features_in_)
        return np.append(0, each) if self.fit_intercept else each


@dataclass(repr=False, eq=False)
class LeastSquares(_Regressor):
    """Minimise ½‖r‖², where r holds the residuals. Chapter: :doc:`least_squares`."""

    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return least_squares(Phi, t)


@dataclass(repr=False, eq=False)
class Ridge(_Regressor):
    """Minimise ½‖r‖² + ½Σλⱼwⱼ². Chapter: :doc:`ridge`."""

    lam: ArrayLike = 1.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return ridge(Phi, t, self._penalty("lam"))


@dataclass(repr=False, eq=False)
class Lasso(_Regressor):
    """Minimise ½‖r‖² + Σγⱼ|wⱼ|. Chapter: :doc:`lasso`."""

    gamma: ArrayLike = 1.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return lasso(Phi, t, self._penalty("gamma"))


@dataclass(repr=False, eq=False)
class Lq(_Regressor):
    """Minimise ½‖r‖² + ½Σλⱼ|wⱼ|^q. Chapter: :doc:`ridge`."""

    lam: ArrayLike = 1.0
    q: float = 1.5
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return lq_regression(Phi, t, self._penalty("lam"), self.q)


@dataclass(repr=False, eq=False)
class LeastAbsolute(_Regressor):
    """Minimise ‖r‖₁ + ½Σλⱼwⱼ². Chapter: :doc:`robust`."""

    lam: ArrayLike = 0.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return least_absolute(Phi, t, self._penalty("lam"))


@dataclass(repr=False, eq=False)
class Minimax(_Regressor):
    """Minimise ‖r‖∞. Chapter: :doc:`robust`."""

    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return minimax(Phi, t)


@dataclass(repr=False, eq=False)
class StudentT(_Regressor):
    """Minimise the objective of ``student_t``, locally. Scale the targets to noise near 1. Chapter: :doc:`map`."""

    lam: ArrayLike = 0.0
    nu: float = 4.0
    fit_intercept: bool = True

    def _solve(self, Phi: Matrix, t: Vector) -> Vector:
        return student_t(Phi, t, self._penalty("lam"), self.nu)
