"""The theorems, equations, figures and numbers that decks take from the built chapters."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from docutils import nodes
from myst_nb.core.variables import format_plain_text
from myst_nb.ext.glue.crossref import read_glue_cache
from sphinx.environment import BuildEnvironment

from ..figures import description_of
from ..theorem_numbers import PREFIX


class WrongReference(Exception):
    """A reference that names nothing in the book, or more than one thing."""


class Chapters:
    """The book's pages as Sphinx stored them. Each look-up returns a copy, or raises `WrongReference`."""

    def __init__(self, env: BuildEnvironment) -> None:
        self.env = env
        self.pages = {Path(page).name: page for page in sorted(env.found_docs)}
        self.trees: dict[str, nodes.document] = {}

    def theorem(self, reference: str) -> nodes.Element:
        """Return the theorem named by "chapter: words of its title"."""
        chapter, words = self._split(reference)
        boxes = [box for box in self._tree(self.pages[chapter]).findall(nodes.admonition) if "theorem" in box]
        titled = [(box[0].astext().removeprefix(PREFIX), box) for box in boxes]
        return _choose(f"theorem in {chapter}", words, titled).deepcopy()

    def figure(self, reference: str) -> nodes.Element:
        """Return the figure, slider or draggable figure named by "chapter: words of its description"."""
        chapter, words = self._split(reference)
        images = self._tree(self.pages[chapter]).findall(nodes.image)
        image = _choose(f"figure in {chapter}", words, [(description_of(image), image) for image in images])
        # A figure that moves is one output in several forms, of which the image is the still.
        forms = image.parent.parent.children if "mime_type" in image.parent else []
        moving = [form.astext() for form in forms if form.get("mime_type") == "text/html"]
        if moving:
            shown = nodes.raw("", moving[0], format="html")
        else:
            shown = nodes.image(uri=str(Path(self.env.srcdir, image["uri"])), alt=description_of(image))
        return nodes.container("", shown, classes=["book-figure"])

    def equation(self, label: str) -> nodes.Element:
        """Return the displayed equation that has this label."""
        equations = self.env.domaindata["math"]["objects"]
        if label not in equations:
            raise WrongReference(f'no equation has the label "{label}".{_nearest(label, equations)}')
        page, _ = equations[label]
        return next(
            block for block in self._tree(page).findall(nodes.math_block) if block.get("label") == label
        ).deepcopy()

    def number(self, reference: str) -> nodes.Element:
        """Return the text that a chapter gave to `quote` under this name."""
        folder = self.env.mystnb_config.output_folder  # type: ignore[attr-defined]
        quoting = {
            name: page
            for page in self.pages.values()
            for name in self.env.nb_metadata.get(page, {}).get("glue", [])  # type: ignore[attr-defined]
        }
        if reference not in quoting:
            raise WrongReference(f'no chapter quotes a number called "{reference}".{_nearest(reference, quoting)}')
        output = read_glue_cache(folder, quoting[reference])[reference]
        return nodes.inline(text=format_plain_text(output["data"]["text/plain"], "s"))

    def _split(self, reference: str) -> tuple[str, str]:
        chapter, _, words = (part.strip() for part in reference.partition(":"))
        if not words:
            raise WrongReference(f'"{reference}" should be a chapter, a colon and some words, as in "ridge: the path".')
        if chapter not in self.pages:
            raise WrongReference(f'this book has no chapter called "{chapter}".{_nearest(chapter, self.pages)}')
        return chapter, words

    def _tree(self, page: str) -> nodes.document:
        if page not in self.trees:
            self.trees[page] = self.env.get_doctree(page)
        return self.trees[page]


def _choose(kind: str, words: str, named: list[tuple[str, nodes.Element]]) -> nodes.Element:
    """Return the thing whose name is ``words``, or else the only one whose name holds them."""
    wanted = _plain(words)
    named = [(_plain(name), thing) for name, thing in named]
    found = [pair for pair in named if pair[0] == wanted] or [pair for pair in named if wanted in pair[0]]
    if not found:
        raise WrongReference(f'no {kind} has the words "{words}".{_nearest(wanted, [name for name, _ in named])}')
    if len(found) > 1:
        raise WrongReference(f'more than one {kind} has the words "{words}":{_listed(name for name, _ in found)}')
    return found[0][1]


def _plain(text: str) -> str:
    """Return text without the differences that typesetting makes: case, spacing, and curled quotes or long dashes."""
    return " ".join(text.casefold().translate(str.maketrans("‘’“”–", "''\"\"-")).split())


def _nearest(wanted: str, names: Iterable[str]) -> str:
    """Return a sentence that lists the three names sharing most of ``wanted``, or nothing if there are no names."""

    def likeness(name: str) -> tuple[int, int]:
        runs = difflib.SequenceMatcher(None, wanted, name, autojunk=False).get_matching_blocks()
        return sum(run.size**2 for run in runs), -len(name)

    best = sorted(names, key=likeness, reverse=True)[:3]
    return f" The nearest are:{_listed(best)}" if best else ""


def _listed(names: Iterable[str]) -> str:
    return "".join(f"\n  - {name}" for name in names)
