"""Find the cases whose right result does not depend on their inputs, and keep that result from students.

Such a result is the same on the public seed as on the private one, so its key would give the graded answer away.
"""

import copy
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain, tee
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..cases import Call, Case
from ..judge.equality import FREE
from ..judge.judged_case import JudgedCase
from ..outcome import NO_RESULT, Outcome, Wrong
from ..serialise import LONG_LIST, whole
from ..tables import KIND
from .drivers import attach_source
from .kit import LikeMaster
from .master_results import solve
from .spoiling import is_same

USELESS_ARGUMENTS = (None, "unused")  # a function that is right with each of these ignores what it is given
Cases = dict[str, list[Case]]  # by question


class _Trial(NamedTuple):
    """An answer is fixed if the master's result on each of these other calls passes this case."""

    name: str
    case: Case
    calls: list[Call]


class _Suspect(NamedTuple):
    """A question whose result varies, though a part of it may not."""

    cases: list[Case]
    redrawn: list[Case]


def conceal_fixed(finished: Cases, redraw: Callable[[str], Iterable[list[Case]]], master: Path | None) -> Cases:
    """Return the cases, with a form for each fixed answer. ``redraw`` yields a question's cases on other seeds."""
    fixed = set()
    trials: list[_Trial] = []
    suspects: dict[str, _Suspect] = {}
    for name, cases in finished.items():
        counted = [case for case in cases if case.counts]
        if not counted or any(case.form for case in counted) or all(map(_has_no_inputs, counted)):
            continue
        # Each draw is made when it is first needed. Most questions are cleared by the first.
        for_inputs, for_results, for_parts = tee(map(_counted_with_sources, redraw(name)), 3)
        if all(_same_cases(counted, others) for others in for_inputs):
            fixed.add(name)
            continue
        if _may_share_parts(counted):
            suspects[name] = _Suspect(counted, list(chain(*for_parts)))
        alike = _expecting_the_same(counted, for_results)
        if not alike:
            continue
        first = alike[0]
        inputs_vary = not all(_same_inputs(first.call, case.call) for case in alike)
        if "accepted" in first.key and (inputs_vary or _has_no_arguments(first.call)):
            unsolved = [case.call for case in alike if isinstance(case, LikeMaster)]
            if unsolved and inputs_vary:
                trials.append(_Trial(name, first, unsolved))
            else:
                fixed.add(name)
        elif _is_plain(first.call):
            count = len(first.call.args or [])
            calls = [replace(first.call, args=[useless] * count) for useless in USELESS_ARGUMENTS]
            trials.append(_Trial(name, first, calls))
    fixed |= _passed_by_master(trials, master)
    parts = _fixed_parts({name: suspect for name, suspect in suspects.items() if name not in fixed}, master)

    def conceal(name: str, case: Case) -> Case:
        if name in fixed or _has_no_inputs(case):
            return _concealed(case)
        return _without_parts(case, parts[name]) if parts.get(name) else case

    return {name: [conceal(name, case) for case in cases] for name, cases in finished.items()}


def _counted_with_sources(cases: list[Case]) -> list[Case]:
    """Return the cases that count, each with the source of its driver."""
    counted = [case for case in cases if case.counts]
    for case in counted:
        attach_source(case.call)
    return counted


def _may_share_parts(cases: list[Case]) -> bool:
    """Return whether each case compares a whole result with an accepted one, so that a part of it could be fixed."""
    return all("accepted" in case.key and _is_judged_whole(case.call) for case in cases)


def _same_cases(cases: list[Case], others: list[Case]) -> bool:
    """Return whether two draws of a question have the same inputs, in any order."""
    return all(any(_same_inputs(case.call, other.call) for case in cases) for other in others)


def _fixed_parts(suspects: dict[str, _Suspect], master: Path | None) -> dict[str, list[Any]]:
    """Return by question the keys of the parts that are the same in every case, on every seed."""
    shared, requests = {}, {}
    for name, (cases, redrawn) in suspects.items():
        known = [case for case in cases + redrawn if not isinstance(case, LikeMaster)]
        if _may_share_parts(known):
            parts = _shared_parts([case.key["accepted"][0] for case in known])
            shared[name] = {key: part for key, part in parts.items() if not _is_given(part, cases[0].call)}
            unsolved = [vars(case.call) for case in redrawn if isinstance(case, LikeMaster)]
            if shared[name] and unsolved:
                requests[name] = unsolved
    for name, results in (solve(master, requests) if requests and master else {}).items():
        values = [result.outcome.value for result in results if not result.outcome.no_value]
        still = _shared_parts([suspects[name].cases[0].key["accepted"][0], *values])
        shared[name] = {key: part for key, part in shared[name].items() if key in still}
    return {name: list(parts) for name, parts in shared.items()}


def _is_judged_whole(call: Call) -> bool:
    return call.predict is None and call.each is None


def _parts_of(result: Any) -> dict[Any, Any]:
    """Return the entries of a dict or a short list, by key."""
    result = result.tolist() if isinstance(result, np.ndarray) else result
    if isinstance(result, dict):
        return {} if KIND in result else result
    return dict(enumerate(result)) if isinstance(result, list) and len(result) < LONG_LIST else {}


def _shared_parts(results: list[Any]) -> dict[Any, Any]:
    first, *others = map(_parts_of, results)
    return {key: part for key, part in first.items() if all(key in o and is_same(part, o[key]) for o in others)}


def _is_given(part: Any, call: Call) -> bool:
    """Return whether the part is no secret: an argument, a size of one, or only the numbers 0 and 1."""
    sizes = [size for arg in call.args or [] for size in getattr(arg, "shape", [len(arg)] if type(arg) is list else [])]
    if any(is_same(part, given) for given in [*sizes, *(call.args or [])]):
        return True
    entries = part if isinstance(part, list) else [whole(part)]
    return all(type(entry) in (int, float) and entry in (0, 1) for entry in entries)


def _without_parts(case: Case, keys: list[Any]) -> Case:
    """Return a concealed case whose visible check judges all but these parts."""
    if not case.counts or case.form:
        return _concealed(case)
    accepted = [copy.copy(value.tolist() if case.rule == "close" else value) for value in case.key["accepted"]]
    if case.rule == "close":
        margins = [np.broadcast_to(case.key["tolerance"], np.shape(accepted[0])).tolist() for _ in accepted]
    else:
        margins = copy.deepcopy(case.key["margins"])
    for value, margin in zip(accepted, margins):
        for key in _parts_of(value).keys() & set(keys):
            value[key], margin[key] = None, FREE
    tolerance = 0 if case.rule == "close" else case.key["tolerance"]
    return replace(_concealed(case), form=("same", {"accepted": accepted, "tolerance": tolerance, "margins": margins}))


def _has_no_inputs(case: Case) -> bool:
    """Return whether it calls a function with nothing, and has no form yet."""
    return _has_no_arguments(case.call) and not (case.form or case.call.using)


def _has_no_arguments(call: Call) -> bool:
    return call.args is not None and not call.args and call.each is None and call.predict is None


def _expecting_the_same(cases: list[Case], redrawn: Iterable[list[Case]]) -> list[Case]:
    """Return these cases and the redrawn ones unless two are known to expect different things."""

    def expects_the_same(case: Case) -> bool:
        return is_same(case.key.get("accepted", case.key), cases[0].key.get("accepted", cases[0].key))

    if not all(map(expects_the_same, cases)):
        return []
    alike = list(cases)
    for others in redrawn:
        if not all(isinstance(case, LikeMaster) or expects_the_same(case) for case in others):
            return []
        alike += others
    return alike


def _same_inputs(first: Call, second: Call) -> bool:
    return is_same(*([call.args, call.each, call.predict, call.meanwhile, call.source] for call in (first, second)))


def _is_plain(call: Call) -> bool:
    """Return whether all that it does is to call the answer with its arguments."""
    return call.predict is None and call.each is None and not (call.using or call.lend or call.subclass)


def _passed_by_master(trials: list[_Trial], master: Path | None) -> set[str]:
    """Return the names of the trials in which each of the master's results passes the case."""
    if not trials or master is None:
        return set()
    solved = solve(master, {name: [vars(call) for call in calls] for name, _, calls in trials})
    return {
        name
        for name, case, _ in trials
        if name in solved and all(JudgedCase.of(case, result.outcome).passed for result in solved[name])
    }


def _concealed(case: Case) -> Case:
    """Return a case that passes the same answers, and says nothing of the right one, even in the feedback."""

    def is_right(outcome: Outcome, **key: Any) -> None:
        judged = JudgedCase.of(case, outcome)
        if NO_RESULT in judged.seen:
            raise Wrong("the result is None.", NO_RESULT)
        if not judged.passed:
            raise Wrong("your result is not the right one.", *judged.seen)

    call = replace(case.call, idle=list(range(len(case.call.args or []))))
    form = "array_form" if case.rule == "close" else "any_form"
    return replace(case, call=call, rule=is_right, source="", form=(form, {}))
