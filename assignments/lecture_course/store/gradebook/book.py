"""Read and write students, marks and comments."""

import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from ... import CourseError
from ..locks import lease
from ..typed_files import later_release
from . import hand_marks, partners, schema
from .hand_marks import AnswerDigests, CellRow, HandMark
from .marking_transaction import MarkingTransaction
from .rubrics import Rubrics, read_rubrics
from .schema import CELLS, SUBMISSIONS, CellKey, add_missing_rows, add_our_tables


class Mark(NamedTuple):
    """The score of one graded cell in one submission."""

    notebook: str
    cell: str
    score: float | None  # with any extra credit; None until somebody has marked it
    pending: bool
    by_hand: bool
    extra: float = 0
    auto: float | None = None
    answer: str = ""  # a digest of what was graded, if `lecture grade` graded it
    hand: HandMark = HandMark()


class Comment(NamedTuple):
    """A marker's comment on one cell."""

    text: str
    is_old: bool = False  # it was written about an earlier answer


class AutoScore(NamedTuple):
    """What the grader found in one cell."""

    answer: AnswerDigests
    score: float | None = None
    awaits: bool = False  # a marker
    is_blank: bool = False
    code: str = ""  # for a test, a digest of the student's code


class Gradebook:
    """A course's gradebook.db."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def transaction(self, writing: bool = False) -> Iterator[sqlite3.Connection]:
        """Open the gradebook, alone. Even a reader would undo a write whose lock it could not see."""
        try:
            with (
                lease(self.path.with_name(f".{self.path.name}.lease")),
                closing(sqlite3.connect(self.path, timeout=120, isolation_level=None)) as db,
                db,
            ):
                db.create_function("new_id", 0, lambda: uuid.uuid4().hex)
                db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if (schema.stored_version(db) or 0) > schema.VERSION:
                    raise later_release(self.path)
                if writing:
                    add_our_tables(db)
                yield db
        except sqlite3.DatabaseError as error:
            raise CourseError(f"{self.path} cannot be used: {error}") from None

    def _rows(self, query: str, *values: object) -> list[tuple]:
        if not self.path.exists():  # connecting would make an empty file
            return []
        with self.transaction() as db:
            return db.execute(query, values).fetchall()

    def empty_copy(self, path: Path) -> "Gradebook":
        """Make a gradebook with the same tables and no rows. That is much quicker than having nbgrader make them."""
        statements = [sql for (sql,) in self._rows("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")]
        with closing(sqlite3.connect(path)) as db:
            db.executescript(";".join(["BEGIN", *statements, "COMMIT"]))
        return Gradebook(path)

    def students(self) -> list[str]:
        """Return the ids of the students in the gradebook."""
        return [student for (student,) in self._rows("SELECT id FROM student")]

    def name_students(self, rows: list[tuple[str, str, str, str]]) -> None:
        """Store the students' names. Each row is an id, a first name, a last name and an email address."""
        with self.transaction(writing=True) as db:
            db.executemany(
                """INSERT INTO student (id, first_name, last_name, email) VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
                SET first_name = excluded.first_name, last_name = excluded.last_name, email = excluded.email""",
                rows,
            )

    def locked_sources(self, assignment: str) -> dict[str, dict[str, str]]:
        """Return the master's locked cells, hidden tests included, by notebook and id."""
        found: dict[str, dict[str, str]] = {}
        for notebook, cell, source, locked in self._rows(
            """SELECT n.name, c.name, c.source, c.locked FROM notebook n JOIN assignment a ON a.id = n.assignment_id
            LEFT JOIN source_cell c ON c.notebook_id = n.id WHERE a.name = ? ORDER BY 1, 2""",
            assignment,
        ):
            found.setdefault(notebook, {})
            if locked:
                found[notebook][cell] = source
        return found

    def _cells(self, assignment: str) -> list[CellRow]:
        if not self.path.exists():
            return []
        with self.transaction() as db:
            return sorted(hand_marks.read_rows(db, assignment), key=lambda row: row.key)

    def marks(self, assignment: str) -> dict[str, list[Mark]]:
        """Return an assignment's marks, by student."""
        found = defaultdict(list)
        for row in self._cells(assignment):
            if row.grade_id:
                found[row.student].append(_mark(row))
        return dict(found)

    def comments(self, assignment: str) -> dict[str, dict[CellKey, Comment]]:
        """Return an assignment's comments, by student and cell."""
        found: dict[str, dict[CellKey, Comment]] = defaultdict(dict)
        for student, notebook, cell, text in self._rows(
            f"""SELECT sa.student_id, n.name, b.name, auto_comment
            FROM {CELLS} {SUBMISSIONS} JOIN comment c ON c.cell_id = b.id AND c.notebook_id = sn.id
            WHERE a.name = ? AND auto_comment NOT IN ('', ?) ORDER BY 1, 2, 3""",
            assignment,
            partners.STAND_IN_REMARK,
        ):
            found[student][notebook, cell] = Comment(text)
        for row in self._cells(assignment):
            if row.hand.comment:
                found[row.student][row.key] = Comment(row.hand.comment, row.hand.old_comment)
        return dict(found)

    def flagged(self, assignment: str) -> set[str]:
        """Return the students whose work has been flagged in the formgrader."""
        rows = self._rows(
            f"""SELECT sa.student_id FROM notebook n JOIN assignment a ON a.id = n.assignment_id {SUBMISSIONS}
            WHERE a.name = ? AND sn.flagged""",
            assignment,
        )
        return {student for (student,) in rows}

    def due_date(self, assignment: str) -> datetime | None:
        """Return the due date that was set through nbgrader, if any."""
        for (due,) in self._rows("SELECT duedate FROM assignment WHERE name = ? AND duedate IS NOT NULL", assignment):
            return datetime.fromisoformat(due).replace(tzinfo=UTC)
        return None

    def extensions(self, assignment: str) -> dict[str, timedelta]:
        """Return the extensions given through nbgrader, which stores a span as a date after 1970."""
        rows = self._rows(
            """SELECT student_id, extension FROM submitted_assignment JOIN assignment a ON a.id = assignment_id
            WHERE a.name = ? AND extension IS NOT NULL""",
            assignment,
        )
        return {student: datetime.fromisoformat(text) - datetime(1970, 1, 1) for student, text in rows}

    def record(
        self, assignment: str, student: str, handed_in: datetime | None, cells: dict[CellKey, AutoScore]
    ) -> None:
        """Store a submission's automatic scores. A marker's work is kept."""
        stamp = handed_in.strftime("%Y-%m-%d %H:%M:%S.%f") if handed_in else None
        with self.transaction(writing=True) as db:
            db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
            db.execute(
                """INSERT INTO submitted_assignment (id, assignment_id, student_id, timestamp)
                SELECT new_id(), id, ?, ? FROM assignment WHERE name = ?
                ON CONFLICT (assignment_id, student_id) DO UPDATE SET timestamp = excluded.timestamp""",
                [student, stamp, assignment],
            )
            partners.end_stand_in(db, assignment, student)
            add_missing_rows(db, assignment, student)
            rows = hand_marks.read_rows(db, assignment, student)
            hand_marks.log_markers_work(db, assignment, rows)
            for row in rows:
                scored = cells[row.key]
                hand_marks.keep_regrade(db, assignment, row, scored.answer, scored.code, scored.score)
                row.auto, row.awaits = scored.score, scored.awaits
                hand_marks.change_answer(row, scored.answer)
                hand_marks.write_row(db, assignment, row)
                remark = "No response." if scored.is_blank else None
                db.execute("UPDATE comment SET auto_comment = ? WHERE id = ?", [remark, row.comment_id])

    def follow_hand_marks(
        self, assignment: str, author_of: dict[str, str], earlier_answer: Callable[[str, CellKey], AnswerDigests]
    ) -> None:
        """Give each answer the latest hand mark that was given to it."""
        with self.transaction(writing=True) as db:
            rows = hand_marks.read_rows(db, assignment)
            for row in rows:
                if row.answer is None and row.hand != row.logged:
                    row.answer = earlier_answer(row.student, row.key)
            hand_marks.log_markers_work(db, assignment, rows)
            hand_marks.follow_answers(db, assignment, rows, author_of)

    @contextmanager
    def marking_transaction(
        self, assignment: str, points: dict[CellKey, float], students: set[str] | None = None
    ) -> Iterator[MarkingTransaction]:
        """Open a transaction for changing an assignment's hand marks and rubrics."""
        with self.transaction(writing=True) as db:
            yield MarkingTransaction(db, assignment, points, students)

    def rubrics(self, assignment: str) -> Rubrics:
        """Return an assignment's rubrics, by cell."""
        with self.transaction() as db:
            return read_rubrics(db, assignment)

    def show_marks(self, assignment: str, counted: dict[str, partners.CountedMarks]) -> None:
        """Make the formgrader and `nbgrader export` give these students the marks that count for them."""
        with self.transaction(writing=True) as db:
            partners.show_marks(db, assignment, counted)


def _mark(row: CellRow) -> Mark:
    hand, extra = row.hand, row.hand.extra or 0
    score = row.auto if hand.score is None else hand.score
    return Mark(
        *row.key,
        score=None if score is None else score + extra,
        pending=row.is_pending,
        by_hand=hand.score is not None,
        extra=extra,
        auto=row.auto,
        answer=row.answer.exact if row.answer else "",
        hand=hand,
    )
