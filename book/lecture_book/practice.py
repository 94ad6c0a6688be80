"""Link the pages to the practice editions, in a build whose site holds them.

`lecture book` writes the zips, and says so in the environment. Any other build has no such link.
"""

import os
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.osutil import relative_uri

SWITCH = "LECTURE_PRACTICE"
ASSIGNMENT = re.compile(r"a\d_[a-z]+")
ZIP = re.compile(rf"({ASSIGNMENT.pattern}|linear-regression-course)\.zip")


class PracticeOnly(SphinxDirective):
    """This directive's content appears only in a site that holds the practice editions."""

    has_content = True

    def run(self) -> list[nodes.Node]:
        holder = nodes.Element()
        if self.config.has_practice:
            self.state.nested_parse(self.content, self.content_offset, holder)
        return list(holder.children)


def link_editions(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Make each zip's name a link, and offer the zips under each paragraph that names assignments."""
    if not app.config.has_practice or app.builder.format != "html":
        return

    def link(name: str) -> nodes.reference:
        address = relative_uri(app.builder.get_target_uri(docname), f"practice/{name}")
        return nodes.reference(text=name, refuri=address, internal=True)

    for literal in list(doctree.findall(nodes.literal)):
        if ZIP.fullmatch(literal.astext()):
            literal.replace_self(link(literal.astext()))
    for paragraph in list(doctree.findall(nodes.paragraph)):
        quoted = dict.fromkeys(literal.astext() for literal in paragraph.findall(nodes.literal))
        names = list(filter(ASSIGNMENT.fullmatch, quoted))
        if names:
            offer = nodes.paragraph(text=f"Download the practice edition{'s' if names[1:] else ''}: ")
            for name in names:
                offer += [link(f"{name}.zip"), nodes.Text("." if name == names[-1] else ", ")]
            paragraph.parent.insert(paragraph.parent.index(paragraph) + 1, offer)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("has_practice", os.environ.get(SWITCH) == "1", "env")
    app.add_directive("practice-only", PracticeOnly)
    app.connect("doctree-resolved", link_editions)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
