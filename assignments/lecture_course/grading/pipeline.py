"""Take one submission through the grader's steps, from finding its notebook to recording its scores."""

from dataclasses import dataclass, field
from pathlib import Path

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.matching import lay_over

from ..assignment.master import CheckName, Master, Template
from ..assignment.questions import Checks, all_checks
from ..sandbox.host.launch import Launcher
from ..store.course import Course
from ..store.gradebook import CellKey
from .display.outputs import Output
from .display.sanitise import sanitise
from .execution.execute import execute
from .execution.run_checks import AnswerKey
from .graded import Graded, GradedNotebook
from .record import record
from .result import Fingerprints
from .scoring.doubts import find_doubts
from .scoring.own_words import account_for_words
from .scoring.saved_run import show_saved_outputs
from .scoring.score import score
from .submission.find import Submission, find
from .submission.rebuild import rebuild
from .workers import LauncherPool


@dataclass
class Grader:
    """A grader holds one assignment's master and checks, and grades any number of submissions with them."""

    master: Master
    checks: dict[CheckName, AnswerKey]
    openings: dict[str, list[list[Output]]] = field(default_factory=dict)  # by notebook; see `execute`
    unsound: list[CellKey] = field(default_factory=list)  # the tests that the master itself fails

    @classmethod
    def of(cls, root: Path, master: Master) -> "Grader":
        """Return a grader for the master, with its checks built from the course's questions."""
        return cls.with_checks(master, *all_checks(root, master))

    @classmethod
    def with_checks(cls, master: Master, graded: Checks, visible: Checks) -> "Grader":
        """Return a grader for the master, with checks that have been built already."""
        checks = {}
        for template in master.templates:
            for check in template.checks.values():
                module, name = check
                checks[check] = AnswerKey(graded[module][name], visible[module][name], master.solutions.get(name, ""))
        return cls(master, checks)

    def grade_and_record(self, course: Course, student: str, stamp: Fingerprints, pool: LauncherPool) -> None:
        """Find a student's submission, grade it, and store the result."""
        submission = find(course.submitted / student / self.master.name, self.master, course.settings.limits)
        with pool.borrow() as launcher:
            graded = self.grade(submission, launcher)
        record(course, self.master, student, stamp, submission, graded)

    def grade(self, submission: Submission, launcher: Launcher) -> Graded:
        """Return the graded submission, and writes nothing."""
        files = self._working_files(submission)
        graded = Graded([], list(submission.repairs))
        notebooks, tries = [], []
        for template in self.master.templates:
            checks = {test: self.checks[name] for test, name in template.checks.items()}
            notebooks.append(rebuild(template, submission.notebooks[template.name]))
            tries.append(execute(notebooks[-1], checks, files, launcher, self._opening(template, submission)))
        own_files = submission.attached.keys() - self.master.files.keys()
        account_for_words(notebooks, has_other_files=bool(own_files or submission.loose_files))

        for rebuilt, tried in zip(notebooks, tries):
            scores = score(rebuilt, tried)
            doubts = find_doubts(rebuilt, tried, scores, submission.loose_files, self.unsound)
            show_saved_outputs(rebuilt)
            stored = sanitise(rebuilt, files, submission)

            graded.notebooks.append(GradedNotebook(rebuilt, tried, scores, doubts, stored))
            graded.repairs += rebuilt.repairs
        return graded

    def grade_cells(
        self, cells: dict[str, list[Cell]], launcher: Launcher, files: dict[str, Path] | None = None
    ) -> Graded:
        """Grade notebooks that nobody handed in, such as the master. ``cells`` is by notebook."""
        overlays = {template.name: lay_over(template.cells, cells[template.name]) for template in self.master.templates}
        return self.grade(Submission(overlays, files or {}), launcher)

    def _working_files(self, submission: Submission) -> dict[str, Path]:
        """Return the files that the notebook runs beside.

        The master's version of a file counts, unless it is the students' to change.
        """
        changed = {name: path for name, path in submission.files.items() if name in self.master.own_files}
        return submission.files | self.master.files | changed

    def _opening(self, template: Template, submission: Submission) -> list[list[Output]]:
        """Return the master's outputs for the opening cells, or none if the student's own files could change them."""
        if any(name in self.master.own_files or name.endswith(".py") for name in submission.files):
            return []
        return self.openings.get(template.name, [])
