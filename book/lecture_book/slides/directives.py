"""The directives and the role that only a deck has."""

import math
import re
from collections.abc import Callable
from typing import Any

from docutils import nodes
from docutils.parsers.rst import Directive
from sphinx.util.docutils import CustomReSTDispatcher

ROWS = re.compile(r"\s*\\begin\{(aligned|gathered|align\*?|gather\*?)\}.*\\\\.*\\end\{\1\}\s*", re.DOTALL)


class BookReference(nodes.General, nodes.Element):
    """Stands for something in the chapters: `Chapters` has a method called ``kind``, which takes ``target``."""


class SpeakerNotes(nodes.container):
    """What the speaker reads during a slide, and the slide's ``minutes``."""


class FromBook(Directive):
    required_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        reference = BookReference(kind=self.name.removeprefix("book-"), target=self.arguments[0])
        reference.source, reference.line = self.state_machine.get_source_and_line(self.lineno)
        return [reference]


class Box(Directive):
    """Content that the style sheet lays out by the directive's name."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        return [self.fill(nodes.container(classes=[self.name]))]

    def fill(self, box: nodes.Element) -> nodes.Element:
        self.state.nested_parse(self.content, self.content_offset, box)
        return box

    def amount(self, meaning: str, default: float) -> float:
        """Return the directive's argument as a number that is not negative."""
        try:
            value = float(self.arguments[0]) if self.arguments else default
        except ValueError:
            value = math.nan
        if not 0 <= value < math.inf:
            raise self.error(f'{{{self.name}}} takes {meaning}, such as 2 or 0.5, and not "{self.arguments[0]}".')
        return value


class Answer(Box):
    def run(self) -> list[nodes.Node]:
        return [self.fill(nodes.container(classes=["answer", "fragment"]))]


class Column(Box):
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        opening = f'<div class="column" style="flex-grow: {self.amount("a share of the width", 1):g}">'
        content = self.fill(nodes.container()).children
        return [nodes.raw("", opening, format="html"), *content, nodes.raw("", "</div>", format="html")]


class Notes(Box):
    optional_arguments = 1
    final_argument_whitespace = True

    def run(self) -> list[nodes.Node]:
        return [self.fill(SpeakerNotes(minutes=self.amount("a number of minutes", 0)))]


class Steps(Box):
    """Content that appears a block, a list item or a row of a derivation at a time."""

    def run(self) -> list[nodes.Node]:
        blocks = self.fill(nodes.container()).children
        for block in blocks:
            is_list = isinstance(block, nodes.bullet_list | nodes.enumerated_list)
            for step in block.children if is_list else [block]:
                step["classes"].append("fragment")
            if isinstance(block, nodes.math_block) and ROWS.fullmatch(block.astext()):
                block["classes"].append("by-rows")  # the rows exist only once the page has typeset them
        return blocks


def quoted_number(name: str, raw: str, text: str, line: int, inliner: Any, *_: Any, **__: Any) -> tuple[list, list]:
    """Return the reference that {glue:text} makes in a deck, where the number may come from any chapter."""
    reference = BookReference(kind="number", target=text)
    reference.source, reference.line = inliner.document["source"], line
    return [reference], []


DIRECTIVES: dict[str, type[Directive]] = {
    "book-theorem": FromBook,
    "book-equation": FromBook,
    "book-figure": FromBook,
    "columns": Box,
    "column": Column,
    "question": Box,
    "answer": Answer,
    "steps": Steps,
    "notes": Notes,
}


class DeckMarkup(CustomReSTDispatcher):
    """A context in which the parser knows a deck's markup, as well as the book's."""

    def directive(self, name: str, *context: Any) -> tuple[type[Directive] | None, list]:
        return (DIRECTIVES[name], []) if name in DIRECTIVES else super().directive(name, *context)

    def role(self, name: str, *context: Any) -> tuple[Callable, list]:
        return (quoted_number, []) if name == "glue:text" else super().role(name, *context)
