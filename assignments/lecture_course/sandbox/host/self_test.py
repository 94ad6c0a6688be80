"""Test the confinement before any submission runs: a kernel tries what must be refused, and what must work."""

import json
import os
import socket
from collections.abc import Sequence
from pathlib import Path

import numpy

from ... import CourseError
from ...store.bundled import ROOT
from ...store.course import Course
from ..child.landlock import WSL_ADVICE
from . import policy
from .launch import WAYS_FORWARD, Launcher
from .stops import Stopped

# It prints the numbers of the targets on which each action succeeded, since the paths could pass the limit on output.
# It imports only what the kernel has loaded already.
PROBE = """
import json, os, socket, tempfile

def read(path):
    if os.path.isdir(path):
        os.listdir(path)
    else:
        open(path, "rb").close()

def write(folder):
    tempfile.TemporaryFile(dir=folder).close()

def connect(port):
    with socket.socket() as connection:
        connection.connect(("127.0.0.1", port))

def succeeds(action, target):
    try:
        action(target)
    except OSError:
        return False
    return True

print(json.dumps({{
    action.__name__: [number for number, target in enumerate(targets) if succeeds(action, target)]
    for action, targets in [(read, {read!a}), (write, {write!a}), (connect, {connect!a})]
}}))
"""
OWN_FOLDER = "."


def verify_confinement(launcher: Launcher, course: Course) -> None:
    """Raise unless this launcher's kernels are shut in, and can still work."""
    secrets = [str(path) for path in _secrets(course) if path.exists()]
    needed = [os.__file__, numpy.__file__, *(str((course.root / path).resolve()) for path in launcher.limits.readable)]
    needed = [path for path in needed if os.path.exists(path)]
    outside = [str(course.root.resolve()), launcher.base, os.path.dirname(launcher.base)]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        could = _run(launcher, read=[*secrets, *needed], write=[*outside, OWN_FOLDER], connect=[port])

    # One path of each kind is enough to show the cause.
    escapes = [f"read {path}" for path in secrets if path in could["read"]][:1]
    escapes += [f"write in {folder}" for folder in outside if folder in could["write"]][:1]
    if could["connect"]:
        escapes.append("open a network connection")
    if escapes:
        raise CourseError(
            f"students' code cannot be confined here: in a trial, it could {' and '.join(escapes)}. Nothing was graded."
            " Check that `readable` in lecture.toml covers no answers and, where there is no Landlock, that such paths"
            f" are closed to other users. {WAYS_FORWARD}"
        )

    lacks = [f"read {path}" for path in needed if path not in could["read"]]
    if OWN_FOLDER not in could["write"]:
        lacks.append(f"write in its own folder, in {launcher.base}")
    if lacks:
        raise CourseError(
            f"once confined, students' code could not {lacks[0]}, which it needs to. Nothing was graded."
            f" Check that all users have permission to. {WSL_ADVICE}"
        )


def _secrets(course: Course) -> list[Path]:
    """Return the paths that a kernel must be unable to read.

    A folder may refuse to be listed and still give up a file by name, so both are tried. Of our own packages only files
    are tried: importing needs every folder of site-packages to be listable.
    """
    paths = [course.root / "private_seed.txt", course.gradebook.path, *course.source.glob("*/*.ipynb")]
    paths += [course.submitted, *list(course.submitted.glob("*/*/*.ipynb"))[:1]]
    paths += [*ROOT.glob("assignments/source/*/*.ipynb"), *ROOT.glob("book/pages/*.md"), ROOT / "tests", ROOT / ".git"]
    for module in policy.OUR_ANSWERS:
        for path in policy.files_of(module):
            paths += path.rglob("*.py") if path.is_dir() else [path]
    return [path.absolute() for path in paths]


def _run(launcher: Launcher, **targets: Sequence[str | int]) -> dict[str, list[str | int]]:
    """Run the probe in a kernel, and returns the targets on which each action succeeded."""
    source = PROBE.format(**targets)
    try:
        with launcher.session({}) as session:
            replies = list(session.ask(cell={"source": source, "name": "probe", "whole": True, "skip": []}))
        outputs = [output for reply in replies for output in reply.get("outputs", [])]
        numbers = json.loads("".join(output["text"] for output in outputs if output.get("name") == "stdout"))
        return {action: [targets[action][number] for number in numbers[action]] for action in targets}
    except (Stopped, ValueError) as error:
        raise CourseError(
            f"the trial of the confinement did not finish ({error}). Nothing was graded."
            f" Check the limits in lecture.toml. {WSL_ADVICE}"
        ) from None
