"""Commands take turns where the system's locks do nothing, as in Docker Desktop's shared folders."""

import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

from lecture_course.store import locks
from lecture_course.store.gradebook import Gradebook

LEASE_SECONDS = 1.0
IN_A_CONTAINER = f"""
import fcntl, socket, sys
from pathlib import Path
fcntl.flock = lambda *args: None
socket.gethostname = lambda: "container"
from lecture_course.store import locks
from lecture_course.store.gradebook import Gradebook
locks.LEASE_SECONDS = {LEASE_SECONDS}
with %s:
    print("holding", flush=True)
    sys.stdin.read()
"""
A_TURN = "locks.turn(Path(), print)"


@contextmanager
def container(folder, holding):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", IN_A_CONTAINER % holding], cwd=folder, text=True, **pipes) as process:
        try:
            assert process.stdout.readline() == "holding\n"
            yield process
        finally:
            process.kill()


@pytest.fixture(autouse=True)
def short_leases(monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", LEASE_SECONDS)


def test_a_command_waits_for_a_container_until_that_is_killed(tmp_path):
    waits, has_turn = threading.Event(), threading.Event()

    def command():
        with locks.turn(tmp_path, waits.set):
            has_turn.set()

    with container(tmp_path, A_TURN) as process:
        threading.Thread(target=command, daemon=True).start()
        assert waits.wait(30) and not has_turn.wait(2 * LEASE_SECONDS)
        process.kill()
        assert has_turn.wait(30)


def test_a_paused_container_that_has_lost_its_turn_stops(tmp_path):
    with container(tmp_path, A_TURN) as process:
        process.send_signal(signal.SIGSTOP)
        with locks.turn(tmp_path, print):
            process.send_signal(signal.SIGCONT)
            assert process.wait(30) == 1
        assert "Run the command again" in process.stderr.read()


def test_the_gradebook_is_used_by_one_side_at_a_time(tmp_path):
    has_read = threading.Event()

    def read():
        with Gradebook(tmp_path / "gradebook.db").transaction():
            has_read.set()

    with container(tmp_path, "Gradebook(Path('gradebook.db')).transaction()") as process:  # SQLite locks nothing yet
        threading.Thread(target=read, daemon=True).start()
        assert not has_read.wait(LEASE_SECONDS / 2)
        process.stdin.close()
        assert has_read.wait(30)


def test_a_container_that_is_grading_does_not_hold_up_the_marking_pages_saves(tmp_path):
    with container(tmp_path, A_TURN), Gradebook(tmp_path / "gradebook.db").transaction() as db:
        assert db.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,)
