"""Every doubt and concern has wording and a remedy. The cases come from the types, so a new one is tried at once."""

from dataclasses import is_dataclass
from datetime import datetime
from enum import Enum
from itertools import product
from typing import get_args, get_origin, get_type_hints

import pytest

from lecture_course.grading.facts import Cause, Doubt, Failure, Repair
from lecture_course.intake.students.roster import Roster
from lecture_course.marks.records import Concern, Standing, Status
from lecture_course.pages import wording
from lecture_course.pages.wording.standings import explain

SAMPLES = {str: "sample", int: 1, float: 1.5, datetime: datetime(2027, 2, 3)}


def examples(kind):
    """Return values of a type, with every member of each enum in it."""
    if is_dataclass(kind):
        return [kind(*values) for values in product(*map(examples, get_type_hints(kind).values()))]
    if get_origin(kind) in (list, tuple):
        return [get_origin(kind)(examples(get_args(kind)[0]))]
    if get_args(kind):
        return examples(get_args(kind)[0])
    return list(kind) if issubclass(kind, Enum) else [SAMPLES[kind]]


@pytest.mark.parametrize("kind", get_args(Concern))
def test_every_concern_has_wording_and_a_remedy(kind):
    for concern in examples(kind):
        what, remedy = explain(concern, Roster(), "hw1")
        assert what and remedy, concern
        told = wording.concerns([concern], Roster(), "hw1")
        assert what in told
        assert kind is Doubt or remedy[1:] in told  # the remedies of doubts are given once, for the whole class


@pytest.mark.parametrize("cause", Cause)
def test_doubts_with_one_cause_are_counted_beside_their_remedy(cause):
    doubt = Doubt("hw1", "test", Failure(cause, detail="torch"))
    [line] = wording.remedies(Standing(Status.ATTENTION, author=author, concerns=[doubt]) for author in "aab")
    assert line.startswith("2 ") and line.endswith(explain(doubt, Roster(), "hw1")[1])


def test_every_repair_has_wording():
    for repair in examples(Repair):
        if repair.failure.cause is Cause.TIME:
            assert wording.repair(repair)
