"""An instructor's own assignment: `new`, `try`, and what `release` proves."""

import json
import re
import shutil
import zipfile

import pytest

from lecture_checks.notebook.cells import Cell
from lecture_course.assignment.leaks import leaking_line
from lecture_course.grading.release_checks import prove

from ..term.helpers import exported
from ..term.test_guides import blocks
from .helpers import cell, confined, edit, hand_in, lecture, mark_by_hand, notebook
from .test_stock_nbgrader import ONE_THEN_ALL

HW = "hw1"


@pytest.fixture
def master(course):
    lecture(course, "new", HW)
    return course.source / HW / f"{HW}.ipynb"


def stored(course):
    kept = [path for path in course.root.rglob("*") if path.is_file() and not {".cache", "reports"} & set(path.parts)]
    return {path: path.read_bytes() for path in kept}


def test_the_template_earns_all_and_trying_it_records_nothing(course, master, capsys):
    before = stored(course)
    lecture(course, "try", HW)
    assert "Automatic points: 6 of 6" in capsys.readouterr().out and stored(course) == before
    lecture(course, "release", HW)
    with zipfile.ZipFile(course.release / f"{HW}.zip") as handout:
        text = handout.read(f"{HW}/{HW}.ipynb").decode()
    assert "Choose hw1.zip" in text and "How this notebook works" in text and "Rubric" not in text


@pytest.mark.parametrize("name", ["hw 1", "../hw", "1st", "A2_bases", "linear"])
def test_a_name_that_cannot_be_is_refused(course, name):
    before = stored(course)
    with pytest.raises(SystemExit, match="letters, digits|exists already"):
        lecture(course, "new", name)
    assert stored(course) == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('bestConstant = \\"b\\"', 'bestConstant = \\"c\\"', "In the master, cell bestConstant_check: its check fails"),
        ("bestConstant = ...", 'bestConstant = \\"b\\"', "In the blank hand-out, cell bestConstant_check"),
        (
            "bestConstant = ...",
            "# Rubric.\\n# - 1: Says b\\nbestConstant = ...",
            "see '# Rubric.' in cell bestConstant",
        ),
        ("bestConstant = ...", "# Rubric: a point for b\\nbestConstant = ...", "would see '# Rubric: a"),
        ("import numpy as np\\n", "import numpy as np\\nimport lecture_lib\\n", "unpacked hand-out.*cell setup, line"),
    ],
)
def test_release_names_the_cell_and_releases_nothing(course, master, old, new, cause):
    edit(master, old, new)
    before = stored(course)
    with pytest.raises(SystemExit, match=cause):
        lecture(course, "release", HW)
    assert stored(course) == before


def test_a_flaw_in_one_assignment_is_named_and_stops_the_release_of_all(course, master):
    lecture(course, "new", "hw2")
    edit(course.source / "hw2/hw2.ipynb", 'bestConstant = \\"b\\"', 'bestConstant = \\"c\\"')
    for name in set(course.assignments()) - {HW, "hw2"}:
        shutil.rmtree(course.source / name)
    before = stored(course)
    with pytest.raises(SystemExit, match="because of hw2:\nIn the master, cell bestConstant_check"):
        lecture(course, "release")
    assert stored(course) == before


@pytest.mark.parametrize(
    ("line", "is_code", "leaks"),
    [
        ("**Model answer.** It is far.", False, True),
        ("    ### Begin Solution", True, True),
        ("### BEGIN HIDDEN TEST", True, True),
        ("# BEGIN HIDEN TESTS ###", True, True),
        ("=== BEGIN MARKSCHEME ===", False, True),
        ("# BEIGN SOLUTION", True, True),
        ("# Hidden tests", True, False),
        ("# Run hidden tests", True, False),
        ("# Find solution", True, False),
        ("## Second solution", False, False),
        ("## Your solution", False, False),
        ("## The solution", False, False),
        ("# BEGIN YOUR CODE", True, False),
        ("**Rubric.** In a task, it is meant to be seen.", False, False),
        ("Does your model answer this?", False, False),
    ],
)
def test_what_is_left_of_an_answer_is_found(line, is_code, leaks):
    assert leaking_line(Cell(f"above\n{line}\nbelow", is_code)) == (line.strip() if leaks else "")


def test_a_model_answers_picture_and_widgets_stay_behind_and_a_tasks_picture_goes(course, master):
    work = json.loads(master.read_bytes())
    for label, picture in [("explain_outlier", "U0VDUkVU"), ("task-3", "UFVCTElD")]:
        cell(work, label)["source"] = "".join(cell(work, label)["source"]) + "\n\n![](attachment:my%20plot.png)"
        cell(work, label)["attachments"] = {"my plot.png": {"image/png": picture}}
    work["metadata"]["widgets"] = {"state": "U0VDUkVU"}
    master.write_text(json.dumps(work))
    lecture(course, "release", HW, "--unproven")
    lecture(course, "gradescope", HW)
    texts = []
    for path in (course.release / f"{HW}.zip", course.root / f"gradescope/{HW}.zip"):
        with zipfile.ZipFile(path) as archive:
            texts += [archive.read(name).decode() for name in archive.namelist() if not name.endswith(".py")]
    assert "UFVCTElD" in "".join(texts) and not re.search("U0VDUkVU|Model answer", "".join(texts))


@confined
def test_a_hidden_test_that_needs_the_masters_own_helper_goes_to_a_marker(course, master, capsys):
    work = json.loads(master.read_bytes())
    answer = (
        "### BEGIN SOLUTION\nsquare = lambda r: r * r\nmeanSquaredError = lambda p, y: square(p - y)\n### END SOLUTION"
    )
    hidden = "### BEGIN HIDDEN TESTS\nassert meanSquaredError(3, 1) == square(2)\n### END HIDDEN TESTS"
    cell(work, "meanSquaredError")["source"], cell(work, "meanSquaredError_check")["source"] = answer, hidden
    edit(course.root / "questions" / f"{HW}.py", "@question()\ndef meanSquaredError", "def unused")
    master.write_text(json.dumps(work))
    lecture(course, "release", HW, "--unproven")
    for student, code in {"right": "lambda p, y: (p - y) ** 2", "typo": "lambda p, y: (p - why) ** 2"}.items():
        hand_in(course, student, notebook(course, HW, meanSquaredError=f"meanSquaredError = {code}"), HW)
    lecture(course, "grade", HW)
    assert re.findall(r"(\w+) needs attention: .* never mentions", capsys.readouterr().out) == ["right"]


def test_a_master_that_nbgrader_refuses_is_told_its_whole_cause(course, master):
    work = json.loads(master.read_bytes())
    cell(work, "meanSquaredError")["cell_type"] = "markdown"
    for part in ("outputs", "execution_count"):
        del cell(work, "meanSquaredError")[part]
    master.write_text(json.dumps(work))
    with pytest.raises(SystemExit, match="(?i)markdown"):
        lecture(course, "release", HW)


@pytest.mark.parametrize("assignment", ONE_THEN_ALL)
def test_a_shipped_assignment_is_proved(course, assignment):
    assert [proved.draft.master.name for proved in prove(course, [assignment])] == [assignment]


RULE_THAT_CAN_RAISE = """
def is_mean(outcome, wanted):
    return abs(wanted / float(outcome.value) - 1) < 1e-6


@question()
def meanSquaredError(rng):
    return [Case("two rows", Call([np.array([0.0, 2.0]), np.zeros(2)]), is_mean, {"wanted": 2})]
"""


@confined
def test_a_result_on_which_the_instructors_rule_raises_goes_to_a_marker(course, master, capsys):
    path = course.root / "questions" / f"{HW}.py"
    path.write_text(f"from lecture_checks.questions.kit import Case\n{path.read_text()}{RULE_THAT_CAN_RAISE}")
    lecture(course, "release", HW, "--unproven")
    for student, value in {"right": 2, "wrong": 4, "unjudged": 0}.items():
        hand_in(course, student, notebook(course, HW, meanSquaredError=f"meanSquaredError = lambda *_: {value}"), HW)
    lecture(course, "grade", HW)
    assert re.findall(r"(\w+) needs attention: .* own rule raised", capsys.readouterr().out) == ["unjudged"]


@confined
@pytest.mark.long
def test_the_manuals_homework_is_written_tried_released_graded_and_marked(course, master, capsys, tmp_path):
    *answers, check, questions = (text for language, text in blocks("questions.md")[:6] if language == "python")
    assert len(questions.splitlines()) < 40
    work, cells = json.loads(master.read_bytes()), []
    for name, answer in zip(["features", "logLoss", "classifier"], answers, strict=True):
        for like, label, source in [
            ("meanSquaredError", name, answer),
            ("meanSquaredError_check", f"{name}_check", check.replace("features", name)),
        ]:
            role = cell(work, like)["metadata"]["nbgrader"] | {"grade_id": label}
            cells.append(cell(work, like) | {"id": label, "source": source, "metadata": {"nbgrader": role}})
    first, last = (work["cells"].index(cell(work, name)) for name in ("meanSquaredError", "task-3"))
    work["cells"][first:last] = cells
    cell(work, "group")["id"] = "any-id"
    master.write_text(json.dumps(work))
    (course.root / "questions" / f"{HW}.py").write_text(questions)
    lecture(course, "release", HW)

    summed = notebook(course, HW, logLoss=answers[1].replace("np.mean", "np.sum"))
    (tmp_path / "wrong.ipynb").write_text(json.dumps(summed))
    lecture(course, "try", HW, tmp_path / "wrong.ipynb")
    assert "Divide by the number of rows" in capsys.readouterr().out and not course.handed_in(HW)

    (tmp_path / "class.csv").write_text("id,name\n101,Made Up\n102,Also Invented\n103,Not Real\n")
    lecture(course, "roster", tmp_path / "class.csv")
    pair = notebook(course, HW)
    cell(pair, "any-id")["source"] = "".join(cell(pair, "any-id")["source"]).replace("YOUR ANSWER HERE", "101\n102")
    hand_in(course, "101", pair, HW)
    hand_in(course, "103", summed, HW)
    lecture(course, "grade", HW)
    for student in ("101", "103"):
        mark_by_hand(course, student, "explain_outlier", 2)
    assert [(row[f"{HW} total"], row[f"{HW} status"]) for row in exported(course, HW)] == [
        ("14", "graded"),
        ("14", "graded"),
        ("10", "graded"),
    ]


ANY_SIGN = """
def is_near(outcome, wanted):
    return bool(abs(abs(outcome.value) - wanted) < 1e-6)


@question()
def meanSquaredError(rng):
    y = rng.normal(size=3)
    return [Case("three rows", Call([np.zeros(3), y]), is_near, {"wanted": np.mean(y**2)})]
"""


@pytest.mark.parametrize("command", ["release", pytest.param("try", marks=pytest.mark.long)])
def test_a_check_that_accepts_a_spoilt_result_is_refused_until_that_is_declared_right(course, master, command):
    path = course.root / "questions" / f"{HW}.py"
    path.write_text(f"from lecture_checks.questions.kit import Case\n{path.read_text()}{ANY_SIGN}")
    with pytest.raises(SystemExit, match=r'(?s)meanSquaredError still .* opposite sign.*also_right=\["sign"\]'):
        lecture(course, command, HW)
    path.write_text(path.read_text().replace("@question()", '@question(also_right=["sign"])'))
    lecture(course, command, HW)


@pytest.mark.long
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('bestConstant = \\"b\\"', 'bestConstant = \\"c\\"', "c is not the right choice"),
        (
            "return np.mean(",
            "import scipy.stats; scipy.stats.linregress([1, 2], [1, 3]); return np.mean(",
            "allow=.*scipy",
        ),
    ],
)
def test_try_says_why_the_master_loses_marks(course, master, old, new, cause):
    edit(master, old, new)
    with pytest.raises(SystemExit, match=cause) as refusal:
        lecture(course, "try", HW)
    assert "sklearn" not in str(refusal.value)
