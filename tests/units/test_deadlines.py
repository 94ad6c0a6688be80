"""Grace periods, extensions, extra days and slip days together, and the answers that a worked copy shows."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from traitlets.config import Config

from lecture_checks.notebook.cells import Cell
from lecture_course.assignment.worked_copy import for_students
from lecture_course.intake.attempts.times import UnknownTime, UnknownTimeReason
from lecture_course.marks.groups import Groups
from lecture_course.marks.open_deadlines import open_deadlines
from lecture_course.marks.records import Records, Status
from lecture_course.marks.standings import standings

from .test_lateness import ZONES
from .test_standings import CHECK, DUE, RESULT, STAMP, TEXT, outcome

GRACE = timedelta(minutes=15)


@pytest.mark.parametrize(("days", "minutes", "mark"), [(0, 15, 10), (0, 16, 9), (1, 15, 9), (1, 16, 8)])
def test_grace_follows_the_deadline_and_each_late_day(days, minutes, mark):
    assert outcome(timedelta(days=days, minutes=minutes), grace=GRACE)[0] == (Status.GRADED, mark)


def test_work_that_is_only_called_late_is_not_guessed_to_be_within_the_grace():
    unknown = {"ann": UnknownTime(UnknownTimeReason.LATE)}
    assert outcome(grace=GRACE, groups=Groups({"ann": "ann"}), unknown_times=unknown)[0] == (Status.ATTENTION, None)


def test_extra_days_do_not_hide_a_mistyped_extension():
    mistyped = {"ann": DUE - timedelta(days=360)}
    assert outcome(timedelta(days=4), extra_days={"ann": 2}, extensions=mistyped)[0] == (Status.ATTENTION, None)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    zone=st.sampled_from(ZONES),
    day=st.integers(0, 364) | st.integers(66, 93),  # many clocks change in March
    minute=st.integers(4 * 60, 24 * 60 - 1),
    grace=st.sampled_from([0, 1, 15, 300]),
    extra=st.integers(0, 3),
    extension=st.integers(0, 4),
    slip_days=st.integers(0, 3),
    boundary=st.integers(0, 8),
    seconds=st.sampled_from([-3600, -1, 0, 59, 60, 3600]),
)
def test_lateness_agrees_with_counting_the_boundaries_that_have_passed(
    zone, day, minute, grace, extra, extension, slip_days, boundary, seconds
):
    def on_day(later):
        return (datetime(2027, 1, 1) + timedelta(days=day + later, minutes=minute)).replace(tzinfo=zone).timestamp()

    stamp = on_day(boundary) + 60 * grace + seconds
    late = sum(stamp >= on_day(later) + 60 * grace + 60 for later in range(max(extra, extension), 12))
    handed_in = datetime.fromtimestamp(stamp, UTC)
    records = Records(
        students=["ann", "bo"],
        points={("n", "check"): 8, ("n", "text"): 2},
        stamps={"ann": STAMP},
        results={"ann": RESULT},
        marks={"ann": [CHECK, TEXT]},
        groups=Groups({"ann": "ann", "bo": "ann"}, {"ann": handed_in}),
        due=datetime.fromtimestamp(on_day(0), UTC),
        extensions={"ann": datetime.fromtimestamp(on_day(extension), UTC)},
        extra_days={"bo": extra},
        grace=timedelta(minutes=grace),
        slip_days=slip_days,
        zone=zone,
        late_percent_per_day=10,
    )
    for standing in standings(records).values():
        assert (standing.days_late, standing.slip_days_spent) == (late, min(late, slip_days))
        assert standing.mark == pytest.approx(10 - max(late - slip_days, 0))
    assert list(open_deadlines(records, handed_in)) == (["ann", "bo"] if late <= slip_days else [])


@pytest.mark.parametrize(
    ("is_code", "source", "shown"),
    [
        (False, "Yes.\n\n**Rubric.**\n- 1: Says yes\n\nBe kind.", "Yes."),
        (False, "Yes. **Rubric.** Half for maybe.", "Yes."),
        (False, "Yes.\n=== BEGIN MARK SCHEME ===\nHalf\n=== END MARK SCHEME ===\nAnd so.", "Yes.\nAnd so."),
        (True, "### BEGIN SOLUTION\nrubric = 1\n# Rubric\n# - 1: Sets it\n### END SOLUTION\nf()", "rubric = 1\nf()"),
        (True, "x = 1\n### BEGIN HIDDEN TESTS\nassert x\n### END HIDDEN TESTS", "x = 1"),
    ],
)
def test_a_worked_answer_holds_nothing_that_is_meant_for_markers(is_code, source, shown):
    assert for_students(Cell(source, is_code), Config()).source == shown
