"""Build the book, and take a made-up class from a download to its grades."""

import contextlib
import csv
from pathlib import Path

import click

from .. import CourseError
from ..assignment.handout import make_handout
from ..sandbox.host.launch import is_sure_to_confine
from ..store import files
from ..store.bundled import ROOT
from ..store.course import Course
from ..store.tables import as_csv
from ._course import PATH, held
from ._made_up import CLASS, completed
from .book import build
from .collect import collect
from .export import export
from .grade import grade
from .init import create
from .mark import mark
from .roster import roster

ASSIGNMENT = "a2_bases"
MARKER = ".made-by-lecture-demo"
PEOPLE = {
    f"{number:05}": name for number, name in enumerate([*CLASS, "In a group", "Late", "Unreadable", "Missing"], 101)
}


@click.command()
@click.argument("folder", metavar="[DIR]", type=PATH, default="lecture-demo")
@click.option(
    "--class-only",
    is_flag=True,
    help=f"Only write the made-up class's files into DIR. Run it in a course that has released {ASSIGNMENT}.",
)
def demo(folder: Path, class_only: bool) -> None:
    if folder.exists() and not (folder / MARKER).exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise CourseError(f"{folder} exists, and the demo did not make it. Name a new folder.")
    if class_only:
        _write_class_files(folder)
    else:
        _show_everything(folder)


def _write_class_files(folder: Path) -> None:
    """Write the made-up class's gradebook, and its answers to the hand-out of the course that we are in."""
    with held(Path.cwd()) as course:
        if not all((place / ASSIGNMENT / f"{ASSIGNMENT}.ipynb").exists() for place in (course.source, course.release)):
            raise CourseError(f"the made-up class answers {ASSIGNMENT}. Run `lecture release {ASSIGNMENT}` first.")
        files.write(folder / MARKER, "")
        _make_up_class(course, folder)
    print(f"Wrote gradebook.csv and download.zip in {folder}, for {len(PEOPLE)} made-up students.")
    print("Their notebooks hold the master's solutions, so keep them private.")


def _show_everything(folder: Path) -> None:
    """Build the book, grade the made-up class in a course of its own, and print where the results are."""
    files.write(folder / MARKER, "")
    page = build(ROOT, folder)
    inputs = folder.resolve() / "from-blackboard"
    course = Course(folder / "course") if (folder / "course").exists() else _new_course(folder / "course", page)
    if not (inputs / "download.zip").exists():
        make_handout(course, ASSIGNMENT)
        _make_up_class(course, inputs)

    trust = ["--trusted"] if not is_sure_to_confine() and _only_ours(course) else []
    with contextlib.chdir(course.root):
        _run(roster, f"../{inputs.name}/gradebook.csv")
        _run(collect, ASSIGNMENT, f"../{inputs.name}/download.zip")
        _run(grade, ASSIGNMENT, *trust)
        _run(export, ASSIGNMENT, "-o", "grades.csv")
        with contextlib.suppress(CourseError):  # on a later run, everything may have been marked
            _run(mark, ASSIGNMENT, "--share", "you")

    grades = course.root / "grades.csv"
    print(f"\n{'Made-up student':<32}{'Late':>6}{'Total':>7}  Status")
    with grades.open(encoding="utf-8-sig", newline="") as file:
        for _, name, *_, late, total, _, status, _ in list(csv.reader(file))[1:]:
            print(f"{name:<32}{late:>6}{total:>7}  {status}")
    print("Of the 30 points, 24 are automatic and 6 are marked by hand.\n")
    print(f"Book:         {page.as_uri()}")
    print(f"Class report: {(course.root / 'reports' / f'{ASSIGNMENT}.html').as_uri()}")
    print(f"Feedback:     {course.feedback} (the report links to each page)")
    print(f"Grades:       {grades}")
    print(f"Marking page: {(course.root / 'marking' / ASSIGNMENT / 'you.html').as_uri()}")
    print(f"To store marks as you give them, run `lecture mark {ASSIGNMENT}` in {course.root}")


def _run(command: click.Command, *words: str) -> None:
    print("\n$ lecture", command.name, *words)
    command.main(words, standalone_mode=False)


def _only_ours(course: Course) -> bool:
    return set(course.handed_in(ASSIGNMENT)) <= set(PEOPLE)


def _new_course(folder: Path, page: Path) -> Course:
    settings = create(folder, page.parent.as_uri()).root / "lecture.toml"
    text = settings.read_text(encoding="utf-8").replace('timezone = ""', 'timezone = "America/Denver"')
    text = text.replace("late_percent_per_day = 0", "late_percent_per_day = 10")
    files.write(settings, f"{text}\n[assignments.{ASSIGNMENT}]\ndue = 2027-02-01T23:59:00\n")
    return Course(folder)


def _make_up_class(course: Course, folder: Path) -> None:
    header = [
        "Last Name",
        "First Name",
        "Username",
        "Student ID",
        "Last Access",
        f"{ASSIGNMENT} [Total Pts: 30 Score] |1",
    ]
    rows = [[name, "Made-up:", f"u{number}", number, "", ""] for number, name in PEOPLE.items()]
    files.write(folder / "gradebook.csv", as_csv([header, *rows]))
    numbers = {name: number for number, name in PEOPLE.items()}
    notebooks = {name: completed(course, ASSIGNMENT, changes) for name, changes in CLASS.items()}
    first = next(iter(CLASS))
    notebooks["Late"] = notebooks["Right with polyfit"]
    notebooks["Unreadable"] = notebooks[first][:3000]
    group = f"{numbers[first]}, {numbers['In a group']}"
    notebooks[first] = notebooks[first].replace(b"YOUR ANSWER HERE", group.encode(), 2)
    download = []
    for name, content in notebooks.items():
        day = "03" if name == "Late" else "01"
        download.append((f"Assignment 2_u{numbers[name]}_attempt_2027-02-{day}-13-05-00_{ASSIGNMENT}.ipynb", content))
    files.write_zip(folder / "download.zip", download)
