"""Everything that an assignment's module builds its cases with: the one public module for authors of questions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ..cases import PREDICTED, Call, Case, Mistake
from ..judge.big_o import growth
from ..judge.equality import ABSOLUTE_TOLERANCE
from ..judge.forms import array_form, choice_form, cost_form, letter_form, verdict_form
from ..judge.rules import ABOVE_LIMIT, HUGE, NEARLY_LEAST, NONE_NEGATIVE, ONE_SIDE, UNBALANCED, UNSHRUNK
from ..outcome import NO_RESULT, NOT_FINITE, WRONG_SHAPE, Compared, Outcome, Wrong, numbers, show
from ..probe.ready_made import LEAST_SQUARES_SOLVERS, READY_MADE, smoothers
from ..serialise import whole
from ..tables import is_table

__all__ = [
    "ABOVE_LIMIT",
    "HUGE",
    "LEAST_SQUARES_SOLVERS",
    "NEARLY_LEAST",
    "NONE_NEGATIVE",
    "NOT_FINITE",
    "NO_RESULT",
    "ONE_SIDE",
    "PREDICTED",
    "READY_MADE",
    "UNBALANCED",
    "UNSHRUNK",
    "WRONG_SHAPE",
    "Call",
    "Case",
    "Compared",
    "Generator",
    "Mistake",
    "Outcome",
    "Question",
    "Wrong",
    "array_form",
    "choice",
    "choice_form",
    "cost_form",
    "example",
    "expect",
    "growth",
    "like_master",
    "numbers",
    "question",
    "show",
    "slip",
    "smoothers",
    "verdict_form",
]

NEVER_ALLOWED = ("lecture_lib", "lecture_checks")  # they hold the solutions


@dataclass
class Question:
    make_cases: Callable[[Generator], list[Case]]
    see: str
    forbid: list[str]
    allow: list[str] = field(default_factory=list)


@dataclass
class Slip:
    function: Callable[..., Any]
    hint: str


@dataclass
class LikeMaster(Case):
    """A case whose expected value is still to come from the master."""

    slips: list[Slip] = field(default_factory=list)
    tolerance: float = 0


def question(
    see: str = "", forbid: Sequence[str] = (), allow: Sequence[str] = ()
) -> Callable[[Callable[[Generator], list[Case]]], Question]:
    """Mark a function from a random generator to cases as the check of the answer with the same name."""
    if not isinstance(see, str):
        raise TypeError("write @question(), with its parentheses")
    if isinstance(forbid, str) or isinstance(allow, str) or not all(isinstance(n, str) for n in [*forbid, *allow]):
        raise TypeError('forbid and allow are lists of names, such as allow=["sklearn"]')
    for name in allow:
        if name.startswith(NEVER_ALLOWED):
            raise ValueError(f"{name} holds solutions, and cannot be allowed")
        for entry in READY_MADE:
            if entry != name and is_within(name, entry):
                raise ValueError(f"{name} cannot be allowed alone. Allow {entry}")
    ready_made = [entry for entry in READY_MADE if not any(is_within(entry, name) for name in allow)]
    return lambda make_cases: Question(make_cases, see, [*ready_made, *forbid], list(allow))


def is_within(name: str, module: str) -> bool:
    return name == module or name.startswith((f"{module}.", f"{module}:"))


def slip(hint: str) -> Callable[[Callable[..., Any]], Slip]:
    """Mark a wrong version of an answer. Its name, with spaces, names the mistake."""
    if not isinstance(hint, str):
        raise TypeError('write @slip("the hint"), with its hint')
    return lambda function: Slip(function, hint)


def like_master(title: str, call: Call, slips: Sequence[Slip] = (), tolerance: float = 1e-6) -> Case:
    """Return a case that passes if the answer gives what the master's own solution gives."""
    if not isinstance(call, Call):
        raise TypeError("like_master takes a title, and then a Call([...])")
    if not isinstance(slips, Sequence) or not all(isinstance(item, Slip) for item in slips):
        raise TypeError('slips is a list of functions, each marked with @slip("the hint")')
    call = replace(call, whole=call.predict is None)
    return LikeMaster(title, call, "like_master", slips=list(slips), tolerance=tolerance)


def choice(right: str, among: Sequence[str], title: str = "your choice") -> Case:
    """Return a case for a variable that holds one of several options. Which is right is not handed out."""
    options = list(among)
    if right not in options or not all(isinstance(option, str) for option in options):
        raise ValueError(f"the right choice, {right!r}, must be text and among {options}")

    def is_right(outcome: Outcome) -> None:
        chosen = letter_form(outcome, options)
        if chosen != right:
            raise Wrong(f"{chosen} is not the right choice.")

    return Case(title, Call(), is_right, form=("letter_form", {"among": options}))


def expect(title: str, call: Call, *accepted: Any, mistakes: Sequence[Mistake] = (), tolerance: float = 1e-6) -> Case:
    """Return a case that passes if the answer is one of ``accepted``; for numbers, within ``tolerance`` of the largest.

    A variable's right value is the same on every seed, so it is not handed out.
    """
    if not isinstance(call, Call) or not accepted:
        raise TypeError("expect takes a title, a Call([...]) and the right answer")
    if call.predict is not None:  # a model's predictions need no labels
        accepted = tuple(value.to_numpy() if is_table(value) else value for value in accepted)
    if not all(map(is_numeric, accepted)):
        key = {"accepted": [whole(value) for value in accepted], "tolerance": tolerance}
        mistakes = [replace(mistake, gives=whole(mistake.gives)) for mistake in mistakes]
        case = Case(title, replace(call, whole=call.predict is None), "same", key, list(mistakes))
        if call.args is None:
            case.form = ("any_form", {})
        return case
    arrays = [np.asarray(value, dtype=float) for value in accepted]
    key = {
        "accepted": arrays,
        "tolerance": tolerance * np.abs(arrays[0]).max() + ABSOLUTE_TOLERANCE,
        "what": "entry" if call.predict is None else "prediction",
    }
    case = Case(title, replace(call, whole=False), "close", key, list(mistakes))
    if call.args is None:
        case.form = ("array_form", {})
    return case


def is_numeric(value: Any) -> bool:
    """Return whether it is one array of finite numbers, with no labels."""
    if is_table(value) or (isinstance(value, (list, tuple)) and any(map(is_table, value))):
        return False
    try:
        array = np.asarray(value)
    except ValueError:  # a ragged list
        return False
    return array.dtype.kind in "iuf" and array.size > 0 and bool(np.isfinite(array).all())


def example(case: Case) -> Case:
    """Return a case small enough to print. It earns nothing, and `failing_input` tries it first."""
    return replace(case, counts=False, mistakes=[])
