"""The sentence of a report that compares a wrong model's line with the right one."""

from typing import Any

import numpy as np

from ..outcome import Wrong, numbers, show
from .feedback_tolerance import ABSOLUTE, near
from .judged_case import JudgedCase

MOST_FEATURES_SHOWN = 4


def compare_lines(judged: JudgedCase) -> str:
    """Return a sentence that gives the model's line and the data's, or "" if the model is not a line."""
    call = judged.case.call
    if call.predict is None or call.spied_on or len(call.args or []) < 2 or judged.outcome.no_value:
        return ""
    assert call.args
    try:
        mine = _line(call.predict, numbers(judged.outcome.value, (len(call.predict),)), exactly=True)
        if mine and judged.wrong and judged.wrong.compared:
            right = _line(call.predict, judged.wrong.compared.wanted, exactly=True)
            ending = f"is {right}" if right else "is not a line"
            return f"Your model is {mine}. The right fit to this data {ending}."
        targets = numbers(call.args[1], (len(call.args[0]),))
        fitted = "" if _are_labels(targets) else _line(call.args[0], targets, exactly=False)
    except (Wrong, ValueError, TypeError):  # the rows, or the targets, are not numbers
        return ""
    return f"Your model is {mine}. The least-squares line through the data is {fitted}." if mine and fitted else ""


def _are_labels(targets: np.ndarray) -> bool:
    """Return whether the targets are whole numbers that repeat, as a classifier's are."""
    return bool(np.all(targets % 1 == 0)) and len(np.unique(targets)) < len(targets)


def _line(rows: Any, values: np.ndarray, exactly: bool) -> str:
    design = np.column_stack([np.ones(len(rows)), np.asarray(rows, dtype=float)])
    features = design.shape[1] - 1
    if features > MOST_FEATURES_SHOWN or len(rows) <= features + 2:
        return ""
    weights = np.linalg.lstsq(design, values, rcond=None)[0]
    if exactly and not near(design @ weights, values):
        return ""
    weights[np.abs(weights) < ABSOLUTE * np.abs(weights).max()] = 0
    names = ["x"] if features == 1 else [f"x{'₁₂₃₄'[k]}" for k in range(features)]
    terms = [f" {'−' if w < 0 else '+'} {show(abs(w))} {name}" for w, name in zip(weights[1:], names)]
    return f"y = {show(weights[0])}{''.join(terms)}"
