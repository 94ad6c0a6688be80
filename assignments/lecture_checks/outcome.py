"""What came back from an answer, and how a rule reads it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .exception_info import Raised

# What `numbers` observes. A rule may add observations of its own, by which a Mistake is then recognised.
NO_RESULT, WRONG_SHAPE, SQUARE, NOT_FINITE = "no result", "wrong shape", "square for flat", "not finite"
RULE_RAISED = "the rule raised"  # an instructor's own, so either it or the result may be at fault
STAND_IN = "with the stand-in fit,"  # begins a message whose numbers the notebook's own fit would not give


class Compared(NamedTuple):
    got: np.ndarray
    wanted: np.ndarray
    what: str = "result"


class Wrong(Exception):
    """A rule's verdict on a wrong answer: what came back, and how it differs from what should have."""

    def __init__(self, message: str, *seen: str, compared: Compared | None = None) -> None:
        super().__init__(message)
        self.seen, self.compared = seen, compared


@dataclass
class Outcome:
    value: Any = None
    error: str = ""
    raised: Raised = field(default_factory=Raised)
    line: str = ""  # the student's line that raised the error
    called_at: str = ""  # if that line is in another cell, the answer's own line that led there
    in_predict: bool = False  # the error came from the model, and not from its fit
    in_driver: bool = False  # the error came from a line of the check's driver
    unanswered: str = ""
    delegated: str = ""
    stopped: str = ""  # why the grader did not let it finish
    seconds: float = 0
    printed: str = ""
    uses: list[str] = field(default_factory=list)
    arrays: list[str] = field(default_factory=list)  # the notebook's global arrays that the code reads
    parameters: list[str] = field(default_factory=list)
    log: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> Outcome:
        raised = Raised(**fields.pop("raised", {}))
        return cls(raised=raised, **fields)

    @property
    def no_value(self) -> str:
        """Return why there is no value to judge, or "" if there is one."""
        return self.stopped or self.unanswered or self.error


Rule = TypeVar("Rule", bound=Callable[..., Any])
RULES: dict[str, Callable[..., Any]] = {}


def rule(function: Rule) -> Rule:
    """Let a case name this function as its rule."""
    RULES[function.__name__] = function
    return function


def numbers(value: Any, shape: tuple[int, ...] | None = None) -> np.ndarray:
    """Return the value as finite floats of that shape.

    Axes of length 1 do not matter: flat, row and column are the same.
    """
    if value is None:
        raise Wrong("the result is None.", NO_RESULT)
    if isinstance(value, (dict, str)):
        what = value.get("opaque", "a dict") if isinstance(value, dict) else "text"
        raise Wrong(f"the result is {what}, where {describe(shape)} was expected.")
    try:
        a = np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise Wrong(f"the result is a mixed or ragged list, where {describe(shape)} was expected.") from None
    if shape is not None and a.squeeze().shape != squeezed(shape):
        seen = [WRONG_SHAPE]
        if len(squeezed(shape)) == 1 and a.shape == 2 * squeezed(shape):
            seen.append(SQUARE)
        raise Wrong(f"the result is {describe(a.shape)}, where {describe(shape)} was expected.", *seen)
    if not np.isfinite(a).all():
        raise Wrong("the result contains NaN, infinity or None.", NOT_FINITE)
    return a if shape is None else a.reshape(shape)


def squeezed(shape: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(n for n in shape if n != 1)


def describe(shape: tuple[int, ...] | None) -> str:
    if shape is None:
        return "an array of numbers"
    if not shape:
        return "one number"
    return f"an array of shape {tuple(shape)}"


def show(number: float, digits: int = 4) -> str:
    return f"{number + 0:.{digits}g}".replace("-", "−")  # adding 0 turns −0 into 0


def show_pair(got: float, wanted: float) -> tuple[str, str]:
    """Format both numbers, with enough digits to show the size of the gap between them."""
    gap, size = abs(got - wanted), max(abs(got), abs(wanted))
    digits = next((n for n in range(4, 12) if not gap < size * 10.0 ** (2 - n)), 12)
    return show(got, digits), show(wanted, digits)
