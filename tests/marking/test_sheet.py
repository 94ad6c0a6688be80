"""One key marks several answers only if all that differs among them is on the screen."""

import re

import pytest
from playwright.sync_api import expect

from ..course.helpers import A2, confined, copy_of, grade, hand_in, lecture, notebook
from .helpers import press, served, stored

pytestmark = confined
REPORT = """model = leastSquaresBias(X, y)
a, b = meanSquaredError(model, X, y), meanSquaredError(model, Xtest, ytest)
print(f"{} error {{a:.1f}}, {} error {{b:.1f}}")
"""
RIGHT, PLOT = REPORT.format("training", "test"), 'plotFit(model, X, y, "With a bias")'
UNLABELLED = 'grid = np.linspace(X.min(), X.max(), 1000)[:, None]\nplt.plot(X, y, ".", grid, model.predict(grid));'
ANSWERS = {
    "model": RIGHT + PLOT,
    "commented": RIGHT + PLOT + "  # I <b>copied</b> this",
    "unlabelled": RIGHT + UNLABELLED,
    "swapped": REPORT.format("test", "training") + PLOT,
    "fails": "print(leastSquaresBias(X, y).predict(rows))",
    "fails_too": "print(rows)",
}
# The students whom a key would mark, and how many of the sheet's tiles are cut off.
SHOWN = """async () => {
  await waiting;
  const bottom = Math.min($("left").getBoundingClientRect().bottom, innerHeight);
  const cut = [...document.querySelectorAll(".tile")].filter((tile) => tile.getBoundingClientRect().bottom > bottom);
  return [place.group.map((answer) => answer.student).sort(), cut.length];
}"""


@pytest.fixture(scope="module")
def reports(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("sheet"))
    for student, code in ANSWERS.items():
        hand_in(course, student, notebook(course, report_bias=code, report_periodic="", table_degrees=""))
    grade(course)
    lecture(course, "mark", A2, "--share", "ann")
    return course


def open_shared(course, page):
    page.goto((course.root / "marking" / A2 / "ann.html").as_uri())
    expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")


def sheets(page):
    """Give full marks to each sheet of the first question, and return their students with the notes on them."""
    notes = {}
    while page.evaluate("place.question.cell") == "report_bias" and "Not marked" in page.inner_text("#verdict"):
        students, cut_off = page.evaluate(SHOWN)
        assert cut_off == 0
        notes[" ".join(students)] = page.inner_text("#notes")
        press(page, "f")
    return notes


def test_swapped_labels_and_errors_in_different_code_are_marked_apart(reports, page):
    open_shared(reports, page)
    notes = sheets(page)
    assert sorted(notes) == ["commented model unlabelled", "fails", "fails_too", "swapped"]
    assert "model answer's" in notes["commented model unlabelled"] and "model answer's" not in notes["swapped"]


def test_an_unlabelled_plot_and_a_comment_are_on_the_sheet_and_can_be_taken_out(reports, page, tmp_path):
    course = copy_of(reports, tmp_path)
    with served(course, page):
        expect(page.locator("#group")).to_contain_text("One key marks 3 submissions")
        expect(page.locator(".plot img")).to_have_count(2)
        expect(page.locator(".words")).to_contain_text("# I <b>copied</b> this")
        take_out = page.locator(".plot").get_by_label("Take out the answer with this")
        take_out.click()
        expect(page.locator("#group")).to_contain_text("One key marks 2 submissions")
        press(page, "u")
        take_out.click()
        press(page, "f")
        assert stored(course, page, "report_bias") == {"commented": 2, "model": 2}
        press(page, "1", "Enter", "d")
        scores = stored(course, page, "report_bias")
        assert scores["unlabelled"] == 1 and sorted(scores.values()) == [1, 1, 2, 2] and page.faults == []


def test_what_does_not_fit_in_a_smaller_window_is_left_for_the_next_key(reports, page):
    open_shared(reports, page)
    expect(page.locator(".plot img")).to_have_count(2)
    page.set_viewport_size({"width": 860, "height": 560})
    expect(page.locator("#group")).not_to_contain_text("3 submissions")
    assert sorted(" ".join(sheets(page)).split()) == sorted(ANSWERS)


def test_a_key_marks_one_answer_while_its_whole_notebook_hides_the_sheet(reports, page):
    open_shared(reports, page)
    press(page, "w")
    assert page.evaluate(SHOWN)[0] == ["commented"]
    press(page, "w")
    assert page.evaluate(SHOWN)[0] == ["commented", "model", "unlabelled"]


def test_a_group_forms_again_when_another_tabs_comment_has_reached_all_of_it(reports, page):
    open_shared(reports, page)
    heading, other = page.inner_text("#which"), page.context.new_page()
    open_shared(reports, other)
    # A browser hands one tab's records to another one by one.
    comment = "(at) => giveMark(place.question, [place.group[at]], { comment: 'Why?' })"
    other.evaluate(comment, 0)
    expect(page.locator("#group")).not_to_contain_text("3 submissions")
    other.evaluate(comment, 2)
    other.evaluate(comment, 1)
    expect(page.locator("#group")).to_contain_text("3 submissions")
    press(other, "c", *"More")
    other.close()
    expect(page.locator("#comment")).to_have_value(re.compile("More"))
    expect(page.locator("#group")).to_contain_text("3 submissions")
    expect(page.locator("#which")).to_have_text(heading)


def test_the_count_of_groups_holds_while_a_sheet_is_drawn(reports, page):
    open_shared(reports, page)
    drawing = "() => (openQuestion(place.question), [$('answer').ariaBusy, $('which').textContent])"
    assert page.evaluate(drawing) == ["true", "Answer 1 of 4"]
