"""The last cell: what passes, and what is left to do."""

from __future__ import annotations

import re
import sys
import time
from pathlib import Path

from ..notebook.cells import BLANK, Cell, assignments_in, cells_of, read_cells
from ..notebook.editions import closest_handout, trace
from .check import STARTED_IN, being_graded, checks_for, run

HEADING = re.compile(r"#+ (\d+\.\d+)")
PLACEHOLDER = re.compile(rf"(?m)^\s*raise NotImplementedError\(\)\s*$|^{BLANK}\s*\Z")
LONG_AGO = 10  # minutes. JupyterLab saves every two, so an older file may well differ from the screen
SEARCH = f"Search the notebook for {BLANK} and YOUR CODE HERE."


def summary(assignment: str) -> None:
    """Run every check, and say what is left to do and what to hand in."""
    if being_graded():
        return
    namespace = sys._getframe(1).f_globals
    unanswered = []
    checks = list(checks_for(assignment).values())
    for position, wanted in enumerate(checks):
        name, verdict = wanted.name, run(wanted, namespace, checks[:position])
        if not verdict.answered:
            unanswered.append(name)
            print(f"– {name}: unanswered")
        elif verdict.share < 1:
            print(f"✗ {name}: passes {round(verdict.share * len(wanted.cases))} of {len(wanted.cases)} cases")
            for note in verdict.notes:
                print(f"  {note}")
        elif wanted.form_only:
            print(f"✓ {name}: has the right form; its value is not checked here")
        else:
            print(f"✓ {name}: passes")
        for warning in verdict.warnings:
            print(warning)
    print("", *_what_is_blank(assignment, unanswered), sep="\n")
    print("Hand in this notebook alone, with your names and student numbers at the top.")
    if "google.colab" in sys.modules:
        print("Get it from File > Download > Download .ipynb.")


def _what_is_blank(assignment: str, unanswered: list[str]) -> list[str]:
    """A kernel cannot see its notebook, only the files beside it."""
    if "google.colab" in sys.modules:
        return [f"In Colab, this cell cannot tell which written answers and plots are blank. {SEARCH}"]
    saved = _saved_notebooks(assignment)
    if not saved:
        return [f"No saved notebook is in {STARTED_IN}, so this cell cannot tell what is blank. {SEARCH}"]
    lines = [_about(path, cells, unanswered) for path, cells in saved.items()]
    if len(saved) > 1:
        return ["This folder has several notebooks, and this cell cannot tell which one you are in.", *lines]
    return lines


def _saved_notebooks(assignment: str) -> dict[Path, list[Cell]]:
    saved = {}
    for path in sorted(STARTED_IN.glob("*.ipynb")):
        try:
            cells = read_cells(path)
        except (OSError, ValueError):
            continue
        if assignment in assignments_in(cells):
            saved[path] = cells
    return saved


def _about(path: Path, cells: list[Cell], unanswered: list[str]) -> str:
    if time.time() - path.stat().st_mtime > 60 * LONG_AGO:
        return (
            f"{path.name} was last saved over {LONG_AGO} minutes ago, so this cell cannot tell what is blank in it."
            " If you are in it, save, and run this cell again."
        )
    blanks = _blanks(cells)
    if unanswered and not blanks:
        return (
            f"{path.name} as last saved has no placeholder left, yet {', '.join(unanswered)} counts as unanswered here,"
            " so this cell cannot tell what is blank. Run every cell, and save."
        )
    return f"Still blank in {path.name} as last saved: {', '.join(blanks) or 'nothing'}."


def _blanks(cells: list[Cell]) -> list[str]:
    """Where the answers are that still hold their placeholder, hold nothing of the student's, or were deleted."""
    handout = closest_handout(cells)
    if handout is None:  # a master, or what stock nbgrader released
        return _places(cells, {cell.label for cell in cells if cell.is_fillable and not _is_written(cell)})
    written = {
        item.origin.label
        for item in trace(cells, handout)
        if item.origin and item.is_changed and _is_written(item.cell)
    }
    given = cells_of(handout.blank)
    return _places(given, {cell.label for cell in given if cell.is_fillable} - written)


def _is_written(cell: Cell) -> bool:
    return bool(cell.words) and not PLACEHOLDER.search(cell.source)


def _places(cells: list[Cell], labels: set[str]) -> list[str]:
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
