"""The trial that comes before grading, on imitations of the machines that instructors have."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from lecture_course import CourseError
from lecture_course.sandbox.child import landlock
from lecture_course.sandbox.host import launch, policy
from lecture_course.sandbox.host.self_test import verify_confinement
from lecture_course.store.settings import Limits

from .helpers import A2, auto_scores, automatic_points, confined, copy_of, grade, hand_in, notebook

pytestmark = [confined, pytest.mark.fresh_servers]
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")
with_landlock = pytest.mark.skipif(sys.platform != "linux" or not landlock.version(), reason="needs Landlock")

REFUSES = """
import struct
from lecture_course.sandbox.child import landlock, libc
def call(function, *args, real=libc.call):
    if {}:
        raise OSError(22, "Invalid argument")
    return real(function, *args)
libc.call = call
"""
RHEL = REFUSES.format("args[0] == landlock.CREATE_RULESET and args[1] and struct.unpack('QQQ', args[1])[2] & 2")
WINDOWS_DRIVE = REFUSES.format("args[0] == landlock.ADD_RULE")
CONTAINER = REFUSES.format("function == 'unshare'")


@pytest.fixture
def imitate(monkeypatch):
    """Make the grader and its servers meet a kernel that refuses some calls."""

    def install(kernel):
        python = launch.Launcher._python
        monkeypatch.setattr(landlock.libc, "call", landlock.libc.call)  # so that it is put back
        exec(kernel, {})
        prefix = f"exec({kernel!r}, {{}}); "
        monkeypatch.setattr(launch.Launcher, "_python", lambda self, code, **more: python(self, prefix + code, **more))

    return install


def started(kind, course):
    return contextlib.closing(kind(Limits(), course.root).load([], policy.ALWAYS_HIDDEN))


def said(session, source):
    return str(list(session.ask(cell={"source": source, "name": "cell 1", "whole": False, "skip": []})))


def test_it_notices_all_three_escapes(course):
    escapes = "could read .*private_seed.txt and write in .* and open a network connection"
    with started(launch.Launcher, course) as launcher, pytest.raises(CourseError, match=escapes):
        verify_confinement(launcher, course)


def test_nobody_is_graded_if_the_settings_expose_the_answers(course):
    settings = course.root / "lecture.toml"
    settings.write_text(settings.read_text().replace("readable = []", "readable = ['source']"))
    hand_in(course, "student", notebook(course))
    with pytest.raises(SystemExit, match="could read .*source.*ipynb"):
        grade(course, A2)
    assert auto_scores(course) == {}


@with_landlock
def test_it_steps_down_where_the_signal_scope_is_rejected(course, imitate, monkeypatch):
    monkeypatch.setattr(landlock, "version", lambda: 6)
    imitate(RHEL)
    with started(launch.ConfinedLauncher, course) as launcher:
        assert 0 < launcher.policy["abi"] < 6
        verify_confinement(launcher, course)
        with launcher.session({}) as session:
            assert "PermissionError" in said(session, "import os; os.kill(os.getppid(), 0)")


@with_landlock
def test_a_refused_rule_names_its_path_and_the_remedy(course, imitate):
    imitate(WINDOWS_DRIVE)
    with started(launch.ConfinedLauncher, course) as launcher, pytest.raises(CourseError, match="rule for /.*/mnt/c"):
        verify_confinement(launcher, course)


@with_landlock
@pytest.mark.parametrize("lost, problem", [("data.csv", "could not read .*data.csv"), ("/", "did not finish")])
def test_a_rule_that_has_no_effect_is_noticed(course, monkeypatch, lost, problem):
    (course.root / "data.csv").write_text("1")
    readable = policy.readable
    monkeypatch.setattr(policy, "readable", lambda *args: [path for path in readable(*args) if lost not in path])
    launcher = launch.ConfinedLauncher(Limits(readable=["data.csv"]), course.root).load([], policy.ALWAYS_HIDDEN)
    with contextlib.closing(launcher), pytest.raises(CourseError, match=f"{problem}.*/mnt/c"):
        verify_confinement(launcher, course)


@as_root
def test_in_a_container_an_open_course_is_refused_and_left_as_it_is(released, imitate, request):
    home = Path(tempfile.mkdtemp())
    request.addfinalizer(lambda: shutil.rmtree(home))
    course = copy_of(released, home)
    for path in (home, course.root, course.root / "private_seed.txt"):
        path.chmod(0o755)
    modes = {path: path.stat().st_mode for path in home.rglob("*")}
    imitate(CONTAINER)
    with started(launch.UnprivilegedLauncher, course) as launcher, pytest.raises(CourseError, match="read .*seed"):
        verify_confinement(launcher, course)
    assert {path: path.stat().st_mode for path in modes} == modes


@as_root
def test_in_a_container_kernels_cannot_read_each_other(course, imitate):
    imitate(CONTAINER)
    with (
        started(launch.UnprivilegedLauncher, course) as first,
        started(launch.UnprivilegedLauncher, course) as second,
        first.session({"work": course.root / "lecture.toml"}) as one,
        second.session({}) as other,
    ):
        read = f"open({one.meter.folder + '/work'!r}).close()"
        assert "Error" not in said(one, read)
        assert "PermissionError" in said(other, read)


def test_the_cause_is_named_however_many_paths_are_open(course):
    for number in range(200):
        (course.source / A2 / f"{'long' * 40}{number}.ipynb").touch()
    with started(launch.Launcher, course) as launcher, pytest.raises(CourseError, match="could read .*private_seed"):
        verify_confinement(launcher, course)


def test_a_python_built_for_an_old_c_library_confines(course, imitate, monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    imitate("import os; vars(os).pop('memfd_create', None)")
    hand_in(course, "student", notebook(course))
    grade(course, A2)
    assert automatic_points(course).items() <= auto_scores(course)["student"].items()
