"""Before a release: the master earns every point, each check can fail, and the hand-out is safe, blank and runs."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lecture_checks import questions
from lecture_checks.notebook.cells import Cell

from ..assignment.handout import make_handout
from ..assignment.leaks import leaking_line
from ..assignment.master import Master
from ..assignment.source import prepare_master, solved_cells
from ..sandbox.host.launch import Launcher, is_sure_to_confine
from ..store.course import Course
from .facts import Cause, Failure, Flaw, NeedsAttention, Where
from .master_flaws import is_meant_to_raise, lenient_checks, lost_marks
from .pipeline import Grader
from .workers import launchers

RUN_CELLS = Path(questions.__file__).with_name("run_cells.py")


def find_flaws(course: Course, assignment: str) -> list[Flaw]:
    """Return the flaws that must stop a release, and changes nothing in the course.

    All the code is the instructor's own, so it need not be confined.
    """
    with course.scratch() as scratch, ThreadPoolExecutor(1) as pool:
        handout = make_handout(scratch, assignment)
        master = prepare_master(scratch, assignment)
        leaks = _leaks(master)
        if leaks:
            return leaks
        solved = solved_cells(scratch, master)
        at_home = pool.submit(_flaws_at_home, handout, master, solved, course.settings.limits.notebook_seconds)
        with launchers(scratch, master, 1, trusted=not is_sure_to_confine()) as (launcher,):
            grader = Grader.of(course.root, master)
            flaws = _flaws_of_master(course.root, grader, launcher, solved) or _flaws_of_blank(grader, launcher)
        return flaws or at_home.result()


def _leaks(master: Master) -> list[Flaw]:
    """Return a flaw for each handed-out cell that still holds part of an answer."""
    lines = [(cell.label, leaking_line(cell)) for template in master.templates for cell in template.cells]
    return [Flaw(Where.LEAK, label, detail=line) for label, line in lines if line]


def _flaws_of_master(root: Path, grader: Grader, launcher: Launcher, solved: dict[str, list[Cell]]) -> list[Flaw]:
    """Return the flaws that one run of the master shows."""
    try:
        graded = grader.grade_cells(solved, launcher)
    except NeedsAttention as problem:
        return [Flaw(Where.MASTER, failure=failure) for failure in problem.failures]
    return lost_marks(graded) + lenient_checks(root, graded)


def _flaws_of_blank(grader: Grader, launcher: Launcher) -> list[Flaw]:
    """Return a flaw for each cell in which the blank hand-out earns marks."""
    blank = {template.name: template.cells for template in grader.master.templates}
    try:
        notebooks = grader.grade_cells(blank, launcher).notebooks
    except NeedsAttention as problem:
        return [Flaw(Where.BLANK, failure=failure) for failure in problem.failures]
    return [Flaw(Where.BLANK, label) for notebook in notebooks for label, score in notebook.scores.items() if score]


def _flaws_at_home(handout: Path, master: Master, solved: dict[str, list[Cell]], seconds: float) -> list[Flaw]:
    """Return the flaws found by running the hand-out with the master's answers in it, outside the course."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, zipfile.ZipFile(handout) as archive:
        archive.extractall(folder)
        exchange = Path(folder, "cells.json")
        environment = os.environ | {"NBGRADER_VALIDATING": "1", "MPLBACKEND": "agg", "IPYTHONDIR": folder}
        for template in master.templates:
            answers = {cell.label: cell for cell in solved[template.name] if cell.is_answer}
            cells = [answers.get(cell.label, cell) for cell in template.cells if cell.is_code]
            exchange.write_text(json.dumps([[c.label, c.source] for c in cells if not is_meant_to_raise(c)]))
            command = [sys.executable, "-P", "-X", "utf8", str(RUN_CELLS), str(exchange)]
            home = Path(folder, master.name)
            try:
                subprocess.run(command, cwd=home, env=environment, input=b"", capture_output=True, timeout=seconds)
            except subprocess.TimeoutExpired:
                return [Flaw(Where.AT_HOME, failure=Failure(Cause.NOTEBOOK_TIME, limit=seconds))]
            failure = json.loads(exchange.read_bytes())
            if isinstance(failure, list):  # the script never replaced it
                return [Flaw(Where.AT_HOME, failure=Failure(Cause.CRASH))]
            if failure:
                return [Flaw(Where.AT_HOME, **failure)]
    return []
