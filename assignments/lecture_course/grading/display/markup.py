"""Turn Markdown and HTML that anybody may have written into HTML that runs nothing and fetches nothing."""

import base64
import html
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nh3
from markdown_it import MarkdownIt

from .formulas import INERT, find_formulas
from .maths import harmless_style, to_mathml
from .tex_macros import Macros

MOST_PICTURES = 50  # in one cell: each mention of a file embeds it again
PICTURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8", "image/gif": b"GIF8"}
LINK = re.compile(r"https?://|mailto:|file:|#", re.IGNORECASE)
MATHML = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHML_ATTRIBUTES = """accent accentunder columnalign depth display displaystyle fence form height largeop linethickness
    lspace mathvariant maxsize minsize movablelimits notation rspace scriptlevel separator stretchy style symmetric
    voffset width"""
TAGS = (nh3.ALLOWED_TAGS - {"area", "map"}) | {"tfoot", *MATHML.split()}
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML.split()}
# A "<" that opens no tag that we keep, as in "a<b and c>d". It is shown, where a sanitiser would drop what follows.
STRAY_BRACKET = re.compile(
    rf"""<(?!!--|/?(?:{"|".join(sorted(TAGS))})(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+))*\s*/?>)""",
    re.IGNORECASE,
)
# While Markdown is parsed, a formula's number stands in for it, between two of a character that Unicode keeps for that.
HELD = "\ufdd0"
PLACEHOLDER = re.compile(rf"(?:{HELD}|{quote(HELD)})(\d+)(?:{HELD}|{quote(HELD)})")
TAG = re.compile(r"(<[^<>]*>)")


def markdown_to_html(
    source: str,
    attachments: Mapping[str, Any] | None = None,
    files: Mapping[str, Path] | None = None,
    macros: Macros | None = None,
) -> str:
    """Return safe HTML for the Markdown. A picture that was pasted in, or is among the ``files``, is embedded.

    The cells of one notebook share their ``macros``.
    """
    return clean_html(_render(source.replace(HELD, ""), macros), attachments, files)


def _render(source: str, macros: Macros | None) -> str:
    """Return the Markdown as HTML that is not yet clean. A formula that cannot be read is shown as it was typed."""
    formulas = list(find_formulas(source))
    if not formulas:
        return _parser.render(source)
    macros = macros or Macros()
    typed, typeset, held, position = {}, {}, [], 0
    for index, formula in enumerate(formulas):
        number = str(index)
        typed[number] = html.escape(source[formula.start : formula.end])
        typeset[number] = to_mathml(formula.tex, formula.is_display, macros) or f"<code>{typed[number]}</code>"
        held += [source[position : formula.start], HELD, number, HELD]
        position = formula.end
    pieces, in_code = [], False
    for piece in TAG.split(_parser.render("".join(held) + source[position:])):
        if piece.startswith(("<code", "<pre", "</code", "</pre")):
            in_code = not piece.startswith("</")
        pieces.append(_put_back(piece, typed if in_code or piece.startswith("<") else typeset))
    return "".join(pieces)


def _put_back(text: str, formulas: dict[str, str]) -> str:
    """Return the text with formulas for their placeholders. Each is used once, however often a link repeats it."""
    return PLACEHOLDER.sub(lambda found: formulas.pop(found[1], ""), text)


def clean_html(text: str, attachments: Mapping[str, Any] | None = None, files: Mapping[str, Path] | None = None) -> str:
    """Return the HTML with only harmless tags and links, and with its pictures embedded."""
    embedded = 0

    def checked(tag: str, attribute: str, value: str) -> str | None:
        nonlocal embedded
        if attribute == "src":
            embedded += 1
            return _embedded(value, attachments or {}, files or {}) if embedded <= MOST_PICTURES else None
        if attribute == "style":
            return harmless_style(value)
        if attribute in ("href", "cite"):
            return value if LINK.match(value) else None
        return value

    return nh3.clean(
        text.encode(errors="replace").decode(),  # JSON can hold half of a surrogate pair, and nh3 cannot
        tags=TAGS,
        attributes=ATTRIBUTES,
        attribute_filter=checked,
        url_schemes={"http", "https", "mailto", "file", "data", "attachment"},
    )


def inert(clean: str) -> str:
    """Return clean HTML as one block on one line, in which the formgrader finds no Markdown and MathJax no TeX."""
    return INERT + clean.strip().replace("\n", "&#10;") + "</div>"


def _embedded(address: str, attachments: Mapping[str, Any], files: Mapping[str, Path]) -> str | None:
    scheme, _, rest = address.partition(":")
    try:
        if scheme == "attachment":
            by_name = {unquote(name): picture for name, picture in attachments.items()}
            content = base64.b64decode("".join(next(iter(by_name[unquote(rest)].values()))))
        elif scheme == "data":
            content = base64.b64decode(unquote(rest.partition(",")[2]))
        else:
            content = files[unquote(address).removeprefix("./")].read_bytes()
    except (KeyError, TypeError, AttributeError, StopIteration, ValueError):
        return None
    return picture_address(content)


def picture_address(content: bytes) -> str | None:
    """Return a data: address for a picture that browsers show, or None.

    In an <img>, even SVG can run and fetch nothing.
    """
    kinds = [kind for kind, start in PICTURES.items() if content.startswith(start)]
    if content.startswith(b"RIFF") and content[8:12] == b"WEBP":
        kinds.append("image/webp")
    if b"<svg" in content[:1000]:
        kinds.append("image/svg+xml")
    return f"data:{kinds[0]};base64,{base64.b64encode(content).decode()}" if kinds else None


def _raw_html(renderer: Any, tokens: Any, index: int, options: Any, environment: Any) -> str:
    return STRAY_BRACKET.sub("&lt;", tokens[index].content)


_parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_parser.add_render_rule("html_inline", _raw_html)
_parser.add_render_rule("html_block", _raw_html)
_parser.validateLink = lambda url: True  # type: ignore[method-assign]  # clean_html decides
