"""Prove that an assignment works, and make its hand-out. With no name, all of them."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

import click

from .. import CourseError, some
from ..assignment.derived import update_derived
from ..assignment.handout import make_handout, refuse, write_handout
from ..assignment.master_files import Why, left_out
from ..assignment.source import CHAPTER_LINK, record_master
from ..grading.release_checks import Flawed, prove
from ..intake.students.roster import Roster
from ..marks import decisions
from ..marks.load import Classwork
from ..marks.open_deadlines import open_deadlines, open_until, unclear_extensions
from ..pages import wording
from ..pages.solutions import write_solutions
from ..store import files, settings
from ..store.course import Course
from ._classwork import prepare_classwork
from ._course import in_course


@click.command()
@click.argument("assignment", required=False)
@click.option("--unproven", is_flag=True, help="Run nothing first, as for a test that is meant to give free points.")
@click.option("--solutions", is_flag=True, help="Make a worked copy for students instead, once every deadline is past.")
@in_course
def release(course: Course, assignment: str | None, unproven: bool, solutions: bool) -> None:
    if solutions:
        _release_solutions(course, assignment)
        return
    for folder in sorted(course.source.glob("[!.]*/")):
        if folder.name not in course.assignments():
            _account_for(course, folder, assignment)
    names = [course.assignment(assignment)] if assignment else course.assignments()
    for name in names:
        for path in update_derived(course, name):
            print(f"{name}: {path.name} now follows questions/{name}.py.")
    handouts = (make_handout(course, name) for name in names) if unproven else _proved_handouts(course, names)
    for name, path in zip(names, handouts):
        handout = path.relative_to(course.root)
        print(f"{name}: hand out {handout}, which holds {', '.join(files.below(course.release / name))}.")
    masters = [path.read_text(encoding="utf-8") for name in names for path in course.masters(name)]
    if not course.settings.book_url and any(map(CHAPTER_LINK.search, masters)):
        print(f"The notebooks name their chapters. To make those names links, set book_url in {settings.FILE}.")


def _proved_handouts(course: Course, names: list[str]) -> Iterator[Path]:
    """Prove all the assignments, and then write each one's hand-out and yield its zip."""
    try:
        proved = prove(course, names)
    except Flawed as problem:
        refusal = f"nothing was released, because of {problem.assignment}:"
        raise CourseError("\n".join([refusal, *map(wording.flaw, problem.flaws)])) from None
    for draft, visible in proved:
        record_master(course, draft)
        yield write_handout(course, draft, visible)


def _release_solutions(course: Course, assignment: str | None) -> None:
    """Write one assignment's worked copy, unless somebody could still hand it in."""
    if not assignment:
        raise CourseError("name the assignment, as in `lecture release NAME --solutions`.")
    name = course.assignment(assignment)
    reasons = _reasons_to_wait(prepare_classwork(course, name), datetime.now(UTC))
    if reasons:
        raise CourseError("\n".join([f"the solutions of {name} cannot be released yet:", *reasons]))
    archive, page = (path.relative_to(course.root) for path in write_solutions(course, name))
    print(f"{name}: post {archive}, which holds the worked notebook and its data, or only the page {page}.")


def _reasons_to_wait(classwork: Classwork, now: datetime) -> list[str]:
    """Return a sentence for each deadline that is open or unknown."""
    records, who = classwork.records, classwork.roster.label
    if not records.due:
        return [f"It has no due date. Set `due` under [assignments.{classwork.name}] in {settings.FILE}."]
    # Without a roster, there may be students who have handed in nothing yet, and have all their slip days.
    slip_days = 0 if Roster.load(classwork.course).students else records.slip_days
    for_everyone = open_until(records, records.due, slip_days, now)
    waiting: dict[datetime, list[str]] = defaultdict(list)
    if for_everyone:
        waiting[for_everyone] = ["the whole class"]
    for student, until in open_deadlines(records, now).items():
        if not for_everyone or until > for_everyone:
            waiting[until].append(who(student))
    reasons = [
        f"It is open until {until.astimezone(records.zone):%Y-%m-%d %H:%M %Z} for {some(students)}."
        for until, students in sorted(waiting.items())
    ]
    if reasons and records.slip_days:
        reasons.append("These times include the slip days that students could still spend.")
    for student in unclear_extensions(records):
        reasons.append(
            f"The extension of {who(student)} cannot be read, or ends before the due date."
            f" Give its date under `extensions` in {decisions.FILE}."
        )
    return reasons


def _account_for(course: Course, folder: Path, asked_for: str | None) -> None:
    """Name the notebooks of a folder that is no assignment, since none of them lies where a master must."""
    stray = {name: refusal for name, refusal in left_out(folder, []).items() if refusal.why is Why.STRAY_NOTEBOOK}
    if asked_for and Path(asked_for).name == folder.name:
        refuse(course, folder.name, stray)
    elif stray and not asked_for:
        print(f"{folder.name} is not released: no .ipynb file lies directly in its folder. It holds {some(stray)}.")
