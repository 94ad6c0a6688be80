"""Write the marks to a file, and bundle the feedback."""

from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

import click

from .. import CourseError, one_of, some
from ..intake import outside_marks
from ..intake.lms import SYSTEMS
from ..intake.lms.base import Sheet, System
from ..intake.students.roster import Roster
from ..marks.course_grade import GradingScheme, has_been_set, shares_of
from ..marks.final_marks import is_settled
from ..marks.load import Classwork, load_dropped
from ..marks.records import Status
from ..pages.change_log import note_export
from ..pages.feedback import feedback_path
from ..pages.grade_table import grade_table, standings_of_all
from ..pages.import_file import ImportFile, Target, import_files
from ..pages.wording import imports as wording
from ..store import files
from ..store.course import Course
from ..store.settings import Category
from ..store.tables import number
from ._classwork import prepare_each, publish
from ._course import PATH, in_course

FORMATS = ["csv", *SYSTEMS]
ANNOUNCED = {
    Status.UNFINISHED: "marking by hand is unfinished, so the mark is not final",
    Status.UNGRADED: "not graded yet (run `lecture grade`), and given no mark",
    Status.ATTENTION: "needing attention, so the mark is not final",
    Status.MISSING: "missing, and given no mark",
    Status.EXCUSED: "excused",
}


@click.command()
@click.argument("assignment", required=False)
@click.option("--to", default="csv", metavar=f"[{'|'.join(FORMATS)}]", help="A plain table, or a system's import file.")
@click.option("-o", "--output", metavar="FILE", type=PATH, required=True)
@click.option("--so-far", is_flag=True, help="In an import file, also give the marks whose marking is unfinished.")
@click.option("--new-column", is_flag=True, help="If no column matches an assignment, have the import make one.")
@in_course
def export(course: Course, assignment: str | None, to: str, output: Path, so_far: bool, new_column: bool) -> None:
    to = one_of(to.lower(), FORMATS, "format")
    _refuse_to_overwrite(course, output)
    names = [course.assignment(assignment)] if assignment else list(filter(course.handed_in, course.assignments()))
    assignments = prepare_each(course, names)
    if not assignment:  # all of an assignment's work may be from students who were dropped
        assignments = [classwork for classwork in assignments if classwork.records.stamps]
    if not assignments and (to in SYSTEMS or not _outside_items(course)):
        raise CourseError("nothing has been handed in yet.")
    sheet = None
    if to in SYSTEMS:
        written = import_files(to, assignments, so_far, new_column)
        sheet = _write_import_files(course, SYSTEMS[to], written, output)
        sent = {target.classwork.name: list(target.entries) for file in written for target in file.targets}
    else:
        files.write(output, _plain(course, assignments, with_course_grade=not assignment))
        print(f"Wrote {output}.")
        sent = {c.name: [s for s, standing in c.standings.items() if is_settled(standing)] for c in assignments}
    for classwork in assignments:
        _announce(classwork, to, so_far)
        publish(classwork)
        _list_changes(classwork, to, sent[classwork.name])
        stem = output.with_name(f"{output.stem}-{classwork.name}-feedback")
        if sheet and SYSTEMS[to].feedback_upload:
            _bundle_for_upload(classwork, stem, SYSTEMS[to], sheet)
        else:
            _bundle_by_student(classwork, Path(f"{stem}.zip"), _with_feedback(classwork))
    if to in SYSTEMS and not SYSTEMS[to].feedback_upload:
        print(f"{SYSTEMS[to].name} has no bulk upload for feedback. Attach each student's page to their attempt.")


def _refuse_to_overwrite(course: Course, output: Path) -> None:
    outside = outside_marks.FILE
    if output.suffix.lower() != ".csv" or output.resolve() == course.root / outside or not output.parent.is_dir():
        raise CourseError(f"cannot write to {output}. Name a .csv file, other than {outside}, in a folder that exists.")
    if output.is_file() and files.digest(output) in Roster.load(course).sources:
        raise CourseError(f"{output} is the file that `lecture roster` read. Name another.")


def _outside_items(course: Course) -> list[str]:
    """Return the categories' items that are no assignments."""
    names = course.assignments()
    return [item for category in course.settings.category for item in category.items if item not in names]


def _plain(course: Course, assignments: list[Classwork], with_course_grade: bool) -> str:
    everyone = Roster.load(course).including(s for classwork in assignments for s in classwork.roster.students)
    dropped = load_dropped(course)
    roster = Roster({student: details for student, details in everyone.students.items() if student not in dropped})
    if not with_course_grade:
        return grade_table(roster, assignments, None)
    names = course.assignments()
    categories = course.settings.category or [Category(name="assignments", weight=1, items=names)]
    items = {}
    for name, marks in outside_marks.read_outside_marks(course, everyone, _outside_items(course)).items():
        if marks.shares:
            items[name] = marks.shares
            print(f"{name}: the marks come from {' and '.join(marks.sources)}.")
        if marks.unread:
            print(f"{name}: your LMS's marks were not compared with them, because {marks.unread}")
    for classwork in assignments:
        if has_been_set(classwork.records, bool(classwork.index.downloads), datetime.now(UTC)):
            items[classwork.name] = shares_of(standings_of_all(classwork, roster), classwork.master.total)
    unweighted = [c.name for c in assignments if not any(c.name in category.items for category in categories)]
    if unweighted:
        print(f"The course grade leaves out what is in no category: {some(unweighted)}")
    scheme = GradingScheme(categories, course.settings.letters, items)
    if scheme.to_come():
        why = "has no work yet, or is neither due nor collected for the class"
        print(f"The course grade leaves out what {why}: {some(scheme.to_come())}")
    waiting = [f"{s} ({', '.join(scheme.unsettled(s))})" for s in roster.students if scheme.unsettled(s)]
    if waiting:
        print(f"No course grade, for want of a final mark ({len(waiting)}): {some(waiting, 8)}")
    return grade_table(roster, assignments, scheme)


def _write_import_files(course: Course, system: System, written: list[ImportFile], output: Path) -> Sheet:
    """Write the LMS's import files, and return the gradebook export that they fill in."""
    first, *others = written
    by_path = {output: first}
    for file in others:
        path = output.with_stem(f"{output.stem}-{file.targets[0].classwork.name}")
        _refuse_to_overwrite(course, path)
        by_path[path] = file
    for path, file in by_path.items():
        files.write(path, file.text)
        print(f"Wrote {path}, for {', '.join(target.classwork.name for target in file.targets)}.")
        for target in file.targets:
            _describe(target, system)
    if others:
        print(f"Import all {len(by_path)} files. One file would need blank cells, which can clear marks.")
    if course.settings.late_percent_per_day:
        print(
            f"These marks include your late penalty. {system.name}'s own {system.late_policy} must be off before you"
            " import them, or late work is penalised twice."
        )
    sheet = first.targets[0].sheet
    if sheet.holds is None and sheet.columns and not sheet.participants:
        print(
            f"The roster does not say whom {system.name} has excused, and a mark would end an excusal. If anyone is"
            " excused there, run `lecture roster` on a new export, and export again."
        )
    return sheet


def _describe(target: Target, system: System) -> None:
    name, total, points = target.classwork.name, target.classwork.master.total, number(target.points)
    column = f"{'a new' if target.is_new else 'the'} column “{target.column.heading}”"
    scaling = f", scaled from {number(total)}" if target.points != total else ""
    print(f"{name}: {len(target.entries)} of the class go in {column}, out of {points} points{scaling}.")
    if target.is_new and not system.imports_points:
        print(f"{name}: make that a column of numbers in {system.name}, worth {points} points.")
    for why, entries in target.held.items():
        label = target.classwork.roster.label
        students = [f"{label(student)}, with {system.cell(entry)}" for student, entry in entries.items()]
        print(wording.held(system, name, why, students))
    if target.left_out:
        print(f"{name}: left out, for not being in the {system.name} export: {some(target.left_out)}")


def _announce(classwork: Classwork, to: str, so_far: bool) -> None:
    by_status = defaultdict(list)
    for student, standing in classwork.standings.items():
        by_status[standing.status].append(student)
    for status, words in ANNOUNCED.items():
        if status is Status.EXCUSED and to in SYSTEMS and not SYSTEMS[to].excused:
            words += ", and left out: see that they are excused there too"
        if status is Status.UNFINISHED and to in SYSTEMS and not so_far:
            words += ", and is left out unless you add --so-far"
        if by_status[status]:
            print(f"{classwork.name}: {words} ({len(by_status[status])}): {some(by_status[status], 8)}")


def _list_changes(classwork: Classwork, to: str, sent: list[str]) -> None:
    changed = note_export(classwork, to, sent)
    if changed:
        print(f"{classwork.name}: changed since the last export to {to} ({len(changed)}):", *changed, sep="\n  ")


def _with_feedback(classwork: Classwork) -> list[str]:
    return [student for student, standing in classwork.standings.items() if standing.result]


def _bundle_by_student(classwork: Classwork, path: Path, students: list[str]) -> None:
    members = [(f"{student}/{classwork.name}-feedback.html", feedback_path(classwork, student)) for student in students]
    files.write_zip(path, members)
    print(f"{classwork.name}: feedback to return to {len(students)} of the class is in {path}")


def _bundle_for_upload(classwork: Classwork, stem: Path, system: System, sheet: Sheet) -> None:
    """Zip the feedback for the LMS's bulk upload.

    What the system's bulk upload cannot deliver goes in a zip of its own.
    """
    attempts = classwork.index.counting(classwork.records.decisions.attempts)
    returns = {student: attempt.return_as for student, attempt in attempts.items() if attempt.return_as}
    members, by_hand = [], []
    for student in _with_feedback(classwork):
        return_as = returns.get(student, "")
        if not return_as and classwork.standings[student].author in returns:
            return_as = system.return_without_upload(sheet, student)
        if return_as:
            name = system.feedback_name(return_as, f"{classwork.name}-feedback.html")
            members.append((name, feedback_path(classwork, student)))
        else:
            by_hand.append(student)
    bundle, rest = Path(f"{stem}.zip"), Path(f"{stem}-by-hand.zip")
    files.write_zip(bundle, members)
    print(
        f"{classwork.name}: feedback for {len(members)} of the class is in {bundle}."
        f' After the marks, give it to "{system.feedback_upload}" in {system.name}.'
    )
    rest.unlink(missing_ok=True)
    if by_hand:
        print(f"{classwork.name}: that upload cannot reach ({len(by_hand)}): {some(by_hand, 8)}")
        _bundle_by_student(classwork, rest, by_hand)
