"""Add and update students, from a class list or a system's gradebook export. Nobody is ever removed."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ... import CourseError
from ...store import files
from ...store.course import Course
from ...store.tables import Table, key, read_table
from ..lms import SYSTEMS, plain
from ..lms.base import PUBLIC_KEYS, Person, Sheet, cells_in, holds_in
from .roster import Roster, Student, folded, unpadded

SPOILT_BY_A_SPREADSHEET = re.compile(r"\d([.,]\d+)?E\+\d+|\d+\.0+", re.IGNORECASE)
NO_FOLDERS_NAME = re.compile(r'[/\\:*?"<>|\x00-\x1f]|^\.|.{101}')


@dataclass
class Enrolment:
    """What reading a class list changed in the roster."""

    system: str  # empty for a plain list
    listed: set[str]
    new: set[str]
    absent: set[str]  # on the roster, though not in the file


def enrol(roster: Roster, file: Path) -> Enrolment:
    """Add and update the students of a class list, in memory only."""
    table = read_table(file, _is_class_list, "a column of ids, such as `id`, `student number`, `username` or `email`")
    system = _system_of(table)
    sheet, people = SYSTEMS[system].read_export(table) if system else (None, plain.people(table))
    people = [person for person in people if key(person.name + "".join(person.keys.values())) not in ("", "total")]
    if not people:
        raise CourseError(f"{file.name} has a header but no students.")

    before = set(roster.students)
    listed = _identify_all(roster, people, file.name)
    for student, person in listed.items():
        _update(roster.students.setdefault(student, Student()), person)
    if sheet:
        sheet.system = system
        sheet.rows = {student: person.row for student, person in listed.items()}
        sheet.participants = {person.participant: student for student, person in listed.items() if person.participant}
        sheet.times = {student: person.time for student, person in listed.items() if person.time}
        if sheet.columns:
            sheet.holds = {student: holds_in(table, person.line, sheet.columns) for student, person in listed.items()}
        if sheet.columns and not sheet.participants:
            sheet.cells = {student: cells_in(table, person.line, sheet.columns) for student, person in listed.items()}
            sheet.file, headings = file.name, Counter(table.header)
            for column in sheet.columns:
                column.is_repeated = headings[column.heading] > 1
        _keep(roster, sheet)
    roster.sources = sorted({*roster.sources, files.digest(file)})
    return Enrolment(system, set(listed), listed.keys() - before, before - listed.keys())


def name_in_gradebook(course: Course, roster: Roster) -> None:
    """Copy the students' names to the gradebook, so that the formgrader shows them.

    It writes them into its pages as they are, so they lose any markup.
    """
    if not course.gradebook.path.exists():
        from ...assignment.generation import create_gradebook  # nbgrader takes most of a second to import

        create_gradebook(course)
    rows = []
    for student, details in roster.students.items():
        name = _without_markup(details.name)
        if ", " in name:
            last, _, first = name.partition(", ")
        else:
            first, _, last = name.rpartition(" ")
        rows.append((student, first, last, _without_markup(details.keys.get("email", ""))))
    course.gradebook.name_students(rows)


def _without_markup(text: str) -> str:
    return re.sub(r'[<>"\\]', "", text).replace("'", "’")


def _system_of(table: Table) -> str:
    return next((name for name, system in SYSTEMS.items() if system.recognises(table)), "")


def _is_class_list(table: Table) -> bool:
    return plain.recognises(table) or bool(_system_of(table))


def _identify_all(roster: Roster, people: list[Person], file: str) -> dict[str, Person]:
    emails = Counter(person.keys.get("email") for person in people)
    by_id: dict[str, tuple[str, Person]] = {}
    for person in people:
        if emails[person.keys.get("email")] > 1 and (person.keys.get("number") or person.keys.get("username")):
            person.keys.pop("email", None)  # a placeholder, which identifies nobody
        student = _identify(roster, person, f"{file}, line {person.line}")
        _, first = by_id.setdefault(student.casefold(), (student, person))
        if folded(first.name) != folded(person.name):
            raise CourseError(f"{file}: lines {first.line} and {person.line} give two people the id {student}.")
    return dict(by_id.values())


def _ids(person: Person) -> dict[str, str]:
    """Return a person's ids in order of preference: a new student's id is the first."""
    return {kind: person.keys[kind] for kind in [*PUBLIC_KEYS, *person.keys] if person.keys.get(kind)}


def _identify(roster: Roster, person: Person, where: str) -> str:
    """Return the id of the student that the roster has already, or else a new one."""
    ids = _ids(person)
    for value in ids.values():
        if SPOILT_BY_A_SPREADSHEET.fullmatch(value):
            raise CourseError(f"{where}: a spreadsheet has turned an id into {value}. Keep that column as text.")
    matches = sorted(_matches(roster, person, ids))
    if len(matches) > 1:
        raise CourseError(f"{where}: {person.name or 'this'} could be {' or '.join(map(roster.label, matches))}.")
    if not matches and not ids:
        raise CourseError(f"{where}: {person.name or 'this row'} has no id.")
    student = [*matches, *ids.values()][0]
    if NO_FOLDERS_NAME.search(student):
        raise CourseError(f"{where}: the id {student!r} cannot be the name of a folder.")
    return student


def _matches(roster: Roster, person: Person, ids: dict[str, str]) -> set[str]:
    exact = {student for kind, value in ids.items() for student in roster.with_key(kind, value)}
    if exact:
        return exact
    likely = set()  # under another kind of key, or without its zeros: then the name must not disagree
    for kind, value in ids.items():
        student = roster.find(value) if kind in PUBLIC_KEYS else None
        if student and (student in ids.values() or folded(roster.students[student].name) in ("", folded(person.name))):
            likely.add(student)
    if likely or not person.participant:
        return likely
    # One assignment's list may share nothing with the roster but the name.
    return {student for student in roster.named(person.name) if not ids.keys() & roster.students[student].keys.keys()}


def _update(student: Student, person: Person) -> None:
    known, typed = student.keys.get("number", ""), person.keys.get("number", "")
    if len(known) > len(typed) > 0 and unpadded(known) == unpadded(typed):  # a spreadsheet dropped the zeros
        person.keys["number"] = known
        holders = [heading for heading, cell in person.row.items() if cell == typed]
        if holders:  # a system's own id may happen to be the same, and comes first
            person.row[holders[-1]] = known
    name = unicodedata.normalize("NFC", " ".join(person.name.split())) or student.name
    if folded(student.name) not in ("", folded(name), *map(folded, student.former_names)):
        student.former_names.append(student.name)
    student.name = name
    student.keys |= _ids(person)


def _cells_that_stand(old: Sheet, new: Sheet) -> dict[str, dict[str, str]]:
    """Return an older export's cells, which may be another section's, in the columns whose points have not changed."""
    points = {column.heading: column.points for column in new.columns if not column.is_repeated}
    same = {c.heading for c in old.columns if not c.is_repeated and (c.heading, c.points) in points.items()}
    return {
        student: {heading: cell for heading, cell in cells.items() if heading in same}
        for student, cells in (old.cells or {}).items()
    }


def _keep(roster: Roster, sheet: Sheet) -> None:
    """Store a sheet in the roster, in place of an older one.

    There is one for each LMS, and one for each assignment's own list.
    """
    for old in [old for old in roster.sheets if old.system == sheet.system]:
        both_whole = not old.participants and not sheet.participants
        if both_whole or old.participants.keys() & sheet.participants.keys():
            sheet.times |= {student: time for student, time in old.times.items() if student not in sheet.rows}
            sheet.rows = old.rows | sheet.rows
            sheet.participants = old.participants | sheet.participants
            sheet.holds = (old.holds or {}) | sheet.holds if sheet.holds else old.holds
            sheet.cells = _cells_that_stand(old, sheet) | sheet.cells if sheet.cells else old.cells
            sheet.file = sheet.file or old.file
            sheet.columns = sheet.columns or old.columns
            roster.sheets.remove(old)
    roster.sheets.append(sheet)
