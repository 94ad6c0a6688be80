"""A definition's source, and the places of its syntax in that text."""

from __future__ import annotations

import ast
import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple


class Span(NamedTuple):
    """A piece of the source, by the positions of its characters."""

    start: int
    end: int

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


class CodeText:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tree = ast.parse(text)
        self._lines = text.split("\n")
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def span(self, node: Any) -> Span:
        return Span(self._position(node.lineno, node.col_offset), self._position(node.end_lineno, node.end_col_offset))

    def between(self, first: ast.AST, second: ast.AST) -> Span:
        return Span(self.span(first).end, self.span(second).start)

    def indent(self, node: ast.stmt) -> Span:
        """Return what stands before the statement on its line."""
        return Span(self._line_starts[node.lineno - 1], self.span(node).start)

    def at(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def of(self, node: ast.AST) -> str:
        return self.at(self.span(node))

    def with_replaced(self, span: Span, new: str) -> str:
        return self.text[: span.start] + new + self.text[span.end :]

    def line_of(self, span: Span) -> int:
        """Return the number of the line on which the span starts, counted from 1."""
        return self.text.count("\n", 0, span.start) + 1

    def underlined(self, span: Span) -> list[str]:
        """Return each line that the span touches, without its indent, and under it a line that marks the span."""
        shown = []
        for line, start in zip(self._lines, self._line_starts):
            code = line.strip().replace("\t", " ")
            letters = enumerate(code, start + len(line) - len(line.lstrip()))
            marks = "".join(("^" if span.start <= at < span.end else " ") * _width(letter) for at, letter in letters)
            if marks.strip():
                shown += [code, marks.rstrip()]
        return shown

    def _position(self, line: int, byte: int) -> int:
        """Python counts a node's column in bytes, and a letter such as λ takes two."""
        return self._line_starts[line - 1] + len(self._lines[line - 1].encode()[:byte].decode())


def working_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes that can affect a result, each after its parts. Messages and annotations cannot."""
    if isinstance(node, (ast.JoinedStr, ast.Raise, ast.arg)) or _is_print(node):
        return
    for part in ast.iter_child_nodes(node):
        yield from working_nodes(part)
    yield node


def _is_print(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id == "print"


def _width(letter: str) -> int:
    """Return how many columns the letter takes. The hat of x̂ takes none, and a Chinese character takes two."""
    if unicodedata.combining(letter):
        return 0
    return 2 if unicodedata.east_asian_width(letter) in "WF" else 1
