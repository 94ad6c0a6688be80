"""What a practice edition adds to the checks: marks for fixed answers, a total, and model answers on request.

It works from files that only a practice edition has. A course's hand-out holds neither them nor this module.
"""

from __future__ import annotations

import gzip
import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..cases import Case
from ..notebook.cells import BLANK, cells_of
from ..notebook.editions import closest_handout
from .blanks import find_unfilled
from .check import STARTED_IN, VISIBLE, checks_for, run
from .summary import saved_notebooks, what_is_blank

KEY = VISIBLE.with_name("practice.json.gz")  # compressed, so that a search of the folder shows no answer


@dataclass
class Key:
    """This holds what a grader and a marker would know of an assignment."""

    assignment: str
    automatic_points: dict[str, float]  # by the name of the answer
    written_points: float
    model_answers: dict[str, str]  # by the label of the cell: Markdown, with the rubric

    @staticmethod
    def load() -> Key:
        if not KEY.exists():
            raise FileNotFoundError(f"{KEY.parent} is not from a practice edition.")
        return Key(**json.loads(gzip.decompress(KEY.read_bytes())))


@dataclass
class Markdown:
    """This is text that a notebook shows as Markdown."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_markdown_(self) -> str:
        return self.text


def mark_fixed_answers(questions: list[Callable[[np.random.Generator], list[Case]]]) -> None:
    """Give these questions' checks their real cases, in place of those that look only at the form."""
    checks = checks_for(Key.load().assignment)
    for make_cases in questions:
        wanted = checks[make_cases.__name__]
        wanted.cases = [case for case in make_cases(np.random.default_rng(0)) if case.counts]
        wanted.form_only = False


def summary(assignment: str) -> None:
    """Run every check, add up the automatic points, and say what is still blank."""
    namespace: dict[str, Any] = sys._getframe(1).f_globals
    key, checks = Key.load(), checks_for(assignment)
    earned, unanswered = 0.0, []
    for name, points in key.automatic_points.items():
        verdict = run(checks[name], namespace, checks.values())
        earned += verdict.score(points)
        if verdict.answered:
            print(f"{'✓' if verdict.share == 1 else '✗'} {name}: {verdict.score(points):g} of {points:g}")
        else:
            unanswered.append(name)
            print(f"– {name}: unanswered, 0 of {points:g}")
    print(f"\nAutomatic points: {earned:g} of {sum(key.automatic_points.values()):g}.")
    print(f"Written answers and plots are worth {key.written_points:g} more. Mark those yourself, by their rubrics.")
    print(*what_is_blank(assignment, unanswered), sep="\n")


def model_answer(label: str, attempt: str = "") -> Markdown:
    """Return a written question's model answer and rubric, or else a refusal if the answer is still blank.

    The answer is read from the saved notebook. Where there is none, as in Colab, ``attempt`` stands in for it.
    """
    key = Key.load()
    if label not in key.model_answers:
        raise ValueError(f"there is no written question called {label!r}. There are: {', '.join(key.model_answers)}.")
    if not isinstance(attempt, str):
        raise TypeError("give your attempt as text, in quotes.")
    if attempt.replace(BLANK, "").strip(" .\t\n"):
        return Markdown(key.model_answers[label])
    saved = saved_notebooks(key.assignment)
    if not saved:
        return Markdown(
            f"No saved notebook is in `{STARTED_IN}`, so this cell cannot see your answer."
            f' Paste it into the call: `lecture_checks.model_answer("{label}", r"""...""")`.'
        )
    for cells in saved.values():
        handout = closest_handout(cells)
        if handout is not None and label not in find_unfilled(cells_of(handout.blank), cells).blank:
            return Markdown(key.model_answers[label])
    return Markdown("Your answer is blank in the notebook as last saved. Try the question, save, and ask again.")
