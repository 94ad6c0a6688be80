"""Start kernels: confined forks of a warm server or, for trusted work, ordinary processes."""

import itertools
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import psutil

from ... import CourseError
from ...store.settings import MB, Limits
from .. import scratch
from ..child import landlock, seccomp
from . import policy
from .resource_usage import Meter
from .session import Session

PASSED_ON = ("HOME", "SYSTEMROOT", "USERPROFILE", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "OPENBLAS_CORETYPE", "TZ")
# Neither Debian nor systemd gives out these ids. Each launcher takes its own, so that kernels cannot read each other.
SPARE_USERS = range(60578, 61184)
_launches = itertools.count(secrets.randbelow(len(SPARE_USERS)))  # another grader may be running too
READY = b"kernel ready"
SERVER_DIED = "the process that runs submissions has died. Run the command again."
WAYS_FORWARD = (
    'Grade in WSL or a Linux container (see "Where grading can run" in docs/grading.md) or, only if you would run'
    " this work yourself, add --trusted."
)


def obstacle() -> str:
    """Return why this system cannot confine a kernel, or "" if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    if not landlock.usable_version() and os.geteuid() != 0:
        return "this kernel has no Landlock, and without it only root can confine"
    if not seccomp.available():
        return "libseccomp 2.5 or later is not installed"
    return ""


def is_sure_to_confine() -> bool:
    """Return whether confinement is certain to work here. Without Landlock, it depends on folders' permissions."""
    return not obstacle() and bool(landlock.usable_version())


def _kill_with_descendants(pid: int) -> None:
    """Kill a kernel and its subprocesses. One left behind would run on, and on Windows would lock its folder."""
    with suppress(psutil.NoSuchProcess):
        kernel = psutil.Process(pid)
        for process in [kernel, *kernel.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()


class Launcher:
    """This launcher runs one kernel at a time, unconfined. It can start none until ``load`` has been called."""

    def __init__(self, limits: Limits, course: Path) -> None:
        self.limits, self.course, self.cancelled = limits, course, threading.Event()
        self.base = tempfile.mkdtemp(prefix="lecture-")

    def load(self, preload: list[str], hidden: list[str]) -> Self:
        """Set the modules that every kernel has imported, and those that it cannot use. Return the launcher."""
        self.policy: dict[str, Any] = {"preload": preload, "hidden": hidden, "output": int(self.limits.output_mb * MB)}
        return self

    @contextmanager
    def session(self, files: dict[str, Path]) -> Iterator[Session]:
        """Start a fresh kernel in a new folder that holds copies of ``files``, and removes both afterwards."""
        folder = tempfile.mkdtemp(dir=self.base)
        try:
            for name, path in files.items():
                Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, Path(folder, name))
            with self._kernel(folder) as (requests, replies, pid, parent):
                session = Session(requests, replies, Meter(pid, parent, folder, self.limits), self.cancelled)
                try:
                    yield session
                finally:
                    session.close()
        finally:
            scratch.remove(folder)

    @contextmanager
    def _kernel(self, folder: str) -> Iterator[tuple[Any, Any, int, int | None]]:
        """Start a kernel, and yields its request and reply pipes, its process id, and that of its server if any."""
        shell = f"kernel.prepare({self.policy['preload']!r}, {self.policy['hidden']!r})"
        code = f"from lecture_course.sandbox.child import kernel; shell = {shell}; "
        code += f"import os; os.write(1, {READY!r} + b'\\n'); "
        code += f"kernel.serve(shell, {folder!r}, {self.policy['output']})"
        process = self._python(code, stdout=subprocess.PIPE)
        try:
            assert process.stdout
            for line in process.stdout:  # loading the libraries is not to be charged to the first cell
                if READY in line:
                    break
            yield process.stdin, process.stdout, process.pid, None
        finally:
            _kill_with_descendants(process.pid)
            process.wait()

    def _python(self, code: str, **options: Any) -> subprocess.Popen[bytes]:
        """Start a fresh interpreter, with our packages and none of the instructor's environment."""
        environment = {name: os.environ[name] for name in PASSED_ON if name in os.environ} | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.defpath]),
            "IPYTHONDIR": self.base,
            "MPLBACKEND": "agg",  # for a submission's subprocesses: the kernel has its own
            "JOBLIB_MULTIPROCESSING": "0",  # or joblib warns, on stderr, that it has no shared memory
            "USER": "student",  # getpass cannot read the list of users
            "NBGRADER_EXECUTION": "autograde",
            **dict.fromkeys(["PYTHONUTF8", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
            "PYTHONHASHSEED": "0",
            "MALLOC_ARENA_MAX": "2",  # each arena would take 64 MB of the memory limit
            # Freed arrays and image buffers are used again, not returned and then faulted back in page by page.
            "MALLOC_MMAP_THRESHOLD_": str(16 * MB),
            "MALLOC_TRIM_THRESHOLD_": str(32 * MB),
        }
        path = f"import sys; sys.path[:] = {[entry for entry in sys.path if os.path.isabs(entry)]!r}; "
        python = sys.executable
        if sys.platform == "win32" and sys.prefix != sys.base_prefix:
            # A virtual environment's python.exe only starts the real one, which is the process to meter and to stop.
            # multiprocessing goes round it in the same way.
            python, environment["__PYVENV_LAUNCHER__"] = sys._base_executable, sys.executable
        command = [python, "-P", "-c", path + code]
        return subprocess.Popen(command, env=environment, cwd=self.base, stdin=subprocess.PIPE, **options)

    def close(self) -> None:
        scratch.remove(self.base)


class ConfinedLauncher(Launcher):
    """This launcher confines its kernels with Landlock or, where there is none, as an unprivileged user."""

    def __init__(self, limits: Limits, course: Path) -> None:
        """Start the server, which imports its libraries while the grader reads the master."""
        super().__init__(limits, course)
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:  # in its own session, it outlives a killed grader long enough to clean up
            code = f"from lecture_course.sandbox.child import server; server.main({theirs.fileno()}, {self.base!a})"
            self.server = self._python(code, pass_fds=[theirs.fileno()], start_new_session=True)

    def load(self, preload: list[str], hidden: list[str]) -> Self:
        super().load(preload, hidden)
        limits, course = self.limits, self.course
        self.policy |= {
            "abi": self._landlock_version(),
            "seccomp": seccomp.available(),
            "base": self.base,
            "readable": policy.readable(course, hidden, [(course / path).resolve() for path in limits.readable]),
            "listable": [str(folder) for folder in policy.package_folders()],
            "memory": int(limits.memory_mb * MB),
            "disk": int(limits.disk_mb * MB) + 1,
            "processes": limits.processes,
        }
        if not self.policy["abi"]:
            os.chmod(self.base, 0o711)  # the user must pass through it to its own folder
            self.policy["user"] = SPARE_USERS[next(_launches) % len(SPARE_USERS)]
            self.policy["course"] = str(course.resolve())
            named = [Path(self.base), *(course.absolute() / path for path in limits.readable)]
            self.policy["links"] = policy.links(course, hidden, named)
        assert self.server.stdin
        with self.server.stdin as stdin:
            stdin.write(json.dumps(self.policy).encode())
        return self

    def _landlock_version(self) -> int:
        return landlock.usable_version()

    @contextmanager
    def _kernel(self, folder: str) -> Iterator[tuple[Any, Any, int, int | None]]:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        try:
            socket.send_fds(self.control, [os.fsencode(folder)], [their_requests, their_replies])
            started = json.loads(self.control.recv(4096))
        except (OSError, ValueError):
            raise CourseError(SERVER_DIED) from None
        finally:
            os.close(their_requests)
            os.close(their_replies)
        if started["failure"]:
            raise CourseError(
                f"students' code cannot be confined here: {started['failure'].strip('.')}. {WAYS_FORWARD}"
            )
        try:
            yield os.fdopen(requests, "wb"), os.fdopen(replies, "rb"), started["pid"], self.server.pid
        finally:
            try:
                self.control.send(b"stop")
                alive = self.control.recv(16)
            except OSError:
                alive = b""
            if not alive:  # the kernel died with its server, which is not the student's doing
                raise CourseError(SERVER_DIED)

    def close(self) -> None:
        self.control.close()
        assert self.server.stdin
        self.server.stdin.close()  # it may still be waiting for its policy
        self.server.wait()


class UnprivilegedLauncher(ConfinedLauncher):
    """This launcher always confines as an unprivileged user.

    It is for root in a throw-away container, which may lack libseccomp too. The folder with the key must be closed.
    """

    def _landlock_version(self) -> int:
        return 0
