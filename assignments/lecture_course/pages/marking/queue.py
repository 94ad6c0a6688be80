"""List the answers that await a marker, in the form that the marking page reads."""

import re
from dataclasses import dataclass, field, replace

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
from ...marks.answer_groups import Appearance, appearance_of, group_alike, is_like_model
from ...marks.answer_tiles import tiles_of
from ...marks.load import Classwork
from ...marks.records import Standing
from ...store import files
from ...store.gradebook import CellKey, Mark, RubricItem
from .. import wording
from ..render import cell_output, cell_source, inline
from ..wording.marking import REOPENINGS
from .sides import Side, sides_of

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
    sides: list[Side]
    is_like_model: bool = False  # it prints the same words and numbers, and plots the same data
    tiles: list[str] = field(default_factory=list)  # the names of what it adds to its group's sheet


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
    master, models = classwork.master, _models(classwork)
    model_looks = {key: appearance_of([model]) for key, model in models.items() if model.outputs}
    answers: dict[CellKey, dict[str, AnswerToMark]] = {key: {} for key in master.graded_cells}
    looks: dict[CellKey, dict[str, Appearance]] = {key: {} for key in master.graded_cells}
    for author, standing in markable(classwork).items():
        marks = [mark for mark in standing.marks if _is_listed(mark, with_marked)]
        if marks and not _is_decided(classwork, author):
            parts, attached = _parts(classwork, author), _attached_digest(classwork, author)
            for mark in marks:
                key = mark.notebook, mark.cell
                answer = answers[key][author] = _answer(classwork, standing, mark, with_marked)
                look = Appearance(mark.answer)
                if key in parts and not answer.doubt and not master.graded_cells[key].is_test:
                    model = model_looks.get(key)
                    look = appearance_of(parts[key], may_be_report=bool(model and model.is_report))
                    answer.is_like_model = bool(model and is_like_model(look, model))
                    answer.tiles = [tile.name for tile in tiles_of(parts[key], with_code=not look.is_report)]
                # What a sheet does not show must be equal. A regrade is for one submission alone.
                beside = [attached, answer.doubt, answer.reopened, answer.earlier, str(answer.sides)]
                beside.append(author if mark.hand.reason else "")
                looks[key][author] = replace(look, same=files.digest(look.same, *beside))

    rubrics = classwork.course.gradebook.rubrics(classwork.name)
    questions = []
    for template in master.templates:
        for cell in template.cells:
            key = template.name, cell.label
            if answers.get(key):
                groups = [[answers[key][author] for author in group] for group in group_alike(looks[key])]
                task, model_html = _task_and_model(template, cell, models)
                title = master.title_of(key)
                rubric = rubrics.get(key, [])
                item_html: dict[str, str] = {item.id: inline(item.text) for item in rubric}
                questions.append(CellToMark(*key, title, cell.points, task, model_html, rubric, item_html, groups))
    return questions


def _is_listed(mark: Mark, with_marked: bool) -> bool:
    """Return whether a mark belongs on the page. A dispute holds marks, so a page without marks leaves it out."""
    if with_marked:
        return mark.pending or mark.by_hand
    return mark.pending and not mark.hand.is_disputed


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


def _parts(classwork: Classwork, author: str) -> dict[CellKey, list[Cell]]:
    """Return the cells of each answer that lies wholly in its own cells."""
    found = {}
    for template in classwork.master.templates:
        cells = stored_cells(classwork, author, template)
        if not any(cell.id == ATTACHED and cell.metadata.get("may_hold_answers") for cell in cells):
            for cell, parts in parts_of_answers(template, cells):
                if not cell.metadata.get(ELSEWHERE):
                    found[template.name, cell.label] = parts
    return found


def _attached_digest(classwork: Classwork, author: str) -> str:
    """Return a digest of the names and contents of the files that came with an author's notebooks."""
    attached = files.below(classwork.course.autograded / author / classwork.name / ATTACHED)
    return files.digest(*attached, *attached.values())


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
        sides_of(hand),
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
