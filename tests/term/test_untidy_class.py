"""Ordinary untidiness needs nobody's attention. TERM_SEEDS=20 tries more classes."""

import os

import pytest

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.marks.records import Status

from ..course.helpers import A2, confined, lecture
from .helpers import save
from .systems import blackboard_download, blackboard_export, zipped
from .untidy import untidy_class

SEEDS = int(os.environ.get("TERM_SEEDS", "1"))


def collected(course, seed):
    term = untidy_class(course, seed)
    lecture(course, "roster", save(course, "class.csv", blackboard_export(term.everyone)))
    lecture(course, "collect", A2, save(course, "all.zip", zipped(blackboard_download(term.uploads))))
    return term


def assert_only_real_causes(course, term):
    standings = prepare_classwork(course, A2).standings
    concerns = {student: standing.concerns for student, standing in standings.items() if standing.concerns}
    assert concerns.keys() == term.with_a_real_cause, concerns
    missing = {student for student, standing in standings.items() if standing.status is Status.MISSING}
    assert missing == term.without_work - term.with_a_real_cause


@pytest.mark.parametrize("seed", range(SEEDS))
def test_names_and_drafts_raise_only_the_doubts_that_have_a_real_cause(course, seed):
    assert_only_real_causes(course, collected(course, seed))


@confined
@pytest.mark.long
def test_grading_the_class_raises_no_further_doubt(course):
    term = collected(course, seed=0)
    lecture(course, "grade", A2)
    assert_only_real_causes(course, term)
