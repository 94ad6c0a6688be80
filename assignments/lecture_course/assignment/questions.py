"""Build the checks that a master calls, from the course's questions."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lecture_checks import questions
from lecture_checks.cases import Check
from lecture_checks.questions.building import QuestionError

from .. import CourseError
from .master import Master

Checks = dict[str, dict[str, Check]]  # by module, then by name


def all_checks(root: Path, master: Master) -> tuple[Checks, Checks]:
    """Return the checks that count for marks, whose cases are drawn from the private seed, and the visible ones."""
    if master.modules and not (root / questions.SEED_FILE).exists():
        raise CourseError(f"{questions.SEED_FILE} is missing from the course folder. Restore it, to grade as before.")
    graded: Checks = {}
    visible: Checks = {}
    for module in master.modules:
        with reporting(root, module):
            graded[module], visible[module] = questions.graded_and_visible(module, questions.private_seed(root), root)
    return _complete(master, graded), _complete(master, visible)


def visible_checks(root: Path, master: Master) -> Checks:
    """Return the checks that travel with the hand-out."""
    visible = {}
    for module in master.modules:
        with reporting(root, module):
            visible[module] = questions.visible(module, root)
    return _complete(master, visible)


def allowed_tools(root: Path, master: Master) -> list[str]:
    """Return the ready-made tools that any of the master's questions allows."""
    allowed = []
    for module in master.modules:
        if questions.mentions(module, root, "allow"):
            with reporting(root, module):
                allowed += questions.allowed(module, root)
    return allowed


@contextmanager
def reporting(root: Path, module: str) -> Iterator[None]:
    """Turn an error in a questions module into a CourseError that names its file and line."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, QuestionError):
            where, what = _where(error.__cause__ or error, root, module), str(error)
        else:
            where, what = _where(error, root, module), f"{type(error).__name__}: {error}"
        raise CourseError(" ".join(f"{where}: {what}".splitlines())) from None


def _complete(master: Master, checks: Checks) -> Checks:
    """Return the checks, or raise CourseError if they lack one that the master calls."""
    for template in master.templates:
        for module, name in template.checks.values():
            if name not in checks[module] or not checks[module][name].cases:
                raise CourseError(
                    f"the master checks {name}, but questions/{module}.py has no @question of that name with cases."
                )
    return checks


def _where(error: BaseException, root: Path, module: str) -> str:
    """Return the last line of the course's own questions on the way to the error."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    for filename, line in reversed(places):
        if Path(filename).is_relative_to(root.absolute() / "questions"):
            return f"{Path(filename).relative_to(root.absolute()).as_posix()}, line {line}"
    return f"questions/{module}.py"
