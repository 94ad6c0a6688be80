"""Make single slips in right answers, and see what the checks say: `python -m benchmarks.slips`."""

import argparse
import copy
import inspect
import json
import os
import random
import re
import signal
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from lecture_checks.cases import Call
from lecture_checks.judge.verdict import Verdict
from lecture_checks.near_miss.report import describe_near_miss
from lecture_checks.probe.tracing import quietly, repeatably
from lecture_checks.questions.shipped.a1_quadratics import IDENTITIES
from lecture_checks.student.check import run
from lecture_course.store.bundled import ROOT
from tests.checks.corpus import ANSWERS
from tests.checks.test_corpus import ASSIGNMENTS, compiled, graded, namespace_with

from .mutants import Mutant, mutants

SLIPS_A_QUESTION = 45
SECONDS = 3  # of processor time, for all of a slip's cases; a right answer needs a fraction of it
ROUNDING = 1e-6  # relative
# Where the task itself allows more.
TOLERANCES = {"leastSquaresBasis": 1e-4, "ridgeForBudget": 1e-3, "lassoWeights": 1e-2}
UP_TO_SCALE = ["laplaceObjective", "studentObjective"]

# Survivors: patterns for the question and for the diff, and the reason.
EXPLAINED = [
    ("leastSquaresPeriodic", r"np\.(sin|cos|exp)\(", "Another basis that meets the task's limits on the error."),
    ("leastSquaresPeriodic", r"min\(np.arange", "Another grid that still holds the wave's frequency."),
    ("chooseSigma", r"\.random\(|array_split|::\d", "Another split, with rows from the whole range on both sides."),
    ("chooseSigma", r"→ +(held, train|b, a) =", "The two random halves change places."),
    ("chooseSigma", r"→.*s, (2e-06|0)\)", "The penalty is still negligible, and only breaks near ties between widths."),
    ("crossValidate", r"→.*default_rng\(1\)", "Another seed gives another sound shuffle."),
    ("fitBestRBF", r"→ +folds = .*permutation\(len\(y\)\), \d+\)", "The task leaves the number of folds open."),
    (
        "fitBestRBF",
        r"→.*argmin\(E.std\(1\)\)",
        "Unsound, but the spread grows with the mean, and picks the same width.",
    ),
    (
        "ridgeForBudget",
        r"0\.0\) +→ +(pass|\(weights\(0\))",
        "With no test of the budget, bisection still reaches λ = 0.",
    ),
    ("lassoWeights", r"moved < ", "It reaches the same weights, and only takes longer."),
    ("fitBestRBF", r"→.*argmin\(E.mean\(1\)", "Every fold counts, and the task leaves open how."),
]


class TooLong(BaseException):
    """Not an Exception, which a check would take for the answer's own."""


@dataclass
class Slip:
    assignment: str
    question: str
    mutant: Mutant
    verdict: Verdict | None  # None if it did not finish

    @property
    def survived(self) -> bool:
        return self.verdict is not None and self.verdict.share == 1

    @property
    def named(self) -> bool:
        return self.verdict is not None and bool(self.verdict.mistakes)

    @property
    def explanation(self) -> str:
        for question, diff, reason in EXPLAINED:
            if re.fullmatch(question, self.question) and re.search(diff, self.mutant.diff):
                return reason
        return ""


@contextmanager
def answered(namespace: dict[str, Any], name: str, code: str) -> Iterator[None]:
    """Run a cell in the notebook and start the timer. Afterwards the notebook is as it was."""

    def stop(*_: Any) -> None:
        raise TooLong

    before = dict(namespace)
    namespace.pop(name, None)  # or the master's answer would stand in for a dropped line
    signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    try:
        exec(compiled(code, "<cell>"), namespace)
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        namespace.clear()
        namespace.update(before)


@contextmanager
def lapack_silenced() -> Iterator[None]:
    """LAPACK complains of NaN straight to the file descriptor, in the middle of the table."""
    own = os.dup(1)
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        os.dup2(own, 1)
        os.close(own)


def right_answers(assignment: str, name: str) -> list[str]:
    master = ROOT / "assignments/source" / assignment / f"{assignment}.ipynb"
    cells = json.loads(master.read_bytes())["cells"]
    own = ["".join(cell["source"]) for cell in cells if cell["metadata"].get("nbgrader", {}).get("grade_id") == name]
    return own + [a.code for a in ANSWERS if (a.assignment, a.name) == (assignment, name) and a.hint is None]


def trial_calls(assignment: str, name: str, seed: str) -> list[Call]:
    """Inputs that the slip is not graded on."""
    calls = [case.call for k in (1, 2) for case in graded(assignment, f"{seed}/trial {k}")[name].cases]
    if not calls[0].spied_on:
        return calls
    # A validation scheme runs on the real fit, not the stand-in, and on data where the width matters. It gets the
    # same shuffle as the right answer, so a slip has changed the result if that shuffle leads elsewhere.
    rng, calls = random.Random(seed), []
    for n, d in [(40, 1), (47, 1), (60, 2), (53, 2)]:
        draws = np.random.default_rng(rng.getrandbits(32))
        X = draws.uniform(-3, 3, (n, d))
        X = X[np.argsort(X[:, 0])]
        y, sigmas = np.sin(2 * X).sum(axis=1) + draws.normal(0, 0.2, n), 2.0 ** np.arange(-4, 4)
        by_name = {
            "chooseSigma": Call([X, y, sigmas]),
            "crossValidate": Call([X, y, 0.7, 0.05]),
            "fitBestRBF": Call([X, y, sigmas, 0.05], predict=draws.uniform(-3, 3, (7, d))),
        }
        calls.append(by_name[name])
    return calls


def result(answer: Any, call: Call) -> Any:
    """Written apart from the checks' own way of calling an answer, so that a fault there cannot hide a slip."""
    if call.args is None:
        return answer[call.item] if call.item else answer
    if call.using:
        defined: dict[str, Any] = {}
        exec(call.source, defined)
        return defined[str(call.using)](answer, *call.args)
    if call.each is not None:
        return [answer(point, *call.args) for point in call.each]
    value = answer(*call.args)
    if call.predict is None:
        return value
    if call.meanwhile is not None:
        answer(*call.meanwhile)
    predict = value["predict"] if isinstance(value, Mapping) else getattr(value, "predict", value)
    if "model" in inspect.signature(predict).parameters:
        return predict(value, call.predict)
    return predict(call.predict)


def claim(part: str, answer: Any) -> str:
    """What an answer about an identity amounts to. One sound counterexample is as good as another."""
    example = answer[1] if isinstance(answer, tuple) else answer
    if not isinstance(example, dict):
        return str(example).lower()
    letters, sides = IDENTITIES[part]
    arrays = [np.array(example[letter], dtype=float) for letter in letters]
    left, right = sides(*(a.reshape(len(a), -1) for a in arrays))
    return "no counterexample" if np.array_equal(left, right) else "refuted"


def results(namespace: dict[str, Any], name: str, calls: list[Call]) -> Iterator[Any]:
    for call in calls:
        with quietly(), repeatably():
            value = result(namespace[name], copy.deepcopy(call))
            if name == "identities":
                value = claim(call.item, value)
            if name == "leastSquaresPeriodic" and call.using:
                value = value["fitted"]  # a right answer's drift is rounding error, which any rewording changes
            if name in UP_TO_SCALE:
                value = (value - np.mean(value)) / np.std(value)
        yield value


def same(got: Any, right: Any, tolerance: float) -> bool:
    """Layout does not count: flat, row or column, list or array, and a bare 0 for all zeros."""
    if isinstance(right, str):
        return got == right
    if isinstance(right, dict):
        return got.keys() == right.keys() and all(same(got[key], right[key], tolerance) for key in right)
    if isinstance(right, tuple | list) and len(right) == 2:
        return len(got) == 2 and all(same(a, b, tolerance) for a, b in zip(got, right))
    got, right = np.asarray(got, dtype=float).squeeze(), np.asarray(right, dtype=float).squeeze()
    if got.shape != right.shape:
        return got.ndim == 0 and got == 0 and not right.any()
    return bool(np.abs(got - right).max() <= tolerance * np.abs(right).max())


def changes_result(namespace: dict[str, Any], name: str, code: str, calls: list[Call], right: list[Any]) -> bool:
    tolerance = TOLERANCES.get(name, ROUNDING)
    try:
        with answered(namespace, name, code):
            return not all(same(a, b, tolerance) for a, b in zip(results(namespace, name, calls), right))
    except (Exception, TooLong):
        return True


def candidates(answers: list[str], rng: random.Random) -> list[tuple[str, Mutant]]:
    """Shuffled, with the kinds taking turns so that the commonest does not crowd out the rest."""
    pairs = [(code, mutant) for code in answers for mutant in mutants(code)]
    rng.shuffle(pairs)
    by_kind: dict[str, dict[str, tuple[str, Mutant]]] = {}
    for code, mutant in pairs:
        by_kind.setdefault(mutant.kind, {}).setdefault(mutant.diff, (code, mutant))
    return [pair for turn in zip_longest(*(kind.values() for kind in by_kind.values())) for pair in turn if pair]


def slips_in(assignment: str, name: str, namespace: dict[str, Any], seed: str, most: int) -> list[Slip]:
    check, calls = graded(assignment, seed)[name], trial_calls(assignment, name, seed)
    right = {}
    for code in right_answers(assignment, name):
        with answered(namespace, name, code):
            right[code] = list(results(namespace, name, calls))
    slips: list[Slip] = []
    for code, mutant in candidates(list(right), random.Random(f"{seed}/{assignment}/{name}")):
        if len(slips) == most:
            break
        try:
            with answered(namespace, name, mutant.code):
                pass
        except Exception:
            continue  # the cell itself fails, so the student sees Python's error and no check is involved
        if changes_result(namespace, name, mutant.code, calls, right[code]):
            try:
                with answered(namespace, name, mutant.code):
                    verdict = run(check, namespace)
            except TooLong:
                verdict = None
            slips.append(Slip(assignment, name, mutant, verdict))
    return slips


def print_row(title: str, slips: list[Slip]) -> None:
    survivors = sum(slip.survived for slip in slips)
    named = sum(slip.named for slip in slips) / max(len(slips) - survivors, 1)
    print(f"| {title} | {len(slips)} | {survivors} | {named:.0%} |", flush=True)


def print_sample(slips: list[Slip], size: int, seed: str) -> None:
    """Print what a student reads in the notebook. The grader's feedback says the same, without the near misses."""
    notebook = cache(namespace_with)
    for k in sorted(random.Random(seed).sample(range(len(slips)), min(size, len(slips)))):
        slip = slips[k]
        print(f"\n{slip.question} ({slip.mutant.kind}): {slip.mutant.diff}")
        if slip.verdict is None:
            print("  It did not finish.")
            continue
        with answered(notebook(slip.assignment), slip.question, slip.mutant.code):
            near_miss = describe_near_miss(slip.verdict, notebook(slip.assignment))
        print(*slip.verdict.describe(with_passes=False), *near_miss, sep="\n", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", metavar="ASSIGNMENT or QUESTION")
    parser.add_argument("--sample", type=int, default=0, metavar="N", help="print N failing slips, with their hints")
    parser.add_argument("--unnamed", action="store_true", help="sample only slips that got no hint")
    parser.add_argument("--each", type=int, default=SLIPS_A_QUESTION, metavar="N", help="most slips for one question")
    parser.add_argument("--seed", default="0")
    options = parser.parse_args()
    everything = [(assignment, name) for assignment in ASSIGNMENTS for name in graded(assignment, options.seed)]
    for word in options.only:
        if not any(word in pair for pair in everything):
            parser.error(f"{word} is not a question, nor one of {', '.join(ASSIGNMENTS)}")

    slips: list[Slip] = []
    print("| Question | Slips | With full marks | Of the rest, named |\n|---|---|---|---|", flush=True)
    for assignment in ASSIGNMENTS:
        names = [
            name
            for name in graded(assignment, options.seed)
            if not options.only or {assignment, name} & set(options.only)
        ]
        namespace = namespace_with(assignment) if names else {}
        for name in names:
            with lapack_silenced():
                found = slips_in(assignment, name, namespace, options.seed, options.each)
            print_row(f"{assignment} {name}", found)
            slips += found
    print_row("All", slips)

    survivors = [slip for slip in slips if slip.survived]
    for slip in survivors:
        print(f"\n{slip.question}: {slip.mutant.diff}\n  {slip.explanation or 'NOT EXPLAINED'}")
    failing = [slip for slip in slips if not slip.survived and not (options.unnamed and slip.named)]
    print_sample(failing, options.sample, options.seed)
    return 0 if all(slip.explanation for slip in survivors) else 1


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        sys.exit(main())
