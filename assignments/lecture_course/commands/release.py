"""Prove that an assignment works, and make its hand-out. With no name, all of them."""

from pathlib import Path

import click

from .. import CourseError, some
from ..assignment.derived import update_derived
from ..assignment.generation import create_gradebook
from ..assignment.handout import make_handout, refuse
from ..assignment.master_files import Why, left_out
from ..assignment.source import CHAPTER_LINK
from ..grading.release_checks import find_flaws
from ..pages import wording
from ..store import files, settings
from ..store.course import Course
from ._course import in_course


@click.command()
@click.argument("assignment", required=False)
@click.option("--unproven", is_flag=True, help="Run nothing first, as for a test that is meant to give free points.")
@in_course
def release(course: Course, assignment: str | None, unproven: bool) -> None:
    for folder in sorted(course.source.glob("[!.]*/")):
        if folder.name not in course.assignments():
            _account_for(course, folder, assignment)
    names = [course.assignment(assignment)] if assignment else course.assignments()
    for name in names:
        for path in update_derived(course, name):
            print(f"{name}: {path.name} now follows questions/{name}.py.")
    create_gradebook(course)
    for name in [] if unproven else names:
        flaws = find_flaws(course, name)
        if flaws:
            raise CourseError("\n".join([f"nothing was released, because of {name}:", *map(wording.flaw, flaws)]))
    for name in names:
        handout = make_handout(course, name).relative_to(course.root)
        print(f"{name}: hand out {handout}, which holds {', '.join(files.below(course.release / name))}.")
    masters = [path.read_text(encoding="utf-8") for name in names for path in course.masters(name)]
    if not course.settings.book_url and any(map(CHAPTER_LINK.search, masters)):
        print(f"The notebooks name their chapters. To make those names links, set book_url in {settings.FILE}.")


def _account_for(course: Course, folder: Path, asked_for: str | None) -> None:
    """Name the notebooks of a folder that is no assignment, since none of them lies where a master must."""
    stray = {name: refusal for name, refusal in left_out(folder, []).items() if refusal.why is Why.STRAY_NOTEBOOK}
    if asked_for and Path(asked_for).name == folder.name:
        refuse(course, folder.name, stray)
    elif stray and not asked_for:
        print(f"{folder.name} is not released: no .ipynb file lies directly in its folder. It holds {some(stray)}.")
