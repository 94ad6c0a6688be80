"""Make nbgrader's own tables add up to the marks that count, since it knows nothing of groups or overrides.

A student with no submission of their own gets a stand-in: a submission whose scores are copied from the group's, and
which asks for no marking. We never read a stand-in back. Whatever difference is left goes into the late penalty, which
is the only amount that nbgrader keeps for a submission as a whole.
"""

from sqlite3 import Connection
from typing import NamedTuple

from .schema import add_missing_rows, score_in

STAND_IN_REMARK = "This mark is for work that was not handed in under this name."
DECIMALS = 9


class CountedMarks(NamedTuple):
    """What counts for one student."""

    author: str  # whose submission it is; empty if there is none
    mark: float | None  # None if it is not known; the author's scores then stand as they are


def show_marks(db: Connection, assignment: str, counted: dict[str, CountedMarks]) -> None:
    """Give these students their marks, and take back what was shown for anybody else."""
    submissions, stand_ins = _submissions(db, assignment)
    real = {student: submission for student, submission in submissions.items() if student not in stand_ins}
    for student in stand_ins - counted.keys():
        _remove_stand_in(db, submissions[student])
    for student, (author, mark) in counted.items():
        if student in real:
            _ask_for_marking(db, assignment, student, real[student], author in ("", student))
        elif author in real or mark is not None:
            if student not in stand_ins:
                submissions[student] = _add_stand_in(db, assignment, student)
            _copy_scores(db, submissions[student], real.get(author))
        elif student in stand_ins:
            _remove_stand_in(db, submissions.pop(student))
    for student, submission in submissions.items():
        if student in counted:
            author, mark = counted[student]
            wanted = _total(db, real.get(author, submission)) if mark is None else mark
            _set_penalty(db, submission, _total(db, submission) - wanted)
        else:
            _restore_penalty(db, submission)


def end_stand_in(db: Connection, assignment: str, student: str) -> None:
    """Let the student's rows hold their own work from now on."""
    db.execute(
        """DELETE FROM lecture_stand_in WHERE id IN (SELECT sa.id FROM submitted_assignment sa
        JOIN assignment a ON a.id = sa.assignment_id WHERE a.name = ? AND student_id = ?)""",
        [assignment, student],
    )


def _submissions(db: Connection, assignment: str) -> tuple[dict[str, str], set[str]]:
    """Return the id of each student's submission, and the students for whom that is a stand-in."""
    rows = db.execute(
        """SELECT student_id, sa.id, sa.id IN (SELECT id FROM lecture_stand_in)
        FROM submitted_assignment sa JOIN assignment a ON a.id = sa.assignment_id WHERE a.name = ?""",
        [assignment],
    ).fetchall()
    return {student: id for student, id, _ in rows}, {student for student, _, is_stand_in in rows if is_stand_in}


def _within(submission: str) -> str:
    """Return the SQL condition that a grade or a comment belongs to the submission with this placeholder."""
    return f"notebook_id IN (SELECT id FROM submitted_notebook WHERE assignment_id = {submission})"


def _add_stand_in(db: Connection, assignment: str, student: str) -> str:
    db.execute("INSERT OR IGNORE INTO student (id) VALUES (?)", [student])
    submission: str = db.execute("SELECT new_id()").fetchone()[0]
    db.execute(
        """INSERT INTO submitted_assignment (id, assignment_id, student_id)
        SELECT ?, id, ? FROM assignment WHERE name = ?""",
        [submission, student, assignment],
    )
    add_missing_rows(db, assignment, student)
    db.execute(f"UPDATE comment SET auto_comment = ? WHERE {_within('?')}", [STAND_IN_REMARK, submission])
    db.execute("INSERT INTO lecture_stand_in (id) VALUES (?)", [submission])
    return submission


def _copy_scores(db: Connection, stand_in: str, source: str | None) -> None:
    values = {"stand_in": stand_in, "source": source}
    db.execute("UPDATE lecture_stand_in SET source = :source WHERE id = :stand_in", values)
    db.execute(
        """UPDATE submitted_assignment SET timestamp = (SELECT timestamp FROM submitted_assignment WHERE id = :source)
        WHERE id = :stand_in""",
        values,
    )
    db.execute(
        f"""UPDATE grade SET needs_manual_grade = 0, auto_score = (
            SELECT {score_in("theirs")} FROM grade theirs WHERE theirs.cell_id = grade.cell_id AND {_within(":source")}
        ) WHERE {_within(":stand_in")}""",
        values,
    )


def _remove_stand_in(db: Connection, stand_in: str) -> None:
    """Delete a stand-in submission.

    One that was given an extension through nbgrader is only emptied, so that the extension is kept.
    """
    _restore_penalty(db, stand_in)
    if db.execute("SELECT extension FROM submitted_assignment WHERE id = ?", [stand_in]).fetchone()[0]:
        _copy_scores(db, stand_in, None)
        return
    for rows in [
        f"grade WHERE {_within('?')}",
        f"comment WHERE {_within('?')}",
        "submitted_notebook WHERE assignment_id = ?",
        "submitted_assignment WHERE id = ?",
        "lecture_stand_in WHERE id = ?",
    ]:
        db.execute(f"DELETE FROM {rows}", [stand_in])


def _ask_for_marking(db: Connection, assignment: str, student: str, submission: str, counts: bool) -> None:
    """Have the formgrader ask for a submission's unmarked answers only while that submission counts."""
    db.execute(
        f"""UPDATE grade SET needs_manual_grade = :counts
        WHERE {_within(":submission")} AND manual_score IS NULL AND extra_credit IS NULL AND cell_id IN (
            SELECT b.id FROM lecture_answer ours JOIN notebook n ON n.name = ours.notebook
            JOIN base_cell b ON b.notebook_id = n.id AND b.name = ours.cell
            WHERE ours.assignment = :assignment AND ours.student = :student AND ours.awaits
        )""",
        {"counts": counts, "submission": submission, "assignment": assignment, "student": student},
    )


def _total(db: Connection, submission: str) -> float:
    query = f"SELECT total({score_in('grade')}) FROM grade WHERE {_within('?')}"
    return float(db.execute(query, [submission]).fetchone()[0])


def _set_penalty(db: Connection, submission: str, penalty: float) -> None:
    """Put the whole penalty on the first notebook, and remember any that nbgrader had there."""
    left = round(penalty, DECIMALS) or None
    for notebook, stored in db.execute(
        """SELECT sn.id, late_submission_penalty FROM submitted_notebook sn JOIN notebook n ON n.id = sn.notebook_id
        WHERE sn.assignment_id = ? ORDER BY n.name""",
        [submission],
    ).fetchall():
        if stored != left:
            db.execute("INSERT OR IGNORE INTO lecture_replaced_penalty VALUES (?, ?)", [notebook, stored])
            db.execute("UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?", [left, notebook])
        left = None


def _restore_penalty(db: Connection, submission: str) -> None:
    query = f"SELECT penalty, notebook_id FROM lecture_replaced_penalty WHERE {_within('?')}"
    replaced = db.execute(query, [submission]).fetchall()
    db.executemany("UPDATE submitted_notebook SET late_submission_penalty = ? WHERE id = ?", replaced)
    db.execute(f"DELETE FROM lecture_replaced_penalty WHERE {_within('?')}", [submission])
