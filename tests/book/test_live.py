"""Live cells in Chromium, and what `lecture book` says when a build fails."""

import re
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from lecture_course import CourseError
from lecture_course.commands.book import build
from lecture_course.store.bundled import ROOT

PATIENCE = 60_000  # milliseconds: a kernel starts slowly on a busy machine
SERVE = "import sys; from lecture_course.commands.book import serve; serve(sys.argv[1])"


@pytest.fixture(scope="module")
def address(site):
    with subprocess.Popen([sys.executable, "-c", SERVE, site], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://127\.0\.0\.1:\S+", line)))
        finally:
            server.terminate()


class Cell:
    def __init__(self, box):
        self.editor = box.locator("textarea")
        self.output = box.locator(".cell_output")
        self.button = box.locator(".live-bar > button")
        self.status = box.get_by_role("status")

    def run(self, code=None):
        if code is not None:
            self.editor.fill(code)
        self.editor.press("Shift+Enter")

    def shows(self, text):
        expect(self.output).to_contain_text(text, timeout=PATIENCE)

    def finishes(self):
        expect(self.button).to_have_text("Run", timeout=PATIENCE)


@pytest.fixture
def chapter(page, address):
    page.goto(address)
    page.click("a.reference[href='lasso.html'] >> visible=true")
    page.wait_for_load_state()
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    yield page
    page.goto("about:blank")  # which ends the kernel
    # Jupyter answers 500 to the ending of a kernel that it is restarting, and the page then asks again.
    assert [fault for fault in page.faults if "status of 500" not in fault] == []


@pytest.fixture
def cells(chapter):
    return [Cell(box) for box in chapter.locator("div.cell:has(textarea)").all()[:3]]


def test_a_cell_runs_after_the_chapters_own_cells_above_it(chapter):
    cell = Cell(chapter.locator("div.cell:not(.tag_hide-input):has(textarea)").nth(1))
    cell.run("print('rows:', len(Phi) + 2)")
    cell.shows("rows: 42")
    expect(chapter.locator(".cell_output").last).to_have_class(re.compile("stale"))


def test_nothing_runs_without_the_token(address):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(address.split("/static")[0] + "/api/kernels", data=b"{}")


def test_run_uses_the_code_on_the_screen_and_recovers_from_errors(cells):
    first, second, third = cells
    second.editor.fill("b = a + 1")
    third.editor.fill("print('b is', b)")
    for code, status, shown in [
        ("a = 1", "", "b is 2"),
        ("a = 10", "", "b is 11"),
        ("a = 1 / 0", "Not run, because a cell above failed.Show it", "b is 11"),
        ("a = 20; assert a < 0", "A check above fails, perhaps because of your edit.Show it", "b is 21"),
        ("import os; os._exit(1)", "Python has stopped. Run the cell again to restart it.", "b is 21"),
        ("a = 30", "", "b is 31"),
    ]:
        first.editor.fill(code)
        third.run()
        third.finishes()
        expect(third.status).to_have_text(status)
        third.shows(shown)


@pytest.mark.long
def test_stop_ends_every_cell_even_one_that_ignores_interrupts(cells, tmp_path):
    first, second, third = cells
    pulse = tmp_path / "pulse"
    first.editor.fill(
        "import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nprint('begun', flush=True)\n"
        f"while True: time.sleep(0.02); open({str(pulse)!r}, 'w').close()"
    )
    second.run("print('second ran')")
    third.run("print('third ran')")
    first.shows("begun")
    third.button.click()
    for cell in (second, third):
        cell.finishes()
        expect(cell.status).to_contain_text("Stopped")
        expect(cell.output).not_to_contain_text(re.compile("(second|third) ran"))
    first.editor.fill("pass")
    third.run()
    third.shows("third ran")
    for _ in range(60):
        pulse.unlink(missing_ok=True)
        time.sleep(0.5)
        if not pulse.exists():
            break
    assert not pulse.exists()


@pytest.mark.long
def test_output_is_bounded_and_an_error_after_it_still_shows(cells):
    cell = cells[0]
    for flood in [
        "for i in range(20_000): print(i)",
        "print('x' * 200_000)",
        "for i in range(200): display({i})\n" * 3,
    ]:
        cell.run(f"{flood}\n1 / 0")
        cell.finishes()
        cell.shows("the rest is not shown")
        cell.shows("ZeroDivisionError")
        text = cell.output.inner_text()
        assert len(text) < 52_000 and text.count("\n") < 550


@pytest.mark.long
def test_help_mathematics_and_markdown_are_shown(cells):
    cell = cells[0]
    cell.run("len?")
    cell.shows("Return the number of items")
    cell.run("from IPython.display import Markdown, Math\ndisplay(Math('x^2'), Markdown('**bold** $a_1 < b_1$'))")
    expect(cell.output.locator("mjx-container")).to_have_count(2, timeout=PATIENCE)
    expect(cell.output.locator("strong")).to_have_text("bold")


@pytest.mark.long
def test_the_editor_indents_and_the_keyboard_can_leave_it(chapter, cells):
    editor = cells[0].editor
    editor.fill("if a:")
    for keys, text in [
        (["Enter", "b"], "if a:\n    b"),
        (["Enter", "Tab"], "if a:\n    b\n        "),
        (["Shift+Tab", "Shift+Tab", "c"], "if a:\n    b\nc"),
        (["ControlOrMeta+a", "Tab"], "    if a:\n        b\n    c"),
        (["Shift+Tab"], "if a:\n    b\nc"),
    ]:
        for key in keys:
            chapter.keyboard.press(key)
        expect(editor).to_have_value(text)
    chapter.keyboard.press("Escape")
    chapter.keyboard.press("Tab")
    expect(editor).not_to_be_focused()


@pytest.mark.long
def test_a_failed_build_shows_its_warning_each_time(tmp_path):
    shutil.copy(ROOT / "_config.yml", tmp_path)
    (tmp_path / "_toc.yml").write_text("format: jb-book\nroot: book/pages/index\n")
    (tmp_path / "book/pages").mkdir(parents=True)
    (tmp_path / "book/pages/index.md").write_text("# One\n\n```{misspelt}\n```\n")
    for _ in range(2):
        with pytest.raises(CourseError, match=r"index\.md:3: WARNING.*misspelt") as failure:
            build(tmp_path, tmp_path)
        assert "Traceback" not in str(failure.value)
