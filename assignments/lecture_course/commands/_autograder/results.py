"""Build Gradescope's results.json, and decide who sees each part of it.

Students see the top-level `output` at once, whatever the visibility. So it tells only what was known before any of
their code ran. Otherwise, handing in again and again would reveal the private cases.
"""

from typing import Any

from ...grading.graded import Graded, GradedNotebook
from ...pages import wording

Json = dict[str, Any]

ATTENTION = "NEEDS ATTENTION"  # for the staff to search for
AT_ONCE, ONCE_PUBLISHED, STAFF_ONLY = "visible", "after_published", "hidden"
UNFINISHED = "the autograder did not finish. It ran out of time or memory, or could not start"


def not_read(cause: str) -> Json:
    """Return the results for an upload that never ran, which the student sees at once."""
    output = f"{_not_a_mark(cause)}\nIf you can mend that, hand in again. Otherwise, tell the course's staff."
    return _results(output, [_note(f"{ATTENTION}: not graded", output, AT_ONCE)]) | {"score": 0}


def not_finished(receipt: str, cause: str) -> Json:
    """Return the results for a run that did not end. Until publication, it looks like any other."""
    return _results(receipt, [_note(f"{ATTENTION}: not graded", _not_a_mark(cause), ONCE_PUBLISHED)])


def scored(receipt: str, graded: Graded, lost_work: str) -> Json:
    """Return the results for graded work. ``lost_work`` says what an earlier upload had and this one lacks."""
    tests = [test for notebook in graded.notebooks for test in _tests(notebook)]
    if lost_work:
        tests.append(_note(f"{ATTENTION}: an earlier upload has more", lost_work, STAFF_ONLY))
    if graded.repairs:
        tests.append(_note("Notes for the staff", "\n".join(map(wording.repair, graded.repairs)), STAFF_ONLY))
    return _results(receipt, tests) if tests else _results(receipt, []) | {"score": 0}


def _results(output: str, tests: list[Json]) -> Json:
    return {"output": output, "visibility": ONCE_PUBLISHED, "stdout_visibility": STAFF_ONLY, "tests": tests}


def _not_a_mark(cause: str) -> str:
    return f"{ATTENTION}: this was not graded, and the 0 is not a mark. The cause: {cause}."


def _note(name: str, output: str, visibility: str) -> Json:
    """Return a test that carries no points. Gradescope refuses one without a score."""
    note = {"name": name, "score": 0, "max_score": 0, "output": output, "visibility": visibility}
    return note | {"status": "failed"} if ATTENTION in name else note


def _tests(notebook: GradedNotebook) -> list[Json]:
    tests = []
    for step in notebook.rebuilt.steps:
        if not step.cell.is_test:
            continue
        label = step.cell.label
        test: Json = {
            "name": label,
            "number": notebook.template.questions[label],
            "score": notebook.scores[label],
            "max_score": step.cell.points,
            "output": step.outputs[0]["text"] if label in notebook.tried else "",
            "visibility": ONCE_PUBLISHED,
        }
        if label in notebook.doubts:
            cause = wording.failure(notebook.doubts[label])
            test["name"] = f"{label} ({ATTENTION})"
            test["output"] = f"This score is not final, and a marker must settle it: {cause}.\n{test['output']}"
        tests.append(test)
    return tests
