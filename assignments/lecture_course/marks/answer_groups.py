"""Group the answers that a marker can mark as one, and order the rest for reading."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from lecture_checks.notebook.cells import Cell

from ..grading.display.sanitise import as_typed
from ..store import files

NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|\b(?:nan|inf|True|False)\b", re.IGNORECASE)
WORD = re.compile(r"[^\W\d]{2,}")
TAG = re.compile(r"<[^>]*>")
REPR = re.compile(r"\[?<[\w. ]+ at 0x[0-9a-f]+>\]?|Text\(.*\)|<Axes:.*>")  # what a last plotting call returns
FEWEST_DIGITS = 3  # a number that is rounded to fewer agrees only with itself
MOST_LABEL_WORDS = 20  # with more different words, the text is prose that has to be read
MOST_WORDS = 2000  # of the class's vocabulary, for the order


@dataclass(frozen=True)
class Appearance:
    """What a marker would see in an answer."""

    same: str  # a digest of all that must be equal in answers that are marked as one
    numbers: tuple[str, ...] = ()  # as printed. They must agree, to the digits that are shown.
    words: tuple[str, ...] = ()


def appearance_of(parts: list[Cell]) -> Appearance:
    """Return what a marker would see in these cells.

    A report is known by its printed numbers, its plotted data and its errors. Anything else, by its text.
    """
    outputs = [output for cell in parts for output in cell.outputs]
    printed = REPR.sub("", "\n".join(map(_printed, outputs)))
    pictures = [_picture(output) for output in outputs if _picture(output)]
    numbers, labels = NUMBER.findall(printed), set(WORD.findall(printed.casefold()))
    errors = sorted({output["traceback"][-1] for output in outputs if output.get("traceback")})
    is_report = bool(numbers or pictures or errors) and len(labels) <= MOST_LABEL_WORDS
    words = tuple(WORD.findall(" ".join(as_typed(cell).source for cell in parts).casefold()))
    if not is_report:
        return Appearance(files.digest(*(cell.words for cell in parts), printed, *pictures), words=words)
    prose = [cell.words for cell in parts if not cell.is_code]
    return Appearance(files.digest("report", str(len(numbers)), *pictures, *errors, *prose), tuple(numbers), words)


def is_alike(first: Appearance, second: Appearance) -> bool:
    """Return whether a marker would see the same in two answers, but for rounding."""
    return first.same == second.same and all(map(_agree, first.numbers, second.numbers))


def _printed(output: dict) -> str:
    data = output.get("data", {})
    if _picture(output) or output.get("name") == "stderr":
        return ""
    if "text/html" in data:
        return TAG.sub(" ", data["text/html"].replace("&#10;", " "))
    return str(output.get("text") or data.get("text/plain") or "")


def _picture(output: dict) -> str:
    data = output.get("data", {})
    if not any(kind.startswith("image/") for kind in data) and "<img" not in data.get("text/html", ""):
        return ""
    return output["metadata"].get("plotted") or files.digest(*data.values())


def group_alike(looks: dict[str, Appearance]) -> list[list[str]]:
    """Group the students whose answers look alike.

    The largest group comes first, and each one-off stands next to the one most like it.
    """
    buckets: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for student, look in looks.items():
        buckets[look.same][look.numbers].append(student)
    groups = [group for bucket in buckets.values() for group in _by_numbers(bucket)]
    shared = sorted((group for group in groups if len(group) > 1), key=len, reverse=True)
    single = [group for group in groups if len(group) == 1]
    return shared + [single[at] for at in _chain([looks[group[0]].words for group in single])]


def _by_numbers(students_by_numbers: dict[tuple[str, ...], list[str]]) -> list[list[str]]:
    """Group the students whose printed numbers agree.

    Each group is led by its most exact numbers, of which the others are roundings.
    """
    groups: list[tuple[tuple[str, ...], list[str]]] = []
    for numbers in sorted(students_by_numbers, key=lambda numbers: -len("".join(numbers))):
        members = next((members for lead, members in groups if all(map(_agree, lead, numbers))), None)
        if members is None:
            groups.append((numbers, list(students_by_numbers[numbers])))
        else:
            members += students_by_numbers[numbers]
    return [members for _, members in groups]


def _agree(first: str, second: str) -> bool:
    if first == second or first.isalpha() or second.isalpha():
        return first == second
    coarse, fine = sorted(map(Decimal, (first, second)), key=_last_place, reverse=True)
    difference = abs(coarse - fine)
    if difference <= abs(fine) * Decimal("1e-9"):  # another algorithm's rounding
        return True
    is_rounded = _last_place(coarse) > _last_place(fine) and len(coarse.as_tuple().digits) >= FEWEST_DIGITS
    return is_rounded and 2 * difference <= _last_place(coarse)


def _last_place(number: Decimal) -> Decimal:
    return Decimal(10) ** int(number.as_tuple().exponent)


def _chain(texts: list[tuple[str, ...]]) -> list[int]:
    """Order the texts so that each is followed by the nearest of the rest, by the words that tell texts apart."""
    counts = Counter(word for text in texts for word in set(text))
    column = {word: at for at, (word, count) in enumerate(counts.most_common(MOST_WORDS)) if count > 1}
    vectors = np.zeros((len(texts), len(column)), np.float32)
    for row, text in enumerate(texts):
        for word in set(text) & column.keys():
            vectors[row, column[word]] = np.log(len(texts) / counts[word])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True) + np.finfo(np.float32).eps
    likeness, order, current = vectors @ vectors.T, [], 0
    for _ in texts:
        order.append(current)
        likeness[:, current] = -1
        current = int(likeness[current].argmax())
    return order
