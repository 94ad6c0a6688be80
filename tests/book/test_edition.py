"""A course's own edition of the book."""

import base64
import contextlib
import io
import json
import re
import shutil
import subprocess
import zipfile

import pytest
import yaml
from bs4 import BeautifulSoup

from lecture_course import CourseError
from lecture_course.assignment.source import fill_in
from lecture_course.commands.book import build_site
from lecture_course.intake.students.roster import Roster, Student
from lecture_course.pages.edition.contents import choose_contents
from lecture_course.pages.edition.staging import copy_to_edit, stage_edition
from lecture_course.store import files
from lecture_course.store.bundled import ROOT
from lecture_course.store.course import Course
from lecture_course.store.settings import Book, Settings
from lecture_lib._answer_keys import ANSWER_KEYS

from ..course.helpers import copy_of

NAME = "R&D <b>Regression</b> *101*"
SETTINGS = f"""name = "{NAME}"
timezone = "America/Denver"
[book]
chapters = ["bases", "least_squares", "overfitting", "ridge"]
[assignments.a2_bases]
due = 2027-02-01T23:59:00
[assignments.a6_sparsity]
due = 2027-01-20T18:00:00Z
"""
SYLLABUS = """# Syllabus

Skip [the *hard* part](kkt.md#equality-constraints), [](kkt.md), {doc}`kkt`, {ref}`kkt-ex-gap` and {eq}`kkt-ball`.

Read [ridge](ridge.md).
"""
SEED = "a seed for the tests"
STUDENT = Student("Quilliam, Zephyrine", {"email": "zq@example.org"})  # made up
STUDENT_ID = "70314159"


def prepared(course):
    """Give a course one student, four chapters, and one hand-out."""
    (course.root / "lecture.toml").write_text(SETTINGS)
    Roster({STUDENT_ID: STUDENT}).save(course)
    for path in course.release.glob("*.zip"):
        if path.stem != "a2_bases":
            path.unlink()
    return Course(course.root)


@pytest.fixture(scope="module")
def edition(released, tmp_path_factory):
    course = prepared(copy_of(released, tmp_path_factory.mktemp("edition")))
    files.write(course.root / "book/syllabus.md", SYLLABUS)
    ridge = copy_to_edit(course, "ridge")
    ridge.write_text(ridge.read_text().replace("\n## ", "\nOur own remark on {eq}`kkt-ball`.\n\n## ", 1))
    for private in ["solutions/a2_bases.html", f"submitted/{STUDENT_ID}/a2_bases/notes.txt", "_build/html/old.html"]:
        files.write(course.root / private, "PRIVATE WORDS")
    files.write(course.root / "_build/html/practice/a2_bases.zip", "PRIVATE WORDS")
    with contextlib.suppress(FileNotFoundError):  # without it, the four chapters are run
        shutil.copytree(ROOT / "_build/.jupyter_cache", course.root / "_build/.jupyter_cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LECTURE_PRACTICE", "1")
        return build_site(course.root / "source").parent  # any warning fails the build


def article(site, name):
    return BeautifulSoup((site / f"book/pages/{name}.html").read_text(), "html.parser").article


def unpacked(name, content):
    """Yield a file, and all that is zipped or written in base 64 within it."""
    yield name, content
    if content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from unpacked(f"{name}/{member}", archive.read(member))
    for packed in re.findall(rb"(?:json;base64,|b64decode\(\\?\")([\w+/=]+)", content):
        yield from unpacked(f"{name}/packed", base64.b64decode(packed))


def test_the_site_holds_nothing_private(edition):
    held = dict(item for name, path in files.below(edition).items() for item in unpacked(name, path.read_bytes()))
    assert any(name.endswith("ridge.html/packed/packed/lecture_lib/bases.py") for name in held)
    assert any(name.endswith("a2_bases.zip/a2_bases/a2_bases.ipynb") for name in held)
    private_names = r"practice/|solutions|reference\.py|textbook\.py|/questions/|old\.html"
    assert not [name for name in held if re.search(private_names, name)]
    cells = [
        cell for path in ROOT.glob("assignments/source/*/*.ipynb") for cell in json.loads(path.read_text())["cells"]
    ]
    written = [
        "".join(c["source"])
        for c in cells
        if c["cell_type"] == "markdown" and c["metadata"].get("nbgrader", {}).get("solution")
    ]
    answers = [max(re.findall(r"[A-Za-z ]+", text), key=len) for text in written]
    answers = [answer for answer in answers if len(answer) > 50]
    assert len(answers) > 5
    keys = [max(path.read_text().splitlines(), key=len).strip() for path in ANSWER_KEYS]
    secrets = [SEED, STUDENT_ID, "Quilliam", "zq@example.org", "PRIVATE WORDS", "### BEGIN SOLUTION", *keys, *answers]
    found = [(name, secret) for name, content in held.items() for secret in secrets if secret.encode() in content]
    assert not found


def test_the_site_has_the_chosen_chapters_and_the_courses_pages(edition):
    pages = {path.stem for path in edition.glob("book/pages/*.html")}
    assert {"syllabus", "bases", "least_squares", "overfitting", "ridge"} <= pages
    assert not pages & {"vectors", "validation", "kkt", "lasso", "robust", "map", "case_study"}
    assert "Our own remark on (an equation in" in article(edition, "ridge").text
    assert "Our own remark on (an equation in" in (edition / "_sources/book/pages/ridge.ipynb").read_text()


def test_a_link_to_a_chapter_that_is_left_out_is_plain_text(edition):
    skipped, read = article(edition, "syllabus").find_all("p")
    title = re.search(r"(?m)^# (.*)", (ROOT / "book/pages/kkt.md").read_text())[1]
    assert skipped.text == f"Skip the hard part, {title}, {title}, {title} and (an equation in “{title}”)."
    assert not skipped.a and skipped.em and read.a["href"] == "ridge.html"


def test_the_welcome_page_has_the_name_as_text_and_the_schedule_on_the_courses_clock(edition):
    welcome = article(edition, "index")
    assert welcome.h1.text == f"{NAME}#"
    assert "<b>Regression" not in (edition / "book/pages/ridge.html").read_text()
    first, second = welcome.select("tbody tr")
    assert [cell.text for cell in first("td")] == ["a6_sparsity", "Wed 20 Jan 2027, 11:00 MST", "", "Not out yet"]
    assert "A bias, and a change of basis" in second.text and "Mon 1 Feb 2027, 23:59 MST" in second.text
    assert zipfile.is_zipfile(edition / "book/pages" / second.select_one("a.download")["href"])
    assert "How you are marked" in article(edition, "assignments").text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("answers.ipynb", ROOT / "assignments/source/a2_bases/a2_bases.ipynb", "holds solutions"),
        ("key.txt", ROOT / "lecture_lib/reference.py", "holds solutions"),
        ("models.txt", ROOT / "lecture_lib/textbook.py", "holds solutions"),
        ("slides/mine.md", f"# Deck\n{SEED}", "holds solutions"),
        ("notes.md", "# Notes\n.. automodule:: lecture_lib.reference", "uses lecture_lib.reference"),
        ("notes.md", "# Notes\n.. automodule:: lecture_lib.textbook", "uses lecture_lib.textbook"),
        ("demo.py", "from lecture_lib import (\n    data as d,\n    textbook,\n)", "uses lecture_lib.textbook"),
        ("marks.csv", f"{STUDENT_ID},93", "name or id of the student"),
        ("notes.md", "# Notes\nWell done, Zephyrine Quilliam.", "name or id of the student"),
        ("pages/ridge.md", "# Ridge", "would be left out"),
    ],
)
def test_a_private_or_misplaced_file_is_refused_by_name(course, tmp_path, name, content, cause):
    files.write(course.root / "book" / name, content)
    with pytest.raises(CourseError, match=f"book/{name} .*{cause}"):
        stage_edition(prepared(course), tmp_path / "staged")


def test_a_page_may_speak_of_a_textbook_beside_an_import(course, tmp_path):
    files.write(course.root / "book/notes.md", "# Notes\nfrom lecture_lib import ridge  # as in the textbook")
    stage_edition(prepared(course), tmp_path / "staged")
    assert list((tmp_path / "staged").rglob("notes.md"))


def test_every_page_can_be_copied_to_edit_but_never_over_an_edit(course, tmp_path):
    for path in [*ROOT.glob("book/pages/*.md"), *ROOT.glob("book/slides/*.md")]:
        copy_to_edit(course, f"slides/{path.stem}" if path.parent.name == "slides" else path.stem)
    stage_edition(course, tmp_path / "staged")
    assert (tmp_path / "staged/book/pages/lasso.md").exists()
    with pytest.raises(CourseError, match="exists already"):
        copy_to_edit(course, "lasso")


@pytest.mark.parametrize(("chosen", "cause"), [(["rigde"], "Did you mean ridge"), (["kkt", "kkt"], "twice")])
def test_a_wrong_list_of_chapters_is_refused(chosen, cause):
    with pytest.raises(CourseError, match=cause):
        choose_contents(chosen, [])


def test_chapters_keep_the_courses_order_and_may_be_its_own():
    chosen = ["bases", "lasso", "kernels", "least_squares"]
    contents = choose_contents(chosen, ["kernels", "syllabus"])
    assert [part.pages for part in contents.parts[:2]] == [["syllabus", "assignments"], chosen]
    assert choose_contents(None, []).left_out == []


def test_in_print_nothing_comes_before_the_first_chapter():
    assert choose_contents(["ridge"], ["syllabus"], in_print=True).parts[0].pages == ["ridge"]


def test_a_hand_out_does_not_link_to_a_chapter_that_is_left_out():
    settings = Settings(book_url="https://example.org", book=Book(chapters=["ridge"]))
    links = "[A](../../../book/pages/kkt.md) [B](../../../book/pages/notation.md)"
    assert fill_in(links, settings) == "*A* [B](https://example.org/book/pages/notation.html)"


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
@pytest.mark.parametrize("extra", ["README.md", "private_seed.txt", "html/course/gradebook.db"])
def test_the_workflow_publishes_only_a_built_site(tmp_path, extra):
    steps = yaml.safe_load((ROOT / "docs/pages.yml").read_text())["jobs"]["publish"]["steps"]
    for name in ["html/book/pages/index.html", extra]:
        files.write(tmp_path / name, "")
    done = subprocess.run(["bash", "-ec", steps[1]["run"]], cwd=tmp_path, capture_output=True)
    assert (done.returncode == 0) == (extra == "README.md")
