"""Read and write Moodle's gradebook export and grading worksheets. Its file names carry no time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from ... import CourseError
from ...store.clock import all_as_stored
from ...store.tables import Table, amount, as_csv, key
from . import worksheet_status
from .base import Column, Entry, Hold, Person, Sheet, System, Upload, own_sheet, people, tails

# The default group has no id.
FILE = re.compile(r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_file(?:_?/|_)(?P<original>.+)")
PARTICIPANT = re.compile(r"[^\W\d]\D+\d+")  # "Participant 12", "Teilnehmer/in12"
HEADING = re.compile(r"(?!.* total \()(?:Assignment: )?(.+) \(Real\)", re.IGNORECASE)
TRANSLATED_HEADING = re.compile(r"[^:]+: ?(.+) \([^()]+\)")
TIME = re.compile(r"-|(?=.*\d{4})(?=.*\d ?[:.h時时] ?\d\d).{,80}")
FEWEST_COLUMNS = 8  # of a worksheet

# English, German, French, Spanish, Italian, Portuguese, Dutch and Japanese.
FIRST_NAME = ["First name", "Vorname", "Prénom", "Nombre", "Nome", "Voornaam", "名"]
LAST_NAME = [
    *("Last name", "Surname", "Nachname", "Nom de famille", "Nom", "Apellido(s)", "Cognome", "Sobrenome"),
    *("Achternaam", "姓"),
]
NUMBER = [
    *("ID number", "ID-Nummer", "Numéro d'identification", "Número de ID", "Codice identificativo"),
    *("Número de identificação", "IDナンバー"),
]
USERNAME = ["Username", "Anmeldename", "Nom d'utilisateur", "Nombre de usuario", "Gebruikersnaam", "ユーザ名"]
EMAIL = ["Email address", "E-Mail-Adresse"]  # in other languages, it is the column that holds addresses
ANONYMOUS = ["participant", "teilnehmerin", "participante", "partecipante", "deelnemer", "参加者"]


class Moodle(System):
    name = "Moodle"
    feedback_upload = "Upload multiple feedback files in a zip"
    takes_extra_credit = False
    quiz_prefix = "Quiz: "

    def recognises(self, table: Table) -> bool:
        is_gradebook = table.has(_heading(table, FIRST_NAME), _heading(table, NUMBER), _email_heading(table))
        return is_gradebook or _grade_column(table) is not None

    def read_export(self, table: Table) -> tuple[Sheet, list[Person]]:
        grade = _grade_column(table)
        return _read_gradebook(table) if grade is None else _read_worksheet(table, grade)

    def uploads(self, paths: list[str], known: set[str]) -> Iterator[Upload]:
        for path in paths:
            found = next(filter(None, map(FILE.fullmatch, tails(path))), None)
            if not found:
                continue
            name, number = found["name"], found["id"] or ""
            upload = Upload(path, number or name, found["original"], participant=number)
            if key(name) not in ANONYMOUS:
                upload.name = name
            if number:
                upload.return_as = _folder(name, number)
            yield upload

    def return_without_upload(self, sheet: Sheet, student: str) -> str:
        numbers = [number for number, holder in sheet.participants.items() if holder == student]
        return _folder("Participant", numbers[-1]) if numbers else ""

    def sheet_for(self, sheets: list[Sheet], participants: dict[str, list[str]]) -> Sheet:
        """Return the assignment's own worksheet, or else the gradebook export."""
        (assignment, numbers), *others = participants.items()
        own = None if others else own_sheet(sheets, numbers)
        gradebooks = [sheet for sheet in sheets if not sheet.participants]
        if own or gradebooks or not sheets:
            return super().sheet_for([own] if own else gradebooks, participants)
        if others:
            raise CourseError(
                "a Moodle worksheet holds one assignment. Name it: `lecture export ASSIGNMENT --to moodle`."
            )
        if len(sheets) > 1 or any(number.isdigit() for number in numbers):
            raise CourseError(f"first run `lecture roster` on the grading worksheet of {assignment}.")
        return sheets[0]

    def hold(self, sheet: Sheet, column: Column, student: str) -> Hold | None:
        if sheet.participants and "scale" in map(key, sheet.identity):
            return Hold.NOT_POINTS
        if sheet.participants and worksheet_status.is_locked(sheet, student):
            return Hold.LOCKED
        return super().hold(sheet, column, student)

    def is_draft(self, sheet: Sheet, student: str) -> bool:
        return bool(sheet.participants) and worksheet_status.is_draft(sheet, student)

    def extensions(self, sheet: Sheet) -> dict[str, str]:
        return worksheet_status.extensions(sheet)

    def import_file(self, sheet: Sheet, columns: list[Column], entries: dict[str, list[Entry]]) -> str:
        if not sheet.participants:
            return as_csv([[*sheet.identity, *(column.heading for column in columns)], *self.body(sheet, entries)])
        return _filled_worksheet(sheet, {student: self.cell(entry) for student, (entry,) in entries.items()})


def _folder(name: str, participant: str) -> str:
    """Return the name of a participant's feedback folder. Moodle takes what follows the first underscore for the id."""
    return f"{name.replace('_', ' ')}_{participant}_assignsubmission_file_"


def _filled_worksheet(sheet: Sheet, marks: dict[str, str]) -> str:
    """Return the worksheet with the marks filled in.

    The comments are left out, since they would replace newer ones. Moodle skips a mark that is dated before its own.
    """
    cells = [[row.get(heading, "") for heading in sheet.identity] for row in sheet.rows.values()]
    grade = sheet.columns[0].heading
    times = _time_columns(Table("", sheet.identity, dict(enumerate(cells))), sheet.identity.index(grade))
    if not times:
        raise CourseError(
            'Moodle needs the column "Last modified (grade)". Run `lecture roster` on the worksheet as Moodle gave it.'
        )
    who = [heading for heading in sheet.identity if key(heading) in ("identifier", "fullname")]
    who = who or [heading for heading in sheet.identity[:2] if heading != grade]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    rows = [[*(sheet.rows[student].get(heading, "") for heading in who), mark, now] for student, mark in marks.items()]
    return as_csv([[*who, grade, sheet.identity[times[1]]], *rows])


def _heading(table: Table, translations: list[str]) -> str:
    """Return a heading as the table writes it, or in English if it has none of the translations."""
    at = table.column(*translations)
    return translations[0] if at is None else table.header[at]


def _email_heading(table: Table) -> str:
    if table.column(*EMAIL) is None:
        for row in table.rows.values():
            for heading, cell in zip(table.header, row):
                if re.fullmatch(r"\S+@\S+", cell) and key(heading) not in ("email", *map(key, USERNAME)):
                    return heading
    return _heading(table, EMAIL)


def _grade_column(table: Table) -> int | None:
    """Find the worksheet's column for the grade.

    In another language, it is before the maximum, which is the same for all.
    """
    if table.has("Identifier", "Grade"):
        return table.column("Grade")
    rows = [row for row in table.rows.values() if PARTICIPANT.fullmatch(row[0])]
    headings = [heading for heading in table.header[:FEWEST_COLUMNS] if heading[:1].isalpha()]
    if not rows or len(headings) < FEWEST_COLUMNS:
        return None
    for at in reversed(range(3, len(table.header))):
        if len({row[at] for row in rows}) == 1 and amount(rows[0][at]) and _time_columns(table, at):
            return at - 1
    return None


def _time_columns(table: Table, grade: int) -> tuple[int, int] | None:
    """Find the columns for when the work and its mark last changed.

    In another language, they are the first two columns of times after the grade.
    """
    submitted, marked = table.column("Last modified (submission)"), table.column("Last modified (grade)")
    if submitted is not None and marked is not None:
        return submitted, marked
    rows = [row for row in table.rows.values() if PARTICIPANT.fullmatch(row[0])]
    later = range(grade + 1, len(table.header))
    found = [at for at in later if re.search("[(（]", table.header[at])]
    if len(found) != 2:
        found = [at for at in later if all(TIME.fullmatch(row[at]) for row in rows)]
    return (found[0], found[1]) if len(found) > 1 else None


def _people(table: Table, identity: list[str], name: list[str]) -> list[Person]:
    number, username = _heading(table, NUMBER), _heading(table, USERNAME)
    return people(table, identity, name, number=number, username=username, email=_email_heading(table))


def _read_gradebook(table: Table) -> tuple[Sheet, list[Person]]:
    name = [_heading(table, FIRST_NAME), _heading(table, LAST_NAME)]
    identity = [*name, _heading(table, NUMBER), _email_heading(table)]
    pattern = HEADING if table.has("First name") else TRANSLATED_HEADING
    columns: dict[str, Column] = {}
    for found in filter(None, map(pattern.fullmatch, table.header)):
        # An item's points come before its percentage, letter and feedback.
        columns.setdefault(found[0].rpartition("(")[0], Column(found[0], found[1], None))
    return Sheet(identity, list(columns.values())), _people(table, identity, name)


def _read_worksheet(table: Table, grade: int) -> tuple[Sheet, list[Person]]:
    everyone = _people(table, table.header, ["Full name" if table.has("Full name") else table.header[1]])
    times = _time_columns(table, grade)
    handed_in = {line: row[times[0]] for line, row in table.rows.items() if times and row[times[0]] not in ("", "-")}
    stored, identifier = all_as_stored(handed_in), table.getter("Identifier", table.header[0])
    for person in everyone:
        person.participant = re.sub(r"\D", "", identifier(table.rows[person.line]))
        person.time = stored.get(person.line, "")
    maximum = table.getter("Maximum grade", *table.header[grade + 1 : grade + 2])
    points = next((maximum(table.rows[person.line]) for person in everyone if person.participant), "")
    return Sheet(table.header, [Column.read(table.header[grade], "", points)]), everyone


SYSTEM = Moodle()
