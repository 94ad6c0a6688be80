"""Mark by hand in the browser, alone or as a team."""

import contextlib
import re
import signal
import sys
import threading
import webbrowser
from pathlib import Path

import click

from .. import CourseError, some
from ..intake.saved_marks import SavedMark, merge_marks, read_marks_file
from ..marks.load import Classwork
from ..marks.marker_shares import divide, workload
from ..pages import wording
from ..pages.marking.page import shared_page
from ..pages.marking.queue import markable, questions_to_mark
from ..pages.marking.server import MarkingServer
from ..pages.marking.student_view import find_students
from ..store import files
from ..store.course import Course
from ..store.settings import MB
from ._classwork import prepare_classwork, publish, update_hand_marks
from ._course import PATH, held, own_name

MARKERS_NAME = re.compile(r"\w[\w .@-]{0,60}")


@click.command()
@click.argument("assignment")
@click.argument("saved", metavar="[FILE...]", nargs=-1, type=PATH)
@click.option("--share", metavar="ANN,BO", help="Divide the work into one file for each of these markers.")
@click.option("--merge", is_flag=True, help="Take in the FILEs that the markers saved.")
@click.option("--student", metavar="ID", help="Open one student's whole work, for a regrade.")
def mark(assignment: str, saved: tuple[Path, ...], share: str | None, merge: bool, student: str | None) -> None:
    if student is not None and (merge or share is not None):
        raise click.UsageError("--student cannot be combined with --share or --merge.")
    if merge != bool(saved) or (merge and share is not None):
        raise click.UsageError("give either --share with names, or --merge with files, or neither.")
    root = Course.find(Path.cwd()).root
    with held(root) as course:
        classwork = prepare_classwork(course, course.assignment(assignment))
        if merge:
            _merge(classwork, saved)
            return
        _insist_on_grading(classwork)
        if share is not None:
            _share(classwork, _markers(share))
            return
        if student is not None and not find_students(classwork, student):
            raise CourseError(f"no student matches {student!r}. Give a name, number, username or email.")
    _serve(root, classwork.name, student)


def _insist_on_grading(classwork: Classwork) -> None:
    results, ready = classwork.records.results, markable(classwork)
    authors = set(classwork.records.groups.author.values())
    waiting = sorted(a for a in authors - ready.keys() if a not in results or not results[a].failures)
    if not ready:
        raise CourseError(f"nothing of {classwork.name} is ready to mark. Run `lecture grade {classwork.name}` first.")
    if waiting:
        print(f"Left out until you run `lecture grade {classwork.name}`: {some(map(classwork.roster.label, waiting))}")


def _serve(root: Path, assignment: str, student: str | None) -> None:
    """Serve the marking page. The course is locked only while the page loads, so other commands can run meanwhile."""

    def reopen() -> Classwork:
        with held(root, suggest_upgrade=False) as course:
            return prepare_classwork(course, assignment)

    def republish() -> None:
        with held(root, suggest_upgrade=False) as course:
            publish(prepare_classwork(course, assignment))

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with MarkingServer(reopen, own_name(), republish) as server, contextlib.suppress(KeyboardInterrupt):
        url = server.url if student is None else server.url_of(student)
        print(f"Mark at {url}\nEach mark is stored at once. Press Ctrl+C to stop.", flush=True)
        if sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.serve_forever()
    with held(root, suggest_upgrade=False) as course:
        _finish(prepare_classwork(course, assignment))


def _markers(listed: str) -> list[str]:
    names = [name.strip() for name in listed.split(",") if name.strip()]
    for name in names:
        if not MARKERS_NAME.fullmatch(name):
            raise CourseError(f"{name!r} cannot be a marker's name, since it names their file.")
    if not names or len({name.casefold() for name in names}) < len(names):
        raise CourseError("name each marker once, as in --share ann,bo.")
    return names


def _share(classwork: Classwork, markers: list[str]) -> None:
    questions = questions_to_mark(classwork, with_marked=False)
    if not questions:
        raise CourseError(f"all of {classwork.name} has been marked.")
    shares = divide([len(question.groups) for question in questions], len(markers))
    for marker, share in zip(markers, shares):
        path = Path("marking", classwork.name, f"{marker}.html")
        files.write(classwork.course.root / path, shared_page(classwork, questions, share, marker))
        size = (classwork.course.root / path).stat().st_size / MB
        titles = some(questions[at].title for at in sorted(share)) or "nothing"
        print(f"{path} ({size:.1f} MB): {workload(share)} to mark, in {titles}")
    print("These hold model answers and students' work: send each to its marker alone.")
    print(f"When they send back their saved marks: lecture mark {classwork.name} --merge FILE...")


def _merge(classwork: Classwork, paths: tuple[Path, ...]) -> None:
    saves, ready = [read_marks_file(path, classwork.name) for path in paths], markable(classwork)
    author_of = {s: author if author in ready else None for s, author in classwork.records.groups.author.items()}
    taken = merge_marks(classwork.course.gradebook, classwork.master, saves, author_of)
    counts = ", ".join(f"{count} from {marker}" for marker, count in taken.applied.items()) or "none"
    print(f"New marks: {counts}. Already there: {taken.known}. Rubric items added or changed: {taken.items}.")
    if taken.reopened:
        print(f"Marks reopened, because the changed items would count them in the other direction: {taken.reopened}.")
    for refused in taken.refused:
        entry = refused.entry
        what = classwork.roster.label(entry.student) if isinstance(entry, SavedMark) else f"the item “{entry.text}”"
        print(f"Not applied: {entry.cell}, {what}, from {refused.marker}: {wording.refusal(refused)}.")
    _finish(update_hand_marks(classwork))


def _finish(classwork: Classwork) -> None:
    publish(classwork)
    marks = [mark for standing in markable(classwork).values() for mark in standing.marks]
    left, disputed = sum(mark.pending for mark in marks), sum(mark.hand.is_disputed for mark in marks)
    count = f"{left}, including {disputed} in conflict" if disputed else str(left)
    print(f"{classwork.name}: answers still to mark: {count}. The feedback and the class report are up to date.")
