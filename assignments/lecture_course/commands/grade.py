"""Grade new and changed work; write the feedback and the class report."""

import sys
from collections import Counter

import click

from .. import CourseError, one_of, some
from ..grading.batch import grading
from ..grading.grade_master import MasterFails
from ..grading.workers import cores, launchers
from ..marks.accounting import open_doubts
from ..marks.load import Classwork
from ..marks.records import Records
from ..marks.standings import is_current
from ..pages import wording
from ..pages.report import report_path
from ..pages.wording.causes import CAUSES
from ..sandbox.host.launch import Launcher
from ..store.course import Course
from ._classwork import prepare_classwork, publish, update_hand_marks
from ._course import in_course


@click.command()
@click.argument("assignment")
@click.option("--student", metavar="ID", help="Grade this one, changed or not.")
@click.option("--trusted", is_flag=True, help="Run the work unconfined, with all your own rights.")
@in_course
def grade(course: Course, assignment: str, student: str | None, trusted: bool) -> None:
    assignment = course.assignment(assignment)
    if not course.handed_in(assignment):
        raise CourseError(
            f"nobody has handed in {assignment}. Run `lecture collect`, or fill submitted/STUDENT/{assignment}/."
        )
    classwork = prepare_classwork(course, assignment)
    queue = _queue(classwork, student)
    if queue:
        with launchers(course, min(cores(), len(queue)), trusted) as started:
            run_queue(classwork, queue, started)
        classwork = update_hand_marks(classwork)
    publish(classwork)
    _summarise(classwork, len(queue))


def _queue(classwork: Classwork, student: str | None) -> list[str]:
    """Return the authors whose submissions are to be run."""
    records, author_of = classwork.records, classwork.records.groups.author
    if student:
        return [author_of[one_of(classwork.roster.find(student) or student, author_of, "submission from")]]
    return [author for author in sorted(set(author_of.values())) if _needs_grading(records, author)]


def _needs_grading(records: Records, author: str) -> bool:
    result = records.results.get(author)
    if result is None or result.stamp != records.stamps[author] or not is_current(records, author):
        return True
    pending = {f"{mark.notebook}/{mark.cell}" for mark in records.marks.get(author, []) if mark.pending}
    if any(repair.subject in pending and repair.may_pass_by_itself for repair in result.repairs):
        return True
    return any(
        CAUSES[doubt.failure.cause].may_pass_by_itself for doubt in open_doubts(result, records.marks.get(author, []))
    )


def run_queue(classwork: Classwork, queue: list[str], started: list[Launcher]) -> None:
    """Grade the submissions that are queued."""
    stamps = {author: classwork.records.stamps[author] for author in queue}
    try:
        with grading(classwork.course, classwork.master, stamps, started) as batch:
            if batch.master_fails:
                print(f"Warning: the master itself loses marks in {', '.join(batch.master_fails)}.")
            quiet = not sys.stderr.isatty()
            with click.progressbar(batch.finished, len(queue), classwork.name, hidden=quiet, file=sys.stderr) as bar:
                list(bar)
    except MasterFails as problem:
        cause = "; ".join(map(wording.failure, problem.failures))
        message = f"the master itself fails {problem.test or 'to run'} here, so nobody was graded: {cause}."
        if problem.test:
            message += (
                "\nInstall what it needs, or change [limits] in lecture.toml, where `readable` lists outside data."
            )
        withheld = [name for name in classwork.master.withheld if name not in classwork.master.own_files]
        if problem.test and withheld:
            message += (
                f"\nIt ran without the files that hold solutions: {some(withheld)}. If students hand in their own,"
                " list those in Autograde.exclude_overwriting, in nbgrader_config.py."
            )
        raise CourseError(message) from None


def _summarise(classwork: Classwork, ran: int) -> None:
    counts = Counter(standing.status for standing in classwork.standings.values())
    tally = ", ".join(f"{status} {count}" for status, count in counts.most_common())
    authors = set(classwork.records.groups.author.values())
    print(f"{classwork.name}: ran {ran} of {len(authors)} submissions. Students: {tally}.")
    for student, standing in classwork.standings.items():
        if standing.concerns:
            cause = wording.concerns(standing.concerns, classwork.roster, classwork.name)
            print(f"  {classwork.roster.label(student)} needs attention: {cause}.")
    for remedy in wording.remedies(classwork.standings.values()):
        print(f"{remedy}.")
    if any(mark.pending for standing in classwork.standings.values() for mark in standing.marks):
        print(f"To mark by hand: lecture mark {classwork.name}")
    print(f"Class report: {report_path(classwork)}")
