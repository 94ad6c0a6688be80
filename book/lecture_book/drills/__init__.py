"""The Sphinx extension that ends each chapter with practice that marks itself."""

import importlib
import pkgutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from . import chapters
from .questions import Drill
from .section import practice_section

HERE = Path(__file__).parent
CHAPTERS = [module.name for module in pkgutil.iter_modules(chapters.__path__)]
SCRIPTS = ["numbers.js", "marking.js", "drills.js"]  # each uses the one before
BEFORE_CONTENTS = 400  # Sphinx collects a page's headings at priority 500


def drills_of(chapter: str) -> list[Drill]:
    """Return the drills that a chapter's practice shows."""
    return [drill for drill in bank_of(chapter) if len(drill)]


def bank_of(chapter: str) -> list[Drill]:
    """Return all of a chapter's drills, with those that only quizzes ask."""
    return importlib.import_module(f"{chapters.__name__}.{chapter}").DRILLS


def append_practice(app: Sphinx, doctree: nodes.document) -> None:
    chapter = Path(app.env.docname).name
    if chapter not in CHAPTERS:
        return
    for file in [*HERE.glob("*.py"), *HERE.glob("static/*"), HERE / "chapters" / f"{chapter}.py"]:
        app.env.note_dependency(str(file))
    section = practice_section(drills_of(chapter))
    doctree.note_implicit_target(section)
    next(doctree.findall(nodes.section)).append(section)


def add_static(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(HERE / "static"))


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("config-inited", add_static)
    app.connect("doctree-read", append_practice, priority=BEFORE_CONTENTS)
    app.add_css_file("drills.css")
    for script in SCRIPTS:
        app.add_js_file(script, loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
