"""Read the marks for work that is no assignment, such as a quiz, from a column of an LMS's gradebook export."""

import re
from dataclasses import dataclass

from .. import CourseError, some
from ..store.course import Course
from ..store.tables import amount, key, number, trimmed_amount
from .lms import SYSTEMS
from .lms.base import HOLDS, Column, Sheet
from .lms.columns import item_columns
from .students.roster import Roster

AGAIN = "run `lecture roster` on a new export"
# Moodle writes a dash for no mark. Blackboard may add an earlier attempt's mark, as in "Needs Grading(12.00)".
NOT_MARKED = re.compile(r"-?|(needs (grading|marking|reconciliation)|in progress|ready to post).*", re.IGNORECASE)
MOST_COLUMNS = 40


@dataclass
class ListedColumn:
    """The column of a gradebook export that holds an item's marks."""

    item: str
    sheet: Sheet
    column: Column
    lms_points: float | None

    def __str__(self) -> str:
        return f"the column “{self.column.heading}” of {_export(self.sheet)}"

    @property
    def points(self) -> float:
        """Return what the column is out of."""
        given, setting = self.column.points, f"lms_points {_where(self.item)}"
        if given and self.lms_points and given != self.lms_points:
            raise CourseError(
                f"{self} is out of {number(given)}, but {setting} is {number(self.lms_points)}. Remove lms_points, or"
                f" {AGAIN}."
            )
        points = given or self.lms_points
        if not points:
            raise CourseError(f"{self} gives no points. Set {setting} to what it is out of in your LMS.")
        return points

    def shares(self, roster: Roster) -> dict[str, float | None]:
        """Return each marked student's share of the points, or None if they are excused or were not assigned it."""
        if self.sheet.cells is None:
            raise CourseError(f"the roster does not hold the marks in {self}. To read them, {AGAIN}.")
        if self.column.is_repeated:
            raise CourseError(f"{self} is there more than once. Rename all but one in your LMS, and {AGAIN}.")
        shares: dict[str, float | None] = {}
        for student, cells in self.sheet.cells.items():
            text = cells.get(self.column.heading, "")
            if student in roster.students and not NOT_MARKED.fullmatch(text):
                shares[student] = None if key(text) in HOLDS else self._share(text, roster.label(student))
        return shares

    def _share(self, text: str, student: str) -> float:
        mark = amount(text)
        if mark is not None and text.endswith("%"):
            return mark / 100
        if mark is None or not SYSTEMS[self.sheet.system].shows_points(self.column):
            raise CourseError(
                f"{self} has {text!r} for {student}, which is not a mark in points. Have your LMS show that column as"
                f" points, and {AGAIN}."
            )
        if self.points >= 1000:  # then 1,000 is a thousand
            mark = trimmed_amount(text) or mark
        if mark > self.points and not self.column.points:
            raise CourseError(
                f"{self} has {text} for {student}, but lms_points {_where(self.item)} is only {number(self.points)}."
            )
        return mark / self.points


def find_column(course: Course, roster: Roster, item: str) -> ListedColumn | None:
    """Return an item's column in the gradebook export that was read last, if it has one."""
    sheet = _last_gradebook(roster)
    columns = item_columns(sheet, course, item, SYSTEMS[sheet.system].quiz_prefix) if sheet else []
    if not sheet or not columns:
        return None
    if len(columns) > 1:
        raise CourseError(
            f"several columns of {_export(sheet)} match {item}. Set lms_title {_where(item)} to one of:"
            f" {some((column.heading for column in columns), MOST_COLUMNS)}."
        )
    return ListedColumn(item, sheet, columns[0], course.settings.assignment(item).lms_points)


def how_to_list(course: Course, roster: Roster, item: str) -> str:
    """Return what to do so that an item which matches no column takes its marks from the LMS."""
    sheet = _last_gradebook(roster)
    if not sheet:
        return "If its marks are in your LMS, run `lecture roster` on the export of the whole gradebook."
    return (
        f"No column of {_export(sheet)} is called {course.settings.assignment(item).lms_title or item} either. If the"
        f" column is newer, {AGAIN}. Otherwise, set lms_title {_where(item)} to one of:"
        f" {some((column.heading for column in sheet.columns), MOST_COLUMNS)}."
    )


def _last_gradebook(roster: Roster) -> Sheet | None:
    return next((sheet for sheet in reversed(roster.sheets) if sheet.columns and not sheet.participants), None)


def _export(sheet: Sheet) -> str:
    return f"the {SYSTEMS[sheet.system].name} export {sheet.file}".rstrip()


def _where(item: str) -> str:
    name = item if re.fullmatch(r"[\w-]+", item, re.ASCII) else f'"{item}"'
    return f"under [assignments.{name}] in lecture.toml"
