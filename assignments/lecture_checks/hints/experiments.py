"""Experiments that every question gets: the answer is called again, with one thing changed."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from .. import serialise
from ..cases import PREDICTED, Call, Case
from ..judge.judged_case import Ask, Hint, JudgedCase
from ..outcome import NO_RESULT, NOT_FINITE, Outcome, Wrong, numbers
from ..tables import is_table

MOST_PAIRINGS = 12  # ways to pair the notebook's arrays with the arguments
ROUND_COUNT = 20  # so many rows split evenly into halves, quarters, fifths and tenths
FAR = 100  # a factor that takes an argument across a cap or a threshold


def global_data(judged: JudgedCase, ask: Ask) -> Hint | None:
    """Return a hint if the case passes once the notebook's global arrays are set to the case's own."""
    call, names = judged.case.call, judged.outcome.arrays
    positions = [at for at, value in enumerate(call.args or []) if _shape(value)]
    if call.predict is not None:
        positions.append(PREDICTED)
    if not names:
        return None
    for pairing in itertools.islice(itertools.permutations(positions, len(names)), MOST_PAIRINGS):
        if JudgedCase.of(judged.case, ask(replace(call, lend=dict(zip(names, pairing))))).passed:
            listed = " and ".join(f"`{name}`" for name in names)
            text = f"Your code reads the notebook's global {listed}. It must work on the arguments that it is given."
            return Hint("uses the notebook's data", text, quotes_answer=True)
    return None


def second_fit(judged: JudgedCase, ask: Ask) -> Hint | None:
    call = judged.case.call
    if call.meanwhile is None or not JudgedCase.of(judged.case, ask(replace(call, meanwhile=None))).passed:
        return None
    text = "This case passes until a second model is fitted. Do both use one global, class attribute or default value?"
    return Hint("state shared between models", text)


def fixed_size(judged_cases: list[JudgedCase], ask: Ask) -> Hint | None:
    """Return a hint if a fit that passes one case breaks on another because of its number of rows or features."""
    passed = [judged.case.call for judged in judged_cases if judged.passed and _takes_rows(judged.case.call)]
    # A solver that finds nothing returns None. That comes of the data's values, and says nothing of their shape.
    crashes = [judged for judged in judged_cases if judged.broke and "NoneType" not in judged.outcome.raised.message]
    broken = [judged.case.call for judged in crashes if _takes_rows(judged.case.call)]
    if not passed or not broken:
        return None
    good, bad = passed[0], broken[0]
    if good.predict is not None and _breaks(replace(good, predict=good.predict[:-1]), ask):
        text = (
            f"One of your models predicts {len(good.predict)} rows, and breaks on one row fewer. Does predict use a"
            " training array, or a number of rows that does not come from its argument?"
        )
        return Hint("predict tied to a number of rows", text)
    works_at_one_size = len({len(_rows(call)) for call in passed}) == 1
    count = len(_rows(good))
    # An answer that runs on an odd, an even or a round number of rows has no size baked in: it needs that kind.
    smaller = [count - 1, count - 2, (count - 1) // ROUND_COUNT * ROUND_COUNT or count - 3]
    if works_at_one_size and all(_breaks(_first_rows(good, rows), ask) for rows in smaller):
        text = (
            f"It works on {count} rows, and breaks on one row fewer. Does a size, an index or an array in your code"
            " stay the same when the data gets shorter?"
        )
        return Hint("tied to a number of rows", text)
    is_a_matrix = _rows(bad).ndim == 2
    if is_a_matrix and _is_right_for_one_feature_only(judged_cases) and not _breaks(_first_feature(bad), ask):
        text = "It breaks on this data, and runs on its first feature alone. `X` is (n, d), and d need not be 1."
        return Hint("works for one feature only", text)
    return None


def ignored_argument(judged_cases: list[JudgedCase], ask: Ask) -> Hint | None:
    """Return a hint if, on every case, the result stays exactly the same however one argument changes."""
    answered = [judged for judged in judged_cases if not judged.outcome.no_value and judged.outcome.value is not None]
    if any(NO_RESULT in judged.seen or NOT_FINITE in judged.seen for judged in answered):
        return None  # None and NaN stay the same whatever is used
    if all(_may_want_labels(judged.case) for judged in judged_cases):
        return None  # a label or a boolean may rightly stay the same when a number changes
    if not answered or any(judged.case.call.spied_on or judged.case.call.args is None for judged in answered):
        return None
    if any(judged.case.call.using for judged in answered):
        return None  # the arguments are the driver's, and the answer may never be given them
    if all(is_blank(judged.outcome.value) for judged in answered):
        return None  # a factor of 0, a power of 0 or a cut-off erases an argument that the code does use
    for position, name in _arguments(answered[0]):
        if all(_ignores(judged, position, ask) for judged in answered):
            if position == PREDICTED:
                text = "The predictions stay the same when the rows to predict change. Does predict use its argument?"
                return Hint("predict ignores its argument", text)
            return Hint("argument ignored", f"Your result stays the same when {name} changes.", quotes_answer=True)
    return None


def is_blank(value: Any) -> bool:
    """Return whether the result holds nothing but zeros and ones."""
    if isinstance(value, (dict, list)):
        return all(map(is_blank, value.values() if isinstance(value, dict) else value))
    return isinstance(value, (int, float, np.ndarray)) and bool(np.all((value == 0) | (value == 1)))


def _may_want_labels(case: Case) -> bool:
    if case.rule == "close":
        return bool(np.all(np.mod(case.key["accepted"][0], 1) == 0))
    return case.rule == "same" or bool(case.source)


def _takes_rows(call: Call) -> bool:
    args = call.args or []
    is_a_fit = call.predict is not None or bool(call.spied_on)
    if is_table(call.predict) or any(map(is_table, args)):
        return False  # an answer may rightly ask for a column or a row by its label
    return is_a_fit and len(args) > 1 and bool(_shape(args[0])) and _shape(args[0])[:1] == _shape(args[1])[:1]


def _shape(value: Any) -> tuple[int, ...]:
    try:
        return np.shape(value)
    except ValueError:  # a ragged list
        return ()


def _rows(call: Call) -> np.ndarray:
    assert call.args
    return np.asarray(call.args[0])


def _features(call: Call) -> int:
    return int(np.prod(_rows(call).shape[1:]))


def _is_right_for_one_feature_only(judged_cases: list[JudgedCase]) -> bool:
    """Return whether the fits that pass are exactly those with one feature."""
    fits = [judged for judged in judged_cases if _takes_rows(judged.case.call)]
    return all(judged.passed == (_features(judged.case.call) == 1) for judged in fits)


def _first_rows(call: Call, rows: int) -> Call:
    count = len(_rows(call))
    args = [value[:rows] if _shape(value)[:1] == (count,) else value for value in call.args or []]
    return replace(call, args=args, meanwhile=None)


def _first_feature(call: Call) -> Call:
    assert call.args
    predict = None if call.predict is None else call.predict[:, :1]
    return replace(call, args=[_rows(call)[:, :1], *call.args[1:]], predict=predict, meanwhile=None)


def _breaks(call: Call, ask: Ask) -> bool:
    outcome = ask(call)
    if outcome.error:
        return True
    if call.predict is not None and not outcome.no_value:
        try:
            numbers(outcome.value, (len(call.predict),))
        except Wrong:
            return True
    return False


def _arguments(judged: JudgedCase) -> Iterator[tuple[int, str]]:
    call, names = judged.case.call, judged.outcome.parameters
    if call.predict is not None and PREDICTED not in call.idle:
        yield PREDICTED, ""
    first = 0 if call.each is None else 1  # among the function's parameters
    for position in range(len(call.args or [])):
        if position not in call.idle:
            at = first + position
            yield position, f"`{names[at]}`" if at < len(names) else f"argument {at + 1}"


def _ignores(judged: JudgedCase, position: int, ask: Ask) -> bool:
    call = judged.case.call
    args = list(call.args or [])
    if position >= len(args) or (position == PREDICTED and call.predict is None):
        return False
    if position == PREDICTED:
        calls = [replace(call, predict=other) for other in _changes(call.predict)]
    else:
        calls = [
            replace(call, args=[*args[:position], other, *args[position + 1 :]]) for other in _changes(args[position])
        ]
    return bool(calls) and all(_is_same(judged.outcome, ask(changed)) for changed in calls)


def _changes(value: Any) -> list[Any]:
    """Return values of the same kind and shape that differ from this one in size, in sign and in order.

    One change is no evidence: code that takes a sign, a rank, a size or a sum is blind to some changes.
    """
    array = np.asarray(value) if isinstance(value, (int, float, np.number, np.ndarray)) else np.array(None)
    if array.dtype.kind in "iu":
        changes = [value + 1, value // 2]
    elif array.dtype.kind == "f":
        factors = 1.5 + 0.4 * np.cos(np.arange(array.size)).reshape(array.shape)  # no shift or scale undoes these
        uneven = (array * factors + 0.01 * np.abs(array).max(initial=0) * factors)[()]
        changes = [uneven, value * FAR, value / FAR]
    else:
        return []
    if array.dtype.kind != "u":
        changes.append(-value)
    if array.size > 1:
        changes.append(np.roll(array, 1))
    return changes


def _is_same(first: Outcome, second: Outcome) -> bool:
    return not second.no_value and serialise.dumps(first.value) == serialise.dumps(second.value)
