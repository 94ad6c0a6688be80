"""A quiz's printed versions and their keys."""

import re

import pytest
from bs4 import BeautifulSoup

from lecture_book.drills.questions import Choice, Derivation, Steps, Sum, worth
from lecture_course.quizzes.paper import PAGE_ROOM, write_paper
from lecture_course.quizzes.quiz import Item, Quiz

SUM = Sum("Find $w$ and $b$.", [1234.5678, -0.0], "SECRET sum", {worth(0.5, "SECRET sign"): [-1234.5678, 0]})
CHOICE = Choice("Pick.", "right", "SECRET choice", {"wrong": "SECRET no", worth(0.25, "nearly"): "SECRET near"})
DERIVATION = Derivation("Show it.", "SECRET proof", ["SECRET first", "SECRET second"])


def printed(folder, *questions, minutes=6, versions="A"):
    """Write a quiz of these questions, at 12 points each, and return its pages by name."""
    items = [Item("ridge.sample", minutes, 12, [question] * len(versions), []) for question in questions]
    write_paper(Quiz("midterm", "Midterm", 50, list(versions), items), folder, "Statistics <b>301")
    return {page.stem: BeautifulSoup(page.read_text("utf-8"), "html.parser") for page in folder.glob("*.html")}


def test_a_version_is_the_same_whatever_the_answers_are(tmp_path):
    other = Sum(SUM.prompt, [1, 2], "Another working.", {"Another slip.": [3, 4]})
    pages = printed(tmp_path, SUM, Steps("Setting.", [SUM, CHOICE, DERIVATION]))
    others = printed(tmp_path, other, Steps("Setting.", [other, CHOICE, Derivation(DERIVATION.prompt, "", ["One."])]))
    assert pages["version-A"] == others["version-A"] and "SECRET" not in str(pages["version-A"])
    assert len(pages["version-A"].select(".box")) == 4 and len(pages["version-A"].select(".tick")) == 3


def test_a_key_shares_the_points_among_steps_mistakes_and_rubric_lines(tmp_path):
    key = printed(tmp_path, Steps("Setting.", [SUM, CHOICE, DERIVATION]))["key-A"]
    rows = [[cell.text for cell in row.select("td")] for row in key.select("tr:has(td)")]
    points = {row[-2].removeprefix("SECRET "): row[-1] for row in rows}
    assert points == {"sign": "2", "no": "0", "near": "1", "first": "2", "second": "2"}
    assert key.select_one(".answer").text == "Answer: 1234.568, 0"
    assert all(part.working in key.text for part in (SUM, CHOICE, DERIVATION))


def test_each_key_names_the_letter_that_its_own_version_gives_the_right_option(tmp_path):
    pages, letters = printed(tmp_path, CHOICE, versions="ABCDEF"), set()
    for version in "ABCDEF":
        options = dict(zip("ABC", (option.text for option in pages[f"version-{version}"].select(".options li"))))
        letters.add(letter := pages[f"key-{version}"].select_one(".answer").text.removeprefix("Answer: ")[0])
        assert options[letter] == "right"
    assert len(letters) > 1


@pytest.mark.parametrize(
    "options",
    [
        ["Line 1", "Line 2", "Line 9", "Line 10"],
        ["Curve A", "Curve B", "It could be either"],
        ["1 fold", "5 folds", "10 folds", "None of these"],
        ["-2", "-0.5", "0", "3"],
    ],
)
def test_options_that_differ_only_in_a_number_or_a_letter_stand_in_order(options, tmp_path):
    choices = [Choice("Which?", right, "", {each: "" for each in options[::-1] if each != right}) for right in options]
    for page in printed(tmp_path, *choices, versions="AB").values():
        assert [option.text for option in page.select(".options li")] == options * len(options)


def test_a_step_that_many_questions_share_has_no_fixed_right_letter(tmp_path):
    key = printed(tmp_path, *(Steps(f"Setting {number}.", [CHOICE]) for number in range(12)))["key-A"]
    assert len({answer.text for answer in key.select(".answer")}) == 3


def test_room_grows_with_the_minutes_but_never_past_a_page(tmp_path):
    def room(minutes):
        style = printed(tmp_path, DERIVATION, minutes=minutes)["version-A"].select_one(".room")["style"]
        return int(re.search(r"\d+", style)[0])

    assert room(6) == 2 * room(3) and room(6) < room(90) < PAGE_ROOM


def test_text_and_code_stay_text(tmp_path):
    question = Derivation("Is a*b*c <i>x</i> `<u>` or $a<b$?", "", ["One."], code="if a <b> c:\n    pass")
    version = printed(tmp_path, question)["version-A"]
    assert "a*b*c <i>x</i> <u> or a<b?" in version.text and "Statistics <b>301" in version.text
    assert [line.text for line in version.select(".code li")] == question.code.splitlines()
    assert version.select_one(".prompt math")
