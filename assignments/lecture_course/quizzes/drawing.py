"""Draw a quiz's variants from the course's private seed."""

import itertools
from collections import Counter

import numpy as np

from lecture_book.drills.questions import TOLERANCE, Choice, Drill, Part, Question, Sum, parts_of

from .plan import Plan
from .quiz import Item, Quiz, letters

ONLINE_VARIANTS = 20
POOL = 60  # variants among which different answers are sought


def draw(name: str, plan: Plan, bank: dict[str, Drill], seed: str) -> tuple[Quiz, list[str]]:
    """Return the quiz, and a note on each question that is in the book or does not differ enough between versions."""
    items, notes = [], []
    for drill in (bank[question] for question in plan.questions):
        variants = _variants(drill, seed, plan.versions + ONLINE_VARIANTS)
        if not variants:
            variants = drill.published
            notes.append(f"{drill.id} is in the book with its answer, so students may have seen it.")
        if len(variants) == 1 < plan.versions:
            notes.append(f"{drill.id} is the same in every version.")
        elif len(variants) < plan.versions:
            notes.append(f"{drill.id} has only {len(variants)} variants, so some versions share one.")
        notes += _unchanging_answers(drill.id, variants)
        on_paper = list(itertools.islice(itertools.cycle(variants), plan.versions))
        online = variants[-ONLINE_VARIANTS:]  # those that are not on paper, as far as there are enough
        items.append(Item(drill.id, drill.minutes, plan.points.get(drill.id, drill.points), on_paper, online))
    return Quiz(name, plan.title, plan.minutes, [letters(number) for number in range(plan.versions)], items), notes


def _unchanging_answers(name: str, variants: list[Question]) -> list[str]:
    """Return a note on the question, or on each of its steps, if one reply is right in all of its several variants."""
    if len(variants) == 1:
        return []
    steps = [_share_an_answer(parts) for parts in zip(*map(parts_of, variants))]
    names = [name] if all(steps) else [f"Step {step} of {name}" for step, same in enumerate(steps, 1) if same]
    return [f"{each} has the same answer in every variant, so students can pass it on." for each in names]


def _share_an_answer(parts: tuple[Part, ...]) -> bool:
    options = [part.answer for part in parts if isinstance(part, Choice)]
    if len(options) == len(parts):
        return len(set(options)) == 1
    answers = [np.ravel(part.answer) for part in parts if isinstance(part, Sum)]
    if len(answers) < len(parts) or len({answer.size for answer in answers}) > 1:
        return False
    return bool(np.ptp(answers, axis=0).max() <= 2 * TOLERANCE)


def _variants(drill: Drill, seed: str, most: int) -> list[Question]:
    """Return reserved variants. Different answers come first, so that a neighbour's answer is no help.

    The order does not depend on ``most``, so adding a version leaves the earlier ones as they were.
    """
    reserved = drill.reserved(seed)
    waiting = list(itertools.islice(reserved, POOL))
    answers = {question.wording: _answers(question) for question in waiting}
    used: Counter[str] = Counter()
    ordered = []
    while waiting:
        repeats = [sum(used[answer] for answer in answers[question.wording]) for question in waiting]
        ordered.append(waiting.pop(repeats.index(min(repeats))))
        used.update(answers[ordered[-1].wording])
    return list(itertools.islice(itertools.chain(ordered, reserved), most))


def _answers(question: Question) -> list[str]:
    return [
        f"{number} {np.round(np.ravel(part.answer), 2) + 0.0 if isinstance(part, Sum) else part.answer}"
        for number, part in enumerate(parts_of(question))
        if isinstance(part, Sum | Choice)
    ]
