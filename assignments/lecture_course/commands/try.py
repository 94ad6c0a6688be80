"""Grade the master, or any notebook, and show the feedback. Nothing is recorded."""

import textwrap
from pathlib import Path

import click

from .. import CourseError
from ..assignment.derived import update_derived
from ..assignment.source import prepare_master
from ..grading.facts import Where
from ..grading.grade_master import last_master_run
from ..grading.workers import launchers
from ..intake.attempts.contents import Contents
from ..intake.attempts.index import Index
from ..intake.students.roster import Roster
from ..marks.decisions import Decisions
from ..marks.load import Classwork, load_classwork, load_marks, load_stamps
from ..marks.records import ROUNDING, HandedIn
from ..pages import wording
from ..pages.feedback import feedback_path, write_feedback
from ..pages.feedback_summary import Remark, summaries
from ..sandbox.host.launch import is_sure_to_confine
from ..store import files
from ..store.course import Course
from ._course import PATH, in_course
from .grade import run_queue

STUDENT = "trial"


@click.command("try")
@click.argument("assignment")
@click.argument("notebook", required=False, type=PATH)
@click.option("--trusted", is_flag=True, help="Run the notebook unconfined, with all your own rights.")
@in_course
def try_(course: Course, assignment: str, notebook: Path | None, trusted: bool) -> None:
    assignment = course.assignment(assignment)
    if notebook is None:  # the instructor's own code
        trusted = trusted or not is_sure_to_confine()
        for path in update_derived(course, assignment):
            print(f"{assignment}: {path.name} now follows questions/{assignment}.py.")
    elif not notebook.is_file():
        raise CourseError(f"{notebook} is not a file. Name a notebook.")
    page = course.root / "reports" / f"{assignment}-try.html"
    with course.scratch() as scratch:
        for path in [notebook] if notebook else course.masters(assignment):
            files.write(scratch.submitted / STUDENT / assignment / path.name, path)
        classwork = _graded(scratch, assignment, trusted)
        standing, told = classwork.standings[STUDENT], summaries(classwork)
        if not standing.marks:
            raise CourseError(f"it cannot be graded: {wording.concerns(standing.concerns, Roster(), assignment)}.")
        run = last_master_run(scratch, classwork.master)
        write_feedback(classwork, told)
        files.write(page, feedback_path(classwork, STUDENT))
    for remark in told[STUDENT].remarks.values():
        _show(remark)
    for repair in standing.result.repairs if standing.result and notebook else []:
        print(f"Note: {wording.repair(repair)}.")
    points = sum(cell.points for cell in classwork.master.graded_cells.values() if cell.is_test)
    earned = sum(mark.auto or 0 for mark in standing.marks)
    print(f"Automatic points: {earned:g} of {points:g}. Feedback: {page}")
    if notebook is None:
        flaws = run.flaws if run else []
        if earned < points - ROUNDING:
            raise CourseError("\n".join(["the master loses marks.", *map(wording.flaw, flaws)]))
        lenient = [wording.flaw(flaw) for flaw in flaws if flaw.where is Where.CHECK]
        if lenient:
            raise CourseError("\n".join(["a wrong answer could earn full marks.", *lenient]))


def _graded(scratch: Course, assignment: str, trusted: bool) -> Classwork:
    with launchers(scratch, 1, trusted) as started:
        master, roster = prepare_master(scratch, assignment), Roster().including([STUDENT])
        stamps, handed_in = load_stamps(scratch, master), [HandedIn(STUDENT, "", Contents())]
        classwork = load_classwork(scratch, master, roster, Index(), Decisions(), stamps, handed_in, {})
        run_queue(classwork, [STUDENT], started)
    return load_marks(classwork)


def _show(remark: Remark) -> None:
    if remark.mark is None:
        return
    if remark.doubt:
        print(f"{remark.title}: a marker would have to settle it, since {remark.doubt}")
    elif remark.mark.score is None:
        print(f"{remark.title}: to be marked by hand, out of {remark.points:g}")
    else:
        print(f"{remark.title}: {remark.mark.score:g} of {remark.points:g}")
    if remark.fault:
        print(textwrap.indent(remark.fault, "  "))
