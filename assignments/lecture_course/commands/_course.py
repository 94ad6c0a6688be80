"""Find, lock and open the course that a command is run in."""

import functools
import getpass
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .. import __version__
from ..migrations import migrate
from ..store.course import Course
from ..store.installed import Installed, in_order
from ..store.locks import turn

PATH = click.Path(path_type=Path)


def in_course(command: Callable[..., None]) -> Callable[..., None]:
    """Pass the course as the first argument, and hold it while the command runs."""

    @functools.wraps(command)
    def run(**options: Any) -> None:
        with held(Path.cwd()) as course:
            command(course, **options)

    return run


@contextmanager
def held(folder: Path, suggest_upgrade: bool = True) -> Iterator[Course]:
    """The course around this folder: locked against other commands, and migrated if it is an old one."""
    course = Course.find(folder)
    with turn(course.cache, _say_waiting):
        migrate(course)
        if suggest_upgrade:
            _suggest_upgrade(course)
        yield course


def own_name() -> str:
    """Return the login name of whoever runs the command."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "instructor"


def _suggest_upgrade(course: Course) -> None:
    installed = Installed.load(course)
    if installed and in_order(installed.release) < in_order(__version__):
        print(
            f"This course is from release {installed.release}, and lacks the corrections of {__version__}."
            " Run `lecture upgrade`.",
            file=sys.stderr,
        )


def _say_waiting() -> None:
    print("Waiting for another lecture command in this course to finish.", flush=True)
