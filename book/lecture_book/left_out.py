"""The Sphinx extension that turns a link to a chapter which a course leaves out into plain text."""

from pathlib import PurePosixPath
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx


def equation_in(title: str) -> str:
    """Return the words that stand for the number of an equation in a chapter that is left out."""
    return f"(an equation in “{title}”)"


def unlink(app: Sphinx, doctree: nodes.document) -> None:
    """Replace each reference to such a chapter by its own words, or by the chapter's title if it has none."""
    for link in list(doctree.findall(addnodes.pending_xref)):
        if link.get("refdomain") == "py":
            continue
        page, _, anchor = link["reftarget"].partition("#")
        title = app.config.left_out.get(PurePosixPath(page).name.removesuffix(".md") or anchor)
        if title is None:
            continue
        if link["reftype"] == "eq":
            link.replace_self(nodes.inline("", equation_in(title)))
        elif link.get("refexplicit") and link["reftype"] != "numref":
            link.replace_self(nodes.inline("", "", *link[0].children))
        else:
            link.replace_self(nodes.inline("", title))


def setup(app: Sphinx) -> dict[str, Any]:
    # The title of each chapter that is left out, under the chapter's name and under each of its labels.
    app.add_config_value("left_out", {}, "env")
    app.connect("doctree-read", unlink)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
