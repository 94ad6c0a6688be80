"""Open a course folder, which has nbgrader's layout as its configuration file describes it."""

import contextlib
import copy
import glob
import importlib
import math
import sys
import tempfile
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType

from traitlets.config import Config, PyFileConfigLoader

from .. import CourseError, one_of
from . import settings
from .gradebook import Gradebook
from .typed_files import read_toml

CONFIG = "nbgrader_config.py"
USUAL_STRUCTURE = "{nbgrader_step}/{student_id}/{assignment_id}"
SLOW_CELLS = 10  # how many cells that use all of nbgrader's timeout a notebook has time for


class Course:
    """A course folder, with its paths, settings and gradebook."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._import_folders = [str(self.root)]
        with self.as_nbgrader_runs():
            self.config = _read_config(self.root)
        layout = self.config.CourseDirectory
        self.source = self.root / layout.get("source_directory", "source")
        self.release = self.root / layout.get("release_directory", "release")
        self.submitted = self.root / layout.get("submitted_directory", "submitted")
        self.autograded = self.root / layout.get("autograded_directory", "autograded")
        self.feedback = self.root / layout.get("feedback_directory", "feedback")
        self.quizzes = self.root / "quizzes"
        self.cache = self.root / ".cache"  # may be deleted between commands
        url = layout.get("db_url", "sqlite:///gradebook.db")
        structure = layout.get("directory_structure", USUAL_STRUCTURE)
        if not url.startswith("sqlite:///") or Path(structure) != Path(USUAL_STRUCTURE):
            raise CourseError(f"{CONFIG} changes db_url or directory_structure. Only SQLite and the usual layout work.")
        self.gradebook = Gradebook(self.root / url.removeprefix("sqlite:///"))

    @classmethod
    def find(cls, start: Path) -> "Course":
        """Return the course whose folder holds ``start``."""
        if folder := course_folder(start):
            return cls(folder)
        raise CourseError(f"{start} is not in a course folder. Make one with `lecture init DIR`, and go there.")

    @contextlib.contextmanager
    def as_nbgrader_runs(self) -> Iterator[None]:
        """Work in the course folder, where the instructor's modules can be imported.

        They are forgotten afterwards, or they could stand in for another course's, or for a package of ours.
        """
        path, loaded = list(sys.path), set(sys.modules)
        sys.path.extend(self._import_folders)
        importlib.invalidate_caches()
        try:
            with contextlib.chdir(self.root):
                yield
        finally:
            self._import_folders = [folder for folder in sys.path if folder not in path]  # the file may add more
            sys.path[:] = path
            folders = {(self.root / folder).resolve() for folder in self._import_folders}
            new = sys.modules.keys() - loaded
            own = {name for name in new if "." not in name and _found_in(sys.modules[name]) & folders}
            for name in new:
                if name.partition(".")[0] in own:
                    del sys.modules[name]

    @contextlib.contextmanager
    def scratch(self) -> Iterator["Course"]:
        """Yield a course with the same masters, questions and settings, which writes to a temporary folder."""
        self.cache.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.cache) as folder:
            twin = copy.copy(self)
            for name in ("release", "submitted", "autograded", "feedback", "cache"):
                setattr(twin, name, Path(folder, name))
            twin.gradebook = Gradebook(Path(folder, "gradebook.db"))
            if self.gradebook.path.exists():  # nbgrader takes seconds to make one
                self.gradebook.empty_copy(twin.gradebook.path)
            yield twin

    @cached_property
    def settings(self) -> settings.Settings:
        found = read_toml(self.root / settings.FILE, settings.Settings)
        items = {item for category in found.category for item in category.items}
        for name, entry in found.assignments.items():
            if name not in items or entry.due:  # other work, such as a quiz, has only a column in the LMS
                one_of(name, self.assignments(), f"assignment, as {settings.FILE} has it, called")
        found.limits = _with_nbgraders_timeout(found.limits, self.config)
        return found

    def assignments(self) -> list[str]:
        """Return the names of the assignments that have a master."""
        return sorted({path.parent.name for path in self.source.glob("[!.]*/*.ipynb")})

    def assignment(self, name: str) -> str:
        """Return the assignment that the user means. Tab completion may have put a folder's path around its name."""
        return one_of(Path(name).name, self.assignments(), "assignment")

    def masters(self, assignment: str) -> list[Path]:
        """Return the paths of an assignment's master notebooks."""
        return sorted((self.source / assignment).glob("[!.]*.ipynb"))

    def handed_in(self, assignment: str) -> list[str]:
        """Return the students who have a folder for this assignment in submitted/."""
        return sorted(path.parent.name for path in self.submitted.glob(f"[!.]*/{glob.escape(assignment)}/"))


def course_folder(start: Path) -> Path | None:
    """Return the course folder that holds ``start``, or None if there is none."""
    for folder in (start, *start.parents):
        if (folder / CONFIG).exists() or ((folder / "source").is_dir() and (folder / "submitted").is_dir()):
            return folder
    return None


def _found_in(module: ModuleType) -> set[Path]:
    """Return the folders of sys.path that a top-level module came from. A namespace package may have several."""
    places = getattr(module, "__path__", None) or [getattr(module, "__file__", None)]
    return {Path(place).parent.resolve() for place in places if place}


def _with_nbgraders_timeout(limits: settings.Limits, config: Config) -> settings.Limits:
    """Return the limits with nbgrader's time limit for a cell, unless lecture.toml gives one."""
    # The most specific comes first, as traitlets ranks them.
    sections = [parent[name] for name in ("Execute", "ExecutePreprocessor") for parent in (config.Autograde, config)]
    timeouts = [section["timeout"] for section in sections if "timeout" in section]
    if not timeouts or "cell_seconds" in limits.model_fields_set:
        return limits
    timeout = timeouts[0]
    if not isinstance(timeout, int | float | None):
        raise CourseError(f"{CONFIG}: timeout must be a number of seconds or None, not {timeout!r}")
    if timeout is None or not 0 < timeout < math.inf:
        return limits.model_copy(update={"cell_seconds": limits.notebook_seconds})
    in_all = limits.notebook_seconds
    if "notebook_seconds" not in limits.model_fields_set:
        in_all = max(in_all, SLOW_CELLS * timeout)
    return limits.model_copy(update={"cell_seconds": float(timeout), "notebook_seconds": float(in_all)})


def _read_config(root: Path) -> Config:
    if not (root / CONFIG).exists():
        return Config()
    try:
        return PyFileConfigLoader(CONFIG, str(root)).load_config()
    except Exception as error:
        raise CourseError(f"{root / CONFIG} cannot be run: {type(error).__name__}: {error}") from None
