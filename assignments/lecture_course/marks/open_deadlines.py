"""Work out who could still hand in work without a penalty, and until when."""

from datetime import datetime

from .lateness import days_after, days_late
from .records import Records, Status
from .standings import standings


def open_until(records: Records, deadline: datetime, slip_days: int, now: datetime) -> datetime | None:
    """Return when a deadline ends, with its grace period and these slip days, or None if it has ended."""
    if days_late(now, deadline, records.zone, records.grace) > slip_days:
        return None
    return days_after(deadline, slip_days, records.zone) + records.grace


def open_deadlines(records: Records, now: datetime) -> dict[str, datetime]:
    """Return when each deadline that is still open ends, by student.

    Those who have handed in are included, since a later attempt would count. A mark that the instructor set cannot
    change, so that student has no deadline. A balance of slip days that is not known is taken to be whole.
    """
    found = {}
    for student, standing in standings(records).items():
        if standing.deadline and standing.status not in (Status.EXCUSED, Status.OVERRIDDEN):
            left = records.slip_days_left.get(student)
            until = open_until(records, standing.deadline, records.slip_days if left is None else left, now)
            if until:
                found[student] = until
    return found


def unclear_extensions(records: Records) -> list[str]:
    """Return the students whose extension cannot be read, or ends before the due date and so is surely mistyped."""
    early = {student for student, until in records.extensions.items() if records.due and until < records.due}
    return [student for student in records.students if student in early or student in records.unread_extensions]
