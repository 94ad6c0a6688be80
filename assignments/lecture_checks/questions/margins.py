"""Work out each number's margin: how far a right answer may be from it.

A tiny number may be a true value, such as a likelihood, or the rounding noise in a true zero. To tell which, the master
is called again on jittered inputs. A true value hardly moves, and noise moves by as much as its own size.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..judge.equality import ABSOLUTE_TOLERANCE
from ..serialise import LONG_LIST
from ..tables import KIND
from .jitter import JITTER

SMALL_ENTRY_FACTOR = 100  # beside larger entries, one may be off by this many tolerances of its own size
MOST_SHARE = 0.01  # but by no more than this share of it
ROUNDING = 1e-14  # of the entries beside it: what a subtraction such as 1 - p loses
ZERO_SHARE = 1e-11  # of the entries beside it: what an unstable method leaves in a zero
NOISE_FACTOR = 1000  # noise may be this many times what the jitter moved it by
JUMP = 1e-9  # of the largest input: a result that moves by more has crossed a threshold, which says nothing of noise
NOISE_RANGE = (1e-40, 1e-8)  # the sizes of rounding noise, and of its square


class Jittered(NamedTuple):
    """The master's result on jittered inputs, if it is known, and the size of the largest input."""

    value: Any = None
    largest_input: float = 1


def array_margins(wanted: np.ndarray, tolerance: float, has_parts: bool, jittered: Jittered) -> np.ndarray:
    """Return each entry's margin. ``has_parts`` says that the first axis lists separate results, as a tuple does."""
    sizes, moved = np.abs(wanted), _moved(wanted, jittered)
    beside = _largest_beside(sizes, has_parts)
    is_whole = wanted == wanted.round()
    is_negligible = sizes <= tolerance * np.minimum(beside, 1)
    # Without the master's evidence, a tiny number is noise, unless it stands alone and was typed by a person.
    seems_noise = is_negligible | (_is_tiny(beside) & (sizes.max() > NOISE_RANGE[1] or not _is_typed(sizes.max())))
    is_zero = (sizes == 0) | (~is_whole & np.where(moved > 0, NOISE_FACTOR * moved > sizes, seems_noise))

    # An entry that is small through cancellation is known only as well as the terms that cancelled.
    terms = np.maximum(moved / JITTER, _typical_beside(sizes, has_parts))
    margins = tolerance * np.maximum(SMALL_ENTRY_FACTOR * sizes, terms)
    margins = np.minimum(margins, max(tolerance, MOST_SHARE) * sizes)
    margins = np.maximum(margins, np.where(is_negligible, tolerance * moved / JITTER, 0))
    is_proved_true = is_negligible & (moved > 0)  # unless it is noise, which is dealt with below
    rounding = np.where(is_proved_true, 0, ROUNDING * np.minimum(beside, 1))
    margins = np.minimum(np.maximum(margins, rounding), tolerance * beside)

    around = np.where(beside > ABSOLUTE_TOLERANCE, beside, sizes.max())
    of_zero = np.minimum(tolerance * around, np.maximum(tolerance, ZERO_SHARE * around))
    margins = np.where(is_zero, np.maximum(of_zero, NOISE_FACTOR * moved) + ABSOLUTE_TOLERANCE, margins)
    if is_whole.all():  # counts are exact
        margins = np.minimum(margins, np.maximum(tolerance * sizes, 0.5))
    return np.asarray(margins)


def nested_margins(wanted: Any, tolerance: float, jittered: Jittered) -> Any:
    """Return margins laid out like ``wanted``, which is any plain data. Each part and column stands alone."""

    def of_part(key: Any) -> Any:
        try:
            value = jittered.value[key]
        except (LookupError, TypeError):
            value = None
        return nested_margins(wanted[key], tolerance, jittered._replace(value=value))

    array = _as_array(wanted)
    if array is not None:
        return array_margins(array, tolerance, False, jittered).tolist()
    if isinstance(wanted, dict):
        return {key: of_part(key) for key in (["data"] if KIND in wanted else wanted)}
    return [of_part(at) for at in range(len(wanted))] if isinstance(wanted, list) else 0


def may_be_noise(wanted: Any) -> bool:
    """Return whether an entry is so small that only the master can tell it from a true zero."""
    arrays = _arrays_in(wanted.tolist() if isinstance(wanted, np.ndarray) else wanted)
    return any(((array != 0) & (np.abs(array) < NOISE_RANGE[1])).any() for array in arrays)


def _arrays_in(value: Any) -> Iterator[np.ndarray]:
    array = _as_array(value)
    if array is not None:
        yield array
    elif isinstance(value, (dict, list)):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _arrays_in(part)


def _as_array(value: Any) -> np.ndarray | None:
    """Return the value as an array of numbers, with 0 for what is missing or infinite, or None if it is no array."""
    try:
        entries = np.array(value, dtype=object)
    except ValueError:  # a ragged list
        return None
    if not entries.size or not all(entry is None or isinstance(entry, (int, float)) for entry in entries.flat):
        return None
    return np.asarray(np.nan_to_num(entries.astype(float), posinf=0, neginf=0))


def _moved(wanted: np.ndarray, jittered: Jittered) -> np.ndarray:
    """Return how far the jitter moved each entry, or 0 where that is not known."""
    again = None if jittered.value is None else _as_array(jittered.value)
    if again is None or again.size != wanted.size:
        return np.zeros(wanted.shape)
    moved = np.abs(again.reshape(wanted.shape) - wanted)
    return np.where(moved <= JUMP * jittered.largest_input, moved, 0)


def _is_tiny(sizes: np.ndarray) -> np.ndarray:
    return np.asarray((NOISE_RANGE[0] < sizes) & (sizes < NOISE_RANGE[1]))


def _is_typed(number: float) -> bool:
    """Return whether the number has few digits, as 2.5e-12 has."""
    return bool(float(f"{number:.6g}") == number)


def _largest_beside(sizes: np.ndarray, has_parts: bool) -> np.ndarray:
    """Return for each entry the largest size in its row or in its column, whichever is less."""
    largest = sizes.max(axis=tuple(range(int(has_parts), sizes.ndim)), keepdims=True)
    for axis in range(int(has_parts), sizes.ndim):
        if sizes.shape[axis] > 1:
            largest = np.minimum(largest, sizes.max(axis=axis, keepdims=True))
    return np.broadcast_to(largest, sizes.shape)


def _typical_beside(sizes: np.ndarray, has_parts: bool) -> np.ndarray:
    """Return for each entry the median size of its long row or column, in which some are small by chance."""
    long_axes = [axis for axis in range(int(has_parts), sizes.ndim) if sizes.shape[axis] >= LONG_LIST]
    medians = [np.broadcast_to(np.median(sizes, axis=axis, keepdims=True), sizes.shape) for axis in long_axes]
    return np.asarray(np.min(medians, axis=0)) if medians else np.zeros(sizes.shape)
