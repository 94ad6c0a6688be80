"""Choose a set of questions that fills a length of time, and spreads it over chapters and kinds of question."""

import itertools
import random
from collections import Counter

from lecture_book.drills.questions import Drill, Question, parts_of

ATTEMPTS = 200
EASY_ONES = 3  # how many questions that are easy after the assignment a quiz on it begins with


def kind_of(question: Question) -> str:
    """Return what a question asks for, in a word."""
    shown = [question, *parts_of(question)]
    if any(asked.figure for asked in shown):
        return "figure"
    if any(asked.code for asked in shown):
        return "code"
    return type(question).__name__.lower()


def choose(drills: list[Drill], minutes: float, versions: int, seed: str, assignment: str | None = None) -> list[Drill]:
    """Return those of the drills that best fill the time without exceeding it, in their given order.

    A drill whose variants are all in the book is never chosen. One that is too short of variants to give each
    version its own is chosen only where no other fits.
    """
    kinds, scarce = {}, set()
    for drill in drills:
        if variants := list(itertools.islice(drill.reserved(seed), versions)):
            kinds[drill] = kind_of(variants[0])
            if drill.ranges and len(variants) < versions:
                scarce.add(drill)
    rng = random.Random(seed)

    def attempt() -> list[Drill]:
        waiting = rng.sample(list(kinds), len(kinds))
        chosen: list[Drill] = []
        while fitting := [drill for drill in waiting if length(chosen) + drill.minutes <= minutes]:
            chapters, shapes = Counter(drill.chapter for drill in chosen), Counter(kinds[drill] for drill in chosen)
            wants_easy = len(chosen) < EASY_ONES
            chosen.append(
                min(
                    fitting,
                    key=lambda drill: (
                        wants_easy and assignment not in drill.easy_after,
                        drill in scarce,
                        chapters[drill.chapter],
                        shapes[kinds[drill]],
                    ),
                )
            )
            waiting.remove(chosen[-1])
        return chosen

    def faults(chosen: list[Drill]) -> tuple[float, ...]:
        shares = [length([drill for drill in chosen if drill.chapter == name]) for name in {d.chapter for d in kinds}]
        return shares.count(0), len(scarce.intersection(chosen)), -length(chosen), sum(share**2 for share in shares)

    best = min((attempt() for _ in range(ATTEMPTS)), key=faults)
    return [drill for drill in drills if drill in best]


def length(drills: list[Drill]) -> float:
    """Return the minutes that the drills take together."""
    return sum(drill.minutes for drill in drills)
