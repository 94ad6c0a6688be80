"""Store and score each question's rubric: the master's items, with what markers have added and changed."""

from collections import defaultdict
from dataclasses import astuple, dataclass, replace
from difflib import SequenceMatcher
from sqlite3 import Connection

from .schema import CellKey, has_table

DECIMALS = 6
SAME_WORDING = 0.9  # a share of the characters: enough for a mended spelling, and too little for another claim


@dataclass(frozen=True)
class RubricItem:
    """One line of a rubric, which a marker ticks to give or deduct its points."""

    id: str
    text: str
    points: float
    in_master: float | None = None  # its points there, when they were last read; None for a marker's own item
    marker: str = ""  # who last changed it, and when
    at: str = ""
    is_waived: bool = False  # it was a deduction, until its points were set to 0

    @property
    def deducts(self) -> bool:
        return self.points < 0 or self.is_waived


Rubrics = dict[CellKey, list[RubricItem]]


def counts_down(ticked: list[RubricItem], rubric: list[RubricItem]) -> bool:
    """Say whether a score starts from full marks. The master's items decide, or else the ticked ones do.

    So no item that another marker adds can change a score.
    """
    deciding = [item for item in rubric if item.in_master is not None] or ticked
    return any(item.deducts for item in deciding) and all(item.points <= 0 for item in deciding)


@dataclass(frozen=True)
class RubricTotal:
    """How a score comes from the ticked items."""

    is_down: bool  # it starts from full marks
    total: float  # of the items' points

    @classmethod
    def of(cls, ticked: list[RubricItem], rubric: list[RubricItem]) -> "RubricTotal":
        return cls(counts_down(ticked, rubric), round(sum(item.points for item in ticked), DECIMALS))

    def score(self, points: float) -> float:
        """Return the score in a cell that is worth these points."""
        start = points if self.is_down else 0
        return min(max(round(start + self.total, DECIMALS), 0), points)


def read_rubrics(db: Connection, assignment: str) -> Rubrics:
    """Return an assignment's rubrics, by cell."""
    rubrics: Rubrics = defaultdict(list)
    if has_table(db, "lecture_rubric"):
        for notebook, cell, *fields, is_waived in db.execute(
            """SELECT notebook, cell, id, text, points, in_master, marker, at, is_waived FROM lecture_rubric
            WHERE assignment = ? ORDER BY rowid""",
            [assignment],
        ):
            rubrics[notebook, cell].append(replace(RubricItem(*fields), is_waived=bool(is_waived)))
    return rubrics


def write_rubric(db: Connection, assignment: str, key: CellKey, items: list[RubricItem]) -> None:
    """Replace one cell's rubric."""
    db.execute("DELETE FROM lecture_rubric WHERE assignment = ? AND notebook = ? AND cell = ?", [assignment, *key])
    db.executemany(
        "INSERT INTO lecture_rubric VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [(assignment, *key, *astuple(item)) for item in items],
    )


def with_masters_items(stored: list[RubricItem], masters: list[RubricItem]) -> list[RubricItem]:
    """Merge the master's items into a stored rubric.

    An item keeps its id while it is surely the same, and a marker's points until the master changes its own.

    Any other of the master's is dropped, which reopens the marks that have it.
    """
    old = [item for item in stored if item.in_master is not None]
    by_text, texts = {item.text: item for item in old}, {item.text for item in masters}
    merged = []
    for place, item in enumerate(masters):
        partner = by_text.get(item.text)
        if partner is None and place < len(old) and old[place].text not in texts and _is_touched_up(old[place], item):
            partner = old[place]
        if partner is None:
            merged.append(item)
        elif partner.in_master == item.points:
            merged.append(replace(partner, text=item.text))
        else:
            merged.append(replace(item, id=partner.id, is_waived=partner.deducts and item.points == 0))
    return merged + [item for item in stored if item.in_master is None]


def _is_touched_up(old: RubricItem, new: RubricItem) -> bool:
    return old.in_master == new.points and SequenceMatcher(None, old.text, new.text).ratio() >= SAME_WORDING
