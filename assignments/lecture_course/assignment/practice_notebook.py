"""Turn a master into the notebook of a practice edition, and into the model answers that a reader can ask for."""

import json
import re
from dataclasses import replace
from typing import Any

from traitlets.config import Config

from lecture_checks.notebook.cells import Cell, cells_of

from ..store.bundled import STARTER
from ..store.settings import Settings
from .master import Template
from .rubric import split_rubric
from .shared_text import HOW_IT_WORKS_MARKER, with_shared_text
from .source import fill_in
from .worked_copy import CLOSING, for_students

FORM_ONLY = re.compile(r"\s*(?:The check here|Again, the check) (?:looks only at the form|says only whether)[^.]*\.")
LAST_TEXT = "## Your points\n\nRestart the kernel, run every cell, and save. Then run this last cell once more."
ASK = (
    "# Tried it? Save, take the # off the next line, and run this cell for the model answer and rubric.\n"
    '# lecture_checks.model_answer("{label}")'
)


def practice_notebook(master: dict[str, Any], assignment: str) -> dict[str, Any]:
    """Return the notebook with blank answers, and without what serves only a course."""
    blank = _cleared(master)
    about_people = Template.of(assignment, blank, {}).not_answers
    cells = []
    for cell in cells_of(blank):
        if cell.label not in about_people:
            cells.append(cell if cell.is_answer else replace(cell, source=_for_a_reader(cell.source, assignment)))
        if is_written_question(cell):
            cells.append(Cell(ASK.format(label=cell.label), id=f"ask-{cell.id}"))
    return blank | {"cells": [cell.to_json() for cell in cells]}


def is_written_question(cell: Cell) -> bool:
    """Return whether a person would mark this cell in a course."""
    return cell.is_graded and cell.is_answer


def model_answer(cell: Cell) -> str:
    """Return a master's answer and its rubric as Markdown."""
    answer = for_students(cell, Config()).source
    if cell.is_code:
        answer = f"**Model answer.**\n\n```python\n{answer}\n```"
    items = [f"- {item.points:g}: {item.text}" for item in split_rubric(cell)[1]]
    return "\n".join([answer, "", f"**Rubric,** out of {cell.points:g}:", "", *items])


def _cleared(master: dict[str, Any]) -> dict[str, Any]:
    """Return the master without what nbgrader clears from a hand-out."""
    import nbformat  # with nbgrader, it takes most of a second to import
    from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearOutput, ClearSolutions, LockCells

    notebook = nbformat.reads(fill_in(json.dumps(master), Settings()), as_version=4)
    for step in (LockCells, ClearSolutions, ClearOutput, ClearHiddenTests, ClearMarkScheme):
        notebook, _ = step().preprocess(notebook, {})
    return dict(notebook)


def _for_a_reader(source: str, assignment: str) -> str:
    """Return a given cell's text, without its talk of a grader and of handing in."""
    if source.startswith(CLOSING):
        return LAST_TEXT
    how_it_works = (STARTER / "practice.md").read_text(encoding="utf-8").rstrip("\n")
    source = how_it_works.join(HOW_IT_WORKS_MARKER.split(source))
    return with_shared_text(FORM_ONLY.sub("", source), assignment).replace("the hand-out's zip", "the zip")
