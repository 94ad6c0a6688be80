"""A deck's MyST file, read into slides of HTML."""

import copy
import hashlib
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from docutils import nodes
from myst_parser.parsers.sphinx_ import MystParser
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms import SphinxSmartQuotes
from sphinx.util import logging
from sphinx.util.docutils import LoggingReporter, new_document, sphinx_domains

from ..left_out import unlink
from .directives import BookReference, DeckMarkup, SpeakerNotes
from .references import Chapters, WrongReference

SOURCE = "book/slides"
FOLDER = "slides"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Slide:
    """One slide. Its title, body and notes are HTML, and it ``starts`` that many minutes into the lecture."""

    is_cover: bool
    title: str
    body: str
    notes: str
    starts: float
    minutes: float


@dataclass(frozen=True)
class Deck:
    name: str
    title: str
    slides: list[Slide]
    planned_minutes: str

    @property
    def minutes(self) -> float:
        return sum(slide.minutes for slide in self.slides)


def read_deck(app: Sphinx, path: Path, chapters: Chapters) -> Deck | None:
    """Return the deck in a file, or None if it cannot be shown. That is a warning unless the deck is optional."""
    try:
        tree = _parse(app, path)
    except UnicodeDecodeError:
        logger.warning("this deck is not UTF-8 text. Save it again as UTF-8.", location=f"{path}:1")
        return None
    unlink(app, tree)
    wrong = _take_from_book(tree, chapters)
    if wrong and path.stem in app.config.slides_optional:
        logger.info(f"The deck {path.name} is left out: {wrong[0][1]}")
        return None
    for node, message in wrong:
        logger.warning(message, location=node)
    if wrong:
        return None
    shown = [node for node in tree.children if not isinstance(node, nodes.field_list | nodes.Invisible)]
    if not shown or not isinstance(shown[0], nodes.section):
        logger.warning('a deck must begin with its title, as in "# Lecture 1".', location=f"{path}:1")
        return None
    _copy_images(tree, path.parent, Path(app.outdir) / FOLDER)
    _resolve_links(app, tree, f"{FOLDER}/{path.stem}")
    title = tree.next_node(nodes.title).astext()
    front_matter = {
        field[0].astext(): field[1].astext()
        for box in tree.children
        if isinstance(box, nodes.field_list)
        for field in box
    }
    return Deck(path.stem, title, list(_slides(app, tree)), front_matter.get("minutes", ""))


def _parse(app: Sphinx, path: Path) -> nodes.document:
    text = path.read_text(encoding="utf-8-sig")
    app.env.prepare_settings(f"{SOURCE}/{path.stem}")
    tree = new_document(str(path), copy.copy(app.registry.get_publisher(app, "restructuredtext").settings))
    tree.reporter = LoggingReporter.from_reporter(tree.reporter)
    with sphinx_domains(app.env), DeckMarkup():
        MystParser().parse(text, tree)
    for message in list(tree.findall(nodes.system_message)):  # each was logged as it was made
        message.parent.remove(message)
    SphinxSmartQuotes(tree, None).apply()
    app.env.temp_data.clear()
    return tree


def _take_from_book(tree: nodes.document, chapters: Chapters) -> list[tuple[nodes.Element, str]]:
    """Put in what the deck refers to, and return each wrong reference with what is wrong."""
    wrong = []
    for reference in list(tree.findall(BookReference)):
        try:
            reference.replace_self(getattr(chapters, reference["kind"])(reference["target"]))
        except WrongReference as error:
            wrong.append((reference, str(error)))
    for link in tree.findall(addnodes.pending_xref):
        if link["reftype"] == "eq":
            try:
                chapters.equation(link["reftarget"])
            except WrongReference as error:
                wrong.append((link, str(error)))
    return wrong


def _copy_images(tree: nodes.document, beside: Path, folder: Path) -> None:
    for image in tree.findall(nodes.image):
        source = beside / unquote(image["uri"])
        if source.is_file():
            image["uri"] = f"_images/{hashlib.sha256(source.read_bytes()).hexdigest()[:16]}{source.suffix}"
            (folder / "_images").mkdir(exist_ok=True)
            shutil.copyfile(source, folder / image["uri"])
        elif not urlsplit(image["uri"]).scheme:
            logger.warning(f"there is no picture at {source}.", location=image)
        image["candidates"] = {"?": image["uri"]}  # tells Sphinx to leave the address alone


def _resolve_links(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Point the links at the book from where the deck is published, and number the theorems."""
    for link in tree.findall(addnodes.pending_xref):
        link["refdoc"] = page
    app.env.apply_post_transforms(tree, page)


def _slides(app: Sphinx, tree: nodes.document) -> Iterator[Slide]:
    builder: Any = app.builder
    builder.secnumbers = {}
    numbers = {
        name: number for page in app.env.toc_fignumbers.values() for name, number in page.get("displaymath", {}).items()
    }
    builder.fignumbers = {"displaymath": numbers}
    for block in tree.findall(nodes.math_block):
        if not numbers.keys() & block["ids"]:  # only the book's equations have numbers
            block["number"] = None

    def as_html(content: list[nodes.Node]) -> str:
        return str(builder.render_partial(nodes.container("", *content, classes=["content"]))["fragment"])

    for section in list(tree.findall(nodes.section)):
        if isinstance(section.parent.parent, nodes.section):  # a heading within a slide
            section.replace_self([nodes.rubric("", "", *section[0].children), *section[1:]])

    clock = 0.0
    for section in list(tree.findall(nodes.section)):
        heading, *rest = section.children
        body = nodes.container("", *(node for node in rest if not isinstance(node, nodes.section)))
        notes = list(body.findall(SpeakerNotes))
        for note in notes:
            note.parent.remove(note)
        minutes = sum(note["minutes"] for note in notes)
        title = builder.render_partial(nodes.inline("", "", *heading.children))["fragment"]
        spoken = as_html([node for note in notes for node in note.children])
        yield Slide(section.parent is tree, title, as_html(body.children), spoken, clock, minutes)
        clock += minutes
