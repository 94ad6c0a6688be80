"""Store the changes to final marks, with what is needed to notice them: each last final mark, and each export."""

from sqlite3 import Connection
from typing import NamedTuple

from .schema import has_table


class Change(NamedTuple):
    """One change to a student's mark after it was final, in the words in which it was logged."""

    student: str
    at: str  # when, in UTC, as ISO text
    who: str
    before: str
    after: str
    why: str


class LastFinal(NamedTuple):
    """A student's last final mark, with all that made it."""

    mark: str  # as JSON
    is_final: bool  # still


class Exported(NamedTuple):
    """A student's mark, as the last export that held it had it."""

    mark: str
    last_change: int  # the serial number at which the log then stood


def read_last_finals(db: Connection, assignment: str) -> dict[str, LastFinal]:
    """Return the last final mark of each student who has had one."""
    rows = db.execute("SELECT student, mark, is_final FROM lecture_final WHERE assignment = ?", [assignment])
    return {student: LastFinal(mark, bool(is_final)) for student, mark, is_final in rows}


def write_last_finals(db: Connection, assignment: str, finals: dict[str, LastFinal]) -> None:
    """Replace these students' last final marks."""
    rows = [(assignment, student, *final) for student, final in finals.items()]
    db.executemany("REPLACE INTO lecture_final VALUES (?, ?, ?, ?)", rows)


def read_changes(db: Connection, assignment: str) -> dict[int, Change]:
    """Return an assignment's log, oldest first, by serial number."""
    if not has_table(db, "lecture_change"):
        return {}
    query = "SELECT serial, student, at, who, before, after, why FROM lecture_change WHERE assignment = ? ORDER BY 1"
    return {serial: Change(*fields) for serial, *fields in db.execute(query, [assignment])}


def add_changes(db: Connection, assignment: str, changes: list[Change]) -> None:
    """Add to an assignment's log."""
    rows = [(assignment, *change) for change in changes]
    db.executemany("INSERT INTO lecture_change VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)


def read_exported(db: Connection, assignment: str, to: str) -> dict[str, Exported]:
    """Return what was last exported in one format, by student."""
    query = "SELECT student, mark, last_change FROM lecture_export WHERE assignment = ? AND format = ?"
    rows = db.execute(query, [assignment, to])
    return {student: Exported(mark, serial) for student, mark, serial in rows}


def write_exported(db: Connection, assignment: str, to: str, marks: dict[str, Exported]) -> None:
    """Note that these students' marks have been exported in one format."""
    rows = [(assignment, to, student, *mark) for student, mark in marks.items()]
    db.executemany("REPLACE INTO lecture_export VALUES (?, ?, ?, ?, ?)", rows)
