"""The zip's own scripts, run in Gradescope's folder layout, give the scores of `lecture grade`."""

import importlib.metadata
import json
import os
import shutil
import subprocess
import sys
import tempfile
import textwrap
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from lecture_course.assignment.source import prepare_master
from lecture_course.commands._autograder.requirements import imported_modules, requirements, unprovided
from lecture_course.sandbox.host.launch import UnprivilegedLauncher
from lecture_course.store import files
from lecture_course.store.settings import Limits

from ..course.helpers import A2, auto_scores, automatic_points, confined, copy_of, edit, hand_in, own, run
from .helpers import POINTS, lecture, signed

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
RIGHT = "Right with a class"


def unpack(course, root):
    with zipfile.ZipFile(course.root / "gradescope" / f"{A2}.zip") as bundle:
        bundle.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    return root


def link_requirements(root):
    """In place of setup.sh, which is slow: an environment with only what pip would install."""
    venv.create(root / "venv", symlinks=True)
    (packages,) = (root / "venv").glob("lib/*/site-packages")
    waiting = [Requirement(line) for line in (root / "source/requirements.txt").read_text().split()]
    seen = set()
    while waiting:
        wanted = waiting.pop()
        if wanted.name in seen or (wanted.marker and not wanted.marker.evaluate({"extra": ""})):
            continue
        seen.add(wanted.name)
        installed = importlib.metadata.distribution(wanted.name)
        waiting += map(Requirement, installed.requires or [])
        for top in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                add(Path(installed.locate_file(top)), packages / top)


def add(source, target):
    """Hard links, since a confined kernel cannot follow a symbolic one out of its environment."""
    if source.is_dir():
        shutil.copytree(source, target, copy_function=lambda old, new: add(Path(old), new))
        return
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def script(root, name, **variables):
    env = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    subprocess.run(["bash", name], cwd=root, env=env | variables | {"AUTOGRADER": str(root)}, check=True)


def results(root, content):
    files.write(root / "submission/mine.ipynb", content)
    script(root, "run_autograder")
    return json.loads((root / "results/results.json").read_bytes())


def with_answers_after(course, code):
    """Each answer is one statement with the code, so that a failure of the code takes the answer with it."""
    work = json.loads(signed(course))
    for item in work["cells"]:
        if item["cell_type"] == "code" and item["metadata"].get("nbgrader", {}).get("solution"):
            item["source"] = f"if True:\n    {code}\n" + textwrap.indent("".join(item["source"]), "    ")
    return json.dumps(work)


def scored(found):
    return [test for test in found["tests"] if test["max_score"]]


def before_publication(found):
    """By Gradescope's specification: the top-level output, visible tests, and a total unless a test awaits publication."""
    shown = [test.get("visibility", found.get("visibility", "visible")) for test in found["tests"]]
    assert found["stdout_visibility"] == "hidden" and "after_due_date" not in shown
    total = None if "after_published" in shown else found.get("score", sum(test["score"] for test in found["tests"]))
    return found["output"], [test for test, when in zip(found["tests"], shown) if when == "visible"], total


def assert_not_graded(found, cause):
    assert cause in found["output"] and "the 0 is not a mark" in found["output"]
    assert [(test["name"], test["visibility"]) for test in found["tests"]] == [
        ("NEEDS ATTENTION: not graded", "visible")
    ]


@pytest.fixture(scope="module")
def bundled(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("bundled"))
    lecture(course, "gradescope", A2)
    return course


@pytest.fixture(scope="module")
def environment(bundled, tmp_path_factory):
    root = unpack(bundled, tmp_path_factory.mktemp("environment"))
    link_requirements(root)
    return root / "venv"


@pytest.fixture
def root(bundled, environment, tmp_path):
    root = unpack(bundled, tmp_path / "autograder")
    (root / "venv").symlink_to(environment)
    return root


@confined
def test_scores_agree(course, root):
    kinds = ["Bias lost in predict", "Squares the condition"]
    for kind in kinds:
        hand_in(course, kind, signed(course, kind))
    lecture(course, "grade", A2)
    for kind in kinds:
        tests = scored(results(root, signed(course, kind)))
        assert {test["name"]: test["max_score"] for test in tests} == automatic_points(course)
        assert {test["name"]: test["score"] for test in tests}.items() <= auto_scores(course)[kind].items()


@confined
def test_a_score_lost_to_the_container_is_flagged(bundled, root):
    tests = results(root, with_answers_after(bundled, "import statsmodels_of_my_own"))["tests"]
    short = [test for test in tests if test["score"] < test["max_score"]]
    assert short and all("NEEDS ATTENTION" in test["name"] and "of_my_own" in test["output"] for test in short)


@confined
def test_an_upload_cannot_use_the_bundles_textbook(bundled, root):
    assert (root / "source/code/lecture_lib/textbook.py").exists()
    code = "from lecture_lib import textbook; assert float(textbook.ridge(np.eye(1), np.full(1, 4), 1)[0]) == 2"
    tests = scored(results(root, with_answers_after(bundled, f"import numpy as np; {code}")))
    assert tests and not any(test["score"] for test in tests)


@confined
def test_nothing_that_a_run_finds_shows_before_publication(bundled, root):
    work = json.loads(signed(bundled))
    work["cells"].append(own("import lecture_checks\nimport sys\nsys.settrace(None)\nimport os\nos._exit(1)"))
    stopped = results(root, json.dumps(work))
    notes = [test["output"] for test in stopped["tests"] if test["visibility"] == "hidden"]
    assert "reaches into the checks" in notes[0] and "stopped" in notes[0]

    description = json.loads((root / "source/master.json").read_bytes())
    description["limits"]["notebook_seconds"] = 0.001
    (root / "source/master.json").write_text(json.dumps(description))
    unfinished = results(root, signed(bundled))
    assert [test["name"] for test in unfinished["tests"]] == ["NEEDS ATTENTION: not graded"]

    receipt = "Your notebook was read. Scores show once grades are published.\n"
    receipt += "graded mine.ipynb, whose name is not the hand-out's"
    assert before_publication(stopped) == before_publication(unfinished) == (receipt, [], None)


@confined
def test_a_blank_upload_after_finished_work_needs_attention(bundled, root):
    earlier = {"submission_time": "Monday", "results": {"extra_data": {"answered": {"polyBasis": "Monday"}}}}
    metadata = {"users": [{"name": "Ada Made-up"}], "created_at": "Tuesday", "previous_submissions": [earlier]}
    files.write(root / "submission_metadata.json", json.dumps(metadata))
    found = results(root, bundled.release / A2 / f"{A2}.ipynb")
    (doubt,) = [test for test in found["tests"] if "NEEDS ATTENTION" in test["name"]]
    assert "polyBasis, answered on Monday" in doubt["output"] and doubt["visibility"] == "hidden"
    assert found["extra_data"] == {"answered": {"polyBasis": "Monday"}} and "Ada Made-up" in found["output"]


def test_more_minutes_than_gradescope_offers_are_refused(bundled):
    assert "10<=x<=40" in run(bundled, "lecture", "gradescope", A2, "--minutes", "41", fails=True)


def test_a_damaged_notebook_is_not_graded(root):
    assert_not_graded(results(root, "{"), "cannot be read")


def test_a_failure_of_the_grader_is_not_a_mark(root):
    (root / "source/master.json").write_text("{")
    assert_not_graded(results(root, "{"), "JSONDecodeError")


@pytest.mark.parametrize("python", ["exit 1", "kill -9 $$", "exec sleep 600"])
def test_results_are_written_when_python_fails_is_killed_or_hangs(root, python):
    (root / "venv").unlink()
    files.write(root / "venv/bin/python", f"#!/bin/sh\n{python}\n")
    (root / "venv/bin/python").chmod(0o755)
    edit(root / "run_autograder", " 570 ", " 0.2 ")
    assert_not_graded(results(root, "{"), "did not finish")


def test_the_limits_fit_the_default_container_and_written_answers_stay_at_home(root):
    limits = json.loads((root / "source/master.json").read_bytes())["limits"]
    assert (limits["memory_mb"], limits["notebook_seconds"], limits["cell_seconds"]) == (268, 240, 15)
    bundled = {name: path.read_bytes() for name, path in files.below(root / "source").items()}
    assert not any(b"Model answer." in content for name, content in bundled.items() if not name.startswith("code/"))
    assert not any(b"make a regular wave" in content for content in bundled.values())  # from a written answer


def test_every_import_is_found_however_it_is_spelt(course):
    path = course.source / A2 / f"{A2}.ipynb"
    master = json.loads(path.read_bytes())
    answer = next(
        item for item in master["cells"] if item["cell_type"] == "code" and "BEGIN SOLUTION" in "".join(item["source"])
    )
    hidden = "### BEGIN SOLUTION\nimport numpy as np, pandas as pd\n%time import yaml\n### END SOLUTION\n"
    answer["source"] = hidden + "".join(answer["source"])
    path.write_text(json.dumps(master))
    files.write(path.with_name("helper.py"), "def f():\n    from sklearn.svm import SVR; import not_installed\n")
    with (course.root / "questions" / f"{A2}.py").open("a") as file:
        file.write("\nimport importlib\nimportlib.import_module('bs4')\n__import__('jinja2')\n")

    prepared = prepare_master(course, A2)
    modules = imported_modules(course, prepared)
    pinned = requirements(modules).split()
    for name in ("pandas", "pyyaml", "scikit-learn", "beautifulsoup4", "jinja2"):
        assert f"{name}=={importlib.metadata.version(name)}" in pinned
    assert unprovided(modules, course, prepared) == ["not_installed"]


@pytest.mark.skipif("GRADESCOPE_PYTHON" not in os.environ, reason="slow, and needs a Python 3.10: see its docstring")
def test_setup_on_an_image_with_another_python(bundled, tmp_path):
    """Gradescope's default image has Python 3.10. To try `setup.sh` with one, on Linux:

    micromamba create -y -p "$PWD/../python310" -c conda-forge python=3.10
    GRADESCOPE_PYTHON="$PWD/../python310/bin/python3" pytest -n0 tests/term/test_gradescope.py -k another_python
    """
    root, programs = unpack(bundled, tmp_path / "autograder"), tmp_path / "bin"
    programs.mkdir()
    for name in ("bash", "chmod", "cp", "mkdir", "rm", "timeout", "uname"):
        (programs / name).symlink_to(shutil.which(name))
    (programs / "python3").symlink_to(os.environ["GRADESCOPE_PYTHON"])
    (programs / "python").symlink_to(Path(sys.executable).resolve())  # for uv to find, in place of a download
    script(root, "source/setup.sh", PATH=str(programs), UV_PYTHON_DOWNLOADS="never")
    assert (root / "tools/bin/uv").exists()
    assert sum(test["score"] for test in results(root, signed(bundled))["tests"]) == POINTS[RIGHT]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="Gradescope runs it as root")
def test_without_landlock_the_code_still_cannot_read_the_key():
    with tempfile.TemporaryDirectory() as source:  # made with mode 700, as setup.sh leaves source/
        (seed := Path(source, "private_seed.txt")).write_text("secret")
        launcher = UnprivilegedLauncher(Limits(), Path(source)).load([], [])
        code = f"open('mine', 'w').close(); print('wrote')\nopen({str(seed)!r}).read()"
        with launcher.session({}) as session:
            said = str(list(session.ask(cell={"source": code, "name": "cell 1", "whole": False, "skip": []})))
        launcher.close()
    assert "wrote\\n" in said and "PermissionError" in said
