"""A course with one small assignment, which is quick to grade."""

import shutil

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecture_course.commands.init import create

from ..course.helpers import edit, lecture
from .term_model import DUE, Model

NAME = "tiny"


def write_master(course, points, question="Double a number."):
    def role(name, **flags):
        entry = {"grade_id": name, "schema_version": 3, "grade": name in points, "solution": False, "locked": False}
        if name in points:
            entry["points"] = points[name]
        return {"id": name, "metadata": {"nbgrader": entry | flags}}

    function = "def double(x):\n    ### BEGIN SOLUTION\n    return x * 2\n    ### END SOLUTION"
    cells = [
        new_markdown_cell("**Names and student numbers** of your group.\n\nYOUR ANSWER HERE", id="group"),
        new_markdown_cell("**Help.** Name any person or tool that helped you.\n\nYOUR ANSWER HERE", id="help"),
        new_markdown_cell(question, id="question"),
        new_code_cell(function, **role("double", solution=True)),
        new_code_cell("assert double(3) == 6", **role("test", locked=True)),
        new_code_cell("print('Twice 3 is', double(3))", **role("shown", solution=True)),
        new_markdown_cell("It multiplies by two.", **role("why", solution=True)),
    ]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    (course.source / NAME).mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), course.source / NAME / f"{NAME}.ipynb")


def make_tiny_course(folder):
    course = create(folder)
    shutil.rmtree(course.source)
    write_master(course, Model().points)
    settings = course.root / "lecture.toml"
    edit(settings, 'timezone = ""', 'timezone = "America/Denver"')
    edit(settings, "late_percent_per_day = 0", "late_percent_per_day = 10")
    with settings.open("a") as file:
        file.write(f'\n[assignments.{NAME}]\ndue = {DUE.isoformat()}\nlms_title = "A2 Bases"\n')
    lecture(course, "release", "--unproven")
    return course
