"""Bring the gradebook's record of a master up to date, in one transaction that loses no marker's work."""

from sqlite3 import Connection

from ... import CourseError
from .book import Gradebook
from .schema import CELLS, add_missing_rows

TABLES = {"GradeCell": "grade_cells", "TaskCell": "task_cells", "SolutionCell": "solution_cells"}


def take_master(book: Gradebook, fresh: Gradebook, assignment: str) -> None:
    """Copy a master's notebooks and cells into the gradebook.

    ``fresh`` holds this assignment alone, as nbgrader has just recorded it.
    """
    with book.transaction(writing=True) as db, fresh.transaction() as new:
        notebooks = _take_notebooks(db, new, assignment)
        _take_cells(db, new, assignment, notebooks)
        _take_sources(db, new, notebooks)
        kept = {name for (name,) in new.execute("SELECT name FROM notebook")}
        for gone in notebooks.keys() - kept:
            db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebooks[gone]])
            db.execute("DELETE FROM notebook WHERE id = ?", [notebooks[gone]])
        add_missing_rows(db, assignment)


def _take_notebooks(db: Connection, new: Connection, assignment: str) -> dict[str, str]:
    """Return the ids of the notebooks, old and new, by name."""
    (course,) = new.execute("SELECT course_id FROM assignment").fetchone()
    db.execute("INSERT OR IGNORE INTO course VALUES (?)", [course])
    db.execute("INSERT OR IGNORE INTO assignment (id, name, course_id) VALUES (new_id(), ?, ?)", [assignment, course])
    (assignment_id,) = db.execute("SELECT id FROM assignment WHERE name = ?", [assignment]).fetchone()
    db.executemany(
        """INSERT INTO notebook (id, name, kernelspec, assignment_id) VALUES (new_id(), ?, ?, ?)
        ON CONFLICT (name, assignment_id) DO UPDATE SET kernelspec = excluded.kernelspec""",
        [(name, kernel, assignment_id) for name, kernel in new.execute("SELECT name, kernelspec FROM notebook")],
    )
    return dict(db.execute("SELECT name, id FROM notebook WHERE assignment_id = ?", [assignment_id]))


def _take_cells(db: Connection, new: Connection, assignment: str, notebooks: dict[str, str]) -> None:
    old_cells, new_cells = _cell_ids(db, assignment), _cell_ids(new, assignment)
    for key in old_cells.keys() - new_cells.keys():
        _remove(db, old_cells[key], *key)
    for (notebook, name, kind), fresh_id in new_cells.items():
        cell, table = old_cells.get((notebook, name, kind), fresh_id), TABLES[kind]
        db.execute(
            "INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type) VALUES (?, ?, ?, ?)",
            [cell, name, notebooks[notebook], kind],
        )
        if kind == "SolutionCell":
            db.execute("INSERT OR IGNORE INTO solution_cells VALUES (?)", [cell])
            continue
        points, cell_type = new.execute(f"SELECT max_score, cell_type FROM {table} WHERE id = ?", [fresh_id]).fetchone()
        db.execute(f"REPLACE INTO {table} (id, max_score, cell_type) VALUES (?, ?, ?)", [cell, points, cell_type])


def _cell_ids(db: Connection, assignment: str) -> dict[tuple[str, str, str], str]:
    rows = db.execute(f"SELECT n.name, b.name, b.type, b.id FROM {CELLS} WHERE a.name = ?", [assignment])
    return {(notebook, name, kind): cell for notebook, name, kind, cell in rows}


def _take_sources(db: Connection, new: Connection, notebooks: dict[str, str]) -> None:
    db.executemany("DELETE FROM source_cell WHERE notebook_id = ?", [[notebook] for notebook in notebooks.values()])
    columns = "name, cell_type, locked, source, checksum"
    for *values, notebook in new.execute(
        f"SELECT {columns}, (SELECT name FROM notebook WHERE id = notebook_id) FROM source_cell"
    ):
        db.execute(
            f"INSERT INTO source_cell (id, {columns}, notebook_id) VALUES (new_id(), ?, ?, ?, ?, ?, ?)",
            [*values, notebooks[notebook]],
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
