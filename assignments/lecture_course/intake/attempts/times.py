"""Find when each attempt came in, from the instructor's table, its name in the download, or the LMS's class list."""

import contextlib
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto
from pathlib import Path

from ... import CourseError
from ...store.clock import all_as_stored, from_stored
from ...store.settings import Settings
from ...store.tables import Table, read_table
from ..lms import SYSTEMS, plain
from ..lms.base import own_sheet
from ..students.roster import Roster
from .index import Attempt, Index

TIME_HEADINGS = [
    "submitted at",
    "last modified (submission)",
    "submission time",
    "submission date",
    "date submitted",
    "submitted",
    "handed in",
    "timestamp",
    "time",
    "date",
]
SYSTEM_ID_HEADINGS = ["sis user id", "sis login id", "user id", "canvas user id", "orgdefinedid"]


class UnknownTimeReason(StrEnum):
    """Why the time of an attempt or an extension is not known."""

    LATE = auto()  # the system says so, and not by how much
    UNREADABLE = auto()
    OTHER_UPLOAD = auto()  # the class list was not saved with the download
    EARLIER_UPLOAD = auto()  # the instructor's table seems older than the download
    NOT_NAMED = auto()  # the file is not named in the system's way
    OUTSIDE = auto()  # it came in a plain folder, such as one of emails, and other work came through a system
    EXTENSION = auto()  # the class list gives an extension, and its date cannot be read


@dataclass(frozen=True)
class UnknownTime:
    """A time that is not known, with the reason."""

    why: UnknownTimeReason
    text: str = ""


def time_of(attempt: Attempt, listed_now: str | None, settings: Settings) -> datetime | UnknownTime | None:
    """Return when an attempt came in, in UTC, or why that is unknown.

    ``listed_now`` is what the class list says of this attempt, if it gives times at all.
    """
    if attempt.told:
        return _in_utc(attempt.told, settings)
    if attempt.time:
        return attempt.handed_in(settings.zone)
    if attempt.is_stray:
        return UnknownTime(UnknownTimeReason.NOT_NAMED)
    if listed_now is not None:
        if not attempt.listed or attempt.listed != listed_now:
            return UnknownTime(UnknownTimeReason.OTHER_UPLOAD)
        return _in_utc(attempt.listed, settings)
    return UnknownTime(UnknownTimeReason.LATE) if attempt.late else None


def is_told_of_earlier(attempt: Attempt, attempts: list[Attempt], is_on_time: bool) -> bool:
    """Whether the table's time for it is one that an earlier upload has, or that only an earlier upload could have."""
    if not attempt.told:
        return False
    for earlier in attempts[: attempts.index(attempt)]:
        if attempt.sequence and earlier.sequence >= attempt.sequence:  # by the system's numbers, it is not earlier
            continue
        if earlier.told == attempt.told or (is_on_time and attempt.late and not earlier.late):
            return True
    return False


def _in_utc(stored: str, settings: Settings) -> datetime | UnknownTime:
    time = from_stored(stored)
    if time:
        with contextlib.suppress(CourseError):  # the course has no clock, or it was changing then
            return settings.in_utc(time)
    return UnknownTime(UnknownTimeReason.UNREADABLE, stored)


def listed_times(index: Index, roster: Roster) -> dict[str, str] | None:
    """Return each student's time in this assignment's own class list, or None if no such list gives times."""
    sheet = own_sheet(roster.sheets, index.participants)
    return sheet.times if sheet and sheet.times else None


def listed_extensions(index: Index, roster: Roster, settings: Settings) -> dict[str, datetime]:
    """Return the extensions in this assignment's own class list, by student and in UTC."""
    listed = _extensions(index, roster, settings)
    return {student: until for student, until in listed.items() if isinstance(until, datetime)}


def unread_extensions(index: Index, roster: Roster, settings: Settings) -> dict[str, UnknownTime]:
    """Return the extensions in this assignment's own class list whose dates cannot be read, by student."""
    listed = _extensions(index, roster, settings)
    return {
        s: UnknownTime(UnknownTimeReason.EXTENSION, t.text) for s, t in listed.items() if isinstance(t, UnknownTime)
    }


def _extensions(index: Index, roster: Roster, settings: Settings) -> dict[str, datetime | UnknownTime]:
    sheet = own_sheet(roster.sheets, index.participants)
    written = SYSTEMS[sheet.system].extensions(sheet) if sheet else {}
    return {student: _in_utc(stored, settings) for student, stored in all_as_stored(written).items()}


def follow_listed_times(index: Index, roster: Roster) -> bool:
    """Tie each listed time to the latest attempt, unless an earlier one has it. Returns whether any was new."""
    changed = False
    for student, time in (listed_times(index, roster) or {}).items():
        attempts = index.attempts.get(student)
        if attempts and not from_stored(index.latest(student).listed) and all(a.listed != time for a in attempts):
            index.latest(student).listed, changed = time, True
    return changed


def read_times(path: Path, roster: Roster) -> dict[str, str]:
    """Return each student's latest time in a table of ids and times."""
    table = read_table(path, _has_times, "a column of ids and one of times, such as `id` and `submitted at`")
    when = table.getter(*TIME_HEADINGS)
    times: dict[str, str] = {}
    getters = [*(table.getter(*headings) for headings in plain.KEYS.values()), *map(table.getter, SYSTEM_ID_HEADINGS)]
    written = {line: when(row) for line, row in table.rows.items() if when(row).strip("-")}
    for line, time in all_as_stored(written).items():
        row = table.rows[line]
        if from_stored(time) is None:
            raise CourseError(
                f"{path.name}, line {line}: {when(row)!r} is not one date and time. Write it like 2027-02-03 23:59."
            )
        student = _student(roster, [get(row) for get in getters], f"{path.name}, line {line}")
        times[student] = max(time, times.get(student, ""))
    return times


def tell_times(index: Index, collected: dict[str, Attempt], times: dict[str, str]) -> list[str]:
    """Give each student's latest attempt its time. Returns those who have no attempt.

    Where the download has no order of its own, that is the one just ``collected``, unless the time is a later one's.
    """
    for student, time in times.items():
        if not index.attempts.get(student):
            continue
        latest = index.latest(student)
        attempt = collected.get(student, latest)
        if attempt.has_order or latest.told == time:
            attempt = latest
        attempt.told = time
    return [student for student in times if not index.attempts.get(student)]


def _has_times(table: Table) -> bool:
    has_ids = plain.recognises(table) or table.column(*SYSTEM_ID_HEADINGS) is not None
    return has_ids and table.column(*TIME_HEADINGS) is not None


def _student(roster: Roster, ids: list[str], where: str) -> str:
    ids = [text.removeprefix("#") for text in ids if text]
    found = {roster.find(text) for text in ids} - {None}
    found = found or {student for text in ids for system in SYSTEMS for student in roster.with_key(system, text)}
    if len(found) != 1:
        raise CourseError(f"{where}: {' '.join(ids) or 'this row'} is not one student of the roster.")
    return str(found.pop())
