"""The installed lecture.exe, as a reader, a student and an instructor use it."""

import json
import re
import sys
from pathlib import Path

import pytest

from lecture_course.store.course import Course

from ..checks.test_handout import RUN_CELLS, unzip
from ..course.helpers import A2, auto_scores, automatic_points, edit, hand_in, insert, notebook, own, result, run

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows: .ci/windows runs it under Wine")
LECTURE = Path(sys.executable).with_name("lecture.exe")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    assert sys.prefix != sys.base_prefix, "these tests are of a virtual environment"
    folder = tmp_path_factory.mktemp("windows")
    run(folder, LECTURE, "init", "my course é")
    made = Course(folder / "my course é")
    run(made, LECTURE, "release", A2)
    return made


def test_a_handout_checks_blank_and_right_answers(course, tmp_path):
    folder, count = unzip(course, A2, tmp_path), len(automatic_points(course))
    (folder / "done.ipynb").write_text(json.dumps(notebook(course)))
    # Jupyter shows any character, whatever the code page; files are still opened in the code page.
    code = f"import sys; sys.stdout.reconfigure(encoding='ascii', errors='namereplace')\n{RUN_CELLS}"
    assert run(folder, sys.executable, "-c", code, f"{A2}.ipynb").count(": unanswered") == count
    done = run(folder, sys.executable, "-c", code, "done.ipynb")
    assert len(re.findall(r"(?m)^\\N\{CHECK MARK\} \w+: ", done)) == count and "BALLOT X" not in done


def test_a_loop_and_a_sleep_are_stopped_and_the_answers_after_them_keep_their_marks(course):
    edit(course.root / "lecture.toml", "cell_seconds = 15", "cell_seconds = 6")
    runaways = {"loops": "while True: pass", "sleeps": "import time\ntime.sleep(120)"}
    for student, source in runaways.items():
        hand_in(course, student, insert(notebook(course), "leastSquaresBias", own(source)))
    assert "--trusted" in run(course, LECTURE, "grade", A2, fails=True)
    run(course, LECTURE, "grade", A2, "--trusted")
    for student in runaways:
        assert [repair["kind"] for repair in result(course, student)["repairs"]] == ["cell_stopped"]
        assert auto_scores(course)[student].items() >= automatic_points(course).items()


def test_the_demo_builds_the_book_and_grades_its_class(tmp_path):
    table = run(tmp_path, LECTURE, "demo").split("Made-up student")[1]
    rows = {line[9:32].strip(): line[32:].split() for line in table.splitlines() if line.startswith("Made-up")}
    assert rows["In a group"][0] == "24" and rows["Late"][:2] == ["4.8", "19.2"] and rows["Blank"] == ["0", "graded"]
    assert rows["Unreadable"] == ["needs", "attention"]
    demo = tmp_path / "lecture-demo"
    assert "<img" in next(demo.glob("_build/html/**/lasso.html")).read_text(encoding="utf-8")
    assert (demo / f"course/reports/{A2}.html").is_file() and (demo / f"course/marking/{A2}/you.html").is_file()
