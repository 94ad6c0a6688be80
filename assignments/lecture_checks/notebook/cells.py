"""A notebook's cell, and what nbgrader's metadata says of it."""

from __future__ import annotations

import json
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from .check_calls import read_checks

BLANK = "YOUR ANSWER HERE"
GIVEN = "given_lines"  # in a handed-out cell's metadata: a checksum of each of its lines
REPEAT = "repeat"  # in a cell's metadata: it is a further copy of a cell above, and runs again
DEFINITION = re.compile(r"(?m)^(?:(?:def|class)\s+(\w+)|(\w+)\s*(?::[^=\n]+)?=(?!=))")


@dataclass(frozen=True)
class Cell:
    source: str
    is_code: bool = True
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)
    outputs: list[Any] = field(default_factory=list)
    was_run: bool = False

    @classmethod
    def from_json(cls, cell: dict[str, Any]) -> Cell:
        """A part that an editor has spoilt is left out, and a raw cell is read as Markdown."""

        def part(name: str, kind: type) -> Any:
            return cell[name] if isinstance(cell.get(name), kind) else kind()

        return cls(
            source="".join(cell.get("source") or "").replace("\r\n", "\n"),
            is_code=cell.get("cell_type") == "code",
            id=part("id", str),
            metadata=part("metadata", dict),
            attachments=part("attachments", dict),
            outputs=part("outputs", list),
            was_run=cell.get("execution_count") is not None,
        )

    def to_json(self) -> dict[str, Any]:
        cell: dict[str, Any] = {"cell_type": self.kind, "id": self.id, "metadata": self.metadata, "source": self.source}
        if self.is_code:
            cell.update(outputs=self.outputs, execution_count=None)
        elif self.attachments:
            cell.update(attachments=self.attachments)
        return cell

    @property
    def kind(self) -> str:
        return "code" if self.is_code else "markdown"

    @cached_property
    def role(self) -> dict[str, Any]:
        """Empty for an ordinary cell, even if nbgrader's toolbar has left its settings there, all off."""
        role = self.metadata.get("nbgrader")
        if isinstance(role, dict) and any(role.get(key) for key in ("grade_id", "grade", "solution", "locked", "task")):
            return role
        return {}

    @cached_property
    def label(self) -> str:
        return str(self.role.get("grade_id") or self.id)

    @property
    def points(self) -> float:
        return float(self.role.get("points", 0))

    @property
    def is_answer(self) -> bool:
        return bool(self.role.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.role.get("grade") or self.role.get("task"))

    @property
    def is_test(self) -> bool:
        return self.is_code and bool(self.role.get("grade")) and not self.is_answer

    @property
    def is_fillable(self) -> bool:
        """An answer, or a place for names or the like."""
        return self.is_answer or (not self.role and self.source.endswith(BLANK))

    @property
    def is_repeat(self) -> bool:
        return self.metadata.get(REPEAT) is True

    @property
    def ran_without_error(self) -> bool:
        """When the notebook was saved."""
        errors = [item for item in self.outputs if isinstance(item, dict) and item.get("output_type") == "error"]
        return self.was_run and not errors

    @cached_property
    def checksums(self) -> list[str]:
        return [checksum(line) for line in self.source.splitlines() if line.strip()]

    @cached_property
    def given_checksums(self) -> list[str] | None:
        """Those with which it was handed out, in whichever edition; or None, if its metadata does not say."""
        stored = self.metadata.get(GIVEN)
        return stored.split() if isinstance(stored, str) else None

    @property
    def is_untouched(self) -> bool:
        return self.given_checksums is not None and self.checksums == self.given_checksums

    @cached_property
    def words(self) -> str:
        """The source, whatever its spacing."""
        return " ".join(self.source.split())

    @cached_property
    def names(self) -> frozenset[str]:
        """The names that the source binds at its left margin."""
        return frozenset(defined or assigned for defined, assigned in DEFINITION.findall(self.source))


def checksum(line: str) -> str:
    return f"{zlib.crc32(line.strip().encode(errors='replace')):x}"


def cells_of(notebook: dict[str, Any]) -> list[Cell]:
    return [Cell.from_json(cell) for cell in notebook["cells"]]


def read_cells(path: Path) -> list[Cell]:
    """Raise OSError if the file cannot be opened, and ValueError if it is no notebook."""
    try:
        return cells_of(json.loads(path.read_bytes()))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{path} cannot be read as a notebook. It must be a whole .ipynb file.") from None


def assignments_in(cells: list[Cell]) -> set[str]:
    """Return the assignments that the cells name in their calls of `check` and `summary`."""
    checks = read_checks(cell.source for cell in cells if cell.is_code)
    return {call.assignment for found in checks for call in found.calls if call.assignment}
