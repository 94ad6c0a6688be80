"""The Sphinx extension that `_config.yml` loads."""

import gc
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

from .chapter_code import chapter_code
from .execution import run_chapters
from .figures import FigureFiles, list_figures, refresh_list
from .search import add_search, link_index
from .theorem_numbers import count_theorems, number_theorems

HERE = Path(__file__).parent
# New objects between two searches for garbage. At the usual few hundred, Python keeps searching the large page trees.
GARBAGE_THRESHOLD = 200_000


def fingerprint(files: Iterable[Path]) -> str:
    """Return a short digest of the files' contents."""
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()[:16]


def configure(app: Sphinx, config: Config) -> None:
    # The cache knows only the cells' own text. A new path makes Sphinx read, and so run, every chapter again.
    cache = Path(app.outdir).parent / ".jupyter_cache" / fingerprint(chapter_code().values())
    config.nb_execution_cache_path = str(cache)
    config.html_static_path.append(str(HERE / "static"))
    config.html_context["default_mode"] = "auto"
    config.html_theme_options |= {f"pygments_{mode}_style": f"a11y-high-contrast-{mode}" for mode in ("light", "dark")}
    config.html_theme_options["navbar_persistent"] = []  # or a hidden second menu button takes the real one's clicks
    config.latex_additional_files.append(str(HERE / "bbm.sty"))


def escape_docstring(app: Sphinx, what: str, name: str, item: Any, options: Any, lines: list[str]) -> None:
    """Escape the bars in the library's docstrings, which are absolute values and not reStructuredText substitutions."""
    lines[:] = [line.replace("|", r"\|") for line in lines]


def adopt_nodes(app: Sphinx, doctree: nodes.document) -> None:
    """Point every node at its page. Those from `{eval-rst}` point elsewhere, and would store the whole book with it."""
    for node in doctree.findall():
        node.document = doctree


def setup(app: Sphinx) -> dict[str, Any]:
    gc.set_threshold(GARBAGE_THRESHOLD)
    # Sphinx reads the pages again when the first of these changes, and writes them and their scripts when either does.
    app.add_config_value("extension_fingerprint", fingerprint(HERE.glob("*.py")), "env")
    app.add_config_value("static_fingerprint", fingerprint(HERE.glob("**/static/*.*")), "html")
    app.connect("config-inited", configure)
    app.connect("env-before-read-docs", run_chapters)
    app.connect("doctree-read", adopt_nodes)
    app.connect("autodoc-process-docstring", escape_docstring)
    app.connect("doctree-read", count_theorems)
    app.connect("doctree-resolved", number_theorems)
    app.connect("html-page-context", add_search)
    app.connect("doctree-read", link_index, priority=400)  # before Sphinx collects the table of contents
    app.add_directive("figure-files", FigureFiles)
    app.connect("env-updated", refresh_list)
    app.connect("doctree-resolved", list_figures)
    app.add_css_file("book.css")
    app.add_js_file("book.js", loading_method="defer")
    app.add_js_file("live.js", loading_method="defer")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
