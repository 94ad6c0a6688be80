"""Work out the course grade and its letter from weighted categories of assignments and outside marks."""

from dataclasses import dataclass
from datetime import datetime

from ..store.settings import Category
from .records import Records, Standing, Status

# Each student's share of one item's marks. None is excused, and a student who is absent is not settled yet.
Shares = dict[str, float | None]


def has_been_set(records: Records, was_collected: bool, now: datetime) -> bool:
    """Whether an assignment counts, and so whether missing work is a 0. One early submission must not decide that."""
    if records.due and records.due < now:
        return True
    if 2 * len(records.groups.author.keys() & records.students) >= len(records.students):
        return True
    return was_collected and not records.due and len(records.stamps) > 1


def shares_of(standings: dict[str, Standing], total: float) -> Shares:
    shares: Shares = {}
    for student, standing in standings.items():
        if standing.status is Status.EXCUSED:
            shares[student] = None
        elif standing.is_final or standing.status is Status.MISSING:
            shares[student] = (standing.mark or 0) / (total or 1)
    return shares


@dataclass
class GradingScheme:
    """The weighted categories and the marks from which course grades are worked out."""

    categories: list[Category]
    letters: dict[str, float]
    items: dict[str, Shares]  # those that have marks

    def to_come(self) -> list[str]:
        """Return the items that have not been set yet."""
        return [name for category in self.categories for name in category.items if name not in self.items]

    def unsettled(self, student: str) -> list[str]:
        """Return the items in which the student has no settled mark."""
        names = [name for category in self.categories for name in category.items if name in self.items]
        return [name for name in names if student not in self.items[name]]

    def percent(self, student: str) -> float | None:
        """Return the student's percentage of what has been set so far, or None while any mark is unsettled."""
        if self.unsettled(student):
            return None
        earned = weights = 0.0
        for category in self.categories:
            shares = [self.items[name][student] for name in category.items if name in self.items]
            counted = sorted(share for share in shares if share is not None)
            if counted:
                kept = counted[min(category.drop_lowest, len(counted) - 1) :]
                earned += category.weight * sum(kept) / len(kept)
                weights += category.weight
        return round(100 * earned / weights, 2) if weights else None

    def letter(self, percent: float | None) -> str:
        """Return the highest letter that a percentage reaches, or F."""
        if percent is None:
            return ""
        reached = [letter for letter, least in self.letters.items() if percent >= least]
        return max(reached, key=lambda letter: self.letters[letter], default="F")
