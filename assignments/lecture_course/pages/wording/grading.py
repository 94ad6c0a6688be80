"""The English for what happened to a submission while it was graded."""

from collections import defaultdict
from collections.abc import Iterable

from ...grading.display import notes
from ...grading.facts import Cause, Failure, Kind, Repair
from ...marks.records import Standing

FAILURES = notes.STOPS | {
    Cause.EMPTY_FILE: "{subject} cannot be read: it is empty",
    Cause.DAMAGED_FILE: "{subject} cannot be read: it is cut short, damaged or in another format ({detail})",
    Cause.NO_CELLS: "{subject} cannot be read: it has no list of cells",
    Cause.TOO_MANY_CELLS: "{subject} has more than {limit:g} cells",
    Cause.NOTEBOOK_TOO_LARGE: "{subject} is larger than the limit of {limit:g} MB",
    Cause.FILES_TOO_LARGE: "the files are larger than the limit of {limit:g} MB",
    Cause.OTHER_ASSIGNMENT: "{subject} is not a notebook of {detail}",
    Cause.NO_NOTEBOOK: "there is no notebook among the files: {subject}",
    Cause.TWO_VERSIONS: "{subject} hold different work. Remove all but one",
    Cause.BAD_TIMESTAMP: "{subject} holds {detail!r}, which is not a time",
    Cause.AMBIGUOUS_TIMESTAMP: "{subject} holds {detail!r}, which is ambiguous. Write it like 2027-02-03 23:59 -0700",
    Cause.MISSING_PACKAGE: "it imports {detail}, which is not installed here",
    Cause.REMOVED_NAME: "it uses {detail}, which the library lacks here and may have in the student's version",
    Cause.MACHINE: "this machine refused it ({detail})",
    Cause.FAILS_ONLY_HERE: "it worked when the notebook was saved, and fails here ({detail})",
    Cause.DIFFERS_FROM_HOME: "the visible cases did better when the notebook was saved than they do here",
    Cause.OTHER_VERSION: "{subject} holds another version of the answers",
    Cause.MASTER_FAILS: "the master itself loses marks there",
    Cause.RULE_RAISED: "the question's own rule raised an error on its result",
    Cause.UNASKED_NAME: "a hidden test uses a name that the hand-out never mentions",
    Cause.UNLIKE_MASTERS: "it calls an earlier answer that is wrong, and cannot run with the master's version of that",
    Cause.TWO_ANSWERS: "a later cell changes the answer to a better one",
    Cause.NOTEBOOK_TIME: "the notebook ran for more than {limit:g} seconds in all",
    Cause.TOO_MANY_STOPS: "the notebook had to be stopped {limit:g} times",
    Cause.SCORE_TOO_HIGH: "test {subject} gave {detail}, more than its {limit:g} points",
    Cause.GRADER_ERROR: "grading failed with {detail}",
    Cause.OTHER: "{detail}",
}

# For doubts that several submissions share. Each follows a count.
REMEDIES = {
    Cause.MISSING_PACKAGE: "import {detail}: install it and grade again",
    Cause.REMOVED_NAME: "use {detail}: install a version that has it and grade again, or mark by hand",
    Cause.MACHINE: "met a refusal of this machine: free its disk, or list the data under `readable`, and grade again",
    Cause.TIME: "passed the time limit: raise cell_seconds and grade again, or mark by hand",
    Cause.MEMORY: "passed the memory limit: raise memory_mb and grade again, or mark by hand",
    Cause.DISK: "passed the limit on files: raise disk_mb and grade again, or mark by hand",
    Cause.OUTPUT: "produced too much output: mark by hand",
    Cause.CRASH: "made Python exit or crash: mark by hand",
    Cause.INTERFERENCE: "interfered with a check: read the code, and mark by hand",
    Cause.FAILS_ONLY_HERE: "fail here but not at home: install their versions and grade again, or mark by hand",
    Cause.DIFFERS_FROM_HOME: "give other values here than at home: mark by hand",
    Cause.MASTER_FAILS: "fall short where the master does too: mend the master or its check, and grade again",
    Cause.RULE_RAISED: "give a result on which the rule raises: mend the rule and grade again, or mark by hand",
    Cause.UNASKED_NAME: "lack a name that only the master defines: define it in the test, and grade again",
    Cause.UNLIKE_MASTERS: "call an earlier wrong answer in a way of their own: mark by hand",
    Cause.TWO_ANSWERS: "give a fixed answer twice: mark by hand",
    Cause.OTHER_VERSION: "attached another version of their answers: mark by hand",
}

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
    Kind.WITH_MASTERS: "{subject} was graded with the master's version of an earlier answer",
    Kind.RENAMED: "graded {subject}, whose name is not the hand-out's",
    Kind.NOT_HANDED_IN: "{subject} was not handed in, and counts as blank",
    Kind.IGNORED: "ignored: {failure}",
    Kind.OTHER: "{subject}",
}


def failure(fact: Failure) -> str:
    return FAILURES[fact.cause].format(subject=fact.subject or "none", detail=fact.detail, limit=fact.limit)


def repair(fact: Repair) -> str:
    """Return what the grader forgave or worked around."""
    if fact.kind in (Kind.CELL_STOPPED, Kind.CHECK_STOPPED):
        return notes.what_stopped(fact)
    return REPAIRS[fact.kind].format(subject=fact.subject or "a cell", failure=fact.failure and failure(fact.failure))


def remedies(standings: Iterable[Standing]) -> list[str]:
    """The causes of the open doubts, commonest first, each with the number of submissions."""
    authors = defaultdict(set)
    for standing in standings:
        for fact in standing.doubts.values():
            authors[REMEDIES[fact.cause].format(detail=fact.detail)].add(standing.author)
    return [f"{len(authors[remedy])} {remedy}" for remedy in sorted(authors, key=lambda text: -len(authors[text]))]
