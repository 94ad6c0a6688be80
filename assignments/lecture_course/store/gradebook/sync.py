"""Bring the gradebook's record of a master up to date, in one transaction that loses no marker's work."""

import uuid
from sqlite3 import Connection
from typing import NamedTuple

from ... import CourseError
from .book import Gradebook
from .schema import CELLS, add_missing_rows

TABLES = {"GradeCell": "grade_cells", "TaskCell": "task_cells", "SolutionCell": "solution_cells"}


class SourceCell(NamedTuple):
    """A row of nbgrader's table of that name."""

    notebook: str
    name: str
    cell_type: str
    locked: bool
    source: str
    checksum: str | None


class MasterRecord(NamedTuple):
    """What nbgrader records of one assignment's masters."""

    course_id: str
    kernels: dict[str, str]  # each notebook's kernelspec
    cells: dict[tuple[str, str, str], tuple[float | None, str | None]]  # points and type, by notebook, name and kind
    sources: list[SourceCell]

    @classmethod
    def read(cls, db: Connection) -> "MasterRecord":
        """Return the record from a gradebook that holds this assignment alone."""
        (course_id,) = db.execute("SELECT course_id FROM assignment").fetchone()
        cells = db.execute(
            f"""SELECT n.name, b.name, b.type, max_score, cell_type FROM {CELLS} LEFT JOIN (
            SELECT id, max_score, cell_type FROM grade_cells UNION SELECT id, max_score, cell_type FROM task_cells
            ) scored ON scored.id = b.id ORDER BY b.rowid"""
        )
        sources = db.execute(
            """SELECT n.name, c.name, cell_type, locked, source, checksum
            FROM source_cell c JOIN notebook n ON n.id = c.notebook_id ORDER BY c.rowid"""
        )
        return cls(
            course_id,
            dict(db.execute("SELECT name, kernelspec FROM notebook")),
            {row[:3]: row[3:] for row in cells},
            [SourceCell(*row) for row in sources],
        )

    def locked_sources(self) -> dict[str, dict[str, str]]:
        """Return what ``Gradebook.locked_sources`` will return, once the gradebook has taken this record."""
        locked: dict[str, dict[str, str]] = {notebook: {} for notebook in sorted(self.kernels)}
        for cell in sorted(self.sources):
            if cell.locked:
                locked[cell.notebook][cell.name] = cell.source
        return locked


def take_master(book: Gradebook, record: MasterRecord, assignment: str) -> None:
    """Copy a master's notebooks and cells into the gradebook."""
    with book.transaction(writing=True) as db:
        notebooks = _take_notebooks(db, record, assignment)
        _take_cells(db, record, assignment, notebooks)
        _take_sources(db, record, notebooks)
        for gone in notebooks.keys() - record.kernels.keys():
            db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebooks[gone]])
            db.execute("DELETE FROM notebook WHERE id = ?", [notebooks[gone]])
        add_missing_rows(db, assignment)


def _take_notebooks(db: Connection, record: MasterRecord, assignment: str) -> dict[str, str]:
    """Return the ids of the notebooks, old and new, by name."""
    course = record.course_id
    db.execute("INSERT OR IGNORE INTO course VALUES (?)", [course])
    db.execute("INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES (new_id(), ?, ?)", [assignment, course])
    (assignment_id,) = db.execute("SELECT id FROM assignment WHERE name = ?", [assignment]).fetchone()
    db.executemany(
        """INSERT INTO notebook (id, name, kernelspec, assignment_id) VALUES (new_id(), ?, ?, ?)
        ON CONFLICT (name, assignment_id) DO UPDATE SET kernelspec = excluded.kernelspec""",
        [(name, kernel, assignment_id) for name, kernel in record.kernels.items()],
    )
    return dict(db.execute("SELECT name, id FROM notebook WHERE assignment_id = ?", [assignment_id]))


def _take_cells(db: Connection, record: MasterRecord, assignment: str, notebooks: dict[str, str]) -> None:
    rows = db.execute(f"SELECT n.name, b.name, b.type, b.id FROM {CELLS} WHERE a.name = ?", [assignment])
    old_cells = {row[:3]: row[3] for row in rows}
    for key in old_cells.keys() - record.cells.keys():
        _remove(db, old_cells[key], *key)
    for (notebook, name, kind), (points, cell_type) in record.cells.items():
        cell, table = old_cells.get((notebook, name, kind), uuid.uuid4().hex), TABLES[kind]
        db.execute(
            "INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type) VALUES (?, ?, ?, ?)",
            [cell, name, notebooks[notebook], kind],
        )
        if kind == "SolutionCell":
            db.execute("INSERT OR IGNORE INTO solution_cells VALUES (?)", [cell])
        else:
            db.execute(f"REPLACE INTO {table} (id, max_score, cell_type) VALUES (?, ?, ?)", [cell, points, cell_type])


def _take_sources(db: Connection, record: MasterRecord, notebooks: dict[str, str]) -> None:
    db.executemany("DELETE FROM source_cell WHERE notebook_id = ?", [[notebook] for notebook in notebooks.values()])
    db.executemany(
        """INSERT INTO source_cell (id, notebook_id, name, cell_type, locked, source, checksum)
        VALUES (new_id(), ?, ?, ?, ?, ?, ?)""",
        [(notebooks[notebook], *values) for notebook, *values in record.sources],
    )


def _remove(db: Connection, cell: str, notebook: str, name: str, kind: str) -> None:
    by_hand = """SELECT 1 FROM grade WHERE cell_id = :id AND coalesce(manual_score, extra_credit) IS NOT NULL
        UNION SELECT 1 FROM comment WHERE cell_id = :id AND manual_comment != ''"""
    if db.execute(by_hand, {"id": cell}).fetchone():
        raise CourseError(
            f"the master {notebook}.ipynb no longer has the cell {name}, which has been marked or commented on by hand."
            " Put it back (it may be worth 0 points), or clear those marks in the formgrader."
        )
    for table, column in [("grade", "cell_id"), ("comment", "cell_id"), (TABLES[kind], "id"), ("base_cell", "id")]:
        db.execute(f"DELETE FROM {table} WHERE {column} = ?", [cell])
