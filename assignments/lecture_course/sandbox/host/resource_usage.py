"""Measure a running kernel's time, memory and disk space from outside."""

import contextlib
import os
import shutil
import sys
import time
from pathlib import Path

import psutil

from ...store.settings import MB, Limits
from .. import scratch
from .stops import Reason

PYTHON_MB = 300  # allowed beyond the limit, for Python and its libraries
LEAST_FREE_BYTES = 64 * 1024  # a full disk may still report a few blocks
LONGEST_PAUSE = 0.5  # seconds: a longer gap between looks means that the grader itself was held up
STATUS_SHOWS_SLEEP = sys.platform == "linux"  # on Windows and macOS, psutil calls a sleeping process running
SPELL_SECONDS = 1.0  # long enough to judge by processor time, which Windows counts in ticks of 16 ms
IDLE_SHARE = 0.02  # of a processor: work that wants one gets more, unless fifty programs compete for each


class Meter:
    """A meter measures one kernel and its subprocesses against the limits.

    Time is processor time, plus time with every thread asleep. Waiting for a processor is not sleep.
    """

    def __init__(self, pid: int, parent: int | None, folder: str, limits: Limits) -> None:
        self.kernel, self.folder, self.limits = psutil.Process(pid), folder, limits
        self.server = psutil.Process(parent) if parent else None  # it also adopts the kernel's orphans
        self.asleep, self.last_look, self.working = 0.0, time.monotonic(), 0.0
        self.spell, self.working_before_spell = 0.0, 0.0
        self.subprocesses: list[psutil.Process] = []  # as of the last look
        self.given_bytes = scratch.size(folder, 1 << 60)

    def seconds(self) -> float:
        """Return the time used so far, and is quick. A process that has ended is counted in its parent's time."""
        working = 0.0
        for process in [self.kernel, *self.subprocesses]:
            with contextlib.suppress(psutil.Error):
                working += sum(process.cpu_times()[:4])
        self.working, self.last_look = max(self.working, working), time.monotonic()
        return self.working + self.asleep

    def excess(self, since: float, kept_waiting: bool = False) -> Reason | None:
        """Return the limit that has been passed, if any.

        A kernel is ``kept_waiting`` while the grader has replies to read.
        """
        pause = min(time.monotonic() - self.last_look, LONGEST_PAUSE)
        with contextlib.suppress(psutil.Error):
            descendants = (self.server or self.kernel).children(recursive=True)
            self.subprocesses = [process for process in descendants if process.pid != self.kernel.pid]
        family = [self.kernel, *self.subprocesses]
        if not kept_waiting:
            self.asleep += self._sleep_by_status(pause) if STATUS_SHOWS_SLEEP else self._sleep_by_idleness(pause)
        memory, disk = 0, 0
        for process in family:
            with contextlib.suppress(psutil.Error):
                if self.subprocesses and sys.platform == "linux":  # only Linux has this, and it is slower to read
                    memory += process.memory_full_info().pss  # counts shared pages once
                else:
                    memory += process.memory_info().rss
                disk += _unlinked(process.pid)
        if self.seconds() - since > self.limits.cell_seconds:
            return Reason.TIME
        if memory > (self.limits.memory_mb + PYTHON_MB) * MB:
            return Reason.MEMORY
        if self.disk_is_full(disk):
            return Reason.DISK
        return None

    def _sleep_by_status(self, pause: float) -> float:
        """Return the pause if no thread wants a processor, and otherwise 0."""
        servers = [self.server] if self.server else []  # each new thread or process waits for its consent
        if any(map(_wants_a_processor, [self.kernel, *self.subprocesses, *servers])):
            return 0.0
        return pause

    def _sleep_by_idleness(self, pause: float) -> float:
        """Return the seconds to count as sleep.

        Pauses add up to a spell, which counts if it used next to no processor time.
        """
        self.spell += pause
        if self.spell < SPELL_SECONDS:
            return 0.0
        self.seconds()  # brings ``working`` up to date
        spell, worked = self.spell, self.working - self.working_before_spell
        self.spell, self.working_before_spell = 0.0, self.working
        return spell if worked < IDLE_SHARE * spell else 0.0

    def disk_is_full(self, unlinked: int = 0) -> bool:
        most = self.given_bytes + int(self.limits.disk_mb * MB)
        return unlinked + scratch.size(self.folder, most) > most

    def machine_has_no_space(self) -> bool:
        return shutil.disk_usage(Path(self.folder).parent).free < LEAST_FREE_BYTES


def _wants_a_processor(process: psutil.Process) -> bool:
    """Return whether any of its threads is running, or waiting its turn to run."""
    threads = [process.pid]
    with contextlib.suppress(OSError):  # on Linux a process's status is only that of its first thread
        threads = [int(name) for name in os.listdir(f"/proc/{process.pid}/task")]
    for thread in threads:
        with contextlib.suppress(psutil.Error):
            if psutil.Process(thread).status() == psutil.STATUS_RUNNING:
                return True
    return False


def _unlinked(pid: int) -> int:
    """Return the bytes in deleted files that the process still has open."""
    total = 0
    with contextlib.suppress(OSError):
        for link in Path(f"/proc/{pid}/fd").iterdir():
            status = os.stat(link)
            if status.st_nlink == 0:
                total += status.st_size
    return total
