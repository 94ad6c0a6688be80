"""The class report, from the disk, on a phone and in JupyterLab."""

import json
import os
import re
import socket
import subprocess
import time

import pytest
from playwright.sync_api import expect

from lecture_checks.notebook.cells import cells_of
from lecture_course.assignment.source import prepare_master
from lecture_course.grading.answer_digests import answers_in
from lecture_course.grading.display.sanitise import RENDERED_BY
from lecture_course.store import files

from ..course.helpers import A2, cell, confined, copy_of, grade, hand_in, mark_by_hand, notebook, sql
from ..term.helpers import set_due, signed

pytestmark = confined


@pytest.fixture(scope="module")
def course(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("report"))
    set_due(course)
    blank = json.loads(signed(course, "Blank"))
    cell(blank, "help")["source"] = "".join(cell(blank, "help")["source"]).replace("YOUR ANSWER HERE", "A <b>tutor")
    cell(blank, "polyBasis")["source"] = "polyBasis = lambda x, deg: np.cos(np.vander(x, deg + 1))"
    cell(blank, "explain_basis")["source"] = r"\begin{align} a &= b \\ c &= d \end{align}"
    hand_in(course, "helped", blank)
    hand_in(course, "copied", notebook(course))
    hand_in(course, "slipped", signed(course, "Bias lost in predict"))
    (course.root / "decisions.toml").write_text(f"[{A2}]\nextensions = {{ helped = 2027-02-04T12:00:00 }}")

    path = course.source / A2 / f"{A2}.ipynb"
    master = json.loads(path.read_bytes())
    dropped = [cell(master, name) for name in ("leastSquaresPeriodic", "leastSquaresPeriodic_check", "report_periodic")]
    path.write_text(json.dumps(master | {"cells": [c for c in master["cells"] if c not in dropped]}))
    grade(course)
    mark_by_hand(course, "copied", "explain_basis", 0)
    mark_by_hand(course, "helped", "polyBasis_check", 9)
    sql(course, "update submitted_notebook set flagged = 1 where rowid = 1")
    grade(course)
    return course


def section(page, heading):
    return " ".join(page.locator(f"h2:text-is('{heading}') + *").inner_text().split())


def test_it_shows_progress_failures_extensions_flags_and_help_and_fits_a_phone(course, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((course.root / "reports" / f"{A2}.html").as_uri())
    assert re.search(r"As of \d{4}-\d\d-\d\d \d\d:\d\d M[SD]T", page.inner_text("body"))
    assert "2.3 explain_basis 2 the formgrader: 1" in section(page, "Marking by hand")
    failures = section(page, "What to teach again")
    assert "leastSquaresBias_check 2 bias missing in predict 1 none named 1 2.2 polyBasis_check 1" in failures
    assert section(page, "Extensions") == "helped 2027-02-04 12:00 MST"
    flags = section(page, "Flags")
    assert "flagged in the formgrader" in flags and re.search("copied [^.]*holds 100% of the master", flags)
    assert flags.count("like a copy") == 1 and section(page, "Help that was declared") == "helped A <b>tutor"
    page.locator("h2:text-is('Extensions') + table a").click()
    assert page.inner_text(":target h2") == "helped"
    page.get_by_role("link", name="slipped").first.click()
    for details in page.locator("details").all():
        details.evaluate("details => details.open = true")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360 and page.faults == []


def feedback(course, page, student):
    page.goto((course.feedback / student / A2 / f"{A2}.html").as_uri())
    return page.inner_text("body")


def test_feedback_names_missed_items_and_the_report_counts_them(course, page):
    assert "Missed (worth 0.5): States the basis" in feedback(course, page, "copied")
    page.goto((course.root / "reports" / f"{A2}.html").as_uri())
    assert "States the basis 0.5 0 of 1" in section(page, "Rubric items")


def test_a_check_that_a_marker_gave_full_marks_shows_no_crosses(course, page):
    assert "✗" in feedback(course, page, "slipped")
    feedback(course, page, "helped")
    assert "✗" not in page.inner_text(f"#{A2}-polyBasis_check")
    assert not page.locator(".full .fault").count() and page.locator(f"#{A2}-explain_basis mtr").count() == 2


@pytest.mark.parametrize("typed, is_kept", [("$a = b$", True), pytest.param("$a = c$", False, marks=pytest.mark.long)])
def test_a_new_renderer_of_maths_reopens_a_mark_only_if_the_answer_changed(released, tmp_path, typed, is_kept):
    course = copy_of(released, tmp_path)
    work = json.loads(signed(course, "Blank"))
    cell(work, "explain_basis")["source"] = "$a = b$"
    hand_in(course, "s1", work)
    grade(course)
    mark_by_hand(course, "s1", "explain_basis", 1)
    as_by_another_renderer(course, "s1")
    cell(work, "explain_basis")["source"] = typed
    hand_in(course, "s1", work | {"metadata": work["metadata"] | {"saved": "again"}})
    grade(course)
    assert sql(course, "select needs_manual_grade from grade where manual_score = 1") == [(not is_kept,)]


def as_by_another_renderer(course, student):
    path = course.autograded / student / A2 / f"{A2}.ipynb"
    stored = json.loads(path.read_text().replace("<math>", "<math display='inline'>"))
    del stored["metadata"][RENDERED_BY]
    path.write_text(json.dumps(stored))
    digest = answers_in(prepare_master(course, A2).templates[0], cells_of(stored), files.digest())[
        "explain_basis"
    ].exact
    sql(course, "update lecture_answer set exact = ? where cell = 'explain_basis'", digest)


@pytest.mark.long
def test_its_links_work_in_jupyterlab(course, page):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--ip=127.0.0.1", f"--port={port}", "--allow-root", "--no-browser", "--IdentityProvider.token=test"]
    offline = ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    offline.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    env = os.environ | dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(course.cache))
    with subprocess.Popen(["jupyter-lab", *options, *offline], cwd=course.root, env=env) as server:
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.1)
            page.goto(f"http://127.0.0.1:{port}/lab/tree/reports/{A2}.html?token=test")
            report = page.frame_locator(".jp-HTMLViewer iframe")
            report.get_by_role("link", name="slipped").first.click(timeout=90_000)
            expect(report.locator(":target")).to_contain_text("bias missing in predict")
            assert report.locator(":target a:visible").all_inner_texts() == ["Back to the list"]
        finally:
            server.terminate()
