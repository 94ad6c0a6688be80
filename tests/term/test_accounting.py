"""A mark is final only when the people and the attempts in what was handed in are accounted for."""

import io
import json
import os
import random
import zipfile
from datetime import timedelta

import pytest

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.grading.facts import NeedsAttention
from lecture_course.grading.submission.find import find
from lecture_course.pages import wording

from ..course.helpers import cell, confined, copy_of, edit, insert, lecture, own
from .helpers import exported, give_full_manual_marks, save
from .systems import Person, Upload, blackboard_download, blackboard_export, moodle_download, moodle_export, zipped
from .term_model import DUE
from .tiny import NAME, make_tiny_course

ANN, BOB, CY = CLASS = [Person(4101, "Ann", "Madeup"), Person(5802, "Bob", "Invented"), Person(7303, "Cy", "Unreal")]
SEEDS = int(os.environ.get("TERM_SEEDS", "1"))


@pytest.fixture(scope="module")
def tiny_course(tmp_path_factory):
    return make_tiny_course(tmp_path_factory.mktemp("tiny") / "course")


@pytest.fixture
def course(tiny_course, tmp_path):
    made = copy_of(tiny_course, tmp_path)
    lecture(made, "roster", save(made, "class.csv", blackboard_export(CLASS)))
    return made


def signature(*members):
    return "\n".join(f"{person.first} {person.last} {person.number}" for person in members)


def work(course, names="", answers=("double", "shown", "why"), function="2 * x"):
    notebook = json.loads((course.release / NAME / f"{NAME}.ipynb").read_bytes())
    fill(notebook, "group", names)
    texts = {"double": f"def double(x):\n    return {function}", "shown": "print(double(3))", "why": "It adds x to x."}
    for name in answers:
        cell(notebook, name)["source"] = texts[name]
    return notebook


def fill(notebook, name, text):
    cell(notebook, name)["source"] = "".join(cell(notebook, name)["source"]).replace("YOUR ANSWER HERE", text)


def upload(person, content, hours=0, name=f"{NAME}.ipynb"):
    data = json.dumps(content).encode() if isinstance(content, dict) else content
    return Upload(person, name, data, DUE - timedelta(hours=50 - hours))


def collect(course, *uploads):
    lecture(course, "collect", NAME, save(course, "all.zip", zipped(blackboard_download(uploads))))


def concerns(course, decisions=""):
    (course.root / "decisions.toml").write_text(f"[{NAME}]\n{decisions}")
    classwork = prepare_classwork(course, NAME)
    worded = {s: wording.concerns(one.concerns, classwork.roster, NAME) for s, one in classwork.standings.items()}
    return {student: text for student, text in worded.items() if text}


def authors(course):
    return prepare_classwork(course, NAME).records.groups.author


@pytest.mark.parametrize("answers", [(), ("double",), ("double", "shown")])
def test_a_later_upload_with_fewer_answers_is_in_doubt_until_an_attempt_is_chosen(course, answers):
    collect(course, upload(ANN, work(course)), upload(ANN, work(course, answers=answers), hours=1))
    [(student, text)] = concerns(course).items()
    assert student == ANN.number and f"collected/{NAME}/{student}/1-" in text and "why" in text
    assert f'attempts = {{ "{student}" = 1 }}' in text
    assert concerns(course, f'attempts = {{ "{student}" = 1 }}') == {}
    assert concerns(course, f'attempts = {{ "{student}" = 2 }}') == {}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("double", "def double(x):\n    return 0  # todo"),
        ("double", "def double(x):\n    result = None\n    return"),
        ("why", "TODO: explain"),
        ("why", "???"),
    ],
)
def test_a_later_placeholder_does_not_replace_an_answer(course, name, text):
    later = work(course)
    cell(later, name)["source"] = text
    collect(course, upload(ANN, work(course)), upload(ANN, later, hours=1))
    assert name in concerns(course)[ANN.number]


def test_a_draft_beside_the_finished_notebook_is_passed_over_unless_it_answers_differently(course):
    def chosen(function):
        draft = insert(work(course, answers=("double",), function=function), "why", own("# do the rest"))
        collect(course, upload(ANN, draft, name="a.ipynb"), upload(ANN, work(course), name="b.ipynb"))
        master = prepare_classwork(course, NAME).master
        return find(course.submitted / ANN.number / NAME, master, course.settings.limits).repairs[0].subject

    assert chosen("2 * x") == "b.ipynb"
    with pytest.raises(NeedsAttention):
        chosen("x + x")


def test_a_partners_later_blank_is_in_doubt_for_both(course):
    names = signature(ANN, BOB)
    collect(course, upload(ANN, work(course, names)), upload(BOB, work(course, names, answers=()), hours=1))
    assert concerns(course).keys() == {ANN.number, BOB.number}
    assert concerns(course, f"groups = [{[ANN.number, BOB.number]}]") == {}
    assert authors(course)[BOB.number] == ANN.number


def test_drafts_before_the_finished_work_are_no_doubt_even_if_an_answer_has_moved(course):
    finished = insert(work(course, answers=("shown", "why")), "test", own("def double(x):\n    return x + x"))
    collect(course, upload(ANN, work(course, answers=())), upload(ANN, work(course), 1), upload(ANN, finished, 2))
    assert concerns(course) == {}


def test_a_scan_that_only_an_earlier_attempt_has_is_in_doubt_while_an_answer_is_blank(course):
    notebook = work(course, answers=("double", "shown"))
    collect(course, upload(ANN, notebook), upload(ANN, b"a picture", name="why.png"), upload(ANN, notebook, hours=1))
    assert "why.png" in concerns(course)[ANN.number]


def dated_zip(files, day):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, (2027, 1, day, 12, 0, 0)), content)
    return buffer.getvalue()


@pytest.mark.parametrize("days", [(20, 21), (20, 20)], ids=["by the files' dates", "by the zips' dates"])
@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
def test_moodles_newer_work_counts_in_whatever_order_it_is_collected(course, days, order):
    lecture(course, "roster", save(course, "class.csv", moodle_export(CLASS)))
    versions = [moodle_download([upload(ANN, work(course, function=text))]) for text in ("x * x", "x + x")]
    paths = [save(course, f"{at}.zip", dated_zip(versions[at], day)) for at, day in enumerate(days)]
    for at, path in enumerate(paths):
        os.utime(path, (1.8e9 + at, 1.8e9 + at))
    for at in order:
        lecture(course, "collect", NAME, paths[at])
    assert "x + x" in (course.submitted / ANN.number / NAME / f"{NAME}.ipynb").read_text() and concerns(course) == {}


def test_a_plain_folder_that_is_older_than_the_one_before_is_in_doubt(course):
    for function, time in [("x + x", 1.8e9), ("x * x", 1.7e9)]:
        path = save(course, f"{time}/{ANN.number}.ipynb", json.dumps(work(course, function=function)))
        os.utime(path, (time, time))
        lecture(course, "collect", NAME, path.parent)
    assert "which attempt" in concerns(course)[ANN.number]


def as_comment(text):
    return "".join(f"# {line}\n" for line in text.splitlines())


def in_new_first_cell(notebook, text):
    insert(notebook, "group", own(text, "markdown"))


def under_the_question(notebook, text):
    cell(notebook, "question")["source"] = "".join(cell(notebook, "question")["source"]) + f"\n\n{text}"


def in_a_comment(notebook, text):
    cell(notebook, "double")["source"] = as_comment(text) + "".join(cell(notebook, "double")["source"])


def in_a_last_cell(notebook, text):
    notebook["cells"].append(own(f"AUTHORS = {text.splitlines()}"))


def in_help(notebook, text):
    fill(notebook, "help", text)


def in_metadata(notebook, text):
    notebook["metadata"]["authors"] = [{"name": line} for line in text.splitlines()]


IN_A_CELL = [in_new_first_cell, under_the_question, in_a_comment, in_a_last_cell]


@pytest.mark.parametrize("place", IN_A_CELL)
def test_a_partners_name_and_number_count_in_any_cell(course, place):
    notebook = work(course, signature(ANN))
    place(notebook, signature(BOB))
    collect(course, upload(ANN, notebook))
    assert authors(course)[BOB.number] == ANN.number and concerns(course) == {}


@pytest.mark.parametrize(
    ("place", "text"),
    [
        (in_help, signature(BOB)),
        (in_help, "Worked with Bob"),
        (in_a_comment, "by bob invneted and me"),
        (in_new_first_cell, "Partner: 005820"),
        (in_metadata, "Bob Invented"),
    ],
)
def test_a_student_with_no_work_who_is_mentioned_is_in_doubt_and_the_uploader_is_not(course, place, text):
    notebook = work(course, signature(ANN))
    place(notebook, text)
    collect(course, upload(ANN, notebook))
    [(student, told)] = concerns(course).items()
    assert student == BOB.number and text in told and f"submitted/{ANN.number}/{NAME}/{NAME}.ipynb" in told
    assert (
        concerns(course, f"groups = [{[BOB.number]}]") == {} == concerns(course, f"groups = [{[ANN.number, student]}]")
    )


def pdf(text):
    from matplotlib.figure import Figure

    figure, buffer = Figure(), io.BytesIO()
    figure.text(0.1, 0.5, text)
    figure.savefig(buffer, format="pdf")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("partners.txt", lambda: b"Bob Invented"),
        ("Madeup_and_BobInvented.png", lambda: b"\0"),
        ("hw_madeup_invented.png", lambda: b"\0"),
        ("report.docx", lambda: zipped({"word/document.xml": "<w:p><w:t>Bob Inv</w:t><w:t>ented</w:t></w:p>"})),
        ("report.pdf", lambda: pdf(BOB.number)),
    ],
)
def test_any_other_file_may_mention_a_partner(course, name, content):
    collect(course, upload(ANN, work(course, signature(ANN))), upload(ANN, content(), name=name))
    assert name in concerns(course)[BOB.number]


def test_an_earlier_attempt_or_a_damaged_notebook_may_mention_a_partner(course):
    damaged = json.dumps(work(course, signature(CY))).encode()[:-9]
    collect(course, upload(ANN, work(course, signature(ANN, BOB))), upload(ANN, damaged, hours=1))
    assert concerns(course).keys() == {BOB.number, CY.number}


@pytest.mark.parametrize(
    ("place", "answers", "is_in_doubt"),
    [(in_help, (), True), (in_help, ("double",), False), (in_a_comment, ("double",), True)],
)
def test_a_draft_of_ones_own_does_not_hide_a_share_in_finished_work(course, place, answers, is_in_doubt):
    notebook = work(course)
    place(notebook, "Ann Madeup and Bob Invented")
    collect(course, upload(ANN, notebook), upload(BOB, work(course, answers=answers)))
    assert (BOB.number in concerns(course)) == is_in_doubt


def test_thanks_are_no_doubt_where_work_is_individual(course):
    edit(course.root / "lecture.toml", "group_size = 3", "group_size = 1")
    notebook = work(course, signature(ANN, CY))
    in_help(notebook, "Bob Invented explained it")
    collect(course, upload(ANN, notebook))
    assert concerns(course).keys() == {CY.number}


def move_written_answer(notebook, rng):
    """Leave its cell blank, and put its words somewhere else."""
    text, cell(notebook, "why")["source"] = cell(notebook, "why")["source"], "YOUR ANSWER HERE"
    where = rng.choice(["cell", "print", "docstring", "comment"])
    if where == "cell":
        insert(notebook, rng.choice(["question", "double", "shown", "why"]), own(text, "markdown"))
    else:
        form = {"print": '\nprint("{}")', "docstring": '\n"""{}"""', "comment": "\n# {}"}[where]
        cell(notebook, rng.choice(["double", "shown"]))["source"] += form.format(text)


def random_uploads(course, members, rng):
    """One finished notebook, and drafts from any member. One with every answer is older; the others come at any time."""
    place = rng.choice([None, None, in_help, in_metadata, *IN_A_CELL])
    uploads = []
    for hours, answers, function in [
        (20, ("double", "shown", "why"), "2 * x"),
        *[(rng.randrange(20), ("double", "shown", "why"), "x * x")] * rng.choice([0, 1]) * (place is None),
        *[(rng.randrange(21, 40), rng.choice([(), ("double",), ("double", "shown")]), "2 * x")] * rng.choice([0, 0, 1]),
        *[(-1, rng.choice([(), ("double",)]), "x * x")] * rng.choice([0, 1]),
    ]:
        notebook = work(course, "" if place else signature(*members), answers, function)
        if place:
            place(notebook, signature(*members))
        if hours == 20 and rng.random() < 0.5:
            move_written_answer(notebook, rng)
        uploads.append(upload(rng.choice(members), notebook, hours))
    return uploads


@confined
@pytest.mark.parametrize("seed", range(SEEDS))
def test_in_a_random_untidy_term_no_final_mark_is_below_what_the_work_earns(tiny_course, tmp_path, seed):
    rng, course = random.Random(seed), copy_of(tiny_course, tmp_path)
    everyone = [Person(1000 + 37 * k, f"Made{'abcdefgh'[k % 8] * 3}", f"Up{'xyz'[k // 8] * 4}") for k in range(24)]
    lecture(course, "roster", save(course, "class.csv", blackboard_export(everyone)))
    waiting, uploads = rng.sample(everyone, len(everyone)), []
    while waiting:
        size = rng.choice([1, 1, 2, 3])
        uploads += random_uploads(course, waiting[:size], rng)
        del waiting[:size]
    rng.shuffle(uploads)
    for start in range(3):
        collect(course, *uploads[start::3])
    lecture(course, "grade", NAME)
    give_full_manual_marks(course)  # a marker who is shown an answer finds it right
    shown = [(row[f"{NAME} total"], row[f"{NAME} status"]) for row in exported(course, NAME)]
    assert set(shown) <= {("10", "graded"), *((mark, "needs attention") for mark, _ in shown)}
    assert ("10", "graded") in shown
