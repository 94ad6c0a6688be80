"""Give a student the arguments on which their answer fails, to debug with."""

from __future__ import annotations

import copy
import sys
import textwrap
from typing import Any

import numpy as np

from ..cases import Case
from ..judge.judged_case import JudgedCase
from ..outcome import STAND_IN
from ..probe.driver import load_driver
from .check import asking, check_called


class Arguments(tuple):
    """A case's arguments. For a model, ``rows`` holds those that it is asked to predict.

    If the check uses the answer through a driver, that function is ``driver``.
    """

    rows: Any = None
    driver: Any = None


def failing_input(name: str) -> Arguments:
    """Return the arguments of the smallest case that the answer called ``name`` fails."""
    check = check_called(name)
    if all(case.call.args is None for case in check.cases):
        raise ValueError(f"{name} is no function, so it has no input.")
    if check.form_only:
        raise ValueError(f"{name} is a fixed answer, so only its form is checked here.")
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
    fault = str(judged.wrong)
    if fault.startswith(STAND_IN):  # its numbers are not those that the student would see
        fault = f"your result is wrong when the check puts its stand-in in place of {call.spied_on}."
    print(f"{judged.case.title}: {fault}")
    if len(judged.case.key.get("accepted", ())) > 1:
        print("The task allows more than one result. This is about the one that is nearest to yours.")
    if call.using:
        arguments.driver = load_driver(call)
        print(f"The check uses {name} through this code:\n")
        print(textwrap.indent(call.source.partition("\n")[2], "    "))
        print(f"\nTo see that, run args.driver({name}, *args), where args is what this call returns.")
    elif call.spied_on and not judged.outcome.error:
        print(
            f"Run {name}(*args), where args is what this call returns. Print the rows that each {call.spied_on} is"
            " given, those that it predicts, and the error that you count for it."
        )
    elif call.meanwhile is not None:
        print(f"To see that, fit {name}(*args), then another model, and ask the first to predict(args.rows).")
    elif call.predict is not None:
        print(f"To see that, run {name}(*args).predict(args.rows), where args is what this call returns.")
    else:
        print(f"To see that, run {name}(*args), where args is what this call returns.")
    return arguments
