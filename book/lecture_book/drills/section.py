"""A chapter's drills as a section: forms on the web, and one variant of each with its answer in print."""

import json
import random
from html import escape
from string import ascii_lowercase

import numpy as np
from docutils import nodes
from numpy.typing import ArrayLike
from sphinx import addnodes

from .questions import TOLERANCE, Choice, Drill, Sum

HOW_TO_ANSWER = (
    f"Use a pencil, then check. A number is right if it is within {TOLERANCE} of the exact answer, so give a fraction "
    "such as 2/3, or round to two decimals at the end. Put commas or semicolons between numbers. Nothing is recorded."
)


def practice_section(drills: list[Drill]) -> nodes.section:
    forms = "".join(form(number, drill) for number, drill in enumerate(drills, 1))
    on_screen = nodes.raw("", f"<p>{HOW_TO_ANSWER}</p>{forms}", format="html")
    printed = addnodes.only("", *in_print([drill[0] for drill in drills]), expr="latex")
    return nodes.section("", nodes.title("", "Practice"), on_screen, printed, names=["practice"])


def options(question: Choice) -> list[str]:
    shuffled = [question.answer, *question.mistakes]
    random.Random(question.prompt).shuffle(shuffled)
    return shuffled


def solution(question: Sum | Choice) -> str:
    if isinstance(question, Choice):
        return f"{question.answer}. {question.working}"
    numbers = ", ".join(f"${round(value, 3) + 0:g}$" for value in np.ravel(question.answer))  # + 0 turns -0 into 0
    return f"{question.working} Answer: {numbers}."


def in_print(questions: list[Sum | Choice]) -> list[nodes.Element]:
    asked, answered = (nodes.enumerated_list(enumtype="arabic", prefix="", suffix=".") for _ in range(2))
    for question in questions:
        item = nodes.list_item("", paragraph(question.prompt))
        if isinstance(question, Choice):
            item += nodes.bullet_list("", *(nodes.list_item("", paragraph(option)) for option in options(question)))
        asked += item
        answered += nodes.list_item("", paragraph(solution(question)))
    return [asked, nodes.rubric("", "Answers"), answered]


def paragraph(text: str) -> nodes.paragraph:
    parts = [nodes.math(part, part) if i % 2 else nodes.Text(part) for i, part in enumerate(text.split("$"))]
    return nodes.paragraph("", "", *parts)


def inline(text: str) -> str:
    parts = enumerate(escape(text).split("$"))
    return "".join(rf'<span class="math">\({part}\)</span>' if i % 2 else part for i, part in parts)


def form(number: int, drill: Drill) -> str:
    """Return a drill's form. Variants wait in templates, so that MathJax typesets only those that are asked for."""
    first = variant(number, drill[0])
    templates, fresh = "", ""
    if len(drill) > 1:
        templates = "".join(f"<template>{variant(number, question)}</template>" for question in drill)
        fresh = '<button type="button" class="drill-fresh">Fresh numbers</button>'
    return (
        f'<form class="drill" data-tolerance="{TOLERANCE}" autocomplete="off">'
        f'<div class="drill-question">{first}</div>'
        f'<div class="drill-buttons"><button>Check</button>{fresh}</div>'
        '<p class="drill-verdict" role="status"></p>'
        '<details class="drill-working"><summary>Show the working</summary>'
        f"<p>{inline(solution(drill[0]))}</p></details>{templates}</form>"
    )


def variant(number: int, question: Sum | Choice) -> str:
    """Return the question, its inputs, and hidden replies, each with the answer that calls for it."""
    if isinstance(question, Choice):
        shown = options(question)
        # The letter names an option that is all maths, which some screen readers would leave unnamed.
        inputs = "".join(
            f'<label><input type="radio" name="answer" value="{i}">'
            f"<span>({ascii_lowercase[i]}) {inline(option)}</span></label>"
            for i, option in enumerate(shown)
        )
        right: ArrayLike = shown.index(question.answer)
        wrong: dict[str, ArrayLike] = {reply: shown.index(option) for option, reply in question.mistakes.items()}
    else:
        label = "Answer"
        if np.size(question.answer) > 1:
            label = f"Answer ({np.size(question.answer)} numbers)"
        inputs = f'<label>{label} <input type="text" name="answer" spellcheck="false"></label>'
        right, wrong = question.answer, question.mistakes
    replies = "".join(f'<p data-wrong="{as_json(value)}">{inline(reply)}</p>' for reply, value in wrong.items())
    return (
        f"<fieldset><legend><strong>{number}.</strong> {inline(question.prompt)}</legend>{inputs}</fieldset>"
        f'<div hidden><p data-right="{as_json(right)}">{inline(solution(question))}</p>{replies}</div>'
    )


def as_json(value: ArrayLike) -> str:
    return json.dumps(np.ravel(value).tolist(), allow_nan=False)
