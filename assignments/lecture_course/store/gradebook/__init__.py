"""Read and write nbgrader's gradebook.db.

nbgrader's own API takes most of a second to import, and commits cell by cell.
"""

from .book import Comment, Gradebook, Mark, Scored
from .hand_marks import Answer, Hand, Row, RubricChange
from .marking_transaction import Desk
from .partners import Counted
from .rubrics import Count, RubricItem, Rubrics
from .schema import CellKey

__all__ = [
    "Answer",
    "CellKey",
    "Comment",
    "Count",
    "Counted",
    "Desk",
    "Gradebook",
    "Hand",
    "RubricItem",
    "Mark",
    "Row",
    "RubricChange",
    "Rubrics",
    "Scored",
]
