"""Split a quiz into questions that each ask for one answer, since Canvas checks only one number in a question.

Canvas draws from each group independently of the others. Each answer is therefore asked with all that leads up to it.
"""

import dataclasses
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np

from lecture_book.drills.questions import Choice, Question, Steps, Sum, parts_of

from .online import needs_marker
from .quiz import Item


@dataclass(frozen=True)
class SingleAnswer:
    """A question cut short after the step that is asked. ``position`` says which of that step's numbers is wanted."""

    question: Question
    position: int
    share: Fraction


@dataclass(frozen=True)
class Group:
    """The variants of one answer, of which each student draws one. ``minutes`` includes the steps that lead to it."""

    title: str
    points: Decimal
    minutes: float
    variants: list[SingleAnswer]
    is_first: bool


def groups_of(item: Item) -> list[Group]:
    """Return a group for each of the item's answers. Their points add up to the item's."""
    alike: dict[object, list[list[SingleAnswer]]] = {}
    for question in item.online:
        answers = _single_answers(question)
        alike.setdefault((*(answer.share for answer in answers), *_choices_on_code(question)), []).append(answers)
    by_answer = [list(variants) for variants in zip(*max(alike.values(), key=len), strict=True)]
    groups, done = [], Fraction(0)
    for number, variants in enumerate(by_answer, 1):
        before, done = done, done + variants[0].share
        points = _points_for(done, item) - _points_for(before, item)
        title = f"{item.id}, answer {number}" if len(by_answer) > 1 else item.id
        groups.append(Group(title, points, item.minutes * done, variants, is_first=number == 1))
    return groups


def _points_for(share: Fraction, item: Item) -> Decimal:
    """Return a share of the item's points, in whole hundredths unless it is all of them."""
    points = Decimal(str(item.points))
    return points if share == 1 else Decimal(int(100 * share * Fraction(points))) / 100


def _single_answers(question: Question) -> list[SingleAnswer]:
    """Return the question's answers. One that a person marks stays whole."""
    if needs_marker(question):
        return [SingleAnswer(question, 0, Fraction(1))]
    parts, answers = parts_of(question), []
    for step, part in enumerate(parts, 1):
        so_far = dataclasses.replace(question, parts=parts[:step]) if isinstance(question, Steps) else question
        size = int(np.size(part.answer)) if isinstance(part, Sum) else 1
        answers += [SingleAnswer(so_far, position, Fraction(1, len(parts) * size)) for position in range(size)]
    return answers


def _choices_on_code(question: Question) -> list[str]:
    """Return the right options of steps that share a piece of code.

    The variants that one student sees must agree on these, or comparing two copies of the code would show its slip.
    """
    if not isinstance(question, Steps) or not question.code or needs_marker(question):
        return []
    return [part.answer for part in question.parts if isinstance(part, Choice)]
