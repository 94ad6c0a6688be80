"""Everything that an assignment's module builds its cases with: the one public module for authors of questions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from ..cases import PREDICTED, Call, Case, Mistake
from ..judge.big_o import growth
from ..judge.forms import array_form, choice_form, cost_form, letter_form, verdict_form
from ..judge.rules import (
    ABOVE_LIMIT,
    HUGE,
    INTERPOLATES,
    NEARLY_LEAST,
    NONE_NEGATIVE,
    ONE_SIDE,
    SMOOTHS,
    UNBALANCED,
    UNSHRUNK,
)
from ..outcome import NO_RESULT, NOT_FINITE, WRONG_SHAPE, Compared, Outcome, Wrong, numbers, show
from ..probe.attempt import predictions_of
from ..probe.forbidden import AID, ALLOWED
from ..probe.ready_made import AIDS, LEAST_SQUARES_SOLVERS, READY_MADE, SKLEARN, smoothers
from ..serialise import LONG_LIST, whole
from ..tables import is_table
from .margins import Jittered, array_margins, nested_margins
from .spoiling import is_spoiling

__all__ = [
    "ABOVE_LIMIT",
    "HUGE",
    "INTERPOLATES",
    "LEAST_SQUARES_SOLVERS",
    "NEARLY_LEAST",
    "NONE_NEGATIVE",
    "NOT_FINITE",
    "NO_RESULT",
    "ONE_SIDE",
    "PREDICTED",
    "READY_MADE",
    "SMOOTHS",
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
    "predictions_of",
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
    also_right: list[str] = field(default_factory=list)  # the spoilt results that its rules rightly accept


@dataclass
class Slip:
    function: Callable[..., Any]
    hint: str


@dataclass
class LikeMaster(Case):
    """A case whose expected value is still to come from the master."""

    slips: list[Slip] = field(default_factory=list)
    tolerance: float = 0


@dataclass
class Expected(Case):
    """A case from ``expect``, with what it takes to set its margins again once the master has run."""

    tolerance: float = 0
    has_parts: bool = False

    def set_margins(self, jittered: Jittered) -> None:
        """Store in the key how far each number of a right answer may be from the accepted one."""
        first, *others = self.key["accepted"]
        if self.rule == "same":
            self.key["margins"] = [nested_margins(first, self.tolerance, jittered)]
            self.key["margins"] += [nested_margins(other, self.tolerance, Jittered()) for other in others]
        else:
            margins = array_margins(first, self.tolerance, self.has_parts, jittered)
            for other in others:
                if other.size == first.size:
                    of_other = array_margins(other.reshape(first.shape), self.tolerance, self.has_parts, Jittered())
                    margins = np.asarray(np.maximum(margins, of_other))
            self.key["tolerance"] = margins


def question(
    see: str = "", forbid: Sequence[str] = (), allow: Sequence[str] = (), also_right: Sequence[str] = ()
) -> Callable[[Callable[[Generator], list[Case]]], Question]:
    """Mark a function from a random generator to cases as the check of the answer with the same name."""
    if not isinstance(see, str):
        raise TypeError("write @question(), with its parentheses")
    if isinstance(forbid, str) or isinstance(allow, str) or not all(isinstance(n, str) for n in [*forbid, *allow]):
        raise TypeError('forbid and allow are lists of names, such as allow=["sklearn"]')
    if isinstance(also_right, str) or not all(map(is_spoiling, also_right)):
        raise ValueError(
            'also_right is a list of "zeros", "sign", "changed", "entry", "order", "short", or parts such as "[1]" and'
            ' "[:, 0]"'
        )
    for name in allow:
        if name.startswith(NEVER_ALLOWED):
            raise ValueError(f"{name} holds solutions, and cannot be allowed")
        for entry in READY_MADE:
            if entry not in (name, SKLEARN) and is_within(name, entry):
                raise ValueError(f"{name} cannot be allowed alone. Allow {entry}")
    ready_made = [entry for entry in READY_MADE if not any(is_within(entry, name) for name in allow)]
    exceptions = []
    if SKLEARN in ready_made and SKLEARN not in forbid:
        exceptions += [f"{AID}:{aid}" for aid in AIDS]
        packages = [".".join(name.replace(":", ".").split(".")[:2]) for name in allow if is_within(name, SKLEARN)]
        exceptions += [f"{ALLOWED}:{package}" for package in packages]
    return lambda make_cases: Question(
        make_cases, see, [*ready_made, *exceptions, *forbid], list(allow), list(also_right)
    )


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


def expect(
    title: str, call: Call, *accepted: Any, mistakes: Sequence[Mistake] = (), tolerance: float = 1e-6
) -> Expected:
    """Return a case that passes if the answer is one of ``accepted``, with each number within its margin.

    A variable's right value is the same on every seed, so it is not handed out.
    """
    if not isinstance(call, Call) or not accepted:
        raise TypeError("expect takes a title, a Call([...]) and the right answer")
    if call.predict is not None:  # a model's predictions need no labels
        accepted = tuple(value.to_numpy() if is_table(value) else value for value in accepted)
    if all(map(is_numeric, accepted)):
        arrays = [np.asarray(value, dtype=float) for value in accepted]
        key: dict[str, Any] = {"accepted": arrays, "what": "entry" if call.predict is None else "prediction"}
        case = Expected(title, replace(call, whole=False), "close", key, list(mistakes))
    else:
        key = {"accepted": [whole(value) for value in accepted], "tolerance": tolerance}
        mistakes = [replace(mistake, gives=whole(mistake.gives)) for mistake in mistakes]
        case = Expected(title, replace(call, whole=call.predict is None), "same", key, list(mistakes))
    if call.args is None:
        case.form = ("array_form" if case.rule == "close" else "any_form", {})
    case.tolerance, case.has_parts = tolerance, call.predict is None and has_parts(accepted[0])
    case.set_margins(Jittered())
    return case


def has_parts(result: Any) -> bool:
    """Return whether the result lists separate things, as ``(mse, r2)`` and ``[mse, r2]`` do."""
    return isinstance(result, (tuple, list)) and len(result) < LONG_LIST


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
