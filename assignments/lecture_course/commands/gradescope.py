"""Make an autograder for Gradescope."""

import json
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click

import lecture_checks
import lecture_course
import lecture_lib

from .. import CourseError, some
from ..assignment.master import Master
from ..assignment.source import code_only, prepare_master, question_files, source_files
from ..grading.grade_master import MasterFails, grade_master
from ..grading.pipeline import Grader
from ..grading.result import Fingerprints, conditions
from ..grading.workers import load_for
from ..pages import wording
from ..sandbox.host.launch import Launcher
from ..store import files
from ..store.course import Course
from ..store.gradebook import CellKey
from ..store.settings import Limits
from ..store.typed_files import as_json
from ._autograder import results, run
from ._autograder.container import MOST_MINUTES, Container
from ._autograder.requirements import imported_modules, requirements, unprovided
from ._course import in_course

SCRIPTS = Path(run.__file__).parent


@click.command()
@click.argument("assignment")
@click.option(
    "--memory-mb",
    type=click.IntRange(min=Container.memory_mb),
    default=Container.memory_mb,
    show_default=True,
    help="The container's memory, as set in Gradescope.",
)
@click.option(
    "--minutes",
    type=click.IntRange(min=Container.minutes, max=MOST_MINUTES),
    default=Container.minutes,
    show_default=True,
    help="The autograder's timeout, as set in Gradescope.",
)
@in_course
def gradescope(course: Course, assignment: str, memory_mb: int, minutes: int) -> None:
    master = prepare_master(course, course.assignment(assignment))
    container = Container(memory_mb, minutes)
    limits = container.fit(course.settings.limits)
    unsound = _grade_master(course, master, limits)
    modules = imported_modules(course, master)
    moved = replace(master, files={name: Path("files", name) for name in master.files})
    contents = _contents(course, master, container) | {
        run.DESCRIPTION: json.dumps(as_json(run.Description(moved, limits, unsound))),
        "requirements.txt": requirements(modules),
    }
    path = course.root / "gradescope" / f"{master.name}.zip"  # not in release/, which students may be given whole
    files.write_zip(path, sorted(contents.items()))

    print(f"Upload {path.relative_to(course.root)} as the autograder.")
    print("It holds the private seed and solutions: do not hand it out.")
    print(f"A submission may use {limits.memory_mb:g} MB and {limits.notebook_seconds:g} seconds there.")
    missing = unprovided(modules, course, master)
    if missing:
        print(f"Imported, but left out because no installed package provides them: {some(missing)}.")
    if limits.readable:
        print(f"The folders under `readable` are left out: {some(limits.readable)}. Put their data beside the master.")
    if master.withheld:
        print(f"Kept from students' code, since they may hold solutions: {some(master.withheld)}.")
    if unsound:
        print(f"The master itself loses marks in: {some(test for _, test in unsound)}.")


def _grade_master(course: Course, master: Master, limits: Limits) -> list[CellKey]:
    """Grade the master, and return the tests that it fails.

    A fault in the questions, or too low a limit, then shows here and not on Gradescope.
    """
    grader = Grader.of(course.root, master)
    with closing(Launcher(limits, course.root)) as launcher:
        load_for(launcher, master)
        try:
            return grade_master(
                course, grader, launcher, Fingerprints("", master.fingerprint, conditions(limits))
            ).failed
        except MasterFails as problem:
            cause = "; ".join(map(wording.failure, problem.failures))
            raise CourseError(
                f"the master fails: {cause}. If it needs a larger container, give --memory-mb or --minutes."
            ) from None


def _contents(course: Course, master: Master, container: Container) -> dict[str, files.Content]:
    contents: dict[str, files.Content] = {"unfinished.json": json.dumps(results.not_read(results.UNFINISHED))}
    for name in ("setup.sh", "run_autograder"):
        script = (SCRIPTS / name).read_text(encoding="utf-8").replace("@SECONDS@", str(container.seconds))
        contents[name] = script.replace("@PYTHON@", f"3.{sys.version_info.minor}")
    contents |= {f"files/{name}": path for name, path in master.files.items()}
    with_master = [module for module in master.modules if (course.source / module).is_dir()]  # any case may call on it
    for path in [*question_files(course, master), *source_files(course, with_master)]:
        contents[path.relative_to(course.root).as_posix()] = code_only(path)
    for package in (lecture_lib, lecture_checks, lecture_course):
        folder = Path(package.__path__[0])
        for path in folder.rglob("*.py"):
            relative = path.relative_to(folder.parent)
            if not {"bundled", "shipped", "_made_up.py"} & set(relative.parts):
                contents[f"code/{relative.as_posix()}"] = path
    return contents
