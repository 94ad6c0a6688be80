"""Work out the automatic score of each graded cell."""

import math

from ..display.outputs import stream
from ..execution.run_checks import CheckResult
from ..facts import Cause, Failure, NeedsAttention
from ..submission.rebuild import Rebuilt, Step


def score(rebuilt: Rebuilt, tried: dict[str, CheckResult]) -> dict[str, float | None]:
    """Return the scores by cell, with None for one that awaits a marker.

    Each check's report becomes its cell's output.
    """
    scores: dict[str, float | None] = {}
    for step in rebuilt.steps:
        cell = step.cell
        if cell.label in tried:
            verdict = tried[cell.label].verdict
            scores[cell.label] = verdict.score(cell.points)
            step.outputs = [
                stream(verdict.report(cell.points) + "\n"),
                {"output_type": "execute_result", "metadata": {}, "data": {"text/plain": str(scores[cell.label])}},
            ]
        elif cell.is_test:
            scores[cell.label] = _by_nbgraders_rule(step)
        elif cell.is_graded:
            scores[cell.label] = 0.0 if cell.is_answer and not step.answered else None
    return scores


def _by_nbgraders_rule(step: Step) -> float:
    """Return a plain test's score: nothing for an error or any stderr, the number that it returns, or else all."""
    points = step.cell.points
    for output in step.outputs:
        if output["output_type"] == "error" or output.get("name") == "stderr":
            return 0.0
        if output["output_type"] == "execute_result":
            try:
                partial = float(output["data"]["text/plain"])
            except ValueError:
                return points
            if partial > points:
                raise NeedsAttention(Failure(Cause.SCORE_TOO_HIGH, step.cell.label, f"{partial:g}", points))
            return points if partial < 0 or math.isnan(partial) else partial
    return points
