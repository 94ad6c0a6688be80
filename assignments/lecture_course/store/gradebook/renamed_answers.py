"""Keep hand marks with an answer that is unchanged, but has a new digest."""

from .book import Gradebook
from .schema import CellKey, has_table


def rename_answers(
    gradebook: Gradebook, assignment: str, student: str, digests: dict[CellKey, tuple[str, str]]
) -> None:
    """Replace each cell's old digest with its new one, also in the marks that a partner's upload was given."""
    with gradebook.transaction(writing=True) as db:
        if not has_table(db, "lecture_answer"):
            return
        where = "WHERE assignment = ? AND notebook = ? AND cell = ?"
        for key, (old, new) in digests.items():
            values = [new, assignment, *key, old]
            db.execute(f"UPDATE lecture_hand_mark SET answer = ? {where} AND answer = ?", values)
            db.execute(f"UPDATE lecture_answer SET exact = ? {where} AND exact = ? AND student = ?", [*values, student])
