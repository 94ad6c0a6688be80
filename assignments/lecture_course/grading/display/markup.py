"""Turn Markdown and HTML that anybody may have written into HTML that runs nothing and fetches nothing."""

import base64
import html
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

MOST_PICTURES = 50  # in one cell: each mention of a file embeds it again
PICTURES = {"image/png": b"\x89PNG", "image/jpeg": b"\xff\xd8", "image/gif": b"GIF8"}
LINK = re.compile(r"https?://|mailto:|file:|#", re.IGNORECASE)
MATHML = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow ms mspace msqrt
    mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
MATHML_ATTRIBUTES = """accent accentunder columnalign display displaystyle fence form largeop linethickness lspace
    mathvariant maxsize minsize movablelimits notation rspace scriptlevel separator stretchy width"""
TAGS = (nh3.ALLOWED_TAGS - {"area", "map"}) | {"tfoot", *MATHML.split()}
ATTRIBUTES = nh3.ALLOWED_ATTRIBUTES | {tag: set(MATHML_ATTRIBUTES.split()) for tag in MATHML.split()}
# A "<" that opens no tag that we keep, as in "a<b and c>d". It is shown, where a sanitiser would drop what follows.
STRAY_BRACKET = re.compile(
    rf"""<(?!!--|/?(?:{"|".join(sorted(TAGS))})(?:\s+[\w:-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s<>"']+))*\s*/?>)""",
    re.IGNORECASE,
)


def markdown_to_html(
    source: str, attachments: Mapping[str, Any] | None = None, files: Mapping[str, Path] | None = None
) -> str:
    """Return safe HTML for the Markdown. A picture that was pasted in, or is among the ``files``, is embedded."""
    return clean_html(_parser.render(source), attachments, files)


def clean_html(text: str, attachments: Mapping[str, Any] | None = None, files: Mapping[str, Path] | None = None) -> str:
    """Return the HTML with only harmless tags and links, and with its pictures embedded."""
    embedded = 0

    def checked(tag: str, attribute: str, value: str) -> str | None:
        nonlocal embedded
        if attribute == "src":
            embedded += 1
            return _embedded(value, attachments or {}, files or {}) if embedded <= MOST_PICTURES else None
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
    return '<div class="tex2jax_ignore mathjax_ignore">' + clean.strip().replace("\n", "&#10;") + "</div>"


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


def _maths(tex: str, options: dict[str, Any]) -> str:
    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # a half-finished formula
        return f"<code>{html.escape(tex)}</code>"


def _raw_html(renderer: Any, tokens: Any, index: int, options: Any, environment: Any) -> str:
    return STRAY_BRACKET.sub("&lt;", tokens[index].content)


_parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_parser.use(dollarmath_plugin, renderer=_maths, double_inline=True, allow_labels=False)
_parser.add_render_rule("html_inline", _raw_html)
_parser.add_render_rule("html_block", _raw_html)
_parser.validateLink = lambda url: True  # type: ignore[method-assign]  # clean_html decides
