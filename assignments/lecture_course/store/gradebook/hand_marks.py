"""Store hand marks, each tied to the answer that the marker saw.

nbgrader's tables hold the mark that counts. Ours, in the same file so that a backup keeps them in step, hold
which answer each of its rows is about now, the order in which the rows were edited, and a log of each mark with the
answer that it was given to.
"""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from sqlite3 import Connection
from typing import Any, NamedTuple

from .rubrics import RubricTotal
from .schema import CELLS, SUBMISSIONS, CellKey, has_table, without_stand_ins


class AnswerDigests(NamedTuple):
    """Digests of what a marker sees."""

    exact: str  # empty if only the graded notebook tells what was marked, as after stock nbgrader
    rough: str  # of as much as such a notebook tells


class RubricChange(StrEnum):
    """Why a mark cannot follow a change to its rubric or its check."""

    ITEM_GONE = "item gone"
    DIRECTION = "direction"
    CELL_POINTS = "cell points"
    OVERTAKEN = "overtaken"  # a regrade raised the score, and the check now gives still more


@dataclass(frozen=True)
class HandMark:
    """A marker's work on one cell."""

    score: float | None = None
    extra: float | None = None
    comment: str | None = None
    reopened: bool = False  # the score was given to an earlier answer, or under an earlier rubric
    old_comment: bool = False  # the comment was about an earlier answer
    # These come from our marking page. The formgrader knows nothing of them.
    items: tuple[str, ...] = ()  # of the rubric, by id
    is_typed: bool = False  # the score stands, whatever the items add up to
    marker: str = ""
    at: str = ""  # when, in UTC, as ISO text
    count: RubricTotal | None = None  # how the items made the score
    rubric_change: RubricChange | None = None  # the one that reopened it
    reason: str = ""  # why the score was changed, in words that the student sees
    code: str = ""  # of a regraded test: a digest of the student's code, with which the score stays
    agreed: tuple[str, ...] = ()  # the other markers who gave the same mark
    sides: tuple["HandMark", ...] = ()  # marks that conflict. They outlast the score that settles them, for an undo.

    @classmethod
    def from_json(cls, text: str) -> "HandMark":
        return cls._from_fields(json.loads(text))

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> "HandMark":
        fields["agreed"] = tuple(fields.get("agreed", ()))
        fields["sides"] = tuple(map(cls._from_fields, fields.get("sides", ())))
        count, change = fields.get("count"), fields.get("rubric_change")
        fields["items"] = tuple(fields.get("items", ()))
        fields["count"] = RubricTotal(**count) if count else None
        fields["rubric_change"] = RubricChange(change) if change else None
        return cls(**fields)

    @property
    def has_score(self) -> bool:
        return self.score is not None or self.extra is not None

    @property
    def is_disputed(self) -> bool:
        """Say whether markers disagree, and nobody has given the score that settles it."""
        return bool(self.sides) and self.score is None

    def about_another_answer(self) -> "HandMark":
        """Return this mark reopened, because its answer has changed."""
        hand = self if self.has_score else replace(self, reason="")
        is_old = self.comment is not None
        return replace(hand, reopened=self.has_score, old_comment=is_old, rubric_change=None, sides=())


@dataclass
class CellRow:
    """One cell of one submission."""

    student: str
    key: CellKey
    grade_id: str | None = None
    comment_id: str | None = None
    auto: float | None = None
    awaits: bool = False  # without a hand mark, it is not settled
    answer: AnswerDigests | None = None
    hand: HandMark = HandMark()
    logged: HandMark = HandMark()  # as we last saw it. If it differs, a marker has been at work.

    @property
    def is_pending(self) -> bool:
        return self.hand.reopened or self.hand.is_disputed or (self.hand.score is None and self.awaits)


def read_rows(db: Connection, assignment: str, student: str | None = None) -> list[CellRow]:
    """Return the cells of an assignment's submissions, with their hand marks."""
    where, ours = f"WHERE a.name = :assignment {without_stand_ins(db)}", "WHERE assignment = :assignment"
    if student:
        where, ours = f"{where} AND sa.student_id = :student", f"{ours} AND student = :student"
    values = {"assignment": assignment, "student": student}
    rows: dict[tuple[str, str, str], CellRow] = {}
    for who, notebook, cell, grade_id, auto, score, extra, pending in db.execute(
        f"""SELECT sa.student_id, n.name, b.name, g.id, auto_score, manual_score, extra_credit, needs_manual_grade
        FROM {CELLS} {SUBMISSIONS} JOIN grade g ON g.cell_id = b.id AND g.notebook_id = sn.id {where}""",
        values,
    ):
        row = rows[who, notebook, cell] = CellRow(who, (notebook, cell), grade_id, auto=auto, awaits=auto is None)
        if score is not None or extra is not None:
            row.hand = HandMark(score, extra, reopened=bool(pending))
    for who, notebook, cell, comment_id, text in db.execute(
        f"""SELECT sa.student_id, n.name, b.name, c.id, manual_comment
        FROM {CELLS} {SUBMISSIONS} JOIN comment c ON c.cell_id = b.id AND c.notebook_id = sn.id {where}""",
        values,
    ):
        row = rows.setdefault((who, notebook, cell), CellRow(who, (notebook, cell)))
        row.comment_id = comment_id
        if text:
            row.hand = replace(row.hand, comment=text)
    if has_table(db, "lecture_answer"):
        query = f"SELECT student, notebook, cell, exact, rough, awaits, hand FROM lecture_answer {ours}"
        for who, notebook, cell, exact, rough, awaits, hand in db.execute(query, values):
            if (who, notebook, cell) in rows:
                _add_what_we_know(rows[who, notebook, cell], AnswerDigests(exact, rough), bool(awaits), hand)
    return list(rows.values())


def _add_what_we_know(row: CellRow, answer: AnswerDigests, awaits: bool, logged: str | None) -> None:
    row.answer, row.awaits = answer, awaits or row.awaits
    if logged:
        row.logged = HandMark.from_json(logged)
        if row.comment_id is None:  # nbgrader keeps no comment on a test
            row.hand = replace(row.hand, comment=row.logged.comment)
        if row.hand.comment == row.logged.comment:
            row.hand = replace(row.hand, old_comment=row.logged.old_comment)
        ours = row.logged
        is_confirmed = ours.rubric_change is not None and not row.hand.reopened
        if row.hand.score == ours.score and not is_confirmed:  # or else it has been marked again in the formgrader
            hand = row.hand
            row.hand = replace(
                ours, extra=hand.extra, comment=hand.comment, reopened=hand.reopened, old_comment=hand.old_comment
            )


def log_markers_work(db: Connection, assignment: str, rows: list[CellRow]) -> None:
    """Log the markers' work in the order in which it was done, since the latest mark is the one that counts."""

    def last_edit(row: CellRow) -> int:
        query = "SELECT coalesce(max(serial), 0) FROM lecture_edit WHERE id IN (?, ?)"
        return int(db.execute(query, [row.grade_id, row.comment_id]).fetchone()[0])

    for row in sorted((row for row in rows if row.answer and row.hand != row.logged), key=last_edit):
        log(db, assignment, row)


def log(db: Connection, assignment: str, row: CellRow) -> None:
    """Store a marker's work, as being about the row's present answer."""
    assert row.answer
    write_row(db, assignment, row)
    db.execute(
        "INSERT INTO lecture_hand_mark (assignment, student, notebook, cell, answer, hand) VALUES (?, ?, ?, ?, ?, ?)",
        [assignment, row.student, *row.key, row.answer.exact or row.answer.rough, json.dumps(asdict(row.hand))],
    )


def change_answer(row: CellRow, answer: AnswerDigests) -> None:
    """Give a row a new answer. What was given to another answer is kept for the marker to see, and reopened."""
    if row.answer is None or (row.answer.exact or row.answer.rough) not in answer:
        row.hand = row.hand.about_another_answer()
    row.answer = answer


def keep_regrade(
    db: Connection, assignment: str, row: CellRow, answer: AnswerDigests, code: str, auto: float | None
) -> None:
    """Move a test's regrade to the test's new outcome, if the student's code is the same and so the master changed.

    A raise that the new automatic score ``auto`` overtakes is reopened, or it would now cost the student.
    """
    hand = row.hand
    was_overtaken = hand.rubric_change is RubricChange.OVERTAKEN
    if not hand.code or hand.code != code or row.answer == answer or (hand.reopened and not was_overtaken):
        return
    is_raise = was_overtaken or (row.auto or 0) <= (hand.score or 0)
    is_overtaken = is_raise and (hand.score or 0) < (auto or 0)
    row.hand = replace(hand, reopened=is_overtaken, rubric_change=RubricChange.OVERTAKEN if is_overtaken else None)
    row.answer = answer
    log(db, assignment, row)


def write_row(db: Connection, assignment: str, row: CellRow) -> None:
    """Store a cell's hand mark, and the answer that it is about."""
    assert row.answer
    hand = row.logged = row.hand
    db.execute(
        "UPDATE grade SET auto_score = ?, manual_score = ?, extra_credit = ?, needs_manual_grade = ? WHERE id = ?",
        [row.auto, hand.score, hand.extra, row.is_pending, row.grade_id],
    )
    db.execute("UPDATE comment SET manual_comment = ? WHERE id = ?", [hand.comment, row.comment_id])
    logged = None if hand == HandMark() else json.dumps(asdict(hand))
    db.execute(
        "REPLACE INTO lecture_answer VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [assignment, row.student, *row.key, *row.answer, row.awaits, logged],
    )


def follow_answers(db: Connection, assignment: str, rows: list[CellRow], author_of: dict[str, str]) -> None:
    """Give each author's answer the latest mark that it was given, in any attempt of any member of the group.

    A mark that is brought over is not logged again: it stays as old as it was, and leaves the group with its student.
    """
    latest: dict[tuple[str, CellKey], dict[str, tuple[int, str]]] = defaultdict(dict)
    for serial, student, notebook, cell, answer, hand in db.execute(
        "SELECT serial, student, notebook, cell, answer, hand FROM lecture_hand_mark WHERE assignment = ? ORDER BY 1",
        [assignment],
    ).fetchall():
        if student in author_of:
            latest[author_of[student], (notebook, cell)][answer] = serial, hand
    for row in rows:
        if row.answer is None or author_of.get(row.student) != row.student:
            continue
        by_answer = latest.get((row.student, row.key), {})
        given = [by_answer[digest] for digest in row.answer if digest in by_answer]
        hand = HandMark.from_json(max(given)[1]) if given else row.hand.about_another_answer()
        if hand.items and not hand.is_typed and (hand.items, hand.at) == (row.hand.items, row.hand.at):
            # It is the same mark, which has followed the items' points since it was logged.
            hand = replace(hand, score=row.hand.score, count=row.hand.count)
        if hand != row.hand:
            row.hand = hand
            write_row(db, assignment, row)
