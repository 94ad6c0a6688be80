"""A chapter's drills as a section: forms on the web, and one variant of each with its answer in print."""

import base64
import io
import json
from collections.abc import Sequence
from functools import cache
from html import escape
from string import ascii_lowercase

import numpy as np
from docutils import nodes
from numpy.typing import ArrayLike
from PIL import Image
from sphinx import addnodes

from .questions import TOLERANCE, Asked, Choice, Derivation, Drill, Figure, Part, Question, Steps, Sum
from .text import numbers, pieces

HOW_TO_ANSWER = (
    f"Use a pencil, then check. A number is right if it is within {TOLERANCE} of the exact answer, so give a fraction "
    "such as 2/3, or round to two decimals at the end. Put commas or semicolons between numbers. Nothing is recorded."
)
HOW_TO_MARK = "Mark yourself. Tick each thing that your own working does."
DRILL_CHARACTERS = 20_000  # once a drill's variants take this much of the page, it gets no more
FEWEST_SHOWN = 3
FIGURE_COLOURS = 48
INLINE = {"text": "{}", "maths": r'<span class="math">\({}\)</span>', "code": "<code>{}</code>"}


def practice_section(drills: list[Drill]) -> nodes.section:
    forms = "".join(form(number, drill) for number, drill in enumerate(drills, 1))
    on_screen = nodes.raw("", f"<p>{HOW_TO_ANSWER}</p>{forms}", format="html")
    printed = addnodes.only("", *in_print([drill[0] for drill in drills]), expr="latex")
    return nodes.section("", nodes.title("", "Practice"), on_screen, printed, names=["practice"])


def solution(part: Part) -> str:
    if isinstance(part, Choice):
        return f"{part.answer.removesuffix('.')}. {part.working}"
    if isinstance(part, Sum):
        return f"{part.working} Answer: {numbers(part.answer)}."
    return part.working


@cache  # the first variant is both on the web and in print
def picture(figure: Figure) -> str:
    """Return the figure as a data: address. With few colours, it is a third of the size."""
    small = io.BytesIO()
    drawn = Image.open(io.BytesIO(figure.png())).convert("RGB")
    drawn.quantize(FIGURE_COLOURS, Image.Quantize.MAXCOVERAGE).save(small, "png")
    return f"data:image/png;base64,{base64.b64encode(small.getvalue()).decode()}"


def in_print(questions: list[Question]) -> list[nodes.Element]:
    asked = listed([printed_question(question, question.wording) for question in questions], "arabic")
    answered = listed([printed_answer(question) for question in questions], "arabic")
    return [asked, nodes.rubric("", "Answers"), answered]


def printed_question(question: Question, salt: str) -> list[nodes.Element]:
    shown: list[nodes.Element] = [paragraph(question.prompt)]
    if question.figure:
        image = nodes.image(uri=picture(question.figure), alt=question.figure.alt, width="8cm")
        shown.append(nodes.paragraph("", "", image))
    if question.code:
        shown.append(nodes.literal_block(question.code, question.code, language="python", linenos=True))
    if isinstance(question, Choice):
        shown.append(bullets(question.options(salt)))
    if isinstance(question, Steps):
        shown.append(listed([printed_question(part, salt) for part in question.parts], "loweralpha"))
    return shown


def printed_answer(question: Question) -> list[nodes.Element]:
    if isinstance(question, Steps):
        return [listed([printed_answer(part) for part in question.parts], "loweralpha")]
    if isinstance(question, Derivation):
        return [paragraph(question.working), paragraph(HOW_TO_MARK), bullets(question.rubric)]
    return [paragraph(solution(question))]


def listed(items: list[list[nodes.Element]], counted: str) -> nodes.enumerated_list:
    entries = (nodes.list_item("", *item) for item in items)
    return nodes.enumerated_list("", *entries, enumtype=counted, prefix="", suffix=".")


def bullets(lines: Sequence[str]) -> nodes.bullet_list:
    return nodes.bullet_list("", *(nodes.list_item("", paragraph(line)) for line in lines))


def paragraph(text: str) -> nodes.paragraph:
    kinds = {"text": nodes.inline, "maths": nodes.math, "code": nodes.literal}
    return nodes.paragraph("", "", *(kinds[kind](piece, piece) for kind, piece in pieces(text)))


def inline(text: str) -> str:
    return "".join(INLINE[kind].format(escape(piece)) for kind, piece in pieces(text))


def form(number: int, drill: Sequence[Question]) -> str:
    """Return a drill's forms. Variants wait in templates, so that MathJax typesets only those that are asked for."""
    shown: list[str] = []
    for question in drill:
        if len(shown) >= FEWEST_SHOWN and sum(map(len, shown)) >= DRILL_CHARACTERS:
            break
        shown.append(f'<div class="drill-question">{variant(number, question)}</div>')
    first, *others = shown
    templates = "".join(f"<template>{other}</template>" for other in others)
    fresh = '<button type="button" class="drill-fresh">Fresh numbers</button>' if others else ""
    return f'<div class="drill" data-tolerance="{TOLERANCE}">{first}{fresh}{templates}</div>'


def variant(number: int, question: Question) -> str:
    salt = question.wording  # so that a step whose prompt never changes still has its options shuffled anew
    if not isinstance(question, Steps):
        return part_form(f"{number}.", question, salt)
    steps = (part_form(f"{number}{letter}.", part, salt) for letter, part in zip(ascii_lowercase, question.parts))
    return f"<p><strong>{number}.</strong> {inline(question.prompt)}</p>{exhibits(question)}{''.join(steps)}"


def exhibits(question: Asked) -> str:
    """Return the question's figure and its code, if it has them."""
    shown = ""
    if question.figure:
        shown += f'<img src="{picture(question.figure)}" alt="{escape(question.figure.alt)}">'
    if question.code:
        lines = "".join(f"<span>{escape(line)}\n</span>" for line in question.code.splitlines())
        shown += f'<pre tabindex="0">{lines}</pre>'
    return shown


def part_form(label: str, part: Part, salt: str) -> str:
    """Return the form for one answer: the question, a way to check the answer, and the working, folded away."""
    asked = f"<legend><strong>{label}</strong> {inline(part.prompt)}</legend>{exhibits(part)}"
    working = f"<summary>Show the working</summary><p>{inline(solution(part))}</p>"
    verdict = '<p role="status"></p>'
    if isinstance(part, Derivation):
        rubric = "".join(f'<label><input type="checkbox"><span>{inline(line)}</span></label>' for line in part.rubric)
        return (
            f'<form autocomplete="off"><fieldset>{asked}</fieldset>'
            f"<details>{working}<p>{HOW_TO_MARK}</p>{rubric}{verdict}</details></form>"
        )
    inputs, right, wrong = answering(part, salt)
    replies = "".join(f'<p hidden data-wrong="{as_json(value)}">{inline(reply)}</p>' for reply, value in wrong)
    return (
        f'<form autocomplete="off" data-right="{as_json(right)}"><fieldset>{asked}{inputs}</fieldset>'
        f"<button>Check</button>{verdict}<details>{working}</details>{replies}</form>"
    )


def answering(part: Sum | Choice, salt: str) -> tuple[str, ArrayLike, list[tuple[str, ArrayLike]]]:
    """Return the inputs, their right value, and each reply to a mistake with the value that calls for it."""
    if isinstance(part, Choice):
        shown = part.options(salt)
        # The letter names an option that is all maths, which some screen readers would leave unnamed.
        inputs = "".join(
            f'<label><input type="radio" name="answer" value="{i}">'
            f"<span>({ascii_lowercase[i]}) {inline(option)}</span></label>"
            for i, option in enumerate(shown)
        )
        return inputs, shown.index(part.answer), [(why, shown.index(option)) for option, why in part.mistakes.items()]
    label = f"Answer ({np.size(part.answer)} numbers)" if np.size(part.answer) > 1 else "Answer"
    inputs = f'<label>{label} <input type="text" name="answer" spellcheck="false"></label>'
    return inputs, part.answer, list(part.mistakes.items())


def as_json(value: ArrayLike) -> str:
    return json.dumps(np.ravel(value).tolist(), allow_nan=False)
