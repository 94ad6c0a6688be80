"""Mark a made-up a2 class in Chromium, and count the keys: `python -m benchmarks.marking [STUDENTS]`."""

import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from lecture_course.store import files
from tests.course.helpers import auto_scores, sql

from .classes import new_course, timed
from .written import A2, submission

REPORTED = {
    "report_bias": "leastSquaresBias",
    "table_degrees": "leastSquaresBasis",
    "report_periodic": "leastSquaresPeriodic",
}
# From the key going down to the frame after the next answer is in the page.
STOPWATCH = """() => {
  window.waits = [];
  let pressed = null;
  addEventListener("keydown", (event) => { pressed = event.timeStamp }, true);
  new MutationObserver(() => {
    const since = pressed;
    if (document.getElementById("answer").ariaBusy === "true") return;
    requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - since)));
  }).observe(document.getElementById("answer"), { attributeFilter: ["aria-busy"] });
}"""
SHOWING = """async () => {
  await waiting;
  const students = place.group.map((answer) => answer.student);
  return [place.question.cell, place.answer.student, students, $("repeat")?.textContent];
}"""
# The ✕ of a tile that only these students have, if there is one.
TILE_BUTTON = """(students) => [...document.querySelectorAll(".tile")].find((tile) =>
  holdersOf(tile.dataset.name).every((answer) => students.includes(answer.student)))?.querySelector("button")"""
SCREENS = [(1280, 720), (1920, 1080)]


def graded_class(folder, count):
    """With each student's items. A report on a wrong function earns its first item alone."""
    course, earned = new_course(folder, A2), {}
    for number in range(count):
        content, earned[f"{number:05}"] = submission(course, number)
        files.write(course.submitted / f"{number:05}" / A2 / f"{A2}.ipynb", content)
    timed(course, "lecture", "grade", A2)
    for student, scores in auto_scores(course).items():
        for cell, function in REPORTED.items():
            earned[student][cell] = [1, 2] if scores[f"{function}_check"] in (4, 8) else [1]
    return course, earned


def keys_for(items, repeat):
    """The keys that give these of a rubric's two items. ``repeat`` is what the button for the last part mark says."""
    if len(items) != 1:
        return ["f" if items else "0"]
    return ["d"] if repeat == f"d Again: item {items[0]}" else [str(items[0]), "Enter"]


def mark_all(page, earned):
    """As a marker would: look, then press what the answer deserves. Returns the keys, and each wait in ms.

    Each sheet of a group takes its own keys, and so does taking out an answer that deserves another mark. A click
    counts as a key.
    """
    page.evaluate(STOPWATCH)
    keys = 0
    while not page.locator("#done").is_visible():
        cell, student, students, repeat = page.evaluate(SHOWING)
        items = list(statistics.mode(tuple(earned[other][cell]) for other in students))
        odd = [other for other in students if earned[other][cell] != items]
        take_out = page.evaluate_handle(TILE_BUTTON, odd).as_element() if odd else None
        if take_out:
            take_out.click()
            keys += 1
        else:
            for key in ["x" if student in odd else "g"] if odd else keys_for(items, repeat):
                page.keyboard.press(key)
                keys += 1
        page.evaluate("async () => { await waiting; await new Promise(requestAnimationFrame) }")
    return keys, page.evaluate("waits")


def opened(page, address, start):
    page.goto(address)
    page.locator("#answer > div").first.wait_for()
    return time.perf_counter() - start


def row(way, count, keys, waits, seconds, size):
    slowest = statistics.quantiles(waits, n=100)[-1]
    cells = [way, f"{keys / count:.2f}", f"{statistics.median(waits):.0f}", f"{slowest:.0f}", f"{seconds:.2f}", size]
    print("|", " | ".join(cells), "|", flush=True)


def new_page(browser, width, height):
    return browser.new_page(viewport={"width": width, "height": height})


def main(course, earned, browser):
    count = len(earned)
    print("| Page | Keys a student | Next answer, median ms | 99th percentile | Opens in, s | File, MB |")
    print("|---|---|---|---|---|---|")
    timed(course, "lecture", "mark", A2, "--share", "all")
    shared = course.root / "marking" / A2 / "all.html"
    size = f"{shared.stat().st_size / 2**20:.1f}"
    for width, height in SCREENS:
        page = new_page(browser, width, height)
        seconds = opened(page, shared.as_uri(), time.perf_counter())
        row(f"shared, the whole class, {width}×{height}", count, *mark_all(page, earned), seconds, size)
        page.close()

    start, page = time.perf_counter(), new_page(browser, *SCREENS[0])
    with subprocess.Popen(["lecture", "mark", A2], cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        seconds = opened(page, re.search(r"http\S+", server.stdout.readline())[0], start)
        row("served, from the command's start, 1280×720", count, *mark_all(page, earned), seconds, "")
        expect(page.locator("#saved")).to_have_text("All stored in the gradebook", timeout=60_000)
        server.terminate()
    assert sql(course, "select count(*) from grade where needs_manual_grade") == [(0,)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        main(*graded_class(Path(scratch, "course"), int(sys.argv[1]) if sys.argv[1:] else 250), chromium)
