"""Match a table's columns by name to those that a model was fitted to. Nothing here imports pandas."""

from collections.abc import Hashable
from typing import Any

Columns = tuple[Hashable, ...] | None


def columns_of(X: Any) -> Columns:
    return tuple(X.columns) if hasattr(X, "columns") else None


def in_order(X: Any, columns: Columns) -> Any:
    """Return a table with these columns, in this order. An array has no names, and is taken as it is."""
    given = columns_of(X)
    if columns is None or given is None or given == columns:
        return X
    if set(given) != set(columns) or len(given) != len(columns) or len(set(given)) != len(given):
        raise ValueError(f"X has the columns {list(given)}, but the fit was to {list(columns)}")
    return X[list(columns)]
