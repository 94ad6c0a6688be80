"""Start one kernel launcher for each processor core, and choose the modules that its kernels cannot use."""

import contextlib
import os
import queue
from collections.abc import Iterator

from lecture_checks.probe import ready_made
from lecture_checks.questions.kit import is_within

from .. import CourseError
from ..assignment.master import Master
from ..sandbox.host import launch, policy
from ..store.course import Course


class LauncherPool:
    """This pool lends each launcher to one thread at a time."""

    def __init__(self, started: list[launch.Launcher]) -> None:
        self.idle: queue.SimpleQueue[launch.Launcher] = queue.SimpleQueue()
        for launcher in started:
            self.idle.put(launcher)

    @contextlib.contextmanager
    def borrow(self) -> Iterator[launch.Launcher]:
        """Wait for an idle launcher, and yield it."""
        launcher = self.idle.get()
        try:
            yield launcher
        finally:
            self.idle.put(launcher)


def cores() -> int:
    """Return the number of cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def hidden_from(master: Master) -> list[str]:
    """Return the modules that a submission may not use.

    Where our checks are used, whole packages of estimators are out of reach, so switching off the watch gains nothing.
    """
    hidden = list(policy.ALWAYS_HIDDEN)
    if master.modules:
        for name in ready_made.whole_modules():
            if any(is_within(tool, name.partition(".")[0]) for tool in master.allowed):
                continue  # an allowed estimator may be built on it. The watch still keeps it from the other questions
            if name not in hidden and not any(f"{used}.".startswith(f"{name}.") for used in master.imports):
                hidden.append(name)
    return hidden


def load_for(launcher: launch.Launcher, *masters: Master) -> None:
    """Give a launcher the modules that these masters import or allow. The masters must all hide the same ones."""
    preload = [name for master in masters for name in (*master.imports, *master.allowed)]
    launcher.load(preload, hidden_from(masters[0]))


@contextlib.contextmanager
def launchers(course: Course, count: int, trusted: bool) -> Iterator[list[launch.Launcher]]:
    """Start ``count`` launchers, which confine their kernels unless ``trusted``, and closes them afterwards."""
    if not trusted and launch.obstacle():
        raise CourseError(f"students' code cannot be confined here: {launch.obstacle()}. {launch.WAYS_FORWARD}")
    kind = launch.Launcher if trusted else launch.ConfinedLauncher
    with contextlib.ExitStack() as stack:
        started = []
        for _ in range(count):
            started.append(kind(course.settings.limits, course.root))
            stack.callback(started[-1].close)
        yield started
