"""The hand-out, as a student meets it: unzipped, on a machine without this project."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest

from lecture_course import CourseError
from lecture_course.assignment.handout import make_handout

from ..course.helpers import A2, automatic_points, notebook
from ..course.test_stock_nbgrader import ASSIGNMENTS, ONE_THEN_ALL
from ..long import one_then_all


def role(cell):
    return cell["metadata"].get("nbgrader", {})


RUN_CELLS = """
import json, sys
sys.modules["lecture_lib"] = sys.modules["lecture_course"] = None  # importing them fails
namespace = {"__name__": "__main__"}
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        try:
            exec("".join(cell["source"]), namespace)
        except NotImplementedError:
            pass
assert "lecture_checks.questions" not in sys.modules
"""


def student_python(folder, code, *args):
    """-S keeps out the path entries of an editable install."""
    env = os.environ | {"PYTHONPATH": sysconfig.get_path("purelib"), "PYTHONIOENCODING": "utf-8"}
    done = subprocess.run(
        [sys.executable, "-S", "-c", code, *args], cwd=folder, env=env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def unzip(course, assignment, folder):
    with zipfile.ZipFile(course.release / f"{assignment}.zip") as handout:
        handout.extractall(folder)
        return folder / handout.namelist()[0].split("/")[0]


@pytest.mark.parametrize("assignment", ONE_THEN_ALL)
def test_it_runs_alone_blank_and_completed(released, tmp_path, assignment):
    folder, count = unzip(released, assignment, tmp_path), len(automatic_points(released, assignment))
    blank = student_python(folder, RUN_CELLS, f"{assignment}.ipynb")
    assert blank.count(": unanswered") == count and "as last saved: names or help, at the top" in blank

    (folder / "done.ipynb").write_text(json.dumps(notebook(released, assignment)))
    done = student_python(folder, RUN_CELLS, "done.ipynb")
    assert len(re.findall(r"(?m)^✓ \w+: ", done)) == count and "✗" not in done


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_only_the_handout_on_validation_carries_the_stand_in(released, assignment):
    with zipfile.ZipFile(released.release / f"{assignment}.zip") as handout:
        paths = [name.split("/") for name in handout.namelist()]
    folders = {path[2] for path in paths if path[1] == "lecture_checks" and len(path) > 3}
    extensions = {"cross_validation"} if assignment == "a3_validation" else set()
    assert folders == {"hints", "judge", "near_miss", "notebook", "probe", "student", "visible"} | extensions


@pytest.fixture(scope="module")
def oldest_python():
    if os.environ.get("OLDEST_PYTHON"):
        return os.environ["OLDEST_PYTHON"]
    found = shutil.which("python3.9")
    if not found or subprocess.run([found, "-c", "import numpy, scipy, matplotlib"], capture_output=True).returncode:
        pytest.skip("needs Python 3.9 with NumPy, SciPy and matplotlib on PATH, or its path in OLDEST_PYTHON")
    return found


@pytest.mark.parametrize("assignment", one_then_all("a3_validation", ASSIGNMENTS))
def test_it_runs_on_the_oldest_python(released, tmp_path, oldest_python, assignment):
    folder, count = unzip(released, assignment, tmp_path), len(automatic_points(released, assignment))

    def printed(code, *args):
        command = [oldest_python, "-E", "-X", "utf8", "-c", code, *args]
        done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert printed(RUN_CELLS, f"{assignment}.ipynb").count(": unanswered") == count
    (tmp_path / "done.ipynb").write_text(json.dumps(notebook(released, assignment)))
    printed("import lecture_checks; lecture_checks.carry_over('../done.ipynb')")
    done = printed(RUN_CELLS, f"{assignment}-with-answers.ipynb")
    assert len(re.findall(r"(?m)^✓ \w+: ", done)) == count and "✗" not in done

    # Wrong answers take the paths that find hints.
    wrong = f"""
import lecture_checks, numpy
for name in lecture_checks.student.check.checks_for({assignment!r}):
    for answer in (lambda *args: numpy.ones(3), lambda *args: undefined, lambda *args: args[0]):
        globals()[name] = answer
        lecture_checks.check({assignment!r}, name, 1)
"""
    assert "✗" in printed(wrong)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_it_holds_no_solution_key_or_seed(released, assignment):
    with zipfile.ZipFile(released.release / f"{assignment}.zip") as handout:
        assert not [name for name in handout.namelist() if "questions" in name]
        text = "".join(handout.read(name).decode() for name in handout.namelist())
    assert not re.search(
        r"a seed for the tests|Model answer|Rubric|BEGIN SOLUTION|import lecture_lib|from lecture_lib", text
    )
    for cell in json.loads((released.source / assignment / f"{assignment}.ipynb").read_bytes())["cells"]:
        if role(cell).get("solution") and not role(cell)["grade"]:
            secret = "".join(cell["source"]).split("BEGIN SOLUTION")[1].split("### END SOLUTION")[0]
            assert not all(json.dumps(line.strip())[1:-1] in text for line in secret.splitlines()), secret


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_questions_weigh_the_same_and_three_quarters_is_automatic(released, assignment):
    points = {}
    for cell in json.loads((released.source / assignment / f"{assignment}.ipynb").read_bytes())["cells"]:
        if heading := re.match(r"## (\d\.\d)", "".join(cell["source"])):
            question = heading[1]
        if role(cell).get("grade"):
            points[question] = points.get(question, 0) + role(cell)["points"]
            assert not role(cell)["solution"] or "Rubric." in "".join(cell["source"])
    assert set(points.values()) == {10}
    assert sum(automatic_points(released, assignment).values()) >= 0.75 * sum(points.values())


def test_in_colab_the_set_up_cell_brings_the_files_in(released, tmp_path):
    (tmp_path / "mine.ipynb").write_text(json.dumps(notebook(released)))
    colab = f"""
import sys, types
upload = lambda: {{"a2_bases (1).zip": open({str(released.release / f"{A2}.zip")!r}, "rb").read()}}
sys.modules["google"] = sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=upload))
"""
    assert "leastSquaresBias: 8 of 8" in student_python(tmp_path, colab + RUN_CELLS, "mine.ipynb")


def test_a_corrected_handout_unzips_beside_the_old_one_and_takes_over_its_answers(course, tmp_path):
    old = unzip(course, A2, tmp_path) / f"{A2}.ipynb"
    work = notebook(course)
    work["cells"].insert(9, {"cell_type": "code", "metadata": {}, "source": "my_note = 1", "outputs": []})
    old.write_text(json.dumps(work))
    make_handout(course, A2)
    assert unzip(course, A2, tmp_path / "unchanged").name == A2

    master = course.source / A2 / f"{A2}.ipynb"
    master.write_text(master.read_text().replace("No line follows this curve.", "Corrected."))
    make_handout(course, A2)
    new = unzip(course, A2, tmp_path)
    student_python(new, f"import lecture_checks; lecture_checks.carry_over('../{A2}/{A2}.ipynb')")

    assert json.loads(old.read_text()) == work
    merged = (new / f"{A2}-with-answers.ipynb").read_text()
    assert "Corrected." in merged and "No line follows" not in merged and "my_note = 1" in merged
    assert "✗" not in (printed := student_python(new, RUN_CELLS, f"{A2}-with-answers.ipynb"))
    assert ": unanswered" not in printed


@pytest.mark.parametrize(("name", "message"), [(f"{A2}.ipynb.bak", "holds solutions"), ("Copy.ipynb", "two copies")])
def test_a_stray_copy_of_the_master_is_never_handed_out(course, name, message):
    before = (course.release / f"{A2}.zip").read_bytes()
    (course.source / A2 / name).write_bytes((course.source / A2 / f"{A2}.ipynb").read_bytes())
    with pytest.raises(CourseError, match=message):
        make_handout(course, A2)
    assert (course.release / f"{A2}.zip").read_bytes() == before and not (course.release / A2 / name).exists()
