"""Serve the grader's requests, in the process that runs a student's code.

It holds no key, and the grader believes nothing that it says. Requests and replies are lines of JSON. A request runs a
cell, or the probing half of a check.
"""

import builtins
import contextlib
import importlib
import os
import sys
import threading
import warnings
from typing import Any

import lecture_checks
from lecture_checks import serialise
from lecture_checks.cases import EXTENSIONS
from lecture_checks.probe import attempt
from lecture_checks.probe.tracing import repeatably

from . import figures
from .hidden_modules import HiddenModuleFinder
from .shell import Request, Shell


def prepare(preload: list[str], hidden: list[str]) -> Shell:
    """Does all that can be done once, before any student's code, and returns the shell."""
    sys.meta_path.insert(0, HiddenModuleFinder(hidden))
    for name in lecture_checks.__all__:  # the grader runs the checks itself, so copies of those cells do nothing
        setattr(lecture_checks, name, _do_nothing)
    for name in EXTENSIONS:  # once confined, this process may not be able to read their files
        importlib.import_module(name)
    shell = Shell.create()
    warnings.filterwarnings("ignore", "joblib backend .* is not available")  # for want of shared memory
    figures.install()
    for name in ["bdb", "numpy.random", "numpy.ma", *preload]:  # IPython imports the first at each cell
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    shell.transform_cell("pass")  # loads the tokeniser once, for every fork
    return shell


def serve(shell: Shell, folder: str, most_output: int) -> None:
    """Answers requests until the grader closes the pipe."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    for fd in range(3):
        os.dup2(null, fd)
    os.chdir(folder)
    os.environ.update(HOME=folder, TMPDIR=folder, MPLCONFIGDIR=folder)
    sys.modules["tempfile"].tempdir = folder  # type: ignore[attr-defined]
    sys.path.insert(0, folder)
    builtins.input = _no_input
    # Held here because the student's code may replace them in their modules.
    pid, getpid, dumps = os.getpid(), os.getpid, serialise.dumps

    def send(**message: Any) -> None:
        if getpid() != pid:  # the student's code has forked
            os._exit(0)
        replies.write(dumps(message | {"id": request["id"]}).encode() + b"\n")
        replies.flush()

    def report_from_thread(failure: Any) -> None:
        if failure.exc_value and not isinstance(failure.exc_value, SystemExit):
            shell.send_raised(failure.exc_value)
        threading.__excepthook__(failure)

    shell.send, threading.excepthook = send, report_from_thread
    with repeatably():
        for line in requests:
            request = serialise.loads(line, with_tables=True)
            if "check" in request:
                shell.begin(Request(), most_output)
                send(done=attempt.attempt(shell.user_ns, **request["check"]))
            else:
                _run_cell(shell, most_output, **request["cell"])
                send(done=True)


def _run_cell(
    shell: Shell, most_output: int, source: str, name: str, whole: bool, skip: list[int], draw: bool = True
) -> None:
    """Run a cell, and then shows its figures, which counts as one more statement."""
    request = Request(name, whole, skip, draw)
    shell.begin(request, most_output)
    shell.run_cell(source, store_history=True)
    shell.announce(request.length, line=0, binds=[])
    if request.length in skip:
        request.draw = False
    figures.show()
    shell.send(outputs=shell.outputs.take())


def _do_nothing(*args: Any, **options: Any) -> None:
    pass


def _no_input(prompt: object = "") -> str:
    raise EOFError("nobody is there to type while a notebook is graded")
