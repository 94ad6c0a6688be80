"""What the values alone show: how a wrong result is related to the right one."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from ..judge.judged_case import Hint, JudgedCase
from ..outcome import Compared, Wrong, numbers, show

# How near two values must be for a hint. It is looser than a check's own tolerance, and changes no mark.
RELATIVE, ABSOLUTE = 1e-5, 1e-9
FEWEST_ENTRIES = 3  # with fewer, some factor or offset fits by chance
MOST_FEATURES_SHOWN = 4
AXES = {1: ["entry"], 2: ["row", "column"]}


def entries_near(got: Any, wanted: Any) -> np.ndarray:
    """Entry by entry, so that large entries cannot hide a difference in small ones."""
    size = np.abs(wanted)
    return np.asarray(np.abs(got - wanted) <= RELATIVE * (size + np.median(size)) + ABSOLUTE)


def near(got: Any, wanted: Any) -> bool:
    return np.shape(got) == np.shape(wanted) and np.size(got) > 0 and bool(entries_near(got, wanted).all())


def shared_by(comparisons: list[Compared]) -> Hint | None:
    """The relation that holds in every case that failed with a value."""
    pairs = [(np.squeeze(compared.got), np.squeeze(compared.wanted)) for compared in comparisons]
    parts = {compared.what for compared in comparisons}
    what = f"your {parts.pop()}" if len(parts) == 1 else "your result"
    if not pairs:
        return None
    for name, relation in RELATIONS.items():
        with np.errstate(all="ignore"):
            found = [relation(got, wanted) for got, wanted in pairs]
        if all(found):
            if name in ("constant factor", "constant offset") and not _is_no_accident(pairs, found):
                continue
            where = "Wherever it fails" if len(set(found)) == 1 else "Here, and likewise wherever it fails"
            return Hint(name, f"{where}, {what} {found[0]}.", quotes_answer=True)
    return None


def _is_no_accident(pairs: list[tuple[np.ndarray, np.ndarray]], found: list[str]) -> bool:
    if any(len(np.unique(wanted.round(9))) >= FEWEST_ENTRIES for _, wanted in pairs):
        return True
    return len(set(found)) == 1 and len({wanted.tobytes() for _, wanted in pairs}) > 1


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
    return f"is {show(factor)} times the right one" if near(got, factor * wanted) else ""


def _shifted(got: np.ndarray, wanted: np.ndarray) -> str:
    if got.shape != wanted.shape:
        return ""
    offset = float(np.median(got - wanted))
    if not near(got - offset, wanted) or near(got, wanted):
        return ""
    return f"is the right one {'plus' if offset > 0 else 'minus'} {show(abs(offset))} throughout"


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
    "wrong sign": _negated,
    "transposed": _transposed,
    "reversed": _reversed,
    "constant factor": _scaled,
    "constant offset": _shifted,
    "one row or column wrong": _one_line_wrong,
    "one row or column too few or too many": _one_line_short_or_over,
}


def implied_line(trial: JudgedCase) -> str:
    """A model's line beside the data's, if its predictions lie on one."""
    call = trial.case.call
    if call.predict is None or call.spy or len(call.args or []) < 2 or trial.outcome.no_value:
        return ""
    assert call.args
    try:
        mine = _line(call.predict, numbers(trial.outcome.value, (len(call.predict),)), exactly=True)
        if mine and trial.wrong and trial.wrong.compared:
            right = _line(call.predict, trial.wrong.compared.wanted, exactly=True)
            if right:
                return f"Your model is {mine}. The right fit to this data is {right}."
        fitted = _line(call.args[0], numbers(call.args[1], (len(call.args[0]),)), exactly=False)
    except (Wrong, ValueError, TypeError):  # the rows, or the targets, are not numbers
        return ""
    return f"Your model is {mine}. The least-squares line through the data is {fitted}." if mine and fitted else ""


def _line(rows: Any, values: np.ndarray, exactly: bool) -> str:
    design = np.column_stack([np.ones(len(rows)), np.asarray(rows, dtype=float)])
    features = design.shape[1] - 1
    if features > MOST_FEATURES_SHOWN or len(rows) <= features + 2:
        return ""
    weights = np.linalg.lstsq(design, values, rcond=None)[0]
    if exactly and not near(design @ weights, values):
        return ""
    weights[np.abs(weights) < ABSOLUTE * np.abs(weights).max()] = 0
    names = ["x"] if features == 1 else [f"x{'₁₂₃₄'[k]}" for k in range(features)]
    terms = [f" {'−' if w < 0 else '+'} {show(abs(w))} {name}" for w, name in zip(weights[1:], names)]
    return f"y = {show(weights[0])}{''.join(terms)}"
