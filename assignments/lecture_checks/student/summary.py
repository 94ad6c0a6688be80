"""Tell the student, in the last cell, what passes, what is left to do and what to hand in."""

from __future__ import annotations

import sys
import time
from pathlib import Path

from ..notebook.cells import BLANK, Cell, assignments_in, cells_of, read_cells
from ..notebook.editions import closest_handout
from .blanks import Unfilled, describe_text_beside, find_unfilled, is_written, locations
from .check import STARTED_IN, being_graded, checks_for, run
from .own_files import own_files

LONG_AGO = 10  # minutes. JupyterLab saves every two, so an older file may well differ from the screen
SEARCH = f"Search the notebook for {BLANK} and YOUR CODE HERE."


def summary(assignment: str) -> None:
    """Run every check, and say what is left to do and what to hand in."""
    if being_graded():
        return
    namespace = sys._getframe(1).f_globals
    unanswered = []
    checks = list(checks_for(assignment).values())
    for wanted in checks:
        name, verdict = wanted.name, run(wanted, namespace, checks)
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
    print("", *what_is_blank(assignment, unanswered), sep="\n")
    print(_what_to_hand_in(assignment))
    if "google.colab" in sys.modules:
        print("Get it from File > Download > Download .ipynb.")


def _what_to_hand_in(assignment: str) -> str:
    """Return the advice on handing in, which names the student's own files that a saved notebook uses."""
    saved = saved_notebooks(assignment)
    files: set[str] = set()
    for cells in saved.values():
        handout = closest_handout(cells)
        if handout is not None:
            files.update(own_files(STARTED_IN, cells, cells_of(handout.blank)))
    advice = "Hand in this notebook, with your names and student numbers at the top."
    if files:
        return f"{advice}\nIt uses files of your own. Hand in these too: {', '.join(sorted(files))}."
    return f"{advice}\nIf it uses files of your own, such as a module or a picture, hand those in too."


def what_is_blank(assignment: str, unanswered: list[str]) -> list[str]:
    """Return lines that name the blank answers. A kernel cannot see its notebook, only the files beside it."""
    if "google.colab" in sys.modules:
        return [f"In Colab, this cell cannot tell which written answers and plots are blank. {SEARCH}"]
    saved = saved_notebooks(assignment)
    if not saved:
        return [f"No saved notebook is in {STARTED_IN}, so this cell cannot tell what is blank. {SEARCH}"]
    lines = [_describe_blanks(path, cells, unanswered) for path, cells in saved.items()]
    if len(saved) > 1:
        return ["This folder has several notebooks, and this cell cannot tell which one you are in.", *lines]
    return lines


def saved_notebooks(assignment: str) -> dict[Path, list[Cell]]:
    """Return the cells of each notebook of this assignment in the kernel's folder."""
    saved = {}
    for path in sorted(STARTED_IN.glob("*.ipynb")):
        try:
            cells = read_cells(path)
        except (OSError, ValueError):
            continue
        if assignment in assignments_in(cells):
            saved[path] = cells
    return saved


def _describe_blanks(path: Path, cells: list[Cell], unanswered: list[str]) -> str:
    """Return a sentence on what is blank in one saved notebook."""
    if time.time() - path.stat().st_mtime > 60 * LONG_AGO:
        return (
            f"{path.name} was last saved over {LONG_AGO} minutes ago, so this cell cannot tell what is blank in it."
            " If you are in it, save, and run this cell again."
        )
    handout = closest_handout(cells)
    if handout is None:  # a master, or what stock nbgrader released
        given = cells
        labels = {cell.label for cell in cells if cell.is_fillable and not is_written(cell, Cell(""))}
        unfilled = Unfilled(labels, set(), set())
    else:
        given = cells_of(handout.blank)
        unfilled = find_unfilled(given, cells)
    blanks = locations(given, unfilled.blank)
    if unanswered and not blanks and not unfilled.text_beside:
        return (
            f"{path.name} as last saved has no placeholder left, yet {', '.join(unanswered)} counts as unanswered here,"
            " so this cell cannot tell what is blank. Run every cell, and save."
        )
    if not unfilled.text_beside:
        return f"Still blank in {path.name} as last saved: {', '.join(blanks) or 'nothing'}."
    advice = describe_text_beside(given, unfilled.text_beside)
    return f"{advice}\nApart from that, still blank in {path.name} as last saved: {', '.join(blanks) or 'nothing'}."
