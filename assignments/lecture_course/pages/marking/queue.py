"""List the answers that await a marker, in the form that the marking page reads."""

import re
from dataclasses import dataclass, replace

from lecture_checks.notebook.cells import Cell

from ...assignment.master import Template
from ...assignment.rubric import split_rubric
from ...assignment.source import model_answers
from ...grading.answer_digests import parts_of_answers
from ...grading.display.markup import markdown_to_html
from ...grading.display.sanitise import ATTACHED, ELSEWHERE
from ...grading.facts import Kind
from ...grading.grade_master import last_master_run
from ...grading.submission.read_notebook import read_notebook
from ...intake.saved_marks import GivenMark
from ...marks.answer_groups import Appearance, appearance_of, group_alike, is_alike
from ...marks.load import Classwork
from ...marks.records import Standing
from ...store import files
from ...store.gradebook import CellKey, Mark, RubricItem
from .. import wording
from ..render import cell_output, cell_source, inline
from ..wording.marking import REOPENINGS

SOLUTION_MARK = re.compile(r"(?m)^\s*### (BEGIN|END) SOLUTION\s*$\n?|\*\*Model answer\.\*\* ?")


@dataclass
class AnswerToMark:
    """One submission's answer to one question, with any mark that it has."""

    student: str
    work: str  # by which the page asks for their notebook
    name: str
    answer: str  # its digest
    given: GivenMark
    marker: str
    doubt: str  # the cause, if the grader could not tell, or could not run it
    automatic: float | None
    reopened: str  # why, if it is
    earlier: str  # the mark that an earlier version was given
    is_like_model: bool = False  # it prints the same numbers, and plots the same data


@dataclass
class CellToMark:
    """One question on the marking page: its task, model answer, rubric and groups of answers."""

    notebook: str
    cell: str
    title: str
    points: float
    task: str  # HTML, as is the next
    model: str
    rubric: list[RubricItem]
    item_html: dict[str, str]  # the text of each rubric item, rendered, by its id
    groups: list[list[AnswerToMark]]


def work_id(student: str) -> str:
    """Return an id for a student's work that names nobody, and is safe in an address."""
    return files.digest(student)[:12]


def markable(classwork: Classwork) -> dict[str, Standing]:
    """Return, by author, the standings of the submissions that are graded and can be marked."""
    own = classwork.by_author
    return {author: standing for author, standing in own.items() if standing.marks and standing.marks[0].answer}


def stored_cells(classwork: Classwork, author: str, template: Template) -> list[Cell]:
    """Return the cells of an author's graded notebook."""
    return read_notebook(classwork.course.autograded / author / classwork.name / f"{template.name}.ipynb")


def questions_to_mark(classwork: Classwork, with_marked: bool) -> list[CellToMark]:
    """Return the questions that have answers to mark.

    Unless ``with_marked`` is set, the result holds no mark at all.
    """
    master = classwork.master
    answers: dict[CellKey, dict[str, AnswerToMark]] = {key: {} for key in master.graded_cells}
    looks: dict[CellKey, dict[str, Appearance]] = {key: {} for key in master.graded_cells}
    for author, standing in markable(classwork).items():
        marks = [mark for mark in standing.marks if mark.pending or (with_marked and mark.by_hand)]
        if marks and not _is_decided(classwork, author):
            seen = _looks(classwork, author)
            for mark in marks:
                key = mark.notebook, mark.cell
                answers[key][author] = _answer(classwork, standing, mark, with_marked)
                is_unique = answers[key][author].doubt or master.graded_cells[key].is_test or key not in seen
                looks[key][author] = Appearance(mark.answer) if is_unique else seen[key]

    models, rubrics = _models(classwork), classwork.course.gradebook.rubrics(classwork.name)
    questions = []
    for template in master.templates:
        for cell in template.cells:
            key = template.name, cell.label
            if answers.get(key):
                groups = [[answers[key][author] for author in group] for group in group_alike(looks[key])]
                if key in models and models[key].outputs:
                    right = appearance_of([models[key]])
                    for author, look in looks[key].items():
                        answers[key][author].is_like_model = is_alike(look, right)
                task, model = _task_and_model(template, cell, models)
                title = master.title_of(key)
                rubric = rubrics.get(key, [])
                item_html: dict[str, str] = {item.id: inline(item.text) for item in rubric}
                questions.append(CellToMark(*key, title, cell.points, task, model, rubric, item_html, groups))
    return questions


def _models(classwork: Classwork) -> dict[CellKey, Cell]:
    """Return the model answers, with the outputs that they had when the master was graded."""
    trial = last_master_run(classwork.course, classwork.master)
    reports = trial.reports if trial else {}
    return {
        (notebook, label): replace(cell, outputs=reports.get(notebook, {}).get(label, []))
        for (notebook, label), cell in model_answers(classwork.course, classwork.master).items()
    }


def _is_decided(classwork: Classwork, author: str) -> bool:
    """Return whether the author is excused, with nobody else in the group to need the mark."""
    excused = classwork.records.decisions.excused
    if author in classwork.standings and author not in excused:
        return False
    return all(student in excused for student, standing in classwork.standings.items() if standing.author == author)


def _looks(classwork: Classwork, author: str) -> dict[CellKey, Appearance]:
    """Return the appearance of each answer that lies wholly in its own cells."""
    looks = {}
    for template in classwork.master.templates:
        cells = stored_cells(classwork, author, template)
        if not any(cell.id == ATTACHED and cell.metadata.get("may_hold_answers") for cell in cells):
            for cell, parts in parts_of_answers(template, cells):
                if not cell.metadata.get(ELSEWHERE):
                    looks[template.name, cell.label] = appearance_of(parts)
    return looks


def _answer(classwork: Classwork, standing: Standing, mark: Mark, with_marked: bool) -> AnswerToMark:
    hand, author = mark.hand, standing.author
    doubts = standing.result.doubts if standing.result else []
    causes = [wording.failure(d.failure) for d in doubts if (d.notebook, d.cell) == (mark.notebook, mark.cell)]
    for repair in standing.result.repairs if standing.result else []:
        if repair.failure and (repair.kind, repair.subject) == (Kind.FAILS_HERE, f"{mark.notebook}/{mark.cell}"):
            causes.append(wording.failure(repair.failure))
    earlier = ""
    if hand.reopened and with_marked:
        earlier = f"{hand.score or 0:g}, “{hand.comment}”" if hand.comment else f"{hand.score or 0:g}"
    name, cause = classwork.roster.label(author), "".join(causes)
    return AnswerToMark(
        author,
        work_id(author),
        name,
        mark.answer,
        GivenMark.of(hand),
        hand.marker,
        cause,
        mark.auto,
        REOPENINGS[hand.rubric_change] if hand.reopened else "",
        earlier,
    )


def _task_and_model(template: Template, cell: Cell, models: dict[CellKey, Cell]) -> tuple[str, str]:
    """Return the HTML of a cell's task and of its model answer.

    The task is the last given text above the answer. A test's answer is the last one above it.
    """
    above = template.cells[: template.cells.index(cell) + 1]
    if cell.is_test:
        above = above[: max((at + 1 for at, other in enumerate(above) if other.is_answer), default=len(above))]
    texts = [other for other in above if not other.is_code and not other.is_fillable]
    task = markdown_to_html(texts[-1].source, texts[-1].attachments) if texts else ""
    model, _ = split_rubric(models.get((template.name, above[-1].label), above[-1]))
    source = cell_source(replace(model, source=SOLUTION_MARK.sub("", model.source)))
    return task, "".join([*map(cell_output, model.outputs), source])
