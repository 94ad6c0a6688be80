"""A quiz with its numbers drawn, ready to be written in any format."""

from dataclasses import dataclass
from string import ascii_uppercase

from lecture_book.drills.questions import Question


@dataclass(frozen=True)
class Item:
    """One question of a quiz, with the variant that each paper version asks, and those for an LMS to draw from."""

    id: str
    minutes: float
    points: float
    on_paper: list[Question]
    online: list[Question]


@dataclass(frozen=True)
class Quiz:
    """The questions of a quiz, in order. ``versions`` holds the letters of its paper versions."""

    name: str
    title: str
    minutes: float
    versions: list[str]
    items: list[Item]

    @property
    def points(self) -> float:
        return sum(item.points for item in self.items)


def letters(number: int) -> str:
    """Return the name of a version, counted from 0: A to Z, then AA, AB and so on."""
    before, last = divmod(number, len(ascii_uppercase))
    return (letters(before - 1) if before else "") + ascii_uppercase[last]
