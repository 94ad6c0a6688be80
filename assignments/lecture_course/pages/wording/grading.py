"""Word what happened to a submission while it was graded."""

from collections import defaultdict
from collections.abc import Iterable

from ...grading.display import notes
from ...grading.facts import Failure, Kind, Repair
from ...marks.records import Standing
from .causes import CAUSES

REPAIRS = {
    Kind.DUPLICATED: "cell {subject} was duplicated",
    Kind.EDITED: "given cell {subject} was edited: it was restored, and the edit kept beside it",
    Kind.REORDERED: "cells were reordered",
    Kind.MISSING: "cell {subject} was missing",
    Kind.GUESSED: "found by content or position, having no id: {subject}",
    Kind.TURNED_INTO_CODE: "cell {subject} had been turned into code",
    Kind.TURNED_INTO_TEXT: "cell {subject} had been turned into markdown",
    Kind.MOVED: "{subject} was found in a cell of the student's own",
    Kind.TAMPERING: "the student's code reaches into the checks: read it",
    Kind.SAVED_OUTPUTS: "{subject} failed here, so its saved outputs are shown too",
    Kind.FAILS_HERE: "the marker of {subject} is told why it fails: {failure}",
    Kind.ATTACHED: "also handed in: {subject}",
    Kind.WITH_MASTERS: "{subject} was graded with the master's version of another answer",
    Kind.RENAMED: "graded {subject}, whose name is not the hand-out's",
    Kind.NOT_HANDED_IN: "{subject} was not handed in, and counts as blank",
    Kind.IGNORED: "ignored: {failure}",
    Kind.OTHER: "{subject}",
}


def failure(fact: Failure) -> str:
    """Return what went wrong, in words that a student may read."""
    return _filled(CAUSES[fact.cause].wording, fact)


def remedy(fact: Failure) -> str:
    """Return what the instructor can do about a failure."""
    return _filled(CAUSES[fact.cause].remedy, fact)


def _filled(text: str, fact: Failure) -> str:
    return text.format(subject=fact.subject or "none", detail=fact.detail, limit=fact.limit)


def repair(fact: Repair) -> str:
    """Return what the grader forgave or worked around."""
    if fact.kind in (Kind.CELL_STOPPED, Kind.CHECK_STOPPED):
        return notes.what_stopped(fact)
    return REPAIRS[fact.kind].format(subject=fact.subject or "a cell", failure=fact.failure and failure(fact.failure))


def remedies(standings: Iterable[Standing]) -> list[str]:
    """Return the causes of the open doubts, commonest first, each with its number of submissions and its remedy."""
    authors = defaultdict(set)
    for standing in standings:
        for fact in standing.doubts.values():
            authors[f"{_filled(CAUSES[fact.cause].after_count, fact)}: {remedy(fact)}"].add(standing.author)
    return [f"{len(authors[line])} {line}" for line in sorted(authors, key=lambda text: -len(authors[text]))]
