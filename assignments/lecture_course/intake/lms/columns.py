"""Find the column of an assignment, or of other work, in an LMS's gradebook."""

import re
import unicodedata

from ...store.course import Course
from .base import Column, Hold, Sheet


def matching_columns(sheet: Sheet, course: Course, assignment: str, title: str) -> list[Column]:
    """Return the columns that lms_title names, or else those called what the assignment is called.

    An assignment is called by its name and by its notebook's ``title``, whole or up to the colon.
    """
    if sheet.participants:  # the sheet is about this assignment alone
        return sheet.columns[:1]
    chosen = course.settings.assignment(assignment).lms_title
    if chosen:
        return _chosen(sheet, chosen)
    others = [course.settings.assignment(name).lms_title or name for name in course.assignments() if name != assignment]
    taken = [column for other in others for column in _chosen(sheet, other)]
    names = {_spelling(name) for name in (assignment, title, title.partition(":")[0])} - {()}
    return [column for column in sheet.columns if _spelling(column.title) in names and column not in taken]


def item_columns(sheet: Sheet, course: Course, item: str, prefix: str) -> list[Column]:
    """Return the columns that match work that is no assignment, such as a quiz, whose title may have this prefix."""
    found = matching_columns(sheet, course, item, "")
    if prefix:
        quizzes = _chosen(sheet, prefix + (course.settings.assignment(item).lms_title or item))
        found += [column for column in quizzes if column.title.startswith(prefix) and column not in found]
    return found


def listed_excusals(sheets: list[Sheet], course: Course, assignment: str, title: str) -> set[str]:
    """Return the students whom a system's gradebook export shows as excused from the assignment."""
    excused = set()
    for sheet in sheets:
        columns = matching_columns(sheet, course, assignment, title)
        if len(columns) == 1:
            excused |= {student for student in sheet.rows if sheet.hold(student, columns[0]) is Hold.EXCUSED}
    return excused


def _chosen(sheet: Sheet, name: str) -> list[Column]:
    to_the_letter = [column for column in sheet.columns if name in (column.heading, column.title)]
    return to_the_letter or [column for column in sheet.columns if _spelling(column.title) == _spelling(name)]


def _spelling(title: str) -> tuple[str, ...]:
    """Return a title's words and numbers, so that "HW 1" is hw1, and "HW 1.1" is not hw11."""
    return tuple(re.findall(r"\d+|[^\W\d_]+", unicodedata.normalize("NFC", title).casefold()))
