"""Write the page that shows one student's whole work, on which any of its scores can be changed."""

from dataclasses import dataclass, field
from pathlib import Path

from markupsafe import Markup

from ... import CourseError
from ...grading.answer_digests import tested_code
from ...intake.students.lookup import look_up
from ...marks.load import Classwork
from ...marks.records import Standing, Status
from ...marks.regrades import Regrade, apply_regrade
from ...store.gradebook import CellKey, Mark, RubricItem
from ...store.gradebook.change_log import Change
from .. import wording
from ..change_log import changes_of
from ..render import render
from ..wording.marking import REOPENINGS
from .notebook_html import load_work
from .page import inline_script
from .queue import markable, stored_cells, work_id

SCRIPT = Path(__file__).with_suffix(".js")


@dataclass
class CellScore:
    """The score of one graded cell, and how it came about."""

    title: str
    points: float
    mark: Mark
    rubric: list[RubricItem]
    doubt: str
    reopened: str  # why, if it is


@dataclass
class ViewedCell:
    """One cell of the student's notebook."""

    html: Markup
    is_own: bool
    score: CellScore | None


@dataclass
class StudentView:
    """All that the page says about one student."""

    student: str
    standing: Standing
    members: dict[str, Standing]  # everybody for whom this submission counts, the student first
    lateness: str
    concerns: str
    changes: list[Change]  # to the student's mark, after it was final
    cells: list[ViewedCell] = field(default_factory=list)
    attached: list[str] = field(default_factory=list)

    @property
    def scores(self) -> list[CellScore]:
        return [cell.score for cell in self.cells if cell.score]

    @property
    def reached(self) -> list[str]:
        """Return the members whose mark follows the scores, because decisions.toml does not set it."""
        decided = (Status.OVERRIDDEN, Status.EXCUSED)
        return [member for member, standing in self.members.items() if standing.status not in decided]


def find_students(classwork: Classwork, text: str) -> list[str]:
    """Return the students of this class who match a search."""
    return [student for student in look_up(classwork.roster, text) if student in classwork.standings]


def student_page(classwork: Classwork, text: str, token: str) -> str:
    """Return the view of the one student who matches a search, or else a list of those who do."""
    found = find_students(classwork, text) if text.strip() else list(classwork.standings)
    return render(
        "student.html",
        classwork=classwork,
        text=text,
        token=token,
        found=found,
        view=_view(classwork, found[0]) if len(found) == 1 else None,
        work_id=work_id,
        **inline_script([SCRIPT]),
    )


def store_regrade(classwork: Classwork, regrade: Regrade, marker: str) -> None:
    """Store a change that was made in a student's view, if the submission that it showed still counts."""
    if regrade.author not in markable(classwork):
        raise CourseError("This work has changed since it was shown, or no longer counts. Reload the page.")
    template = {template.name: template for template in classwork.master.templates}[regrade.notebook]
    code = tested_code(template, stored_cells(classwork, regrade.author, template))
    apply_regrade(classwork, regrade, marker, code.get(regrade.cell, ""))


def _view(classwork: Classwork, student: str) -> StudentView:
    standing = classwork.standings[student]
    members = {student: standing}
    if standing.author:
        members |= {other: theirs for other, theirs in classwork.standings.items() if theirs.author == standing.author}
    concerns = wording.concerns(standing.concerns, classwork.roster, classwork.name)
    changes = [change for change in changes_of(classwork) if change.student == student]
    view = StudentView(student, standing, members, wording.lateness(standing), concerns, changes)
    if standing.author in markable(classwork):
        work, scores = load_work(classwork, standing.author), _scores(classwork, standing)
        keys = [
            (template.name, cell.label) if cell.is_graded and not cell.is_repeat else None
            for template in classwork.master.templates
            for cell in stored_cells(classwork, standing.author, template)
        ]
        for key, shown in zip(keys, work.cells, strict=True):
            html = Markup("".join(work.pieces[name] for name in shown.pieces))
            view.cells.append(ViewedCell(html, shown.is_own, scores.get(key) if key else None))
        view.attached = work.attached
    return view


def _scores(classwork: Classwork, standing: Standing) -> dict[CellKey, CellScore]:
    master, rubrics = classwork.master, classwork.course.gradebook.rubrics(classwork.name)
    scores = {}
    for mark in standing.marks:
        key = mark.notebook, mark.cell
        doubt = wording.failure(standing.doubts[key]) if key in standing.doubts else ""
        reopened = REOPENINGS[mark.hand.rubric_change] if mark.hand.reopened else ""
        scores[key] = CellScore(master.title_of(key), master.cell_points[key], mark, rubrics[key], doubt, reopened)
    return scores
