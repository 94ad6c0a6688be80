"""Write the marks as a file that an LMS imports. A mark that the LMS would change or skip is kept out."""

from collections import defaultdict
from dataclasses import dataclass, field

from .. import CourseError
from ..intake.lms import SYSTEMS
from ..intake.lms.base import Column, Entry, Hold, Sheet, System
from ..intake.lms.columns import matching_columns
from ..marks.load import Classwork
from ..marks.records import Standing, Status
from ..store.settings import Assignment
from ..store.tables import number
from .wording import imports as wording


@dataclass
class Target:
    """Where one assignment's marks go, and which of them."""

    classwork: Classwork
    sheet: Sheet
    column: Column
    points: float  # what full marks become
    is_new: bool  # the import will make the column
    entries: dict[str, Entry] = field(default_factory=dict)  # by student
    held: dict[Hold, dict[str, Entry]] = field(default_factory=dict)  # what is kept out, by its reason and student
    left_out: list[str] = field(default_factory=list)  # students who have a mark, and no row in the system's export

    @property
    def settings(self) -> Assignment:
        return self.classwork.course.settings.assignment(self.classwork.name)

    def keep_out(self, student: str, why: Hold) -> None:
        """Leave a student's mark out of the file, and note why."""
        self.held.setdefault(why, {})[student] = self.entries.pop(student)


@dataclass
class ImportFile:
    """One file of marks to upload to an LMS."""

    text: str
    targets: list[Target]


def import_files(name: str, assignments: list[Classwork], so_far: bool, new_column: bool) -> list[ImportFile]:
    """Return files with the final marks, and with ``so_far`` also those whose marking is unfinished.

    A blank cell would clear the mark that the system has. So a student without a mark has no row, and assignments share
    a file only if they have marks for the same students.
    """
    system = SYSTEMS[name]
    sheets = [sheet for sheet in assignments[0].roster.sheets if sheet.system == name]
    sheet = system.sheet_for(sheets, {classwork.name: classwork.index.participants for classwork in assignments})
    targets = [_target(system, sheet, classwork, new_column) for classwork in assignments]
    if len({target.column.heading for target in targets}) < len(targets):
        raise CourseError(f"two assignments match one {system.name} column. Set lms_title for each in lecture.toml.")
    by_students = defaultdict(list)
    for target in targets:
        _enter_marks(system, target, so_far)
        if system.shares_group_marks and not target.settings.lms_individual_marks:
            _keep_out_unequal_groups(system, target)
        by_students[tuple(target.entries)].append(target)
    found = []
    for students, together in by_students.items():
        entries = {student: [target.entries[student] for target in together] for student in students}
        found.append(ImportFile(system.import_file(sheet, [target.column for target in together], entries), together))
    return found


def _target(system: System, sheet: Sheet, classwork: Classwork, new_column: bool) -> Target:
    """Return the assignment's column and its points, or stop if either would be a guess."""
    name, settings = classwork.name, classwork.course.settings.assignment(classwork.name)
    found = matching_columns(sheet, classwork.course, name, classwork.master.title)
    if len(found) > 1:
        raise CourseError(wording.several_columns(name, found))
    if found:
        return Target(classwork, sheet, found[0], _points(system, name, found[0], settings.lms_points), is_new=False)
    if not new_column and (sheet.columns or settings.lms_title):
        raise CourseError(wording.no_column(system, name, settings.lms_title, sheet.columns))
    title, points = settings.lms_title or name, settings.lms_points or classwork.master.total
    if not system.imports_points and not settings.lms_points:
        raise CourseError(wording.no_points(system, name, Column(title, title, None)))
    return Target(classwork, sheet, Column(title, title, points), points, is_new=True)


def _points(system: System, assignment: str, column: Column, lms_points: float | None) -> float:
    if column.points and lms_points and column.points != lms_points:
        raise CourseError(wording.two_points(assignment, column, lms_points))
    points = column.points or lms_points
    if not points:
        raise CourseError(wording.no_points(system, assignment, column))
    return points


def _enter_marks(system: System, target: Target, so_far: bool) -> None:
    standings = target.classwork.standings
    target.left_out = [s for s in standings if standings[s].mark is not None and s not in target.sheet.rows]
    in_class = [student for student in target.sheet.rows if student in standings]
    for student in in_class:
        entry = _entry(target, standings[student], so_far)
        is_excused_already = entry.excused and target.sheet.hold(student, target.column) is Hold.EXCUSED
        if system.cell(entry) and not is_excused_already:
            target.entries[student] = entry
            why = _hold(system, target, student)
            if why:
                target.keep_out(student, why)


def _entry(target: Target, standing: Standing, so_far: bool) -> Entry:
    may_leave = standing.is_final or (so_far and standing.status is Status.UNFINISHED)
    if standing.mark is None or not may_leave:
        return Entry(None, excused=standing.status is Status.EXCUSED)
    return Entry(standing.mark * target.points / (target.classwork.master.total or 1))


def _hold(system: System, target: Target, student: str) -> Hold | None:
    """Return why the student's entry must stay out of the file, if it must."""
    listed = system.hold(target.sheet, target.column, student)
    if listed:
        return listed
    standing, mark = target.classwork.standings[student], target.entries[student].mark
    if standing.status is not Status.OVERRIDDEN and system.is_draft(target.sheet, standing.author):
        return Hold.DRAFT
    if mark is None or float(number(mark)) <= target.points:
        return None
    if target.sheet.participants:
        return Hold.ABOVE_WORKSHEET
    return None if system.takes_extra_credit or target.settings.lms_extra_credit else Hold.ABOVE_MAXIMUM


def _keep_out_unequal_groups(system: System, target: Target) -> None:
    """Keep out each group whose members would get different marks, or only some a mark. The excused do not count."""
    groups = defaultdict(list)
    for student, standing in target.classwork.standings.items():
        takes_a_mark = student in target.sheet.rows and not target.sheet.hold(student, target.column)
        if standing.author and takes_a_mark and standing.status is not Status.EXCUSED:
            groups[standing.author].append(student)
    for members in groups.values():
        if len({system.cell(target.entries.get(member, Entry(None))) for member in members}) > 1:
            for member in members:
                if member in target.entries:
                    target.keep_out(member, Hold.UNEQUAL_GROUP)
