"""Bring the course's files up to this release, except those that you edited.

An assignment that is handed out is left alone, unless you name it.
"""

import itertools
from pathlib import Path

import click

from .. import CourseError, __version__
from ..assignment.upgrade import Part, is_handed_out, place_of, plan
from ..store import files
from ..store.course import Course
from ..store.installed import Installed, digest, shipped_files
from ._course import held

COPIES = Path("upgrades", __version__)


@click.command()
@click.argument("assignments", metavar="[ASSIGNMENT...]", nargs=-1)
@click.option("--dry-run", is_flag=True, help="Only say what would be replaced.")
def upgrade(assignments: tuple[str, ...], dry_run: bool) -> None:
    with held(Path.cwd(), suggest_upgrade=False) as course:
        installed = Installed.load(course)
        if installed is None:
            raise CourseError("`lecture init` did not make this course, so none of its files are ours to upgrade.")
        parts = plan(course, installed, [course.assignment(name) for name in assignments])
        if not dry_run:
            _carry_out(course, installed, parts)
        for part in parts:
            print(f"{part.name}: {_outcome(course, part, dry_run)}\n  Improved: {', '.join(part.improved)}")
        if not parts:
            print(f"The course is up to date with release {__version__}.")


def _carry_out(course: Course, installed: Installed, parts: list[Part]) -> None:
    """Write the upgraded files.

    The copies come first and the record last, so a repeat finishes what was interrupted.
    """
    shipped = shipped_files()
    replaced = sorted({path for part in parts if part.can_be_upgraded for path in part.improved})
    existing = [path for path in replaced if place_of(course, path).is_file()]
    if existing:
        before = _unused_folder(course)
        for path in existing:
            files.write(course.root / before / path, place_of(course, path))
        print(f"The files that were replaced are kept in {before}.")
    for path in replaced:
        if path in shipped:
            files.write(place_of(course, path), shipped[path])
        else:
            place_of(course, path).unlink()
            del installed.digests[path]
    for path in {path for part in parts for path in part.edited} & shipped.keys():
        files.write(course.root / COPIES / "new" / path, shipped[path])
    for path, new in shipped.items():
        if place_of(course, path).is_file() and digest(place_of(course, path)) == digest(new):
            installed.digests[path] = digest(new)
    Installed(__version__, installed.digests).save(course.root)


def _unused_folder(course: Course) -> Path:
    folders = (COPIES / f"before-{number}" for number in itertools.count(1))
    return next(folder for folder in folders if not (course.root / folder).exists())


def _outcome(course: Course, part: Part, dry_run: bool) -> str:
    if part.edited:
        offer = "" if dry_run else f" To compare, this release's files are in {COPIES / 'new'}."
        return f"left alone, since you edited {', '.join(part.edited)}.{offer}"
    if part.is_handed_out:
        return f"left alone, since it is handed out. `lecture upgrade {part.name}` upgrades it, which can change marks."
    if part.shared:
        path, other = next(iter(part.shared.items()))
        return f"left alone, since {other} uses {path} as it is. They can only be upgraded together, by naming both."
    if dry_run:
        return "would be upgraded."
    if is_handed_out(course, part.name):
        return f"upgraded. Run `lecture release {part.name}`, post the new hand-out, and grade any work again."
    return "upgraded."
