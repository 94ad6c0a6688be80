"""Store what the grader made of a submission, and read it back.

The gradebook is written first, then the notebooks, and result.json last. Until then the work counts as not graded, so
a grader that is killed anywhere in between does it again, to the same effect.
"""

import json
import shutil
from collections.abc import Iterable
from datetime import datetime
from functools import cache

from lecture_checks.notebook.cells import cells_of
from lecture_checks.notebook.edits import addition_to

from ..assignment.master import Master
from ..store import files
from ..store.course import Course
from ..store.gradebook import AnswerDigests, AutoScore, CellKey
from ..store.typed_files import read_record, write_record
from .answer_digests import answers_in, tested_code
from .display import notes
from .display.sanitise import ATTACHED, FORMAT
from .facts import Doubt, Failure
from .graded import Graded, GradedNotebook
from .minhash import share_of_master, sketches
from .rerendered import keep_marks
from .result import FILE, Fingerprints, Result, scores_digest
from .submission.find import Submission
from .submission.timestamps import read_timestamp

LONGEST_HELP = 1000  # characters


def record(
    course: Course, master: Master, student: str, stamp: Fingerprints, submission: Submission, graded: Graded
) -> None:
    assignment = master.name
    folder = course.autograded / student / assignment
    loose_files = files.digest(*submission.loose_files.values())
    result, cells, scores = Result(stamp, repairs=graded.repairs), {}, {}
    for notebook in graded.notebooks:
        template = notebook.template
        keep_marks(course, assignment, student, notebook, loose_files)
        for label, scored in _scored(notebook, loose_files).items():
            cells[template.name, label] = scored
            if label in notebook.scores:
                scores[template.name, label] = scored.score, scored.answer.exact
        _add_findings(result, notebook)
    own = [cell for overlay in submission.notebooks.values() for cell in overlay.students_cells()]
    result.like_master = share_of_master(master, own)
    result.scores = scores_digest(scores)

    time = read_timestamp(course.submitted / student / assignment, course.settings.zone)
    course.gradebook.record(assignment, student, time if isinstance(time, datetime) else None, cells)
    shutil.rmtree(folder / ATTACHED, ignore_errors=True)
    for name, path in submission.attached.items():
        files.write(folder / ATTACHED / name, path)
    for notebook in graded.notebooks:
        files.write(folder / f"{notebook.template.name}.ipynb", json.dumps(notebook.stored))
    write_record(folder / FILE, result)


def _add_findings(result: Result, notebook: GradedNotebook) -> None:
    template, steps = notebook.template, notebook.rebuilt.steps
    result.doubts += [Doubt(template.name, label, failure) for label, failure in notebook.doubts.items()]
    result.sketches |= sketches(template.cells, [step.cell for step in steps])
    for step in steps:
        label = step.cell.label
        if label in notebook.tried:
            verdict = notebook.tried[label].verdict
            result.faults[f"{template.name}/{label}"] = "\n".join(verdict.describe(with_passes=False))
            if verdict.mistakes and label not in notebook.doubts:
                result.mistakes[verdict.check.name] = verdict.mistakes
        elif step.cell.is_test:
            result.faults[f"{template.name}/{label}"] = notes.kind_of_failure(step.outputs)
        elif label == "help" and step.by_student:
            declared = addition_to(next(cell for cell in template.cells if cell.label == label), step.cell)
            result.help = declared.source[:LONGEST_HELP] if declared else ""


def _scored(notebook: GradedNotebook, loose_files: str) -> dict[str, AutoScore]:
    cells = cells_of(notebook.stored)
    answers, code = answers_in(notebook.template, cells, loose_files), tested_code(notebook.template, cells)
    found = {}
    for step in notebook.rebuilt.steps:
        label = step.cell.label
        if label in answers:
            score = notebook.scores.get(label)
            awaits = step.cell.is_graded and (score is None or label in notebook.doubts)
            is_blank = step.cell.is_answer and not step.answered
            found[label] = AutoScore(answers[label], score, awaits, is_blank, code.get(label, ""))
    return found


def record_failure(course: Course, assignment: str, student: str, stamp: Fingerprints, failures: list[Failure]) -> None:
    write_record(course.autograded / student / assignment / FILE, Result(stamp, failures))


def read_results(course: Course, master: Master, students: Iterable[str]) -> dict[str, Result]:
    """Return the stored result of each of these students who has one."""
    results = {}
    for student in students:
        result = read_record(course.autograded / student / master.name / FILE, Result)
        if result:
            results[student] = result
    return results


def follow_hand_marks(course: Course, master: Master, author_of: dict[str, str]) -> None:
    """Note what markers have done, and bring each mark to its answer, wherever in the group that now is."""

    @cache
    def earlier_answers(student: str, notebook: str) -> dict[str, AnswerDigests]:
        path = course.autograded / student / master.name / f"{notebook}.ipynb"
        try:
            stored = json.loads(path.read_bytes())
        except (OSError, ValueError):
            return {}
        if FORMAT in stored["metadata"]:  # it is later than this gradebook
            return {}
        return answers_in(next(t for t in master.templates if t.name == notebook), cells_of(stored))

    def earlier_answer(student: str, key: CellKey) -> AnswerDigests:
        answer = earlier_answers(student, key[0]).get(key[1])
        return AnswerDigests("", answer.rough if answer else f"unknown {student}")

    course.gradebook.follow_hand_marks(master.name, author_of, earlier_answer)
