"""Start the search from a notebook, and word what it finds."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from ..cases import pack
from ..judge.verdict import Verdict
from . import search
from .answer_copy import AnswerCopy, CannotCopy

MOST_SECONDS = 3 * search.SECONDS  # with imports, and a last edit that cannot be interrupted
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}


def describe_near_miss(verdict: Verdict, namespace: dict[str, Any]) -> list[str]:
    """Return the lines that show where one edit mends the answer, or [] if no such edit is found."""
    if not _is_worth_a_search(verdict):
        return []
    try:
        answer = AnswerCopy.of(verdict.check.name, namespace)
        behaviour = search.behaviour_on(verdict.judged_cases)
        found = _searched(search.Request(pack({verdict.check.name: verdict.check}), answer, behaviour))
    except (CannotCopy, OSError, subprocess.TimeoutExpired):
        return []
    if not found:
        return []
    question, *marked = found
    text = f"Hint (near miss): One small change at the marked place makes every case pass. {question}"
    return [*textwrap.wrap(text, 100, initial_indent="  ", subsequent_indent="    "), *(f"      {m}" for m in marked)]


def _is_worth_a_search(verdict: Verdict) -> bool:
    """Return whether this is a failing function that is quick to try. A note says that the fault lies in another."""
    if verdict.share == 1 or not verdict.answered or verdict.library or verdict.notes:
        return False
    if verdict.check.form_only or any(case.form or case.call.args is None for case in verdict.check.cases):
        return False
    return sum(judged.outcome.seconds for judged in verdict.judged_cases) < search.SECONDS


def _searched(request: search.Request) -> list[str]:
    path = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
    done = subprocess.run(
        [sys.executable, "-B", "-c", f"from {search.__name__} import main; main()"],
        input=pickle.dumps(request),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | ENVIRONMENT | {"PYTHONPATH": path},
        timeout=MOST_SECONDS,
    )
    return done.stdout.decode().splitlines()
