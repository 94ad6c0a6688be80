"""Add and update students, from a CSV or an LMS's gradebook export."""

from pathlib import Path

import click

from .. import some
from ..intake.attempts.index import suspect_newcomers
from ..intake.lms import SYSTEMS
from ..intake.students.enrol import enrol, name_in_gradebook
from ..intake.students.roster import Roster
from ..store.course import Course
from ._course import PATH, in_course


@click.command()
@click.argument("file", type=PATH)
@in_course
def roster(course: Course, file: Path) -> None:
    known = Roster.load(course)
    enrolment = enrol(known, file)
    name_in_gradebook(course, known)
    to_collect = suspect_newcomers(course, sorted(enrolment.new)) if enrolment.new else []
    known.save(course)

    kind = f"a {SYSTEMS[enrolment.system].name} export" if enrolment.system else "a plain list"
    print(f"Read {len(enrolment.listed)} students from {kind}: {len(enrolment.new)} new.")
    if enrolment.absent:
        print(f"Kept, though not in this file: {some(map(known.label, sorted(enrolment.absent)))}")
    if to_collect:
        print(f"Files that could not be placed may be from the new students. Collect again: {some(to_collect)}")
