"""Work out how late a submission is, and what that costs."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo


@dataclass(frozen=True)
class EarlyExtension:
    """Work is late, and its extension ends before the due date, so that is surely mistyped."""

    until: datetime


@dataclass(frozen=True)
class UnknownSlipDays:
    """Work is late, and how late an earlier assignment was is not settled."""


def group_deadlines(extensions: dict[str, datetime], author_of: dict[str, str]) -> dict[str, datetime]:
    """Return each group's extended deadline, by author.

    One member's extension is the whole group's, and the longest counts.
    """
    deadlines: dict[str, datetime] = {}
    for student, until in extensions.items():
        author = author_of.get(student, student)
        deadlines[author] = max(until, deadlines.get(author, until))
    return deadlines


def days_after(time: datetime, days: int, zone: tzinfo) -> datetime:
    """Return the same time of day, so many days later on the course's calendar.

    If the clocks change at that time, the later of its two readings counts.
    """
    if not days:
        return time
    local = time.astimezone(zone) + timedelta(days=days)
    return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))


def days_late(handed_in: datetime, deadline: datetime, zone: tzinfo, grace: timedelta = timedelta(0)) -> int:
    """Return how many days late the work is on the course's calendar, rounding a part of a day up.

    A due minute includes its seconds. The grace period follows the deadline, and the end of each late day too.
    """
    handed_in = handed_in.astimezone(UTC) - grace
    if deadline.second == 0:
        deadline += timedelta(minutes=1, microseconds=-1)
    if handed_in <= deadline:
        return 0
    then, due = handed_in.astimezone(zone), deadline.astimezone(zone)
    days = (then.date() - due.date()).days
    if then.time() > due.time():
        days += 1
    return max(days, 1)


def penalty(mark: float, days: int, percent_per_day: float) -> float:
    """Return the points that lateness takes off a mark, which are never more than the mark."""
    return max(mark, 0) * min(days * percent_per_day / 100, 1)
