"""Work out each student's standing in one assignment from scores, lateness and the instructor's decisions."""

from ..grading.result import scores_digest
from . import lateness
from .accounting import account_for
from .records import Records, Standing, Status


def standings(records: Records) -> dict[str, Standing]:
    """Return every student's standing, with any concerns that keep it from being final."""
    extensions = lateness.group_deadlines(records.extensions, records.groups.author)
    deadlines = lateness.group_deadlines(records.own_deadlines, records.groups.author)
    found = {}
    for student in records.students:
        author = records.author_of(student)
        standing = found[student] = _earned(records, author)
        standing.extension = extensions.get(author)
        if records.due:  # an extension never makes work later
            standing.deadline = max(records.due, deadlines.get(author, records.due))
        _find_lateness(standing, records)
        _spend_slip_days(standing, records, student)
        _apply_penalty(standing, records)
    account_for(records, found)
    for student, standing in found.items():
        if student in records.decisions.excused:
            _set_by_instructor(standing, Status.EXCUSED, None)
        elif student in records.decisions.overrides:
            override = records.decisions.overrides[student]
            _set_by_instructor(standing, Status.OVERRIDDEN, override.mark)
            standing.override_reason = override.reason
    return found


def is_current(records: Records, author: str) -> bool:
    """Whether the submission, the master, the stored result and the gradebook all belong together."""
    now, result, marks = records.stamps[author], records.results.get(author), records.marks.get(author, [])
    if result is None:  # stock nbgrader graded it, or nothing did
        return bool(marks) and author in records.graded_before and not any(mark.answer for mark in marks)
    if (result.stamp.submission, result.stamp.master) != (now.submission, now.master):
        return False
    if result.failures:
        return True
    return result.scores == scores_digest({(m.notebook, m.cell): (m.auto, m.answer) for m in marks})


def _earned(records: Records, author: str) -> Standing:
    marks, result = records.marks.get(author, []), records.results.get(author)
    if author not in records.stamps:
        return Standing(Status.MISSING)
    if not is_current(records, author):
        return Standing(Status.UNGRADED, author=author)
    if result and result.failures:
        return Standing(Status.ATTENTION, author=author, result=result)
    status = Status.UNFINISHED if any(mark.pending for mark in marks) else Status.GRADED
    return Standing(status, sum(mark.score or 0 for mark in marks), author, marks=marks, result=result)


def _find_lateness(standing: Standing, records: Records) -> None:
    """Set how many days late the standing is. Without a due date, nothing is late."""
    copies = records.groups.copies.get(standing.author, [standing.author])  # of these, the earliest counts
    if records.undated.intersection(copies):
        return
    handed_in = records.groups.time.get(standing.author)
    if handed_in and standing.deadline:
        standing.days_late = lateness.days_late(handed_in, standing.deadline, records.zone, records.grace)
    if handed_in and not standing.days_late:
        return
    unknown = [records.unknown_times.get(student) for student in copies]
    if all(unknown) or (handed_in and any(unknown)):
        standing.unknown_time, standing.days_late = next(filter(None, unknown)), 0
    for student, extension in records.unread_extensions.items():
        if standing.days_late and records.author_of(student) == standing.author:
            standing.unknown_time, standing.days_late = extension, 0


def _spend_slip_days(standing: Standing, records: Records, student: str) -> None:
    """Spend the student's slip days on late work.

    Each member of a group spends their own. A mark that the instructor set costs none.
    """
    left = standing.slip_days_left = records.slip_days_left.get(student, records.slip_days)
    if not left or not records.due or student in records.decisions.excused or student in records.decisions.overrides:
        return
    if standing.unknown_time or student in records.groups.doubts or student in records.mentions:
        standing.slip_days_left = None
    else:
        standing.slip_days_spent = min(standing.days_late, left)
        standing.slip_days_left = left - standing.slip_days_spent


def _apply_penalty(standing: Standing, records: Records) -> None:
    if standing.mark is not None and records.due and records.late_percent_per_day:
        days = standing.days_late - standing.slip_days_spent
        standing.penalty = lateness.penalty(standing.mark, days, records.late_percent_per_day)
        standing.mark -= standing.penalty


def _set_by_instructor(standing: Standing, status: Status, mark: float | None) -> None:
    standing.status, standing.mark, standing.penalty, standing.concerns = status, mark, 0, []
