"""Carry out the steps before and after any command that reports marks."""

from ..assignment.master import Master
from ..assignment.rubric import follow_rubrics
from ..assignment.source import prepare_master
from ..grading.record import follow_hand_marks
from ..grading.result import Fingerprints
from ..grading.submission.find import fingerprint
from ..intake.attempts.contents import refresh_contents
from ..intake.attempts.index import Index, folder_of, load_index, save_index
from ..intake.attempts.place import place_attempts
from ..intake.attempts.times import follow_listed_times
from ..marks.load import Classwork, due_date, load_classwork, load_decisions, load_marks, load_roster, load_stamps
from ..marks.records import HandedIn
from ..pages.change_log import log_changes, write_log
from ..pages.feedback import write_feedback
from ..pages.feedback_summary import summaries
from ..pages.report import write_report
from ..pages.stock_gradebook import write_stock_gradebook
from ..store.course import Course
from ._course import own_name


def prepare_classwork(course: Course, assignment: str) -> Classwork:
    return prepare_each(course, [assignment])[0]


def prepare_each(course: Course, assignments: list[str]) -> list[Classwork]:
    """Bring what is stored into line with whatever the instructor has changed, and return each one's classwork."""
    loaded: dict[str, Classwork] = {}
    days_left: dict[str, int | None] = {}
    for name in _spending_slip_days(course):
        if all(assignment in loaded for assignment in assignments):
            break
        if name in assignments or course.handed_in(name):
            loaded[name] = _prepare_without_marks(course, name, days_left)
            days_left = days_left | {student: s.slip_days_left for student, s in loaded[name].standings.items()}
    prepared = [
        update_hand_marks(loaded.get(name) or _prepare_without_marks(course, name, days_left)) for name in assignments
    ]
    for classwork in prepared:
        log_changes(classwork, own_name(), with_unsettled=False)
    return prepared


def _spending_slip_days(course: Course) -> list[str]:
    """Return the assignments on which slip days can be spent, in order."""
    if not course.settings.slip_days:
        return []
    dates = {name: due_date(course, name) for name in course.assignments()}
    return [name for _, name in sorted((due, name) for name, due in dates.items() if due)]


def _prepare_without_marks(course: Course, assignment: str, slip_days_left: dict[str, int | None]) -> Classwork:
    master = prepare_master(course, assignment)
    roster = load_roster(course, assignment)
    decisions = load_decisions(course, assignment, roster)
    index = load_index(course, assignment)
    if follow_listed_times(index, roster):
        save_index(course, assignment, index)
    place_attempts(course, assignment, index, decisions.attempts, restore=False)
    stamps = load_stamps(course, master)
    handed_in = _refresh_handed_in(course, master, index, stamps)
    return load_classwork(course, master, roster, index, decisions, stamps, handed_in, slip_days_left)


def _refresh_handed_in(course: Course, master: Master, index: Index, stamps: dict[str, Fingerprints]) -> list[HandedIn]:
    """Read each folder in submitted/, and each collected attempt that is not the one copied there."""
    uploads = {course.submitted / student / master.name: (student, 0) for student in stamps}
    fingerprints = {folder: stamps[student].submission for folder, (student, _) in uploads.items()}
    for student, attempts in index.attempts.items():
        for attempt in attempts:
            if attempt.folder != index.placed.get(student):
                folder = folder_of(course, master.name) / student / attempt.folder
                uploads[folder] = student, attempt.number
                fingerprints[folder] = fingerprint(folder, course.settings.limits)
    contents = refresh_contents(course, master, fingerprints)
    return [
        HandedIn(student, folder.relative_to(course.root).as_posix(), contents[folder], number)
        for folder, (student, number) in uploads.items()
    ]


def update_hand_marks(classwork: Classwork) -> Classwork:
    follow_hand_marks(classwork.course, classwork.master, classwork.records.groups.author)
    follow_rubrics(classwork.course, classwork.master)
    return load_marks(classwork)


def publish(classwork: Classwork) -> None:
    """Bring everything else that shows a mark into line with the standings."""
    log_changes(classwork, own_name(), with_unsettled=True)
    write_log(classwork)
    write_stock_gradebook(classwork)
    told = summaries(classwork)
    write_feedback(classwork, told)
    write_report(classwork, told)
