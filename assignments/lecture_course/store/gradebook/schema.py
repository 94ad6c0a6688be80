"""Define the joins through nbgrader's tables, and the tables that we keep beside them."""

from sqlite3 import Connection

CELLS = """base_cell b JOIN notebook n ON n.id = b.notebook_id JOIN assignment a ON a.id = n.assignment_id"""
SUBMISSIONS = """JOIN submitted_assignment sa ON sa.assignment_id = a.id
    JOIN submitted_notebook sn ON sn.assignment_id = sa.id AND sn.notebook_id = n.id"""
VERSION = 3  # of our tables. A change to one that a release has stored needs a step in migrations/gradebook.py.
OUR_TABLES = [
    """lecture_schema (version INTEGER)""",
    """lecture_answer (assignment TEXT, student TEXT, notebook TEXT, cell TEXT, exact TEXT, rough TEXT, awaits BOOLEAN,
    hand TEXT, PRIMARY KEY (assignment, student, notebook, cell))""",
    """lecture_hand_mark (serial INTEGER PRIMARY KEY, assignment TEXT, student TEXT, notebook TEXT, cell TEXT,
    answer TEXT, hand TEXT)""",
    """lecture_merged (assignment TEXT, student TEXT, notebook TEXT, cell TEXT, answer TEXT, marker TEXT, at TEXT,
    PRIMARY KEY (assignment, student, notebook, cell, answer, marker))""",
    """lecture_final (assignment TEXT, student TEXT, mark TEXT, is_final BOOLEAN, PRIMARY KEY (assignment, student))""",
    """lecture_change (serial INTEGER PRIMARY KEY, assignment TEXT, student TEXT, at TEXT, who TEXT, before TEXT,
    after TEXT, why TEXT)""",
    """lecture_export (assignment TEXT, format TEXT, student TEXT, mark TEXT, last_change INTEGER,
    PRIMARY KEY (assignment, format, student))""",
    """lecture_edit (serial INTEGER PRIMARY KEY, id TEXT UNIQUE)""",
    """lecture_rubric (assignment TEXT, notebook TEXT, cell TEXT, id TEXT, text TEXT, points FLOAT, in_master FLOAT,
    marker TEXT, at TEXT, is_waived BOOLEAN)""",
    """lecture_stand_in (id TEXT PRIMARY KEY, source TEXT)""",
    """lecture_replaced_penalty (notebook_id TEXT PRIMARY KEY, penalty FLOAT)""",
]
# nbgrader keeps no time of marking, so triggers note in lecture_edit the order in which these columns change.
EDITED = {"grade": ["manual_score", "extra_credit", "needs_manual_grade"], "comment": ["manual_comment"]}

CellKey = tuple[str, str]  # a notebook's name, and a cell's id in it


def add_our_tables(db: Connection) -> None:
    """Add whichever of our tables, triggers and indexes are missing."""
    is_new = not has_table(db, "lecture_answer")
    for table in OUR_TABLES:
        db.execute(f"CREATE TABLE IF NOT EXISTS {table}")
    if is_new:
        write_version(db)
    for table, columns in EDITED.items():
        changed = " OR ".join(f"OLD.{column} IS NOT NEW.{column}" for column in columns)
        db.execute(
            f"""CREATE TRIGGER IF NOT EXISTS lecture_{table}_edited AFTER UPDATE ON {table} WHEN {changed}
            BEGIN REPLACE INTO lecture_edit (id) VALUES (NEW.id); END"""
        )
    # nbgrader has no index for finding a submission's notebooks, or their grades.
    db.execute("CREATE INDEX IF NOT EXISTS lecture_notebooks ON submitted_notebook (assignment_id)")
    for table in EDITED:
        db.execute(f"CREATE INDEX IF NOT EXISTS lecture_{table}s ON {table} (notebook_id)")
    _add_stand_in_triggers(db)


def stored_version(db: Connection) -> int | None:
    """Return the schema version of our tables in this gradebook, or None if it records none."""
    if not has_table(db, "lecture_schema"):
        return None
    return db.execute("SELECT max(version) FROM lecture_schema").fetchone()[0]


def write_version(db: Connection) -> None:
    db.execute("DELETE FROM lecture_schema")
    db.execute("INSERT INTO lecture_schema VALUES (?)", [VERSION])


def _add_stand_in_triggers(db: Connection) -> None:
    """Make a stand-in follow each mark that its source is given, until a grader rewrites its remarks for real work."""
    submission = "(SELECT assignment_id FROM submitted_notebook WHERE id = NEW.notebook_id)"
    db.execute(
        f"""CREATE TRIGGER IF NOT EXISTS lecture_stand_in_follows AFTER UPDATE ON grade
        WHEN {score_in("OLD")} IS NOT {score_in("NEW")}
        BEGIN UPDATE grade SET auto_score = {score_in("NEW")} WHERE cell_id = NEW.cell_id AND notebook_id IN (
            SELECT sn.id FROM lecture_stand_in s CROSS JOIN submitted_notebook sn ON sn.assignment_id = s.id
            WHERE s.source = {submission}
        ); END"""
    )
    db.execute(
        f"""CREATE TRIGGER IF NOT EXISTS lecture_stand_in_graded AFTER UPDATE OF auto_comment ON comment
        BEGIN DELETE FROM lecture_stand_in WHERE id = {submission}; END"""
    )


def score_in(grade: str) -> str:
    """Return the SQL for what nbgrader counts for this row of its grade table, or NULL if it has no score."""
    return f"(coalesce({grade}.manual_score, {grade}.auto_score) + coalesce({grade}.extra_credit, 0))"


def without_stand_ins(db: Connection) -> str:
    """Return the SQL that keeps a query on ``SUBMISSIONS`` to the work that students handed in themselves."""
    return "AND sa.id NOT IN (SELECT id FROM lecture_stand_in)" if has_table(db, "lecture_stand_in") else ""


def has_table(db: Connection, name: str) -> bool:
    """Return whether the database has a table of this name."""
    return bool(db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone())


def add_missing_rows(db: Connection, assignment: str, student: str | None = None) -> None:
    """Give submissions a row for each of the master's notebooks, grades and comments, as nbgrader expects."""
    where = "WHERE a.name = :assignment"
    if student:
        where += " AND sa.student_id = :student"
    for statement in [
        f"""submitted_notebook (id, assignment_id, notebook_id, flagged) SELECT new_id(), sa.id, n.id, 0
        FROM notebook n JOIN assignment a ON a.id = n.assignment_id
        JOIN submitted_assignment sa ON sa.assignment_id = a.id {where}""",
        f"""grade (id, notebook_id, cell_id, needs_manual_grade) SELECT new_id(), sn.id, b.id, 1
        FROM {CELLS} {SUBMISSIONS} {where} AND b.type != 'SolutionCell'""",
        f"""comment (id, notebook_id, cell_id) SELECT new_id(), sn.id, b.id
        FROM {CELLS} {SUBMISSIONS} {where} AND b.type != 'GradeCell'""",
    ]:
        db.execute(f"INSERT OR IGNORE INTO {statement}", {"assignment": assignment, "student": student})
