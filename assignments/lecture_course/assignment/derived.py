"""Write what an assignment's folder takes from its questions module: its data files, and its master's marked values."""

import io
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

import numpy as np

from lecture_checks.questions import loading

from .. import CourseError
from ..store import files
from ..store.course import Course
from ..store.installed import Installed, digest
from ..store.typed_files import read_record, write_record
from .questions import reporting

RECORD = "data_files.json"
IN_TEXT = re.compile(r'<span data-value="(?P<name>\w+)">(?P<value>[^<]*)</span>')
IN_CODE = re.compile(r"(?m)^[ \t]*\w+ *= *(?P<value>\S.*?) +# value: (?P<name>\w+)[ \t]*$")


@dataclass
class Written:
    """This records the data files that were generated, so that an instructor's own are never overwritten."""

    digests: dict[str, str] = field(default_factory=dict)  # by path in the course


def update_derived(course: Course, assignment: str) -> list[Path]:
    """Bring the data files and the marked values into line with the questions, and return the files that changed."""
    if not (course.root / f"questions/{assignment}.py").is_file():
        return []
    with reporting(course.root, assignment):
        module = loading.load(course.root / "questions", assignment)
        tables = {name: _csv(name, *table) for name, table in getattr(module, "data_files", dict)().items()}
    folder = course.source / assignment
    masters = {path: _with_values(path, module) for path in course.masters(assignment)}
    changed = {path: text for path, text in masters.items() if text}
    stale = {name: text for name, text in tables.items() if _digest_of(folder / name) != digest(text)}
    written = read_record(course.root / RECORD, Written) or Written()
    for name in stale:
        _refuse_own_file(course, assignment, name, written)
    changed |= {folder / name: text for name, text in stale.items()}
    for path, text in changed.items():
        files.write(path, text)
    digests = written.digests | {f"source/{assignment}/{name}": digest(text) for name, text in tables.items()}
    if digests != written.digests:
        write_record(course.root / RECORD, Written(digests))
    return list(changed)


def _digest_of(path: Path) -> str | None:
    return digest(path) if path.is_file() else None


def _refuse_own_file(course: Course, assignment: str, name: str, written: Written) -> None:
    """Raise CourseError if the data file exists, and was neither generated nor installed as it is now."""
    path, installed = f"source/{assignment}/{name}", Installed.load(course)
    ours = {None, written.digests.get(path), installed.digests.get(path) if installed else None}
    if _digest_of(course.source / assignment / name) not in ours:
        raise CourseError(
            f"{course.source.name}/{assignment}/{name} was edited, and data_files in questions/{assignment}.py would"
            " overwrite it. To keep it, take it out of data_files. To have it generated, move it away."
        )


def _csv(name: str, X: np.ndarray, y: np.ndarray, number_format: str = "%.6g") -> str:
    """Return a table of the features and then the target, under a header."""
    if Path(name).name != name or not name.endswith(".csv"):
        raise ValueError(f"data_files names {name!r}. It needs a plain name that ends in .csv")
    table, text = np.column_stack([X, y]), io.StringIO()
    features = ["x"] if table.shape[1] == 2 else [f"x{number}" for number in range(1, table.shape[1])]
    np.savetxt(text, table, number_format, ",", header=",".join([*features, "y"]), comments="")
    return text.getvalue()


def _with_values(master: Path, module: ModuleType) -> str | None:
    """Return the master with its marked values renewed, or None if none has changed."""
    try:
        notebook = json.loads(master.read_bytes())
        sources = ["".join(cell["source"]) for cell in notebook["cells"]]
    except (ValueError, KeyError, TypeError):
        return None  # loading a damaged master reports the fault

    def renewed(found: re.Match[str]) -> str:
        value = getattr(module, found["name"], None)
        if isinstance(value, np.generic):
            value = value.item()
        if not isinstance(value, int | float | str):
            raise CourseError(
                f"the master {master.name} takes {found['name']} from questions/{master.parent.name}.py, which has no"
                " number or text of that name."
            )
        text = repr(value) if found.re is IN_CODE else str(value)
        return (
            found.string[found.start() : found.start("value")] + text + found.string[found.end("value") : found.end()]
        )

    has_changed = False
    for cell, source in zip(notebook["cells"], sources):
        new = (IN_CODE if cell.get("cell_type") == "code" else IN_TEXT).sub(renewed, source)
        if new != source:
            cell["source"], has_changed = new.splitlines(keepends=True), True
    return json.dumps(notebook, indent=1, ensure_ascii=False) + "\n" if has_changed else None
