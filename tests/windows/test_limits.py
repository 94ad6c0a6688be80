"""The limits on trusted work, where psutil calls every process running, as it does on Windows and macOS."""

import contextlib
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from lecture_course.sandbox.host import launch, resource_usage
from lecture_course.sandbox.host.stops import Reason, Stopped

LOOP = "while True: pass"
IN_A_SUBPROCESS = f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {LOOP!r}])"


@pytest.fixture(autouse=True)
def always_running(monkeypatch):
    if sys.platform == "linux":
        monkeypatch.setattr(resource_usage, "STATUS_SHOWS_SLEEP", False)
        monkeypatch.setattr(psutil.Process, "status", lambda self: psutil.STATUS_RUNNING)


@pytest.fixture
def launcher(tmp_path):
    limits = launch.Limits(cell_seconds=2)
    with contextlib.closing(launch.Launcher(limits, tmp_path).load([], [])) as started:
        yield started


def run(session, source):
    replies = session.ask(cell={"source": source, "name": "cell 1", "whole": False, "skip": []})
    return "".join(output["text"] for reply in replies for output in reply.get("outputs", []))


def test_the_metered_process_runs_the_cells_in_our_environment(launcher):
    with launcher.session({}) as session:
        said = run(session, "import os, sys\nprint(os.getpid(), sys.prefix)")
        assert said == f"{session.meter.kernel.pid} {sys.prefix}\n"


def test_loading_the_libraries_is_not_charged_to_the_first_cell(tmp_path, monkeypatch):
    (tmp_path / "slow_to_load.py").write_text("import time\ntime.sleep(3)")
    monkeypatch.syspath_prepend(tmp_path)
    slow = launch.Launcher(launch.Limits(cell_seconds=1.5), tmp_path).load(["slow_to_load"], [])
    with contextlib.closing(slow), slow.session({}) as session:
        assert run(session, "import sys\nprint('slow_to_load' in sys.modules)") == "True\n"


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (LOOP, Reason.TIME),
        (IN_A_SUBPROCESS, Reason.TIME),
        ("import time\ntime.sleep(60)", Reason.TIME),
        ("import time\nfor _ in range(600): time.sleep(0.1)", Reason.TIME),
    ],
    ids=["loop", "loop in a subprocess", "sleep", "short sleeps"],
)
def test_a_runaway_is_stopped_and_leaves_nothing_behind(launcher, source, reason):
    with launcher.session({}) as session, pytest.raises(Stopped) as stop:
        run(session, source)
    assert stop.value.reason is reason
    assert not Path(session.meter.folder).exists()


def test_a_hoard_is_stopped(tmp_path):
    """The time limit is the usual one, since some machines take seconds to touch so many pages."""
    patient = launch.Launcher(launch.Limits(memory_mb=100), tmp_path).load([], [])
    with contextlib.closing(patient), patient.session({}) as session, pytest.raises(Stopped) as stop:
        run(session, "import time\nkept = b'x' * 450_000_000\ntime.sleep(60)")
    assert stop.value.reason is Reason.MEMORY


def test_a_subprocess_ends_with_its_kernel(tmp_path):
    source = (
        "import subprocess, sys\nprint(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid)"
    )
    patient = launch.Launcher(launch.Limits(), tmp_path).load([], [])
    with contextlib.closing(patient), patient.session({}) as session:
        worker = psutil.Process(int(run(session, source)))
    with contextlib.suppress(psutil.TimeoutExpired):  # a container may never reap it
        worker.wait(timeout=2)
    with contextlib.suppress(psutil.NoSuchProcess):
        assert worker.memory_info().rss == 0


@pytest.mark.parametrize(("share", "charged"), [(0, 10), (0.1, 1), (1, 10)])
def test_ten_seconds_with_a_share_of_a_processor_cost_only_that_share(tmp_path, monkeypatch, share, charged):
    """With no share at all, it is asleep."""
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(resource_usage, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda self: (share * clock.now, 0, 0, 0))
    monkeypatch.setattr(psutil.Process, "children", lambda self, recursive: [])
    watching = resource_usage.Meter(psutil.Process().pid, None, str(tmp_path), launch.Limits())
    for _ in range(80):
        clock.now += 0.125
        watching.excess(since=0)
    assert watching.seconds() == pytest.approx(charged)
