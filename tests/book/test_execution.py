"""Chapters that run side by side, in one small book whose last page fails."""

import os
import shutil

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from lecture_book.execution import join_printed
from lecture_course import CourseError
from lecture_course.commands.book import build
from lecture_course.store.bundled import ROOT

FRONT = "file_format: mystnb\nkernelspec: {name: python3, display_name: Python 3}\n"
LOG = "with open('{0}.log', 'a') as log: log.write('ran\\n')\n"
MEET = """import os, time
for _ in range(3000):
    if os.path.exists('{0}.log'):
        with open('meetings', 'a') as log: log.write('met\\n')
        break
    time.sleep(0.01)
"""
PAGES = {
    "first": (FRONT, LOG.format("first") + MEET.format("index")),
    "index": (FRONT, LOG.format("index") + MEET.format("first")),
    "off": (FRONT + "mystnb: {execution_mode: 'off'}\n", LOG.format("off")),
    "wrong": (FRONT, "rows = 3\nrows / 0"),
}


@pytest.fixture(scope="module")
def failed(tmp_path_factory):
    """The pages' folder after the build, and the build's message."""
    root = tmp_path_factory.mktemp("book")
    pages = root / "book/pages"
    pages.mkdir(parents=True)
    shutil.copy(ROOT / "_config.yml", root)
    chapters = ", ".join(f"file: book/pages/{name}" for name in PAGES if name != "index")
    (root / "_toc.yml").write_text(f"format: jb-book\nroot: book/pages/index\nchapters: [{chapters}]\n")
    for name, (front, code) in PAGES.items():
        (pages / f"{name}.md").write_text(f"---\n{front}---\n# {name}\n\n```{{code-cell}}\n{code}\n```\n")
    with pytest.raises(CourseError) as failure:
        build(root, root)
    return pages, str(failure.value)


@pytest.mark.skipif(os.cpu_count() == 1, reason="needs two cores")
def test_two_chapters_run_at_once(failed):
    pages, _ = failed
    assert (pages / "meetings").read_text() == "met\n" * 2


def test_a_chapter_runs_once_unless_its_own_settings_forbid_it(failed):
    pages, _ = failed
    assert {log.stem: log.read_text() for log in pages.glob("*.log")} == {"first": "ran\n", "index": "ran\n"}


def test_a_failure_names_its_page_its_cell_and_its_error(failed):
    _, message = failed
    assert "wrong.md" in message and "rows / 0" in message and "ZeroDivisionError" in message


def test_a_line_that_was_printed_in_pieces_stays_one_line():
    first, second, third, last = (new_output("stream", text=text) for text in ["minima", " at", " 0\n", "done"])
    figure, warning = new_output("display_data"), new_output("stream", name="stderr", text="careful")
    cell = new_code_cell(outputs=[first, second, third, figure, last, warning])
    notebook = new_notebook(cells=[new_markdown_cell(), cell])
    join_printed(notebook)
    assert [output.get("text") for output in notebook.cells[1].outputs] == ["minima at 0\n", None, "done", "careful"]
