"""The Canvas and Moodle files, as readers that others wrote see them: Pyslet for QTI, and moodle-xml-parser."""

import base64
import html
import io
import itertools
import re
import time
import zipfile
from decimal import Decimal
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from moodle_xml_parser.parser import parse_file
from pyslet.qtiv1.xml import QTIDocument

from lecture_book.drills import CHAPTERS, bank_of
from lecture_book.drills.questions import Choice, Derivation, Figure, Steps, Sum, worth
from lecture_book.drills.slipped_code import Line, find_the_slip
from lecture_course import CourseError
from lecture_course.quizzes.canvas import write_canvas
from lecture_course.quizzes.moodle import write_moodle
from lecture_course.quizzes.quiz import Item, Quiz
from lecture_course.quizzes.single_answers import groups_of

pytestmark = pytest.mark.filterwarnings("ignore:pyslet:DeprecationWarning")

AWKWARD = r"`x<y` <b>a & b</b> ~ #1 {1:NM:=2} ]]> $\{\frac{1}{2}\} < 1$ \ "[:-1]
AS_READ = r"x<y <b>a & b</b> ~ #1 {1:NM:=2} ]]> \(\{\frac{1}{2}\} < 1\) \ "[:-1]
ONE = Sum("Find $w$.", 1 / 3, "Divide.", {"Upside down.": 3, worth(0.5, "A sign."): -1 / 3})
PAIR = Sum("Find both.", [2, -0.125], "Solve.", {worth(0.75, "Halve the second."): [2, -0.25], AWKWARD: [4, 1]})
CHOICE = Choice(AWKWARD, "Line 2", "Look.", {worth(0.5, "Both"): "One is.", "Line 1": "It is fine."}, code="a<b\n  c")
UNORDERED = Choice("Which is right?", "this", "", {"that": "No.", "another": "No."})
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


def asked(item):
    return read(item.findtext("{*}presentation/{*}material/{*}mattext"))


def options(item):
    return [each.text for each in item.findall(".//{*}render_choice//{*}mattext")]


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
    return {q.name: [gap for gap in q.gaps if gap.sub_type in ("NUMERICAL", "MCV", "MCVS")] for q in clozes}


def test_an_outside_reader_finds_each_variant_in_its_canvas_group(folder):
    groups = groups_by_pyslet(folder)
    split = ["pair, answer 1", "pair, answer 2", "choice", *(f"steps, answer {number}" for number in (1, 2, 3, 4))]
    assert [(name, len(items)) for name, items in groups.items()] == [
        ("one", 2),
        *((name, 1) for name in [*split, "proof", "mixed"]),
    ]
    assert all(item.Presentation and item.ResProcessing and item.ItemFeedback for g in groups.values() for item in g)
    document = ElementTree.fromstring(qti(folder))
    assert [each.text for each in document.findall(".//{*}selection_number")] == ["1"] * 10
    assert " ".join(each.text for each in document.findall(".//{*}points_per_item")) == "3 1.5 1.5 3 1 0.5 0.5 1 3 3"


def test_an_outside_reader_finds_moodles_options_gaps_and_credits(folder):
    [choice] = parse_file(folder / "moodle.xml")["multichoice"]
    assert [(o.answer, o.score_fraction, o.feedback) for o in choice.options] == [
        ("Line 1", 0, "It is fine."),
        ("Line 2", 100, ""),
        ("Both", 50, "One is."),
    ]
    gaps = gaps_by_parser(folder)["04 steps, variant 1"]
    assert [(gap.sub_grade, [(read(o.answer), o.score) for o in gap.options]) for gap in gaps] == [
        (2, [("0.333333333:0.005", 100), ("3:0.005", 25), ("-0.333333333:0.005", 50)]),
        (1, [("2:0.005", 100), ("4:0.005", 25)]),
        (1, [("-0.125:0.005", 100), ("-0.25:0.005", 50), ("1:0.005", 25)]),
        (2, [("Line 1", 0), ("Line 2", 100), ("Both", 50)]),
    ]


@pytest.mark.long
def test_outside_readers_accept_the_whole_bank(tmp_path):
    drills = [drill for chapter in CHAPTERS for drill in bank_of(chapter)]
    bank = {drill.id: list(itertools.islice(drill.reserved("seed"), 1)) or [drill[0]] for drill in drills}
    write(quiz_of(bank), tmp_path)
    assert {title.partition(",")[0] for title in groups_by_pyslet(tmp_path)} == set(bank)
    gaps = gaps_by_parser(tmp_path)
    assert len(gaps) == (tmp_path / "moodle.xml").read_text("utf-8").count('type="cloze"')
    assert all(each and all([o.score for o in gap.options].count(100) == 1 for gap in each) for each in gaps.values())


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


def test_canvas_checks_every_number_by_its_tolerance_and_nothing_as_text(folder):
    items = [canvas(folder, f"steps, answer {number}") for number in (1, 2, 3)]
    limits = [(item.findtext(".//{*}vargte"), item.findtext(".//{*}varlte")) for item in items]
    assert limits == [("0.328333333", "0.338333333"), ("1.995", "2.005"), ("-0.13", "-0.12")]
    kinds = set(re.findall(r">(\w+)_question<", qti(folder).decode()))
    assert kinds == {"numerical", "multiple_choice", "essay"}


def test_a_canvas_question_states_the_earlier_steps_and_says_which_answer_it_wants(folder):
    first, _, third, _ = (asked(canvas(folder, f"steps, answer {number}")) for number in (1, 2, 3, 4))
    assert first == r"A setting.Step 1. Find \(w\).Answer in decimals, to within 0.005."
    assert "numbers may differ.A setting.Step 1. Find \\(w\\).Step 2. Find both." in third
    assert "Answer only step 2. Of the 2 numbers, give only the second." in third and "Step 3" not in third


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.integers(1, 7), min_size=1, max_size=5), st.integers(1, 20_000))
def test_the_answers_share_their_steps_points_and_add_up_exactly(sizes, thousandths):
    question = Steps("A setting.", [Sum("Find them.", list(range(size)), "", {}) for size in sizes])
    points = [group.points for group in groups_of(Item("q", 3, thousandths / 1000, [], [question]))]
    shares = [thousandths / 1000 / len(sizes) / size for size in sizes for _ in range(size)]
    assert sum(points) == Decimal(thousandths) / 1000 and min(points) >= 0
    assert list(map(float, points)) == pytest.approx(shares, abs=0.0101)


def test_canvas_keeps_the_variants_that_have_the_usual_number_of_answers():
    groups = groups_of(Item("q", 3, 3, [], [ONE, PAIR, PROOF, PAIR, PAIR]))
    assert [[variant.question for variant in group.variants] for group in groups] == [[PAIR] * 3] * 2


def test_no_canvas_student_can_find_a_slip_by_comparing_two_copies_of_the_code():
    lines = [Line(f"right {number}", f"slipped {number}", "") for number in range(3)]
    variants = [find_the_slip(f"Goal {number}.", [], lines, number % 3, ONE) for number in range(9)]
    groups = groups_of(Item("q", 3, 3, [], variants))
    assert [len(group.variants) for group in groups] == [3, 3]
    assert len({variant.question.code for group in groups for variant in group.variants}) == 1


@pytest.mark.parametrize(("question", "minutes", "is_told"), [(PAIR, 40, True), (PAIR, 30, False), (ONE, 60, False)])
def test_the_instructor_is_told_if_asking_each_answer_alone_outlasts_the_time_limit(
    question, minutes, is_told, tmp_path
):
    notes = write_canvas(Quiz("q", "Q", 50, [], [Item("q", minutes, 3, [], [question])]), tmp_path / "canvas.zip")
    assert ["may take 60 minutes. Its time limit is 50" in note for note in notes] == [True] * is_told


def test_neither_system_shuffles_options_that_have_a_natural_order(folder, tmp_path):
    assert (
        options(canvas(folder, "steps, answer 4")) == options(canvas(folder, "choice")) == ["Line 1", "Line 2", "Both"]
    )
    with zipfile.ZipFile(folder / "canvas.zip") as package:
        assert any(b"<shuffle_answers>false<" in package.read(name) for name in package.namelist())
    write(quiz_of({"choice": [UNORDERED], "steps": [Steps("A setting.", [UNORDERED])]}), tmp_path)
    for written, shuffles, gap in [(folder, "false", ":MCV:"), (tmp_path, "true", ":MCVS:")]:
        assert moodle(written, "choice").findtext("shuffleanswers") == shuffles
        assert gap in moodle(written, "steps").findtext("questiontext/text")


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
    rubrics = read((folder / "canvas-rubrics.html").read_text("utf-8"))
    assert rubrics.count("points: Another secret.") == 2 and re.findall(r"Question (\d+)", rubrics) == ["9", "10"]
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


def test_a_step_whose_prompt_never_changes_has_its_right_option_at_various_places(tmp_path):
    write(quiz_of({"q": [Steps(f"Let a be {a}.", [UNORDERED]) for a in range(12)]}), tmp_path)
    items = ElementTree.fromstring(qti(tmp_path)).findall(".//{*}item")
    assert len({options(item).index("this") for item in items}) == 3
