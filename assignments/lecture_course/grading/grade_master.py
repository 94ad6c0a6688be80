"""Grade the master itself. If this machine makes it fail, everyone would lose those marks."""

from dataclasses import dataclass, field
from pathlib import Path

from ..assignment.master import Master
from ..assignment.source import solved_cells
from ..sandbox.host.launch import Launcher
from ..store.course import Course
from ..store.gradebook import CellKey
from ..store.typed_files import read_cache, write_cache
from .display.outputs import Output
from .execution.execute import opening_steps
from .facts import Cause, Failure, Flaw, NeedsAttention
from .master_flaws import OUT_OF_DATE, lenient_checks, lost_marks
from .pipeline import Grader
from .result import Fingerprints
from .scoring.saved_run import without_other_outputs


class MasterFails(NeedsAttention):
    """The master fails on this machine, so nobody can be graded.

    ``test`` is the first test that it fails, if it got that far.
    """

    def __init__(self, test: str, *failures: Failure) -> None:
        super().__init__(*failures)
        self.test = test


@dataclass
class MasterRun:
    """This records how the master did when it was graded, and the outputs that students' runs reuse."""

    stamp: Fingerprints
    failed: list[CellKey] = field(default_factory=list)  # the tests in which the master loses marks
    openings: dict[str, list[list[Output]]] = field(default_factory=dict)
    reports: dict[str, dict[str, list[Output]]] = field(default_factory=dict)  # its hand-marked cells' outputs
    flaws: list[Flaw] = field(default_factory=list)  # those that would stop a release


def last_master_run(course: Course, master: Master) -> MasterRun | None:
    """Return the cached run of the master as it is now, or None."""
    run = read_cache(_cache(course, master), MasterRun)
    return run if run and run.stamp.master == master.fingerprint else None


def _cache(course: Course, master: Master) -> Path:
    return course.cache / f"{master.name}.master_run.json"


def grade_master(course: Course, grader: Grader, launcher: Launcher, stamp: Fingerprints) -> MasterRun:
    """Grade the master, unless this version has already passed under the same conditions."""
    master = grader.master
    run = last_master_run(course, master)
    if run and run.stamp == stamp and not run.failed:  # the machine may have been the cause
        return run
    solved_files = {name: path for name, path in master.withheld.items() if name in master.own_files}
    try:
        graded = grader.grade_cells(solved_cells(course, master), launcher, solved_files)
    except NeedsAttention as problem:
        raise MasterFails("", *problem.failures) from None
    run = MasterRun(stamp, flaws=lost_marks(graded) + lenient_checks(course.root, graded))
    for notebook in graded.notebooks:
        tests = [cell for cell in notebook.template.cells if cell.is_test]
        failed = [cell.label for cell in tests if (notebook.scores[cell.label] or 0) < cell.points]
        for test in failed:
            if test in notebook.doubts and notebook.doubts[test].cause not in OUT_OF_DATE:
                raise MasterFails(test, notebook.doubts[test])
        raised = [mishap.raised for step in notebook.rebuilt.steps for mishap in step.mishaps]
        for error in raised:
            if failed and error.kind == "FileNotFoundError":
                raise MasterFails(failed[0], Failure(Cause.MACHINE, detail=str(error)))
        run.failed += [(notebook.template.name, test) for test in failed]
        opening = opening_steps(notebook.rebuilt.steps)
        if not solved_files and not any(step.mishaps for step in opening):  # students see these outputs
            run.openings[notebook.template.name] = [without_other_outputs(step.outputs) for step in opening]
        marked = [step for step in notebook.rebuilt.steps if step.cell.is_graded and step.cell.is_answer]
        run.reports[notebook.template.name] = {step.cell.label: without_other_outputs(step.outputs) for step in marked}
    write_cache(_cache(course, master), run)
    return run
