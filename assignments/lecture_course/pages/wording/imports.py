"""Word what `export` says about an import file: why it cannot be written, or why a mark is not in it."""

from ... import some
from ...intake.lms.base import Column, Hold, System
from ...store.tables import number

MOST_COLUMNS = 60
AGAIN = "run `lecture roster` on a new export"

# Each reason, and what to do about it.
HOLDS = {
    Hold.EXCUSED: ("{system} has excused them", "To give a mark, end the excusal there and {again}"),
    Hold.NOT_ASSIGNED: ("{system} has not set them this assignment", "Assign it to them there, and {again}"),
    Hold.DRAFT: (
        "{system} calls their work a draft that was not submitted",
        "To accept it, give an override in decisions.toml, or enter the mark there",
    ),
    Hold.LOCKED: (
        "{system} says that their grade cannot be changed",
        "Unlock it, or remove its override, in the gradebook there, and {again}",
    ),
    Hold.NOT_POINTS: (
        "the column takes a percentage or a scale, and not points",
        "Change it to points in {system}, and {again}",
    ),
    Hold.ABOVE_MAXIMUM: (
        "{system} may cut a mark down to the column's points",
        "Let the column exceed them there, and set lms_extra_credit = true {where}. Or give an override of full marks",
    ),
    Hold.ABOVE_WORKSHEET: (
        "{system} skips a mark above the maximum",
        "Give an override of full marks in decisions.toml, or enter the mark in the gradebook there",
    ),
    Hold.UNEQUAL_GROUP: (
        "their group's marks differ, and in a group assignment {system} gives one member's mark to all",
        'Tick "Assign grades to each student individually" there, if it is a group assignment. Then set'
        " lms_individual_marks = true {where}",
    ),
}


def held(system: System, assignment: str, why: Hold, students: list[str]) -> str:
    """Return who is kept out of the file, every one of them, and what to do."""
    reason, remedy = (text.format(system=system.name, again=AGAIN, where=_where(assignment)) for text in HOLDS[why])
    return f"{assignment}: kept out, because {reason} ({len(students)}): {'; '.join(students)}. {remedy}."


def several_columns(assignment: str, columns: list[Column]) -> str:
    """Return the error for an assignment that matches several columns."""
    return f"several columns match {assignment}. Set lms_title {_where(assignment)} to one of: {_headings(columns)}."


def no_column(system: System, assignment: str, lms_title: str, columns: list[Column]) -> str:
    """Return the error for an assignment that matches no column."""
    return (
        f"no column of the {system.name} export is called {lms_title or assignment}. Set lms_title"
        f" {_where(assignment)} to one of the export's columns: {_headings(columns)}. If the column is newer than the"
        f" export, {AGAIN}. To have the import make a column, add --new-column."
    )


def no_points(system: System, assignment: str, column: Column) -> str:
    """Return the error for a column whose points are not a usable number."""
    setting = f"lms_points {_where(assignment)}"
    if column.points == 0:
        return (
            f"{column.heading} is worth 0 points in {system.name}, so the marks cannot be scaled. Give it points there,"
            f" and {AGAIN}. If it is meant as a bonus, set {setting} to what full marks earn."
        )
    given = repr(column.unread_points) if column.unread_points else "nothing"
    return (
        f"the export gives {given} for the points of {column.heading}, so the marks cannot be scaled. Set {setting} to"
        f" what the column is out of in {system.name}."
    )


def two_points(assignment: str, column: Column, lms_points: float) -> str:
    """Return the error for a column whose points differ from lms_points."""
    return (
        f"the export gives {column.heading} {number(column.points)} points, but lms_points {_where(assignment)} is"
        f" {number(lms_points)}. Remove lms_points, or {AGAIN}."
    )


def _where(assignment: str) -> str:
    return f"under [assignments.{assignment}] in lecture.toml"


def _headings(columns: list[Column]) -> str:
    return some((column.heading for column in columns), MOST_COLUMNS) or "none"
