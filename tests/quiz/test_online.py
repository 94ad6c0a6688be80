"""The Canvas and Moodle files, as readers that others wrote see them: Pyslet for QTI, and moodle-xml-parser."""

import base64
import html
import io
import itertools
import re
import time
import zipfile
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from moodle_xml_parser.parser import parse_file
from pyslet.qtiv1.xml import QTIDocument

from lecture_book.drills import CHAPTERS, bank_of
from lecture_book.drills.questions import Choice, Derivation, Figure, Steps, Sum, worth
from lecture_course import CourseError
from lecture_course.quizzes.canvas import spellings, write_canvas
from lecture_course.quizzes.moodle import write_moodle
from lecture_course.quizzes.online import lettered_options, numbers
from lecture_course.quizzes.quiz import Item, Quiz

pytestmark = pytest.mark.filterwarnings("ignore:pyslet:DeprecationWarning")

AWKWARD = r"`x<y` <b>a & b</b> ~ #1 {1:NM:=2} ]]> $\{\frac{1}{2}\} < 1$ \ "[:-1]
AS_READ = r"x<y <b>a & b</b> ~ #1 {1:NM:=2} ]]> \(\{\frac{1}{2}\} < 1\) \ "[:-1]
ONE = Sum("Find $w$.", 1 / 3, "Divide.", {"Upside down.": 3, worth(0.5, "A sign."): -1 / 3})
PAIR = Sum("Find both.", [2, -0.125], "Solve.", {worth(0.75, "Halve the second."): [2, -0.25], AWKWARD: [4, 1]})
CHOICE = Choice(AWKWARD, "Line 2", "Look.", {"Line 1": "It is fine.", worth(0.5, "Both"): "One is."}, code="a<b\n  c")
PROOF = Derivation("Show it.", "Like so.", ["Secret line $x$.", "Another secret."])
DRAWN = Sum("Read it off.", 2, "See.", {}, figure=Figure(lambda ax: ax.plot([0, 2]), 'A "line" to 2.'))
QUESTIONS = {
    "one": [ONE, DRAWN],
    "pair": [PAIR],
    "choice": [CHOICE],
    "steps": [Steps("A setting.", [ONE, PAIR, CHOICE])],
    "proof": [PROOF],
    "mixed": [Steps("Another setting.", [CHOICE, PROOF])],
}


def quiz_of(questions):
    return Quiz("mid", "Mid <term> & more", 50, [], [Item(name, 3, 3, [], each) for name, each in questions.items()])


def write(quiz, folder):
    write_canvas(quiz, folder / "canvas.zip")
    write_moodle(quiz, folder / "moodle.xml")
    return folder


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write(quiz_of(QUESTIONS), tmp_path_factory.mktemp("online"))


def qti(folder):
    with zipfile.ZipFile(folder / "canvas.zip") as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        return package.read(manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href"))


def canvas(folder, name):
    return ElementTree.fromstring(qti(folder)).find(f".//{{*}}item[@title='{name}, variant 1']")


def moodle(folder, name, variant=1):
    questions = ElementTree.parse(folder / "moodle.xml").getroot()
    return next(q for q in questions if q.findtext("name/text", "").endswith(f"{name}, variant {variant}"))


def read(markup):
    return BeautifulSoup(markup, "html.parser").get_text()


def groups_by_pyslet(folder):
    document = QTIDocument()
    document.read(src=io.BytesIO(qti(folder).replace(b' xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2"', b"")))
    [root] = document.root.Assessment.SectionMixin
    return {group.title: group.SectionItemMixin for group in root.SectionItemMixin}


def gaps_by_parser(folder):
    clozes = parse_file(folder / "moodle.xml")["cloze"]
    # It takes any pair of braces for a gap, even one written as entities.
    return {q.name: [gap for gap in q.gaps if gap.sub_type in ("NUMERICAL", "MCVS")] for q in clozes}


def test_an_outside_reader_finds_each_variant_in_its_canvas_group(folder):
    groups = groups_by_pyslet(folder)
    assert {name: len(items) for name, items in groups.items()} == {name: len(q) for name, q in QUESTIONS.items()}
    assert all(item.Presentation and item.ResProcessing and item.ItemFeedback for g in groups.values() for item in g)
    document = ElementTree.fromstring(qti(folder))
    assert [each.text for each in document.findall(".//{*}selection_number")] == ["1"] * 6
    assert [each.text for each in document.findall(".//{*}points_per_item")] == ["3"] * 6


def test_an_outside_reader_finds_moodles_options_gaps_and_credits(folder):
    [choice] = parse_file(folder / "moodle.xml")["multichoice"]
    assert [(o.answer, o.score_fraction, o.feedback) for o in choice.options] == [
        ("Line 2", 100, ""),
        ("Line 1", 0, "It is fine."),
        ("Both", 50, "One is."),
    ]
    gaps = gaps_by_parser(folder)["04 steps, variant 1"]
    assert [(gap.sub_grade, [(read(o.answer), o.score) for o in gap.options]) for gap in gaps] == [
        (2, [("0.333333333:0.005", 100), ("3:0.005", 25), ("-0.333333333:0.005", 50)]),
        (1, [("2:0.005", 100), ("4:0.005", 25)]),
        (1, [("-0.125:0.005", 100), ("-0.25:0.005", 50), ("1:0.005", 25)]),
        (2, [("Line 2", 100), ("Line 1", 0), ("Both", 50)]),
    ]


@pytest.mark.long
def test_outside_readers_accept_the_whole_bank(tmp_path):
    drills = [drill for chapter in CHAPTERS for drill in bank_of(chapter)]
    bank = {drill.id: list(itertools.islice(drill.reserved("seed"), 1)) or [drill[0]] for drill in drills}
    write(quiz_of(bank), tmp_path)
    assert list(groups_by_pyslet(tmp_path)) == list(bank)
    gaps = gaps_by_parser(tmp_path)
    assert len(gaps) == (tmp_path / "moodle.xml").read_text("utf-8").count('type="cloze"')
    assert all(each and all(gap.options[0].score == 100 for gap in each) for each in gaps.values())


def test_moodle_has_a_category_for_each_question_that_names_its_points(folder):
    categories = [each.text for each in ElementTree.parse(folder / "moodle.xml").findall("question/category/text")]
    assert categories == [f"$course$/top/mid/0{n} {name} (3 points)" for n, name in enumerate(QUESTIONS, 1)]


def test_moodle_gives_a_usual_mistake_its_credit_and_feedback(folder):
    answers = moodle(folder, "one").findall("answer")
    assert [(a.findtext("text"), a.get("fraction"), a.findtext("feedback/text")) for a in answers] == [
        ("0.333333333", "100", ""),
        ("3", "25", "Upside down."),
        ("-0.333333333", "50", "A sign."),
    ]
    assert {answer.findtext("tolerance") for answer in answers} == {"0.005"}


def test_canvas_lists_only_the_right_number_since_it_takes_every_listed_one_for_right(folder):
    item = canvas(folder, "one")
    limits = [[each.text for each in item.findall(f".//{{*}}{tag}")] for tag in ("varequal", "vargte", "varlte")]
    assert limits == [["0.333333333"], ["0.328333333"], ["0.338333333"]]
    comment = read(item.findtext("{*}itemfeedback[@ident='general_incorrect_fb']//{*}mattext"))
    assert r"For \(3\): Upside down." in comment and r"For \(-0.333\): A sign." in comment


def test_canvas_has_a_blank_for_each_number_and_letter(folder):
    item = canvas(folder, "steps")
    text = read(item.findtext("{*}presentation/{*}material/{*}mattext"))
    blanks = [[each.text for each in blank.findall(".//{*}mattext")] for blank in item.findall(".//{*}response_lid")]
    assert re.findall(r"\[(blank\d)\]", text) == [blank[0] for blank in blanks]
    assert [blank[1] for blank in blanks[:3]] == ["0.33", "2.00", "-0.13"]
    assert {"1/3", ".33", "0,33", "0.3333"} <= set(blanks[0]) and "2" in blanks[1] and "-0.12" in blanks[2]
    assert f"({blanks[3][1]}) Line 2" in text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.fractions(-1000, 1000, max_denominator=400))
def test_a_blank_takes_every_right_answer_of_two_decimals_and_no_wrong_one(exact):
    texts = spellings(numbers(float(exact))[0])
    assert all(abs(Fraction(text.replace(",", ".")) - exact) <= Fraction(1, 200) for text in texts)
    for hundredths in range(int(exact * 100) - 2, int(exact * 100) + 3):
        is_right = abs(Fraction(hundredths, 100) - exact) <= Fraction(1, 200)
        assert (str(Decimal(hundredths).scaleb(-2)) in texts) == is_right


def test_text_stays_text_and_code_is_numbered(folder):
    for markup in [
        canvas(folder, "choice").findtext("{*}presentation/{*}material/{*}mattext"),
        moodle(folder, "choice").findtext("questiontext/text"),
    ]:
        assert read(markup) == AS_READ + " 1  a<b\n 2    c"


def test_no_text_can_open_or_end_one_of_moodles_gaps(folder):
    assert moodle(folder, "steps").findtext("questiontext/text").count("{") == 4
    first, _ = re.findall(r"\{(.*?)(?<!\\)\}", moodle(folder, "pair").findtext("questiontext/text"))
    _, wrong = first.split("~")
    assert read(html.unescape(wrong.partition("#")[2])) == AS_READ


def test_a_rubric_reaches_only_the_marker(folder):
    assert b"ecret" not in qti(folder)
    assert read((folder / "canvas-rubrics.html").read_text("utf-8")).count("points: Another secret.") == 2
    for name, points in [("proof", 1.5), ("mixed", 0.75)]:
        essay = moodle(folder, name)
        assert essay.get("type") == "essay" and f"{points} points: Another secret." in essay.findtext("graderinfo/text")
        essay.remove(essay.find("graderinfo"))
        assert b"ecret" not in ElementTree.tostring(essay)


def test_a_figure_travels_with_its_question(folder):
    text = moodle(folder, "one", 2).find("questiontext")
    image, file = BeautifulSoup(text.findtext("text"), "html.parser").img, text.find("file")
    assert (image["src"], image["alt"]) == (f"@@PLUGINFILE@@/{file.get('name')}", 'A "line" to 2.')
    with zipfile.ZipFile(folder / "canvas.zip") as package:
        name = f"figures/{file.get('name')}"
        assert package.read(name) == base64.b64decode(file.text) == DRAWN.figure.png()
        assert name.encode() in package.read("imsmanifest.xml") and name.encode() in qti(folder)


def test_a_later_run_writes_the_same_bytes(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(time, "time", lambda: 2e9)
    write(quiz_of(QUESTIONS), tmp_path)
    assert all((tmp_path / file.name).read_bytes() == file.read_bytes() for file in folder.iterdir())


@pytest.mark.parametrize("writer", [write_canvas, write_moodle])
def test_a_backslash_that_became_a_control_character_is_named(writer, tmp_path):
    with pytest.raises(CourseError, match=r"control character.*x0crac12"):
        writer(quiz_of({"slip": [Sum("Find $\frac12$.", 0.5, "Halve.", {})]}), tmp_path / "file")
    assert not list(tmp_path.iterdir())


def test_a_step_whose_prompt_never_changes_has_its_right_option_at_various_letters():
    step = Choice("Which is right?", "this", "", {"that": "No.", "another": "No."})
    variants = [Steps(f"Let a be {a}.", [step]) for a in range(12)]
    assert len({tuple(lettered_options(variant, step).values()).index("this") for variant in variants}) > 1
