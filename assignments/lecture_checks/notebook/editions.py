"""What each edition of a hand-out gave, by which a student's text is told from ours without any metadata."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .cells import BLANK, Cell, cells_of, checksum

RECORD = Path(__file__).parents[1] / "editions.json"  # written into the hand-out
PLACEHOLDERS = {checksum(line) for line in (BLANK, "# YOUR CODE HERE", "raise NotImplementedError()")}


@dataclass(frozen=True)
class Given:
    """A cell as it was handed out. Only checksums are kept, since text may have been withdrawn for a reason."""

    label: str
    is_code: bool
    is_fillable: bool
    lines: list[str]  # a checksum of each
    whole: str  # a checksum that also sees indentation

    @classmethod
    def of(cls, cell: Cell) -> Given:
        return cls(cell.label, cell.is_code, cell.is_fillable, cell.checksums, checksum(cell.source))


@dataclass
class Handout:
    """One of a hand-out's notebooks. In Colab, this is the only copy of the blank on the disk."""

    name: str
    blank: dict[str, Any]
    earlier: list[list[Given]]  # oldest first

    @property
    def editions(self) -> list[list[Given]]:
        return [*self.earlier, [Given.of(cell) for cell in cells_of(self.blank)]]


@dataclass
class Traced:
    """A cell of a student's notebook, and the given cell from which it comes, if any."""

    cell: Cell
    origin: Given | None

    @property
    def is_changed(self) -> bool:
        """Whether it has a line of the student's."""
        return any(map(self.is_students, self.cell.source.splitlines()))

    def is_students(self, line: str) -> bool:
        return bool(line.strip()) and (self.origin is None or checksum(line) not in self.origin.lines)


def unpack(text: bytes) -> list[Handout]:
    handouts = []
    for fields in json.loads(text):
        earlier = [[Given(**cell) for cell in edition] for edition in fields["earlier"]]
        handouts.append(Handout(fields["name"], fields["blank"], earlier))
    return handouts


def closest_handout(cells: list[Cell]) -> Handout | None:
    """None outside a hand-out."""
    if not RECORD.exists():
        return None
    handouts = unpack(RECORD.read_bytes())
    return max(handouts, key=lambda handout: max(_fit(edition, cells) for edition in handout.editions))


def trace(cells: list[Cell], handout: Handout) -> list[Traced]:
    edition = max(handout.editions, key=lambda edition: _fit(edition, cells))
    origins = [_by_label(cell, edition) for cell in cells]
    for index, cell in enumerate(cells):
        if origins[index] is None:
            origins[index] = _by_all_lines(cell, edition, origins)
    for index, cell in enumerate(cells):
        if origins[index] is None and not cell.role:
            origins[index] = _by_some_lines(cell, [given for given in edition if given not in origins])
    for prompt, given in zip(edition, edition[1:]):
        if given.is_fillable and given not in origins and prompt in origins[:-1]:
            below = origins.index(prompt) + 1
            if origins[below] is None and not cells[below].role and cells[below].is_code == given.is_code:
                origins[below] = given
    return [Traced(cell, _as_its_metadata_says(cell, origin)) for cell, origin in zip(cells, origins)]


def _lines_of(cell: Cell) -> list[str]:
    return cell.given_checksums or cell.checksums


def _fit(edition: list[Given], cells: list[Cell]) -> int:
    """The edition's lines that the notebook has, less those that it lacks."""
    theirs = {line for cell in cells for line in _lines_of(cell)}
    ours = {line for given in edition for line in given.lines}
    return len(ours & theirs) - len(ours - theirs)


def _by_label(cell: Cell, edition: list[Given]) -> Given | None:
    return next((given for given in edition if given.label and given.label == cell.label), None)


def _by_all_lines(cell: Cell, edition: list[Given], taken: list[Given | None]) -> Given | None:
    """Blank answers look alike, so one that is not unique is left to be found by its place."""
    same = [given for given in edition if given.lines == _lines_of(cell) and given.is_code == cell.is_code]
    if cell.role or not same or (len(same) > 1 and same[0].is_fillable):
        return None
    return next((given for given in same if given not in taken), same[0])


def _by_some_lines(cell: Cell, candidates: list[Given]) -> Given | None:
    """A stub is known by its first line, and any other cell by most of its lines."""
    lines = set(_lines_of(cell))
    matches = []
    for given in candidates:
        if given.is_code != cell.is_code or not given.lines:
            continue
        if given.is_fillable and given.lines[0] in lines and given.lines[0] not in PLACEHOLDERS:
            return given
        if not given.is_fillable and 2 * len(lines.intersection(given.lines)) > len(set(given.lines)):
            matches.append(given)
    return max(matches, key=lambda given: len(lines.intersection(given.lines)), default=None)


def _as_its_metadata_says(cell: Cell, origin: Given | None) -> Given | None:
    """A cell's own checksums hold even for an edition of which there is no record."""
    lines = cell.given_checksums
    if origin is not None and lines in (None, origin.lines):
        return origin
    if origin is not None:
        return Given(origin.label, origin.is_code, origin.is_fillable, lines or [], whole="")
    if lines is None and not cell.role and not PLACEHOLDERS.issuperset(cell.checksums):
        return None
    lines = lines or sorted(PLACEHOLDERS)
    is_fillable = cell.is_answer if cell.role else checksum(BLANK) in lines
    return Given(cell.label, cell.is_code, is_fillable, lines, whole="")
