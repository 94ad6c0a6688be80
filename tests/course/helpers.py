import contextlib
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from lecture_course.cli import main
from lecture_course.commands._made_up import completed
from lecture_course.grading.result import Result
from lecture_course.pages import wording
from lecture_course.sandbox.host.launch import obstacle
from lecture_course.store import files
from lecture_course.store.course import Course
from lecture_course.store.typed_files import read_record

A2 = "a2_bases"


def run(course, *command, fails=False):
    done = subprocess.run(
        command, cwd=course.root if isinstance(course, Course) else course, capture_output=True, text=True
    )
    assert (done.returncode != 0) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def lecture(course, *words):
    with contextlib.chdir(course.root):
        main([str(word) for word in words])


def grade(course, assignment=A2, *options):
    lecture(course, "grade", assignment, *options)


def notebook(course, assignment=A2, **changes):
    return json.loads(completed(course, assignment, changes))


def hand_in(course, student, work, assignment=A2, name=None):
    path = course.submitted / student / assignment / (name or f"{assignment}.ipynb")
    files.write(path, json.dumps(work) if isinstance(work, dict) else work)
    return path


def sql(course, statement, *values):
    with closing(sqlite3.connect(course.gradebook.path)) as db, db:
        return db.execute(statement, values).fetchall()


def auto_scores(course, assignment=A2):
    """{student: {cell: score}}, read with no code of the grader's. Cells that await a marker hold None."""
    scores = {}
    query = """select s.student_id, b.name, g.auto_score from grade g join base_cell b on b.id = g.cell_id
        join submitted_notebook n on n.id = g.notebook_id join submitted_assignment s on s.id = n.assignment_id
        join assignment a on a.id = s.assignment_id where a.name = ?"""
    if sql(course, "select 1 from sqlite_master where name = 'lecture_stand_in'"):  # partners' copies
        query += " and s.id not in (select id from lecture_stand_in)"
    for student, cell, score in sql(course, query, assignment):
        scores.setdefault(student, {})[cell] = score
    return scores


def automatic_points(course, assignment=A2):
    cells = json.loads((course.source / assignment / f"{assignment}.ipynb").read_bytes())["cells"]
    roles = [cell["metadata"].get("nbgrader", {}) for cell in cells]
    return {role["grade_id"]: role["points"] for role in roles if role.get("grade") and not role["solution"]}


def cell(work, name):
    return next(cell for cell in work["cells"] if cell.get("id") == name)


def own(source, kind="code"):
    return {"cell_type": kind, "metadata": {}, "source": source} | ({"outputs": []} if kind == "code" else {})


def insert(work, before, *cells):
    at = work["cells"].index(cell(work, before))
    work["cells"][at:at] = cells
    return work


def result(course, student, assignment=A2):
    return json.loads((course.autograded / student / assignment / "result.json").read_bytes())


def repairs(course, student, assignment=A2):
    """As the class report words them."""
    found = read_record(course.autograded / student / assignment / "result.json", Result)
    return "; ".join(map(wording.repair, found.repairs))


def graded_text(course, student, assignment=A2):
    """Everything that the graded notebook's cells put out."""
    cells = json.loads((course.autograded / student / assignment / f"{assignment}.ipynb").read_bytes())["cells"]
    return json.dumps([cell.get("outputs") for cell in cells], ensure_ascii=False)


def copy_of(released, folder):
    return Course(shutil.copytree(released.root, folder / "my course é"))


def edit(path, old, new):
    text = path.read_text()
    assert old in text, old
    path.write_text(text.replace(old, new))


def mark_by_hand(course, student, name, score, comment=None):
    """What the formgrader stores."""
    rows = """notebook_id in (select n.id from submitted_notebook n join submitted_assignment s
        on s.id = n.assignment_id where student_id = ?) and cell_id in (select id from base_cell where name = ?)"""
    sql(course, f"update grade set manual_score = ?, needs_manual_grade = 0 where {rows}", score, student, name)
    sql(course, f"update comment set manual_comment = ? where {rows}", comment, student, name)


confined = pytest.mark.skipif(bool(obstacle()), reason=obstacle())
