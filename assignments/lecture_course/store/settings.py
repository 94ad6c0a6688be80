"""Define the instructor's settings, which are read from lecture.toml."""

from datetime import UTC, datetime
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import Field, model_validator

from .. import CourseError
from .typed_files import Amount, Count, Section, Text, Time

FILE = "lecture.toml"
MB = 2**20
LETTERS = {"A": 90, "A-": 85, "B+": 80, "B": 77, "B-": 70, "C+": 68, "C": 66, "C-": 50, "D+": 45, "D": 40}

Limit = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class Limits(Section):
    """The time, memory and disk that a submission may use."""

    cell_seconds: Limit = 30
    notebook_seconds: Limit = 600
    memory_mb: Limit = 2048
    processes: Annotated[int, Field(gt=0)] = 32
    disk_mb: Limit = 200
    output_mb: Limit = 4
    notebook_mb: Limit = 50
    download_mb: Limit = 4096
    readable: list[Text] = []


class Assignment(Section):
    """The settings of one assignment."""

    due: Time | None = None
    lms_title: Text = ""
    lms_points: Limit | None = None
    lms_extra_credit: bool = False
    lms_individual_marks: bool = False


class Category(Section):
    """A weighted part of the course grade."""

    name: Text = ""
    weight: Amount = 0
    items: list[Text] = []
    drop_lowest: Count = 0

    @model_validator(mode="after")
    def _refuse_empty(self) -> Self:
        if not self.weight or not self.items:
            raise ValueError(f"the category {self.name!r} needs a weight and items")
        return self


class Book(Section):
    """The settings of the course's own edition of the book."""

    chapters: list[Text] | None = None  # all of them, unless some are listed


class Settings(Section):
    """The whole of lecture.toml."""

    name: Text = ""
    book_url: Text = ""
    timezone: Text = ""
    late_percent_per_day: Amount = 0
    grace_minutes: Annotated[int, Field(ge=0, le=24 * 60)] = 0
    slip_days: Count = 0
    extra_credit_percent: Amount = 10
    group_size: Count = 3
    letters: dict[str, Amount] = dict(LETTERS)
    assignments: dict[str, Assignment] = {}
    category: list[Category] = []
    book: Book = Field(default_factory=Book)
    limits: Limits = Field(default_factory=Limits)

    @model_validator(mode="after")
    def _check_timezone(self) -> Self:
        try:
            zone = self.zone
        except (KeyError, ValueError, OSError):
            raise ValueError(f'there is no timezone {self.timezone!r}. Give one such as "America/Denver"') from None
        if not zone and any(assignment.due for assignment in self.assignments.values()):
            raise ValueError('a due date needs a timezone, such as "America/Denver"')
        return self

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None

    def assignment(self, name: str) -> Assignment:
        """Return an assignment's settings, or the defaults if it has none."""
        return self.assignments.get(name, Assignment())

    def in_utc(self, time: datetime) -> datetime:
        """Convert a time to UTC. A time without an offset is on the course's clock."""
        if time.tzinfo:
            return time.astimezone(UTC)
        if not self.zone:
            raise CourseError(f"the time {time} needs a timezone in {FILE}.")
        local = time.replace(tzinfo=self.zone)
        if not is_one_moment(local):
            raise CourseError(f"the clocks change at {time}. Add the offset that you mean, as in {local.isoformat()}.")
        return local.astimezone(UTC)


def is_one_moment(time: datetime) -> bool:
    """Return whether a local time happens exactly once. When the clocks change, an hour comes twice or not at all."""
    return time.replace(fold=0).utcoffset() == time.replace(fold=1).utcoffset()
