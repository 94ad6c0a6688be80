"""Write the table of a course's assignments, with their due dates, reading and hand-outs."""

import json
import re
import string
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from lecture_checks.notebook.cells import Cell, cells_of

from ... import CourseError
from ...assignment.source import CHAPTER_LINK
from ...store.course import Course

HANDOUTS = "handouts"  # their folder, beside the pages
HEADING = re.compile(r"(?m)^# +(.+)")
NEVER = datetime.max.replace(tzinfo=UTC)


def released(course: Course) -> dict[str, Path]:
    """Return the hand-out of each assignment that `lecture release` has made one for."""
    zips = {name: course.release / f"{name}.zip" for name in course.assignments()}
    return {name: path for name, path in zips.items() if path.is_file()}


def schedule(course: Course, chapters: list[str]) -> str:
    """Return the assignments that are released or have a due date, in the order of those dates, as MyST."""
    settings, handouts = course.settings, released(course)
    due = {name: settings.in_utc(entry.due) for name, entry in settings.assignments.items() if entry.due}
    rows = []
    for name in sorted({*due, *handouts}, key=lambda name: (due.get(name, NEVER), name)):
        when = _date(due[name].astimezone(settings.zone)) if name in due else "Not set yet"
        if name in handouts:
            link = f"[Download](<{HANDOUTS}/{name}.zip>)"
            rows.append(f"| {as_text(_title(course, name))} | {when} | {_reading(course, name, chapters)} | {link} |")
        else:
            rows.append(f"| {as_text(settings.assignment(name).lms_title or name)} | {when} | | Not out yet |")
    if not rows:
        return "No assignment has been set yet.\n"
    return "\n".join(["| Assignment | Due | Read first | Hand-out |", "|---|---|---|---|", *rows, ""])


def as_text(text: str) -> str:
    """Return one line of Markdown that shows the text as it is."""
    return re.sub(f"[{re.escape(string.punctuation)}]", r"\\\g<0>", " ".join(text.split()))


def cells_in(notebooks: list[Path]) -> list[Cell]:
    """Return the cells of some notebooks."""
    cells = []
    for path in notebooks:
        try:
            cells += cells_of(json.loads(path.read_bytes()))
        except ValueError:
            raise CourseError(f"{path} is damaged: it is not a notebook.") from None
    return cells


def handed_out_cells(course: Course, name: str) -> list[Cell]:
    """Return the cells that students were given for an assignment."""
    return cells_in(sorted((course.release / name).glob("[!.]*.ipynb")))


def _date(time: datetime) -> str:
    return f"{time:%a} {time.day} {time:%b %Y, %H:%M %Z}"


def _title(course: Course, name: str) -> str:
    headings = (HEADING.search(cell.source) for cell in handed_out_cells(course, name) if not cell.is_code)
    return next((heading[1] for heading in headings if heading), name)


def _reading(course: Course, name: str, chapters: list[str]) -> str:
    """Return links to those of the edition's chapters that the assignment's master links to."""
    text = "\n".join(cell.source for cell in cells_in(course.masters(name)))
    linked = {PurePosixPath(page).name for _, page in CHAPTER_LINK.findall(text)}
    return "; ".join(f"[]({chapter}.md)" for chapter in chapters if chapter in linked)
