"""The verdict on one check: its judged cases, its score and the report that the student reads."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass, field

from ..cases import Check
from ..outcome import Outcome
from .fitted_line import compare_lines
from .judged_case import Hint, JudgedCase


@dataclass
class Verdict:
    check: Check
    judged_cases: list[JudgedCase]
    hints: dict[int, Hint] = field(default_factory=dict)  # by the first case that each explains
    notes: list[str] = field(default_factory=list)  # said before the cases
    warnings: list[str] = field(default_factory=list)  # they cost nothing yet
    shows_printed: bool = False
    discreet: bool = False  # say nothing that came from the student's process, which has seen a secret

    @property
    def library(self) -> str:
        """Return the name of the forbidden code that did the answer's work, or "" if none did."""
        return next((judged.outcome.delegated for judged in self.judged_cases if judged.outcome.delegated), "")

    @property
    def answered(self) -> bool:
        return not all(judged.outcome.unanswered for judged in self.judged_cases)

    @property
    def share(self) -> float:
        """Return the share of the points that was earned, from 0 to 1. Each case earns the same."""
        return 0 if self.library else sum(judged.passed for judged in self.judged_cases) / len(self.judged_cases)

    @property
    def mistakes(self) -> list[str]:
        return ["work handed to a library"] if self.library else [hint.name for hint in self.hints.values()]

    @property
    def uses(self) -> set[str]:
        """Return the names in the answer's code, and in that of the notebook's functions which it calls."""
        return {name for judged in self.judged_cases for name in judged.outcome.uses}

    def score(self, points: float) -> float:
        """Return the points earned, as a built-in float within range: nbgrader gives full marks to any other result."""
        if self.share == 1:
            return float(points)
        return float(min(round(points * self.share, 2), points))

    def report(self, points: float) -> str:
        return "\n".join([f"{self.check.name}: {self.score(points):g} of {points:g}", *self.lines, *self.warnings])

    @property
    def lines(self) -> list[str]:
        return self.describe(with_passes=True)

    def describe(self, with_passes: bool) -> list[str]:
        lines = [line for note in self.notes for line in wrap(note, "  ")]
        if not self.answered and not self.discreet:
            return lines + [
                f"  {why}" for why in dict.fromkeys(judged.outcome.unanswered for judged in self.judged_cases)
            ]
        if self.library:
            library = "a library" if self.discreet else self.library
            why = f"Your answer hands the work to {library}, so it earns nothing. Write that part yourself."
            return lines + wrap(why, "  ✗ ")
        failed = [judged for judged in self.judged_cases if not judged.passed]
        for number, judged in enumerate(self.judged_cases):
            if not judged.passed:
                lines += self._failure(judged, is_first=judged is failed[0])
            elif with_passes:
                lines.append(f"  ✓ {judged.case.title}" + (": the form is readable" if self.check.form_only else ""))
            if number in self.hints:
                lines += wrap(f"Hint ({self.hints[number].name}): {self.hints[number].text}", "    ")
        if failed and self.check.see:
            lines += wrap(f'See "{self.check.see}" in the book.', "  ")
        return lines

    def _failure(self, judged: JudgedCase, is_first: bool) -> list[str]:
        if self.discreet:
            return [f"  ✗ {judged.case.title}"]
        outcome = judged.outcome
        lines = wrap(f"{judged.case.title}: {judged.wrong}", "  ✗ ")
        if outcome.error and outcome.line:
            lines.append(f"    at: {outcome.line}")
        if outcome.called_at:
            lines.append(f"    called from: {outcome.called_at}")
        if is_first:
            lines += wrap(compare_lines(judged), "    ")
            if self.shows_printed and outcome.printed.strip():
                lines += ["    Your code printed:", textwrap.indent(outcome.printed.rstrip(), "    | ")]
        return lines


def judge(check: Check, outcomes: list[Outcome]) -> Verdict:
    assert len(outcomes) == len(check.cases)
    return Verdict(check, [JudgedCase.of(case, outcome) for case, outcome in zip(check.cases, outcomes)])


def wrap(text: str, lead: str) -> list[str]:
    return textwrap.wrap(text, 100, initial_indent=lead, subsequent_indent="    ", break_on_hyphens=False)
