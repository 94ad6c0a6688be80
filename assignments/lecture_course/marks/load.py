"""Read what a course has stored about one assignment. Nothing here writes."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property

from .. import CourseError, one_of
from ..assignment.master import Master
from ..grading.facts import Failure
from ..grading.record import read_results
from ..grading.result import Fingerprints, conditions
from ..grading.submission.find import fingerprint
from ..grading.submission.timestamps import read_timestamp
from ..intake.attempts.index import Attempt, Index
from ..intake.attempts.times import (
    UnknownTime,
    UnknownTimeReason,
    is_told_of_earlier,
    listed_extensions,
    listed_times,
    time_of,
    unread_extensions,
)
from ..intake.lms.columns import listed_excusals
from ..intake.students.roster import Roster
from ..intake.students.search import PeopleFinder
from ..store.course import Course
from ..store.typed_files import read_toml
from . import decisions
from .decisions import Decisions, DecisionsFile, student_called
from .groups import form_groups, read_group_claim
from .mentions import find_mentions
from .records import Concern, HandedIn, Records, Standing
from .standings import standings


@dataclass
class Classwork:
    """The class's work on one assignment."""

    course: Course
    master: Master
    roster: Roster  # with those who were dropped, since notebooks and decisions may name them
    index: Index
    records: Records

    @property
    def name(self) -> str:
        return self.master.name

    @cached_property
    def standings(self) -> dict[str, Standing]:
        return standings(self.records)

    @cached_property
    def by_author(self) -> dict[str, Standing]:
        """Return a standing for each submission that counts: its author's, or a partner's if the author was dropped."""
        found: dict[str, Standing] = {}
        for student, standing in self.standings.items():
            if standing.author == student or (standing.author and standing.author not in self.standings):
                found.setdefault(standing.author, standing)
        return found

    def by_question(self, standing: Standing) -> dict[str, float]:
        """Return the score of each question, leaving out those with a cell that is not settled."""
        scores: dict[str, float] = {}
        for mark in standing.marks:
            question = self.master.question_of[mark.notebook, mark.cell]
            scores[question] = scores.get(question, 0) + (mark.score or 0)
        pending = [(mark.notebook, mark.cell) for mark in standing.marks if mark.pending]
        unsettled = {self.master.question_of[key] for key in (*pending, *standing.doubts)}
        return {question: score for question, score in scores.items() if question not in unsettled}


def load_roster(course: Course, assignment: str) -> Roster:
    """Return the roster, plus the students found in `submitted/` or the gradebook."""
    return Roster.load(course).including([*course.handed_in(assignment), *course.gradebook.students()])


def load_decisions(course: Course, assignment: str, roster: Roster) -> Decisions:
    """Return the instructor's decisions for one assignment."""
    by_assignment = read_toml(course.root / decisions.FILE, DecisionsFile).by_assignment
    try:
        for name in by_assignment:
            one_of(name, course.assignments(), "assignment")
        return by_assignment.get(assignment, Decisions()).resolved(roster, course.settings)
    except CourseError as error:
        raise CourseError(f"{decisions.FILE}: {error}") from None


def load_dropped(course: Course) -> set[str]:
    """Return the ids of the students who have left the course."""
    listed = read_toml(course.root / decisions.FILE, DecisionsFile).dropped
    return set(_students_of_term(course, listed, "dropped"))


def load_extra_days(course: Course) -> dict[str, int]:
    """Return the days by which every due date moves, for each student who has any."""
    listed = read_toml(course.root / decisions.FILE, DecisionsFile).extra_days
    found: dict[str, int] = {}
    for student, days in zip(_students_of_term(course, list(listed), "extra_days"), listed.values(), strict=True):
        if found.setdefault(student, days) != days:
            raise CourseError(f"{decisions.FILE}: extra_days gives {student} both {found[student]} and {days} days.")
    return found


def _students_of_term(course: Course, listed: list[str], setting: str) -> list[str]:
    """Return the id of each student whom a decision for the whole term names."""
    if not listed:
        return []
    with_work = [student for name in course.assignments() for student in course.handed_in(name)]
    roster = Roster.load(course).including([*with_work, *course.gradebook.students()])
    try:
        return [student_called(text, roster) for text in listed]
    except CourseError as error:
        raise CourseError(f"{decisions.FILE}: in {setting}, {error}") from None


def load_stamps(course: Course, master: Master) -> dict[str, Fingerprints]:
    """Return the present fingerprints of each student's submission."""
    limits = course.settings.limits
    now = conditions(limits)
    return {
        student: Fingerprints(fingerprint(course.submitted / student / master.name, limits), master.fingerprint, now)
        for student in course.handed_in(master.name)
    }


def load_classwork(
    course: Course,
    master: Master,
    roster: Roster,
    index: Index,
    decided: Decisions,
    stamps: dict[str, Fingerprints],
    handed_in: list[HandedIn],
    slip_days_left: dict[str, int | None],
) -> Classwork:
    """Gather the class's work on one assignment, and form its groups.

    `load_marks` adds the marks afterwards, since they depend on the groups.
    """
    assignment = master.name
    for student, override in decided.overrides.items():
        if override.mark > master.total:
            raise CourseError(
                f"{decisions.FILE} gives {student} {override.mark:g}, but {assignment} is out of {master.total:g}."
            )
    attempts = index.counting(decided.attempts)
    unsettled: dict[str, list[Concern]] = {s: list(found) for s, found in index.unsettled(decided.attempts).items()}
    due = due_date(course, assignment)
    found = _times_of_work(course, assignment, roster, index, {s: attempts.get(s) for s in stamps}, due)
    times = {student: time if isinstance(time, datetime) else None for student, time in found.items()}
    unknown_times = {student: time for student, time in found.items() if isinstance(time, UnknownTime)}
    for student, time in found.items():
        if isinstance(time, Failure):
            unsettled.setdefault(student, []).append(time)
    graded_before = {student for student in roster.students if (course.autograded / student / assignment).exists()}
    extensions = {s: due + more for s, more in course.gradebook.extensions(assignment).items()} if due else {}
    extensions |= listed_extensions(index, roster, course.settings)
    unread = unread_extensions(index, roster, course.settings)
    excused = listed_excusals(roster.sheets, course, assignment, master.title) - decided.overrides.keys()
    decided = decided.model_copy(update={"excused": [*decided.excused, *sorted(excused)]})
    finder, largest = PeopleFinder(roster), course.settings.group_size
    claims = {
        one.uploader: read_group_claim(one.contents, one.uploader, finder) for one in handed_in if not one.attempt
    }
    groups = form_groups(claims, times, decided.groups, largest, graded_before)
    records = Records(
        students=list(roster.students),
        points=master.cell_points,
        stamps=stamps,
        graded_before=graded_before,
        groups=groups,
        handed_in=handed_in,
        unsettled=unsettled,
        decisions=decided,
        due=due,
        extensions=extensions | decided.extensions,
        extra_days={student: days for student, days in load_extra_days(course).items() if student in roster.students},
        grace=timedelta(minutes=course.settings.grace_minutes),
        unread_extensions={student: time for student, time in unread.items() if student not in decided.extensions},
        unknown_times=unknown_times,
        undated={student for student, time in times.items() if not time and student not in unknown_times},
        slip_days=course.settings.slip_days,
        slip_days_left=slip_days_left,
        zone=course.settings.zone or UTC,
        extra_credit_percent=course.settings.extra_credit_percent,
        late_percent_per_day=course.settings.late_percent_per_day,
    )
    records.mentions = find_mentions(records, roster, master, allows_groups=largest > 1)
    return Classwork(course, master, roster, index, _without(load_dropped(course), records))


def _without(dropped: set[str], records: Records) -> Records:
    """Return the records without the dropped students.

    Their work and extensions still count for their groups, so nobody else's mark changes.
    """
    author_of = records.groups.author
    still_needed = {author for student, author in author_of.items() if student not in dropped}
    gone = {student for student in dropped if author_of.get(student) not in still_needed}
    return replace(
        records,
        students=[student for student in records.students if student not in dropped],
        stamps={student: stamp for student, stamp in records.stamps.items() if student not in gone},
        groups=replace(records.groups, author={s: author for s, author in author_of.items() if s not in gone}),
        extensions={student: until for student, until in records.extensions.items() if student not in gone},
        extra_days={student: days for student, days in records.extra_days.items() if student not in gone},
    )


def load_marks(classwork: Classwork) -> Classwork:
    """Return the classwork with the grader's results and the gradebook's marks as they are now."""
    course, records = classwork.course, classwork.records
    results = read_results(course, classwork.master, records.stamps)
    return replace(classwork, records=replace(records, results=results, marks=course.gradebook.marks(classwork.name)))


def _times_of_work(
    course: Course,
    assignment: str,
    roster: Roster,
    index: Index,
    counting: dict[str, Attempt | None],
    due: datetime | None,
) -> dict[str, datetime | UnknownTime | Failure | None]:
    """Return when each student's work came in, why that is unknown, or None if nothing suggests that it is late."""
    listed = listed_times(index, roster)
    uses_a_system = any(attempt.is_from_a_system for attempts in index.attempts.values() for attempt in attempts)
    times: dict[str, datetime | UnknownTime | Failure | None] = {}
    for student, attempt in counting.items():
        collected = _collected_time(course, index, student, attempt, listed, due)
        times[student] = collected or read_timestamp(course.submitted / student / assignment, course.settings.zone)
        if not times[student] and uses_a_system and attempt and not attempt.is_from_a_system:
            times[student] = UnknownTime(UnknownTimeReason.OUTSIDE)
    return times


def _collected_time(
    course: Course,
    index: Index,
    student: str,
    attempt: Attempt | None,
    listed: dict[str, str] | None,
    due: datetime | None,
) -> datetime | UnknownTime | None:
    if attempt is None:
        return None
    listed_now = None
    if listed is not None:
        listed_now = listed.get(student, "") if attempt is index.latest(student) else attempt.listed
    time = time_of(attempt, listed_now, course.settings)
    if isinstance(time, datetime) and is_told_of_earlier(attempt, index.attempts[student], bool(due and time <= due)):
        return UnknownTime(UnknownTimeReason.EARLIER_UPLOAD)
    return time


def due_date(course: Course, assignment: str) -> datetime | None:
    """Return the due date from lecture.toml, or else from nbgrader's gradebook."""
    ours = course.settings.assignment(assignment).due
    return course.settings.in_utc(ours) if ours else course.gradebook.due_date(assignment)
