"""Make the cells of a worked copy: the hand-out's, with the master's answers and without what is meant for markers."""

import re
from dataclasses import replace
from urllib.parse import unquote

from traitlets.config import Config

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.check_calls import read_checks

from .master import Template
from .rubric import HEADING

# For each kind of region: the preprocessor of nbgrader's that clears it, the word in its settings, and its usual name.
SOLUTION = "ClearSolutions", "solution", "SOLUTION"
PRIVATE = ("ClearHiddenTests", "test", "HIDDEN TESTS"), ("ClearMarkScheme", "mark_scheme", "MARK SCHEME")
CLOSING = "## Before you hand in"
RUBRIC_WITHIN_LINE = re.compile(r"[*_]+rubric\b|\brubric[*_]*:", re.IGNORECASE)


def worked_cells(template: Template, solved: list[Cell], config: Config) -> list[Cell]:
    """Return the hand-out's cells with the master's answers in them, as ordinary cells that have not been run.

    The checks are left out, and so are the cells that only serve for handing in, such as a group's names.
    """
    answers = {cell.label: cell for cell in solved if cell.is_answer}
    checks = read_checks(cell.source if cell.is_code else "" for cell in template.cells)
    cells: list[Cell] = []
    for given, found in zip(template.cells, checks, strict=True):
        is_about_people = given.is_fillable and not given.is_graded and given.label in template.not_answers
        if found.calls or is_about_people or given.source.startswith(CLOSING):
            continue
        cell = for_students(answers[given.label], config) if given.is_answer else given
        tags = {"tags": cell.metadata["tags"]} if "tags" in cell.metadata else {}
        cells.append(Cell(cell.source, cell.is_code, f"cell-{len(cells)}", tags, cell.attachments))
    return cells


def for_students(answer: Cell, config: Config) -> Cell:
    """Return a master's answer without its hidden tests, mark scheme, rubric and solution markers."""
    lines = answer.source.splitlines()
    for region in PRIVATE:
        lines = _without_region(lines, *_delimiters(config, *region))
    markers = _delimiters(config, *SOLUTION)
    lines = _without_rubric(lines, answer.is_code)
    source = "\n".join(line for line in lines if not any(marker in line for marker in markers)).strip("\n")
    shown = {
        name: data for name, data in answer.attachments.items() if f"attachment:{unquote(name)}" in unquote(source)
    }
    return replace(answer, source=source, attachments=shown)


def _delimiters(config: Config, preprocessor: str, word: str, usual: str) -> tuple[str, str]:
    """Return the texts that begin and end a region. nbgrader's settings spell the word "delimeter"."""
    settings = {**config[preprocessor], **config.GenerateAssignment[preprocessor]}
    begin, end = (settings.get(f"{side}_{word}_delimeter", f"{side.upper()} {usual}") for side in ("begin", "end"))
    return begin, end


def _without_region(lines: list[str], begin: str, end: str) -> list[str]:
    kept, is_inside = [], False
    for line in lines:
        is_inside = is_inside or begin in line
        if not is_inside:
            kept.append(line)
        is_inside = is_inside and end not in line
    return kept


def _without_rubric(lines: list[str], is_code: bool) -> list[str]:
    """Return the lines without a rubric, which runs to the end of a text, or to the next line of code."""
    kept, is_inside = [], False
    for line in lines:
        if is_code and not line.lstrip().startswith("#"):
            is_inside = is_inside and not line.strip()
        elif HEADING.match(line):
            is_inside = True
        elif not is_inside and (found := RUBRIC_WITHIN_LINE.search(line)):
            kept.append(line[: found.start()].rstrip())
            is_inside = True
        if not is_inside:
            kept.append(line)
    return kept
