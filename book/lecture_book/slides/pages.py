"""The site's `slides` folder: a page for each deck, an index, and the scripts that they need."""

import shutil
from importlib.resources import files
from pathlib import Path

import jinja2
from sphinx.application import Sphinx
from sphinx.util import logging

from .deck import FOLDER, SOURCE, read_deck
from .references import Chapters

HERE = Path(__file__).parent
FONT = "dist/theme/fonts/source-sans-pro"
# What is copied from reveal.js, under the folder that it goes to.
REVEAL_FILES = {
    "reveal": ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"],
    "font": [f"{FONT}/LICENSE", *(f"{FONT}/source-sans-pro-{face}.woff" for face in ("regular", "italic", "semibold"))],
}

logger = logging.getLogger(__name__)


def write_slides(app: Sphinx, error: Exception | None) -> None:
    """Write the folder afresh, at the end of a site's build."""
    if error or app.builder.format != "html":
        return
    folder = Path(app.outdir) / FOLDER
    if folder.exists():
        shutil.rmtree(folder)
    _copy_static(folder / "_static")

    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(HERE / "templates"), autoescape=True)
    templates.filters["clock"] = clock
    book = {"title": app.config.html_title, "home": f"../{app.config.root_doc}.html"}
    chapters = Chapters(app.env)
    decks = []
    for path in sorted(Path(app.srcdir, SOURCE).glob("[!.]*.md")):
        if path.stem == "index":
            logger.warning("the list of decks is called index, so give this deck another name.", location=f"{path}:1")
        elif deck := read_deck(app, path, chapters):
            page = templates.get_template("deck.html").render(deck=deck, mathjax=app.config.mathjax_path)
            (folder / f"{deck.name}.html").write_text(page, encoding="utf-8")
            decks.append(deck)
    index = templates.get_template("index.html").render(decks=decks, book=book)
    (folder / "index.html").write_text(index, encoding="utf-8")


def _copy_static(folder: Path) -> None:
    shutil.copytree(HERE / "static", folder)
    reveal = files("sphinx_revealjs").joinpath("_static/revealjs")
    for part, names in REVEAL_FILES.items():
        (folder / part).mkdir()
        for name in names:
            (folder / part / Path(name).name).write_bytes(reveal.joinpath(name).read_bytes())


def clock(minutes: float) -> str:
    """Return a length of time as minutes and seconds, such as 12:30."""
    return "{}:{:02}".format(*divmod(round(60 * minutes), 60))
