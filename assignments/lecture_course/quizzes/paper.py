"""Write a quiz's versions and their keys as pages to print."""

import re
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import numpy as np
from markupsafe import Markup, escape

from lecture_book.drills.questions import TOLERANCE, Choice, Derivation, Part, Question, Steps, Sum, parts_of
from lecture_book.drills.text import numbers, pieces

from ..grading.display.markup import picture_address
from ..grading.display.maths import to_mathml
from ..grading.display.tex_macros import Macros
from ..pages.render import render
from .quiz import Item, Quiz

# Lengths are in millimetres.
ROOM_PER_MINUTE = 13
PAGE_ROOM = 205  # what a Letter page leaves below a long prompt
PART_HEIGHT, FIGURE_HEIGHT, LINE_HEIGHT = 14, 62, 6
ROOM_SHARES = {Choice: 1, Sum: 3, Derivation: 6}
PUNCTUATED_FORMULA = re.compile(r"<math(?:(?!</math>).)*</math>[,.;:?)]+", re.DOTALL)  # never broken over two lines


@dataclass(frozen=True)
class Mark:
    """A row of a key: what a student may have written, why, and the points that it earns."""

    written: str
    reason: str
    points: float


@dataclass(frozen=True)
class PrintedPart:
    """One thing to answer. It has a box for each number asked for, and no ``label`` if it is a whole question."""

    asked: Part
    label: str
    points: float
    room: int
    options: dict[str, str]
    boxes: int
    answer: str
    marks: list[Mark]


@dataclass(frozen=True)
class PrintedQuestion:
    """An item as one version asks it."""

    item: Item
    asked: Question
    parts: list[PrintedPart]


def write_paper(quiz: Quiz, folder: Path, course_name: str = "") -> None:
    """Write version-A.html, key-A.html and so on into the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, version in enumerate(quiz.versions):
        questions = [_printed(item, item.on_paper[index], version) for item in quiz.items]
        shown = [asked for question in questions for asked in (question.asked, *parts_of(question.asked))]
        figures = {asked.figure for asked in shown if asked.figure}
        values = {
            "course_name": course_name,
            "quiz": quiz,
            "version": version,
            "questions": questions,
            "pictures": {figure: picture_address(figure.png()) for figure in figures},
            "tolerance": TOLERANCE,
            "typeset": _typeset,
        }
        for kind in ("version", "key"):
            (folder / f"{kind}-{version}.html").write_text(render(f"quiz_{kind}.html", **values), encoding="utf-8")


def _printed(item: Item, question: Question, version: str) -> PrintedQuestion:
    parts = parts_of(question)
    points = item.points / len(parts)
    salt = version + question.wording  # steps of different questions may have the very same prompt
    printed = []
    for index, (part, room) in enumerate(zip(parts, _rooms(question, item.minutes))):
        label = ascii_lowercase[index] if isinstance(question, Steps) else ""
        options = dict(zip(ascii_uppercase, part.options(salt))) if isinstance(part, Choice) else {}
        boxes = int(np.size(part.answer)) if isinstance(part, Sum) else 0
        printed.append(PrintedPart(part, label, points, room, options, boxes, *_key(part, options, points)))
    return PrintedQuestion(item, question, printed)


def _rooms(question: Question, minutes: float) -> list[int]:
    """Return each part's room to work. Together they grow with the minutes, until the question fills a page."""
    parts = parts_of(question)
    taken = PART_HEIGHT * len(parts)
    for asked in [question, *parts] if isinstance(question, Steps) else parts:
        lines = len(asked.code.splitlines()) + (len(asked.options()) if isinstance(asked, Choice) else 0)
        taken += LINE_HEIGHT * lines + (FIGURE_HEIGHT if asked.figure else 0)
    room = max(0, min(ROOM_PER_MINUTE * minutes, PAGE_ROOM - taken))
    shares = [ROOM_SHARES[type(part)] for part in parts]
    return [round(room * share / sum(shares)) for share in shares]


def _key(part: Part, options: dict[str, str], points: float) -> tuple[str, list[Mark]]:
    """Return the part's answer and what its usual mistakes earn. A derivation has no answer, and a rubric."""
    if isinstance(part, Derivation):
        return "", [Mark("", line, points / len(part.rubric)) for line in part.rubric]
    if isinstance(part, Sum):
        marks = [Mark(numbers(value), why, points * part.credit(why)) for why, value in part.mistakes.items()]
        return numbers(part.answer), marks
    lettered = {option: f"{letter}. {option}" for letter, option in options.items()}
    marks = [Mark(lettered[option], why, points * part.credit(option)) for option, why in part.mistakes.items()]
    return lettered[part.answer], sorted(marks, key=lambda mark: mark.written)


def _typeset(text: str) -> Markup:
    """Return a question's text as HTML. A formula that cannot be read is shown as it was typed."""
    shown = []
    for kind, piece in pieces(text):
        if kind == "text":
            shown.append(escape(piece))
        elif kind == "maths" and (formula := to_mathml(piece, False, Macros())):
            shown.append(Markup(formula))
        else:
            shown.append(Markup("<code>{}</code>").format(piece))
    return Markup(PUNCTUATED_FORMULA.sub(r'<span class="whole">\g<0></span>', "".join(shown)))
