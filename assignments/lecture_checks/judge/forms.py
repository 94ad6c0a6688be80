"""Rules that look only at the form of a fixed answer. Each returns what it read, for the graded rule to judge."""

from __future__ import annotations

import re

import numpy as np

from ..outcome import Outcome, Wrong, numbers, rule, squeezed
from .big_o import growth


@rule
def array_form(outcome: Outcome) -> np.ndarray:
    """Read the answer as a number, a vector or a matrix."""
    return numbers(outcome.value)


@rule
def any_form(outcome: Outcome) -> None:
    """Accept any answer but None."""
    if outcome.value is None:
        raise Wrong("the answer is None.")


@rule
def letter_form(outcome: Outcome, among: list[str]) -> str:
    """Read the answer as one of the options, in either case, and with or without brackets."""
    text = outcome.value.strip(" ().\n").lower() if isinstance(outcome.value, str) else None
    for option in among:
        if option.strip(" ().").lower() == text:
            return option
    raise Wrong(f"give one of these, in quotes and spelt as here: {', '.join(among)}.")


@rule
def cost_form(outcome: Outcome) -> np.ndarray:
    """Read the answer as a big-O expression."""
    if not isinstance(outcome.value, str):
        raise Wrong('give the cost as text, in quotes, like "O(n^4 + d t^2)".')
    return growth(outcome.value)


@rule
def choice_form(outcome: Outcome, options: dict[str, str]) -> str:
    """Return the one option whose pattern the answer's text matches."""
    text = outcome.value.strip() if isinstance(outcome.value, str) else ""
    named = [option for option, pattern in options.items() if re.search(pattern, text, re.IGNORECASE)]
    if len(named) != 1:
        raise Wrong(f"name exactly one of these, as text in quotes: {', '.join(options)}.")
    return named[0]


@rule
def verdict_form(outcome: Outcome, letters: str) -> dict[str, np.ndarray] | None:
    """Read True, or a counterexample: a column for each small letter and a square matrix for each capital."""
    given = outcome.value
    if given is True or (isinstance(given, str) and given.strip().lower() == "true"):
        return None
    if isinstance(given, list) and len(given) == 2 and given[0] is False:
        given = given[1]
    if not isinstance(given, dict) or not set(letters) <= set(given):
        raise Wrong(f"answer True, or give a counterexample: a dict with values for {', '.join(letters)}.")
    values = {letter: numbers(given[letter]) for letter in letters}
    size = len(np.atleast_1d(values[letters[0]].squeeze()))
    for letter, a in values.items():
        shape = (size, size) if letter.isupper() else (size,)
        if size == 0 or a.squeeze().shape != squeezed(shape):
            raise Wrong("in a counterexample, the vectors have one length and the matrices are square, of that size.")
    return {letter: a.reshape(size, -1) for letter, a in values.items()}
