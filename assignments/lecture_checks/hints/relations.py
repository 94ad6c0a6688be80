"""What the values alone show: how a wrong result is related to the right one."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..judge.feedback_tolerance import entries_near, near
from ..judge.judged_case import Hint
from ..outcome import Compared, show, show_pair

FEWEST_ENTRIES = 3  # with fewer, some factor or offset fits by chance
FITTED = ("constant factor", "constant offset", "constant power")  # each takes a number from the result
AXES = {1: ["entry"], 2: ["row", "column"]}


def shared_by(comparisons: list[Compared], other_failures: int = 0) -> Hint | None:
    """Return a hint that names the relation which holds in every case that failed with a value, or None.

    ``other_failures`` counts the failed cases with nothing to compare. The relation must hold in more cases than that.
    """
    if len(comparisons) <= other_failures:
        return None
    pairs = [(np.squeeze(compared.got), np.squeeze(compared.wanted)) for compared in comparisons]
    parts = {compared.what for compared in comparisons}
    what = f"your {parts.pop()}" if len(parts) == 1 else "your result"
    if any(near(got, wanted) for got, wanted in pairs):
        return None  # a difference too fine for `near` to see would fit a factor of 1, or any such relation
    for name, relation in RELATIONS.items():
        with np.errstate(all="ignore"):
            found = [relation(got, wanted) for got, wanted in pairs]
        if all(found):
            if name in FITTED and not _is_no_accident(pairs, found):
                continue
            scope = "wherever its numbers can be compared and are wrong" if other_failures else "wherever it fails"
            if len(set(found)) == 1:
                return Hint(name, f"{scope.capitalize()}, {what} {found[0]}.", quotes_answer=True)
            return Hint(name, f"Here {what} {found[0]}. The same kind of error shows {scope}.", quotes_answer=True)
    return None


def _is_no_accident(pairs: list[tuple[np.ndarray, np.ndarray]], found: list[str]) -> bool:
    if any(len(np.unique(wanted.round(9))) >= FEWEST_ENTRIES for _, wanted in pairs):
        return True
    return len(set(found)) == 1 and len({wanted.tobytes() for _, wanted in pairs}) > 1


def _zero(got: np.ndarray, wanted: np.ndarray) -> str:
    return "holds nothing but zeros" if got.shape == wanted.shape and got.size > 1 and not got.any() else ""


def _negated(got: np.ndarray, wanted: np.ndarray) -> str:
    return "is the right one with the opposite sign" if near(got, -wanted) else ""


def _transposed(got: np.ndarray, wanted: np.ndarray) -> str:
    return "is the transpose of the right one" if wanted.ndim == 2 and near(got, wanted.T) else ""


def _reversed(got: np.ndarray, wanted: np.ndarray) -> str:
    for axis, line in enumerate(AXES.get(wanted.ndim, [])):
        if near(got, np.flip(wanted, axis)):
            return "is the right one backwards" if wanted.ndim == 1 else f"has the right {line}s in reverse order"
    return ""


def _scaled(got: np.ndarray, wanted: np.ndarray) -> str:
    if got.shape != wanted.shape or not wanted.any() or not got.any():
        return ""
    factor = np.sum(got * wanted) / np.sum(wanted * wanted)
    return f"is {show_pair(factor, 1)[0]} times the right one" if near(got / factor, wanted) else ""


def _shifted(got: np.ndarray, wanted: np.ndarray) -> str:
    if got.shape != wanted.shape:
        return ""
    offset = float(np.median(got - wanted))
    if not near(got - offset, wanted) or near(got, wanted):
        return ""
    return f"is the right one {'plus' if offset > 0 else 'minus'} {show(abs(offset))} throughout"


def _raised(got: np.ndarray, wanted: np.ndarray) -> str:
    if got.shape != wanted.shape or not ((got > 0).all() and (wanted > 0).all()):
        return ""
    logs, right = np.log(got), np.log(wanted)
    power = np.sum(logs * right) / np.sum(right * right)
    return f"is the right one to the power {show_pair(power, 1)[0]}" if near(logs / power, right) else ""


def _unsigned(got: np.ndarray, wanted: np.ndarray) -> str:
    return "has the right sizes, and some wrong signs" if near(np.abs(got), np.abs(wanted)) else ""


def _not_added_up(got: np.ndarray, wanted: np.ndarray) -> str:
    for axis in range(got.ndim):
        if near(got.sum(axis), wanted):
            return "gives the right one when it is summed along one axis, which `@` does and `*` does not"
    return ""


def _flattened(got: np.ndarray, wanted: np.ndarray) -> str:
    return "is the right one as a flat array" if wanted.ndim > 1 and near(got, wanted.ravel()) else ""


def _one_line_wrong(got: np.ndarray, wanted: np.ndarray) -> str:
    if got.shape != wanted.shape:
        return ""
    differs = np.argwhere(~entries_near(got, wanted))
    for axis, line in enumerate(AXES.get(wanted.ndim, [])):
        places = set(differs[:, axis])
        if len(places) == 1 and wanted.shape[axis] > 1:
            return f"is right except in {line} {places.pop()}, counting from 0"
    return ""


def _one_line_short_or_over(got: np.ndarray, wanted: np.ndarray) -> str:
    for axis, line in enumerate(AXES.get(max(got.ndim, wanted.ndim), [])):
        for end, at in (("first", 0), ("last", -1)):
            if wanted.ndim > axis and near(got, np.delete(wanted, at, axis).squeeze()):
                return f"is the right one without its {end} {line}"
            if got.ndim > axis and got.size and near(np.delete(got, at, axis).squeeze(), wanted):
                return f"is the right one with an extra {end} {line}"
    return ""


RELATIONS: dict[str, Callable[[np.ndarray, np.ndarray], str]] = {
    "only zeros": _zero,
    "wrong sign": _negated,
    "transposed": _transposed,
    "reversed": _reversed,
    "constant factor": _scaled,
    "constant offset": _shifted,
    "constant power": _raised,
    "one row or column wrong": _one_line_wrong,
    "one row or column too few or too many": _one_line_short_or_over,
    "some signs wrong": _unsigned,
    "sum missing": _not_added_up,
    "flattened": _flattened,
}
