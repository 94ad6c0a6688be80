"""`lecture quiz`: its choice of questions, their numbers, and an instructor's own questions."""

import dataclasses
import itertools
import re
import tomllib

import pytest

from lecture_book.drills import CHAPTERS, bank_of
from lecture_book.drills.questions import Choice, Derivation, Steps, Sum, drill
from lecture_course import CourseError
from lecture_course.cli import main
from lecture_course.commands.init import create
from lecture_course.pages.edition.privacy import refuse_private
from lecture_course.quizzes.bank import load_bank
from lecture_course.quizzes.choosing import choose, length
from lecture_course.quizzes.drawing import draw
from lecture_course.quizzes.plan import Plan
from lecture_course.quizzes.quiz import letters
from lecture_course.store import files
from lecture_course.store.bundled import ROOT

MANUAL = (ROOT / "docs/quizzes.md").read_text(encoding="utf-8")
OWN = re.search(r"(?s)```python\n(.*?)```", MANUAL)[1]


@pytest.fixture
def course(tmp_path, monkeypatch):
    made = create(tmp_path / "course")
    (made.root / "private_seed.txt").write_text("a seed for the tests\n")
    monkeypatch.chdir(made.root)
    return made


def run(words):
    main(["quiz", *words.split()])


def written(course, name):
    return {path.name: path.read_bytes() for path in (course.quizzes / name).iterdir()}


def wordings(bank, seed, versions):
    quiz, _ = draw("q", Plan(title="Q", minutes=9, versions=versions, questions=list(bank)), bank, seed)
    return [[question.wording for question in item.on_paper] for item in quiz.items]


def doubling(**options):
    return drill(**options)(lambda a: Sum(f"Double {a}.", 2 * a, "", {"You halved it.": a / 2}))


@pytest.mark.long
def test_the_manuals_midterm_is_one_command_and_the_same_on_every_run(course):
    command = re.search(r"lecture quiz (midterm .*)", MANUAL)[1]
    run(command)
    first = written(course, "midterm")
    pages = {f"{kind}-{letter}.html" for kind in ("version", "key") for letter in "ABCD"}
    assert first.keys() >= pages | {"quiz.toml", "canvas.zip", "moodle.xml"}
    bank = load_bank(course)
    chosen = [bank[name] for name in tomllib.loads(first["quiz.toml"].decode())["questions"]]
    assert length(chosen) == 50 and len({drill.chapter for drill in chosen}) == 4
    run(command)
    assert written(course, "midterm") == first


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_no_reserved_variant_is_in_the_book(chapter):
    for each in bank_of(chapter):
        reserved = [question.wording for question in itertools.islice(each.reserved(chapter), 5)]
        assert len({*reserved, *(question.wording for question in each)}) == len(reserved) + len(each)


@pytest.mark.parametrize("seed", "abcde")
def test_versions_differ_follow_the_seed_and_survive_adding_more(seed):
    bank = {"double": doubling(a=range(1, 200))}
    [few], [many] = wordings(bank, seed, 3), wordings(bank, seed, 100)
    assert many[:3] == few != wordings(bank, f"not {seed}", 3)[0]
    assert len(set(many) - {question.wording for question in bank["double"]}) == 100


def test_versions_past_z_have_names_of_their_own():
    assert [letters(number) for number in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]


def test_a_wholly_published_question_is_asked_only_on_request_and_with_a_note():
    public, fresh = doubling(a=range(1, 7)), doubling(a=range(1, 50))
    assert choose([public, fresh], 30, 2, "seed") == [fresh]
    _, notes = draw("q", Plan(title="Q", minutes=3, versions=2, questions=["p"]), {"p": public}, "seed")
    assert "is in the book" in notes[0]


@pytest.mark.parametrize(
    ("ask", "named"),
    [
        (lambda a: Sum(f"Find {a} / {a}.", a / a, "", {}), ["own.q"]),
        (lambda a: Sum(f"Find {a} / 1000, then 2.", [a / 1000, 2], "", {}), ["own.q"]),
        (lambda a: Choice(f"Is {a} positive?", "Yes", "", {"No": ""}), ["own.q"]),
        (lambda a: Steps(f"Take {a}.", [Sum("Copy it.", a, "", {}), Sum("Zero it.", 0, "", {})]), ["Step 2 of own.q"]),
        (lambda a: Sum(f"Give 1, then {a}.", [1, a], "", {}), []),
        (lambda a: Sum(f"Give {a} ones.", [1] * a, "", {}), []),
        (lambda a: Choice(f"Is {a} odd?", ["No", "Yes"][a % 2], "", {["Yes", "No"][a % 2]: ""}), []),
        (lambda a: Derivation(f"Show that {a} > 0.", "", ["One."]), []),
    ],
)
def test_an_answer_that_is_right_in_every_variant_gets_a_note(ask, named):
    own = dataclasses.replace(drill(in_book=False, a=range(1, 9))(ask), id="own.q")
    _, notes = draw("q", Plan(title="Q", minutes=3, versions=2, questions=[own.id]), {own.id: own}, "seed")
    assert [note.partition(" has the same answer in every variant")[0] for note in notes] == named


@pytest.mark.parametrize(("minutes", "is_told"), [(51.5, True), (52, False), (57, False), (60, True)])
def test_the_instructor_is_told_of_any_lack_of_time_and_of_much_spare_time(course, capsys, minutes, is_told):
    files.write(course.quizzes / "ridge.py", OWN.replace("minutes=2", "minutes=52"))
    plan = f'title = "Q"\nminutes = {minutes}\nversions = 1\nquestions = ["ridge.halving"]\n'
    files.write(course.quizzes / "q/quiz.toml", plan)
    run("q")
    assert (f"take about 52 minutes, but the paper says {minutes}." in capsys.readouterr().out) == is_told


def test_a_quiz_on_an_assignment_prefers_what_is_easy_after_it():
    hard = [doubling(a=range(1, 50), tests=["a1"]) for _ in range(9)]
    easy = [doubling(a=range(1, 50), easy_after=["a1"]) for _ in range(3)]
    assert choose(hard + easy, 9, 2, "seed", "a1") == easy


def test_an_edited_choice_is_used_and_is_discarded_only_on_request(course):
    files.write(course.quizzes / "ridge.py", OWN)
    run("q --chapters ridge --minutes 4 --versions 3")
    plan = course.quizzes / "q/quiz.toml"
    edited = '\ufefftitle = "Mine"\r\nminutes = 2\r\nversions = 3 # a note\r\nquestions = ["ridge.halving"]\r\n'
    files.write(plan, edited)
    with pytest.raises(SystemExit, match="--replace"):
        run("q --chapters ridge --minutes 4")
    run("q --versions 1")
    pages = written(course, "q")
    assert pages["quiz.toml"].decode() == edited.replace("= 3", "= 1")
    assert b"divides the weight" in pages["version-A.html"] and "key-B.html" not in pages
    run("q")
    assert written(course, "q") == pages
    run("q --chapters ridge --minutes 4 --replace")
    assert "Mine" not in plan.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("q", "--chapters"),
        ("../q --chapters ridge", "names a folder"),
        ("q --chapters rigde", "Did you mean ridge"),
        ("q --assignment a3", "Did you mean a3_validation"),
        ("a2_bases --chapters ridge", "names an assignment"),
    ],
)
def test_a_bad_request_gets_a_message_and_writes_nothing(course, words, message):
    with pytest.raises(SystemExit, match=message):
        run(words)
    assert not course.quizzes.exists()


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("(d, k):", "(d, k)", "line 5: expected ':'"),
        ("(d, k):", "(d):", "line 4, with .*argument 'k'"),
        ("(k - 1) * d**2,", "(k - 1) * e**2,", "line 8, with d=.*NameError"),
        ("(k - 1) * d**2,", "k * d**2,", "line 4: in every variant"),
        ("(k - 1) * d**2,", "float('nan'),", "line 4, .*finite numbers"),
        ("(k - 1) * d**2,", "[k, d],", "line 4, .*as many numbers"),
        ("worth(0.5", "worth(50", "line 10, .*0.25"),
        ("minutes=2", "minutes='2'", "line 4: .*minutes must be a number"),
        ("minutes=2", "tests=['a3']", "Did you mean a3_validation"),
        ("$d^2$", "$d^2", "line 4, .*no \\$ closes"),
        ("$d^2$", "$\\beta$", "line 4, .*Put an r"),
        ("return Sum", "Sum", "line 4, .*must return"),
        ("halving", "shrinkage", "ridge.shrinkage already"),
    ],
)
def test_a_mistake_in_an_instructors_question_is_named(course, right, wrong, message):
    assert right in OWN and len(OWN.splitlines()) < 20
    files.write(course.quizzes / "ridge.py", OWN.replace(right, wrong))
    with pytest.raises(CourseError, match=message):
        load_bank(course)


@pytest.mark.parametrize(
    "copy", [f"# Notes\n\n{OWN[OWN.index('@drill') :]}", "<p>The key</p>"], ids=["question", "key"]
)
def test_the_site_refuses_a_copy_of_a_quizs_question_or_key(course, copy):
    files.write(course.quizzes / "ridge.py", OWN)
    files.write(course.quizzes / "q/key-A.html", "<p>The key</p>")
    files.write(page := course.root / "book/notes.txt", copy)
    with pytest.raises(CourseError, match="anyone could read"):
        refuse_private(course, {page.name: page})
