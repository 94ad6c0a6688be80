"""Name the mistake behind a failed case, where there is evidence for one.

Evidence is a value that the mistake gives, on every case where it is defined; or two calls that differ in one thing
alone, of which one passes and one fails; or the student's own exception. With none, there is no hint.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from ..cases import Case, Mistake
from ..judge.equality import difference
from ..judge.feedback_tolerance import near
from ..judge.judged_case import Ask, Hint, JudgedCase
from ..judge.rules import standardised
from ..judge.verdict import Verdict
from ..outcome import NO_RESULT, SQUARE, WRONG_SHAPE, Wrong, numbers
from . import experiments, relations
from .symptoms import SYMPTOMS

NO_RETURN = Mistake(
    "no return", "That is what a function gives when it reaches no `return`. Does each of yours?", seen=NO_RESULT
)
BROADCAST = Mistake(
    "a square result",
    "Print the shapes to find where the second axis enters. The usual causes of an (n, n) array are a column (n, 1)"
    " meeting a flat (n,) array, a `*` where `@` belongs, and a product in the wrong order.",
    seen=SQUARE,
)
IN_A_HELPER = Hint(
    "error in a function that you call",
    "The error is inside a function from another cell. Check the arguments of your call to it, and their order.",
)
# An answer that iterates stops short of its limit, by at most these shares of
SHORT_OF_SIZE = 0.01  # the limit's largest entry
SHORT_OF_GAP = 0.1  # the distance from that limit to the right value
ITERATIVE_RULES = ("lasso_conditions",)
Gives = Callable[[JudgedCase, Any], bool]  # whether the answer to a case is a mistake's value


def diagnose(verdict: Verdict, ask: Ask) -> None:
    """Add the hints. That may call the answer again, so none is sought for an answer that had to be stopped."""
    if verdict.library or any(judged.outcome.stopped for judged in verdict.judged_cases):
        return
    diagnosis = Diagnosis(verdict.judged_cases, ask)
    for find_hint in (diagnosis.hint_for, diagnosis.symptom_of):
        for number, judged in enumerate(verdict.judged_cases):
            if judged.passed or judged.outcome.unanswered:
                continue
            hint = find_hint(judged)
            if hint and hint.name not in verdict.mistakes and not (verdict.discreet and hint.quotes_answer):
                verdict.hints[number] = hint
        if verdict.hints:
            return


class Diagnosis:
    """Finds hints for one answer. Each experiment is run at most once, and only if nothing surer explains a case."""

    def __init__(self, judged_cases: list[JudgedCase], ask: Ask) -> None:
        self.judged_cases, self.ask = judged_cases, ask
        self.experiments: dict[int, JudgedCase] = {}  # by the id of the case

    def hint_for(self, judged: JudgedCase) -> Hint | None:
        """Return the hint with the most particular evidence for this failed case, or None."""
        own = [mistake for mistake in judged.case.mistakes if not _is_circumstantial(mistake)]
        return (
            self._by_value(judged)
            or experiments.global_data(judged, self.ask)
            or experiments.second_fit(judged, self.ask)
            or (self._fixed_size if judged.broke else None)
            or self._named(judged, [mistake for mistake in own if mistake.gives is None])
            or self._by_limit(judged)
            or (None if judged.outcome.no_value else self._ignored_argument)
            or (None if self._has_known_value else self._named(judged, _common_mistakes(judged)))
            or (self._relation if judged.wrong and judged.wrong.compared else None)
            or self._named(judged, [mistake for mistake in judged.case.mistakes if _is_circumstantial(mistake)])
        )

    def symptom_of(self, judged: JudgedCase) -> Hint | None:
        """Return a hint that explains the exception or the result's form. It is for when no hint names the cause."""
        if judged.outcome.in_driver:
            return None
        hint = self._named(judged, [symptom for symptom in SYMPTOMS if self._fits_every_wrong_shape(symptom)])
        if judged.broke and judged.outcome.arrays:
            listed = " and ".join(f"`{name}`" for name in judged.outcome.arrays)
            text = f"Your code reads the notebook's global {listed}. Do you mean an argument, or a variable of its own?"
            return Hint("reads a global array", f"{hint.text} {text}" if hint else text, quotes_answer=True)
        if not judged.outcome.called_at:
            return hint
        return Hint(hint.name, f"{hint.text} {IN_A_HELPER.text}") if hint else IN_A_HELPER

    def _fits_every_wrong_shape(self, symptom: Mistake) -> bool:
        """Return whether what a symptom says of shapes holds on every case. On one alone, sizes may agree by chance."""
        misshapen = [judged for judged in self.judged_cases if WRONG_SHAPE in judged.seen]
        return symptom.seen != WRONG_SHAPE or all(re.search(symptom.says, str(judged.wrong)) for judged in misshapen)

    def _by_value(self, judged: JudgedCase) -> Hint | None:
        return self._named(judged, [mistake for mistake in judged.case.mistakes if mistake.gives is not None])

    def _by_limit(self, judged: JudgedCase) -> Hint | None:
        """Return the mistake whose value an iterative answer was heading for when it stopped, or None."""
        if judged.case.rule not in ITERATIVE_RULES or not (judged.wrong and judged.wrong.compared):
            return None
        got = judged.wrong.compared.got
        limits = [mistake for mistake in judged.case.mistakes if _approaches(judged, mistake.gives)]
        return self._named(judged, sorted(limits, key=lambda mistake: np.abs(got - mistake.gives).max()), _approaches)

    @cached_property
    def _has_known_value(self) -> bool:
        """Return whether a mistake's value explains some failure. It then explains a strange shape elsewhere too."""
        return any(self._by_value(judged) for judged in self.judged_cases if not judged.passed)

    @cached_property
    def _fixed_size(self) -> Hint | None:
        return experiments.fixed_size(self.judged_cases, self.ask)

    @cached_property
    def _ignored_argument(self) -> Hint | None:
        return experiments.ignored_argument(self.judged_cases, self.ask)

    @cached_property
    def _relation(self) -> Hint | None:
        failures = [judged.wrong for judged in self.judged_cases if judged.wrong and not judged.outcome.unanswered]
        comparisons = [wrong.compared for wrong in failures if wrong.compared]
        return relations.shared_by(comparisons, other_failures=len(failures) - len(comparisons))

    def _named(self, judged: JudgedCase, mistakes: list[Mistake], gives: Gives | None = None) -> Hint | None:
        for mistake in mistakes:
            if not _states_evidence(mistake) or not self._fits(mistake, judged, gives or _gives):
                continue
            used = re.search(mistake.uses, " ".join(judged.outcome.uses))
            if used and self._is_confirmed(mistake):
                if used.groups():
                    return Hint(mistake.name, mistake.hint.replace("{}", used[1]), quotes_answer=True)
                return Hint(mistake.name, mistake.hint, is_conclusive=_is_conclusive(mistake))
        return None

    def _fits(self, mistake: Mistake, judged: JudgedCase, gives: Gives) -> bool:
        outcome = judged.outcome
        if mistake.seen and mistake.seen not in judged.seen:
            return False
        if mistake.raises and not (outcome.raised.kind and re.search(mistake.raises, str(outcome.raised))):
            return False
        if mistake.at and not re.search(mistake.at, outcome.line):
            return False
        if mistake.in_predict is not None and (not outcome.error or mistake.in_predict != outcome.in_predict):
            return False
        if mistake.if_passed and not any(t.passed and t.case.title == mistake.if_passed for t in self.judged_cases):
            return False
        if mistake.gives is not None and not (
            gives(judged, mistake.gives) and self._gives_throughout(mistake, judged, gives)
        ):
            return False
        return bool(re.search(mistake.says, str(judged.wrong)))

    def _gives_throughout(self, mistake: Mistake, here: JudgedCase, gives: Gives) -> bool:
        """Return whether the answer gives the mistake's value on every case that has one, for this entry of a dict."""
        for judged in self.judged_cases:
            if judged.case.call.item != here.case.call.item:
                continue
            values = [m.gives for m in judged.case.mistakes if m.name == mistake.name and m.gives is not None]
            if values and not judged.outcome.no_value and not any(gives(judged, value) for value in values):
                return False
        return True

    def _is_confirmed(self, mistake: Mistake) -> bool:
        if mistake.passes and not all(self._try(case).passed for case in self._said_to_pass(mistake)):
            return False
        if mistake.fails and self._try(mistake.fails).passed:
            return False
        return not mistake.breaks or self._try(mistake.breaks).broke

    def _said_to_pass(self, mistake: Mistake) -> list[Case]:
        """Return what must pass, on each failed case with this hint. A nearly right answer may pass one by luck."""
        known = [other for judged in self.judged_cases if not judged.passed for other in judged.case.mistakes]
        return [other.passes for other in known if other.passes and other.hint == mistake.hint]

    def _try(self, case: Case) -> JudgedCase:
        if id(case) not in self.experiments:
            self.experiments[id(case)] = JudgedCase.of(case, self.ask(case.call))
        return self.experiments[id(case)]


def _common_mistakes(judged: JudgedCase) -> list[Mistake]:
    """Return the mistakes that any answer can make. A square result is no evidence if an argument has its shape."""
    shapes = [value.shape for value in judged.case.call.args or [] if isinstance(value, np.ndarray)]
    compared = judged.wrong.compared if judged.wrong else None
    return [NO_RETURN] if compared and compared.got.shape in shapes else [NO_RETURN, BROADCAST]


def _states_evidence(mistake: Mistake) -> bool:
    return not _is_circumstantial(mistake) or bool(mistake.says or mistake.uses or mistake.if_passed)


def _is_conclusive(mistake: Mistake) -> bool:
    """Return whether the mistake is known by a result of its own. Many mistakes give nothing but zeros, or ones."""
    return mistake is NO_RETURN or (mistake.gives is not None and not experiments.is_blank(mistake.gives))


def _is_circumstantial(mistake: Mistake) -> bool:
    """Return whether the mistake rests on no value, observation, exception or experiment."""
    return mistake.gives is None and not (mistake.seen or mistake.raises or mistake.passes)


def _gives(judged: JudgedCase, wrong: Any) -> bool:
    if judged.case.rule == "same":
        return not difference(judged.outcome.value, wrong, judged.case.key["tolerance"])
    if isinstance(wrong, str):
        return isinstance(judged.outcome.value, str) and judged.outcome.value == wrong
    return _matches(judged.outcome.value, wrong, any_scale=judged.case.rule == "same_but_for_scale")


def _approaches(judged: JudgedCase, limit: Any) -> bool:
    """Return whether the answer is near a mistake's value, and far nearer to it than to the right one."""
    if limit is None:
        return False
    compared = judged.wrong.compared if judged.wrong else None
    if compared is None or compared.got.shape != np.shape(limit):
        return _gives(judged, limit)
    allowed = min(SHORT_OF_SIZE * np.abs(limit).max(), SHORT_OF_GAP * np.abs(compared.wanted - limit).max())
    return bool(np.abs(compared.got - limit).max() <= allowed)


def _matches(value: Any, wrong: Any, any_scale: bool = False) -> bool:
    if isinstance(wrong, (tuple, list)):  # a pair of results, in which None matches anything
        if not isinstance(value, list) or len(value) != len(wrong):
            return False
        return all(part is None or _matches(got, part) for got, part in zip(value, wrong))
    try:
        got = numbers(value, np.shape(wrong))
    except Wrong:
        return False
    if any_scale:
        return near(standardised(got), standardised(wrong))
    return near(got, wrong)
