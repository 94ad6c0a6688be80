"""Regrades from a student's view, on a made-up class from Canvas: a pair, a student alone, and one with no work."""

import random
import re
import subprocess
from contextlib import contextmanager
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from lecture_course import CourseError
from lecture_course.commands._classwork import prepare_classwork
from lecture_course.intake.students.lookup import look_up
from lecture_course.intake.students.roster import Roster, Student
from lecture_course.marks.regrades import Regrade
from lecture_course.pages.marking.student_view import store_regrade, student_page

from ..course.helpers import A2, confined, copy_of, edit, grade, hand_in, lecture
from ..term.helpers import exported, give_full_manual_marks, outcome, save, signed
from ..term.importers import Canvas
from ..term.systems import canvas_export, people, zipped
from .helpers import served

ZOE, PARTNER, ALONE, ABSENT = EVERYONE = [people(7)[at] for at in (0, 4, 5, 6)]
CHECK, SLIP = "leastSquaresBias_check", "Bias lost in predict"
WITHOUT_BIAS = 'expect("y = x", Call([np.c_[1.0:9], np.r_[1.0:9]], predict=np.c_[2.0:5]), np.r_[2.0:5])'
PAIR = f"{ZOE.number} {PARTNER.number}"


@pytest.fixture(scope="module")
def marked(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("regrades"))
    lecture(course, "roster", save(course, "export.csv", canvas_export(EVERYONE)))
    files = {
        f"group_2_9005_501_{A2}.ipynb": signed(course, SLIP, PAIR),
        f"upgmade_9006_502_{A2}.ipynb": signed(course, SLIP, ALONE.number),
    }
    lecture(course, "collect", A2, save(course, "download.zip", zipped(files)))
    grade(course)
    give_full_manual_marks(course)
    exported(course, "--to", "canvas")
    return course


@pytest.fixture
def course(marked, tmp_path):
    return copy_of(marked, tmp_path)


@contextmanager
def opened_on(course, page, student):
    command = ["lecture", "mark", A2, "--student", student]
    with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(re.search(r"http\S+", server.stdout.readline())[0])
            yield
        finally:
            server.terminate()
            server.communicate()


def change(page, cell, score, reason):
    form = page.locator(f"#score-{A2}-{cell}")
    form.get_by_label("Score").fill(score)
    form.get_by_label("Reason").fill(reason)
    form.get_by_label("Reason").press("Enter")
    return form


def feedback(course, person):
    return (course.feedback / person.number / A2 / f"{A2}.html").read_text()


def check_of(course, person):
    return next(mark for mark in prepare_classwork(course, A2).standings[person.number].marks if mark.cell == CHECK)


def request(course, score):
    mark = check_of(course, PARTNER)
    return Regrade(PARTNER.number, A2, CHECK, mark.answer, mark.hand.score, score, "The fit is right.")


@confined
def test_one_search_and_one_edit_reach_a_partners_feedback_and_the_import_file(course, page):
    with served(course, page):
        page.get_by_role("searchbox").fill("zoe made-up")
        page.keyboard.press("Enter")
        expect(page.locator("#total")).to_have_text("22 of 30, graded")
        reach = page.inner_text("#reach")
        assert ZOE.number in reach and PARTNER.number in reach and ALONE.number not in reach
        assert "def leastSquaresBias" in page.inner_text("#work") and "✗" in page.inner_text("#work")
        form = change(page, CHECK, "2,5", "The fit is <right>.")
        expect(form.get_by_role("status")).to_contain_text("Stored")
        expect(page.locator("#total")).to_have_text("24.5 of 30, graded")
        expect(page.locator(".change")).to_contain_text("The fit is")
        assert "The fit is" in feedback(course, ZOE) and "The fit is" in feedback(course, PARTNER)
        assert "The fit is" not in feedback(course, ALONE) and page.faults == []
    exported(course, "--to", "canvas")
    canvas = Canvas({}, {})
    canvas.import_marks(course.root / "out.csv")
    assert canvas.marks == {(9001, 71): "49", (9005, 71): "49", (9006, 71): "44"}


@confined
@pytest.mark.long
def test_a_refused_change_keeps_what_was_typed_and_a_regrade_can_be_taken_back(course, page):
    with opened_on(course, page, "u_6"):
        for score, reason, problem in [("1/2", "Why.", "from 0 to"), ("99", "Why.", "from 0 to"), ("1", " ", "reason")]:
            form = change(page, CHECK, score, reason)
            expect(form.get_by_role("alert")).to_contain_text(problem)
            expect(form.get_by_label("Score")).to_have_value(score)
        other = page.locator(f"#score-{A2}-explain_basis").get_by_label("Reason")
        other.fill("Half typed")
        change(page, CHECK, "1", "Why.")
        expect(page.locator("#total")).to_have_text("23 of 30, graded")
        form.get_by_label("Reason").fill("That was for somebody else.")
        form.get_by_role("button", name="Use the automatic score").click()
        expect(page.locator("#total")).to_have_text("22 of 30, graded")
        expect(other).to_have_value("Half typed")
    assert not check_of(course, ALONE).by_hand


@confined
@pytest.mark.long
def test_a_regrade_holds_until_the_answer_changes(course):
    first = request(course, 3)
    store_regrade(prepare_classwork(course, A2), first, "ann")
    with pytest.raises(CourseError, match="score has been changed"):
        store_regrade(prepare_classwork(course, A2), replace(first, score=1), "bo")

    cases = "linear_cases(rng, least_squares, case, notebook_rows=200)"
    edit(course.root / "questions" / f"{A2}.py", cases, f"[*{cases}, {WITHOUT_BIAS}]")
    lecture(course, "release", A2)
    hand_in(course, ZOE.number, signed(course, SLIP, PAIR))
    (course.root / "decisions.toml").write_text(f'[{A2}]\ngroups = [["{PARTNER.number}", "{ZOE.number}"]]')
    grade(course)
    assert check_of(course, ZOE).auto > 0  # the slip passes the new case
    assert outcome(course)[ZOE.number] == ("25", "graded")

    (course.root / "decisions.toml").write_text(f'[{A2}]\ngroups = [["{ZOE.number}", "{PARTNER.number}"]]')
    grade(course)
    assert outcome(course)[PARTNER.number] == ("25", "graded")

    hand_in(course, ZOE.number, signed(course, "Size baked in", PAIR))
    grade(course)
    assert check_of(course, ZOE).pending and outcome(course)[ZOE.number][1] == "marking unfinished"
    assert "This answer has changed since it was marked" in student_page(prepare_classwork(course, A2), "zoe", "")


@confined
@pytest.mark.long
def test_a_raise_that_a_mended_check_overtakes_is_reopened_for_that_reason(course):
    store_regrade(prepare_classwork(course, A2), request(course, 0.01), "ann")
    cases = "linear_cases(rng, least_squares, case, notebook_rows=200)"
    edit(course.root / "questions" / f"{A2}.py", cases, f"[*{cases}, {WITHOUT_BIAS}]")
    lecture(course, "release", A2)
    grade(course)
    view = student_page(prepare_classwork(course, A2), "zoe", "")
    assert check_of(course, ZOE).pending and "The check now gives" in view and "has changed" not in view


@confined
def test_an_overrides_reason_reaches_the_student_and_the_view_says_whom_a_change_misses(course):
    overrides = f'"{ZOE.number}" = {{ mark = 27, reason = "Agreed on appeal." }}, "{ALONE.number}" = 20'
    (course.root / "decisions.toml").write_text(f"[{A2}]\noverrides = {{ {overrides} }}")
    marks = outcome(course)
    assert [marks[one.number][0] for one in (ZOE, PARTNER, ALONE)] == ["27", "22", "20"]
    assert "Agreed on appeal." in feedback(course, ZOE) and "Agreed on appeal." not in feedback(course, PARTNER)
    classwork = prepare_classwork(course, A2)
    assert "No score here moves the mark of Madé-Üp, Zoë" in student_page(classwork, PARTNER.number, "")
    assert "There is no graded work" in student_page(classwork, ABSENT.number, "")
    assert "4 students match" in student_page(classwork, "made", "")
    assert "Nobody matches “&lt;b&gt;nobody”" in student_page(classwork, "<b>nobody", "")


ROSTER = Roster(
    {
        "0012": Student("Zoë O'Made-Up", {"username": "zup", "email": "z.up@example.org"}),
        "00123": Student("Søren Łmade"),
    }
)


@pytest.mark.parametrize(
    "text, found",
    [
        ("0012", ["0012"]),
        ("001", ["0012", "00123"]),
        (" OMADE zoe", ["0012"]),
        ("up, Zoë", ["0012"]),
        ("z.up@ex", ["0012"]),
        ("soren lmade", ["00123"]),
        ("zoe soren", []),
        ("?", []),
    ],
)
def test_a_search_takes_parts_of_names_and_keys_without_accents(text, found):
    assert look_up(ROSTER, text) == found


def test_any_three_or_more_characters_of_a_name_find_its_student():
    rng = random.Random(0)
    for student, details in [*ROSTER.students.items()] * 50:
        start = rng.randrange(len(details.name) - 2)
        assert student in look_up(ROSTER, details.name[start : start + rng.randint(3, 9)].upper())
