"""Grade submission/ and write results/results.json. Gradescope's `run_autograder` runs this module."""

import json
import sys
import traceback
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ... import some
from ...assignment.master import Master
from ...grading.facts import Kind, NeedsAttention
from ...grading.graded import Graded
from ...grading.pipeline import Grader
from ...grading.submission.find import Submission, find
from ...grading.workers import load_for
from ...pages import wording
from ...sandbox.host import launch
from ...store import files
from ...store.gradebook import CellKey
from ...store.settings import Limits
from ...store.typed_files import typed
from . import results
from .history import ANSWERED, History

DESCRIPTION = "master.json"


@dataclass
class Description:
    """What the autograder's bundle says of its assignment."""

    master: Master  # its files' paths are relative to the bundle
    limits: Limits
    unsound: list[CellKey]  # the tests that the master itself fails


def autograde(root: Path) -> None:
    """Grade the upload, and write its results."""
    source, history = root / "source", History()
    try:
        history = History.read(root / "submission_metadata.json")
        description = typed(Description, json.loads((source / DESCRIPTION).read_bytes()))
        master = description.master
        master.files = {name: source / path for name, path in master.files.items()}
        submission = find(root / "submission", master, description.limits)
    except Exception as error:
        _write(root, results.not_read(_cause(error)), history)
        return

    receipt = _receipt(submission, history)
    _write(root, results.not_finished(receipt, results.UNFINISHED), history)  # this stands if we are killed
    try:
        graded = _grade(submission, description, source)
        answers = _answers(graded, master)
        score = sum(score or 0 for notebook in graded.notebooks for score in notebook.scores.values())
        lost_work = history.lost_work([name for name, is_answered in answers.items() if not is_answered], score)
        history.answered |= {name: history.now for name, is_answered in answers.items() if is_answered}
        _write(root, results.scored(receipt, graded, lost_work), history)
    except Exception as error:
        _write(root, results.not_finished(receipt, _cause(error)), history)


def _grade(submission: Submission, description: Description, source: Path) -> Graded:
    master = description.master
    # Each submission has its own container, so where the kernel cannot confine, it is enough to keep it from the key.
    kind = launch.UnprivilegedLauncher if launch.obstacle() else launch.ConfinedLauncher
    with closing(kind(description.limits, source)) as launcher:
        load_for(launcher, master)
        grader = Grader.of(source, master)
        grader.unsound = description.unsound
        return grader.grade(submission, launcher)


def _receipt(submission: Submission, history: History) -> str:
    """Return what the student is told at once: which files were read, and whose work they count as."""
    lines = ["Your notebook was read. Scores show once grades are published.", *map(wording.repair, submission.repairs)]
    if history.owners:
        lines.append(f"It counts for: {some(history.owners)}. A partner must be added to this upload in Gradescope.")
    return "\n".join(lines)


def _answers(graded: Graded, master: Master) -> dict[str, bool]:
    """Return whether each answer cell was filled in, by its name."""
    answers = {}
    for notebook in graded.notebooks:
        template = notebook.template
        prefix = f"{template.name} " if len(master.templates) > 1 else ""
        moved = {repair.subject for repair in notebook.rebuilt.repairs if repair.kind is Kind.MOVED}
        for step in notebook.rebuilt.steps:
            if step.cell.is_answer and step.cell.label not in template.not_answers:
                answers[prefix + step.cell.label] = step.by_student or bool(step.cell.names & moved)
    return answers


def _cause(error: Exception) -> str:
    if isinstance(error, NeedsAttention):
        return "; ".join(map(wording.failure, error.failures))
    traceback.print_exception(error)  # for the staff alone: the message could quote a question
    return f"the autograder failed with {type(error).__name__}, which is no fault of yours"


def _write(root: Path, found: results.Json, history: History) -> None:
    files.write(root / "results/results.json", json.dumps(found | {"extra_data": {ANSWERED: history.answered}}))


if __name__ == "__main__":
    autograde(Path(sys.argv[1]))
