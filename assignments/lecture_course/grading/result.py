"""Define result.json, which holds what is known of a submission that the gradebook has no place for."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import lecture_checks

from ..store import files
from ..store.gradebook import CellKey
from ..store.settings import Limits
from .facts import Doubt, Failure, Repair

FILE = "result.json"


@dataclass(frozen=True)
class Fingerprints:
    """These digests cover all that a result depends on. If one changes, the submission is graded again."""

    submission: str
    master: str
    conditions: str  # the limits, and the code that grades


@dataclass
class Result:
    """This is the content of one submission's result.json."""

    stamp: Fingerprints
    failures: list[Failure] = field(default_factory=list)  # why it has no mark, if it has none
    repairs: list[Repair] = field(default_factory=list)
    mistakes: dict[str, list[str]] = field(default_factory=dict)  # by check
    sketches: dict[str, list[int]] = field(default_factory=dict)  # by answer, to find those that are alike
    faults: dict[str, str] = field(default_factory=dict)  # by "notebook/cell": what a check or a test found wrong
    help: str = ""  # who and what the student says helped them
    like_master: float = 0  # the share of the master's code that theirs contains
    doubts: list[Doubt] = field(default_factory=list)
    scores: str | None = None  # a digest of what the gradebook was told, by which a restored one is noticed


def scores_digest(cells: dict[CellKey, tuple[float | None, str]]) -> str:
    """Return a digest of each graded cell's automatic score and answer."""
    return files.digest(repr(sorted(cells.items())))


def conditions(limits: Limits) -> str:
    """Return a digest of the limits, and of the code that grades."""
    return files.digest(limits.model_dump_json(), _code())


@cache
def _code() -> str:
    here = Path(__file__).parent
    folders = [Path(lecture_checks.__file__).parent, here, here.with_name("sandbox")]
    return files.digest(*(path for folder in folders for path in sorted(folder.rglob("*.py"))))
