"""A downloaded chapter, where this project is not installed."""

import base64
import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from sphinx.errors import ConfigError

from lecture_book.downloads import PlainProse, colab_folder, packed_library
from lecture_course.commands.book import build
from lecture_course.store.bundled import ROOT

from ..long import one_then_all
from .test_book import CHAPTERS, LIGHT

# With -I -S, Python reads neither PYTHONPATH nor the .pth files by which a checkout is installed.
WITHOUT_THE_PROJECT = """
import importlib.util, sys
sys.path.append({packages!r})
for name in ("lecture_lib", "lecture_book", "lecture_course", "lecture_checks"):
    assert importlib.util.find_spec(name) is None, name
"""
WITHOUT_THE_ANSWERS = """
for name in ("lecture_lib.reference", "lecture_lib.textbook"):
    assert importlib.util.find_spec(name) is None, name
"""


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    """The installed packages, without this project's or the book's tools."""
    folder = tmp_path_factory.mktemp("packages")
    for package in Path(nbformat.__file__).parents[1].iterdir():
        if not package.name.startswith(("lecture", "sphinx", "myst", "nbgrader")):
            (folder / package.name).symlink_to(package)
    return str(folder)


def download(built, name):
    notebook = nbformat.read(built / f"_sources/book/pages/{name}.ipynb", 4)
    nbformat.validate(notebook)
    return notebook.cells


def solutions_in(cells):
    return [cell.source for cell in cells if cell.source.startswith("<details><summary>Solution</summary>")]


def test_the_packed_library_holds_no_answer_key():
    names = set(zipfile.ZipFile(io.BytesIO(base64.b64decode(packed_library()))).namelist())
    assert "lecture_lib/bases.py" in names
    assert not names & {"lecture_lib/reference.py", "lecture_lib/textbook.py"}


@pytest.mark.parametrize("name", one_then_all("lasso", CHAPTERS))
def test_each_cell_of_a_download_runs_twice_without_the_project_or_the_answers(site, packages, tmp_path, name):
    look, set_up, *cells = (cell.source for cell in download(site, name) if cell.cell_type == "code")
    solutions = re.findall(r"(?s)```python\n(.*?)\n```", "".join(solutions_in(download(site, name))))
    code = [look, set_up, "import lecture_lib", set_up, *(cell for cell in cells for _ in range(2)), *solutions]
    script = "\n".join([WITHOUT_THE_PROJECT.format(packages=packages), *code, WITHOUT_THE_ANSWERS])
    command, environment = [sys.executable, "-I", "-S", "-"], os.environ | {"TMPDIR": str(tmp_path)}
    done = subprocess.run(command, input=script, encoding="utf-8", cwd=tmp_path, capture_output=True, env=environment)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_download_keeps_the_pages_numbers_and_folds_its_solutions(site, name):
    html = (site / f"book/pages/{name}.html").read_text()
    prose = "\n".join(cell.source for cell in download(site, name) if cell.cell_type == "markdown")
    assert not re.search(r"\{(glue:text|eq|exercise|solution|index)|:::|```\{", prose)
    assert re.findall(r"\\tag\{([\d.]+)\}", prose) == re.findall(r'class="eqno">\(([\d.]+)\)', html)
    exercises = re.findall(r'class="caption-number">(Exercise \d+\.\d+)', html)
    assert len(exercises) >= 4
    assert re.findall(r"\*\*(Exercise \d+\.\d+)\.\*\*", prose) == exercises
    assert prose.count("<details><summary>Solution</summary>") == len(exercises)
    chapter = exercises[0].removeprefix("Exercise ").split(".")[0]
    theorems = re.findall(r'class="admonition-title">Theorem ?([\d.]*\d)?', html)
    expected = [number or f"{chapter}.{count}" for count, number in enumerate(theorems, start=1)]
    assert re.findall(r"(?m)^\*\*Theorem (\d+\.\d+)", prose) == expected


@pytest.mark.parametrize("name", CHAPTERS)
def test_run_all_runs_no_solutions_code(site, name):
    text = (ROOT / f"book/pages/{name}.md").read_text()
    solutions = "".join(re.findall(r"(?s)\{solution-start\}.*?\{solution-end\}", text))
    cells = download(site, name)
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    assert len(solutions_in(cells)) == text.count("{solution-start}")
    assert [source for source in code if re.sub(r"# @title.*\n", "", source) in solutions] == []


def test_a_solution_shows_what_its_code_prints(site):
    assert "This prints:\n\n```text\n1.31\n```" in solutions_in(download(site, "map"))[0]


def test_a_download_names_the_packages_that_it_needs_and_stops_with_advice_without_one(site, monkeypatch):
    note, look, *_ = download(site, "case_study")
    assert re.search(r"%pip install numpy scipy matplotlib .*statsmodels", note.source)
    monkeypatch.setitem(sys.modules, "statsmodels", None)
    with pytest.raises(ImportError, match=r"%pip install statsmodels$"):
        exec(look.source, {})


def test_a_folded_box_stays_folded_in_a_download():
    app = SimpleNamespace(
        env=SimpleNamespace(toc_secnumbers={}, toc_fignumbers={}), config=SimpleNamespace(left_out={})
    )
    box = ":::{admonition} Proof\n:class: dropdown\nHidden.\n:::\nShown."
    plain = PlainProse(app, "page", {}).convert(box)
    assert plain == "<details><summary>Proof</summary>\n\nHidden.\n\n</details>\n\nShown."


def test_download_saves_the_notebook_from_a_file_address(page, site):
    page.goto((site / f"book/pages/{LIGHT}.html").as_uri())
    page.get_by_label("Download this page").click()
    with page.expect_download() as saved:
        page.click(".btn-download-notebook-button")
    assert saved.value.suggested_filename == f"{LIGHT}.ipynb"
    assert saved.value.path().read_bytes() == (site / f"_sources/book/pages/{LIGHT}.ipynb").read_bytes()
    assert page.get_by_text("Open in Colab").count() == 0


@pytest.mark.long
def test_one_setting_adds_a_colab_button_and_index_entries_are_dropped(tmp_path):
    setting = "github_folder: https://github.com/owner/course/tree/gh-pages/"
    (tmp_path / "_config.yml").write_text((ROOT / "_config.yml").read_text().replace('github_folder: ""', setting))
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/pages/index\n")
    (tmp_path / "book/pages").mkdir(parents=True)
    front = (ROOT / "book/pages/lasso.md").read_text().split("\n# ")[0]
    body = "# One\n\n```{index} lasso; path\n```\nKept.\n\n```{code-cell}\n1\n```\n"
    (tmp_path / "book/pages/index.md").write_text(f"{front}\n{body}")
    built = build(tmp_path, tmp_path).parent
    link = "https://colab.research.google.com/github/owner/course/blob/gh-pages/_sources/book/pages/index.ipynb"
    assert f'href="{link}"' in (built / "book/pages/index.html").read_text()
    assert download(built, "index")[3].source == "# One\n\nKept."


def test_a_github_folder_without_a_branch_is_refused():
    with pytest.raises(ConfigError, match="tree/BRANCH"):
        colab_folder("https://github.com/owner/course")
