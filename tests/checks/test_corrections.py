"""A corrected hand-out, the Colab set-up and the last cell, each in a student's own Python."""

import json
import os
import tarfile
import zipfile
from pathlib import Path

import nbformat
import pytest

from lecture_course.assignment.handout import make_handout

from ..course.helpers import A2, cell, copy_of, insert, notebook, own
from ..course.test_stock_nbgrader import ASSIGNMENTS
from .test_handout import RUN_CELLS, student_python, unzip

CALL = f"import lecture_checks\nlecture_checks.carry_over('../{A2}/{A2}.ipynb')"
ANSWERS = {"explain_degrees": "My view of degrees.", "explain_basis": "My view of waves."}


def text(cell):
    return "".join(cell["source"])


def change(work, name, old, new):
    assert old in text(cell(work, name))
    cell(work, name)["source"] = text(cell(work, name)).replace(old, new)


def correct(course, changes):
    path = course.source / A2 / f"{A2}.ipynb"
    master = json.loads(path.read_bytes())
    changes(master)
    path.write_text(json.dumps(master))
    make_handout(course, A2)


def first_correction(master):
    change(master, "data", "skiprows=1)", "skiprows=1, ndmin=2)")
    change(master, "text-9", "No line follows this curve.", "Corrected.")
    change(master, "group", "One of you hands in for all.", "Each of you hands in.")
    change(master, "polyBasis", "def polyBasis(x, deg):", "def polyBasis(x, deg=1):")
    master["cells"] = [c for c in master["cells"] if c["id"] not in ("baseline", "text-12", "table_degrees")]


def second_correction(master):
    """A new question takes the place of an old one."""
    new = cell(master, "explain_degrees")
    new["id"] = new["metadata"]["nbgrader"]["grade_id"] = "explain_noise"


@pytest.fixture(scope="module")
def editions(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("corrected"))
    correct(course, first_correction)
    correct(course, second_correction)
    return course


@pytest.fixture
def work(released):
    return notebook(released, **ANSWERS)


@pytest.fixture
def folder(editions, tmp_path):
    return unzip(editions, A2, tmp_path)


def attempt(folder, code, *args):
    """What was printed, or the error."""
    guarded = f"try:\n    exec({code!r})\nexcept Exception as error:\n    print(type(error).__name__, error)"
    return student_python(folder, guarded, *args)


def carry(folder, work):
    (folder.parent / "old.ipynb").write_text(json.dumps(work))
    said = student_python(folder, "import lecture_checks; lecture_checks.carry_over('../old.ipynb')")
    merged = json.loads((folder / f"{A2}-with-answers.ipynb").read_bytes())
    nbformat.validate(merged)
    return said, merged


def all_of(merged, kind=None):
    return "\n".join(text(c) for c in merged["cells"] if kind in (None, c["cell_type"]))


def strip(work, keys):
    for each in work["cells"]:
        for key in keys:
            each["metadata"].pop(key, None)
        if "id" in keys:
            each.pop("id", None)
    return work


@pytest.mark.parametrize("lost", [[], ["id"], ["given_lines"], ["given_lines", "nbgrader"], ["given_lines", "nbgrader", "id"]], ids=str)  # fmt: skip
def test_nothing_of_the_students_is_lost_and_nothing_old_returns(folder, work, lost):
    cell(work, "group")["source"] = text(cell(json.loads((folder / f"{A2}.ipynb").read_bytes()), "group"))
    change(work, "group", "Each of you hands in.", "One of you hands in for all.")
    change(work, "group", "YOUR ANSWER HERE", "Made Up 123")
    insert(work, "text-9", own("mine = 1"), own(CALL), own("A note of mine.", "markdown"))
    table = text(cell(work, "table_degrees"))
    said, merged = carry(folder, strip(work, lost))

    everything = all_of(merged)
    for old in ("skiprows=1)", "No line follows", "One of you hands", "def leastSquares(", "In a few sentences"):
        assert old not in everything
    assert "carry_over" not in everything and "mine = 1" in all_of(merged, "code") and "A note of mine." in everything
    assert text(cell(merged, "group")).endswith("Each of you hands in. Double-click to edit.\n\nMade Up 123")
    assert text(cell(merged, "explain_basis")) == "My view of waves."
    assert text(cell(merged, "explain_noise")) == "YOUR ANSWER HERE"
    assert "withdrawn:**\n\nMy view of degrees." in everything and f"withdrawn.\n{table}" in everything
    assert "np.arange(deg + 1)" in text(cell(merged, "polyBasis")) and "deg=1" in all_of(merged, "markdown")
    assert "given part of polyBasis has changed" in said and "carried over: group, leastSquaresBias," in said
    assert "given part of leastSquares" not in said


@pytest.mark.parametrize("lost", [[], ["given_lines", "nbgrader", "id"]], ids=str)
def test_edits_to_corrected_and_withdrawn_cells_are_kept_and_undo_nothing(folder, work, lost):
    change(work, "data", "    return table", "    print('loading')\n    return table")
    change(work, "data", "def meanSquaredError", "extra = 5\n\n\ndef meanSquaredError")
    change(work, "baseline", "model = leastSquares(X, y)", "tried = 2\nmodel = leastSquares(X, y)")
    change(work, "text-9", "\n\nWrite", " Ask about this.\n\nWrite")
    insert(work, "text-9", own("def load(name):\n    return 'my copy'\n\nkept = 3"))
    said, merged = carry(folder, strip(work, lost))
    code, prose = all_of(merged, "code"), all_of(merged, "markdown")
    assert code.count("def load(") == 1 and "ndmin=2" in code and "def leastSquares(" not in code
    assert "extra = 5" in code and "tried = 2" in code and "kept = 3" in code
    assert "print('loading')" in prose and "my copy" in prose and "could undo a correction" in said
    assert "Ask about this." in prose and "No line follows" not in prose


def test_an_edit_to_an_uncorrected_cell_stays_in_its_place(folder, work):
    change(work, "setup", "import numpy as np", "import numpy as np\nimport math")
    assert "import math" in text(cell(carry(folder, work)[1], "setup"))


@pytest.mark.parametrize("release", ["format_1", "format_2"])
def test_an_earlier_releases_handout_is_carried_over(course, tmp_path, release):
    with tarfile.open(Path(__file__).parents[1] / f"frozen/{release}.tar.xz") as frozen:
        (course.release / f"{A2}.zip").write_bytes(frozen.extractfile(f"course/release/{A2}.zip").read())
    work = json.loads((unzip(course, A2, tmp_path / "first") / f"{A2}.ipynb").read_bytes())
    change(work, "polyBasis", "raise NotImplementedError()", "return 'mine'")
    correct(course, first_correction)
    folder = unzip(course, A2, tmp_path)
    said, merged = carry(folder, work)
    blank = json.loads((folder / f"{A2}.ipynb").read_bytes())
    new = [text(c) for c in merged["cells"] if text(c) not in map(text, blank["cells"])]
    assert len(new) == 2 and "deg=1" in new[0] and "return 'mine'" in new[1]
    assert "carried over: polyBasis." in said


def test_a_second_run_overwrites_nothing(folder, work):
    carry(folder, work)
    (folder / f"{A2}-with-answers.ipynb").rename(folder.parent / "first.ipynb")
    (folder / f"{A2}-with-answers.ipynb").write_text("more work")
    said = student_python(folder, "import lecture_checks; lecture_checks.carry_over('../first.ipynb')")
    assert (folder / f"{A2}-with-answers.ipynb").read_text() == "more work" and "with-answers-2.ipynb" in said
    again = json.loads((folder / f"{A2}-with-answers-2.ipynb").read_bytes())
    assert all_of(again).count("My view of degrees.") == 1


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("other.ipynb", "is a notebook of a4_robust"),
        ("unrelated.ipynb", "has none of the questions"),
        (f"{A2}.ipynb", "has no work of yours"),
        ("old blank.ipynb", "has no work of yours"),
        ("missing.ipynb", "There is no file"),
        ("lecture_checks", "There is no file"),
        ("train.csv", "cannot be read as a notebook"),
        ("list.ipynb", "cannot be read as a notebook"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(released, folder, name, message):
    blank = json.loads((folder / f"{A2}.ipynb").read_bytes())
    (folder / f"{A2}.ipynb").write_text(json.dumps(insert(blank, "text-6", own(CALL))))
    (folder / "old blank.ipynb").write_bytes((released.release / A2 / f"{A2}.ipynb").read_bytes())
    (folder / "other.ipynb").write_text(json.dumps(notebook(released, "a4_robust")))
    (folder / "unrelated.ipynb").write_text(json.dumps({"cells": [own("x = 1"), own("")]}))
    (folder / "list.ipynb").write_text("[]")
    assert message in attempt(folder, f"import lecture_checks; lecture_checks.carry_over({name!r})")
    assert not list(folder.glob("*with-answers*"))


def in_colab(course, folder, uploads, then=""):
    """Run the set-up cell. Colab's `files.upload` returns each file's content by its name, and {} if cancelled."""
    colab = f"""
import sys, types
chosen = {{name: open(name, "rb").read() for name in {list(map(str, uploads))!r}}}
sys.modules["google"] = sys.modules["google.colab"] = types.SimpleNamespace(files=types.SimpleNamespace(upload=chosen.copy))
"""
    setup = text(cell(json.loads((course.release / A2 / f"{A2}.ipynb").read_bytes()), "setup"))
    return attempt(folder, f"{colab}\n{setup}\n{then}")


@pytest.mark.parametrize("top", ["", f"{A2}/", f"Downloads/my {A2}/"])
def test_colab_takes_a_rezipped_handout_and_overwrites_no_notebook(editions, work, tmp_path, top):
    with zipfile.ZipFile(editions.release / f"{A2}.zip") as handout, zipfile.ZipFile(tmp_path / "re.zip", "w") as again:
        again.writestr(f"__MACOSX/{top}lecture_checks/visible/._{A2}.json", "")
        again.writestr(f"{top}lecture_checks/", "")
        for name in handout.namelist():
            again.writestr(top + name.partition("/")[2], handout.read(name))
    (tmp_path / f"{A2}.ipynb").write_text(json.dumps(work))
    then = f"lecture_checks.carry_over('{A2}.ipynb'); lecture_checks.summary('{A2}')"
    said = in_colab(editions, tmp_path, [tmp_path / f"{A2}.ipynb", tmp_path / "re.zip"], then)
    assert json.loads((tmp_path / f"{A2}.ipynb").read_bytes()) == work and (tmp_path / "train.csv").exists()
    merged = (tmp_path / f"{A2}-with-answers.ipynb").read_text()
    assert "My view of waves." in merged and "Corrected." in merged
    assert "Upload notebook" in said and "cannot tell" in said and "Still blank" not in said


@pytest.mark.parametrize("uploads", [[], ["a4_robust.zip"], [f"{A2}/{A2}.ipynb"]], ids=str)
def test_colab_asks_again_after_a_wrong_or_cancelled_upload(released, tmp_path, uploads):
    said = in_colab(released, tmp_path, [released.release / name for name in uploads])
    assert f"Run this cell again, and choose {A2}.zip" in said and not list(tmp_path.iterdir())


def test_every_assignment_has_the_same_colab_set_up(released):
    versions = set()
    for name in ASSIGNMENTS:
        setup = text(cell(notebook(released, name), "setup")).replace(name, "NAME")
        versions.add(setup[: setup.index("\n\n", setup.index("raise"))])
    assert len(versions) == 1


@pytest.fixture
def last_cell(released, work, tmp_path):
    """What the last cell says after a run of the finished work, when the folder holds the given notebooks."""
    folder = unzip(released, A2, tmp_path)
    (folder / f"{A2}.ipynb").unlink()
    for name in ("group", "help"):
        cell(work, name)["source"] = "Made Up 123"
    (tmp_path / "open.ipynb").write_text(json.dumps(work))

    def said(age=0, runs="../open.ipynb", **saved):
        for name, content in saved.items():
            path = folder / f"{name}.ipynb"
            path.write_text(json.dumps(content))
            os.utime(path, (path.stat().st_mtime - age,) * 2)
        return student_python(folder, RUN_CELLS, runs).rpartition("\n\n")[2]

    return said


def test_the_last_cell_finds_untouched_emptied_and_deleted_answers(last_cell, work):
    assert "Still blank in mine.ipynb as last saved: nothing." in last_cell(mine=work, spoilt=[])
    cell(work, "polyBasis")["source"] = "def polyBasis(x, deg):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    cell(work, "explain_degrees")["source"] = ""
    work["cells"].remove(cell(work, "explain_basis"))
    assert "saved: code in 2.2, a written answer in 2.2, a written answer in 2.3." in last_cell(mine=work)


def test_the_last_cell_says_when_it_cannot_tell(last_cell, work, released):
    for said in (last_cell(), last_cell(age=3600, mine=work)):
        assert "cannot tell" in said and "Still blank" not in said
    blank = released.release / A2 / f"{A2}.ipynb"
    said = last_cell(runs=str(blank), mine=work)
    assert "cannot tell" in said and "nothing" not in said
    said = last_cell(mine=work, blank=json.loads(blank.read_bytes()))
    assert "cannot tell which one" in said and "mine.ipynb as last saved: nothing" in said
    assert "blank.ipynb as last saved: names" in said


def test_a_withdrawn_function_that_the_student_calls_is_named(folder, work):
    insert(work, "text-9", own("# my try\nleastSquares(X, y)\nif True:\n    lecture_checks.carry_over('x')\n# a note"))
    said, merged = carry(folder, work)
    assert "no longer defines leastSquares," in said
    assert "# my try\nleastSquares(X, y)\n# a note" in map(text, merged["cells"])


def test_run_in_the_old_folder_it_writes_nothing(released, work, tmp_path):
    folder = unzip(released, A2, tmp_path)
    (folder / f"{A2}.ipynb").write_text(json.dumps(work))
    assert "Is this your old folder?" in attempt(folder, CALL)
    assert not list(folder.glob("*with-answers*"))


def test_the_students_own_files_come_along_and_the_last_cell_asks_for_them(released, folder, work, tmp_path):
    old = unzip(released, A2, tmp_path)
    mine = {"helpers.py": "from more import x", "more.py": "x = 1", "my sketch.png": "picture", "notes.txt": "unused"}
    for name, content in mine.items():
        (old / name).write_text(content)
    insert(work, "text-9", own("import os, helpers as h"), own("![](my%20sketch.png)", "markdown"))
    (old / f"{A2}.ipynb").write_text(json.dumps(work))
    said = student_python(folder, f"{CALL}\nlecture_checks.summary({A2!r})")
    assert [name for name in mine if (folder / name).exists()] == ["helpers.py", "more.py", "my sketch.png"]
    assert "Hand in these too: helpers.py, more.py, my sketch.png." in said
    assert "notes.txt was left in your old folder" in said and "train.csv" not in said
