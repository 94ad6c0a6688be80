"""The two kinds of question, and the helper that draws a drill's numbers. In every text, maths goes between dollars."""

import itertools
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

FEWEST_VARIANTS, MOST_VARIANTS = 6, 20
TOLERANCE = 0.005  # how far a right answer may be from the exact one, on either side
FLOAT_ERROR = 1e-6


@dataclass(frozen=True)
class Sum:
    """A question answered by one number or a few. ``mistakes`` maps what to tell the reader to the wrong answer."""

    prompt: str
    answer: ArrayLike
    working: str
    mistakes: dict[str, ArrayLike]

    def is_telling(self) -> bool:
        """Return whether nothing that a reader types can match two of the answers, right or wrong."""
        answers = [np.ravel(value) for value in (self.answer, *self.mistakes.values())]
        return all(np.abs(a - b).max() > 2 * TOLERANCE + FLOAT_ERROR for a, b in itertools.combinations(answers, 2))


@dataclass(frozen=True)
class Choice:
    """A question answered by picking an option. ``mistakes`` maps each wrong option to what to tell the reader."""

    prompt: str
    answer: str
    working: str
    mistakes: dict[str, str]


Drill = Sequence[Sum | Choice]


def drill(**ranges: Sequence[int]) -> Callable[[Callable[..., Sum]], Drill]:
    """Turn a function of a few whole numbers into its variants, which are the same at every build."""

    def variants(ask: Callable[..., Sum]) -> Drill:
        draws = list(itertools.product(*ranges.values()))
        random.Random(ask.__name__).shuffle(draws)
        asked = (ask(**dict(zip(ranges, draw, strict=True))) for draw in draws)
        telling = list(itertools.islice(filter(Sum.is_telling, asked), MOST_VARIANTS))
        if len(telling) < FEWEST_VARIANTS:
            raise ValueError(f"Too few draws of {ask.__name__} tell its mistakes from its answer. Widen its ranges.")
        return telling

    return variants
