from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from lecture_course.grading.facts import Cause, Doubt, Failure
from lecture_course.grading.result import Fingerprints, Result, scores_digest
from lecture_course.intake.attempts.times import UnknownTime, UnknownTimeReason
from lecture_course.intake.attempts.unplaced import Unplaced, UnplacedReason
from lecture_course.marks.course_grade import GradingScheme, has_been_set
from lecture_course.marks.decisions import Decisions
from lecture_course.marks.groups import Groups
from lecture_course.marks.records import Records, Status
from lecture_course.marks.standings import standings
from lecture_course.store.gradebook import Mark
from lecture_course.store.settings import Category

DUE = datetime(2027, 2, 1, 23, 59, tzinfo=UTC)
STAMP = Fingerprints("files", "master", "conditions")
CHECK, TEXT = Mark("n", "check", 8, False, False, 0, 8, "code"), Mark("n", "text", 2, False, True, 0, None, "words")
RESULT = Result(STAMP, scores=scores_digest({("n", "check"): (8, "code"), ("n", "text"): (None, "words")}))
IN_DOUBT = replace(RESULT, doubts=[Doubt("n", "check", Failure(Cause.TIME))])


def outcome(late_by=timedelta(0), **changes):
    """Ann handed in for herself and Bo, and earned 10. Cy handed in nothing."""
    records = Records(
        students=["ann", "bo", "cy"],
        points={("n", "check"): 8, ("n", "text"): 2},
        extra_credit_percent=10,
        stamps={"ann": STAMP},
        results={"ann": RESULT},
        marks={"ann": [CHECK, TEXT]},
        graded_before={"ann"},
        groups=Groups({"ann": "ann", "bo": "ann"}, {"ann": DUE + late_by}),
        due=DUE,
        late_percent_per_day=10,
    )
    return [(standing.status, standing.mark) for standing in standings(replace(records, **changes)).values()]


def test_a_group_shares_its_mark_and_missing_work_has_none():
    assert outcome() == [(Status.GRADED, 10), (Status.GRADED, 10), (Status.MISSING, None)]


@pytest.mark.parametrize(("hours", "mark"), [(-1, 10), (1, 9), (24, 9), (25, 8), (24 * 30, 0)])
def test_each_day_or_part_of_one_costs_a_share_of_the_mark(hours, mark):
    assert outcome(timedelta(hours=hours))[:2] == [(Status.GRADED, mark), (Status.GRADED, mark)]


def test_one_members_extension_is_the_groups_but_an_override_or_an_excusal_is_not():
    late = timedelta(days=2)
    assert outcome(late, extensions={"bo": DUE + late})[0] == (Status.GRADED, 10)
    decided = outcome(late, decisions=Decisions(overrides={"bo": 7}, excused=["cy"]))
    assert decided == [(Status.GRADED, 8), (Status.OVERRIDDEN, 7), (Status.EXCUSED, None)]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"marks": {"ann": [CHECK, TEXT._replace(score=None, pending=True)]}}, (Status.UNFINISHED, 8)),
        ({"marks": {"ann": [CHECK._replace(auto=7), TEXT]}}, (Status.UNGRADED, None)),
        ({"marks": {"ann": [CHECK, TEXT._replace(answer="other words")]}}, (Status.UNGRADED, None)),
        ({"marks": {}}, (Status.UNGRADED, None)),
        ({"results": {}}, (Status.UNGRADED, None)),
        ({"marks": {"ann": [CHECK, TEXT._replace(score=3, extra=1)]}}, (Status.GRADED, 11)),
        ({"marks": {"ann": [CHECK, TEXT._replace(score=52, extra=50)]}}, (Status.ATTENTION, None)),
        ({"marks": {"ann": [CHECK, TEXT._replace(score=2.5)]}}, (Status.ATTENTION, None)),
        ({"marks": {"ann": [CHECK, TEXT._replace(score=-1)]}}, (Status.ATTENTION, None)),
        ({"results": {"ann": IN_DOUBT}}, (Status.ATTENTION, None)),
        ({"results": {"ann": IN_DOUBT}, "marks": {"ann": [CHECK._replace(by_hand=True), TEXT]}}, (Status.GRADED, 10)),
        ({"stamps": {"ann": replace(STAMP, submission="other")}}, (Status.UNGRADED, None)),
        ({"stamps": {"ann": replace(STAMP, master="other")}}, (Status.UNGRADED, None)),
        ({"stamps": {"ann": replace(STAMP, conditions="other")}}, (Status.GRADED, 10)),
        ({"results": {}, "marks": {}}, (Status.UNGRADED, None)),
        ({"results": {"ann": Result(STAMP, [Failure(Cause.EMPTY_FILE)])}}, (Status.ATTENTION, None)),
        ({"stamps": {}, "groups": Groups()}, (Status.ATTENTION, None)),
    ],
)
def test_a_mark_is_final_only_while_all_that_it_rests_on_stands(changes, expected):
    assert outcome(**changes)[0] == expected


def test_an_upload_that_may_be_somebodys_latest_holds_back_their_whole_group():
    unplaced = [Unplaced(UnplacedReason.AMBIGUOUS, ["bo", "cy"])]
    assert set(outcome(unsettled={"bo": unplaced, "cy": unplaced})) == {(Status.ATTENTION, None)}


def test_an_extension_never_makes_work_later_and_one_with_a_wrong_year_is_queried():
    last_year = {"ann": DUE - timedelta(days=362)}
    assert outcome(extensions=last_year)[0] == (Status.GRADED, 10)
    assert outcome(timedelta(days=1), extensions=last_year)[0] == (Status.ATTENTION, None)


@pytest.mark.parametrize(
    ("handed_in", "due", "collected", "counts"),
    [
        (1, None, False, False),
        (1, None, True, False),
        (2, DUE + timedelta(days=1), True, False),
        (1, DUE - timedelta(days=1), False, True),
        (2, None, True, True),
        (5, DUE + timedelta(days=1), False, True),
    ],
)
def test_an_assignment_counts_once_it_is_due_or_the_class_has_been_collected(handed_in, due, collected, counts):
    students = list("abcdefghij")
    stamps, groups = dict.fromkeys(students[:handed_in], STAMP), Groups({s: s for s in students[:handed_in]})
    assert has_been_set(Records(students, {}, stamps, groups=groups, due=due), collected, now=DUE) == counts


def test_the_course_grade_drops_the_lowest_and_waits_for_what_is_unsettled():
    categories = [Category(weight=3, items=["a", "b", "later"], drop_lowest=1), Category(weight=1, items=["exam"])]
    items = {"a": {"ann": 0.2, "bo": 1}, "b": {"ann": 0.8}, "exam": {"ann": 0.4, "bo": 1}}
    scheme = GradingScheme(categories, {"A": 90, "B": 70}, items)
    assert (scheme.percent("ann"), scheme.percent("bo")) == (70, None)
    assert [scheme.letter(percent) for percent in (95, 70, 69.99, None)] == ["A", "B", "F", ""]


def test_each_member_spends_their_own_slip_days_and_an_unknown_balance_is_a_doubt():
    late = timedelta(days=2)
    assert outcome(late, slip_days=3, slip_days_left={"bo": 1})[:2] == [(Status.GRADED, 10), (Status.GRADED, 9)]
    assert outcome(late, slip_days=3, slip_days_left={"bo": None})[1] == (Status.ATTENTION, None)
    assert outcome(slip_days=3, slip_days_left={"bo": None})[1] == (Status.GRADED, 10)


def test_a_partners_copy_that_came_on_time_settles_an_unknown_time():
    unknown, authors = {"ann": UnknownTime(UnknownTimeReason.LATE)}, {"ann": "ann", "bo": "ann"}
    assert outcome(groups=Groups(authors), unknown_times=unknown)[:2] == [(Status.ATTENTION, None)] * 2
    assert outcome(groups=Groups(authors, copies={"ann": ["ann", "bo"]}), unknown_times=unknown)[0][1] == 10
