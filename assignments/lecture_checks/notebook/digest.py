"""Describe a cell by checksums, so that it can be recognised without keeping its text."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .cells import BLANK, Cell, checksum

PLACEHOLDERS = {checksum(line) for line in (BLANK, "# YOUR CODE HERE", "raise NotImplementedError()")}
FUNCTION = re.compile(r"(?m)^(?:def|class)\s+(\w+)")
OPENING = 40  # characters by which an edited cell is still known


@dataclass(frozen=True)
class CellDigest:
    """What the matcher compares of a cell. It holds no text, since text may have been withdrawn for a reason.

    A field that is empty gives no clue.
    """

    label: str
    is_code: bool
    is_fillable: bool
    lines: list[str]  # a checksum of each
    whole: str  # a checksum that also sees indentation
    words: str = ""  # a checksum that sees no spacing
    opening: str = ""  # a checksum of the first few words
    id: str = ""
    has_role: bool = False
    names: list[str] = field(default_factory=list)  # a checksum of each name that it binds
    defines_function: bool = False

    @classmethod
    def of(cls, cell: Cell) -> CellDigest:
        """Return the digest of a cell's present text."""
        return cls(
            cell.label,
            cell.is_code,
            cell.is_fillable,
            cell.checksums,
            whole=checksum(cell.source),
            words=checksum(cell.words) if cell.words else "",
            opening=checksum(cell.words[:OPENING]) if cell.words and not cell.is_answer else "",
            id=cell.id,
            has_role=bool(cell.role),
            names=sorted(map(checksum, cell.names)),
            defines_function=bool(FUNCTION.search(cell.source)),
        )
