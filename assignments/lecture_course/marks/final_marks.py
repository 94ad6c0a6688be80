"""Describe a final mark with all that made it, so that a later one can be compared with it."""

import json
from collections import defaultdict
from dataclasses import dataclass

from ..store.gradebook import Mark, Rubrics
from .records import Records, Standing, Status

DECIMALS = 6


@dataclass(frozen=True)
class CellScore:
    """One cell's part of a final mark."""

    score: float
    extra: float
    by_hand: bool
    marker: str  # empty unless it was marked on our page
    at: str
    reason: str
    item_points: dict[str, float]  # of the ticked rubric items, by id


@dataclass(frozen=True)
class FinalMark:
    """A student's final mark or excusal, and what it came from."""

    status: Status
    mark: float | None
    author: str
    submission: str  # a digest, as is the next
    master: str
    cells: dict[str, dict[str, CellScore]]  # by notebook and cell
    penalty: float
    days_late: int
    slip_days_spent: int
    late_percent_per_day: float

    def as_text(self) -> str:
        """Return this mark as JSON. Equal marks give equal text."""
        return json.dumps(self, default=vars, sort_keys=True)

    def scores(self) -> dict[tuple[str, str], CellScore]:
        """Return each cell's score, by notebook and cell."""
        return {(notebook, name): cell for notebook, cells in self.cells.items() for name, cell in cells.items()}

    def gives_the_same_as(self, other: "FinalMark") -> bool:
        """Say whether the student sees the same scores in both."""
        if (self.status, self.mark) != (other.status, other.mark):
            return False
        mine, theirs = ({key: cell.score for key, cell in final.scores().items()} for final in (self, other))
        return self.status is not Status.GRADED or mine == theirs


def is_settled(standing: Standing) -> bool:
    """Say whether a standing is a final mark or an excusal."""
    return standing.is_final or standing.status is Status.EXCUSED


def final_mark(standing: Standing, records: Records, rubrics: Rubrics) -> FinalMark:
    """Return the description of a settled standing."""
    cells: dict[str, dict[str, CellScore]] = defaultdict(dict)
    for mark in standing.marks:
        cells[mark.notebook][mark.cell] = _cell_score(mark, rubrics)
    stamp = records.stamps.get(standing.author)
    return FinalMark(
        standing.status,
        None if standing.mark is None else round(standing.mark, DECIMALS),
        standing.author,
        stamp.submission if stamp else "",
        stamp.master if stamp else "",
        cells,
        round(standing.penalty, DECIMALS),
        standing.days_late,
        standing.slip_days_spent,
        records.late_percent_per_day,
    )


def _cell_score(mark: Mark, rubrics: Rubrics) -> CellScore:
    hand = mark.hand
    points = {item.id: item.points for item in rubrics.get((mark.notebook, mark.cell), []) if item.id in hand.items}
    score = round(mark.score or 0, DECIMALS)
    return CellScore(score, mark.extra, mark.by_hand, hand.marker, hand.at, hand.reason, points)
