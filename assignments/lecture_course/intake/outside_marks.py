"""Read marks.csv, which holds the marks for work that is no assignment, such as an exam."""

import re

from .. import CourseError
from ..store.course import Course
from ..store.tables import Table, amount, key, read_table
from .lms import plain
from .students.roster import Roster

FILE = "marks.csv"
HEADING = re.compile(r"(?P<title>.*?)(?:/\s*(?P<most>[\d.,]+))?", re.DOTALL)  # "notes", or "notes / 20"


def read_outside_marks(course: Course, roster: Roster, names: list[str]) -> dict[str, dict[str, float | None]]:
    """Return each student's share of the points, or None if excused, for each of these columns that has marks."""
    if not names:
        return {}
    if not (course.root / FILE).exists():
        raise CourseError(f"a category lists {names[0]}, which is no assignment, and there is no {FILE} to hold it.")
    table = read_table(course.root / FILE, plain.recognises, "a column of ids, such as `id`")
    lines = _lines_of_students(table, roster)
    columns = {name: _shares(table, name, lines) for name in names}
    return {name: shares for name, shares in columns.items() if shares}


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


def _column(table: Table, name: str) -> tuple[int, float]:
    """Return a column's position and what it is out of: 100, unless its heading says otherwise."""
    found = []
    for at, heading in enumerate(map(HEADING.fullmatch, table.header)):
        if heading and key(heading["title"]) == key(name):
            found.append((at, amount(heading["most"] or "") or 100))
    if not found:
        raise CourseError(f"a category lists {name}, which is neither an assignment nor a column of {FILE}.")
    if len(found) > 1:
        raise CourseError(f"{FILE} has {len(found)} columns called {name}. Rename or delete all but one.")
    return found[0]


def _shares(table: Table, name: str, lines: dict[str, int]) -> dict[str, float | None]:
    at, out_of = _column(table, name)
    shares: dict[str, float | None] = {}
    for student, line in lines.items():
        text = table.rows[line][at]
        mark, most = amount(text), 100 if text.endswith("%") else out_of
        if mark is not None and mark > most:
            raise CourseError(f"{FILE}, line {line}: {name} is out of {most:g}, but the mark is {text}.")
        if mark is not None:
            shares[student] = mark / most
        elif text.casefold() in ("ex", "excused"):
            shares[student] = None
        elif text:
            raise CourseError(f"{FILE}, line {line}: {text!r} under {name} is not a mark, EX or blank.")
    return shares
