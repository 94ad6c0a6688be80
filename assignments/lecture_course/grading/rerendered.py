"""Keep hand marks closed when only the renderer of maths has changed. An answer's digest is of its rendered HTML."""

import html
import json
import re
from dataclasses import replace
from typing import Any

from lecture_checks.notebook.cells import Cell, cells_of

from ..assignment.master import Template
from ..store.course import Course
from ..store.gradebook import CellKey
from ..store.gradebook.renamed_answers import rename_answers
from .answer_digests import answers_in
from .display.outputs import Output
from .display.sanitise import RENDERED_BY
from .graded import GradedNotebook

PICTURE = re.compile(r"<img[^>]*>")


def keep_marks(course: Course, assignment: str, student: str, notebook: GradedNotebook, attached: str) -> None:
    """Move the marks of a student's stored notebook to the same answers in the one that is about to replace it."""
    path = course.autograded / student / assignment / f"{notebook.template.name}.ipynb"
    try:
        earlier = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return
    if earlier["metadata"].get(RENDERED_BY) != notebook.stored["metadata"][RENDERED_BY]:
        digests = _new_digests(notebook.template, earlier, notebook.stored, attached)
        rename_answers(course.gradebook, assignment, student, digests)


def _new_digests(
    template: Template, earlier: dict[str, Any], later: dict[str, Any], attached: str
) -> dict[CellKey, tuple[str, str]]:
    """Return the old and new digests of the answers that differ only in how they are rendered."""
    notebooks = cells_of(earlier), cells_of(later)
    old, new = (answers_in(template, cells, attached) for cells in notebooks)
    old_bare, new_bare = (answers_in(template, list(map(_unrendered, cells)), attached) for cells in notebooks)
    return {
        (template.name, label): (old[label].exact, new[label].exact)
        for label in old.keys() & new.keys()
        if old_bare[label].exact == new_bare[label].exact and old[label].exact != new[label].exact
    }


def _unrendered(cell: Cell) -> Cell:
    if "typed" in cell.metadata:
        return replace(cell, source=cell.metadata["typed"] + "".join(PICTURE.findall(cell.source)))
    return replace(cell, outputs=list(map(_numbers_and_pictures, cell.outputs)))


def _numbers_and_pictures(output: Output) -> Output:
    """Return an output with its HTML cut down to what no renderer changes. The TeX of an output is not stored."""
    if "text/html" not in output.get("data", {}):
        return output
    data = output["data"]
    markup = "".join(data["text/html"])
    digits = re.findall(r"[0-9]", html.unescape(re.sub(r"<[^>]*>", "", markup)))
    return output | {"data": data | {"text/html": "".join([*data["text/plain"], *digits, *PICTURE.findall(markup)])}}
