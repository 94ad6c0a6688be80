"""Read and write Canvas's files. Its file names carry no time, only a number that grows."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...store.tables import Table, as_csv, key, number
from .base import HOLDS, Column, Entry, Hold, Person, Sheet, System, Upload, people

NAMES = ["Student", "LastName", "FirstName"]
IDENTITY = [*NAMES, "ID", "SIS User ID", "SIS Login ID", "Integration ID", "Root Account", "Section"]
HEADING = re.compile(r"(.+) \(\d+\)")
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<owner>anon_[^\W_]{5})_(?P<file>\d+)_(?P<original>.+)")
AFTER_NAME = re.compile(r"(?=_(?P<late>(?:LATE|late)_)?(?P<owner>\d+)_(?P<file>\d+)_(?P<original>.+))")
SCALE = re.compile(r"[^\W\d_]|%")
REPEAT = re.compile(r"-\d+(?=\.\w+$)")  # Canvas numbers a name that is used again


class Canvas(System):
    name = "Canvas"
    excused = "EX"
    feedback_upload = "Re-Upload Submissions"
    file_key = "canvas"
    loose_names = True  # ann_1234_2_final.ipynb fits
    shares_group_marks = True
    imports_points = True
    late_policy = "Late Policy"

    def recognises(self, table: Table) -> bool:
        # A list made by hand may have a last name, a first name, an id and a section too.
        has_own_signs = table.column("SIS User ID", "SIS Login ID") is not None or any(_points_possible(table))
        has_name = table.has("Student") or (table.has("LastName", "FirstName") and has_own_signs)
        return has_name and table.has("ID", "Section")

    def read_export(self, table: Table) -> tuple[Sheet, list[Person]]:
        identity = [heading for heading in IDENTITY if table.has(heading)]
        columns = []
        for heading, points in zip(table.header, _points_possible(table)):
            found = HEADING.fullmatch(heading)
            if found:
                columns.append(Column.read(heading, found[1], points))
        name = ["Student", "FirstName", "LastName"]
        everyone = people(table, identity, name, number="SIS User ID", username="SIS Login ID", canvas="ID")
        students = [person for person in everyone if _is_student(person)]
        rows = [dict(zip(table.header, table.rows[student.line])) for student in students]
        for column in columns:
            cells = [row.get(column.heading, "") for row in rows]
            column.has_scale = any(SCALE.search(cell) and key(cell) not in HOLDS for cell in cells)
        return Sheet(identity, columns), students

    def hold(self, sheet: Sheet, column: Column, student: str) -> Hold | None:
        """Keep marks out of a column with a scale: Canvas would take any number above 0 for "complete"."""
        return super().hold(sheet, column, student) or (Hold.NOT_POINTS if column.has_scale else None)

    def uploads(self, paths: list[str], known: set[str]) -> Iterator[Upload]:
        by_owner = defaultdict(list)
        for path in paths:
            upload = _upload(path, known)
            if upload:
                by_owner[upload.owner].append(upload)
        for uploads in by_owner.values():
            _restore_names(uploads)
            yield from uploads

    def feedback_name(self, return_as: str, file: str) -> str:
        return f"{return_as}_{file}"

    def import_file(self, sheet: Sheet, columns: list[Column], entries: dict[str, list[Entry]]) -> str:
        header = [*sheet.identity, *(column.heading for column in columns)]
        blanks = ["" for _ in sheet.identity[1:]]
        possible = ["Points Possible", *blanks, *(number(column.points) for column in columns)]
        return as_csv([header, possible, *self.body(sheet, entries)])


def _upload(path: str, known: set[str]) -> Upload | None:
    """Parse a file's name, or return None if Canvas did not make it.

    A group's name and the student's own file name may both hold numbers, so the ids are found by the roster.
    """
    name = path.rpartition("/")[2]
    anonymous = ANONYMOUS.fullmatch(name)
    readings = [anonymous] if anonymous else list(AFTER_NAME.finditer(name))
    if not readings:
        return None
    flagged = [found for found in readings if found["late"]][:1]
    likely = flagged or [found for found in readings if found["owner"] in known] or readings[:1]
    found = likely[-1]
    upload = Upload(path, found["owner"], found["original"], late=bool(found["late"]), sequence=int(found["file"]))
    if anonymous:
        upload.return_as = f"{found['owner']}_{found['file']}"
    elif len(likely) > 1:  # the notebook must say which
        upload.owner = name[: found.end("owner")]
    else:
        upload.keys["canvas"] = found["owner"]
        # Canvas takes the first two numbers for the ids, so a group's name cannot stay.
        upload.return_as = f"feedback_{found['owner']}_{found['file']}"
    return upload


def _restore_names(uploads: list[Upload]) -> None:
    """Take Canvas's numbers off the files' names.

    Files that differ only in their numbers keep them, unless they are versions of one notebook.
    """
    by_plain_name = defaultdict(list)
    for upload in uploads:
        by_plain_name[REPEAT.sub("", upload.original)].append(upload)
    for name, alike in by_plain_name.items():
        are_versions = name.endswith((".ipynb", ".zip")) and any(upload.original == name for upload in alike)
        if len(alike) == 1 or are_versions:
            for upload in alike:
                upload.original = name


def _points_possible(table: Table) -> list[str]:
    for row in table.rows.values():
        if "pointspossible" in map(key, row):
            return row
    return ["" for _ in table.header]


def _is_student(person: Person) -> bool:
    """Return whether a row is a real student's.

    The rows of points and posting policies have no ID, and Student View's made-up student no number.
    """
    is_made_up = not person.keys["number"] and key(person.name) in ("studenttest", "teststudent")
    return bool(person.keys["canvas"]) and not is_made_up


SYSTEM = Canvas()
