"""Whatever is under source/NAME/ is handed out or refused by name, and no solution reaches students' code."""

import gzip
import zipfile

import pytest

from lecture_course import CourseError
from lecture_course.assignment.handout import make_handout
from lecture_course.assignment.source import prepare_master
from lecture_course.store import files

from .helpers import A2, auto_scores, automatic_points, confined, grade, graded_text, hand_in, lecture, notebook, own


def test_each_refused_file_is_named_and_the_rest_is_handed_out_once_they_are_gone(course):
    folder, handout = course.source / A2, course.release / f"{A2}.zip"
    master, before = folder / f"{A2}.ipynb", handout.read_bytes()
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("\nc.CourseDirectory.max_file_size = 1\n")
    kept = {"data/large.csv": b"1,2\n" * 1000, "data/more.csv.gz": gzip.compress(b"1,2\n")}
    refused = {"part2/more.ipynb": master, "Copy.IPYNB": master, ".env": "", "result.json": "", "lecture_checks/a": ""}
    for name, content in (kept | refused | {".DS_Store": "", ".ipynb_checkpoints/old.ipynb": master}).items():
        files.write(folder / name, content)
    files.write_zip(folder / "backup.zip", [("old/master.ipynb", master)])
    (folder / "link.csv").symlink_to("train.csv")
    refused = sorted([*refused, "backup.zip", "link.csv"])

    with pytest.raises(CourseError, match="backup.zip holds solutions, in old/master.ipynb") as error:
        make_handout(course, A2)
    assert [line.split()[0] for line in str(error.value).splitlines()[1:]] == [f"source/{A2}/{n}" for n in refused]
    assert handout.read_bytes() == before

    for name in refused:
        (folder / name).unlink()
    with zipfile.ZipFile(make_handout(course, A2)) as archive:
        assert {name: archive.read(f"{A2}-v2/{name}") for name in kept} == kept


def test_a_folder_whose_only_notebook_is_misplaced_is_refused_by_that_name(course):
    files.write(course.source / "hw/part2/more.ipynb", "{}")
    with pytest.raises(SystemExit, match="source/hw/part2/more.ipynb would not be graded"):
        lecture(course, "release", "hw")


def test_a_file_that_comes_to_hold_a_solution_is_searched_again(course):
    path = course.source / A2 / "notes.gz"
    for text, withheld in [(b"a note", []), (b"### BEGIN SOLUTION", ["notes.gz"])]:
        files.write(path, gzip.compress(text))
        assert list(prepare_master(course, A2).withheld) == withheld


@confined
def test_a_course_that_handed_out_such_files_still_grades_but_its_code_cannot_read_them(course):
    master = course.source / A2 / f"{A2}.ipynb"
    for folder in (course.source / A2, course.release / A2):
        files.write_zip(folder / "backup.zip", [(master.name, master)])
    for name, content in {"part2/more.ipynb": master, "old.7z": b"7z\xbc\xaf", ".env": ""}.items():
        files.write(course.source / A2 / name, content)
    work = notebook(course)
    work["cells"].append(own("import os\nprint(sorted(os.listdir()))"))
    hand_in(course, "student", work)
    grade(course, A2)
    assert automatic_points(course).items() <= auto_scores(course)["student"].items()
    seen = graded_text(course, "student")
    assert "'train.csv'" in seen and not any(name in seen for name in ("backup.zip", "old.7z", "part2"))
