"""Give a student the arguments on which their answer fails, to debug with."""

from __future__ import annotations

import copy
import sys
from typing import Any

import numpy as np

from ..cases import Case
from ..judge.judged_case import JudgedCase
from .check import asking, check_called


class Arguments(tuple):
    """A case's arguments. For a model, ``rows`` holds those that it is asked to predict."""

    rows: Any = None


def failing_input(name: str) -> Arguments:
    """Return the arguments of the smallest case that the answer called ``name`` fails."""
    check = check_called(name)
    if all(case.call.args is None for case in check.cases):
        raise ValueError(f"{name} is no function, so it has no input.")
    ask = asking(check, sys._getframe(1).f_globals)
    for case in sorted([*check.examples, *check.cases], key=_size):
        judged = JudgedCase.of(case, ask(case.call))
        if judged.outcome.unanswered:
            raise ValueError(judged.outcome.unanswered)
        if not judged.passed:
            return _report_arguments(name, judged)
    raise ValueError(f"{name} passes every case, so there is no failing input.")


def _size(case: Case) -> tuple[bool, int]:
    """Return a key that sorts small cases first. One with a second fit is last: its arguments do not show the fault."""
    return case.call.meanwhile is not None, _entries(case.call.args or [])


def _entries(value: Any) -> int:
    return sum(map(_entries, value)) if isinstance(value, (list, tuple)) else int(np.size(value))


def _report_arguments(name: str, judged: JudgedCase) -> Arguments:
    call = copy.deepcopy(judged.case.call)
    arguments = Arguments([*(call.each or [])[:1], *(call.args or [])])
    arguments.rows = call.predict
    print(f"{judged.case.title}: {judged.wrong}")
    if call.meanwhile is not None:
        print(f"To see that, fit {name}(*args), then another model, and ask the first to predict(args.rows).")
    elif call.predict is not None:
        print(f"To see that, run {name}(*args).predict(args.rows), where args is what this call returns.")
    elif call.spied_on:
        print(f"Run {name}(*args), where args is what this call returns, and print what {call.spied_on} is given.")
    else:
        print(f"To see that, run {name}(*args), where args is what this call returns.")
    return arguments
