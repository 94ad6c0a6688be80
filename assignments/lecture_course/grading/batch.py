"""Grade many submissions, on every core."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace

from .. import CourseError
from ..assignment.master import Master
from ..sandbox.host.launch import ConfinedLauncher, Launcher
from ..sandbox.host.self_test import verify_confinement
from ..store.course import Course
from .facts import Cause, Failure, NeedsAttention
from .grade_master import grade_master
from .pipeline import Grader
from .record import record_failure
from .result import Fingerprints, conditions
from .workers import LauncherPool, load_for


@dataclass
class Batch:
    """A batch of submissions is being graded in the background."""

    master_fails: list[str]  # tests in which the master itself loses marks
    finished: Iterator[None]  # yields as each submission is recorded


@contextmanager
def grading(
    course: Course, master: Master, stamps: dict[str, Fingerprints], started: list[Launcher]
) -> Iterator[Batch]:
    """Start to grade these students' submissions. Leaving the block stops whatever is still running."""
    for launcher in started:
        load_for(launcher, master)
    grader = Grader.of(course.root, master)
    if isinstance(started[0], ConfinedLauncher):
        verify_confinement(started[0], course)
    run = grade_master(course, grader, started[0], Fingerprints("", master.fingerprint, conditions(started[0].limits)))
    grader.openings, grader.unsound = run.openings, run.failed
    pool = LauncherPool(started)
    # The spare thread has the next submission ready, so that no launcher waits while a result is written to disk.
    with ThreadPoolExecutor(len(started) + 1) as threads:
        try:
            finished = threads.map(lambda student: _grade_one(course, grader, pool, student, stamps[student]), stamps)
            yield Batch([test for _, test in run.failed], finished)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            for launcher in started:
                launcher.cancelled.set()


def _grade_one(course: Course, grader: Grader, pool: LauncherPool, student: str, stamp: Fingerprints) -> None:
    """Grade one submission, and record its result or why it has none."""
    assignment = grader.master.name
    try:
        grader.grade_and_record(course, student, stamp, pool)
    except NeedsAttention as problem:
        record_failure(course, assignment, student, stamp, problem.failures)
    except CourseError:
        raise
    except Exception as error:  # one odd submission must stop nobody else
        failure = Failure(Cause.GRADER_ERROR, detail=f"{type(error).__name__}: {error}")
        record_failure(course, assignment, student, replace(stamp, conditions=""), [failure])  # so it is tried again
