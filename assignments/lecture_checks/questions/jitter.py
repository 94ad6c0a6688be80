"""Move the numbers in a call's inputs by a little more than rounding error."""

from typing import Any

import numpy as np

from ..tables import is_table

JITTER = 1e-13  # relative


def jitter(value: Any) -> Any:
    """Return a copy with each fraction moved. Whole numbers may be labels, so they stay, and equal ones stay equal."""
    if isinstance(value, dict):
        return {key: jitter(part) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        return [jitter(part) for part in value]
    if is_table(value):
        value = value.copy()
        if value.ndim == 1 and value.dtype == float:
            value[:] = jitter(value.to_numpy())
        elif value.ndim == 2:
            for at in range(value.shape[1]):
                value.isetitem(at, jitter(value.iloc[:, at]))
        return value
    if isinstance(value, float):
        return jitter(np.array(value)).item()
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return np.where(value == value.round(), value, _moved(value))
    return value


def jitter_whole(value: Any) -> Any:
    """Return a number, or an array or list of them, with the whole ones moved too. Anything else stays."""
    if isinstance(value, (list, tuple)):
        return [jitter_whole(part) for part in value]
    if is_table(value) or np.asarray(value).dtype.kind not in "iuf":
        return value
    moved = _moved(np.asarray(value, dtype=float))
    return moved if moved.ndim else moved.item()


def _moved(value: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        direction = np.sin(1e6 * np.frexp(value)[0])  # as good as random, and a function of the number alone
    return np.asarray(value * (1 + JITTER * direction))


def largest_in(value: Any) -> float:
    """Return the size of the largest finite number in the inputs, or 1 if that is more."""
    if isinstance(value, (dict, list, tuple)):
        return max(map(largest_in, value.values() if isinstance(value, dict) else value), default=1)
    if is_table(value) and value.ndim == 2:
        value = value.select_dtypes("number")
    array = np.asarray(value)
    if array.dtype.kind not in "iuf":
        return 1
    return float(np.abs(array[np.isfinite(array)]).max(initial=1))
