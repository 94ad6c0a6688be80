"""Read and write Brightspace's files.

Its file names carry a name, a time without a zone, and an id that its gradebook export lacks.
"""

import re
from collections.abc import Iterator
from datetime import datetime

from ...store.clock import read_time
from ...store.tables import Table, as_csv, trimmed_amount
from .base import Column, Entry, Person, Sheet, System, Upload, people, tails

HEADING = re.compile(r"(.+) Points Grade(?: <.*?MaxPoints:([^\s>]+).*>)?", re.IGNORECASE)
FILE = re.compile(
    r"(?P<folder>(?P<id>\d+)-\d+ - (?P<name>[^/]+?) ?- (?P<when>(?:(?!- )[^/])*?\d{4}[^/]*?))"
    r"(?P<separator> - |/)(?P<original>.+)"
)
# A file's name cannot hold a colon, so 1:05 PM comes as "105 PM" or "1_05 PM".
TIME_OF_DAY = re.compile(r"(?P<date>.*\d{4}.*\s\D*)(?P<hour>\d\d?)(?:[_.]| ?h ?)?(?P<minute>\d\d)(?P<half>\D*)")


class Brightspace(System):
    name = "Brightspace"
    feedback_upload = "Add Feedback Files"
    takes_extra_credit = False

    def recognises(self, table: Table) -> bool:
        return table.has("OrgDefinedId") or table.has("Username", "End-of-Line Indicator")

    def read_export(self, table: Table) -> tuple[Sheet, list[Person]]:
        identity = [heading for heading in ("OrgDefinedId", "Username") if table.has(heading)]  # it imports no names
        headings = [found for found in map(HEADING.fullmatch, table.header) if found]
        columns = [Column.read(found[0], found[1], found[2] or "", trimmed_amount) for found in headings]
        name = ["First Name", "Last Name"]
        everyone = people(table, identity, name, number="OrgDefinedId", username="Username", email="Email")
        return Sheet(identity, columns), everyone

    def uploads(self, paths: list[str], known: set[str]) -> Iterator[Upload]:
        for path in paths:
            found = next(filter(None, map(FILE.fullmatch, tails(path))), None)
            if not found:
                continue
            upload = Upload(path, found["id"], found["original"], name=found["name"], return_as=found["folder"])
            if found["separator"] != "/":
                upload.return_as += found["separator"]
            upload.time = _time(found["when"])
            if not upload.time:  # then two attempts stay side by side, and the grader asks which counts
                upload.unread_time = found["when"]
                upload.original = f"{found['when']} - {found['original']}"
            first, _, rest = found["name"].partition(" ")
            is_number = rest.startswith("- ") and re.fullmatch(r"[A-Za-z]?\d{3,}", first)
            if is_number or (first.islower() and first.casefold() in known and " " in rest):
                upload.keys["username"] = first
            yield upload

    def feedback_name(self, return_as: str, file: str) -> str:
        """Return a feedback file's path in the zip, which is in a folder only if the download had folders."""
        return return_as + file if return_as.endswith(" - ") else super().feedback_name(return_as, file)

    def import_file(self, sheet: Sheet, columns: list[Column], entries: dict[str, list[Entry]]) -> str:
        header = [*sheet.identity, *map(_heading, columns), "End-of-Line Indicator"]
        return as_csv([header, *([*row, "#"] for row in self.body(sheet, entries))])


def _heading(column: Column) -> str:
    return column.heading if HEADING.fullmatch(column.heading) else f"{column.title} Points Grade"


def _time(text: str) -> datetime | None:
    found = TIME_OF_DAY.fullmatch(text)
    return read_time(found.expand(r"\g<date>\g<hour>:\g<minute>\g<half>")) if found else None


SYSTEM = Brightspace()
