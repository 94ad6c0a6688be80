"""Explain each cause of a doubt or a failure: its wording, its remedy, and whether grading again may clear it."""

from dataclasses import dataclass

from ...grading.display.notes import STOPS
from ...grading.facts import Cause


@dataclass(frozen=True)
class Explanation:
    """What people are told about one cause. The texts may use a `Failure`'s {subject}, {detail} and {limit}."""

    wording: str  # students read this too
    remedy: str  # what the instructor can do
    after_count: str = "are in doubt"  # follows a number of submissions, as in "3 passed the time limit"
    may_pass_by_itself: bool = False  # as when a package is installed, so `lecture grade` runs such work again


CAUSES = {
    Cause.TIME: Explanation(
        STOPS[Cause.TIME],
        remedy="raise cell_seconds and grade again, or mark by hand",
        after_count="passed the time limit",
    ),
    Cause.MEMORY: Explanation(
        STOPS[Cause.MEMORY],
        remedy="raise memory_mb and grade again, or mark by hand",
        after_count="passed the memory limit",
    ),
    Cause.DISK: Explanation(
        STOPS[Cause.DISK],
        remedy="raise disk_mb and grade again, or mark by hand",
        after_count="passed the limit on files",
    ),
    Cause.OUTPUT: Explanation(STOPS[Cause.OUTPUT], remedy="mark by hand", after_count="produced too much output"),
    Cause.CRASH: Explanation(
        STOPS[Cause.CRASH], remedy="mark by hand", after_count="made Python exit or crash", may_pass_by_itself=True
    ),
    Cause.INTERFERENCE: Explanation(
        STOPS[Cause.INTERFERENCE],
        remedy="read the code, and mark by hand",
        after_count="interfered with a check",
        may_pass_by_itself=True,
    ),
    Cause.EMPTY_FILE: Explanation(
        "{subject} cannot be read: it is empty",
        remedy="put a good copy in submitted/ and grade again, or give an override",
    ),
    Cause.DAMAGED_FILE: Explanation(
        "{subject} cannot be read: it is cut short, damaged or in another format ({detail})",
        remedy="put a good copy in submitted/ and grade again, or give an override",
    ),
    Cause.NO_CELLS: Explanation(
        "{subject} cannot be read: it has no list of cells",
        remedy="put a good copy in submitted/ and grade again, or give an override",
    ),
    Cause.TOO_MANY_CELLS: Explanation(
        "{subject} has more than {limit:g} cells",
        remedy="remove the needless cells and grade again, or give an override",
    ),
    Cause.NOTEBOOK_TOO_LARGE: Explanation(
        "{subject} is larger than the limit of {limit:g} MB",
        remedy="clear its outputs or raise the limit, and grade again",
    ),
    Cause.FILES_TOO_LARGE: Explanation(
        "the files are larger than the limit of {limit:g} MB",
        remedy="remove the needless files or raise the limit, and grade again",
    ),
    Cause.OTHER_ASSIGNMENT: Explanation(
        "{subject} is not a notebook of {detail}",
        remedy="put the right notebook in submitted/ and grade again, or give an override",
    ),
    Cause.NO_NOTEBOOK: Explanation(
        "there is no notebook among the files: {subject}",
        remedy="put the notebook in submitted/ and grade again, or give an override",
    ),
    Cause.TWO_VERSIONS: Explanation("{subject} hold different work. Remove all but one", remedy="then grade again"),
    Cause.BAD_TIMESTAMP: Explanation(
        "{subject} holds {detail!r}, which is not a time", remedy="write it like 2027-02-03 23:59 -0700"
    ),
    Cause.AMBIGUOUS_TIMESTAMP: Explanation(
        "{subject} holds {detail!r}, which is ambiguous", remedy="write it like 2027-02-03 23:59 -0700"
    ),
    Cause.MISSING_PACKAGE: Explanation(
        "it imports {detail}, which is not installed here",
        remedy="install it and grade again",
        after_count="import {detail}",
        may_pass_by_itself=True,
    ),
    Cause.REMOVED_NAME: Explanation(
        "it uses {detail}, which the library lacks here and may have in the student's version",
        remedy="install a version that has it and grade again, or mark by hand",
        after_count="use {detail}",
        may_pass_by_itself=True,
    ),
    Cause.MACHINE: Explanation(
        "this machine refused it ({detail})",
        remedy="free its disk, or list the data under `readable`, and grade again",
        after_count="met a refusal of this machine",
        may_pass_by_itself=True,
    ),
    Cause.FAILS_ONLY_HERE: Explanation(
        "it worked when the notebook was saved, and fails here ({detail})",
        remedy="install their versions and grade again, or mark by hand",
        after_count="fail here but not at home",
        may_pass_by_itself=True,
    ),
    Cause.DIFFERS_FROM_HOME: Explanation(
        "the visible cases did better when the notebook was saved than they do here",
        remedy="mark by hand",
        after_count="give other values here than at home",
        may_pass_by_itself=True,
    ),
    Cause.OTHER_VERSION: Explanation(
        "{subject} holds another version of the answers",
        remedy="mark by hand",
        after_count="attached another version of their answers",
    ),
    Cause.MASTER_FAILS: Explanation(
        "the master itself loses marks there",
        remedy="mend the master or its check, and grade again",
        after_count="fall short where the master does too",
        may_pass_by_itself=True,
    ),
    Cause.RULE_RAISED: Explanation(
        "the question's own rule raised an error on its result",
        remedy="mend the rule and grade again, or mark by hand",
        after_count="give a result on which the rule raises",
    ),
    Cause.UNASKED_NAME: Explanation(
        "a hidden test uses a name that the hand-out never mentions",
        remedy="define it in the test, and grade again",
        after_count="lack a name that only the master defines",
    ),
    Cause.PASSES_ON: Explanation(
        "it hands back the result of another wrong answer, and the master's version of that may do all its work",
        remedy="mark by hand",
        after_count="hand back the result of another wrong answer",
    ),
    Cause.UNLIKE_MASTERS: Explanation(
        "it calls another answer that is wrong, and cannot run with the master's version of that",
        remedy="mark by hand",
        after_count="call another wrong answer in a way of their own",
    ),
    Cause.TWO_ANSWERS: Explanation(
        "a later cell changes the answer to a better one",
        remedy="mark by hand",
        after_count="give a fixed answer twice",
    ),
    Cause.NOTEBOOK_TIME: Explanation(
        "the notebook ran for more than {limit:g} seconds in all",
        remedy="raise the limit and grade again, or give an override",
    ),
    Cause.TOO_MANY_STOPS: Explanation(
        "the notebook had to be stopped {limit:g} times", remedy="raise the limits and grade again, or give an override"
    ),
    Cause.SCORE_TOO_HIGH: Explanation(
        "test {subject} gave {detail}, more than its {limit:g} points",
        remedy="mend the test and grade again, or give an override",
    ),
    Cause.GRADER_ERROR: Explanation(
        "grading failed with {detail}", remedy="grade again, and give an override if it fails again"
    ),
    Cause.OTHER: Explanation("{detail}", remedy="grade again, or give an override"),
}
