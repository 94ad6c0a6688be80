"""Read the marks for work that is no assignment, such as an exam, from marks.csv and from the LMS's export."""

import re
from dataclasses import dataclass, field

from .. import CourseError, some
from ..store.course import Course
from ..store.tables import Table, amount, key, number, read_table
from .listed_marks import find_column, how_to_list
from .lms import plain
from .students.roster import Roster

FILE = "marks.csv"
HEADING = re.compile(r"(?P<title>.*?)(?:/\s*(?P<most>[\d.,]+))?", re.DOTALL)  # "notes", or "notes / 20"
ROUNDING = 0.001  # two shares that are this close are one mark, rounded in two ways


@dataclass
class OutsideMarks:
    """One item's marks, and where they came from."""

    shares: dict[str, float | None] = field(default_factory=dict)  # of the points, by student; None is excused
    sources: list[str] = field(default_factory=list)
    unread: str = ""  # why the LMS's column was passed over for marks.csv


def read_outside_marks(course: Course, roster: Roster, names: list[str]) -> dict[str, OutsideMarks]:
    """Return the marks of each of these items, from marks.csv, the LMS's gradebook export, or both."""
    table, lines = Table(FILE, [], {}), {}
    if names and (course.root / FILE).exists():
        table = read_table(course.root / FILE, plain.recognises, "a column of ids, such as `id`")
        lines = _lines_of_students(table, roster)
    return {name: _combined(course, roster, name, _shares(course, table, name, lines)) for name in names}


def _combined(course: Course, roster: Roster, name: str, typed: dict[str, float | None] | None) -> OutsideMarks:
    """Return an item's marks from both places. ``typed`` is its column of marks.csv, if it has one."""
    marks = OutsideMarks(typed or {}, [FILE] if typed else [])
    try:
        column = find_column(course, roster, name)
        listed = column.shares(roster) if column else {}
    except CourseError as error:
        if not typed:
            raise
        marks.unread = str(error)
        return marks
    if not column and typed is None:
        raise CourseError(
            f"a category lists {name}, which is neither an assignment nor a column of {FILE}."
            f" {how_to_list(course, roster, name)}"
        )
    differences = [
        f"{roster.label(student)} has {_percent(share)} and {_percent(listed[student])}"
        for student, share in marks.shares.items()
        if student in listed and _differ(share, listed[student])
    ]
    if differences:
        raise CourseError(
            f"the marks for {name} differ between {FILE} and {column} ({len(differences)}): {some(differences)}."
            f" Correct or clear them in {FILE}, or correct them in your LMS and run `lecture roster` on a new export."
        )
    if listed:
        marks.shares = listed | marks.shares
        marks.sources.append(str(column))
    return marks


def _differ(one: float | None, other: float | None) -> bool:
    if one is None or other is None:
        return one is not other
    return abs(one - other) > ROUNDING


def _percent(share: float | None) -> str:
    return "EX" if share is None else f"{number(100 * share)}%"


def _lines_of_students(table: Table, roster: Roster) -> dict[str, int]:
    lines: dict[str, int] = {}
    for person in plain.people(table):
        ids = [value for value in person.keys.values() if value]
        student = next(filter(None, map(roster.find, ids)), None)
        if student is None:
            raise CourseError(f"{FILE}, line {person.line}: {' '.join(ids)} is not on the roster.")
        if student in lines:
            raise CourseError(f"{FILE}, line {person.line}: {' '.join(ids)} is listed twice.")
        lines[student] = person.line
    return lines


def _column(table: Table, name: str) -> tuple[int, float | None] | None:
    """Return a column's position and what its heading says it is out of, or None if there is no such column."""
    found = []
    for at, heading in enumerate(map(HEADING.fullmatch, table.header)):
        if heading and key(heading["title"]) == key(name):
            found.append((at, amount(heading["most"] or "")))
    if len(found) > 1:
        raise CourseError(f"{FILE} has {len(found)} columns called {name}. Rename or delete all but one.")
    return found[0] if found else None


def _shares(course: Course, table: Table, name: str, lines: dict[str, int]) -> dict[str, float | None] | None:
    column = _column(table, name)
    if not column:
        return None
    at, out_of = column
    if not out_of and not (course.root / "quizzes" / name).is_dir():  # a quiz's marks may be points or percentages
        out_of = 100
    shares: dict[str, float | None] = {}
    for student, line in lines.items():
        text = table.rows[line][at]
        mark, most = amount(text), 100 if text.endswith("%") else out_of
        if mark is not None:
            if not most:
                raise CourseError(f"{FILE}: say in its heading what the quiz {name} is out of, as in `{name} / 40`.")
            if mark > most:
                raise CourseError(f"{FILE}, line {line}: {name} is out of {most:g}, but the mark is {text}.")
            shares[student] = mark / most
        elif text.casefold() in ("ex", "excused"):
            shares[student] = None
        elif text:
            raise CourseError(f"{FILE}, line {line}: {text!r} under {name} is not a mark, EX or blank.")
    return shares
