"""How practice reads and judges what is typed, in a browser but without the rest of the book."""

import random
from fractions import Fraction

import numpy as np
import pytest

from lecture_book.drills import CHAPTERS, HERE, SCRIPTS, drills_of
from lecture_book.drills.questions import TOLERANCE, Sum, parts_of
from lecture_book.drills.section import HOW_TO_ANSWER, form

JUDGE_ALL = "cases => cases.map(([text, right, wrong, tolerance]) => drillMarking.judge(text, right, wrong, tolerance))"


@pytest.fixture(scope="module")
def practice(browser):
    page = browser.new_page()
    page.set_content(form(1, [Sum("Square 11/3.", 121 / 9, "", {"That is not squared.": 11 / 3})]))
    for script in SCRIPTS:
        page.add_script_tag(path=HERE / "static" / script)
    return page


def judge(practice, cases):
    """Return the judgement of each case, which is a text, the right answer, and any usual mistakes."""
    plain = [
        [text, np.ravel(right).tolist(), [np.ravel(value).tolist() for value in wrong], TOLERANCE]
        for text, right, *wrong in cases
    ]
    return practice.evaluate(JUDGE_ALL, plain)


@pytest.mark.parametrize(
    ("right", "texts"),
    [
        (
            7.5,
            ["75e-1", "0.75E+1", "7,5", "15/2", " 15 / 2 ", "+7.5", "7.500", "7 1/2", "7½", "w = 7.5", "7.5.", "７.５"],
        ),
        (-7.5, ["−7.5", "– 7,5", "-15/2", "15/-2", "-(15/2)", "-7 1/2", "−75e−1", "\N{NO-BREAK SPACE}-7.5\t"]),
        (0.5, [".5", "0,500", "½", "1,5/3"]),
        (0, ["0", "-0", "0.", "0,00"]),
        (0.125, ["0.12", "0.13"]),
        (1000, ["1 000", "1,000.0", "1e3"]),
        ([1.5, -2], ["1.5,-2", "1,5; -2", "1,5 -2", "1,5, -2", "[3/2 , −2]", "1 1/2, -2", "w_1 = 1.5, λ = -2"]),
        ([7, 5], ["7,5", "7 5", "7 ,5", "(7; 5)"]),
    ],
)
def test_a_number_is_read_as_people_type_it(practice, right, texts):
    replies = judge(practice, [(text, right) for text in texts])
    assert [text for text, reply in zip(texts, replies, strict=True) if reply["verdict"] != "right"] == []


@pytest.mark.parametrize(
    ("text", "right", "words"),
    [
        ("1,000", 1, "could mean 1 or 1000"),
        ("1,000", 1000, "could mean 1 or 1000"),
        ("2; 3,667", [2, 11 / 3], "could mean (2; 3.667) or (2; 3667)"),
        ("1,5,2", [1.5, 2], "semicolons"),
        ("7 5", 75, "one number"),
        ("  ", 0, "answer first"),
        *((text, 32, "numbers only") for text in ["3²", "0x20", "--32", "1/0", "1e999", "64/2/1", "31(1/1)", "()"]),
    ],
)
def test_a_text_with_no_single_reading_is_not_judged(practice, text, right, words):
    (reply,) = judge(practice, [(text, right)])
    assert reply["verdict"] == "" and words in reply["words"]


@pytest.mark.parametrize(
    ("text", "right", "words"),
    [
        ("7.49", 7.5, "close"),
        ("7.51", 7.5, "close"),
        ("3.01", 3, "close"),
        ("0.66", 2 / 3, "close"),
        ("13.47", 121 / 9, "If you rounded along the way"),
        ("13.69", 121 / 9, "If you rounded along the way"),
        ("-14", 14, "wrong sign"),
        ("-13.47", 121 / 9, "wrong sign"),
        ("5, 0", [-5, 0], "wrong sign is on 5."),
        ("364", 365, "Try again"),
        ("7.49, 9", [7.5, 2], "Try again"),
    ],
)
def test_a_wrong_answer_gets_the_advice_that_fits_it(practice, text, right, words):
    (reply,) = judge(practice, [(text, right)])
    assert reply["verdict"] == "wrong" and words in reply["words"]
    assert ("Round only" in reply["words"]) == (words == "close" or "rounded" in words)


def test_the_stated_rule_decides_on_both_sides_and_in_every_spelling(practice):
    assert "within 0.005 of the exact answer" in HOW_TO_ANSWER
    rng, cases, expected = random.Random(0), [], []
    for _ in range(300):
        exact = Fraction(rng.randint(-2000, 2000), rng.choice([1, 2, 3, 7, 8, 200]))
        for side in (-1, 1):
            thousandths = round(exact * 1000) + side * rng.randint(0, 11)
            decimal = f"{thousandths / 1000:+.4f}"
            text = rng.choice([decimal, decimal.replace(".", ","), f"{thousandths}e-3", f" {thousandths} / 1000"])
            cases.append((text.replace("-", rng.choice("-−")), float(exact)))
            expected.append("right" if abs(Fraction(thousandths, 1000) - exact) <= Fraction(5, 1000) else "wrong")
    assert [reply["verdict"] for reply in judge(practice, cases)] == expected


def test_every_answer_in_the_book_is_recognised_at_two_decimals(practice):
    variants = [variant for chapter in CHAPTERS for drill in drills_of(chapter) for variant in drill]
    questions = [part for variant in variants for part in parts_of(variant)]
    cases, expected = [], []
    for question in (question for question in questions if isinstance(question, Sum)):
        answers = [question.answer, *question.mistakes.values()]
        cases += [(", ".join(f"{value:.2f}" for value in np.ravel(typed)), *answers) for typed in answers]
        expected += [("right", None), *(("wrong", i) for i in range(len(question.mistakes)))]
    assert [(reply["verdict"], reply.get("mistake")) for reply in judge(practice, cases)] == expected


def test_the_form_shows_the_judgement(practice):
    for text, words in [("13,44", "Right"), ("3.67", "not squared"), ("13.47", "rounded along the way")]:
        practice.get_by_role("textbox").fill(text)
        practice.keyboard.press("Enter")
        assert words in practice.get_by_role("status").inner_text()
