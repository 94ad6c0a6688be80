"""Migrate result.json, so that its marks stand until the work or the master changes."""

import contextlib
import json
from functools import cached_property
from typing import Any

from lecture_checks import questions
from lecture_checks.notebook.cells import Cell

from .. import CourseError
from ..assignment.master import Master, Template
from ..assignment.source import Generated, code_only, like_master_files, prepare_master, question_files
from ..grading.result import scores_digest
from ..store import files
from ..store.course import Course
from ..store.gradebook import Mark
from ..store.typed_files import Json, read_cache
from .first_questions import as_in_format_1
from .moved_imports import as_in_format_2


class EarlierResults:
    """The results of one assignment.

    Each names its master by a fingerprint. If that is the one which its release would give the master as it is now,
    it is replaced by today's.
    """

    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment

    def migrated(self, student: str, stored: Json) -> Json | None:
        """Return the record in today's format, or None while the master is missing or cannot be loaded."""
        if self._master is None:
            return None
        fingerprint_then = self._fingerprints[stored["version"]]
        if stored["version"] == 1:
            stored = self._from_format_1(student, stored)
        if stored["stamp"]["master"] == fingerprint_then:
            stored["stamp"]["master"] = self._master.fingerprint
        return stored

    def _from_format_1(self, student: str, stored: Json) -> Json:
        """Return the record with typed facts in place of sentences, and with a digest of the gradebook's scores."""
        scores = {(mark.notebook, mark.cell): (mark.auto, "") for mark in self._marks.get(student, [])}
        return {
            "stamp": {"submission": stored["work"], "master": stored["master"], "conditions": stored["conditions"]},
            "failures": [{"cause": "other", "detail": stored["attention"]}] if stored["attention"] else [],
            "repairs": [{"kind": "other", "subject": sentence} for sentence in stored["repairs"]],
            "mistakes": stored["mistakes"],
            "sketches": stored["sketches"],
            "scores": scores_digest(dict(scores)) if scores else None,
        }

    @cached_property
    def _master(self) -> Master | None:
        if self.assignment in self.course.assignments():
            with contextlib.suppress(CourseError):
                return prepare_master(self.course, self.assignment)
        return None

    @cached_property
    def _marks(self) -> dict[str, list[Mark]]:
        return self.course.gradebook.marks(self.assignment)

    @cached_property
    def _fingerprints(self) -> dict[int, str]:
        assert self._master is not None
        return {1: _fingerprint_1(self.course, self._master), 2: _fingerprint_2(self.course, self._master)}


def _fingerprint_2(course: Course, master: Master) -> str:
    generated = read_cache(course.cache / f"{master.name}.json", Generated)
    assert generated is not None  # prepare_master wrote it
    described = json.dumps([generated.notebooks, generated.locked, master.solutions])
    modules = [as_in_format_2(course.root, path) for path in question_files(course, master)]
    return files.digest(described, *master.files.values(), *modules, *map(code_only, like_master_files(course, master)))


def _fingerprint_1(course: Course, master: Master) -> str:
    modules = [course.root / "questions" / f"{module}.py" for module in master.modules]
    inputs = [*master.files.values(), *modules]
    if modules:
        inputs.append(course.root / questions.SEED_FILE)
    contents: list[files.Content] = []
    for path in sorted(path for path in inputs if path.exists()):
        if path not in modules:
            contents.append(path)
        elif as_in_format_1(course.root, path):  # or else the course had no such module then
            contents.append(as_in_format_1(course.root, path))
    return files.digest(f"[{', '.join(map(_described, master.templates))}]", *contents)


def _described(template: Template) -> str:
    cells = [_as_dict(cell) for cell in template.cells]
    checks = {test: tuple(check) for test, check in template.checks.items()}
    return (
        f"Template(name={template.name!r}, metadata={template.metadata!r}, cells={cells!r}, "
        f"real={template.locked!r}, checks={checks!r}, questions={template.questions!r})"
    )


def _as_dict(cell: Cell) -> dict[str, Any]:
    optional = {"id": cell.id, "attachments": cell.attachments, "saved": cell.outputs}
    present = {name: value for name, value in optional.items() if value}
    return present | {"cell_type": cell.kind, "metadata": cell.metadata, "source": cell.source}
