"""Run an assignment's worked copy, and write it for students as a notebook and as a page."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

from markupsafe import Markup

from lecture_checks.notebook.cells import Cell

from .. import CourseError
from ..assignment.handout import make_handout
from ..assignment.master import Master, Template
from ..assignment.shared_text import HOW_IT_WORKS, named
from ..assignment.source import fill_in, prepare_master, solved_cells
from ..assignment.worked_copy import worked_cells
from ..grading.display.markup import markdown_to_html
from ..grading.facts import Flaw, NeedsAttention, Where
from ..grading.master_flaws import is_meant_to_raise
from ..grading.pipeline import Grader
from ..grading.workers import launchers, load_for
from ..sandbox.host.launch import is_sure_to_confine
from ..store import files
from ..store.course import Course
from . import wording
from .render import cell_source, render

FOLDER = "solutions"


def write_solutions(course: Course, assignment: str) -> tuple[Path, Path]:
    """Write the worked copy's zip and its page, and return their paths. The hand-out is left as it is."""
    with course.scratch() as scratch:
        # The hand-out holds all that the notebook needs, and refuses any file with the seed or a hidden test.
        with zipfile.ZipFile(make_handout(scratch, assignment)) as handout:
            given = {name.partition("/")[2]: handout.read(name) for name in handout.namelist()}
        master = prepare_master(scratch, assignment)
        worked = _run(scratch, _worked(scratch, master))
    contents: dict[str, files.Content] = dict(given)
    shown = {}
    for template in worked:
        contents[f"{template.name}.ipynb"] = _notebook(template)
        shown[template.name] = [(_source(cell, master), cell.outputs) for cell in template.cells]
    page = render(
        "solutions.html", course_name=course.settings.name, title=f"Solutions to {assignment}", notebooks=shown
    )
    name = f"{assignment}-solutions"
    archive, page_path = course.root / FOLDER / f"{name}.zip", course.root / FOLDER / f"{name}.html"
    contents[page_path.name] = page
    files.write_zip(archive, [(f"{name}/{path}", contents[path]) for path in sorted(contents)])
    files.write(page_path, page)
    return archive, page_path


def _worked(course: Course, master: Master) -> Master:
    """Return the master with worked copies for notebooks. They hold nothing private, so no output can show it."""
    solved, templates = solved_cells(course, master), []
    # `fill_in` reads the text as it stands in a notebook's JSON.
    instructions = json.dumps(named(HOW_IT_WORKS.read_text(encoding="utf-8"), master.name).rstrip("\n"))
    instructions = json.loads(fill_in(instructions, course.settings))
    for template in master.templates:
        cells = worked_cells(template, solved[template.name], course.config)
        cells = [
            replace(cell, source=fill_in(cell.source.replace(instructions, ""), course.settings)) for cell in cells
        ]
        templates.append(Template(template.name, template.metadata, cells, locked={}, checks={}, questions={}))
    return replace(master, templates=templates)


def _run(course: Course, master: Master) -> list[Template]:
    """Return the notebooks with their outputs. Raise CourseError if a cell fails that is not meant to."""
    refusal = f"the solutions of {master.name} were not written"
    with launchers(course, 1, trusted=not is_sure_to_confine()) as (launcher,):
        load_for(launcher, master)
        try:
            graded = Grader(master, {}).grade_cells({t.name: t.cells for t in master.templates}, launcher)
        except NeedsAttention as problem:
            flaws = [wording.flaw(Flaw(Where.MASTER, failure=failure)) for failure in problem.failures]
            raise CourseError("\n".join([f"{refusal}:", *flaws])) from None
    ran = []
    for notebook in graded.notebooks:
        steps = notebook.rebuilt.steps
        for step in steps:
            if step.mishaps and not is_meant_to_raise(step.cell):
                mishap, first_line = step.mishaps[0], step.cell.source.partition("\n")[0]
                cause = wording.flaw(Flaw(Where.MASTER, failure=mishap.stop)) if mishap.stop else mishap.raised
                raise CourseError(f"{refusal}: the cell that begins `{first_line}` fails. {cause}")
        ran.append(replace(notebook.template, cells=[replace(step.cell, outputs=step.outputs) for step in steps]))
    return ran


def _notebook(template: Template) -> str:
    """Return a notebook that has been run as JSON, with its code cells numbered in order."""
    cells = [cell.to_json() for cell in template.cells]
    for count, cell in enumerate((cell for cell in cells if cell["cell_type"] == "code"), 1):
        numbered = {"execution_count": count}
        outputs = [out | numbered if out["output_type"] == "execute_result" else out for out in cell["outputs"]]
        cell.update(numbered, outputs=outputs)
    notebook = {"cells": cells, "metadata": template.metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, ensure_ascii=False)


def _source(cell: Cell, master: Master) -> Markup:
    """Return a cell's source as HTML, which holds any picture that lies beside the notebook."""
    return cell_source(cell) if cell.is_code else Markup(markdown_to_html(cell.source, cell.attachments, master.files))
