from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course import CourseError
from lecture_course.grading.facts import Cause
from lecture_course.grading.submission.timestamps import read_timestamp
from lecture_course.marks.lateness import days_late
from lecture_course.store.settings import Settings

DENVER = ZoneInfo("America/Denver")


def local(text):
    return datetime.fromisoformat(text).replace(tzinfo=DENVER).astimezone(UTC)


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("2027-02-01 23:59", "2027-02-01 23:59:20", 0),
        ("2027-02-01 23:59", "2027-02-02 00:00:00", 1),
        ("2027-02-01 23:59", "2027-02-02 23:59:59", 1),
        ("2027-02-01 12:00:30", "2027-02-01 12:00:31", 1),
        ("2027-11-06 23:59", "2027-11-07 23:29", 1),  # the clocks went back, so that is 24.5 hours
        ("2027-03-13 23:59", "2027-03-15 00:30", 2),  # and forward: 23.5 hours
    ],
)
def test_days_are_the_calendars_and_a_due_minute_includes_its_seconds(due, handed_in, days):
    assert days_late(local(handed_in), local(due), DENVER) == days


@settings(derandomize=True, deadline=None)
@given(st.dates(datetime(2027, 1, 1).date(), datetime(2027, 12, 31).date()), st.integers(0, 20))
def test_the_due_minute_of_a_later_day_is_that_many_days_late(day, days):
    assert days_late(local(f"{day + timedelta(days)} 23:59:59"), local(f"{day} 23:59"), DENVER) == days


def read(folder, text, zone=DENVER):
    (folder / "timestamp.txt").write_text(text)
    return read_timestamp(folder, zone)


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-03 23:30",
        "2027-02-03T23:30:00",
        "3 Feb 2027 11:30 pm",
        "2027-02-04 06:30:00.000000 UTC",
        "2027-02-04T06:30Z",
        "2027-02-03 23:30 -0700",
        "2027-02-03 23:30:00 MST",
        "2027-02-04 07:30:00 Europe/Berlin",
    ],
)
def test_a_typed_time_is_on_the_courses_clock_unless_it_names_another(tmp_path, text):
    assert read(tmp_path, text) == datetime(2027, 2, 4, 6, 30, tzinfo=UTC)


def test_a_day_that_cannot_be_a_month_is_plain_and_without_a_zone_the_clock_is_utc(tmp_path):
    assert read(tmp_path, "13.02.2027 10:00", None) == datetime(2027, 2, 13, 10, tzinfo=UTC)


@pytest.mark.parametrize("text", ["03.02.2027 10:00", "2027-02-03", "Feb 3 10:00", "2027-11-07 01:30"])
def test_a_time_with_two_readings_is_not_guessed(tmp_path, text):
    assert read(tmp_path, text).cause is Cause.AMBIGUOUS_TIMESTAMP


@pytest.mark.parametrize("text", ["soon", "2027-02-03 10:00 XYZ", "2027-02-03 10:00 Mars/Base"])
def test_what_is_no_time_is_refused(tmp_path, text):
    assert read(tmp_path, text).cause is Cause.BAD_TIMESTAMP


def test_a_due_date_in_the_hour_that_comes_twice_gets_a_message():
    with pytest.raises(CourseError, match="the clocks change"):
        Settings(timezone="America/Denver").in_utc(datetime(2027, 11, 7, 1, 30))
