"""The file in which a quiz's choice of questions is kept, for the instructor to edit."""

import json
import re
import textwrap
from pathlib import Path
from typing import Annotated

from pydantic import Field

from lecture_book.drills.questions import Drill

from .. import CourseError, one_of
from ..store import files
from ..store.typed_files import Section, Text, read_toml
from .choosing import kind_of

FILE = "quiz.toml"
MOST_VERSIONS = 1000
Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Plan(Section):
    """The whole of quiz.toml."""

    title: Text
    minutes: Positive
    versions: Annotated[int, Field(gt=0, le=MOST_VERSIONS)]
    questions: list[str]
    points: dict[str, Positive] = {}


def read_plan(path: Path, bank: dict[str, Drill]) -> Plan:
    """Read the file, and check that it lists questions of the bank, each once."""
    plan = read_toml(path, Plan)
    if not plan.questions:
        raise CourseError(f"{FILE} lists no questions.")
    for name in plan.questions:
        one_of(name, bank, f"question, as {FILE} has it, called")
        if plan.questions.count(name) > 1:
            raise CourseError(f"{FILE} lists {name} twice.")
    for name in plan.points:
        one_of(name, bank, f"question, as [points] in {FILE} has it, called")
    return plan


def write_plan(path: Path, plan: Plan, offered: list[Drill]) -> None:
    """Write the file. The offered drills that were not chosen stand in it as comments."""
    chosen = [drill for drill in offered if drill.id in plan.questions]
    lines = [
        f"# Edit this file, and then run `lecture quiz {path.parent.name}`.",
        f"title = {json.dumps(plan.title, ensure_ascii=False)}",
        f"minutes = {plan.minutes:g}",
        f"versions = {plan.versions}",
        "",
        "questions = [",
        *(f"    {_entry(drill)}" for drill in chosen),
        "",
        "    # To add one of these, delete the # before it.",
        *(f"    # {_entry(drill)}" for drill in offered if drill not in chosen),
        "]",
        "",
        "[points]  # for a question that should not have its usual points",
        f'# "{chosen[0].id}" = 5',
    ]
    files.write(path, "\n".join(lines) + "\n")


def set_versions(path: Path, versions: int) -> None:
    """Change the number of versions in the file, and nothing else."""
    text, found = re.subn(rb"(?m)^([ \t]*versions[ \t]*=[ \t]*)\d+\b", rb"\g<1>%d" % versions, path.read_bytes())
    if found != 1:
        raise CourseError(f"set versions in {path}, and run the command again without --versions.")
    files.write(path, text)


def _entry(drill: Drill) -> str:
    reserved = next(drill.reserved(""), None)
    question = reserved or drill[0]
    facts = f"{drill.minutes:g} min, {drill.points:g} pt, {kind_of(question)}{'' if reserved else ', in the book'}"
    return f'"{drill.id}",  # {facts}: {textwrap.shorten(question.prompt, 60, placeholder=" ...")}'
