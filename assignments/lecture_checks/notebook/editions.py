"""Record each edition of a hand-out, so that a student's text can be told from the given text without metadata."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cells import BLANK, Cell, cells_of, checksum
from .digest import PLACEHOLDERS, CellDigest
from .matching import match

RECORD = Path(__file__).parents[1] / "editions.json"  # written into the hand-out


@dataclass
class Handout:
    """One of a hand-out's notebooks. In Colab, this is the only copy of the blank on the disk."""

    name: str
    blank: dict[str, Any]
    earlier: list[list[CellDigest]]  # oldest first

    @property
    def editions(self) -> list[list[CellDigest]]:
        """Return every edition, oldest first. The last is the current one."""
        return [*self.earlier, [CellDigest.of(cell) for cell in cells_of(self.blank)]]


@dataclass
class MatchedCell:
    """A cell of a student's notebook, and the given cell from which it comes, if any."""

    cell: Cell
    origin: CellDigest | None

    @property
    def is_changed(self) -> bool:
        """Return whether it has a line of the student's."""
        return any(map(self.is_students, self.cell.source.splitlines()))

    def is_students(self, line: str) -> bool:
        """Return whether the student wrote this line."""
        return bool(line.strip()) and (self.origin is None or checksum(line) not in self.origin.lines)


def unpack(text: bytes) -> list[Handout]:
    """Return the hand-outs that a record holds."""
    handouts = []
    for fields in json.loads(text):
        earlier = [[CellDigest(**cell) for cell in edition] for edition in fields["earlier"]]
        handouts.append(Handout(fields["name"], fields["blank"], earlier))
    return handouts


def closest_handout(cells: list[Cell]) -> Handout | None:
    """Return the recorded hand-out most like these cells, or None if this folder is no hand-out."""
    if not RECORD.exists():
        return None
    handouts = unpack(RECORD.read_bytes())
    return max(handouts, key=lambda handout: max(_similarity(edition, cells) for edition in handout.editions))


def closest_edition(cells: list[Cell], handout: Handout) -> list[CellDigest]:
    """Return the edition from which these cells most likely come."""
    return max(handout.editions, key=lambda edition: _similarity(edition, cells))


def with_origins(cells: list[Cell], edition: list[CellDigest]) -> list[MatchedCell]:
    """Return each cell with the cell of this edition that it is a version of."""
    matched = []
    for cell, home in zip(cells, match(edition, cells)):
        origin = None if home is None else edition[home]
        if origin is not None and cell.role and cell.label != origin.label:
            origin = None  # it is from an edition of which there is no record
        matched.append(MatchedCell(cell, _origin_by_metadata(cell, origin)))
    return matched


def _similarity(edition: list[CellDigest], cells: list[Cell]) -> tuple[int, int]:
    """Return the edition's lines that the notebook has, less those that it lacks. Labels and spacing break a tie."""
    theirs = {line for cell in cells for line in cell.given_checksums or cell.checksums}
    ours = {line for given in edition for line in given.lines}
    labels, texts = {cell.label for cell in cells}, {checksum(cell.source) for cell in cells}
    exact = sum((given.label in labels) + (given.whole in texts) for given in edition)
    return len(ours & theirs) - len(ours - theirs), exact


def _origin_by_metadata(cell: Cell, origin: CellDigest | None) -> CellDigest | None:
    """Return the origin, corrected by the cell's own checksums, which hold even for an unrecorded edition."""
    lines = cell.given_checksums
    if origin is not None and lines in (None, origin.lines):
        return origin
    if origin is not None:
        return CellDigest(origin.label, origin.is_code, origin.is_fillable, lines or [], whole="")
    if lines is None and not cell.role and not PLACEHOLDERS.issuperset(cell.checksums):
        return None
    lines = lines or sorted(PLACEHOLDERS)
    is_fillable = cell.is_answer if cell.role else checksum(BLANK) in lines
    return CellDigest(cell.label, cell.is_code, is_fillable, lines, whole="")
