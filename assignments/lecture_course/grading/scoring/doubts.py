"""Find the marks that may have been lost to something other than the student's answer. A marker settles those."""

import contextlib
import re
from pathlib import Path

from lecture_checks.exception_info import Raised
from lecture_checks.notebook.cells import Cell
from lecture_checks.outcome import RULE_RAISED

from ...store.gradebook import CellKey
from ...store.settings import MB
from ..display.outputs import clean_outputs, printed
from ..execution.run_checks import CheckResult
from ..facts import Cause, Failure, Kind, Repair
from ..submission.rebuild import Mishap, Rebuilt, Step

ANY_NAME = "*"

Lost = dict[str, Failure]  # names that are undefined through no fault of the student's, and why


def find_doubts(
    rebuilt: Rebuilt,
    tried: dict[str, CheckResult],
    scores: dict[str, float | None],
    loose_files: dict[str, Path],
    unsound: list[CellKey],
) -> dict[str, Failure]:
    """Return the doubts, by test. ``loose_files`` were handed in, and the notebook's code does not use them.

    ``unsound`` are the tests that the master fails. A cell that a marker reads anyway is never in doubt: the cause of
    its failure is added to the repairs.
    """
    lost: Lost = {}
    by_step = [_mishaps_cause(rebuilt, step, lost) for step in rebuilt.steps]
    other_version = _other_version(rebuilt, loose_files)
    doubts = {}
    for step, cause in zip(rebuilt.steps, by_step):
        cell = step.cell
        if cause and cell.is_graded and scores[cell.label] is None:
            rebuilt.repairs.append(Repair(Kind.FAILS_HERE, f"{rebuilt.template.name}/{cell.label}", failure=cause))
        if not cell.is_test or scores[cell.label] == cell.points:
            continue
        if cell.label in tried:
            cause = _checks_cause(rebuilt, tried[cell.label], step.share_at_home, lost)
        else:
            cause = cause or _warns_only_here(step) or _needs_unasked_name(rebuilt, step)
        cause = cause or other_version
        if not cause and (rebuilt.template.name, cell.label) in unsound:
            cause = Failure(Cause.MASTER_FAILS)
        if cause:
            doubts[cell.label] = cause
    return doubts


def _mishaps_cause(rebuilt: Rebuilt, step: Step, lost: Lost) -> Failure | None:
    """Return the first cause of an error in this cell that is not the student's, or None.

    The names that such statements would have defined are added to ``lost``.
    """
    first = None
    for mishap in step.mishaps:
        cause = mishap.stop or _outside_cause(rebuilt, mishap.raised, lost)
        if not cause and step.cell.ran_without_error and _was_run_at_home(rebuilt, step, mishap):
            cause = Failure(Cause.FAILS_ONLY_HERE, detail=str(mishap.raised))
        if cause:
            lost.update(dict.fromkeys(mishap.binds, cause))
            first = first or cause
    return first


def _outside_cause(rebuilt: Rebuilt, raised: Raised, lost: Lost) -> Failure | None:
    """Return the package, the machine or the lost name that explains an error, or None."""
    if raised.package:
        return Failure(Cause.MISSING_PACKAGE, detail=raised.package)
    if raised.refused:
        return Failure(Cause.MACHINE, detail=str(raised))
    if raised.removed and not _was_raised_at_home(rebuilt, raised):
        return Failure(Cause.REMOVED_NAME, detail=raised.removed)
    if raised.unbound:
        return lost.get(raised.unbound) or lost.get(ANY_NAME)
    return None


def _was_raised_at_home(rebuilt: Rebuilt, raised: Raised) -> bool:
    """Return whether the saved outputs hold the same error, so that the student's versions lack the name too."""
    saved = [output for step in rebuilt.steps for output in step.cell.outputs if isinstance(output, dict)]
    texts = [str(output.get("evalue", "")) for output in saved] + [printed(clean_outputs(saved))]
    message = raised.message.partition(" (/")[0].partition("\n")[0]  # without this machine's path
    return any(message in text for text in texts)


def _was_run_at_home(rebuilt: Rebuilt, step: Step, mishap: Mishap) -> bool:
    """Return whether the student's own run included this statement. It had no hidden test, nor what follows one."""
    if step.by_student:
        return True
    given = next(cell for cell in rebuilt.template.cells if cell.label == step.cell.label)
    return step.cell.source.splitlines()[: mishap.line] == given.source.splitlines()[: mishap.line]


def _checks_cause(rebuilt: Rebuilt, tried: CheckResult, share_at_home: float, lost: Lost) -> Failure | None:
    """Return why a check's lost marks may not be the student's fault, or None."""
    if tried.stop:
        return tried.stop
    for outcome in tried.outcomes:
        cause = _outside_cause(rebuilt, outcome.raised, lost)
        if cause:
            return cause
    if any(RULE_RAISED in judged.seen for judged in tried.verdict.judged_cases):
        return Failure(Cause.RULE_RAISED)
    no_value = [outcome.no_value for outcome in tried.outcomes if outcome.no_value]
    if no_value and share_at_home == 1:
        return Failure(Cause.FAILS_ONLY_HERE, detail=no_value[0].rstrip("."))
    if tried.visible_share is not None and tried.visible_share < share_at_home - Step.ROUNDING:
        return Failure(Cause.DIFFERS_FROM_HOME)
    return Failure(tried.doubt) if tried.doubt else None


def _warns_only_here(step: Step) -> Failure | None:
    """Return a failure if the test warns here but did not at home. Under nbgrader's rule, a warning earns nothing."""
    here, at_home = (_warnings(outputs) for outputs in (step.outputs, step.cell.outputs))
    if here and not at_home and not step.mishaps and step.cell.ran_without_error:
        return Failure(Cause.FAILS_ONLY_HERE, detail="a warning")
    return None


def _needs_unasked_name(rebuilt: Rebuilt, step: Step) -> Failure | None:
    """Return a failure if a hidden test uses a helper that only the master's solution defines."""
    for name in filter(None, (mishap.raised.unbound for mishap in step.mishaps)):
        word = re.compile(rf"\b{re.escape(name)}\b")
        if word.search(step.cell.source) and not any(word.search(cell.source) for cell in rebuilt.template.cells):
            return Failure(Cause.UNASKED_NAME)
    return None


def _warnings(outputs: list) -> bool:
    return any(isinstance(output, dict) and output.get("name") == "stderr" for output in outputs)


def _other_version(rebuilt: Rebuilt, loose_files: dict[str, Path]) -> Failure | None:
    """Return a failure if a script that was handed in defines an answer, and is no mere export of the notebook."""
    asked_for = {name for cell in rebuilt.template.cells if cell.is_answer and cell.is_code for name in cell.names}
    in_notebook = {line.strip() for step in rebuilt.steps for line in step.cell.source.splitlines()}
    for name, path in loose_files.items():
        with contextlib.suppress(UnicodeDecodeError):
            script = Cell(path.read_text(encoding="utf-8-sig") if path.stat().st_size < MB else "")
            code = {line.strip() for line in script.source.splitlines() if line.strip()[:1] not in ("", "#")}
            if script.names & asked_for and code - in_notebook:
                return Failure(Cause.OTHER_VERSION, name)
    return None
