"""Read and write nbgrader's gradebook.db.

nbgrader's own API takes most of a second to import, and commits cell by cell.
"""

from .book import AutoScore, Comment, Gradebook, Mark
from .hand_marks import AnswerDigests, CellRow, HandMark, RubricChange
from .marking_transaction import MarkingTransaction
from .partners import CountedMarks
from .rubrics import RubricItem, Rubrics, RubricTotal
from .schema import CellKey

__all__ = [
    "AnswerDigests",
    "CellKey",
    "Comment",
    "RubricTotal",
    "CountedMarks",
    "MarkingTransaction",
    "Gradebook",
    "HandMark",
    "RubricItem",
    "Mark",
    "CellRow",
    "RubricChange",
    "Rubrics",
    "AutoScore",
]
