"""Before a release: the master earns every point, each check can fail, and the hand-out is safe, blank and runs."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import zipfile
from collections import defaultdict
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from lecture_checks import questions

from ..assignment.handout import draft_handout, write_handout
from ..assignment.leaks import leaking_line
from ..assignment.master import Master
from ..assignment.questions import Checks, all_checks
from ..assignment.source import Draft, solved_cells
from ..sandbox.host.launch import Launcher, is_sure_to_confine
from ..store.course import Course
from .facts import Cause, Failure, Flaw, NeedsAttention, Where
from .master_flaws import is_meant_to_raise, lenient_checks, lost_marks
from .pipeline import Grader
from .workers import cores, hidden_from, launchers, load_for

RUN_CELLS = Path(questions.__file__).with_name("run_cells.py")


class Flawed(Exception):
    """An assignment has flaws that must stop a release."""

    def __init__(self, assignment: str, flaws: list[Flaw]) -> None:
        super().__init__(assignment, flaws)
        self.assignment, self.flaws = assignment, flaws


class Proved(NamedTuple):
    """This holds what a hand-out is written from, exactly as it was tried."""

    draft: Draft
    visible: Checks


def prove(course: Course, assignments: list[str]) -> list[Proved]:
    """Return the assignments' drafts, or raise Flawed. Nothing in the course is changed.

    All the code is the instructor's own, so it need not be confined. The runs share the cores. Drafting changes this
    process's folder and import path, which a kernel would inherit, so no kernel starts until all are drafted.
    """
    proved, graders, cancelled = [], [], threading.Event()
    at_home: list[Future[list[Flaw]]] = []
    with course.scratch() as scratch, ThreadPoolExecutor(cores()) as pool:
        try:
            for assignment in assignments:
                draft = draft_handout(course, assignment)
                graded, visible = all_checks(course.root, draft.master)
                if leaks := _leaks(draft.master):
                    raise Flawed(assignment, leaks)
                handout = write_handout(scratch, draft, visible)
                at_home.append(pool.submit(_flaws_at_home, course, handout, draft.master))
                proved.append(Proved(draft, visible))
                graders.append(Grader.with_checks(draft.master, graded, visible))
            in_grader: dict[str, Future[dict[str, list[Flaw]]]] = {}
            for share in _shares(graders):
                run = pool.submit(_flaws_in_grader, course, share, cancelled)
                in_grader |= {grader.master.name: run for grader in share}
            for assignment, run_at_home in zip(assignments, at_home):
                if flaws := in_grader[assignment].result()[assignment] or run_at_home.result():
                    raise Flawed(assignment, flaws)
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
    return proved


def _shares(graders: list[Grader]) -> list[list[Grader]]:
    """Deal the graders out to as few launchers as keep the cores busy, since each takes long to start.

    Masters can share one if they hide the same modules, and supply the same ones of their own.
    """
    alike = defaultdict(list)
    for grader in graders:
        own_modules = [name for name in grader.master.files if name.endswith(".py")]
        alike[tuple(hidden_from(grader.master)), tuple(own_modules)].append(grader)
    return [group[first :: cores()] for group in alike.values() for first in range(min(cores(), len(group)))]


def _flaws_in_grader(course: Course, graders: list[Grader], cancelled: threading.Event) -> dict[str, list[Flaw]]:
    """Return by assignment the flaws found by grading its master, or else its blank hand-out."""
    with launchers(course, 1, trusted=not is_sure_to_confine()) as (launcher,):
        load_for(launcher, *(grader.master for grader in graders))
        launcher.cancelled = cancelled
        return {
            grader.master.name: _flaws_of_master(course, grader, launcher) or _flaws_of_blank(grader, launcher)
            for grader in graders
        }


def _leaks(master: Master) -> list[Flaw]:
    """Return a flaw for each handed-out cell that still holds part of an answer."""
    lines = [(cell.label, leaking_line(cell)) for template in master.templates for cell in template.cells]
    return [Flaw(Where.LEAK, label, detail=line) for label, line in lines if line]


def _flaws_of_master(course: Course, grader: Grader, launcher: Launcher) -> list[Flaw]:
    """Return the flaws that one run of the master shows."""
    try:
        graded = grader.grade_cells(solved_cells(course, grader.master), launcher)
    except NeedsAttention as problem:
        return [Flaw(Where.MASTER, failure=failure) for failure in problem.failures]
    return lost_marks(graded) + lenient_checks(course.root, graded)


def _flaws_of_blank(grader: Grader, launcher: Launcher) -> list[Flaw]:
    """Return a flaw for each cell in which the blank hand-out earns marks."""
    blank = {template.name: template.cells for template in grader.master.templates}
    try:
        notebooks = grader.grade_cells(blank, launcher).notebooks
    except NeedsAttention as problem:
        return [Flaw(Where.BLANK, failure=failure) for failure in problem.failures]
    return [Flaw(Where.BLANK, label) for notebook in notebooks for label, score in notebook.scores.items() if score]


def _flaws_at_home(course: Course, handout: Path, master: Master) -> list[Flaw]:
    """Return the flaws found by running the hand-out with the master's answers in it, outside the course."""
    solved, seconds = solved_cells(course, master), course.settings.limits.notebook_seconds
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
