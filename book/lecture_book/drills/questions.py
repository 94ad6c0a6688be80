"""What a question is, for the book's practice and for quizzes. In every text, maths goes between dollars."""

import io
import itertools
import math
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from matplotlib.axes import Axes

FEWEST_VARIANTS, MOST_VARIANTS = 6, 20  # of a drill, in the book
MOST_DRAWS = 1_000_000  # combinations of a drill's ranges
MOST_FAILURES = 2000  # draws in a row that give nothing new, after which a drill counts as used up
TOLERANCE = 0.005  # how far a right answer may be from the exact one, on either side
FLOAT_ERROR = 1e-6
CREDITS = (0, 0.25, 0.5, 0.75)  # Moodle imports only the fractions on its own list
USUAL_CREDIT = 0.25  # for a usual mistake in a sum; a wrong option gets nothing
NUMBERED = re.compile(r"(\D*?)(?:(-?\d+(?:\.\d+)?)(\D*)|\b([A-Z]))")  # as in "Line 3", "5 folds" or "Curve B"


class Credited(str):
    """A key of ``mistakes`` that carries its share of the points."""

    credit: float


def worth(credit: float, mistake: str) -> Credited:
    """Return a key for ``mistakes`` that earns this share of the points."""
    if credit not in CREDITS:
        raise ValueError(f"A mistake is worth one of {', '.join(map(str, CREDITS))}, not {credit!r}.")
    credited = Credited(mistake)
    credited.credit = credit
    return credited


@dataclass(frozen=True)
class Figure:
    """A picture that ``draw`` puts on Matplotlib axes. ``alt`` says in words all that is needed to answer."""

    draw: Callable[["Axes"], object]
    alt: str

    def png(self) -> bytes:
        """Return the picture, 4.2 by 2.8 inches, at 150 dots to the inch."""
        return self._png

    @cached_property
    def _png(self) -> bytes:  # drawn once, though a quiz writes it in several formats
        from matplotlib import figure, style  # slow to import, and few questions need it

        image = io.BytesIO()
        with style.context("default"):
            canvas = figure.Figure(figsize=(4.2, 2.8), layout="constrained")
            self.draw(canvas.subplots())
            canvas.savefig(image, format="png", dpi=150, metadata={"Software": None})
        return image.getvalue()


@dataclass(frozen=True)
class Asked:
    """What every kind of question shows: a prompt, and perhaps a figure or a few lines of code below it."""

    prompt: str
    _: KW_ONLY
    figure: Figure | None = None
    code: str = ""

    @property
    def wording(self) -> str:
        """Return all that the question states. Two variants with the same wording are one."""
        return "\n".join([self.prompt, self.code, self.figure.alt if self.figure else ""])

    def is_telling(self) -> bool:
        """Return whether no reply can match two of the answers, right or wrong."""
        return True


@dataclass(frozen=True)
class Sum(Asked):
    """A question answered by one number or a few. ``mistakes`` maps what to tell the reader to the wrong answer."""

    answer: ArrayLike
    working: str
    mistakes: dict[str, ArrayLike]

    def is_telling(self) -> bool:
        answers = [np.ravel(value) for value in (self.answer, *self.mistakes.values())]
        return all(np.abs(a - b).max() > 2 * TOLERANCE + FLOAT_ERROR for a, b in itertools.combinations(answers, 2))

    def credit(self, mistake: str) -> float:
        """Return the share of the points that a key of ``mistakes`` earns."""
        return mistake.credit if isinstance(mistake, Credited) else USUAL_CREDIT


@dataclass(frozen=True)
class Choice(Asked):
    """A question answered by picking an option. ``mistakes`` maps each wrong option to what to tell the reader."""

    answer: str
    working: str
    mistakes: dict[str, str]

    def is_telling(self) -> bool:
        return self.answer not in self.mistakes

    def credit(self, mistake: str) -> float:
        """Return the share of the points that a wrong option earns."""
        return mistake.credit if isinstance(mistake, Credited) else 0

    def natural_order(self) -> list[str]:
        """Return the options in order if they differ only in a number or a letter, or else an empty list.

        One other option, such as "None of them", may follow.
        """
        options = [self.answer, *self.mistakes]
        series: dict[tuple[str, str], list[tuple[float, str]]] = {}
        for option in options:
            if found := NUMBERED.fullmatch(option):
                before, number, after, letter = found.groups("")
                place = float(number) if number else ord(letter)
                series.setdefault((before, after.removesuffix("s")), []).append((place, option))
        longest = max(series.values(), key=len, default=[])
        ordered = [option for _, option in sorted(longest)]
        others = [option for option in options if option not in ordered]
        return ordered + others if len(ordered) > 1 >= len(others) else []

    def options(self, salt: str = "") -> list[str]:
        """Return the options in their natural order, or else in one that depends only on the question and the salt."""
        if ordered := self.natural_order():
            return ordered
        shuffled = [self.answer, *self.mistakes]
        random.Random(self.prompt + self.code + salt).shuffle(shuffled)
        return shuffled


@dataclass(frozen=True)
class Derivation(Asked):
    """A short argument that a person marks. Each line of ``rubric`` earns an equal share of the points."""

    working: str
    rubric: Sequence[str]


Part = Sum | Choice | Derivation


@dataclass(frozen=True)
class Steps(Asked):
    """A setting, and several questions about it. Each of the ``parts`` earns an equal share of the points."""

    parts: Sequence[Part]

    @property
    def wording(self) -> str:
        return "\n".join([super().wording, *(part.wording for part in self.parts)])

    def is_telling(self) -> bool:
        return all(part.is_telling() for part in self.parts)


Question = Part | Steps


def parts_of(question: Question) -> Sequence[Part]:
    """Return a question's steps, or the question alone if it has none."""
    return question.parts if isinstance(question, Steps) else [question]


@dataclass(frozen=True, eq=False)
class Drill(Sequence[Question]):
    """A question in all its variants. As a sequence, it holds those that the book publishes."""

    id: str  # the chapter and the function's name, as in ridge.one_weight
    ask: Callable[..., Question]
    ranges: dict[str, Sequence[Any]]
    minutes: float
    points: float
    tests: tuple[str, ...]
    easy_after: tuple[str, ...]
    in_book: bool

    def __getitem__(self, index: Any) -> Any:
        return self.published[index]

    def __len__(self) -> int:
        return len(self.published)

    @property
    def chapter(self) -> str:
        return self.id.partition(".")[0]

    @cached_property
    def published(self) -> list[Question]:
        """Return the book's variants, which are the same at every build. About half are kept back, or more."""
        if not self.in_book:
            return []
        wanted = min(MOST_VARIANTS, max(FEWEST_VARIANTS, math.prod(map(len, self.ranges.values())) // 2))
        found = list(itertools.islice(self._variants(self.ask.__name__, set()), wanted))
        if len(found) < (FEWEST_VARIANTS if self.ranges else 1):
            raise ValueError(f"Too few draws of {self.id} tell its mistakes from its answer. Widen its ranges.")
        if any(asked.figure for asked in (found[0], *parts_of(found[0]))):
            return found[:FEWEST_VARIANTS]  # each picture adds to the page's size
        return found

    def reserved(self, seed: str) -> Iterator[Question]:
        """Yield each variant that the book does not publish, in an order that the seed decides."""
        return self._variants(f"{seed} {self.id}", {question.wording for question in self.published})

    def _variants(self, seed: str, seen: set[str]) -> Iterator[Question]:
        draws = list(itertools.product(*self.ranges.values()))
        random.Random(seed).shuffle(draws)
        failures = 0
        for draw in draws:
            question = self.ask(**dict(zip(self.ranges, draw, strict=True)))
            if question.wording not in seen and question.is_telling():
                seen.add(question.wording)
                failures = 0
                yield question
            elif (failures := failures + 1) > MOST_FAILURES:
                return


def drill(
    *,
    minutes: float = 3,
    points: float | None = None,
    tests: Sequence[str] = (),
    easy_after: Sequence[str] = (),
    in_book: bool = True,
    **ranges: Sequence[Any],
) -> Callable[[Callable[..., Question]], Drill]:
    """Turn a function into a drill, which calls it with one value from each range when a variant is needed.

    It earns a point a minute unless ``points`` is given. ``tests`` names the assignments whose ideas it tests, and
    ``easy_after`` those after which, if done unaided, it is easy. With ``in_book=False``, only quizzes ask it.
    """
    points = minutes if points is None else points
    for name, amount in [("minutes", minutes), ("points", points)]:
        if not isinstance(amount, int | float) or not 0 < amount < math.inf:
            raise ValueError(f"{name} must be a number above 0, not {amount!r}.")
    for name, values in [("tests", tests), ("easy_after", easy_after), *ranges.items()]:
        if isinstance(values, str) or not isinstance(values, Sequence | np.ndarray):
            raise ValueError(f"{name} must be a list or a range, as in {name}=[{values!r}].")
    if not 0 < math.prod(map(len, ranges.values())) <= MOST_DRAWS:
        raise ValueError(f"The ranges must give from 1 to {MOST_DRAWS:,} combinations.")

    def define(ask: Callable[..., Question]) -> Drill:
        identifier = f"{ask.__module__.rpartition('.')[2]}.{ask.__name__}"
        tested = tuple(dict.fromkeys([*tests, *easy_after]))
        return Drill(identifier, ask, ranges, minutes, points, tested, tuple(easy_after), in_book)

    return define
