"""Start the search from a notebook, and word what it finds."""

from __future__ import annotations

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

from ..cases import pack
from ..judge.verdict import Verdict, wrap
from . import search
from .answer_copy import AnswerCopy, CannotCopy

MOST_SECONDS = 2 * search.SECONDS  # with imports, and a last edit that cannot be interrupted
FEWEST_RUNS = 5  # of all the cases, for which a search must have time
HINT = (
    "One small change here makes every case pass. The slip is likely here, but the change may only make up for another."
)
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}


def describe_near_miss(verdict: Verdict, namespace: dict[str, Any]) -> list[str]:
    """Return the lines that show where one edit mends the answer, or [] if no such edit is found."""
    if not _is_worth_a_search(verdict):
        return []
    try:
        answer = AnswerCopy.of(verdict.check.name, namespace)
        behaviour = search.behaviour_on(verdict.judged_cases)
        place = _searched(search.Request(pack({verdict.check.name: verdict.check}), answer, behaviour))
    except (CannotCopy, OSError, subprocess.TimeoutExpired):
        return []
    if place is None:
        return []
    return [
        *wrap(f"Hint (near miss): {HINT}", "  "),
        *wrap(f"{place.where}: {' '.join(place.questions)}", "    "),
        *(f"      {line}" for line in place.lines),
    ]


def _is_worth_a_search(verdict: Verdict) -> bool:
    """Return whether this is a failing function that is quick to try. A note says that the fault lies in another."""
    if verdict.share == 1 or not verdict.answered or verdict.library or verdict.notes:
        return False
    if any(hint.is_conclusive for hint in verdict.hints.values()):
        return False  # that hint names the mistake, and an edit that makes up for it elsewhere would lead away
    if verdict.hints and verdict.share > 1 / 2:
        return False  # the hint names what the failed cases have in common, and an edit could suit so few by luck
    if verdict.check.form_only or any(case.form or case.call.args is None for case in verdict.check.cases):
        return False
    return sum(judged.outcome.seconds for judged in verdict.judged_cases) < search.SECONDS / FEWEST_RUNS


def _searched(request: search.Request) -> search.Place | None:
    path = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
    done = subprocess.run(
        [sys.executable, "-B", "-c", f"from {search.__name__} import main; main()"],
        input=pickle.dumps(request),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | ENVIRONMENT | {"PYTHONPATH": path},
        timeout=MOST_SECONDS,
    )
    found = json.loads(done.stdout or "null")  # it is empty if the process crashed
    return search.Place(*found) if found else None
