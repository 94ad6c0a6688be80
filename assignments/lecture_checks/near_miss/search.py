"""Try the edits one by one. This is the program that the other process runs."""

from __future__ import annotations

import _thread
import json
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..cases import Case, Check, unpack
from ..judge.judged_case import JudgedCase
from ..outcome import Outcome, Wrong
from ..probe.attempt import attempt
from .answer_copy import AnswerCopy
from .code_text import CodeText
from .edits import ADDITIONS, CORRECTIONS, NUMPY, Edit, Kind, edits_of

SECONDS = 3  # for all the edits
# An edit may make a loop endless. On its first case it gets this long, or so many times the answer's own time.
FIRST_CASE_SECONDS = 0.1
SLOWER = 5
MOST_MEMORY = 2 << 30  # bytes
CHANGES_THE_MACHINE = ("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.system", "subprocess.Popen")


@dataclass
class Request:
    packed_check: str
    answer: AnswerCopy
    behaviour: list[tuple[bool, str]]  # in the notebook


class Place(NamedTuple):
    where: str  # such as "Line 3 of polyBasis"
    questions: list[str]
    lines: list[str]  # of code, each with its marks under it


def behaviour_on(judged_cases: list[JudgedCase]) -> list[tuple[bool, str]]:
    """Return whether each case passed, and the kind of exception that it raised."""
    return [(judged.passed, judged.outcome.raised.kind) for judged in judged_cases]


def near_miss(request: Request) -> Place | None:
    """Return the one place at which an edit makes every case pass, or None if there is none or there are several.

    An edit can make up for a slip elsewhere, and with two places nothing shows which holds the slip.
    """
    deadline = time.monotonic() + SECONDS
    [check], answer = unpack(request.packed_check).values(), request.answer
    unedited = [_judged(check, case, answer.namespace({})) for case in check.cases]
    if behaviour_on(unedited) != request.behaviour:
        return None  # the copy does not behave as the answer does, so it shows nothing about it
    codes = {name: CodeText(answer.definitions[name]) for name in answer.editable}
    for kinds in (CORRECTIONS, ADDITIONS):  # an addition makes up for another slip more easily than a correction
        mends = _mending(check, unedited, answer, codes, kinds, deadline)
        if first := next(mends, None):
            name, edit = first
            return _only_place(name, codes[name], edit, mends)
    return None


def _only_place(name: str, code: CodeText, edit: Edit, others: Iterator[tuple[str, Edit]]) -> Place | None:
    """Return the edit's place, or None as soon as one of the other mending edits lies elsewhere."""
    questions = [edit.question]
    for other_name, other in others:
        if other_name != name or not other.marked.overlaps(edit.marked):
            return None
        if other.marked == edit.marked and other.question not in questions:
            questions.append(other.question)
    return Place(f"Line {code.line_of(edit.marked)} of {name}", questions, code.underlined(edit.marked))


def _mending(
    check: Check,
    unedited: list[JudgedCase],
    answer: AnswerCopy,
    codes: dict[str, CodeText],
    kinds: list[Kind],
    deadline: float,
) -> Iterator[tuple[str, Edit]]:
    """Yield the edits that pass every case and example, until the deadline. The quickest failed case sifts them."""
    first = min(unedited, key=lambda judged: (judged.passed, judged.outcome.seconds))
    first_limit = max(FIRST_CASE_SECONDS, SLOWER * first.outcome.seconds)
    for name, edit in edits_of(codes, kinds):
        left = deadline - time.monotonic()
        if left <= 0:
            return
        edited = {name: codes[name].with_replaced(edit.span, edit.new)}
        if not _passes(check, [first.case], answer, edited, min(first_limit, left)):
            continue
        if _passes(check, [*check.examples, *check.cases], answer, edited, left):
            yield name, edit


def _passes(check: Check, cases: list[Case], answer: AnswerCopy, edited: dict[str, str], seconds: float) -> bool:
    try:
        with _interrupted_after(seconds):
            namespace = answer.namespace(edited)
            namespace[NUMPY] = np
            return all(_judged(check, case, namespace).passed for case in cases)
    except (Exception, KeyboardInterrupt):  # the edit does not compile, or does not finish
        return False


def _judged(check: Check, case: Case, namespace: dict[str, Any]) -> JudgedCase:
    outcome = Outcome.from_plain(attempt(namespace, **check.request(case.call)))
    if outcome.delegated:
        return JudgedCase(case, outcome, Wrong(outcome.delegated))
    return JudgedCase.of(case, outcome)


@contextmanager
def _interrupted_after(seconds: float) -> Iterator[None]:
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts with that signal ignored
    timer = threading.Timer(seconds, _thread.interrupt_main)  # Windows has no alarm signal
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _refuse_changes(event: str, args: Any) -> None:
    """An answer may save a file, and an edit of it must not overwrite that or any other."""
    if event in CHANGES_THE_MACHINE or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
        raise PermissionError("an edited answer may not change any file")


def main() -> None:
    """Read a pickled request, and write the place as JSON."""
    request: Request = pickle.load(sys.stdin.buffer)
    result = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)  # LAPACK complains of NaN straight to the file descriptor
    warnings.simplefilter("ignore")
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    sys.addaudithook(_refuse_changes)
    with result:
        json.dump(near_miss(request), result)
