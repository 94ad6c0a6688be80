"""The check that a notebook's cells call. Here both the probe and the judge run in the kernel."""

from __future__ import annotations

import math
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from ..cases import Check, unpack
from ..hints.diagnosis import diagnose
from ..judge.judged_case import Ask
from ..judge.verdict import Verdict, judge
from ..near_miss.report import describe_near_miss
from ..outcome import Outcome
from ..probe.attempt import attempt

VISIBLE = Path(__file__).parents[1] / "visible"  # filled in the hand-out
NEAR_THE_LIMIT = 1 / 3  # a grader's machine can be that much slower than a laptop
STARTED_IN = Path.cwd()  # the set-up cell imports this before a student's cell can change folder
_checked: set[str] = set()  # assignments


def check(assignment: str, name: str, points: float) -> float | None:
    """Try the notebook's answer called ``name``, print what happened, and return the score."""
    try:
        checks = checks_for(assignment)
    except Exception as error:
        if not being_graded():
            raise
        # nbgrader takes an error for a score of 0, but refuses to grade a notebook with a score above the points.
        remedy = f"Run `lecture try {assignment}` in the course folder, and grade again."
        print(f"The questions cannot be loaded: {error}. {remedy}", file=sys.__stderr__, flush=True)
        return math.inf
    wanted = checks[name]
    _checked.add(assignment)
    namespace = sys._getframe(1).f_globals
    verdict = run(wanted, namespace, checks.values())
    report = verdict.report(points)
    has_input = any(case.call.args is not None for case in wanted.cases)
    if has_input and verdict.answered and not verdict.library and verdict.share < 1 and not being_graded():
        report += f'\n  To debug it in a cell: args = lecture_checks.failing_input("{name}")'
    if wanted.form_only:
        report = "\n".join(
            [
                f"{name}: this checks only the form of your answer, not whether it is right.",
                *verdict.lines,
                *verdict.warnings,
            ]
        )
    if os.environ.get("NBGRADER_VALIDATING") and verdict.share < 1:
        raise AssertionError(report)  # `nbgrader validate` shows errors, but not what is printed
    print(report, flush=True)  # the search takes a few seconds, which the student can spend reading
    if not being_graded():
        for line in describe_near_miss(verdict, namespace):
            print(line)
    return None if wanted.form_only else verdict.score(points)


def asking(wanted: Check, namespace: dict[str, Any]) -> Ask:
    return lambda call: Outcome.from_plain(attempt(namespace, **wanted.request(call)))


def run(wanted: Check, namespace: dict[str, Any], others: Iterable[Check] = ()) -> Verdict:
    """Judge the answer, and add hints. ``others`` are the checks of the answers that it may call."""
    ask = asking(wanted, namespace)
    verdict = judge(wanted, [ask(case.call) for case in wanted.cases])
    verdict.shows_printed = not being_graded()
    if verdict.share < 1:
        to_mend = _first_to_mend(verdict, others, namespace)
        if not to_mend:
            diagnose(verdict, ask)
        elif to_mend in namespace:
            verdict.notes.append(f"Mend {to_mend} first: this answer calls it, and it fails its own check.")
        else:
            verdict.notes.append(f"Run the cell that defines {to_mend} first: this answer calls it.")
    slowest = max(judged.outcome.seconds for judged in verdict.judged_cases)
    if wanted.seconds and slowest > NEAR_THE_LIMIT * wanted.seconds:
        verdict.warnings.append(
            f"  ! One case took {slowest:.2g} seconds. The grader stops a case after {wanted.seconds:g}, and its"
            " machine may be slower than yours. Make your answer faster."
        )
    return verdict


def _first_to_mend(verdict: Verdict, others: Iterable[Check], namespace: dict[str, Any]) -> str:
    """Return the failing answer at the end of this one's chain of calls, or "" if there is none.

    One that calls this answer in turn is passed over, or each would send the student to the other.
    """
    name, failing = verdict.check.name, {}
    for other in others:
        if other.name != name and other.name in verdict.uses:
            ask = asking(other, namespace)
            theirs = judge(other, [ask(case.call) for case in other.cases])
            if theirs.share < 1 and name not in theirs.uses:
                failing[other.name] = theirs.uses - {other.name}
    return min(failing, key=lambda called: len(failing[called] & failing.keys()), default="")


def check_called(name: str) -> Check:
    """Return the check with this name, from this hand-out or, in a course folder, from one that has been run."""
    assignments = [*_checked, *(path.stem for path in VISIBLE.glob("*.json"))]
    checks = {known: wanted for assignment in assignments for known, wanted in checks_for(assignment).items()}
    if name not in checks:
        raise ValueError(f"there is no check of {name!r}. There are: {', '.join(checks) or 'none yet'}.")
    return checks[name]


def being_graded() -> bool:
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


@cache
def checks_for(assignment: str) -> dict[str, Check]:
    packed = VISIBLE / f"{assignment}.json"
    if packed.exists() and not being_graded():
        return unpack(packed.read_text(encoding="utf-8"))
    if VISIBLE.exists() and not being_graded():
        raise FileNotFoundError(f"{VISIBLE.parent} is from another hand-out. Use the one in {assignment}.zip.")
    # Deferred, since a hand-out has no `questions`.
    from .. import questions

    course = questions.find_course(STARTED_IN)
    if not being_graded():
        return questions.visible(assignment, course)
    if course is None:
        raise FileNotFoundError(f"No {questions.SEED_FILE} above {STARTED_IN}: grade in a folder from `lecture init`.")
    return questions.graded(assignment, questions.private_seed(course), course)
