"""Make a quiz or an exam, for paper, Canvas and Moodle.

The choice of questions is kept in quizzes/NAME/quiz.toml. After you edit that file, run `lecture quiz NAME`.
"""

import re
from pathlib import Path

import click

from lecture_book.drills.questions import Drill
from lecture_checks.questions import SEED_FILE, private_seed

from .. import CourseError, one_of
from ..quizzes.bank import load_bank
from ..quizzes.canvas import write_canvas
from ..quizzes.choosing import choose, length
from ..quizzes.drawing import draw
from ..quizzes.moodle import write_moodle
from ..quizzes.paper import write_paper
from ..quizzes.plan import FILE, MOST_VERSIONS, Plan, read_plan, set_versions, write_plan
from ..quizzes.quiz import Quiz
from ..store.book_parts import chapters_left_out
from ..store.course import Course
from ._course import in_course

NAME = re.compile(r"\w[\w-]{0,59}", re.ASCII)
PAGE = re.compile(r"(?:version|key)-([A-Z]{1,3})\.html")
MINUTES, VERSIONS = 20, 2
SLACK = 0.1  # the share of a quiz's time that its questions may leave unused without a note


@click.command()
@click.argument("name")
@click.option("--chapters", metavar="A,B", multiple=True, help="Ask about these chapters, as in ridge,lasso.")
@click.option("--assignment", metavar="NAME", help="Ask about the ideas of this assignment.")
@click.option("--minutes", type=click.IntRange(1, 600), help=f"The quiz's length.  [default: {MINUTES}]")
@click.option("--versions", type=click.IntRange(1, MOST_VERSIONS), help=f"How many, on paper.  [default: {VERSIONS}]")
@click.option("--replace", is_flag=True, help=f"Choose afresh, and discard the quiz's {FILE}.")
@in_course
def quiz(
    course: Course,
    name: str,
    chapters: tuple[str, ...],
    assignment: str | None,
    minutes: int | None,
    versions: int | None,
    replace: bool,
) -> None:
    name = _name(course, name)
    if not (course.root / SEED_FILE).exists():
        raise CourseError("a quiz needs the private seed of a course from `lecture init`, and this folder has none.")
    seed = f"{private_seed(course.root)} {name}"
    bank = load_bank(course)
    path = course.quizzes / name / FILE
    shown = path.relative_to(course.root).as_posix()
    kept = read_plan(path, bank) if path.exists() and not replace else None
    if chapters or assignment or minutes:
        assignment = course.assignment(assignment) if assignment else None
        offered = _offered(course, bank, " ".join(chapters).replace(",", " ").split(), assignment)
        plan = _choice(name, offered, minutes or MINUTES, versions or VERSIONS, seed, assignment)
        if kept is None:
            write_plan(path, plan, offered)
        elif (kept.questions, kept.minutes) != (plan.questions, plan.minutes):
            raise CourseError(
                f"{shown} holds another choice of questions, and was left as it is."
                f" To use it, run `lecture quiz {name}`. To discard it, add --replace."
            )
    elif kept is None:
        raise CourseError(f"say what {name} should ask, with --chapters ridge,lasso or --assignment NAME.")
    if kept and versions and versions != kept.versions:
        set_versions(path, versions)
    plan = read_plan(path, bank)
    drawn, notes = draw(name, plan, bank, seed)
    needed = round(length([bank[question] for question in plan.questions]), 2)
    if not (1 - SLACK) * plan.minutes <= needed <= plan.minutes:
        notes.append(
            f"The questions take about {needed:g} minutes, but the paper says {plan.minutes:g}."
            f" Change the questions or the minutes in {FILE}."
        )
    notes += _write(drawn, path.parent, course.settings.name)
    print(f"Wrote quizzes/{name}/. Questions: {len(drawn.items)}. Points: {drawn.points:g}. Minutes: {needed:g}.")
    print(f"On paper: {', '.join(f'version-{letter}.html' for letter in drawn.versions)}, each with its key.")
    print("Online: canvas.zip and moodle.xml.")
    for note in dict.fromkeys(notes):
        print(note)
    print(f"To change the questions, edit {shown} and run `lecture quiz {name}`.")


def _name(course: Course, typed: str) -> str:
    """Return the quiz's name. Tab completion may have put its folder's path around it."""
    name = typed.removeprefix("quizzes/").removesuffix("/")
    if not NAME.fullmatch(name):
        raise CourseError(f"{typed!r} also names a folder, so use letters, digits, - and _, as in quiz-1.")
    if name in course.assignments():
        raise CourseError(f"{name} names an assignment, so their marks would be confused. Try {name}_quiz.")
    for other in course.quizzes.glob("*/"):
        if other.name != name and other.name.casefold() == name.casefold():
            raise CourseError(f"there is a quiz {other.name} already. Spell it so, or choose another name.")
    return name


def _offered(course: Course, bank: dict[str, Drill], chapters: list[str], assignment: str | None) -> list[Drill]:
    """Return the drills on these chapters and this assignment. With no chapters, the course's own choice holds."""
    known = list(dict.fromkeys(drill.chapter for drill in bank.values()))
    left_out = chapters_left_out(course.settings.book.chapters)
    wanted = [one_of(name, known, "chapter") for name in chapters] or [name for name in known if name not in left_out]
    return [drill for drill in bank.values() if drill.chapter in wanted and assignment in (None, *drill.tests)]


def _choice(name: str, offered: list[Drill], minutes: int, versions: int, seed: str, assignment: str | None) -> Plan:
    if not offered:
        raise CourseError(f"no question in these chapters tests {assignment}. Choose with --chapters alone.")
    chosen = choose(offered, minutes, versions, seed, assignment)
    if not chosen:
        raise CourseError(f"no unpublished question on this fits --minutes {minutes}. Allow more time or chapters.")
    title = re.sub("[-_]", " ", name[0].upper() + name[1:])
    return Plan(title=title, minutes=minutes, versions=versions, questions=[drill.id for drill in chosen])


def _write(drawn: Quiz, folder: Path, course_name: str) -> list[str]:
    """Write every format, delete the pages of versions that are gone, and return the writers' notes."""
    write_paper(drawn, folder, course_name)
    for path in folder.glob("*.html"):
        if (page := PAGE.fullmatch(path.name)) and page[1] not in drawn.versions:
            path.unlink()
    write_moodle(drawn, folder / "moodle.xml")
    return write_canvas(drawn, folder / "canvas.zip")
