"""The Sphinx extension that writes each deck in `book/slides` to the site's `slides` folder.

A deck is not one of Sphinx's documents, so it is in no table of contents, search or PDF. It is read once the
chapters are built, by every build, so it never shows a stale theorem or figure.
"""

from typing import Any

from sphinx.application import Sphinx

from .pages import write_slides


def setup(app: Sphinx) -> dict[str, Any]:
    app.setup_extension("lecture_book.left_out")
    # For a course's edition: the decks to leave out, with no warning, if they need something that it lacks.
    app.add_config_value("slides_optional", [], "")
    app.connect("build-finished", write_slides)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
