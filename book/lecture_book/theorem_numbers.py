"""Theorems numbered by chapter: an admonition titled "Theorem: title" is shown as "Theorem 6.1: title"."""

from docutils import nodes
from sphinx.application import Sphinx

PREFIX = "Theorem:"


def count_theorems(app: Sphinx, doctree: nodes.document) -> None:
    """Note each theorem's page and place as it is read, since the PDF joins all the pages into one tree."""
    theorems = [box for box in doctree.findall(nodes.admonition) if box[0].astext().startswith(PREFIX)]
    for place, theorem in enumerate(theorems, start=1):
        theorem["theorem"] = (app.env.docname, place)


def number_theorems(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Write the numbers, which must wait until every chapter has its own."""
    for box in doctree.findall(nodes.admonition):
        if "theorem" in box:
            page, place = box["theorem"]
            chapter = app.env.toc_secnumbers.get(page, {}).get("", ())
            number = ".".join(str(part) for part in (*chapter, place))
            opening = next(box.findall(nodes.Text))
            opening.parent.replace(opening, nodes.Text(f"Theorem {number}:{opening.removeprefix(PREFIX)}"))
