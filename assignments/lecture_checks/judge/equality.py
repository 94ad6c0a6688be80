"""The rule for results that are more than numbers: text, booleans, tables, and lists and dicts of them."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import Any

import numpy as np

from ..outcome import NO_RESULT, Outcome, Wrong, rule, show_pair, squeezed
from ..tables import KIND

ABSOLUTE_TOLERANCE = 1e-10  # rounding error passes even where the right answer is all zeros
FREE = "free"  # in place of a margin: this part may hold anything
MOST_SHOWN = 80  # characters of a value


@rule
def same(outcome: Outcome, accepted: list[Any], tolerance: float, margins: list[Any] | None = None) -> None:
    """Check that the answer equals an accepted value, with each number within ``tolerance`` of its own size.

    A number also passes within its margin. ``margins`` is laid out like ``accepted``.
    """
    differences = [
        difference(outcome.value, wanted, tolerance, margin=_part(margins, at)) for at, wanted in enumerate(accepted)
    ]
    if all(differences):
        if outcome.value is None:
            raise Wrong("the result is None.", NO_RESULT)
        raise Wrong(differences[0])


def difference(got: Any, wanted: Any, tolerance: float, place: str = "your result", margin: Any = None) -> str:
    """Describe the first difference in a sentence, or return "" if there is none."""
    if isinstance(margin, str) and margin == FREE:
        return ""
    got, wanted = _unwrapped(got), _unwrapped(wanted)
    if isinstance(wanted, dict) and KIND in wanted:
        if not isinstance(got, dict) or got.get(KIND) != wanted[KIND]:
            return f"{place} is {_shown(got)}; it should be a {wanted[KIND]}."
        try:
            return _between_tables(got, wanted, tolerance, place, margin)
        except (LookupError, TypeError):  # the description came from the student's process
            return f"{place} cannot be read as a {wanted[KIND]}."
    if isinstance(wanted, list):
        got = _laid_out_like(_without_labels(got), wanted)
    if isinstance(wanted, dict) and _is_dict(got):
        if set(got) != set(wanted):
            return f"{place} has the keys {_cut(sorted(got, key=str))}; it should have {_cut(sorted(wanted, key=str))}."
        keys = list(wanted)
    elif isinstance(wanted, list) and isinstance(got, list):
        if len(got) != len(wanted):
            return f"{place} has length {len(got)}; it should have length {len(wanted)}."
        keys = list(range(len(wanted)))
    else:
        return _between_entries(got, wanted, tolerance, place, margin)
    found = (difference(got[key], wanted[key], tolerance, f"{place}[{key!r}]", _part(margin, key)) for key in keys)
    return next(filter(None, found), "")


def _part(margins: Any, *keys: Any) -> Any:
    """Return the margins of one part of a result, or None if the case states none."""
    for key in keys:
        margins = None if margins is None else margins[key]
    return margins


def _without_labels(value: Any) -> Any:
    """Return a table as its rows, for where none was asked for."""
    with suppress(LookupError, TypeError):  # the description came from the student's process
        if isinstance(value, dict) and KIND in value:
            columns = [column["values"] for column in value["data"]]
            return columns[0] if len(columns) == 1 else [list(row) for row in zip(*columns)]
    return value


def _laid_out_like(got: Any, wanted: list[Any]) -> Any:
    """Reshape the result like ``wanted``, if the two differ only in axes of length 1."""
    with suppress(ValueError):  # a ragged list
        mine, shape = np.array(got, dtype=object), np.array(wanted, dtype=object).shape
        if mine.ndim and mine.shape != shape and mine.squeeze().shape == squeezed(shape):
            return mine.reshape(shape).tolist()
    return got


def _between_entries(got: Any, wanted: Any, tolerance: float, place: str, margin: float | None) -> str:
    if isinstance(got, (int, float)) and isinstance(wanted, (int, float)):
        if math.isclose(got, wanted, rel_tol=tolerance, abs_tol=ABSOLUTE_TOLERANCE if margin is None else margin):
            return ""
        if math.isnan(got) and math.isnan(wanted):
            return ""
        if not isinstance(got, bool) and not isinstance(wanted, bool):
            mine, right = show_pair(got, wanted)
            return f"{place} is {mine}; it should be {right}."
    elif type(got) is type(wanted) and got == wanted:
        return ""
    return f"{place} is {_shown(got)}; it should be {_shown(wanted)}."


def _between_tables(got: dict[str, Any], wanted: dict[str, Any], tolerance: float, place: str, margin: Any) -> str:
    """Describe the first difference in labels or values. Storage types, and a Series' or index's name, may differ."""
    columns = [""]
    if "columns" in wanted:
        mine, columns = _labels(got["columns"]), _labels(wanted["columns"])
        if mine != columns:
            return f"{place} has the columns {_cut(mine)}; it should have {_cut(columns)}."
    mine, rows = _labels(got["index"]), _labels(wanted["index"])
    if len(mine) != len(rows):
        return f"{place} has length {len(mine)}; it should have length {len(rows)}."
    for at, row in enumerate(rows):
        if mine[at] != row:
            return f"row {at} of {place} has the index {_cut(mine[at])}; it should have {_cut(row)}."
    for number, column in enumerate(columns):
        where = f"in column {column!r}, {place}" if "columns" in wanted else place
        for at, row in enumerate(rows):
            entry, right = got["data"][number]["values"][at], wanted["data"][number]["values"][at]
            found = difference(
                entry, right, tolerance, f"{where} at index {row!r}", _part(margin, "data", number, "values", at)
            )
            if found:
                return found
    return ""


def _labels(levels: list[dict[str, Any]]) -> list[Any]:
    values = [[_whole_if_it_is(label) for label in _unwrapped(level["values"])] for level in levels]
    return list(values[0] if len(values) == 1 else zip(*values))


def _whole_if_it_is(label: Any) -> Any:
    """Return a whole float as an int, since numbers come back from an answer as floats."""
    label = _unwrapped(label)
    return int(label) if isinstance(label, float) and label.is_integer() else label


def _unwrapped(value: Any) -> Any:
    return value.tolist() if isinstance(value, (np.ndarray, np.generic)) else value


def _is_dict(value: Any) -> bool:
    return isinstance(value, dict) and KIND not in value and "opaque" not in value


def _shown(value: Any) -> str:
    if value is None:
        return "missing"
    if isinstance(value, dict):
        return str(value.get("opaque", f"a {value.get(KIND, 'dict')}"))[:MOST_SHOWN]
    if isinstance(value, list):
        return f"a list or array of length {len(value)}"
    return _cut(value)


def _cut(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= MOST_SHOWN else f"{text[:MOST_SHOWN]}…"
