"""Take in an LMS's bulk download, or a folder of work."""

from pathlib import Path

import click

from .. import CourseError, some
from ..intake.attempts.index import Index, load_index, save_index
from ..intake.attempts.place import place_attempts
from ..intake.attempts.times import follow_listed_times, listed_times, read_times, tell_times
from ..intake.downloads.collect import collect_attempts
from ..intake.lms import SYSTEMS
from ..intake.students.roster import Roster
from ..marks import decisions
from ..marks.load import due_date, load_decisions, load_dropped, load_roster
from ..pages import wording
from ..store.course import Course
from ._course import PATH, in_course


@click.command()
@click.argument("assignment")
@click.argument("download", type=PATH)
@click.option("--times", metavar="TABLE", type=PATH, help="A table of ids, and when each student handed in.")
@in_course
def collect(course: Course, assignment: str, download: Path, times: Path | None) -> None:
    assignment, roster = course.assignment(assignment), Roster.load(course)
    everyone = load_roster(course, assignment)
    decided, index = load_decisions(course, assignment, everyone), load_index(course, assignment)
    dropped = load_dropped(course)
    told = read_times(times, everyone) if times else {}
    collected = collect_attempts(course, assignment, download, roster, index, decided.owners)
    without_work = tell_times(index, collected.attempts, told)
    follow_listed_times(index, roster)
    save_index(course, assignment, index)
    changed = place_attempts(course, assignment, index, decided.attempts, restore=True)

    kind = f"a {SYSTEMS[collected.system].name} download" if collected.system else "a plain folder"
    count = len(collected.attempts)
    print(f"{assignment}: {kind}, with work from {count} of the class. New or changed: {len(changed)}.")
    if told:
        print(f"Times taken from the table: {len(told) - len(without_work)}.")
    missing = sorted(roster.students.keys() - set(course.handed_in(assignment)) - dropped)
    if missing:
        print(f"Nothing from {len(missing)}, who may be in a group: {some(map(roster.label, missing))}")
    if without_work:
        print(f"A time but no work, from {len(without_work)}: {some(map(roster.label, without_work), 40)}")
    if collected.system:
        _say_who_is_late(course, assignment, index, roster)
    if collected.ignored:
        print(f"Ignored: {some(collected.ignored)}")
    for path, unplaced in collected.unplaced.items():
        print(f"Not placed: {path}: {wording.unplaced(unplaced, roster)}.")
    if collected.unplaced:
        print(f"Say whose they are under [{assignment}.owners] in {decisions.FILE}, and collect again.")
    if not collected.attempts:
        raise CourseError(f"nothing in {download.name} could be placed.")


def _say_who_is_late(course: Course, assignment: str, index: Index, roster: Roster) -> None:
    latest = {student: index.latest(student) for student, attempts in index.attempts.items() if attempts}
    late = [student for student, attempt in latest.items() if attempt.late]
    if late:
        print(f"Marked late in the download ({len(late)}): {some(map(roster.label, late), 40)}")
    if not course.settings.late_percent_per_day or not due_date(course, assignment):
        return
    if any(not latest[student].told for student in late):
        print("Their marks are not final until you collect again with --times TABLE, to say when they handed in.")
    elif not listed_times(index, roster) and not any(attempt.time or attempt.told for attempt in latest.values()):
        print("The download gives no times and calls nobody late, so it brings no penalty. --times TABLE adds times.")
