"""Hold the result of grading one submission, before it is recorded."""

from dataclasses import dataclass
from typing import Any

from ..assignment.master import Template
from .execution.run_checks import CheckResult
from .facts import Failure, Repair
from .submission.rebuild import Rebuilt


@dataclass
class GradedNotebook:
    """This holds one notebook's run, its scores and its doubts."""

    rebuilt: Rebuilt
    tried: dict[str, CheckResult]  # by test cell
    scores: dict[str, float | None]  # by graded cell; None awaits a marker
    doubts: dict[str, Failure]  # by graded cell
    stored: dict[str, Any]  # in the notebook format

    @property
    def template(self) -> Template:
        return self.rebuilt.template


@dataclass
class Graded:
    """This holds a submission's graded notebooks, and the repairs that grading them needed."""

    notebooks: list[GradedNotebook]
    repairs: list[Repair]
