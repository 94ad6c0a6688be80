"""What a marker sees of each answer, as digests. A hand mark stays closed for as long as they stay the same."""

import re
from typing import Any

from lecture_checks.notebook.cells import Cell

from ..assignment.master import Template
from ..store import files
from ..store.gradebook import AnswerDigests
from .display.outputs import INCIDENTAL, Output, is_picture
from .display.sanitise import ELSEWHERE, as_typed
from .scoring.saved_run import without_other_outputs

PICTURE = re.compile(r"!\[[^]]*\]\([^)]*\)|<img[^>]*>")


def answers_in(template: Template, cells: list[Cell], attached: str = "") -> dict[str, AnswerDigests]:
    """By cell, from a stored notebook. ``attached`` is a digest of files that may hold any of the answers."""
    own = _own_cells(template, cells)
    all_code = files.digest(*(cell.source.strip() for cell in own if cell.is_code))
    answers = {}
    for cell, parts in parts_of_answers(template, cells):
        exact = [str(cell.points), *(part.source.strip() for part in parts)]
        rough = [str(cell.points), *map(_rough_text, parts)]
        if cell.is_test:
            outputs = [output for output in cell.outputs if output["output_type"] != "stream"]  # its score or failure
        else:
            outputs = [output for part in parts for output in without_other_outputs(part.outputs)]
            exact.append(attached)
        if cell.metadata.get(ELSEWHERE):
            exact += [other.source for other in own]
        exact += [_shown(output) or _picture(output) for output in outputs]
        rough += [_shown(output, "text/plain") or all_code for output in outputs]
        answers[cell.label] = AnswerDigests(files.digest(*exact), files.digest("rough", *rough))
    return answers


def tested_code(template: Template, cells: list[Cell]) -> dict[str, str]:
    """Return, by test, a digest of its points and of the student's code. It leaves out what the test found."""
    code = files.digest(*(cell.source.strip() for cell in _own_cells(template, cells) if cell.is_code))
    return {cell.label: files.digest(str(cell.points), code) for cell in cells if cell.is_test and not cell.is_repeat}


def _own_cells(template: Template, cells: list[Cell]) -> list[Cell]:
    """A notebook that stock nbgrader graded does not say who wrote each cell."""
    given = {cell.source for cell in template.cells} | set(template.locked.values())
    answers = [cell for cell in cells if cell.label not in template.not_answers]
    return [cell for cell in answers if cell.metadata.get("by_student", cell.source not in given)]


def parts_of_answers(template: Template, cells: list[Cell]) -> list[tuple[Cell, list[Cell]]]:
    """A graded cell rests on the student's cells above it, on itself and, unless it is a test, on those just below."""
    own = {id(cell) for cell in _own_cells(template, cells)}
    found: list[tuple[Cell, list[Cell]]] = []
    above: list[Cell] = []
    below: list[Cell] | None = None
    for cell in cells:
        if cell.is_repeat:
            continue
        itself = [cell] if id(cell) in own else []
        if cell.is_graded:
            found.append((cell, above + itself))
            above, below = [], None if cell.is_test else found[-1][1]
        elif itself and below is not None and not cell.role:
            below.append(cell)
        else:
            above, below = above + itself, None
            if cell.is_answer:  # it has no mark, but may have a comment
                found.append((cell, itself))
    return found


def _rough_text(cell: Cell) -> str:
    """Return a cell's text without what storing it may change: spaces in Markdown, and the names of pictures."""
    if cell.is_code:
        return cell.source.strip()
    return PICTURE.sub("picture", "".join(as_typed(cell).source.split()))


def _shown(output: Output, kind: str = "text/html") -> str:
    """An output's text, or nothing for a picture."""
    data: dict[str, Any] = output.get("data", {})
    if is_picture(output):
        return ""
    text = output.get("ename") or output.get("text") or data.get(kind) or data.get("text/plain", "")
    return "text: " + INCIDENTAL.sub("", "".join(text))


def _picture(output: Output) -> str:
    """A plot is known by its data, since its pixels change with matplotlib's version."""
    return output.get("metadata", {}).get("plotted") or str(sorted(output["data"].items()))
