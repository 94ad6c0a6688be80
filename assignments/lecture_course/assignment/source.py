"""Load an assignment's `Master` from its folder in source/, whether or not it has been released as it is now."""

import contextlib
import itertools
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from lecture_checks import questions
from lecture_checks.notebook.cells import Cell, cells_of

from .. import CourseError
from ..store import files
from ..store.book_parts import chapters_left_out
from ..store.course import Course
from ..store.gradebook import CellKey
from ..store.gradebook.sync import MasterRecord, take_master
from ..store.settings import Settings
from ..store.typed_files import read_cache, write_cache
from .master import Master, Template
from .master_files import Refusal, is_withheld, leaks_beside, other_files
from .questions import allowed_tools
from .secret_passages import private_passages, secret_passages
from .shared_text import PARTS, with_shared_text

CHAPTER_LINK = re.compile(r"\[([^][\n]+)\]\(\.\./\.\./\.\./(book/pages/\w+)\.md\)")
TIME_LIMIT = re.compile(r'<span class=\\"cell_seconds\\">[^<]*</span>')  # as it stands in JSON


@dataclass
class Generated:
    """This caches what nbgrader made of the masters, since that takes seconds."""

    source: str  # a fingerprint of what it was made from
    notebooks: dict[str, dict[str, Any]]
    locked: dict[str, dict[str, str]]


@dataclass
class Draft:
    """This holds all that nbgrader has just made of the masters, of which the course has stored nothing yet."""

    master: Master
    files: dict[str, bytes]  # for the students, by relative path
    generated: Generated
    record: MasterRecord


def prepare_master(course: Course, assignment: str) -> Master:
    """Bring the cache and the gradebook's record of the master up to date, and load it."""
    generated = read_cache(_cache(course, assignment), Generated)
    if (
        generated is None
        or generated.source != _source_fingerprint(course, assignment)
        or generated.locked != course.gradebook.locked_sources(assignment)
    ):
        draft = draft_master(course, assignment)
        record_master(course, draft)
        return draft.master
    return _load(course, assignment, generated)


def draft_master(course: Course, assignment: str) -> Draft:
    """Have nbgrader make the students' files from the masters as they are now."""
    from .generation import generate  # nbgrader takes most of a second to import

    fingerprint = _source_fingerprint(course, assignment)
    made, record = generate(course, assignment)
    notebooks = {}
    for name in made:
        if name.endswith(".ipynb"):
            made[name] = fill_in(made[name].decode(), course.settings).encode()
            if "/" not in name:
                notebooks[name.removesuffix(".ipynb")] = json.loads(made[name])
    generated = Generated(fingerprint, notebooks, record.locked_sources())
    return Draft(_load(course, assignment, generated), made, generated, record)


def record_master(course: Course, draft: Draft) -> None:
    """Store a draft's master in the gradebook and in the cache."""
    from .generation import create_gradebook

    create_gradebook(course)
    take_master(course.gradebook, draft.record, draft.master.name)
    write_cache(_cache(course, draft.master.name), draft.generated)


def solved_cells(course: Course, master: Master) -> dict[str, list[Cell]]:
    """Return the cells of each notebook as the instructor wrote them, solutions and all."""
    folder = course.source / master.name
    solved = {t.name: cells_of(json.loads((folder / f"{t.name}.ipynb").read_bytes())) for t in master.templates}
    return {
        name: [replace(cell, source=with_shared_text(cell.source, master.name)) for cell in cells]
        for name, cells in solved.items()
    }


def model_answers(course: Course, master: Master) -> dict[CellKey, Cell]:
    """Return each of the instructor's cells, by notebook and label."""
    return {(name, cell.label): cell for name, cells in solved_cells(course, master).items() for cell in cells}


def _load(course: Course, assignment: str, generated: Generated) -> Master:
    templates = [
        Template.of(name, notebook, generated.locked.get(name, {})) for name, notebook in generated.notebooks.items()
    ]
    own_files = course.config.Autograde.get("exclude_overwriting", {}).get(assignment, [])
    master = Master(assignment, templates, other_files(course, assignment), own_files)
    _refuse_copies(master)
    _withhold_leaks(course, master)
    checked = {check.name for template in templates for check in template.checks.values()}
    for cell in model_answers(course, master).values():
        if cell.is_answer and cell.is_code and not cell.is_graded:
            master.solutions |= dict.fromkeys(sorted(cell.names & checked), cell.source)
    described = json.dumps([generated.notebooks, generated.locked, master.solutions])
    sources = [*question_files(course, master), *map(code_only, like_master_files(course, master))]
    master.fingerprint = files.digest(described, *master.files.values(), *sources)
    master.allowed = allowed_tools(course.root, master)
    return master


def like_master_files(course: Course, master: Master) -> list[Path]:
    """Return the notebooks and data of each master whose own solutions say what a case expects."""
    modules = [module for module in master.modules if questions.mentions(module, course.root, "like_master")]
    return source_files(course, modules)


def source_files(course: Course, modules: Iterable[str]) -> list[Path]:
    """Return the notebooks and data in the folders of source/ that have these names."""
    return [path for module in modules for path in [*course.masters(module), *other_files(course, module).values()]]


def code_only(path: Path) -> files.Content:
    """Return a notebook's code alone, since its outputs and prose change no case. Any other file is returned whole."""
    if path.suffix != ".ipynb":
        return path
    code = [cell for cell in cells_of(json.loads(path.read_bytes())) if cell.is_code]
    return json.dumps({"cells": [Cell(cell.source, metadata={"nbgrader": cell.role}).to_json() for cell in code]})


def question_files(course: Course, master: Master) -> list[Path]:
    """Return the seed, and each file of questions/ on which this master's cases depend."""
    paths = {path for module in master.modules for path in questions.files_of(module, course.root)}
    if master.modules:
        paths.add(course.root / questions.SEED_FILE)
    return sorted(path for path in paths if path.exists())


def fill_in(notebook: str, settings: Settings) -> str:
    """Link the chapters, and state the course's time limit."""
    book_url, left_out = settings.book_url, chapters_left_out(settings.book.chapters)

    def link(found: re.Match[str]) -> str:
        title, page = found.groups()
        if book_url and Path(page).name not in left_out:
            return f"[{title}]({book_url.rstrip('/')}/{page}.html)"
        return f"*{title}*"

    return TIME_LIMIT.sub(f"{settings.limits.cell_seconds:g}", CHAPTER_LINK.sub(link, notebook))


def leaking_files(course: Course, master: Master) -> dict[str, Refusal]:
    """Return the files beside a master that may give a solution away, such as a backup or an export of it."""
    if not other_files(course, master.name):
        return {}
    solved = [cell for cells in solved_cells(course, master).values() for cell in cells]
    given = [cell for template in master.templates for cell in template.cells]
    passages = secret_passages(solved, given)
    others = [cell for name in course.assignments() if name != master.name for cell in _written_cells(course, name)]
    passages += secret_passages(others, given)
    modules = [path.read_text("utf-8", "replace") for path in (course.root / "questions").rglob("[!.]*.py")]
    seed = course.root / questions.SEED_FILE
    passages += private_passages(modules, seed.read_bytes() if seed.exists() else b"")
    return leaks_beside(course, master.name, passages)


def _written_cells(course: Course, assignment: str) -> list[Cell]:
    """Return the cells of an assignment's masters. A damaged one is left for its own release to report."""
    cells = []
    for path in course.masters(assignment):
        with contextlib.suppress(OSError, ValueError):
            cells += cells_of(json.loads(path.read_bytes()))
    return cells


def _withhold_leaks(course: Course, master: Master) -> None:
    """Move the files that students' code must not read from ``master.files`` to ``master.withheld``."""
    for name, leak in leaking_files(course, master).items():
        code = "\n".join(
            cell.source for cells in solved_cells(course, master).values() for cell in cells if cell.is_code
        )
        if is_withheld(master.files[name], leak, course.release / master.name / name, code):
            master.withheld[name] = master.files.pop(name)


def _refuse_copies(master: Master) -> None:
    """Raise CourseError if two notebooks call the same check, since each would count towards the mark."""
    for first, second in itertools.combinations(master.templates, 2):
        if set(first.checks.values()) & set(second.checks.values()):
            raise CourseError(
                f"source/{master.name} has two copies of a master, {first.name} and {second.name}. Move one away."
            )


def _cache(course: Course, assignment: str) -> Path:
    return course.cache / f"{assignment}.json"


def _source_fingerprint(course: Course, assignment: str) -> str:
    """Return a digest of all that decides what nbgrader makes of the masters."""
    # nbgrader_config.py may take its settings from any module beside it.
    shared = [*course.root.glob("*.py"), *course.root.glob("autotests.yml"), *course.source.glob("*.ipynb")]
    masters = course.masters(assignment)
    filled_in = course.settings.book_url, str(course.settings.book.chapters), str(course.settings.limits.cell_seconds)
    return files.digest(*filled_in, *(path.name for path in masters), *masters, *sorted(shared), *PARTS.values())
