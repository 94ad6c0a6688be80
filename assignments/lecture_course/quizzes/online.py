"""What the Canvas and Moodle files share: a question's texts as HTML, its figures, and the writing of XML."""

import re
from collections.abc import Callable
from decimal import Decimal
from html import escape
from string import ascii_lowercase
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import ArrayLike

from lecture_book.drills.questions import TOLERANCE, Asked, Choice, Derivation, Part, Question, Steps, Sum, parts_of
from lecture_book.drills.text import numbers as as_told
from lecture_book.drills.text import pieces

from .. import CourseError
from ..store import files

DECIMALS = 9  # enough for any tolerance, and few enough to drop the noise of floating point
HOW_TO_ANSWER = f"<p><em>Answer in decimals, to within {TOLERANCE}.</em></p>"
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def to_html(text: str, maths: Callable[[str], str] = lambda tex: rf"\({escape(tex, quote=False)}\)") -> str:
    """Return a question's text as HTML. By default its maths goes between the delimiters that both systems typeset."""
    html = ""
    for kind, piece in pieces(text):
        if kind == "maths":
            html += maths(piece)
        elif kind == "code":
            html += f"<code>{escape(piece, quote=False)}</code>"
        else:
            html += escape(piece, quote=False)
    return html


def numbers(answer: ArrayLike) -> list[Decimal]:
    """Return each number of an answer as a decimal."""
    return [Decimal(f"{value:.{DECIMALS}f}") + 0 for value in np.ravel(answer)]  # + 0 turns -0 into 0


def plain(number: Decimal | float) -> str:
    """Return a number with no exponent and no trailing zeros."""
    return f"{Decimal(str(number)).normalize() + 0:f}"


def needs_marker(question: Question) -> bool:
    """Return whether a person marks the question. Neither system puts an essay and a number in one question."""
    return any(isinstance(part, Derivation) for part in parts_of(question))


def labelled_parts(question: Question) -> list[tuple[str, Part]]:
    """Return each step with the label that goes before it. A question without steps has an empty label."""
    if isinstance(question, Steps):
        return [(f"<strong>Step {number}.</strong> ", part) for number, part in enumerate(question.parts, 1)]
    return [("", question)]


def option_list(question: Question, part: Part) -> str:
    """Return a choice's options as lettered lines, for where there are no buttons. Other parts have none."""
    if not isinstance(part, Choice):
        return ""
    options = zip(ascii_lowercase, part.options(question.wording))
    return "".join(f"<p>({letter}) {to_html(option)}</p>" for letter, option in options)


class Statement:
    """Writes what a student is asked. ``pictures`` collects the figures, which the HTML looks for in ``folder``."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.pictures: dict[str, bytes] = {}

    def html(self, question: Question, reply: Callable[[Part], str] = lambda part: "") -> str:
        """Return the question, with what ``reply`` gives for each part below that part."""
        setting = self._asked("", question) if isinstance(question, Steps) else ""
        return setting + "".join(self._asked(label, part) + reply(part) for label, part in labelled_parts(question))

    def _asked(self, label: str, asked: Asked) -> str:
        html = f"<p>{label}{to_html(asked.prompt)}</p>"
        if asked.figure:
            picture = asked.figure.png()
            name = f"figure-{files.digest(picture)}.png"
            self.pictures[name] = picture
            html += f'<p><img src="{self.folder}/{name}" alt="{escape(asked.figure.alt)}" width="420"></p>'
        if asked.code:
            lines = [f"{number:>2}  {line}" for number, line in enumerate(asked.code.splitlines(), 1)]
            html += "<pre>" + escape("\n".join(lines), quote=False) + "</pre>"
        # As entities, braces cannot open one of Moodle's gaps.
        return html.replace("{", "&#123;").replace("}", "&#125;")


def working(question: Question) -> str:
    """Return the working and the answer of each part, for a student who has finished. It holds no rubric."""
    return "".join(f"<p>{label}{_solution(part, to_html)}</p>" for label, part in labelled_parts(question))


def marking_guide(question: Question, points: float, typeset: Callable[[str], str] = to_html) -> str:
    """Return the working, and what each line of a rubric and each usual mistake earns, for a marker."""
    share = points / len(parts_of(question))
    html = ""
    for label, part in labelled_parts(question):
        if isinstance(part, Derivation):
            earnings = [(share / len(part.rubric), line) for line in part.rubric]
        else:
            earnings = [(share, "The right answer.")]
            earnings += [(share * part.credit(key), " ".join(mistake(part, key))) for key in part.mistakes]
        lines = "".join(f"<li>{points_in_words(earned)}: {typeset(line)}</li>" for earned, line in earnings)
        html += f"<p>{label}{_solution(part, typeset)}</p><ul>{lines}</ul>"
    return html


def mistake(part: Sum | Choice, key: str) -> tuple[str, str]:
    """Return the wrong answer of a usual mistake, as the start of a sentence, and what to tell the student."""
    if isinstance(part, Sum):
        return f"For {as_told(part.mistakes[key])}:", key
    return f"For “{key}”:", part.mistakes[key]


def points_in_words(points: float) -> str:
    """Return points with their unit, as in "1 point" or "0.75 points"."""
    return "1 point" if points == 1 else f"{round(points, 2):g} points"


def _solution(part: Part, typeset: Callable[[str], str]) -> str:
    if isinstance(part, Derivation):
        return typeset(part.working)
    answer = as_told(part.answer) if isinstance(part, Sum) else part.answer
    return f"{typeset(part.working)} Answer: {typeset(answer)}"


def element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """Return an XML element that holds a text or other elements."""
    made = Element(tag, attributes)
    for piece in content:
        if isinstance(piece, str):
            made.text = piece
        else:
            made.append(piece)
    return made


def to_xml(root: Element) -> bytes:
    """Return the document in UTF-8, or raise an error if it holds a character that XML forbids."""
    ElementTree.indent(root)
    text = ElementTree.tostring(root, encoding="unicode")
    if found := NOT_IN_XML.search(text):
        around = text[max(0, found.start() - 30) : found.end() + 30]
        raise CourseError(f'A question holds a control character, in {around!r}. Write text with maths as r"...".')
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'.encode()
