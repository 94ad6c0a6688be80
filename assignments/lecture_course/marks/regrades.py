"""Change one score of one submission, for a reason that the student sees."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime

from .. import CourseError
from ..store.gradebook import CellRow, HandMark
from ..store.tables import number
from .load import Classwork

LONGEST_REASON = 20_000  # characters


@dataclass
class Regrade:
    """A request to change the score of one cell."""

    author: str
    notebook: str
    cell: str
    answer: str  # the digest of what the marker saw
    before: float | None  # the hand score, as the marker found it
    score: float | None  # None returns the cell to its automatic score
    reason: str


def apply_regrade(classwork: Classwork, regrade: Regrade, marker: str, code: str) -> None:
    """Store a regrade as a hand mark, or raise an error that says why it cannot be.

    For a test, ``code`` is the digest of the student's code.
    """
    master, key = classwork.master, (regrade.notebook, regrade.cell)
    with classwork.course.gradebook.marking_transaction(master.name, master.cell_points, {regrade.author}) as marking:
        row = marking.rows[regrade.author, key]
        _insist_on_possible(regrade, row, master.cell_points[key])
        now = datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")  # as a browser writes it
        hand = HandMark(regrade.score, marker=marker, at=now, reason=regrade.reason.strip())
        if not row.hand.old_comment:
            hand = replace(hand, comment=row.hand.comment)
        if not row.hand.reopened:
            hand = replace(hand, extra=row.hand.extra)
        if regrade.score is not None:
            hand = replace(hand, items=() if row.hand.reopened else row.hand.items, is_typed=True, code=code)
        marking.give(row, hand)


def _insist_on_possible(regrade: Regrade, row: CellRow, points: float) -> None:
    if row.answer is None or row.answer.exact != regrade.answer:
        raise CourseError("This answer has changed since it was shown. Reload the page to see it.")
    if row.hand.score != regrade.before:
        raise CourseError("This score has been changed since it was shown. Reload the page to see it.")
    if regrade.score is None and row.auto is None:
        raise CourseError("This cell has no automatic score.")
    if regrade.score is not None and not 0 <= regrade.score <= points:
        raise CourseError(f"The score must be a number from 0 to {number(points)}.")
    if not regrade.reason.strip():
        raise CourseError("Give a reason. The student will see it.")
    if len(regrade.reason) > LONGEST_REASON:
        raise CourseError(f"The reason is longer than the limit of {LONGEST_REASON:,} characters.")
