"""Build the top of a student's feedback page: their mark, where marks were lost and why, and what the marker said."""

from dataclasses import dataclass, field

from lecture_checks.notebook.cells import Cell

from ..assignment.master import Master, Template
from ..marks.load import Classwork
from ..marks.records import Standing, Status
from ..store.gradebook import CellKey, Comment, Mark, RubricItem, Rubrics
from ..store.tables import number
from . import wording


@dataclass
class Remark:
    """What the feedback says about one cell."""

    anchor: str
    title: str
    points: float
    mark: Mark | None
    doubt: str
    fault: str  # what its check or test found
    items_given: list[RubricItem]  # a student sees no item of a rubric but those that apply to them
    comment: Comment | None

    @property
    def is_worth_telling(self) -> bool:
        is_short = self.mark is not None and self.mark.score is not None and self.mark.score < self.points
        return is_short or bool(self.comment or self.doubt or self.fault or self.items_given)


@dataclass
class QuestionScore:
    """A student's score on one question, summed over its cells."""

    anchor: str
    score: float = 0
    points: float = 0
    pending: bool = False


@dataclass
class FeedbackSummary:
    """The top of one student's feedback page."""

    name: str
    headline: list[str]
    questions: dict[str, QuestionScore] = field(default_factory=dict)
    remarks: dict[CellKey, Remark] = field(default_factory=dict)


def summaries(classwork: Classwork) -> dict[str, FeedbackSummary]:
    """Return the summary of each student whose work has been through the grader."""
    gradebook, master = classwork.course.gradebook, classwork.master
    comments, rubrics = gradebook.comments(classwork.name), gradebook.rubrics(classwork.name)
    found = {}
    for student, standing in classwork.standings.items():
        if standing.result:
            found[student] = FeedbackSummary(classwork.roster.label(student), _headline(classwork, student, standing))
            if standing.marks:
                _add_remarks(found[student], master, standing, comments.get(standing.author, {}), rubrics)
    return found


def _headline(classwork: Classwork, student: str, standing: Standing) -> list[str]:
    if standing.result and standing.result.failures and standing.status is Status.ATTENTION:
        cause = "; ".join(map(wording.failure, standing.result.failures))
        return ["This work could not be graded yet.", f"The cause: {cause}."]
    lines = [f"{number(standing.mark)} of {number(classwork.master.total)}"]
    if standing.status is Status.ATTENTION:
        lines[0] = "Your mark is not final: your instructor has something to settle first."
    elif standing.status is Status.UNFINISHED:
        lines[0] += " so far"
    elif standing.status is Status.EXCUSED:
        lines[0] = "You are excused from this assignment."
    elif standing.status is Status.OVERRIDDEN:
        lines.append("Your instructor set this mark.")
    if standing.penalty:
        penalty = number(standing.penalty)
        lines.append(f"That is after {penalty} points off, for being {standing.days_late} day(s) late.")
    if classwork.records.slip_days:
        lines.append(_slip_days(standing, classwork.records.slip_days))
    if standing.author != student:
        lines.append(f"This is your group's notebook, handed in by {classwork.roster.label(standing.author)}.")
    return lines


def _slip_days(standing: Standing, allowed: int) -> str:
    if standing.slip_days_left is None:
        return "Your slip days are not settled yet."
    return f"Slip days spent here: {standing.slip_days_spent}. Left after this: {standing.slip_days_left} of {allowed}."


def _add_remarks(
    summary: FeedbackSummary, master: Master, standing: Standing, comments: dict[CellKey, Comment], rubrics: Rubrics
) -> None:
    marks, doubts = {(mark.notebook, mark.cell): mark for mark in standing.marks}, standing.doubts
    faults = standing.result.faults if standing.result else {}
    for template in master.templates:
        for cell in template.cells:
            key = template.name, cell.label
            mark = marks.get(key)
            if not mark and key not in comments:
                continue
            ticked = mark.hand.items if mark and not mark.pending else ()
            remark = summary.remarks[key] = Remark(
                anchor="-".join(key),
                title=_title(master, template, cell),
                points=cell.points,
                mark=mark,
                doubt=wording.failure(doubts[key]) if key in doubts else "",
                fault=faults.get("/".join(key), ""),
                items_given=[item for item in rubrics.get(key, []) if item.id in ticked],
                comment=comments.get(key),
            )
            if remark.doubt and cell.is_test and cell.label not in template.checks:
                remark.doubt = "the grader could not tell"  # the cause's words could give a hidden test away
            if mark:
                question = summary.questions.setdefault(master.question_of[key], QuestionScore(remark.anchor))
                question.score += mark.score or 0
                question.points += cell.points
                question.pending |= mark.pending


def _title(master: Master, template: Template, cell: Cell) -> str:
    if cell.label in template.checks:
        return master.title_of((template.name, cell.label)).replace(cell.label, template.checks[cell.label].name)
    return master.title_of((template.name, cell.label)) if cell.is_graded else cell.label
