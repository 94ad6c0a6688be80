"""Find the cases whose right result does not depend on their inputs, and keep that result from students.

Such a result is the same on the public seed as on the private one, so its key would give the graded answer away.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..cases import Call, Case
from ..judge.judged_case import JudgedCase
from ..outcome import NO_RESULT, Outcome, Wrong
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


def conceal_fixed(finished: Cases, redraw: Callable[[str], Iterable[list[Case]]], master: Path | None) -> Cases:
    """Return the cases, with a form for each fixed answer. ``redraw`` yields a question's cases on other seeds."""
    fixed = set()
    trials: list[_Trial] = []
    for name, cases in finished.items():
        counted = [case for case in cases if case.counts]
        if not counted or any(case.form for case in counted) or all(map(_has_no_inputs, counted)):
            continue
        alike = _expecting_the_same(counted, redraw(name))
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
    return {
        name: [_concealed(case) if name in fixed or _has_no_inputs(case) else case for case in cases]
        for name, cases in finished.items()
    }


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
        counted = [case for case in others if case.counts]
        if not all(isinstance(case, LikeMaster) or expects_the_same(case) for case in counted):
            return []
        alike += counted
    return alike


def _same_inputs(first: Call, second: Call) -> bool:
    return is_same(*([call.args, call.each, call.predict, call.source] for call in (first, second)))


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
