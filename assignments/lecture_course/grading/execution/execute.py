"""Run a rebuilt notebook. After a crash or a broken limit it runs again, without the statement that was at fault."""

import contextlib
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from lecture_checks.cases import Check
from lecture_checks.exception_info import Raised

from ...sandbox.host.launch import Launcher
from ...sandbox.host.session import Session
from ...sandbox.host.stops import Stopped
from ...store.settings import MB, Limits
from ...store.typed_files import typed
from ..display import notes
from ..display.outputs import Output, clean_outputs, error, stream
from ..facts import Cause, Failure, Kind, NeedsAttention, Repair
from ..submission.rebuild import Mishap, Rebuilt, Step
from .follow_through import follow_throughs
from .run_checks import AnswerKey, CheckResult, CheckRunner, failure_of, is_fixed_answer

MOST_STOPPED_CELLS = 25
WHOLE_CELL = -1  # in place of a statement's index


class Action(NamedTuple):
    """An action is one thing for the kernel to do: run a cell, or try a check."""

    step: int
    test: str = ""  # try this test's check before the step; or, if there is none, run the step


@dataclass
class _Statement:
    """A kernel announces each statement in this form before it runs it."""

    at: int = WHOLE_CELL
    line: int = 0
    binds: list[str] = field(default_factory=list)


def execute(
    rebuilt: Rebuilt,
    checks: dict[str, AnswerKey],
    files: dict[str, Path],
    launcher: Launcher,
    opening: list[list[Output]],
) -> dict[str, CheckResult]:
    """Fill in the steps' outputs and mishaps, and try the checks. Both ``checks`` and the result are by test cell.

    ``opening`` holds the outputs of the given code cells above the first answer, which are the same for everyone.
    """
    run = _Run(rebuilt, checks, launcher.limits, opening)
    limit, spent = launcher.limits.notebook_seconds, 0.0
    while True:
        with launcher.session(files) as session:
            finished = run.resume(session, limit - spent)
            chances = follow_throughs(run.checker) if finished else []
            with contextlib.suppress(Stopped):
                for chance in chances:
                    chance.try_at_the_end(session)
            spent += session.meter.seconds()
        if finished:
            break
        if spent > limit:
            raise NeedsAttention(Failure(Cause.NOTEBOOK_TIME, limit=limit))
        stops = [repair.failure for repair in rebuilt.repairs if repair.kind is Kind.CELL_STOPPED and repair.failure]
        if len(stops) >= MOST_STOPPED_CELLS:
            raise NeedsAttention(Failure(Cause.TOO_MANY_STOPS, limit=MOST_STOPPED_CELLS), stops[-1])
    for chance in chances:
        if not chance.has_passed and spent <= limit:
            with launcher.session(files) as session:
                chance.try_in_fresh_kernel(session, run.replay(session))
                spent += session.meter.seconds()
        chance.settle()
    return run.checker.tried


def opening_steps(steps: list[Step]) -> list[Step]:
    """Return the given code cells that run before any of the student's code, and before any test or answer."""
    opening = []
    for step in steps:
        if step.cell.is_code:
            if step.by_student or step.cell.is_repeat or step.cell.is_fillable or step.cell.is_test:
                break
            opening.append(step)
    return opening


class _Run:
    """This keeps the progress of one notebook's run, across as many kernels as it takes."""

    def __init__(
        self, rebuilt: Rebuilt, checks: dict[str, AnswerKey], limits: Limits, opening: list[list[Output]]
    ) -> None:
        self.steps, self.repairs, self.limits = rebuilt.steps, rebuilt.repairs, limits
        self.actions = _actions(self.steps, {test: wanted.graded for test, wanted in checks.items()})
        self.checker = CheckRunner(rebuilt, checks, limits)
        self.reached = 0  # the actions before this are done, though cells must be run again for their effects
        self.skipped: dict[int, list[int]] = defaultdict(list)  # statements, by step
        self.room = 10 * limits.output_mb * MB
        self.shown: set[int] = set()  # the steps whose outputs are known already
        for step, outputs in zip(opening_steps(self.steps), opening):
            step.outputs = list(outputs)
            self.shown.add(id(step))

    def resume(self, session: Session, seconds_left: float) -> bool:
        """Resumes the run in a fresh kernel, and returns whether it got to the end."""
        try:
            for number, action in enumerate(self.actions):
                is_new = number >= self.reached
                if not action.test:
                    self._run_cell(session, action.step, is_new)
                elif is_new:
                    self.checker.try_check(session, action.step, action.test)
                self.reached = max(self.reached, number + 1)
                if session.meter.seconds() > seconds_left:
                    return False
        except Stopped:
            return False
        return True

    def replay(self, session: Session) -> Iterator[Step]:
        """Run the cells again for their effects, and keep nothing that they say."""
        for index, step in enumerate(self.steps):
            if Action(index) in self.actions and WHOLE_CELL not in self.skipped[index]:
                list(session.ask(cell=self._request(index, draw=False)))
            yield step

    def _request(self, index: int, draw: bool) -> dict[str, object]:
        cell, name = self.steps[index].cell, f"cell {self._number_of(index)}"
        return {"source": cell.source, "name": name, "whole": cell.is_test, "skip": self.skipped[index], "draw": draw}

    def _number_of(self, index: int) -> int:
        return sum(step.cell.is_code for step in self.steps[: index + 1])

    def _run_cell(self, session: Session, index: int, is_new: bool) -> None:
        """Run one cell. If the kernel is stopped, the statement at fault is skipped from then on."""
        step, skipped = self.steps[index], self.skipped[index]
        if WHOLE_CELL in skipped:
            return
        keeps_outputs = is_new and id(step) not in self.shown
        outputs: list[Output] = []
        mishaps, statement = [], _Statement()
        try:
            for reply in session.ask(cell=self._request(index, keeps_outputs)):
                with contextlib.suppress(ValueError):  # the student's code can send anything
                    if "at" in reply:
                        statement = typed(_Statement, reply)
                    if "raised" in reply:
                        mishaps.append(Mishap(statement.line, statement.binds, typed(Raised, reply["raised"])))
                _append(outputs, clean_outputs(reply.get("outputs")))
        except Stopped as stop:
            is_whole = step.cell.is_test or statement.at in skipped
            skipped.append(WHOLE_CELL if is_whole else statement.at)
            repair = Repair(
                Kind.CELL_STOPPED,
                str(self._number_of(index)),
                0 if is_whole else statement.line,
                failure_of(stop, self.limits),
            )
            self.repairs.append(repair)
            step.mishaps.append(Mishap(statement.line, statement.binds, stop=repair.failure))
            sentence = notes.what_stopped(repair)
            step.outputs.append(error("Stopped", f"{sentence[0].upper()}{sentence[1:]}."))
            raise
        if is_new:
            step.mishaps += mishaps
        if keeps_outputs:
            self.room -= len(json.dumps(outputs))
            if self.room < 0 and not step.cell.is_test:
                outputs = [stream(notes.TOO_MUCH_OUTPUT)]
            step.outputs[:0] = outputs


def _actions(steps: list[Step], checks: dict[str, Check]) -> list[Action]:
    """Return the cells to run and the checks to try, in order.

    A check is tried where it stands, and again at the end in case what it needs comes later. It is also tried before an
    answer is defined anew, so that a spoilt copy of a cell cannot undo a right one.
    """
    actions = []
    defined: set[str] = set()
    for index, step in enumerate(steps):
        if step.cell.label in checks:
            actions.append(Action(index, step.cell.label))
        elif step.cell.is_code and step.runs:
            if step.by_student:
                for test, check in checks.items():
                    if check.name in step.cell.names & defined and not is_fixed_answer(check):
                        actions.append(Action(index, test))
                defined |= step.cell.names
            actions.append(Action(index))
    return actions + [Action(len(steps), test) for test in checks]


def _append(outputs: list[Output], more: list[Output]) -> None:
    """Add outputs to the list. Text joins the text before it, if that is of the same stream."""
    for output in more:
        if "name" in output and outputs and outputs[-1].get("name") == output["name"]:
            outputs[-1]["text"] += output["text"]
        else:
            outputs.append(output)
