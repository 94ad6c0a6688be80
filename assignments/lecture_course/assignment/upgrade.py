"""Which of a course's files this release has improved, and which of those can be replaced.

A master, its questions and their helpers are replaced together or not at all.
"""

import contextlib
from dataclasses import dataclass, field
from pathlib import Path

from lecture_checks import questions
from lecture_checks.notebook.cells import assignments_in, read_cells

from ..store.course import CONFIG, Course
from ..store.installed import Installed, digest, shipped_files

PACKAGE_MARKER = "questions/__init__.py"  # holds no code, so it ties no assignments together


@dataclass
class Part:
    """An assignment, or the configuration."""

    name: str
    improved: list[str]
    edited: list[str]  # among the improved
    is_handed_out: bool = False  # and was not named
    shared: dict[str, str] = field(default_factory=dict)  # an improved file, and an assignment that needs it as it is

    @property
    def can_be_upgraded(self) -> bool:
        return not (self.edited or self.is_handed_out or self.shared)


def plan(course: Course, installed: Installed, named: list[str]) -> list[Part]:
    """The parts that this release has improved."""
    shipped = shipped_files()
    parts = []
    for name, paths in _paths_by_part(course, installed, shipped).items():
        improved = sorted(path for path in paths if _is_improved(course, installed, path, shipped.get(path)))
        edited = [path for path in improved if _is_edited(course, installed, path)]
        if improved:
            parts.append(Part(name, improved, edited, is_handed_out(course, name) and name not in named))
    _hold_back_sharers(course, parts, named)
    return parts


def place_of(course: Course, path: str) -> Path:
    """nbgrader lets a course rename source/."""
    if path.startswith("source/"):
        return course.source / path.removeprefix("source/")
    return course.root / path


def is_handed_out(course: Course, name: str) -> bool:
    return (course.release / name).exists() or (course.release / f"{name}.zip").exists() or bool(course.handed_in(name))


def _paths_by_part(course: Course, installed: Installed, shipped: dict[str, Path]) -> dict[str, set[str]]:
    deleted = _assignments_among(set(installed.digests)) - set(course.assignments())
    found = {CONFIG: {CONFIG}}
    for name in sorted(_assignments_among(set(shipped)) - deleted):
        sources = {path for path in [*shipped, *installed.digests] if path.startswith(f"source/{name}/")}
        modules = {f"questions/{p.relative_to(questions.SHIPPED).as_posix()}" for p in questions.files_of(name, None)}
        found[name] = sources | (modules - {PACKAGE_MARKER})
    return found


def _assignments_among(paths: set[str]) -> set[str]:
    return {path.split("/")[1] for path in paths if path.startswith("source/")}


def _is_improved(course: Course, installed: Installed, path: str, new: Path | None) -> bool:
    place = place_of(course, path)
    if new is None:  # this release does without it
        return place.is_file()
    if place.is_file() and digest(place) == digest(new):
        return False
    return digest(new) != installed.digests.get(path)


def _is_edited(course: Course, installed: Installed, path: str) -> bool:
    place = place_of(course, path)
    if not place.is_file():  # to delete a data file is an edit, but questions cannot run without their modules
        return path in installed.digests and not path.startswith("questions/")
    return digest(place) != installed.digests.get(path)


def _hold_back_sharers(course: Course, parts: list[Part], named: list[str]) -> None:
    """A file stays while an assignment that stays uses it. Holding one assignment back can hold back another."""
    used = {name: _modules_in_use(course, name) for name in course.assignments()}
    staying = [part.name for part in parts if not part.can_be_upgraded and part.name in used]
    staying += sorted(used.keys() - {part.name for part in parts} - set(named))
    while staying:
        other = staying.pop(0)
        for part in parts:
            if part.can_be_upgraded:
                part.shared = {path: other for path in part.improved if path in used[other]}
                if part.shared and part.name in used:
                    staying.append(part.name)


def _modules_in_use(course: Course, assignment: str) -> set[str]:
    modules = {assignment}
    for master in course.masters(assignment):
        with contextlib.suppress(ValueError):  # a damaged master is left for its own release to report
            modules.update(assignments_in(read_cells(master)))
    paths = [path for module in modules for path in questions.files_of(module, course.root)]
    return {path.relative_to(course.root).as_posix() for path in paths}
