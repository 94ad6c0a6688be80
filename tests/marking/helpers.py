"""Drive the marking page, and read what it stored."""

import re
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from ..course.helpers import A2, cell, notebook, sql

STUDENTS = ["s1", "s2", "s3", "s4", "s5", "s6"]


def work_of(course, student, **changes):
    texts = {"explain_degrees": f"The errors fall, says {student}.", "explain_basis": "A cubic and $\\sin 5x$."}
    work = notebook(course, **texts | changes)
    cell(work, "group")["source"] = f"Made Up{'abcdef'[int(student[1]) - 1]}"
    return work


@contextmanager
def served(course, page):
    with subprocess.Popen(["lecture", "mark", A2], cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            server.url = re.search(r"http\S+", server.stdout.readline())[0]
            page.goto(server.url)
            yield server
        finally:
            server.terminate()
            server.communicate()


def press(page, *keys):
    for key in keys:
        expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")
        page.keyboard.press(key)
        page.evaluate("waiting")


def open_question(page, name):
    page.get_by_role("button", name=name).click()
    page.evaluate("waiting")


def go_to(page, question, text, key="ArrowRight"):
    open_question(page, question)
    for _ in range(8):
        expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")
        if text in page.inner_text("#answer"):
            return
        press(page, key)
    pytest.fail(f"no answer says {text}")


def finish(page):
    while not page.locator("#done").is_visible():
        press(page, "f" if "Not marked" in page.inner_text("#verdict") else "Enter")


def stored(course, page, name):
    if page and page.url.startswith("http"):
        expect(page.locator("#saved")).to_have_text("All stored in the gradebook")
    query = """select s.student_id, g.manual_score from grade g join base_cell b on b.id = g.cell_id
        join submitted_notebook n on n.id = g.notebook_id join submitted_assignment s on s.id = n.assignment_id
        where b.name = ? and manual_score is not null and not needs_manual_grade"""
    return dict(sql(course, query, name))


def saved_file(page, folder):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save marks").click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path
