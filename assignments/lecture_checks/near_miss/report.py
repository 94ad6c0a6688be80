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
MOST_PLACES = 4  # with more, the marks say little of where the slip is
AT_ONE_PLACE = "One small change here makes every case pass. Check this place, and any code that must agree with it."
AT_ANY_PLACE = (
    "One small change at any one of these places makes every case pass, so the others may be right as they are."
)
ENVIRONMENT = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}


def describe_near_miss(verdict: Verdict, namespace: dict[str, Any]) -> list[str]:
    """Return the lines that show where one edit mends the answer, or [] if no such edit is found."""
    if not _is_worth_a_search(verdict):
        return []
    try:
        answer = AnswerCopy.of(verdict.check.name, namespace)
        behaviour = search.behaviour_on(verdict.judged_cases)
        places = _searched(search.Request(pack({verdict.check.name: verdict.check}), answer, behaviour))
    except (CannotCopy, OSError, subprocess.TimeoutExpired):
        return []
    if not places or len(places) > MOST_PLACES:
        return []
    text = AT_ONE_PLACE if len(places) == 1 else AT_ANY_PLACE
    lines = wrap(f"Hint (near miss): {text}", "  ")
    for place in places:
        lines += wrap(f"{place.where}: {' '.join(place.questions)}", "    ")
        lines += [f"      {line}" for line in place.lines]
    return lines


def _is_worth_a_search(verdict: Verdict) -> bool:
    """Return whether this is a failing function that is quick to try. A note says that the fault lies in another."""
    if verdict.share == 1 or not verdict.answered or verdict.library or verdict.notes:
        return False
    if any(hint.is_conclusive for hint in verdict.hints.values()):
        return False  # that hint names the mistake, and an edit that makes up for it elsewhere would lead away
    if verdict.check.form_only or any(case.form or case.call.args is None for case in verdict.check.cases):
        return False
    return sum(judged.outcome.seconds for judged in verdict.judged_cases) < search.SECONDS / FEWEST_RUNS


def _searched(request: search.Request) -> list[search.Place]:
    path = os.pathsep.join([str(Path(__file__).parents[2]), *sys.path])
    done = subprocess.run(
        [sys.executable, "-B", "-c", f"from {search.__name__} import main; main()"],
        input=pickle.dumps(request),
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | ENVIRONMENT | {"PYTHONPATH": path},
        timeout=MOST_SECONDS,
    )
    return [search.Place(*place) for place in json.loads(done.stdout or "[]")]  # it is empty if the process crashed
