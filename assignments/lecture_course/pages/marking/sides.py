"""List the sides of a conflict, in the form that the marking page reads."""

from dataclasses import dataclass

from ...intake.saved_marks import GivenMark
from ...store.gradebook import HandMark


@dataclass
class Side:
    """One marker's mark for an answer about which markers disagree."""

    marker: str
    given: GivenMark
    score: float | None  # as it was when they gave it
    reason: str


def sides_of(hand: HandMark) -> list[Side]:
    """Return the marks that conflict over an answer, or none once that is settled."""
    if not hand.is_disputed:
        return []
    return [Side(side.marker, GivenMark.of(side), side.score, side.reason) for side in hand.sides]
