"""Every figure and slider still as a file named for its chapter and section, listed by `{figure-files}`."""

import html
import shutil
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from docutils import nodes
from docutils.parsers.rst import Directive
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

FOLDER = "figures"
PAGE = "book/pages/figures"


@dataclass(frozen=True)
class Figure:
    source: Path
    name: str
    description: str


class FigureList(nodes.General, nodes.Element):
    """Stands for the list until every chapter has been run."""


class FigureFiles(Directive):
    def run(self) -> list[nodes.Node]:
        return [FigureList()]


def figures_of(env: BuildEnvironment, page: str) -> list[Figure]:
    """Find a page's figures in its stored tree, which still holds each slider's still beside its HTML."""
    figures = []
    seen: Counter[str] = Counter()
    for image in env.get_doctree(page).findall(nodes.image):
        if image["uri"].startswith("data:"):  # a practice question's figure, which is no file
            continue
        source = Path(env.srcdir) / image["uri"]
        stem = nodes.make_id(f"{Path(page).name} {_heading(image)}")
        seen[stem] += 1
        figures.append(Figure(source, f"{stem}-{seen[stem]}{source.suffix}", description_of(image)))
    return figures


def _heading(node: nodes.Element) -> str:
    while not isinstance(node, nodes.section):
        node = node.parent
    if isinstance(node.parent, nodes.document):
        return "opening"
    return node[0].astext()


def description_of(image: nodes.image) -> str:
    """Return a figure's alt text, or a slider's, which is the plain-text form of the same output."""
    if "alt" in image:
        return str(image["alt"])
    forms = image.parent.parent.findall(nodes.container)
    return " ".join(form.astext() for form in forms if form.get("mime_type") == "text/plain")


def refresh_list(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Have the list written by every build, since a change to any chapter can change it."""
    return [PAGE] if PAGE in env.found_docs else []


def list_figures(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    for placeholder in list(doctree.findall(FigureList)):
        if app.builder.format == "html":
            placeholder.replace_self(nodes.raw("", _publish(app, docname), format="html"))
        else:
            placeholder.parent.remove(placeholder)


def _publish(app: Sphinx, docname: str) -> str:
    """Write the files and their archive into the site, and return the HTML that offers them."""
    folder = Path(app.outdir) / FOLDER
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    address = "../" * docname.count("/") + FOLDER
    parts = [f'<p><a download href="{address}.zip">Download all the figures ({FOLDER}.zip)</a></p>']
    for page in app.env.collect_relations():  # in reading order
        figures = figures_of(app.env, page)
        if figures:
            parts.append(f"<h2>{html.escape(app.env.titles[page].astext())}</h2>")
        for figure in figures:
            shutil.copyfile(figure.source, folder / figure.name)
            link = f"{address}/{figure.name}"
            parts.append(
                f'<p class="figure-file"><img loading="lazy" src="{link}" alt="{html.escape(figure.description)}">'
                f'<a download href="{link}">{figure.name}</a></p>'
            )
    shutil.make_archive(str(folder), "zip", folder)
    return "\n".join(parts)
