"""`lecture upgrade`, on the first release's course and on one that `init` made."""

import shutil

import pytest

from lecture_checks import questions
from lecture_course import __version__
from lecture_course.cli import main
from lecture_course.commands.init import create
from lecture_course.store import files
from lecture_course.store.installed import Installed, digest, shipped_files

from ..course.helpers import A2, edit, lecture
from ..term.helpers import exported
from .test_format_1 import frozen, settled_then, without_course_grade  # noqa: F401

A3, A4 = "a3_validation", "a4_robust"


def is_shipped(course, path):
    return (course.root / path).read_bytes() == shipped_files()[path].read_bytes()


def from_an_older_release(tmp_path, *paths):
    course = create(tmp_path / "course")
    digests = Installed.load(course).digests
    for path in paths:
        with (course.root / path).open("a") as file:
            file.write("\n\n")
        digests[path] = digest(course.root / path)
    Installed("0.1.5", digests).save(course.root)
    return course


def test_the_first_releases_course_keeps_its_marks_and_its_edited_question(frozen, capsys):  # noqa: F811
    old_master = (frozen.source / A3 / f"{A3}.ipynb").read_bytes()
    lecture(frozen, "upgrade")
    assert is_shipped(frozen, "nbgrader_config.py")
    assert (frozen.source / A3 / f"{A3}.ipynb").read_bytes() == old_master
    assert f"{A3}: left alone, since it is handed out" in capsys.readouterr().out

    lecture(frozen, "upgrade", A2, A3, A4, "a6_sparsity")
    assert is_shipped(frozen, f"source/{A3}/{A3}.ipynb") and is_shipped(frozen, f"questions/{A3}.py")
    assert [path.read_bytes() for path in frozen.root.glob(f"upgrades/*/before-*/source/{A3}/*.ipynb")] == [old_master]
    assert questions.graded(A3, "seed", frozen.root).keys() == questions.graded(A3, "seed").keys()
    assert "rng.integers(19, 30, n)" in (frozen.root / f"questions/{A2}.py").read_text()
    assert "huberLoss" in questions.graded(A4, "seed", frozen.root)
    assert frozen.assignments() == [A2, A3, A4, "a6_sparsity"]
    assert without_course_grade(exported(frozen)) == without_course_grade(settled_then(frozen))
    assert "lecture upgrade" not in capsys.readouterr().err


def test_a_shared_helper_waits_for_all_who_use_it(tmp_path):
    course = from_an_older_release(tmp_path, "questions/linear.py", f"source/{A2}/{A2}.ipynb")
    files.write(course.release / f"{A4}.zip", "")
    lecture(course, "upgrade")
    assert not is_shipped(course, "questions/linear.py") and not is_shipped(course, f"source/{A2}/{A2}.ipynb")
    lecture(course, "upgrade", A4)
    assert all(is_shipped(course, path) for path in shipped_files())


def test_an_instructors_own_assignment_keeps_the_questions_that_it_calls(tmp_path):
    course = from_an_older_release(tmp_path, f"questions/{A3}.py")
    shutil.copytree(course.source / A3, course.source / "mine")
    lecture(course, "upgrade")
    assert not is_shipped(course, f"questions/{A3}.py")
    lecture(course, "upgrade", "mine")
    assert is_shipped(course, f"questions/{A3}.py")


def test_an_edited_module_keeps_its_master(tmp_path):
    course = from_an_older_release(tmp_path, f"questions/{A3}.py", f"source/{A3}/{A3}.ipynb")
    edit(course.root / f"questions/{A3}.py", "import numpy", "import math\nimport numpy")
    before = files.digest(*files.below(course.source).values(), *files.below(course.root / "questions").values())
    lecture(course, "upgrade", A3)
    assert (
        files.digest(*files.below(course.source).values(), *files.below(course.root / "questions").values()) == before
    )
    assert (course.root / f"upgrades/{__version__}/new/questions/{A3}.py").is_file()


def test_an_older_course_is_told_so_and_a_dry_run_changes_nothing(tmp_path, capsys):
    course = from_an_older_release(tmp_path, "nbgrader_config.py")
    lecture(course, "upgrade", "--dry-run")
    assert not is_shipped(course, "nbgrader_config.py")
    files.write(tmp_path / "class.csv", "id,name\n1,Made Up\n")
    lecture(course, "roster", tmp_path / "class.csv")
    assert capsys.readouterr().err.count("lecture upgrade") == 1


def test_a_later_releases_course_is_not_downgraded(tmp_path):
    course = create(tmp_path / "course")
    Installed("10.0.0", {}).save(course.root)
    with pytest.raises(SystemExit, match="from release 10.0.0"):
        lecture(course, "upgrade")


def test_version(capsys):
    main(["--version"])
    assert capsys.readouterr().out == f"lecture {__version__}\n"
