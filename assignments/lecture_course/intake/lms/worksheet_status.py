"""Read what a Moodle worksheet says of each student: an extension, a draft, or a mark that is locked."""

import re
from collections import Counter

from ...store.clock import CLOCK
from ...store.tables import Table, key
from .base import Sheet

STATUS = ["Status", "Statut", "Estado", "Estatus", "Stato", "ステータス"]
NO = ["no", "nein", "non", "não", "nee", "いいえ", "нет", "nej", "nei", "nie", "ne", "ei", "否"]
DRAFT = re.compile(r"Draft\b.*|\D+[(（]\D+[)）]")  # in other languages too, "not submitted" follows in brackets
LABEL = re.compile(r"\D*[:：]|\D*")  # the words before an extension's date


def extensions(sheet: Sheet) -> dict[str, str]:
    """Return the deadlines of students who have their own, as Moodle wrote them."""
    found = _overridden_due_dates(sheet)
    for student in sheet.rows:
        for part in _status(sheet, student):
            if key(part).startswith("extension") or (CLOCK.search(part) and re.search(r"\d{4}", part)):
                found[student] = LABEL.sub("", part, count=1).strip() or part
    return found


def is_draft(sheet: Sheet, student: str) -> bool:
    """Return whether the student uploaded work and never submitted it."""
    return any(DRAFT.fullmatch(part) for part in _status(sheet, student))


def is_locked(sheet: Sheet, student: str) -> bool:
    """Return whether "Grade can be changed" is No. In any language, that column follows the maximum."""
    at = _header(sheet).column("Grade can be changed")
    if at is None:
        at = _grade_column(sheet) + 2
    return any(key(sheet.rows[student].get(heading, "")) in NO for heading in sheet.identity[at : at + 1])


def _overridden_due_dates(sheet: Sheet) -> dict[str, str]:
    """Return the due dates that differ from the class's. The column is there if anyone has an override."""
    at = _header(sheet).column("Due date")
    if at is None:
        return {}
    dates = {student: row.get(sheet.identity[at], "") for student, row in sheet.rows.items()}
    ((usual, _),) = Counter(dates.values()).most_common(1)
    return {student: date for student, date in dates.items() if date not in (usual, "", "-")}


def _status(sheet: Sheet, student: str) -> list[str]:
    """Return the parts of the student's status. Under an unknown heading, it lies between their name and grade."""
    at = _header(sheet).column(*STATUS)
    headings = sheet.identity[2 : _grade_column(sheet)] if at is None else [sheet.identity[at]]
    row = sheet.rows.get(student, {})
    return [part.strip() for heading in headings for part in row.get(heading, "").split(" - ")]


def _header(sheet: Sheet) -> Table:
    return Table("", sheet.identity, {})


def _grade_column(sheet: Sheet) -> int:
    return sheet.identity.index(sheet.columns[0].heading)
