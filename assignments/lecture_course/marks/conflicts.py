"""Find the answers about which markers disagree."""

from dataclasses import dataclass

from ..store.gradebook import Mark


@dataclass(frozen=True)
class Conflict:
    """Markers gave one answer different marks, and nobody has settled it."""

    cell: str
    markers: tuple[str, ...]  # an empty name stands for the formgrader


def open_conflicts(marks: list[Mark]) -> list[Conflict]:
    """Return the conflicts among a submission's marks."""
    disputed = [mark for mark in marks if mark.hand.is_disputed]
    return [Conflict(mark.cell, tuple(side.marker for side in mark.hand.sides)) for mark in disputed]
