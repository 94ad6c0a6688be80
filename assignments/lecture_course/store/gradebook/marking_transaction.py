"""Change hand marks and rubrics, within one transaction."""

from dataclasses import replace
from sqlite3 import Connection

from . import hand_marks
from .hand_marks import CellRow, HandMark, RubricChange
from .rubrics import RubricItem, RubricTotal, read_rubrics, with_masters_items, write_rubric
from .schema import CellKey


class MarkingTransaction:
    """An open transaction in which one assignment's hand marks and rubrics are changed together."""

    def __init__(
        self, db: Connection, assignment: str, points: dict[CellKey, float], students: set[str] | None
    ) -> None:
        """Read the marks and rubrics. If ``students`` are named, only theirs are read, and no rubric may be changed."""
        self.db, self.assignment, self.points = db, assignment, points
        rows = [row for student in students or [None] for row in hand_marks.read_rows(db, assignment, student)]
        hand_marks.log_markers_work(db, assignment, rows)
        self.rows = {(row.student, row.key): row for row in rows}
        self.rubrics = read_rubrics(db, assignment)
        self._note_counts()

    def give(self, row: CellRow, hand: HandMark) -> None:
        """Store a hand mark, with the score that its rubric items make."""
        row.hand = self._scored(row.key, hand)
        hand_marks.log(self.db, self.assignment, row)

    def note_merged(self, student: str, key: CellKey, answer: str, marker: str, at: str) -> bool:
        """Note the time of a mark in a marker's file, and return whether it is later than any merged before."""
        noted = self.db.execute(
            """INSERT INTO lecture_merged VALUES (?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (assignment, student, notebook, cell, answer, marker) DO UPDATE SET at = excluded.at
            WHERE excluded.at > at""",
            [self.assignment, student, *key, answer, marker, at],
        )
        return noted.rowcount > 0

    def score_of(self, key: CellKey, hand: HandMark) -> float | None:
        """Return the score that a hand mark would have under the present rubric."""
        return self._scored(key, hand).score

    def put_item(self, key: CellKey, item: RubricItem) -> None:
        """Add an item to a rubric, or replace the one with its id."""
        items = [item if other.id == item.id else other for other in self.rubrics[key]]
        self._set_rubric(key, items if item in items else [*items, item])

    def remove_item(self, key: CellKey, item_id: str) -> None:
        """Remove an item from a rubric. ``rescore`` reopens any mark that still has it."""
        self._set_rubric(key, [item for item in self.rubrics[key] if item.id != item_id])

    def take_masters(self, masters: dict[CellKey, list[RubricItem]]) -> None:
        """Bring the rubrics up to date with the master's items."""
        for key, items in masters.items():
            self._set_rubric(key, with_masters_items(self.rubrics[key], items))

    def rescore(self) -> int:
        """Make scores follow their items' points, and reopen those that any other change would move.

        Returns how many were reopened.
        """
        reopened = 0
        for row in self.rows.values():
            if row.hand.items and not row.hand.reopened:
                hand = self._scored(row.key, row.hand)
                if hand != row.hand:
                    row.hand = hand
                    hand_marks.write_row(self.db, self.assignment, row)
                    reopened += hand.reopened
        return reopened

    def _set_rubric(self, key: CellKey, items: list[RubricItem]) -> None:
        if items != self.rubrics[key]:
            self.rubrics[key] = items
            write_rubric(self.db, self.assignment, key, items)

    def _note_counts(self) -> None:
        """A mark that does not say how it was counted was counted by the stored rubric. Note that before it changes."""
        for row in self.rows.values():
            hand, ticked = row.hand, self._ticked(row.key, row.hand)
            if ticked and len(ticked) == len(hand.items) and not (hand.count or hand.is_typed or hand.reopened):
                row.hand = replace(hand, count=RubricTotal.of(ticked, self.rubrics[row.key]))
                hand_marks.write_row(self.db, self.assignment, row)

    def _ticked(self, key: CellKey, hand: HandMark) -> list[RubricItem]:
        return [item for item in self.rubrics[key] if item.id in hand.items]

    def _scored(self, key: CellKey, hand: HandMark) -> HandMark:
        ticked = self._ticked(key, hand)
        if not hand.items or hand.is_typed:
            return replace(hand, items=tuple(sorted(item.id for item in ticked)))
        if len(ticked) < len(hand.items):
            return replace(hand, reopened=True, rubric_change=RubricChange.ITEM_GONE)
        count, points = RubricTotal.of(ticked, self.rubrics[key]), self.points[key]
        if hand.score is not None and hand.score != count.score(points):
            if hand.count is None or hand.count.is_down != count.is_down:
                return replace(hand, reopened=True, rubric_change=RubricChange.DIRECTION)
            if hand.count.score(points) != hand.score:
                return replace(hand, reopened=True, rubric_change=RubricChange.CELL_POINTS)
        return replace(hand, score=count.score(points), count=count)
