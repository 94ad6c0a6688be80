"""Build the notebook that is graded: the master's cells in the master's order, with the student's work laid in."""

import contextlib
import re
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from lecture_checks.exception_info import Raised
from lecture_checks.notebook.cells import REPEAT, Cell
from lecture_checks.notebook.matching import Overlay, Slot

from ...assignment.master import Template
from ..display.outputs import clean_outputs
from ..facts import Failure, Kind, Repair

FENCE = re.compile(r"(?m)^```\w*\s*$")
REACHES_INTO_CHECKS = re.compile(r"\bsettrace\b|lecture_checks\.(probe|watch|plain)")


@dataclass
class Mishap:
    """A statement that raised, or was stopped."""

    line: int
    binds: list[str]  # the names that it would have set
    raised: Raised = field(default_factory=Raised)
    stop: Failure | None = None


@dataclass(frozen=True)
class Passage:
    """Something that the student wrote, which may answer a question whose own cell is blank."""

    notebook: str
    step: int  # where it stands
    text: str
    is_code: bool
    is_an_answer: bool = False  # to another question
    only_computes: bool = False  # so it cannot be a written answer


@dataclass
class Step:
    """A cell of the graded notebook. The cell's own outputs are those with which it was handed in."""

    cell: Cell
    by_student: bool = False
    runs: bool = True
    answered: bool = False  # for an answer's cell: there is something for a marker to read, in it or elsewhere
    slot: Slot | None = None  # unless it is a cell that the student added
    passages: list[Passage] = field(default_factory=list)  # for a blank answer: see `own_words`
    outputs: list[dict[str, Any]] = field(default_factory=list)  # of the grader's run
    mishaps: list[Mishap] = field(default_factory=list)

    ROUNDING: ClassVar[float] = 0.01  # of a share, which a check's score gives to two decimals of a point

    @property
    def share_at_home(self) -> float:
        """Return the share that the check scored in the saved run. Faking it only sends the answer to a marker."""
        for output in clean_outputs(self.cell.outputs):
            if output["output_type"] == "execute_result" and self.cell.points:
                with contextlib.suppress(ValueError):
                    return min(float(output["data"]["text/plain"]) / self.cell.points, 1)
        return 0


@dataclass
class Rebuilt:
    """A notebook that is ready to run, and the repairs that it needed."""

    template: Template
    steps: list[Step]
    repairs: list[Repair]


def rebuild(template: Template, overlay: Overlay) -> Rebuilt:
    """Return the steps to run for a student's notebook, with the master's version of each given cell."""
    rebuilt = Rebuilt(template, [_own_step(cell) for cell in overlay.leading], _repairs_of(overlay))
    defined = overlay.own_names()
    for slot in overlay.slots:
        given = slot.given
        if slot.answer:
            rebuilt.steps.append(_answer_step(given, slot.answer))
        elif given.is_fillable:
            elsewhere = sorted(defined & given.names)
            is_there = bool(slot.copies) and not elsewhere
            rebuilt.steps.append(Step(given, runs=is_there, answered=not is_there))
            rebuilt.repairs += [Repair(Kind.MOVED, name) for name in elsewhere]
        else:
            rebuilt.steps.append(_given_step(slot, template))
        rebuilt.steps[-1].slot = slot
        rebuilt.steps += [_own_step(cell) for cell in slot.own]
    if any(REACHES_INTO_CHECKS.search(cell.source) for cell in overlay.students_cells()):
        rebuilt.repairs.append(Repair(Kind.TAMPERING))
    return rebuilt


def _own_step(cell: Cell) -> Step:
    if cell.is_repeat:
        return Step(replace(cell, id="", metadata={REPEAT: True}))
    return Step(replace(cell, id="", metadata={}), by_student=True, answered=True)


def _given_step(slot: Slot, template: Template) -> Step:
    """Return a given cell's step, with the outputs of the student's copy unless they had changed the test."""
    source = template.locked.get(slot.given.label, slot.given.source)
    copies = [copy for copy in slot.copies if copy.was_run or copy.outputs]
    if slot.given.is_test and slot.given.label not in template.checks:
        copies = [copy for copy in copies if copy.words == slot.given.words]
    saved = copies[-1] if copies else Cell("")
    return Step(replace(slot.given, source=source, outputs=saved.outputs, was_run=saved.was_run))


def _answer_step(given: Cell, answer: Cell) -> Step:
    source = answer.source
    if given.is_code and not answer.is_code:
        source = FENCE.sub("", source)
    cell = replace(given, source=source, attachments=answer.attachments, outputs=answer.outputs, was_run=answer.was_run)
    return Step(cell, by_student=True, answered=True)


def _repairs_of(overlay: Overlay) -> list[Repair]:
    """Return a repair for each way in which the student's cells differ from the hand-out's layout."""
    repairs = []
    guessed = [slot.given.label for slot in overlay.slots if slot.guessed and slot.given.is_answer]
    if guessed:
        repairs.append(Repair(Kind.GUESSED, ", ".join(guessed)))
    if overlay.reordered:
        repairs.append(Repair(Kind.REORDERED))
    for slot in overlay.slots:
        label = slot.given.label
        if len(slot.copies) > 1:
            repairs.append(Repair(Kind.DUPLICATED, label))
        if not slot.copies and slot.given.role:
            repairs.append(Repair(Kind.MISSING, label))
        if slot.edited:
            repairs.append(Repair(Kind.EDITED, label))
        if slot.answer and slot.answer.is_code != slot.given.is_code:
            repairs.append(Repair(Kind.TURNED_INTO_CODE if slot.answer.is_code else Kind.TURNED_INTO_TEXT, label))
    return repairs
