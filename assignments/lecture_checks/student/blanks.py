"""Find the answers that a student has left blank, or has written outside their cells."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..notebook.cells import BLANK, Cell, checksum
from ..notebook.check_calls import read_checks
from ..notebook.digest import FUNCTION, PLACEHOLDERS
from ..notebook.edits import added_lines
from ..notebook.matching import lay_over

HEADING = re.compile(r"#+ (\d+\.\d+)")
UNFINISHED = re.compile(r"(?m)^( *)raise NotImplementedError\(\) *$")


class Unfilled(NamedTuple):
    """The labels of the hand-out's cells that hold no finished answer."""

    blank: set[str]
    defined_elsewhere: set[str]  # another cell defines what it asks for, and the grader uses that
    text_beside: set[str]  # the student wrote next to it, and a marker will read that


def find_unfilled(handout: list[Cell], cells: list[Cell]) -> Unfilled:
    """Return the hand-out's cells that the student has not filled in, by where the answer may be instead."""
    overlay = lay_over(handout, cells)
    defined, asked = overlay.own_names(), _names_asked_for(handout)
    found = Unfilled(set(), set(), set())
    above = [overlay.leading, *(slot.own for slot in overlay.slots)]
    for slot, own_above in zip(overlay.slots, above):
        given = slot.given
        if not given.is_fillable or (slot.answer and is_written(slot.answer, given)):
            continue
        if not slot.answer and defined & asked[given.label]:
            found.defined_elsewhere.add(given.label)
        elif given.is_answer and not given.is_code and any(map(_is_text, [*own_above, *slot.own])):
            found.text_beside.add(given.label)
        else:
            found.blank.add(given.label)
    return found


def describe_text_beside(handout: list[Cell], labels: set[str]) -> str:
    """Return the advice on written answers whose cells are blank, but have the student's text next to them."""
    return (
        f"Not in its cell: {', '.join(locations(handout, labels))}."
        " If the text beside that cell is your answer, move it in. Otherwise a marker has to look for it."
    )


def _names_asked_for(handout: list[Cell]) -> dict[str, set[str]]:
    """Return, by label, the functions that each answer's cell defines and the variables that its checks read."""
    checks = read_checks(cell.source if cell.is_code else "" for cell in handout)
    checked = [{call.name for call in found.calls if call.name} for found in checks]
    all_checked: set[str] = set().union(*checked)
    named = {name for cell in handout if cell.is_code for name in cell.names}
    asked: dict[str, set[str]] = {}
    latest: set[str] = set()  # of the nearest coded answer above
    for cell, names in zip(handout, checked):
        if cell.is_fillable:
            asked[cell.label] = set()
        if cell.is_fillable and cell.is_code:
            latest = asked[cell.label]
            latest.update(FUNCTION.findall(cell.source), cell.names & all_checked)
        latest.update(names - named)
    return asked


def _is_text(cell: Cell) -> bool:
    """Return whether the cell is Markdown, or code that holds only comments."""
    return not cell.is_code or all(line.lstrip().startswith("#") for line in cell.source.splitlines() if line.strip())


def is_written(answer: Cell, given: Cell) -> bool:
    """Return whether the answer has a line of the student's, and no placeholder that its code would run into."""
    for placeholder in UNFINISHED.finditer(answer.source):
        if f"\n{placeholder[1]}return " not in answer.source[: placeholder.start()]:
            return False
    if not answer.is_answer and answer.source.endswith(BLANK) and not given.source:
        return False  # without the hand-out, the request for names cannot be told from the names
    return any(checksum(line) not in PLACEHOLDERS for line in added_lines(given, answer))


def locations(cells: list[Cell], labels: set[str]) -> list[str]:
    """Return where the labelled cells stand, in words that a student can find."""
    question, found = "", []
    for cell in cells:
        heading = None if cell.is_code else HEADING.match(cell.source)
        if heading:
            question = heading[1]
        if cell.label not in labels:
            continue
        if not cell.is_answer:
            found.append("names or help, at the top")
        elif not question:
            found.append(cell.label)
        elif cell.is_code:
            found.append(f"code in {question}")
        else:
            found.append(f"a written answer in {question}")
    return list(dict.fromkeys(found))
