"""Define the data of this folder: what is known of an assignment, a student's standing, and the concerns that keep a
mark from being final.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from enum import StrEnum

from ..grading.facts import Doubt, Failure
from ..grading.result import Fingerprints, Result
from ..intake.attempts.contents import Contents
from ..intake.attempts.index import AboutUploads
from ..intake.attempts.times import UnknownTime
from ..store.gradebook import CellKey, Mark
from .conflicts import Conflict
from .decisions import Decisions
from .groups import GroupDoubt, Groups
from .lateness import EarlyExtension, UnknownSlipDays, days_after

ROUNDING = 1e-9


class Status(StrEnum):
    """How far a student's mark is settled. The values are the words of the exported table."""

    GRADED = "graded"
    UNFINISHED = "marking unfinished"
    OVERRIDDEN = "overridden"
    MISSING = "missing"
    UNGRADED = "ungraded"
    ATTENTION = "needs attention"
    EXCUSED = "excused"


@dataclass(frozen=True)
class Mentioned:
    """A student has no work, or unfinished work, and somebody else's upload speaks of them."""

    student: str
    uploader: str
    path: str  # within the course folder
    line: str


@dataclass(frozen=True)
class PassedOver:
    """An upload that does not count has answers that the one which counts lacks."""

    uploader: str
    attempt: int  # its number, or 0 for the uploader's folder in submitted/
    path: str
    author: str  # of the submission that counts
    answers: tuple[str, ...]


@dataclass(frozen=True)
class Withdrawn:
    """Work that was graded is no longer in submitted/."""

    student: str


@dataclass(frozen=True)
class ImpossibleMark:
    """A mark that was surely mistyped."""

    cell: str  # empty for the whole assignment
    score: float
    points: float


AboutPeople = GroupDoubt | Mentioned
AboutMarks = ImpossibleMark | Conflict
AboutLateness = EarlyExtension | UnknownTime | UnknownSlipDays
Concern = Failure | Doubt | AboutPeople | AboutUploads | PassedOver | Withdrawn | AboutMarks | AboutLateness


@dataclass
class HandedIn:
    """A student's folder in submitted/, or one of their other attempts in collected/."""

    uploader: str
    path: str  # within the course folder
    contents: Contents
    attempt: int = 0  # its number, or 0 for the folder in submitted/


@dataclass
class Records:
    """All that an assignment's standings depend on."""

    students: list[str]
    points: dict[CellKey, float]
    stamps: dict[str, Fingerprints] = field(default_factory=dict)  # of each submission as it is now
    results: dict[str, Result] = field(default_factory=dict)
    marks: dict[str, list[Mark]] = field(default_factory=dict)
    graded_before: set[str] = field(default_factory=set)  # those with a folder in autograded/
    groups: Groups = field(default_factory=Groups)
    handed_in: list[HandedIn] = field(default_factory=list)
    mentions: dict[str, Mentioned] = field(default_factory=dict)  # by the student who is spoken of
    unsettled: dict[str, list[Concern]] = field(default_factory=dict)  # about what each student handed in, and when
    decisions: Decisions = field(default_factory=Decisions)
    due: datetime | None = None
    extensions: dict[str, datetime] = field(default_factory=dict)
    extra_days: dict[str, int] = field(default_factory=dict)  # by student
    grace: timedelta = timedelta(0)
    unread_extensions: dict[str, UnknownTime] = field(default_factory=dict)  # the LMS's, whose dates cannot be read
    unknown_times: dict[str, UnknownTime] = field(default_factory=dict)  # by student
    undated: set[str] = field(default_factory=set)  # students whose work has no time, and is not called late
    slip_days: int = 0  # for the term
    slip_days_left: dict[str, int | None] = field(default_factory=dict)  # after the earlier assignments, if known
    zone: tzinfo = UTC
    late_percent_per_day: float = 0
    extra_credit_percent: float = 0

    @property
    def submitted(self) -> dict[str, Contents]:
        """Return what each student's folder in submitted/ holds."""
        return {upload.uploader: upload.contents for upload in self.handed_in if not upload.attempt}

    @property
    def own_deadlines(self) -> dict[str, datetime]:
        """Return the deadline of each student who has an extension or extra days. The later of the two counts."""
        deadlines = dict(self.extensions)
        for student, days in self.extra_days.items():
            if self.due and days:
                moved = days_after(self.due, days, self.zone)
                deadlines[student] = max(moved, deadlines.get(student, moved))
        return deadlines

    def author_of(self, student: str) -> str:
        """Return the student whose submission counts for this one. It is their own id if they have none."""
        return self.groups.author.get(student, student)


@dataclass
class Standing:
    """One student's result in one assignment: the mark, its status, the lateness and any concerns."""

    status: Status
    mark: float | None = None
    author: str = ""
    concerns: list[Concern] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    result: Result | None = None
    days_late: int = 0
    extension: datetime | None = None  # the group's
    deadline: datetime | None = None  # the group's: the due date, or later with an extension or extra days
    unknown_time: UnknownTime | None = None
    slip_days_spent: int = 0
    slip_days_left: int | None = 0  # after this assignment, if known
    penalty: float = 0
    override_reason: str = ""

    @property
    def is_final(self) -> bool:
        return self.status in (Status.GRADED, Status.OVERRIDDEN)

    @property
    def doubts(self) -> dict[CellKey, Failure]:
        return {(d.notebook, d.cell): d.failure for d in self.concerns if isinstance(d, Doubt)}
