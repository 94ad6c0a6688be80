"""Build the top of a student's feedback page: their mark, where marks were lost and why, and what the marker said."""

from dataclasses import dataclass, field

from lecture_checks.notebook.cells import Cell

from ..assignment.master import Master, Template
from ..marks.load import Classwork
from ..marks.records import Standing, Status
from ..store.gradebook import CellKey, Comment, Mark, RubricItem, Rubrics
from ..store.gradebook.rubrics import RubricTotal
from ..store.tables import number
from . import wording


@dataclass
class Breakdown:
    """How a hand mark stands to its rubric."""

    given: list[RubricItem] = field(default_factory=list)
    missed: list[RubricItem] = field(default_factory=list)
    makes_the_score: bool = True  # or else a marker typed another
    note: str = ""  # why the items' points do not add up to the score


@dataclass
class Remark:
    """What the feedback says about one cell."""

    anchor: str
    title: str
    points: float
    mark: Mark | None
    doubt: str
    fault: str  # what its check or test found
    breakdown: Breakdown
    comment: Comment | None

    @property
    def is_short(self) -> bool:
        return self.mark is not None and self.mark.score is not None and self.mark.score < self.points

    @property
    def is_overruled(self) -> bool:
        """Whether a person has replaced the automatic score with another."""
        mark = self.mark
        return mark is not None and mark.auto is not None and mark.hand.score not in (None, mark.auto)

    @property
    def reason(self) -> str:
        """Why it was regraded, if it was."""
        return self.mark.hand.reason if self.mark and not self.mark.pending else ""

    @property
    def is_worth_telling(self) -> bool:
        return self.is_short or bool(self.comment or self.reason or self.doubt or self.fault or self.breakdown.given)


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
        if standing.override_reason:
            lines.append(f"The reason: {standing.override_reason}")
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
            remark = summary.remarks[key] = Remark(
                anchor="-".join(key),
                title=_title(master, template, cell),
                points=cell.points,
                mark=mark,
                doubt=wording.failure(doubts[key]) if key in doubts else "",
                fault=faults.get("/".join(key), ""),
                breakdown=breakdown(mark, rubrics.get(key, []), cell.points) if mark else Breakdown(),
                comment=comments.get(key),
            )
            if remark.is_overruled and not remark.is_short:
                remark.fault = ""
            if remark.doubt and cell.is_test and cell.label not in template.checks:
                remark.doubt = "the grader could not tell"  # the cause's words could give a hidden test away
            if mark:
                question = summary.questions.setdefault(master.question_of[key], QuestionScore(remark.anchor))
                question.score += mark.score or 0
                question.points += cell.points
                question.pending |= mark.pending or key in doubts


def breakdown(mark: Mark, rubric: list[RubricItem], points: float) -> Breakdown:
    """Return the items that a final hand mark has, and those whose absence cost it points."""
    if mark.pending or mark.hand.score is None:
        return Breakdown()
    given = [item for item in rubric if item.id in mark.hand.items]
    count = RubricTotal.of(given, rubric)
    if count.score(points) != mark.hand.score:
        return _overruled(given, is_lowered=mark.hand.score < count.score(points))
    found = Breakdown(given)
    if mark.hand.score + mark.extra < points and not count.is_down:
        expected = [item for item in rubric if item.in_master is not None] or rubric
        found.missed = [item for item in expected if item.points > 0 and item not in given]
    notes = []
    if not 0 <= count.total + (points if count.is_down else 0) <= points:
        notes.append(f"These items count only as far as a score from 0 to {number(points)}.")
    if mark.extra and (given or found.missed):
        notes.append(f"The score also includes {number(mark.extra)} of extra credit.")
    found.note = " ".join(notes)
    return found


def _overruled(given: list[RubricItem], is_lowered: bool) -> Breakdown:
    """Return the items that a typed score leaves true: the deductions if it is lower than theirs, or else the gains."""
    if not given:
        return Breakdown(makes_the_score=False)
    standing = [item for item in given if (item.points < 0 if is_lowered else item.points > 0)]
    note = "The marker set this score directly" + (", and also noted:" if standing else ".")
    return Breakdown(standing, makes_the_score=False, note=note)


def _title(master: Master, template: Template, cell: Cell) -> str:
    if cell.label in template.checks:
        return master.title_of((template.name, cell.label)).replace(cell.label, template.checks[cell.label].name)
    return master.title_of((template.name, cell.label)) if cell.is_graded else cell.label
