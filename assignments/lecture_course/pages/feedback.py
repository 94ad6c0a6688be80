"""Write one self-contained page for each student: a summary, and then their notebook as it was graded."""

from dataclasses import dataclass, replace
from pathlib import Path

from lecture_checks.notebook.cells import Cell

from ..assignment.master import Template
from ..grading.display import notes
from ..grading.display.outputs import Output, error
from ..grading.submission.read_notebook import read_notebook
from ..marks.load import Classwork
from ..marks.records import Standing
from ..store import files
from . import page_digest
from .feedback_summary import FeedbackSummary, Remark
from .render import render


@dataclass
class FeedbackCell:
    """One cell of a notebook, as the feedback page shows it."""

    cell: Cell
    count: int  # of the code cells so far
    remark: Remark | None
    is_given: bool


def feedback_path(classwork: Classwork, student: str) -> Path:
    """Return the path of a student's feedback page."""
    return classwork.course.feedback / student / classwork.name / f"{classwork.name}.html"


def write_feedback(classwork: Classwork, summaries: dict[str, FeedbackSummary]) -> None:
    """Write each student's feedback page, unless it is up to date."""
    for student, standing in classwork.standings.items():
        path = feedback_path(classwork, student)
        if student in summaries:
            stamp = page_digest.of(repr([standing.result, summaries[student], classwork.course.settings.name]))
            if page_digest.read(path) != stamp:
                files.write(path, stamp + _page(classwork, standing, summaries[student]))
        elif page_digest.read(path):
            path.unlink()  # its mark, or its notebook, is no longer theirs


def _page(classwork: Classwork, standing: Standing, summary: FeedbackSummary) -> str:
    folder = classwork.course.autograded / standing.author / classwork.name
    notebooks = {
        template.name: _shown(template, read_notebook(folder / f"{template.name}.ipynb"), summary)
        for template in classwork.master.templates
        if standing.marks and (folder / f"{template.name}.ipynb").exists()
    }
    course_name = classwork.course.settings.name
    return render(
        "feedback.html", course_name=course_name, title=classwork.master.title, summary=summary, notebooks=notebooks
    )


def _shown(template: Template, cells: list[Cell], summary: FeedbackSummary) -> list[FeedbackCell]:
    handout = {cell.label: cell for cell in template.cells}
    shown, count = [], 0
    for cell in cells:
        if cell.is_code:
            count += 1
        if cell.label in template.checks:
            cell = replace(cell, source="", outputs=cell.outputs[:1])
        elif cell.label in template.locked and cell.source != handout[cell.label].source:
            outputs = _without_secrets(cell.outputs) if cell.is_test else []
            cell = replace(cell, source=handout[cell.label].source, outputs=outputs)
        remark = summary.remarks.get((template.name, cell.label))
        if cell.is_test and remark and remark.is_overruled:
            cell = replace(cell, outputs=[])  # they tell of a score that no longer counts
        is_given = cell.label in template.locked and not cell.is_graded
        shown.append(FeedbackCell(cell, count, remark, is_given))
    return shown


def _without_secrets(outputs: list[Output]) -> list[Output]:
    kind = notes.kind_of_failure(outputs)
    return [error("Hidden", kind)] if kind else []
