"""Hand marks, uploads and exports through a term's mishaps."""

import json
import shutil
from datetime import datetime

import pytest

from ..course.helpers import A2, cell, confined, edit, grade, hand_in, lecture, mark_by_hand, notebook, run, sql
from .helpers import exported, give_full_manual_marks, outcome, save, set_due, signed
from .systems import Upload, blackboard_download, blackboard_export, people, zipped

pytestmark = confined
EVERYONE = ANN, _, _, _, EVE, FAY = people(6)
NOTEBOOK, LATER = f"{A2}.ipynb", datetime(2027, 2, 1, 20)
BY_HAND = "report_bias", "table_degrees", "explain_degrees", "report_periodic", "explain_basis"


@pytest.fixture
def course(course):
    set_due(course)
    lecture(course, "roster", save(course, "class.csv", blackboard_export(EVERYONE)))
    return course


def collect_and_grade(course, *uploads):
    lecture(course, "collect", A2, save(course, "all.zip", zipped(blackboard_download(uploads))))
    grade(course)
    return outcome(course)


def page(course, person):
    return (course.feedback / person.number / A2 / f"{A2}.html").read_text()


def pending(course, person):
    query = """select b.name from grade g join base_cell b on b.id = g.cell_id join submitted_notebook n
        on n.id = g.notebook_id join submitted_assignment s on s.id = n.assignment_id
        where needs_manual_grade and student_id = ?"""
    return {name for (name,) in sql(course, query, person.number)}


def imported(course, *options):
    rows = exported(course, "--to", "blackboard", *options)
    return {row["Student ID"]: list(row.values())[-1] for row in rows if list(row.values())[-1]}


def test_hand_marks_follow_a_groups_unchanged_answers_and_reopen_where_a_plot_changed(course):
    work = json.loads(signed(course, names=f"{ANN.number} {EVE.number}"))
    periodic = cell(work, "leastSquaresPeriodic")
    right, periodic["source"] = periodic["source"], "def leastSquaresPeriodic(x, y):\n    return 1 / 0"
    cell(work, "report_periodic")["source"] = "plotFit(leastSquaresPeriodic(x, y), x, y)"
    collect_and_grade(course, Upload(ANN, NOTEBOOK, json.dumps(work).encode()))
    mark_by_hand(course, ANN.number, "report_periodic", 0, "Crashes")
    mark_by_hand(course, ANN.number, "explain_basis", 0.5, "Say how.")
    give_full_manual_marks(course)

    periodic["source"] = right
    marks = collect_and_grade(course, Upload(EVE, NOTEBOOK, json.dumps(work).encode(), LATER))
    assert marks[ANN.number] == marks[EVE.number] == ("28.5", "marking unfinished")
    assert pending(course, EVE) == {"report_periodic"} and "Say how." in page(course, ANN)
    assert "Crashes" not in page(course, ANN)

    mark_by_hand(course, EVE.number, "report_periodic", 1, "A good fit")
    periodic["source"] = right.replace(
        "frequency = 5", "frequency = 5.001"
    )  # the plotting cell prints nothing, and is unchanged
    collect_and_grade(course, Upload(EVE, NOTEBOOK, json.dumps(work).encode(), LATER.replace(hour=21)))
    assert pending(course, EVE) == {"report_periodic"}
    assert "On an earlier version of this answer:</i> <p>A good fit" in page(course, EVE)

    (course.root / "decisions.toml").write_text(f'[{A2}]\nattempts = {{ "{EVE.number}" = 1 }}')
    grade(course)
    assert outcome(course)[ANN.number] == ("29.5", "graded") and "earlier version" not in page(course, ANN)


@pytest.mark.parametrize("mishap", ["restored", "deleted"])
def test_a_gradebook_that_is_older_than_the_results_gives_no_mark_until_it_is_graded_again(course, mishap):
    older = course.gradebook.path.read_bytes()
    collect_and_grade(course, Upload(ANN, NOTEBOOK, signed(course)))
    if mishap == "restored":
        course.gradebook.path.write_bytes(older)
    else:
        course.gradebook.path.unlink()
    assert outcome(course)[ANN.number] == ("", "ungraded") and not list(course.feedback.rglob("*.html"))
    grade(course)
    assert outcome(course)[ANN.number] == ("24", "marking unfinished") and pending(course, ANN) == set(BY_HAND)


def test_only_final_marks_leave_and_the_report_keeps_up(course, capsys):
    collect_and_grade(course, *(Upload(person, NOTEBOOK, signed(course)) for person in (ANN, EVE, FAY)))
    for person in (EVE, FAY):
        for name in BY_HAND:
            mark_by_hand(course, person.number, name, 1)
    assert imported(course) == {EVE.number: "29", FAY.number: "29"}
    assert "unless you add --so-far (1): 000001" in capsys.readouterr().out
    assert "<td>29</td>" in (course.root / "reports" / f"{A2}.html").read_text()
    mark_by_hand(course, FAY.number, "report_bias", 1.75)
    sql(course, "update grade set extra_credit = 50 where manual_score = 1.75")
    assert imported(course, "--so-far") == {ANN.number: "24", EVE.number: "29"}
    assert "the marks add up to 79.75 of 30" in (course.root / "reports" / f"{A2}.html").read_text()


def test_the_latest_upload_counts_or_needs_attention(course):
    drafts = [Upload(person, NOTEBOOK, signed(course, "Blank")) for person in EVERYONE]
    final = signed(course)
    finals = [
        ("a2_bases.json", final),
        ("all.zip", zipped({"inner.zip": zipped({NOTEBOOK: final})})),
        ("a2_bases.py", b"def polyBasis(x, deg): ..."),
        ("all.zip", zipped({NOTEBOOK: final})[:-30]),
    ]
    finals = [Upload(person, name, content, LATER) for person, (name, content) in zip(EVERYONE, finals)]
    early_and_broken = Upload(EVE, "all.zip", b"PK", LATER.replace(hour=1))
    marks = list(collect_and_grade(course, *drafts, *finals, early_and_broken).values())
    assert marks == [("24", "marking unfinished")] * 2 + [("", "needs attention")] * 2 + [("0", "graded")] * 2
    (course.root / "decisions.toml").write_text(f'[{A2}]\nattempts = {{ "000003" = 1 }}')
    assert outcome(course)["000003"] == ("0", "graded")


def test_a_partner_by_name_shares_the_mark_and_a_stranger_gets_neither_mark_nor_notebook(course):
    by_name = signed(course, names=f"{ANN.first} {ANN.last}\n{EVE.first} {EVE.last}")
    marks = collect_and_grade(course, Upload(ANN, NOTEBOOK, by_name))
    assert marks[EVE.number] == ("24", "marking unfinished") and "your group" in page(course, EVE)
    mistyped = signed(course, names=f"{ANN.first} {ANN.last} {ANN.number}\n{EVE.first} {EVE.last} {FAY.number}")
    marks = collect_and_grade(course, Upload(ANN, NOTEBOOK, mistyped, LATER))
    assert marks[EVE.number] == marks[FAY.number] == ("", "needs attention")
    assert imported(course, "--so-far") == {ANN.number: "24"}
    assert [path.parts[-3] for path in course.feedback.rglob("*.html")] == [ANN.number]


def test_a_partner_is_found_once_a_limit_has_been_raised(course):
    edit(course.root / "lecture.toml", "disk_mb = 200", "disk_mb = 0.01")
    hand_in(course, ANN.number, signed(course, names=EVE.number))
    assert outcome(course)[EVE.number] == ("", "needs attention")
    edit(course.root / "lecture.toml", "disk_mb = 0.01", "disk_mb = 200")
    grade(course)
    assert outcome(course)[EVE.number] == ("24", "marking unfinished")


def test_a_corrupt_upload_stays_with_its_own_student_whatever_the_ids(released, tmp_path):
    course = type(released)(shutil.copytree(released.root, tmp_path / "short ids"))
    lecture(course, "roster", save(course, "ids.csv", "id\n1\n12\n13\n"))
    lecture(course, "collect", A2, save(course, "d.zip", zipped({"12/a.zip": b"PK", "13/a.ipynb": signed(course)})))
    lecture(course, "roster", save(course, "ids.csv", "id,name\n12,Made Up\n"))
    assert [status for _, status in outcome(course).values()] == ["missing", "needs attention", "ungraded"]


def test_an_ambiguous_timestamp_holds_the_mark_back_and_says_why(course, capsys):
    hand_in(course, ANN.number, notebook(course)).with_name("timestamp.txt").write_text("03.02.2027 10:00")
    grade(course)
    assert "'03.02.2027 10:00', which is ambiguous" in capsys.readouterr().out
    assert outcome(course)[ANN.number] == ("", "needs attention")


def test_one_early_submission_changes_nobodys_course_grade(course):
    collect_and_grade(course, *(Upload(person, NOTEBOOK, signed(course)) for person in (ANN, EVE, FAY)))
    give_full_manual_marks(course)
    hand_in(course, EVE.number, notebook(course, "a4_robust"), "a4_robust")
    assert [row["letter"] for row in exported(course)] == ["A", "F", "F", "F", "A", "A"]


def test_two_columns_of_one_name_are_refused(course):
    with (course.root / "lecture.toml").open("a") as file:
        file.write('\n[[category]]\nweight = 1\nitems = ["final"]\n')
    (course.root / "marks.csv").write_text("id,final,Final / 50\n1,80,20\n")
    hand_in(course, ANN.number, notebook(course))
    with pytest.raises(SystemExit, match="2 columns called final"):
        exported(course)


@pytest.mark.long
def test_the_formgrader_and_nbgraders_export_show_the_late_penalty(course):
    collect_and_grade(course, Upload(ANN, NOTEBOOK, signed(course), datetime(2027, 2, 2, 9)))
    press = f"from nbgrader.apps import NbGrader; app = NbGrader(); app.load_config_file(); from nbgrader.apps.api import *; assert NbGraderAPI(config=app.config).generate_feedback({A2!r}, {ANN.number!r})['success']"
    run(course, "python", "-c", press)
    assert "2.4 points off" in page(course, ANN)
    run(course, "nbgrader", "export")
    assert ",24.0,2.4" in (course.root / "grades.csv").read_text()
