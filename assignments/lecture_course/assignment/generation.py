"""Have nbgrader itself make a gradebook, and make the students' notebooks from the masters."""

import logging
import os
import sqlite3
import sys
import tempfile
import uuid
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from nbformat import NotebookNode
from nbgrader import api, dbutil
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import NbGraderPreprocessor
from traitlets import Bunch, validate

from .. import CourseError
from ..store import files
from ..store.course import Course
from ..store.gradebook.sync import MasterRecord
from .shared_text import with_shared_text


class _Errors(logging.Handler):
    """This keeps the cause of a failure, which nbgrader only logs: its exception says "see above"."""

    cause = ""

    def emit(self, record: logging.LogRecord) -> None:
        text = record.getMessage().strip()
        if self.cause or text.startswith(("There was an error", "Please see")):
            return
        error = sys.exception()  # a traceback is logged while it is handled
        self.cause = " ".join(str(error).split()) if error and text.startswith("Traceback") else text


class _RelativeLayout(CourseDirectory):
    """This gives nbgrader relative paths, since it puts paths unescaped into glob patterns and URLs."""

    @validate("root")
    def _validate_root(self, proposal: Bunch) -> str:
        return proposal["value"]  # nbgrader's own makes it absolute


class SharedText(NbGraderPreprocessor):
    """This preprocessor fills in the text that all hand-outs share.

    A course's nbgrader_config.py names it too, for stock `nbgrader generate_assignment`.
    """

    def preprocess_cell(self, cell: NotebookNode, resources: Any, index: int) -> tuple[NotebookNode, Any]:
        cell.source = with_shared_text(cell.source, resources["nbgrader"]["assignment"])
        return cell, resources


class _DropLeftovers(NbGraderPreprocessor):
    """This preprocessor drops the pasted pictures and saved widgets that nbgrader leaves in a cleared answer."""

    def preprocess(self, notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        notebook.metadata.pop("widgets", None)
        for cell in notebook.cells:
            for name in list(cell.get("attachments", {})):
                if f"attachment:{unquote(name)}" not in unquote(cell.source):
                    del cell.attachments[name]
        return notebook, resources


@contextmanager
def _gradebook_in_memory() -> Iterator[tuple[sqlite3.Connection, str]]:
    """Yield a connection to a database that nbgrader can fill, and its URL. nbgrader commits once for every cell."""
    uri = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"
    with closing(sqlite3.connect(uri, uri=True, isolation_level=None)) as db, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Selection of the SingletonThreadPool")  # any of SQLAlchemy's pools will do
        # In a database with no tables, nbgrader would make this one, and start a slow process to find its content.
        db.execute("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL)")
        yield db, f"sqlite:///{uri}&uri=true"


def create_gradebook(course: Course) -> None:
    """Create an empty gradebook, unless the course has one."""
    if course.gradebook.path.exists():
        return
    from alembic.script import ScriptDirectory  # slow to import, and needed once in a course's life

    with _gradebook_in_memory() as (db, url), tempfile.TemporaryDirectory() as folder:
        api.Gradebook(url, course.config.CourseDirectory.get("course_id", "")).close()
        db.execute("INSERT INTO alembic_version VALUES (?)", [ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()])
        db.execute("VACUUM INTO ?", [os.path.join(folder, "new.db")])
        files.write(course.gradebook.path, Path(folder, "new.db"))


def generate(course: Course, assignment: str) -> tuple[dict[str, bytes], MasterRecord]:
    """Return the students' files by relative path, and nbgrader's record of the masters.

    nbgrader works on a spare folder and an empty gradebook. On the real ones, a failure would delete the last hand-out,
    and it would refuse to add a cell once anybody had been graded.
    """
    log, errors = logging.Logger("nbgrader", logging.ERROR), _Errors()
    log.addHandler(errors)
    course.cache.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory(dir=course.cache) as folder,
        _gradebook_in_memory() as (db, url),
        course.as_nbgrader_runs(),
    ):
        spare = Path(folder).relative_to(course.root)
        layout = _RelativeLayout(
            config=course.config,
            root=os.curdir,
            db_url=url,
            assignment_id=assignment,
            source_directory=os.path.relpath(course.source),
            release_directory=str(spare),
        )
        converter = GenerateAssignment(layout, config=course.config, force=True, log=log)
        # The shared text comes first, so that the checksums cover it.
        converter.preprocessors = [SharedText, *converter.preprocessors, _DropLeftovers]
        try:
            converter.start()
        except NbGraderException as error:
            raise CourseError(f"nbgrader cannot use the master of {assignment}: {errors.cause or error}") from None
        made = {name: path.read_bytes() for name, path in files.below(spare / assignment).items()}
        return made, MasterRecord.read(db)
