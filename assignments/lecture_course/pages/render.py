"""Render the HTML pages. They fetch nothing from outside, and their policy lets no script run but our own."""

import html
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from lecture_checks.notebook.cells import Cell

from ..grading.display.markup import PICTURES, clean_html, markdown_to_html
from ..grading.display.outputs import Output
from ..store.tables import number

LONGEST_HIGHLIGHTED = 20_000  # characters; the lexer is slow
FORMATTER = HtmlFormatter(nowrap=True)


def render(template: str, **values: Any) -> str:
    """Return a template, filled in with these values."""
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True)
    environment.filters |= {"source": cell_source, "output": cell_output, "markdown": _markdown, "inline": inline}
    environment.filters |= {"number": number, "plain": _without_colour}
    for name, style in [("code_style", "xcode"), ("dark_code_style", "github-dark")]:
        environment.globals[name] = Markup("\n".join(HtmlFormatter(style=style).get_token_style_defs("pre")))
    return environment


def cell_source(cell: Cell) -> Markup:
    """Return a cell's source as HTML."""
    if not cell.is_code:
        return _text(cell)
    return Markup('<pre class="code">{}</pre>').format(_code(cell.source)) if cell.source else Markup()


def cell_output(output: Output) -> Markup:
    """Return one output of a cell as HTML."""
    data = output.get("data", {})
    if output["output_type"] == "stream":
        return Markup("<pre>{}</pre>").format(_without_colour(output["text"]))
    if output["output_type"] == "error":
        return Markup('<pre class="error">{}</pre>').format(_without_colour("\n".join(output["traceback"])))
    for kind in PICTURES:
        if kind in data:
            return Markup('<img alt="The cell\'s plot" src="data:{};base64,{}">').format(kind, data[kind])
    if "text/html" in data:
        return Markup(clean_html(data["text/html"]))
    return Markup("<pre>{}</pre>").format(data["text/plain"])


def inline(source: str) -> Markup:
    """Render one line of Markdown, without a paragraph around it."""
    return Markup(str(_markdown(source)).strip().removeprefix("<p>").removesuffix("</p>"))


def _text(cell: Cell) -> Markup:
    return Markup(markdown_to_html(cell.source, cell.attachments)) if cell.attachments else _markdown(cell.source)


@lru_cache(256)  # the master's cells recur on every page
def _markdown(source: str) -> Markup:
    return Markup(markdown_to_html(source))


@lru_cache(256)
def _code(source: str) -> Markup:
    if len(source) > LONGEST_HIGHLIGHTED:
        return Markup(html.escape(source))
    return Markup(highlight(source, PythonLexer(), FORMATTER))


def _without_colour(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*[A-Za-z]", "", text)
