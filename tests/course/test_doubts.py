"""What the grader cannot tell goes to a marker, with its cause. One made-up class holds every case."""

import base64
import json
import sys
import zipfile

import pytest

from lecture_course.commands._made_up import BIAS_LOST_IN_PREDICT
from lecture_course.grading.display.outputs import stream

from ..term.helpers import exported, give_full_manual_marks
from .helpers import (
    A2,
    auto_scores,
    cell,
    confined,
    copy_of,
    edit,
    grade,
    graded_text,
    hand_in,
    insert,
    lecture,
    mark_by_hand,
    notebook,
    own,
    repairs,
    result,
    run,
)

pytestmark = confined
BIAS, CHECK = "leastSquaresBias", "leastSquaresBias_check"
PICTURE = base64.b64encode(b"\x89PNG my working").decode()


def answer(above="", first="pass", prediction="np.c_[np.ones(len(new)), new] @ w"):
    return f"""{above}
def {BIAS}(X, y):
    {first}
    w = np.linalg.lstsq(np.c_[np.ones(len(X)), X], y[:, None], rcond=None)[0]
    return lambda new: {prediction}"""


def passed_at_home(work, score=8.0):
    shown = {"output_type": "execute_result", "data": {"text/plain": [str(score)]}, "metadata": {}}
    cell(work, CHECK).update(execution_count=5, outputs=[shown])
    return work


def was_run(work):
    cell(work, BIAS)["execution_count"] = 4
    return work


def cases(course):
    """By student: the notebook, and the cause of the doubt about its first check."""

    def with_answer(code):
        return notebook(course, **{BIAS: code, "report_bias": "print('done')"})

    other_numpy = answer(first="bias = float(np.ones((2, 2))[0])")
    later_syntax = answer(first="""print(f"{"a" + 1 +}")""")
    full_disk = answer(first="raise OSError(28, 'No space left on device')")
    slow = answer(first="while X.shape[1] == 3: pass")
    yield "other numpy", passed_at_home(with_answer(other_numpy)), "fails_only_here"
    yield "later syntax", was_run(with_answer(later_syntax)), "fails_only_here"
    yield "other values", passed_at_home(with_answer(BIAS_LOST_IN_PREDICT)), "differs_from_home"
    yield "imports inside", with_answer(answer(first="import absent_package")), "missing_package"
    yield "uses an import", with_answer(answer("import absent_package as ap", "ap.set_theme()")), "missing_package"
    yield "decorated", with_answer(answer("from absent_package import njit\n@njit")), "missing_package"
    yield "at one remove", with_answer(answer("import absent_package as a\nb = a.c", "b()")), "missing_package"
    yield "full disk", with_answer(full_disk), "machine"
    yield "one slow case", with_answer(slow), "time"
    yield "slow set-up", with_answer(answer("k = sum(iter(int, 1))", "k")), "time"
    yield "removed name", with_answer(answer(first="np.float_")), "removed_name"
    yield "removed import", with_answer(answer("from scipy.integrate import simps", "simps")), "removed_name"
    failed_at_home = with_answer(answer(first="np.absent"))
    cell(failed_at_home, BIAS)["outputs"] = [
        {"output_type": "error", "evalue": "module 'numpy' has no attribute 'absent'"}
    ]
    yield "absent at home too", failed_at_home, None
    yield "plainly wrong", with_answer(BIAS_LOST_IN_PREDICT), None
    yield "plainly raises", with_answer(other_numpy), None
    yield "wrong at home too", passed_at_home(with_answer(BIAS_LOST_IN_PREDICT), 0.0), None
    yield "a typo beside an import", with_answer(answer("import absent_package", "wieghts")), None
    yield "an idle import", with_answer(answer("import absent_package")), None
    yield "near the limit in each case", with_answer(answer(first="__import__('time').sleep(0.25)")), None


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("doubts"))
    edit(course.root / "lecture.toml", "cell_seconds = 15", "cell_seconds = 0.8")
    course.causes = {}
    for student, work, cause in cases(course):
        course.causes[student] = cause
        hand_in(course, student, work)

    blank = json.loads((course.release / A2 / f"{A2}.ipynb").read_bytes())
    hand_in(course, "pdf", blank)
    hand_in(course, "pdf", b"%PDF", name="written answers.pdf")
    hand_in(course, "script", blank)
    hand_in(course, "script", answer().encode(), name="final.py")
    helped = notebook(course, **{BIAS: f"from helper import {BIAS}"})
    hand_in(course, "folder", helped, name=f"work/{A2}.ipynb")
    hand_in(course, "folder", answer("import numpy as np").encode(), name="work/helper.py")
    hand_in(course, "folder", b"%PDF", name="report.pdf")
    shown = notebook(
        course,
        explain_basis="![](attachment:my%20working.png)",
        table_degrees="from IPython.display import HTML\nHTML('<table><tr><td>61.5</td></tr></table>')",
    )
    cell(shown, "explain_basis")["attachments"] = {"my%20working.png": {"image/png": PICTURE}}
    hand_in(course, "shown", shown)
    for student, keeps_metadata in [("typed in the question", True), ("typed, and stripped", False)]:
        typed = notebook(course, explain_basis="YOUR ANSWER HERE")
        question = cell(typed, "text-15")
        question["source"] = "".join(question["source"]) + "\n\nA cubic and a sine."
        question["metadata"] = question["metadata"] if keeps_metadata else {}
        hand_in(course, student, typed)
    asks = notebook(course, report_bias="degree = input('Degree? ')")
    cell(asks, "report_bias").update(execution_count=6, outputs=[stream("Degree? 3")])
    hand_in(course, "asks", asks)
    in_docstring = notebook(course, explain_degrees="YOUR ANSWER HERE", table_degrees='"""It overfits."""\npass')
    reloads = insert(in_docstring, "report_bias", own("X, y = X[:2], y[:2]"), cell(in_docstring, "data"))
    hand_in(course, "untidy", reloads)
    grown = "how did you find it? Say which rows you used for that, and why those are the right rows to use."
    edit(course.source / A2 / f"{A2}.ipynb", "how did you find it?", grown)
    course.said = run(course, "lecture", "grade", A2)
    return course


def stored(course, student):
    return (course.autograded / student / A2 / f"{A2}.ipynb").read_text()


def test_a_check_is_in_doubt_exactly_where_the_cause_may_not_be_the_students(graded):
    found = {
        student: {doubt["cell"]: doubt["failure"]["cause"] for doubt in result(graded, student)["doubts"]}.get(CHECK)
        for student in graded.causes
    }
    assert found == graded.causes


def test_one_slow_case_costs_that_case_alone_and_a_forged_pass_earns_nothing(graded):
    scores = {student: cells[CHECK] for student, cells in auto_scores(graded).items()}
    assert (scores["one slow case"], scores["near the limit in each case"], scores["other values"]) == (6.4, 8, 0)


def test_grade_and_the_report_name_the_student_the_cause_and_the_remedy(graded):
    report = (graded.root / "reports" / f"{A2}.html").read_text()
    for text in (graded.said, report):
        assert "4 import absent_package: install it and grade again" in text
        assert f"a marker must settle {CHECK}: it ran for more than 0.8 seconds" in text
    assert "decorated needs attention" in graded.said and "plainly wrong" not in graded.said
    assert "0 of 8" not in (graded.feedback / "decorated" / A2 / f"{A2}.html").read_text().split("<pre")[0]


def test_a_doubt_holds_the_mark_back_until_a_marker_settles_it(graded, tmp_path):
    course = copy_of(graded, tmp_path)
    rows = {row["id"]: row for row in exported(course)}
    columns = [f"{A2} {name}" for name in ("2.1", "2.2", "total", "status")]
    assert [rows["decorated"][name] for name in columns] == ["", "", "", "needs attention"]  # 2.2 is unmarked
    mark_by_hand(course, "decorated", CHECK, 7)
    give_full_manual_marks(course)
    rows = {row["id"]: row for row in exported(course)}
    assert [rows["decorated"][name] for name in columns] == ["9", "10", "29", "graded"]


def test_attached_files_pictures_tables_and_stray_text_reach_the_marker(graded):
    scores = auto_scores(graded)
    assert scores["pdf"]["explain_basis"] is None and "attached/written%20answers.pdf" in stored(graded, "pdf")
    assert (graded.autograded / "pdf" / A2 / "attached/written answers.pdf").read_bytes() == b"%PDF"
    assert "written answers.pdf" in (graded.root / "reports" / f"{A2}.html").read_text()
    assert "final.py holds another version" in graded.said
    assert scores["folder"][CHECK] == 8
    assert PICTURE in stored(graded, "shown") and "<td>61.5</td>" in graded_text(graded, "shown")
    for student in ("typed in the question", "typed, and stripped"):
        assert scores[student]["explain_basis"] is None and "A cubic and a sine." in stored(graded, student)


def test_a_cell_that_a_marker_reads_anyway_is_no_doubt_and_shows_its_cause_and_both_runs(graded):
    assert result(graded, "asks")["doubts"] == [] and auto_scores(graded)["asks"]["report_bias"] is None
    assert "nobody is there to type" in repairs(graded, "asks")
    assert "EOFError" in graded_text(graded, "asks") and "Degree? 3" in graded_text(graded, "asks")


def test_data_that_is_loaded_again_counts_and_a_docstring_is_quoted_above_the_blank(graded):
    untidy, tidy = (json.loads(stored(graded, student)) for student in ("untidy", "shown"))
    assert cell(untidy, "report_bias")["outputs"][0] == cell(tidy, "report_bias")["outputs"][0]
    above = untidy["cells"][untidy["cells"].index(cell(untidy, "explain_degrees")) - 1]
    assert "It overfits." in above["source"] and auto_scores(graded)["untidy"]["explain_degrees"] is None


def test_the_next_grade_retries_work_that_lacked_a_package(course, tmp_path, monkeypatch, capsys):
    (packages := tmp_path / "site-packages").mkdir()
    monkeypatch.syspath_prepend(packages)
    hand_in(course, "ann", notebook(course, **{BIAS: answer(first="import arrives_later")}))
    hand_in(course, "bob", notebook(course))
    grade(course)
    (packages / "arrives_later.py").touch()
    grade(course)
    assert "ran 1 of 2" in capsys.readouterr().out
    assert auto_scores(course)["ann"][CHECK] == 8 and not result(course, "ann")["doubts"]


def test_the_handout_states_the_limit_and_its_check_warns_near_it(course, tmp_path):
    edit(course.root / "lecture.toml", "cell_seconds = 15", "cell_seconds = 0.3")
    lecture(course, "release", A2, "--unproven")
    with zipfile.ZipFile(course.release / f"{A2}.zip") as handout:
        handout.extractall(tmp_path)
    folder = tmp_path / f"{A2}-v2"
    assert "may run for 0.3 seconds" in (folder / f"{A2}.ipynb").read_text()
    slow = answer("import time, numpy as np, lecture_checks", "time.sleep(0.15 * (X.shape[1] == 3))")
    said = run(folder, sys.executable, "-c", f"{slow}\nlecture_checks.check({A2!r}, {BIAS!r}, 8)")
    assert "8 of 8" in said and "The grader stops a case after 0.3" in said


@pytest.mark.parametrize(("failing", "doubts"), [("visible", 1), ("hidden", 0)])
def test_a_plain_test_that_passed_at_home_is_in_doubt_only_if_its_visible_part_fails(course, failing, doubts):
    path = course.source / A2 / f"{A2}.ipynb"
    master = json.loads(path.read_bytes())
    hidden = "### BEGIN HIDDEN TESTS\nassert polyBasis(x, 2).shape[1] == 3\n### END HIDDEN TESTS"
    cell(master, "polyBasis_check")["source"] = f"assert polyBasis(x, 1).shape[1] == 2\n{hidden}"
    path.write_text(json.dumps(master))
    lecture(course, "release", A2, "--unproven")
    width = {"visible": 3, "hidden": 2}[failing]
    work = notebook(course, polyBasis=f"polyBasis = lambda x, deg: np.ones((len(x), {width}))")
    cell(work, "polyBasis_check")["execution_count"] = 7
    hand_in(course, "ann", work)
    grade(course)
    assert auto_scores(course)["ann"]["polyBasis_check"] == 0 and len(result(course, "ann")["doubts"]) == doubts


def test_whoever_fails_a_check_that_the_master_fails_too_is_in_doubt(course):
    edit(course.source / A2 / f"{A2}.ipynb", "np.arange(deg + 1)", "np.arange(deg + 1) + 1e-3")
    hand_in(course, "right", notebook(course, polyBasis="polyBasis = lambda x, d: np.vander(x * 1.0, d + 1, True)"))
    hand_in(course, "as the master", notebook(course))
    grade(course)
    assert result(course, "right")["doubts"] == []
    assert {doubt["failure"]["cause"] for doubt in result(course, "as the master")["doubts"]} == {"master_fails"}


def test_a_backup_of_the_master_is_kept_from_the_students_code(course):
    (course.source / A2 / "old.bak").write_bytes((course.source / A2 / f"{A2}.ipynb").read_bytes())
    hand_in(course, "ann", notebook(course, report_bias="print(open('old.bak').read())"))
    grade(course)
    assert "FileNotFoundError" in graded_text(course, "ann") and "Model answer" not in stored(course, "ann")
