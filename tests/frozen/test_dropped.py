"""Dropping students, and naming the course. The frozen course is a graded term that costs nothing to set up."""

import shutil
import tarfile
from pathlib import Path

import pytest

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.commands.init import create
from lecture_course.migrations import migrate
from lecture_course.pages.marking.page import live_page
from lecture_course.pages.marking.queue import markable
from lecture_course.store.course import Course

from ..course.helpers import A2, confined, lecture
from ..term.helpers import exported


@pytest.fixture(scope="module")
def migrated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    migrate(Course(folder / "course"))
    return folder / "course"


@pytest.fixture
def frozen(migrated, tmp_path):
    return Course(shutil.copytree(migrated, tmp_path / "course"))


def put_first(path, line):
    path.write_text(f"{line}\n{path.read_text()}")


def test_dropped_students_leave_and_come_back_and_nobody_elses_mark_changes(frozen):
    before, decided = exported(frozen, A2), (frozen.root / "decisions.toml").read_text()
    shutil.copytree(frozen.source / A2, frozen.submitted / "me" / A2)
    dropped = ["000001", "000013", "000014", "me"]  # a group's author, another's member, and two who worked alone
    put_first(frozen.root / "decisions.toml", f"dropped = {dropped}")
    assert exported(frozen, A2) == [row for row in before if row["id"] not in dropped]
    assert "000014" not in (frozen.root / f"reports/{A2}.html").read_text()
    imported = str(exported(frozen, A2, "--to", "brightspace", "--so-far"))
    assert "000005" in imported and "000001" not in imported and "000014" not in imported
    classwork = prepare_classwork(frozen, A2)
    for authors in (set(classwork.records.groups.author.values()), set(classwork.by_author)):
        assert authors & set(dropped) == {"000001"}

    (frozen.root / "decisions.toml").write_text(decided)
    assert [row for row in exported(frozen, A2) if row["id"] != "me"] == before


@confined
def test_only_work_that_still_counts_is_graded_and_marked(frozen, capsys):
    dropped = frozen.handed_in(A2)
    put_first(frozen.root / "decisions.toml", f"dropped = {dropped}")
    lecture(frozen, "grade", A2)
    assert "ran 2 of 2 submissions" in capsys.readouterr().out
    assert list(markable(prepare_classwork(frozen, A2))) == ["000001", "000012"]  # their partners, 5 and 13, stayed
    assert {row["id"]: row[f"{A2} status"] for row in exported(frozen)}["000005"] == "graded"


@pytest.mark.parametrize("line, said", [('dropped = ["nobody"]', "no student 'nobody'"), ('dropped = "me"', "dropped")])
def test_a_mistake_in_the_list_is_named(frozen, line, said):
    put_first(frozen.root / "decisions.toml", line)
    with pytest.raises(SystemExit, match=said):
        exported(frozen, A2)


def test_the_pages_show_the_courses_name_as_text(frozen):
    put_first(frozen.root / "lecture.toml", 'name = "Fits <b>"')
    lecture(frozen, "export", A2, "-o", "out.csv")
    pages = [(frozen.root / path).read_text() for path in (f"reports/{A2}.html", f"feedback/000014/{A2}/{A2}.html")]
    pages.append(live_page(prepare_classwork(Course(frozen.root), A2), [], "marker", "token"))
    assert all("Fits &lt;b&gt;" in page.partition("<body")[2] for page in pages)


def test_init_takes_any_name(tmp_path):
    assert create(tmp_path / "course", name='"Régression" \\ 1').settings.name == '"Régression" \\ 1'
