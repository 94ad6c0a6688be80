"""Turn what people pass into float arrays, or say which argument is wrong. Callers never write to the results."""

import math
from itertools import combinations
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse

Vector = NDArray[np.float64]
Matrix = NDArray[np.float64]
Seed = int | np.random.Generator | None


def array(value: ArrayLike, name: str, scan: bool = True) -> NDArray[np.float64]:
    """Return a non-empty, dense array of finite real numbers. Without ``scan``, the caller must ``check_finite``."""
    a = value if is_float_array(value) else _converted(value, name)
    if a.size == 0:
        raise ValueError(f"{name} is empty: its shape is {a.shape}")
    if scan:
        check_finite(a, name)
    return a


def check_finite(a: NDArray[np.float64], name: str) -> None:
    flat = a.ravel("K")
    if not math.isfinite(np.vdot(flat, flat)) and not np.isfinite(flat).all():  # the first test is the quick one
        raise ValueError(f"{name} contains NaN or infinity")


def is_float_array(value: object) -> TypeGuard[NDArray[np.float64]]:
    """Return whether it is a plain array of doubles, which needs no conversion."""
    return type(value) is np.ndarray and value.dtype == np.float64


def _converted(value: ArrayLike, name: str) -> NDArray[np.float64]:
    if issparse(value):
        raise ValueError(f"{name} is sparse, and only dense arrays are supported: pass {name}.toarray()")
    try:
        a = np.asarray(value)
        if value is None or a.dtype.kind in "cmM" or np.ma.is_masked(value):
            raise TypeError("None, complex numbers, dates and masked entries have no place here")
        return a.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None


def vector(value: ArrayLike, name: str) -> Vector:
    """Return a flat array, from a flat array, a column or one number."""
    a = array(value, name)
    if a.shape[1:] not in ((), (1,)):
        raise ValueError(f"{name} must be flat or one column, not of shape {a.shape}")
    return a.ravel()


def matrix(value: ArrayLike, name: str, scan: bool = True) -> Matrix:
    """Return a two-dimensional array. A flat array becomes one column."""
    a = array(value, name, scan)
    if a.ndim > 2:
        raise ValueError(f"{name} must be a matrix, not of shape {a.shape}")
    return a if a.ndim == 2 else a.reshape(-1, 1)


def problem(
    Phi: ArrayLike, t: ArrayLike, names: tuple[str, str] = ("Phi", "t"), scan: bool = True
) -> tuple[Matrix, Vector]:
    """Return a matrix, and a vector with one entry for each of its rows."""
    if hasattr(t, "index"):  # spares plain arrays the call
        check_row_order({names[0]: Phi, names[1]: t})
    Phi, t = matrix(Phi, names[0], scan), vector(t, names[1])
    if len(Phi) != len(t):
        raise ValueError(f"{names[0]} has {len(Phi)} rows but {names[1]} has {len(t)}")
    return Phi, t


def check_row_order(arguments: dict[str, Any]) -> None:
    """Refuse pandas objects whose indexes hold the same labels in another order, since rows pair up by position."""
    indexes = {name: value.index for name, value in arguments.items() if hasattr(getattr(value, "index", 0), "equals")}
    for (name, index), (other_name, other) in combinations(indexes.items(), 2):
        if len(index) != len(other) or index.equals(other):
            continue
        codes = index.append(other).factorize()[0].reshape(2, -1)  # a number for each label, whatever its type
        if not np.array_equal(*codes) and np.array_equal(*np.sort(codes)):
            raise ValueError(
                f"{name} and {other_name} have the same index labels in another order. To pair their rows by label, "
                f"call sort_index() on both. To pair them by position, pass {other_name}.to_numpy()"
            )


def row_weights(value: ArrayLike, name: str, count: int) -> Vector:
    """Return one non-negative number for each of ``count`` rows, from that many or from a bare number."""
    a = non_negative(value, name)
    if np.isscalar(value):
        a = a.repeat(count)
    if len(a) != count:
        raise ValueError(f"{name} must have one entry for each of the {count} rows, not {len(a)}")
    if not a.any():
        raise ValueError(f"{name} is zero in every row, which leaves nothing to fit")
    return a


def non_negative(value: ArrayLike, name: str) -> Vector:
    a = vector(value, name)
    if a[a.argmin()] < 0:  # argmin is quicker to call than min
        raise ValueError(f"{name} must not be negative, got {a.min():g}")
    return a


def penalty(value: ArrayLike, name: str, count: int) -> Vector:
    """Return one non-negative number for each of ``count`` weights, from that many or from one."""
    if _is_positive_number(value):
        return np.full(count, value, np.float64)
    a = non_negative(value, name)
    if len(a) not in (1, count):
        raise ValueError(f"{name} must be one number or {count}, one for each weight, not {len(a)}")
    return a if len(a) == count else a.repeat(count)


def positive(value: ArrayLike, name: str) -> Vector:
    if _is_positive_number(value):
        return np.array([value], np.float64)
    a = vector(value, name)
    if a.min() <= 0:
        raise ValueError(f"{name} must be positive, got {a.min():g}")
    return a


def number(value: ArrayLike, name: str, zero_allowed: bool = False) -> float:
    """Return one positive number."""
    if _is_positive_number(value):
        return float(value)
    a = (non_negative if zero_allowed else positive)(value, name)
    if len(a) != 1:
        raise ValueError(f"{name} must be one number, not {len(a)}")
    return float(a[0])


def whole(value: Any, name: str, least: int = 0) -> int:
    n = number(value, name, zero_allowed=True)
    if n != int(n) or n < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, got {value}")
    return int(n)


def generator(seed: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(f"seed must be a whole number of at least 0, or a Generator, got {seed!r}") from None


def _is_positive_number(value: object) -> TypeGuard[float]:
    """Return whether it is one positive number. Checking that as an array takes a fifth of a small fit's time."""
    return isinstance(value, (int, float)) and 0 < value < math.inf
