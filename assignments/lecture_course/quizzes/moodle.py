"""Write a quiz as Moodle XML, with a category of variants for each question."""

import base64
import math
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from lecture_book.drills.questions import TOLERANCE, Choice, Part, Question, Sum, parts_of

from ..store import files
from . import online
from .online import HOW_TO_ANSWER, element, numbers, plain, to_html
from .quiz import Quiz

GAP_SYNTAX = {ord(character): f"&#{ord(character)};" for character in "{}~#"}


def write_moodle(quiz: Quiz, path: Path) -> None:
    """Write the file that Moodle's question bank imports."""
    root = element("quiz")
    for number, item in enumerate(quiz.items, 1):
        name = f"{number:02} {item.id}"
        root.append(_category(quiz.name, f"{name} ({online.points_in_words(item.points)})"))
        for variant, question in enumerate(item.online, 1):
            root.append(_question(f"{name}, variant {variant}", question, item.points))
    files.write(path, online.to_xml(root))


def _category(*names: str) -> Element:
    path = "/".join(["$course$", "top", *(name.replace("/", "//") for name in names)])
    return element("question", element("category", element("text", path)), type="category")


def _question(name: str, question: Question, points: float) -> Element:
    statement = online.Statement("@@PLUGINFILE@@")
    if online.needs_marker(question):
        kind, text = "essay", statement.html(question, partial(online.option_list, question))
        details = [element("responseformat", "editor"), _html("graderinfo", online.marking_guide(question, points))]
    elif isinstance(question, Choice):
        kind, text = "multichoice", statement.html(question)
        shuffles = "false" if question.natural_order() else "true"
        details = [element("single", "true"), element("shuffleanswers", shuffles), *_options(question)]
    elif isinstance(question, Sum) and np.size(question.answer) == 1:
        kind, text = "numerical", statement.html(question) + HOW_TO_ANSWER
        details = [
            _answer(value, credit, feedback, element("tolerance", str(TOLERANCE)))
            for value, credit, feedback in _replies(question, 0)
        ]
    else:
        kind, text, details = "cloze", _with_gaps(question, statement), []
    pictures = [
        element("file", base64.b64encode(picture).decode(), name=file, path="/", encoding="base64")
        for file, picture in statement.pictures.items()
    ]
    return element(
        "question",
        element("name", element("text", name)),
        _html("questiontext", text, *pictures),
        _html("generalfeedback", online.working(question)),
        element("defaultgrade", plain(points)),
        *details,
        type=kind,
    )


def _html(tag: str, html: str, *others: Element) -> Element:
    return element(tag, element("text", html), *others, format="html")


def _answer(text: str, credit: float, feedback: str, *others: Element) -> Element:
    answer = _html("answer", text, _html("feedback", to_html(feedback)), *others)
    answer.set("fraction", plain(100 * credit))
    return answer


def _choices(choice: Choice) -> list[tuple[str, float, str]]:
    """Return each option, with its credit and its feedback."""
    return [
        (option, 1, "") if option == choice.answer else (option, choice.credit(option), choice.mistakes[option])
        for option in choice.natural_order() or [choice.answer, *choice.mistakes]
    ]


def _options(choice: Choice) -> list[Element]:
    return [_answer(to_html(option), credit, feedback) for option, credit, feedback in _choices(choice)]


def _replies(part: Sum, position: int) -> list[tuple[str, float, str]]:
    """Return the right number for one box, then the usual wrong ones, each with its credit and its feedback.

    Moodle marks each box alone. A mistake's wrong numbers therefore share what is left of its credit, once its
    right numbers have earned theirs.
    """
    right = numbers(part.answer)
    replies = [(plain(right[position]), 1.0, "")]
    for feedback, answer in part.mistakes.items():
        given = numbers(answer)
        wrong = [index for index in range(len(right)) if abs(given[index] - right[index]) > TOLERANCE]
        if position in wrong:
            left = part.credit(feedback) * len(right) - (len(right) - len(wrong))
            replies.append((plain(given[position]), max(0, left) / len(wrong), feedback))
    return replies


def _with_gaps(question: Question, statement: online.Statement) -> str:
    """Return the text of a Cloze question, in which each part weighs the same. Weights must be whole numbers."""
    sizes = [np.size(part.answer) for part in parts_of(question) if isinstance(part, Sum)]
    weight = math.lcm(*sizes)

    def gaps(part: Part) -> str:
        if isinstance(part, Choice):
            options = [(_in_gap(option), credit, feedback) for option, credit, feedback in _choices(part)]
            kind = "MCV" if part.natural_order() else "MCVS"  # S is for shuffled
            return f"<div>{_gap(weight, kind, options)}</div>"
        assert isinstance(part, Sum)
        size = np.size(part.answer)
        boxes = [
            [(f"{value}:{TOLERANCE}", credit, feedback) for value, credit, feedback in _replies(part, position)]
            for position in range(size)
        ]
        return _boxes_in_a_row([_gap(weight // size, "NUMERICAL", replies) for replies in boxes])

    return statement.html(question, gaps) + (HOW_TO_ANSWER if sizes else "")


def _boxes_in_a_row(boxes: list[str]) -> str:
    """Return a paragraph of the boxes for one answer, which are numbered if there are several."""
    if len(boxes) == 1:
        return f"<p>Answer: {boxes[0]}</p>"
    return "<p>" + "<br>".join(f"Number {number}: {box}" for number, box in enumerate(boxes, 1)) + "</p>"


def _gap(weight: int, kind: str, replies: list[tuple[str, float, str]]) -> str:
    alternatives = [
        f"%{round(100 * credit)}%{reply}" + (f"#{_in_gap(feedback)}" if feedback else "")
        for reply, credit, feedback in replies
    ]
    return f"{{{weight}:{kind}:{'~'.join(alternatives)}}}"


def _in_gap(text: str) -> str:
    """Return a text as HTML that cannot end a gap. Moodle decodes a gap's entities once, as it imports the gap."""
    return "<span>" + to_html(text).translate(GAP_SYNTAX).replace("&", "&amp;") + "</span>"
