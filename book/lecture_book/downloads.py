"""Each chapter as a notebook for plain Jupyter or Colab, which have neither this project nor MyST's directives."""

import ast
import base64
import io
import itertools
import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError

from lecture_lib._answer_keys import ANSWER_KEYS

from .chapter_code import chapter_code
from .execution import with_outputs
from .left_out import equation_in

FENCE = r"^(?:`{3,}|:{3,})"
DROPDOWN = (
    r"^(?P<fence>`{3,}|:{3,})\{(?:admonition|note|tip|hint|warning)\} *(?P<title>.*)\n"
    r"(?::\w+:.*\n)*?:class:.*\bdropdown\b.*\n(?P<text>(?s:.*?))^(?P=fence)$"
)
GITHUB_FOLDER = re.compile(r"https://github\.com/([\w.-]+/[\w.-]+)/tree/([\w./-]+?)/?")
# The name to import, and the name to install. Every chapter needs the first three, through the book's library.
PACKAGES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "matplotlib": "matplotlib",
    "sklearn": "scikit-learn",
    "statsmodels": "statsmodels",
    "pandas": "pandas",
}
ALWAYS_NEEDED = {"numpy", "scipy", "matplotlib"}
NOTE = """**Before you start.** This notebook needs some packages. Colab has them. Elsewhere, run this line in a cell:

    %pip install {names}

Then run the next two cells. They look for those packages, and unpack the book's library into a temporary folder."""
LOOK_FOR_PACKAGES = """from importlib.util import find_spec

_needed = {packages}
_missing = " ".join(package for module, package in _needed.items() if find_spec(module) is None)
if _missing:
    raise ImportError(f"Run this line in a new cell, and then run the notebook again: %pip install {{_missing}}")"""
# The folder outlasts the cell, since a second run must not remove what is already half imported.
UNPACK = """import base64, io, sys, tempfile, zipfile

_library = tempfile.mkdtemp()
zipfile.ZipFile(io.BytesIO(base64.b64decode("{archive}"))).extractall(_library)
sys.path.insert(0, _library)"""


def packed_library() -> str:
    """Return the code that chapters import, without the assignments' answers, as a zip file in base 64."""
    files = {name: path for name, path in chapter_code().items() if path not in ANSWER_KEYS}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, path in files.items():
            # A bare ZipInfo has a fixed date, so the same code gives the same download.
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return base64.b64encode(buffer.getvalue()).decode()


def folded_code(title: str, source: str) -> NotebookNode:
    """Return a folded code cell. Jupyter folds by the ``jupyter`` metadata, and Colab by ``cellView`` and a title."""
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return new_code_cell(f"# @title {title}\n{source}", metadata=metadata)


def folded_text(title: str, text: str) -> str:
    """Return Markdown that shows only its title until the reader opens it."""
    return f"<details><summary>{title}</summary>\n\n{text.strip()}\n\n</details>"


def dotted(number: tuple[int, ...]) -> str:
    return ".".join(map(str, number))


class PlainProse:
    """Turns one chapter's MyST into Markdown, cell by cell, with the numbers that its page shows."""

    def __init__(self, app: Sphinx, page: str, quoted: dict[str, str]) -> None:
        self.quoted = quoted
        self.left_out = app.config.left_out
        self.chapter = app.env.toc_secnumbers.get(page, {}).get("", ())[:1]
        self.theorems = itertools.count(1)
        self.exercises = itertools.count(1)
        self.equations = {
            anchor.removeprefix("equation-"): dotted(number)
            for kinds in app.env.toc_fignumbers.values()
            for anchor, number in kinds.get("displaymath", {}).items()
        }

    def equation(self, label: str) -> str:
        return self.equations[nodes.make_id(label)]

    def reference(self, label: str) -> str:
        return equation_in(self.left_out[label]) if label in self.left_out else f"({self.equation(label)})"

    def heading(self, kind: str, counter: Iterator[int]) -> str:
        return f"{kind} {dotted((*self.chapter, next(counter)))}"

    def convert(self, source: str) -> str:
        rules: list[tuple[str, Any]] = [
            (FENCE + r"\{index\}(?s:.*?)" + FENCE + r"$\n?", ""),
            (r"\{glue:text\}`(.*?)`", lambda found: self.quoted[found[1]]),
            (r"\{eq\}`(.*?)`", lambda found: self.reference(found[1])),
            (r"\$\$ *\(([\w-]+)\)", lambda found: rf"\tag{{{self.equation(found[1])}}}$$"),
            (FENCE + r"\{exercise(?:-start)?\}.*", lambda _: f"**{self.heading('Exercise', self.exercises)}.**"),
            (
                FENCE + r"\{admonition\} Theorem\b(.*)",
                lambda found: f"**{self.heading('Theorem', self.theorems)}{found[1]}**\n",
            ),
            (DROPDOWN, lambda found: folded_text(found["title"] or "Note", found["text"]) + "\n"),
            (FENCE + r"\{(?:admonition|note|tip|warning)\} *(.*)", lambda found: f"**{found[1] or 'Note'}**\n"),
            (rf"(?:{FENCE}(?:\{{.*)?|^:\w+:.*)$\n?", ""),
            (r"\[([^][]+)\]\(\w+\.md(?:#[\w-]+)?\)", r"*\1*"),
        ]
        for pattern, plain in rules:
            source = re.sub(pattern, plain, source, flags=re.MULTILINE)
        return source.strip()


def needed_packages(chapter: NotebookNode) -> dict[str, str]:
    """Return the entries of PACKAGES that a chapter's code uses."""
    code = "\n".join(cell.source for cell in chapter.cells if cell.cell_type == "code")
    words = set(re.findall(r"\w+", code))
    if "estimators" in words:  # the one part of the library that imports scikit-learn
        words.add("sklearn")
    return {module: package for module, package in PACKAGES.items() if module in words | ALWAYS_NEEDED}


def listing(cell: NotebookNode) -> str:
    """Return a code cell, and what it printed, as Markdown."""
    printed = "".join(output.text for output in cell.outputs if output.output_type == "stream").rstrip()
    code = f"```python\n{cell.source}\n```"
    return f"{code}\n\nThis prints:\n\n```text\n{printed}\n```" if printed else code


def plain_notebook(chapter: NotebookNode, prose: PlainProse) -> NotebookNode:
    """Return the chapter's download. A solution is one folded text with its code inside, so Run All passes it by."""
    packages = needed_packages(chapter)
    cells = [
        new_markdown_cell(NOTE.format(names=" ".join(packages.values()))),
        folded_code("Look for the packages", LOOK_FOR_PACKAGES.format(packages=packages)),
        folded_code("Set up", UNPACK.format(archive=packed_library())),
    ]
    solution: list[str] | None = None  # the parts so far, while inside a solution
    for cell in chapter.cells:
        tags = cell.metadata.get("tags", [])
        if "remove-cell" in tags:
            continue
        if cell.cell_type == "markdown":
            for part in re.split(rf"(?m)(?={FENCE}\{{solution-(?:start|end)\}})", cell.source):
                if re.match(FENCE + r"\{solution-start\}", part):
                    solution = []
                elif solution is not None and re.match(FENCE + r"\{solution-end\}", part):
                    cells.append(new_markdown_cell(folded_text("Solution", "\n\n".join(solution))))
                    solution = None
                text = prose.convert(part)
                if text and solution is not None:
                    solution.append(text)
                elif text:
                    cells.append(new_markdown_cell(text))
        elif solution is not None:
            solution.append(listing(cell))
        elif "hide-input" in tags:
            cells.append(folded_code("Figure", cell.source))
        elif "hide-cell" in tags:
            cells.append(folded_code("Check", cell.source))
        else:
            cells.append(new_code_cell(cell.source))
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"  # in place of a random one, which would change the file at each build
    return new_notebook(cells=cells, metadata={"kernelspec": chapter.metadata.kernelspec})


def download_path(page: str) -> str:
    return f"_sources/{page}.ipynb"


def executed_path(app: Sphinx, page: str) -> Path:
    return Path(app.outdir).parent / "jupyter_execute" / f"{page}.ipynb"


def add_download(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    executed = executed_path(app, page)
    if doctree is None or not executed.exists():
        return
    glue = executed.with_suffix(".glue.json")
    glued = json.loads(glue.read_bytes()) if glue.exists() else {}
    quoted = {name: ast.literal_eval("".join(output["data"]["text/plain"])) for name, output in glued.items()}
    target = Path(app.outdir) / download_path(page)
    target.parent.mkdir(parents=True, exist_ok=True)
    chapter = with_outputs(app.env, nbformat.read(executed, 4))
    nbformat.write(plain_notebook(chapter, PlainProse(app, page, quoted)), target)


def add_buttons(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    if doctree is None or not executed_path(app, page).exists():
        return
    # From file://, a browser opens a linked file in place of saving it, so the page carries the notebook.
    content = base64.b64encode((Path(app.outdir) / download_path(page)).read_bytes()).decode()
    link = f"{{download: '{Path(page).name}.ipynb', href: 'data:application/x-ipynb+json;base64,{content}'}}"
    save = {
        "type": "javascript",
        "javascript": f"Object.assign(document.createElement('a'), {link}).click()",
        "text": ".ipynb",
        "icon": "fas fa-code",
        "tooltip": "Download notebook file",
        "label": "download-notebook-button",
    }
    buttons = context["header_buttons"]
    menu = next(button for button in buttons if button["label"] == "download-buttons")
    menu["buttons"] = [save, *(button for button in menu["buttons"] if button["label"] != save["label"])]
    if app.config.github_folder:
        url = f"{colab_folder(app.config.github_folder)}/{download_path(page)}"
        buttons.insert(0, {"type": "link", "url": url, "text": "Open in Colab", "label": "colab-button"})


def colab_folder(github_folder: str) -> str:
    found = GITHUB_FOLDER.fullmatch(github_folder)
    if not found:
        raise ConfigError(
            f"github_folder is {github_folder!r}, but must look like https://github.com/OWNER/REPOSITORY/tree/BRANCH"
        )
    return f"https://colab.research.google.com/github/{found[1]}/blob/{found[2]}"


def check_setting(app: Sphinx, config: Config) -> None:
    if config.github_folder:
        colab_folder(config.github_folder)


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_config_value("github_folder", "", "html")
    app.connect("config-inited", check_setting)
    app.connect("html-page-context", add_download)
    app.connect("html-page-context", add_buttons, priority=600)  # the theme makes its buttons at 501
    app.add_css_file("live.css")
    return {"parallel_read_safe": True, "parallel_write_safe": True}
