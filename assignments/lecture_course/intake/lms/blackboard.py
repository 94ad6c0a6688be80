"""Read and write Blackboard's files. Its file names carry a time, without a zone."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from ...grading.submission.find import RECEIPT
from ...store.tables import Table, as_csv, trimmed_amount
from .base import Column, Entry, Hold, Person, Sheet, System, Upload, people

IDENTITY = ["Last Name", "First Name", "Username", "Student ID"]
HEADING = re.compile(
    r"(.+?)\s*(?:\[Total Pts: (?:up to )?(\d[\d.,\s]*\d(?![^\s\]])|[^\s\]]+)[^]]*\]\s*)?\|\d+", re.IGNORECASE
)
FILE = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<original>.+)|\.txt)")


class Blackboard(System):
    name = "Blackboard"

    def recognises(self, table: Table) -> bool:
        has_marks = any(HEADING.fullmatch(heading) for heading in table.header)
        return table.has("Username") and (has_marks or table.has("Last Access") or table.has("Availability"))

    def read_export(self, table: Table) -> tuple[Sheet, list[Person]]:
        identity = [heading for heading in IDENTITY if table.has(heading)]
        headings = [found for found in map(HEADING.fullmatch, table.header) if found]
        columns = [Column.read(found[0], found[1], found[2] or "", trimmed_amount) for found in headings]
        everyone = people(table, identity, ["First Name", "Last Name"], number="Student ID", username="Username")
        students = [person for person in everyone if not person.keys["username"].endswith("_previewuser")]
        return Sheet(identity, columns), students

    def uploads(self, paths: list[str], known: set[str]) -> Iterator[Upload]:
        names = {path: FILE.fullmatch(path.rpartition("/")[2]) for path in paths}
        prefix = _title_prefix({found["who"] for found in names.values() if found}, known)
        for path, found in names.items():
            if found:
                username = found["who"].removeprefix(prefix)
                upload = Upload(path, username, found["original"] or RECEIPT, {"username": username})
                try:
                    upload.time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
                except ValueError:
                    upload.unread_time = found["time"]
                yield upload

    def hold(self, sheet: Sheet, column: Column, student: str) -> Hold | None:
        if re.search(r"Percentage\]\s*\|\d+$", column.heading, re.IGNORECASE):
            return Hold.NOT_POINTS
        return super().hold(sheet, column, student)

    def shows_points(self, column: Column) -> bool:
        return not re.search(r"(Percentage|Letter|Complete/Incomplete)\]\s*\|\d+$", column.heading, re.IGNORECASE)

    def import_file(self, sheet: Sheet, columns: list[Column], entries: dict[str, list[Entry]]) -> str:
        header = [*sheet.identity, *(column.heading for column in columns)]
        return as_csv([header, *self.body(sheet, entries)], quote_all=True)


def _title_prefix(names: set[str], usernames: set[str]) -> str:
    """Return the assignment's title, as what most file names begin with.

    Both the title and a username may hold underscores.
    """
    prefixes: Counter[str] = Counter()
    for name in names:
        for underscore in re.finditer("_", name):
            if name[underscore.end() :].casefold() in usernames:
                prefixes[name[: underscore.end()]] += 1
    counts = sorted(prefixes.values(), reverse=True)
    if not counts or counts[:1] == counts[1:2]:
        return ""
    return prefixes.most_common(1)[0][0]


SYSTEM = Blackboard()
