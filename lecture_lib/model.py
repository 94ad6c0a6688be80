"""A basis joined to its weights."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _inputs
from ._columns import Columns, columns_of, in_order
from ._inputs import Vector
from .bases import Basis


@dataclass(frozen=True, eq=False)
class Model:
    """The function y(x) = wᵀφ(x). If it was fitted to a DataFrame, it reads another by the same ``columns``."""

    basis: Basis
    w: Vector
    columns: Columns = None

    def predict(self, X: ArrayLike) -> Vector:
        """Return one prediction for each row of ``X``."""
        Phi = _inputs.matrix(self.basis(in_order(X, self.columns)), "X")
        if Phi.shape[1] != len(self.w):
            raise ValueError(f"X gives {Phi.shape[1]} basis functions but the model has {len(self.w)} weights")
        return Phi @ self.w


def fit(basis: Basis, solver: Callable[..., Vector], X: ArrayLike, t: ArrayLike, *settings: Any) -> Model:
    """Return the model with weights ``solver(basis(X), t, *settings)``.

    Shapes: ``X`` (N, D) and ``t`` (N,) give a ``Model``. Chapter: :doc:`bases`.

    >>> ll.fit(ll.with_bias, ll.ridge, [0, 1, 2], [1, 3, 5], [0, 2]).predict([3])
    array([5.])
    """
    _inputs.check_row_order({"X": X, "t": t} | {f"settings[{i}]": value for i, value in enumerate(settings)})
    w = solver(basis(X), t, *settings)
    if isinstance(w, tuple):
        raise ValueError("solver must return the weights alone. Take them from its pair, and use Model(basis, w)")
    return Model(basis, w, columns_of(X))
