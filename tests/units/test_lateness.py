"""A part of a day counts as a whole day late, whatever the hour of the deadline."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course.marks.lateness import days_late

EDMONTON = ZoneInfo("America/Edmonton")
ZONES = [UTC, EDMONTON, ZoneInfo("Europe/Berlin"), ZoneInfo("Asia/Kolkata"), ZoneInfo("Australia/Sydney")]


@pytest.mark.parametrize(
    "handed_in, days",
    [
        ("03-12 17:00:59", 0),
        ("03-12 17:01:00", 1),
        ("03-13 17:00:59", 1),
        ("03-13 17:01:00", 2),
        ("03-14 17:00:00", 2),  # the clocks went forward that morning
        ("03-14 17:30:00", 3),
    ],
)
def test_a_new_late_day_begins_after_each_five_oclock(handed_in, days):
    due = datetime(2027, 3, 12, 17, tzinfo=EDMONTON)
    time = datetime.fromisoformat(f"2027-{handed_in}").replace(tzinfo=EDMONTON)
    assert days_late(time.astimezone(UTC), due.astimezone(UTC), EDMONTON) == days


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    zone=st.sampled_from(ZONES),
    day=st.integers(0, 364),
    minute=st.integers(4 * 60, 24 * 60 - 1),  # clear of the hours that a change of clocks repeats or skips
    hours=st.integers(-24, 24 * 10),
    seconds=st.integers(0, 3599),
)
def test_days_late_is_the_shortest_extension_in_days_that_makes_the_work_on_time(zone, day, minute, hours, seconds):
    due = datetime(2027, 1, 1, tzinfo=zone) + timedelta(days=day, minutes=minute)
    handed_in = due.astimezone(UTC) + timedelta(hours=hours, seconds=seconds)
    extension = 0
    while handed_in >= due + timedelta(days=extension, minutes=1):
        extension += 1
    assert days_late(handed_in, due.astimezone(UTC), zone) == extension
