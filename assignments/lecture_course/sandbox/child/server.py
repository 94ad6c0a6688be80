"""Fork one confined kernel for each run, from a server that has already loaded the libraries.

A fork inherits its parent's memory, so this process is never shown a seed, a key or a submission: the grader talks to
each kernel directly, over pipes that pass through here unread.
"""

import contextlib
import gc
import json
import os
import resource
import select
import signal
import socket
import sys
from typing import Any, NoReturn

import psutil

from .. import scratch
from . import kernel, landlock, libc, seccomp, unprivileged
from .shell import Shell

MOST_OPEN_FILES = 256
OWN_LIBRARIES = "/proc/self/maps"  # of the kernel alone. scikit-learn's KMeans reads it to find the BLAS.
# Students reach for these even where the master does not. Here they load once, and not in each such fork.
OFTEN_IMPORTED = ["numpy.polynomial", "scipy.linalg"]


def main(control_fd: int, base: str) -> None:
    """Read the policy, loads the libraries, and then forks a kernel each time that the grader asks."""
    control = socket.socket(fileno=control_fd)
    try:
        line = sys.stdin.readline()
        if not line:  # the grader stopped before it had anything to run
            return
        policy = json.loads(line)
        libc.call("prctl", libc.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        with contextlib.suppress(OSError):  # a kernel would meet the same error, and can report it
            seccomp.program(None)  # compiled once, for every fork
        shell = kernel.prepare([*OFTEN_IMPORTED, *policy["preload"]], policy["hidden"])
        _forget_unreadable_sources(policy["readable"])
        gc.freeze()  # or each fork's collector would copy every page that holds an object
        while True:
            folder, pipes, _, _ = socket.recv_fds(control, 4096, 2)
            if not folder:
                break
            _run(control, shell, policy, os.fsdecode(folder), pipes)
    except ConnectionError:
        pass
    finally:  # the grader has finished, or has been killed
        scratch.remove(base)
    os._exit(0)


def _forget_unreadable_sources(readable: list[str]) -> None:
    """Remove the file name of each loaded module that a kernel cannot read.

    Tools such as %autoreload open the file of every loaded module, and complain on stderr if they cannot.
    """
    allowed = tuple(os.path.join(path, "") for path in readable)
    for module in list(sys.modules.values()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and not os.path.join(os.path.realpath(file), "").startswith(allowed):
            del module.__file__
            module.__spec__ = None


def _run(control: socket.socket, shell: Shell, policy: dict[str, Any], folder: str, pipes: list[int]) -> None:
    """Fork one kernel, and kills all its processes when the grader has finished with it."""
    ours, theirs = socket.socketpair()
    pid = os.fork()
    if pid == 0:
        _become_kernel(shell, policy, folder, pipes, theirs)
    try:
        theirs.close()
        for fd in pipes:
            os.close(fd)
        with ours:
            _, listeners, _, _ = socket.recv_fds(ours, 1, 1)
            failure = ours.recv(4096).decode()  # empty once the kernel is confined
        control.send(json.dumps({"pid": pid, "failure": failure}).encode())
        _answer_forks(control, listeners, policy["processes"])
        control.recv(16)
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGKILL)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()
    for fd in listeners:
        os.close(fd)
    control.send(b"stopped")


def _answer_forks(control: socket.socket, listeners: list[int], most_tasks: int) -> None:
    """Allow or refuse each new process and thread, until the grader speaks."""
    waiting = select.poll()
    for fd in (control.fileno(), *listeners):
        waiting.register(fd, select.POLLIN)
    while True:
        ready = dict(waiting.poll())
        if control.fileno() in ready:
            return
        for listener, events in ready.items():
            if events & select.POLLIN:
                seccomp.answer_fork(listener, allow=_count_tasks() < most_tasks)
            else:  # the kernel has exited
                waiting.unregister(listener)


def _count_tasks() -> int:
    count = 0
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):
            count += process.num_threads()
    return count


def _become_kernel(
    shell: Shell, policy: dict[str, Any], folder: str, pipes: list[int], parent: socket.socket
) -> NoReturn:
    try:
        try:
            _confine(policy, folder, parent)
        except Exception as error:
            parent.send(f".{error}".encode())
            raise
        for target, fd in enumerate(pipes):
            os.dup2(fd, target)
        os.closerange(3, 1 << 16)  # the control socket and the listener above all
        os.open(OWN_LIBRARIES, os.O_PATH)  # Landlock's rule lapses if Linux drops the file from its cache
        kernel.serve(shell, folder, policy["output"])
    finally:
        os._exit(0)


def _confine(policy: dict[str, Any], folder: str, parent: socket.socket) -> None:
    """Apply the limits and the confinement to this process."""
    os.setsid()
    _set_limit(resource.RLIMIT_AS, psutil.Process().memory_info().vms + policy["memory"])
    _set_limit(resource.RLIMIT_FSIZE, policy["disk"])
    _set_limit(resource.RLIMIT_NOFILE, MOST_OPEN_FILES)
    _set_limit(resource.RLIMIT_CORE, 0)
    listener = seccomp.count_forks() if policy["seccomp"] else None
    socket.send_fds(parent, [b"."], [] if listener is None else [listener])
    if policy["abi"]:
        landlock.restrict(policy["abi"], [*policy["readable"], OWN_LIBRARIES], policy["listable"], folder)
    else:
        unprivileged.restrict(policy, folder)
    libc.call("prctl", libc.PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)  # a change of user would clear it
    if policy["seccomp"]:
        seccomp.restrict(signals_scoped=policy["abi"] >= landlock.SIGNALS_SCOPED)


def _set_limit(kind: int, most: int) -> None:
    _, hard = resource.getrlimit(kind)
    if hard != resource.RLIM_INFINITY:
        most = min(most, hard)
    resource.setrlimit(kind, (most, most))
