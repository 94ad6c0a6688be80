"""Group the answers that a marker can mark as one, and order the rest for reading."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations

import numpy as np

from lecture_checks.notebook.cells import Cell

from ..grading.display import notes
from ..grading.display.sanitise import as_typed
from ..store import files
from .answer_tiles import exact_text, shows_picture

NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?|\b(?:nan|inf|True|False)\b", re.IGNORECASE)
WORD = re.compile(r"[^\W\d]{2,}")
TAG = re.compile(r"<[^>]*>")
REPR = re.compile(r"\[?<[\w. ]+ at 0x[0-9a-f]+>\]?|Text\(.*\)|<Axes:.*>")  # what a last plotting call returns
FEWEST_DIGITS = 3  # a number that is rounded to fewer agrees only with itself
MOST_LABEL_WORDS = 20  # with more different words, the text is prose that has to be read
STEM = 4  # letters by which a label is recognised, so that "train" is "training"
MOST_WORDS = 2000  # of the class's vocabulary, for the order


@dataclass(frozen=True)
class Appearance:
    """What a marker would see in an answer."""

    same: str  # a digest of all that must be equal in answers that are marked as one
    numbers: tuple[str, ...] = ()  # as printed. They must agree, to the digits that are shown.
    words: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()  # the words that are printed, in order
    is_report: bool = False  # it is known by what it shows, and not by its code


def appearance_of(parts: list[Cell], may_be_report: bool = True) -> Appearance:
    """Return what a marker would see in these cells.

    A report is known by its printed numbers and its plotted data. Anything else is known by its text or its code, and
    so is a cell that stops with an error, or that showed something else when the student ran it.
    """
    outputs = [output for cell in parts for output in cell.outputs]
    printed = REPR.sub("", "\n".join(map(_printed, outputs)))
    pictures = [_picture(output) for output in outputs if _picture(output)]
    numbers, labels = tuple(NUMBER.findall(printed)), tuple(WORD.findall(printed.casefold()))
    errors = sorted({output["traceback"][-1] for output in outputs if output.get("traceback")})
    words = tuple(WORD.findall(" ".join(as_typed(cell).source for cell in parts).casefold()))
    ran_well = not errors and notes.OTHER_OUTPUTS not in printed
    if not (may_be_report and ran_well and (numbers or pictures) and len(set(labels)) <= MOST_LABEL_WORDS):
        return Appearance(files.digest(*map(exact_text, parts), printed, *pictures, *errors), words=words)
    prose = [cell.words for cell in parts if not cell.is_code]
    return Appearance(files.digest("report", str(len(numbers)), *pictures, *prose), numbers, words, labels, True)


def is_like_model(answer: Appearance, model: Appearance) -> bool:
    """Return whether an answer shows what the model answer does, but for rounding.

    The printed words must be the same too, since only a person can tell what other words call each number.
    """
    return (answer.same, answer.labels) == (model.same, model.labels) and all(
        map(_agree, answer.numbers, model.numbers)
    )


def _printed(output: dict) -> str:
    data = output.get("data", {})
    if _picture(output) or output.get("name") == "stderr":
        return ""
    if "text/html" in data:
        return TAG.sub(" ", data["text/html"].replace("&#10;", " "))
    return str(output.get("text") or data.get("text/plain") or "")


def _picture(output: dict) -> str:
    if not shows_picture(output):
        return ""
    return output["metadata"].get("plotted") or files.digest(*output["data"].values())


def group_alike(looks: dict[str, Appearance]) -> list[list[str]]:
    """Group the students whose answers look alike.

    The largest group comes first, and each one-off stands next to the one most like it.
    """
    buckets: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
    for student, look in looks.items():
        buckets[look.same][look.numbers].append(student)
    groups = [group for bucket in buckets.values() for group in _by_numbers(bucket)]
    groups = [part for group in groups for part in _by_order_of_labels(group, looks)]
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


def _by_order_of_labels(students: list[str], looks: dict[str, Appearance]) -> list[list[str]]:
    """Part the students who print the same labels in opposite orders, as "train, test" and "test, train".

    Within each part, those with the same labels stand together, so that they share a sheet.
    """
    by_labels: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for student in students:
        by_labels[looks[student].labels].append(student)
    parts: list[tuple[set[tuple[str, str]], list[str]]] = []
    for labels, alike in sorted(by_labels.items(), key=lambda item: -len(item[1])):
        stems = Counter(label[:STEM] for label in labels)
        pairs = set(combinations([stem for stem, count in stems.items() if count == 1], 2))
        opposite = {(second, first) for first, second in pairs}
        known, members = next((part for part in parts if part[0].isdisjoint(opposite)), (set(), []))
        if not members:
            parts.append((known, members))
        known |= pairs
        members += alike
    return [members for _, members in parts]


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
