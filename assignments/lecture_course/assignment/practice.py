"""Write the practice editions of the six assignments, which a reader can do with no instructor."""

import gzip
import json
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from lecture_checks import questions
from lecture_checks.cases import pack
from lecture_checks.notebook.cells import cells_of
from lecture_checks.notebook.editions import Handout
from lecture_checks.student.practice import KEY, Key

from ..store import files
from ..store.bundled import ROOT
from ..store.installed import shipped_files
from .fixed_source import source_of_questions
from .handout import CHECKS, PRACTICE, RECORD, code_for, with_checksums
from .master import Template
from .practice_notebook import is_written_question, model_answer, practice_notebook
from .project_source import project_files

FOLDER = "practice"  # in the site. lecture_book.practice links to it
PROJECT = "linear-regression-course"
MASTERS = ROOT / "assignments/source"
PACKAGE = '''"""The checks in a practice edition."""

from . import fixed_answers
from .student.check import check
from .student.failing_input import failing_input
from .student.practice import mark_fixed_answers, model_answer, summary

__all__ = ["check", "failing_input", "model_answer", "summary"]

mark_fixed_answers([{questions}])
'''


def write_practice_editions(site: Path) -> None:
    """Write into the site a zip of each shipped assignment, and one of the project's source.

    It reads nothing of any course, and is safe to run in a thread beside the book's build.
    """
    for folder in sorted(MASTERS.glob("[!.]*/")):
        write_practice_edition(site, folder.name)
    _write_zip(site, PROJECT, project_files())


def write_practice_edition(site: Path, assignment: str) -> Path:
    """Write one assignment's zip into the site, and return its path."""
    name = f"{assignment}.ipynb"
    master = json.loads((MASTERS / assignment / name).read_bytes())
    notebook = with_checksums(json.dumps(practice_notebook(master, assignment)).encode())
    blank = json.loads(notebook)
    contents: dict[str, files.Content] = {**files.below(MASTERS / assignment), **_checks(assignment)}
    contents[name] = notebook
    contents[RECORD] = json.dumps([asdict(Handout(assignment, blank, []))])
    contents[f"lecture_checks/{KEY.name}"] = gzip.compress(
        json.dumps(asdict(_key(master, assignment))).encode(), mtime=0
    )
    return _write_zip(site, assignment, contents)


def _checks(assignment: str) -> dict[str, files.Content]:
    """Return the files of a hand-out's ``lecture_checks``, with those that mark the fixed answers."""
    with tempfile.TemporaryDirectory() as course:  # laid out as a course is, so that the cases are a hand-out's
        for name, path in shipped_files().items():
            files.write(Path(course, name), path)
        visible = questions.visible(assignment, Path(course))
    fixed = [check.name for check in visible.values() if check.form_only]
    packed = pack(visible).encode()
    return {
        **code_for([packed]),
        PRACTICE: CHECKS.parent / PRACTICE,
        f"lecture_checks/visible/{assignment}.json": packed,
        "lecture_checks/fixed_answers.py": source_of_questions(questions.SHIPPED / f"{assignment}.py", fixed),
        "lecture_checks/__init__.py": PACKAGE.format(questions=", ".join(f"fixed_answers.{name}" for name in fixed)),
    }


def _key(master: dict[str, Any], assignment: str) -> Key:
    cells = cells_of(master)
    checks = Template.of(assignment, master, {}).checks
    written = list(filter(is_written_question, cells))
    return Key(
        assignment,
        {checks[cell.label].name: cell.points for cell in cells if cell.label in checks},
        sum(cell.points for cell in written),
        {cell.label: model_answer(cell) for cell in written},
    )


def _write_zip(site: Path, name: str, contents: Mapping[str, files.Content]) -> Path:
    path = site / FOLDER / f"{name}.zip"
    files.write_zip(path, [(f"{name}/{member}", contents[member]) for member in sorted(contents)])
    return path
