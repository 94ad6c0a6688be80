"""Lay the marks out as a plain table, for a spreadsheet."""

from ..intake.students.roster import Roster
from ..marks.course_grade import GradingScheme
from ..marks.load import Classwork
from ..marks.records import Standing, Status
from ..store.tables import as_csv, number
from . import wording

BYTE_ORDER_MARK = "\ufeff"  # by which Excel knows UTF-8


def standings_of_all(classwork: Classwork, roster: Roster) -> dict[str, Standing]:
    """Return every student's standing, including students who are known only from other assignments."""
    records = classwork.records
    return {
        student: classwork.standings.get(student)
        or Standing(Status.MISSING, slip_days_left=records.slip_days_left.get(student, records.slip_days))
        for student in roster.students
    }


def grade_table(roster: Roster, assignments: list[Classwork], scheme: GradingScheme | None) -> str:
    """Return the marks as CSV, with a row for each student."""
    header = ["id", "name"]
    rows = {student: [student, details.name] for student, details in roster.students.items()}
    for classwork in assignments:
        questions = classwork.master.points
        header += [f"{classwork.name} {title}" for title in (*questions, "late penalty", "total", "out of", "status")]
        header.append(f"{classwork.name} lateness")
        if classwork.records.slip_days:
            header += [f"{classwork.name} slip days spent", f"{classwork.name} slip days left"]
        for student, standing in standings_of_all(classwork, roster).items():
            scores = classwork.by_question(standing)
            numbers = [*map(scores.get, questions), standing.penalty or None, standing.mark, classwork.master.total]
            rows[student] += [*map(number, numbers), standing.status, wording.lateness(standing)]
            if classwork.records.slip_days:
                rows[student] += [number(standing.slip_days_spent), number(standing.slip_days_left)]
    if scheme:
        header += ["course percent", "letter"]
        for student, row in rows.items():
            percent = scheme.percent(student)
            row += [number(percent), scheme.letter(percent)]
    return BYTE_ORDER_MARK + as_csv([header, *rows.values()])
