"""One case, tried and judged by its rule."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..cases import Call, Case
from ..outcome import NO_RESULT, RULE_RAISED, RULES, WRONG_SHAPE, Outcome, Wrong
from . import equality, forms, rules  # noqa: F401  (importing them registers their rules)

Ask = Callable[[Call], Outcome]  # calls the student's answer
UNMET = "your result does not meet this condition."
FAULTY_RULE = "faulty rule"  # observed with RULE_RAISED, where the fault is surely the rule's


@dataclass
class JudgedCase:
    case: Case
    outcome: Outcome
    wrong: Wrong | None  # None if it passed

    @classmethod
    def of(cls, case: Case, outcome: Outcome) -> JudgedCase:
        if outcome.no_value:
            return cls(case, outcome, Wrong(outcome.no_value))
        try:
            with np.errstate(all="ignore"):
                if case.source:
                    _apply_own_rule(case, outcome)
                elif isinstance(case.rule, str):
                    RULES[case.rule](outcome, **case.key)
                else:
                    _heed(case.rule(outcome, **case.key))
        except Wrong as wrong:
            return cls(case, outcome, wrong)
        return cls(case, outcome, None)

    @property
    def passed(self) -> bool:
        return self.wrong is None

    @property
    def seen(self) -> tuple[str, ...]:
        return self.wrong.seen if self.wrong else ()

    @property
    def broke(self) -> bool:
        """Return whether the answer raised an error or gave the wrong shape, which no slip in a number explains."""
        return bool(self.outcome.error) or WRONG_SHAPE in self.seen


def _apply_own_rule(case: Case, outcome: Outcome) -> None:
    namespace: dict[str, Any] = {}
    exec(case.source, namespace)
    if outcome.value is None:
        raise Wrong("the result is None.", NO_RESULT)
    try:
        returned = namespace[str(case.rule)](outcome, **copy.deepcopy(case.key))
    except AssertionError as error:
        raise Wrong(str(error) or UNMET) from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise Wrong(f"the check could not judge your result ({type(error).__name__}: {error}).", RULE_RAISED) from None
    _heed(returned)
    if not case.allows_nan and holds_nan(outcome.value):
        why = "the check's rule passes a result that holds NaN. The rule should read it with numbers(outcome.value)."
        raise Wrong(why, RULE_RAISED, FAULTY_RULE)


def _heed(returned: Any) -> None:
    """Raise Wrong unless an instructor's rule returned None or True."""
    if returned is not None and not isinstance(returned, (bool, np.bool_)):
        what = "an array" if isinstance(returned, np.ndarray) else f"a value of type {type(returned).__name__}"
        why = f"the check's rule returned {what}, where True, False or None belongs. For an array, it can use .all()."
        raise Wrong(why, RULE_RAISED, FAULTY_RULE)
    if returned is not None and not returned:
        raise Wrong(UNMET)


def holds_nan(value: Any) -> bool:
    """Return whether there is a NaN anywhere in this plain data."""
    if isinstance(value, (dict, list)):
        return any(map(holds_nan, value.values() if isinstance(value, dict) else value))
    return isinstance(value, (float, np.ndarray)) and bool(np.any(value != value))


@dataclass(frozen=True)
class Hint:
    name: str
    text: str
    quotes_answer: bool = False  # its text holds a name or a number that came from the student's process
    is_conclusive: bool = False  # the result is just what this mistake gives
