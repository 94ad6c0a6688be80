"""Prove that a check can fail, by judging spoilt versions of the master's results. No answer is run again."""

import copy
import math
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from ..cases import Case, Check
from ..judge.judged_case import FAULTY_RULE, JudgedCase
from ..outcome import Outcome
from ..serialise import whole
from ..tables import KIND

MOST_PARTS = 24  # of one dict, table or matrix. Of more, the first and the last are tried
SHORT = 8  # the entries of a longer list are a sample, of which a rule may rightly excuse a few
MOST_LEVELS = 3
SAME = 1e-9  # relative: a spoilt number that is this near to the right one is not spoilt
GOLDEN_RATIO = (1 + math.sqrt(5)) / 2  # the fractional parts of its multiples never repeat
ZEROS, NAN, SIGN, CHANGED = "zeros", "nan", "sign", "changed"
ENTRY, MOST, ORDER, SHORTENED = "entry", "most", "order", "short"
REORDERED = 0.25  # of the largest entry: if none moves by more, the entries are too alike for their order to show

Path = tuple[Any, ...]  # the keys that lead to one number, text or boolean in a result
Entries = dict[Path, Any]


class Spoiling(NamedTuple):
    """One way to spoil a result."""

    how: str  # such as ZEROS
    part: str = ""  # such as "[1]" or "[:, 0]", or "" for the whole result

    @property
    def name(self) -> str:
        """Return the name by which a question's ``also_right`` accepts it."""
        return self.part or (CHANGED if self.how == MOST else self.how)


def is_spoiling(name: Any) -> bool:
    """Return whether a question may declare this to be right. NaN for a whole result never is."""
    ways = (ZEROS, SIGN, CHANGED, ENTRY, ORDER, SHORTENED)
    return isinstance(name, str) and (name in ways or (name[:1], name[-1:]) == ("[", "]"))


def unnoticed(check: Check, outcomes: list[Outcome], also_right: Collection[str] = ()) -> list[Spoiling]:
    """Return the spoilings of these right outcomes that would earn full marks. No part of a named part is named."""
    results = [_Result(case, outcome) for case, outcome in zip(check.cases, outcomes)]

    def earns_all(spoiling: Spoiling) -> bool:
        is_spoilt = False
        for result in results:
            entries = result.spoilt(spoiling)
            if entries and not result.passes_with(entries):
                return False
            is_spoilt = is_spoilt or (bool(entries) and not result.is_right_with(entries))
        return is_spoilt

    ways = [how for how in (ZEROS, NAN, SIGN, CHANGED) if how == NAN or how not in also_right]
    found = [Spoiling(how) for how in ways if earns_all(Spoiling(how))]
    if Spoiling(CHANGED) in found:
        return found
    settled = [name for name in also_right if name.startswith("[")]
    for part in dict.fromkeys(part for result in results for part in result.parts if part):
        if not part.startswith(tuple(settled)):
            for how in (CHANGED,) if Spoiling(NAN) in found else (CHANGED, NAN):
                if earns_all(Spoiling(how, part)):
                    found.append(Spoiling(how, part))
                    settled.append(part)
                    break
    for how in (MOST, ENTRY, ORDER, SHORTENED):
        is_declared = Spoiling(how).name in also_right or (how == ENTRY and CHANGED in also_right)
        if not is_declared and _passes_a_variant(results, how, settled):
            found.append(Spoiling(how))
    return found


def _passes_a_variant(results: list["_Result"], how: str, settled: list[str]) -> bool:
    """Return whether one variant of this spoiling passes every case on which it can be made."""
    variants = [dict(result.variants(how, settled)) for result in results]
    return any(
        all(result.passes(made[label]) for result, made in zip(results, variants) if label in made)
        for label in dict.fromkeys(label for made in variants for label in made)
    )


class _Result:
    """The master's result on one case, taken apart."""

    def __init__(self, case: Case, outcome: Outcome) -> None:
        self.case, self.outcome = case, outcome
        self.entries = dict(_entries(outcome.value))
        self.parts = {"": list(self.entries)}
        self.is_sample = case.call.predict is not None or case.call.each is not None
        self.is_counterexample = (
            case.form is not None and case.form[0] == "verdict_form"
        )  # changed, it is often another
        if not self.is_sample and not self.is_counterexample:
            self.parts |= dict(_parts(outcome.value, "", (), MOST_LEVELS))

    def spoilt(self, spoiling: Spoiling) -> Entries:
        """Return the spoilt entries, or none if this result has no such part."""
        paths = self.parts.get(spoiling.part, [])
        return dict(zip(paths, _SPOIL[spoiling.how]([self.entries[path] for path in paths])))

    def variants(self, how: str, settled: list[str]) -> Iterator[tuple[Any, Any]]:
        """Yield a label and a spoilt result for each way to apply ``how`` outside the settled parts."""
        if self.is_counterexample:
            return
        free = {path for part in settled for path in self.parts.get(part, [])}
        paths = [path for path in self.entries if path not in free]
        changed = dict(zip(paths, _changed([self.entries[path] for path in paths])))
        if how == MOST and len(paths) > SHORT:
            yield how, self._with({path: changed[path] for path in paths[1:]})
        elif how == ENTRY and len(paths) > 1 and not self.is_sample:
            for label, at in enumerate((0, len(paths) // 2, -1)):
                entry = {paths[at]: changed[paths[at]]}
                if not self.is_right_with(entry):
                    yield label, self._with(entry)
        elif how in (ORDER, SHORTENED):
            for place, items in _sequences(self.outcome.value):
                if any(path not in free for path, _ in _entries(items, place)):
                    for label, other in enumerate([items[::-1]] if how == ORDER else [items[:0], items[:-1]]):
                        value = self._with({place: other})
                        if how == SHORTENED or self._is_reordered(items, other, value):
                            yield (place, label), value

    def _is_reordered(self, items: Any, reversed_items: Any, value: Any) -> bool:
        """Return whether the reversal shows, and gives nothing that the case lists as accepted."""
        before, after = dict(_entries(items)), dict(_entries(reversed_items))
        if list(before) != list(after) or any(is_same(value, right) for right in self.case.key.get("accepted", [])):
            return False
        size = max((abs(a) for a in before.values() if isinstance(a, (int, float)) and math.isfinite(a)), default=0)
        return any(
            a != b if isinstance(a, str) or isinstance(b, str) else abs(a - b) > REORDERED * size
            for a, b in zip(before.values(), after.values())
        )

    def _with(self, entries: Entries) -> Any:
        value = [copy.deepcopy(self.outcome.value)]
        for path, entry in entries.items():
            _put(value, (0, *path), entry)
        return value[0]

    def passes_with(self, entries: Entries) -> bool:
        return self.passes(self._with(entries))

    def passes(self, value: Any) -> bool:
        with suppress(Exception):  # a rule that breaks gives no marks
            judged = JudgedCase.of(self.case, replace(self.outcome, value=value))
            return judged.passed or FAULTY_RULE in judged.seen  # the judge caught what the rule let through
        return False

    def is_right_with(self, entries: Entries) -> bool:
        """Return whether the result then equals the master's, or one that the case lists as accepted."""
        spoilt = list((self.entries | entries).values())
        rights = [self.outcome.value, *self.case.key.get("accepted", [])]
        return any(_are_equal(spoilt, [entry for _, entry in _entries(right)]) for right in rights)


def is_same(first: Any, second: Any) -> bool:
    """Return whether two pieces of plain data have equal entries in the same places."""
    if isinstance(first, list) and isinstance(second, list) and len(first) == len(second):
        return all(map(is_same, first, second))  # so that what follows a difference is never converted
    pairs = zip_longest(_entries(whole(first)), _entries(whole(second)), fillvalue=(None, None))
    return all(here == there and _is_equal(mine, theirs) for (here, mine), (there, theirs) in pairs)


def _are_equal(first: list[Any], second: list[Any]) -> bool:
    return len(first) == len(second) and all(map(_is_equal, first, second))


def _is_equal(a: Any, b: Any) -> bool:
    if isinstance(a, (int, float)) and isinstance(b, (int, float)):
        return math.isclose(a, b, rel_tol=SAME) or (math.isnan(a) and math.isnan(b))
    return bool(a == b)


def _entries(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each number, text and boolean with its path. A table's labels are left out."""
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, dict) and KIND in value:
        for at, column in enumerate(value["data"]):
            yield from _entries(column["values"], (*path, "data", at, "values"))
    elif isinstance(value, (dict, list)):
        if isinstance(value, list) or "opaque" not in value:
            for key, item in value.items() if isinstance(value, dict) else enumerate(value):
                yield from _entries(item, (*path, key))
    elif value is not None:
        yield path, value


def _parts(value: Any, name: str, path: Path, levels: int) -> Iterator[tuple[str, list[Path]]]:
    """Yield the name of each part, with the paths of its entries. A part comes before its own parts."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    items: list[tuple[Any, Path, Any]] = []
    if isinstance(value, dict) and KIND in value:
        if "columns" in value:
            for at, label in _ends(list(enumerate(value["columns"][-1]["values"]))):
                entries = _entries(value["data"][at]["values"], (*path, "data", at, "values"))
                yield f"{name}[{label!r}]", [place for place, _ in entries]
        else:
            yield from _parts(value["data"][0]["values"], name, (*path, "data", 0, "values"), levels)
    elif isinstance(value, dict):
        items = [(key, (*path, key), item) for key, item in _ends(list(value.items()))]
    elif isinstance(value, list):
        if _is_matrix(value):
            for column in _ends(list(range(len(value[0])))):
                cells = (_entries(row[column], (*path, at, column)) for at, row in enumerate(value))
                yield f"{name}[:, {column}]", [place for cell in cells for place, _ in cell]
            levels = 1
        if 1 < len(value) <= SHORT:
            items = [(at, (*path, at), item) for at, item in enumerate(value)]
    for key, place, item in items:
        yield f"{name}[{key!r}]", [inner for inner, _ in _entries(item, place)]
        if levels > 1:
            yield from _parts(item, f"{name}[{key!r}]", place, levels - 1)


def _sequences(value: Any, path: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Yield each array or list of like things with its path. A dict or a short list of other things is looked into."""
    if isinstance(value, dict) and KIND not in value:
        for key, item in _ends(list(value.items())):
            yield from _sequences(item, (*path, key))
    elif (
        isinstance(value, list) and len(value) <= SHORT and any(isinstance(v, (dict, list, np.ndarray)) for v in value)
    ):
        for at, item in enumerate(value):
            yield from _sequences(item, (*path, at))
    elif (isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim)) and len(value) > 1:
        yield path, value


def _is_matrix(rows: list[Any]) -> bool:
    """Return whether it has rows of one length. Two long ones are likelier a pair of samples than a matrix."""
    if not rows or not all(isinstance(row, list) and len(row) == len(rows[0]) > 1 for row in rows):
        return False
    return len(rows) > 2 or len(rows[0]) <= SHORT


def _ends(items: list[Any]) -> list[Any]:
    return items if len(items) <= MOST_PARTS else items[: MOST_PARTS // 2] + items[-MOST_PARTS // 2 :]


def _put(holder: Any, path: Path, entry: Any) -> None:
    key, item = path[0], holder[path[0]]
    if isinstance(item, np.ndarray) and (len(path) > 1 or not item.ndim):
        item[path[1:]] = entry
    elif len(path) > 1:
        _put(item, path[1:], entry)
    else:
        holder[key] = entry


def _opposite(entry: Any) -> Any:
    if isinstance(entry, bool):
        return not entry
    return entry if isinstance(entry, str) else -entry


def _changed(entries: list[Any]) -> list[Any]:
    """Return other entries. Numbers move by more than their size and by unequal steps, so no rescaling undoes it."""
    size = max([1, *(abs(entry) for entry in entries if isinstance(entry, (int, float)) and math.isfinite(entry))])
    changed: list[Any] = []
    for at, entry in enumerate(entries, start=1):
        if isinstance(entry, str):
            changed.append(f"spoilt {at}")
        elif isinstance(entry, bool):
            changed.append(not entry)
        else:
            changed.append((entry if math.isfinite(entry) else 0) + size * (1 + at * GOLDEN_RATIO % 1))
    return changed


_SPOIL: dict[str, Callable[[list[Any]], list[Any]]] = {
    ZEROS: lambda entries: [type(entry)() for entry in entries],  # 0, False or ""
    NAN: lambda entries: [math.nan] * len(entries),
    SIGN: lambda entries: [_opposite(entry) for entry in entries],
    CHANGED: _changed,
}
