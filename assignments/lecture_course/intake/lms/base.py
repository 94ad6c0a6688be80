"""Define what an LMS's module provides, and the data that passes through it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum, auto
from typing import NamedTuple

from ... import CourseError
from ...store.tables import Table, amount, key, number

PUBLIC_KEYS = ("number", "username", "email")  # by which people name a student; any other key is a system's own


class Hold(StrEnum):
    """Why a student's mark is kept out of an import file."""

    EXCUSED = auto()  # a mark would end the excusal
    NOT_ASSIGNED = auto()
    DRAFT = auto()
    LOCKED = auto()
    NOT_POINTS = auto()  # the column takes percentages, or the words of a scale
    ABOVE_MAXIMUM = auto()  # the system takes it only with a setting of its own
    ABOVE_WORKSHEET = auto()  # no setting makes the system take it
    UNEQUAL_GROUP = auto()


# What a gradebook's cell may say in place of a mark, by `key`.
HOLDS = dict.fromkeys(["ex", "excused", "exempt", "exempted", "excluded"], Hold.EXCUSED) | {"na": Hold.NOT_ASSIGNED}


@dataclass
class Person:
    """A row of a class list."""

    line: int
    name: str
    keys: dict[str, str]
    row: dict[str, str] = field(default_factory=dict)  # the cells that the import file must repeat
    participant: str = ""  # an id that holds for one assignment only
    time: str = ""  # when they handed that one in, by `clock.as_stored`


@dataclass
class Column:
    """An assignment in a system's gradebook."""

    heading: str
    title: str  # empty where the sheet is about one assignment alone
    points: float | None
    unread_points: str = ""  # what the export gives for them, if that is no number
    has_scale: bool = False  # its cells hold letter grades, words or percentages
    is_repeated: bool = False  # another column has the same heading

    @classmethod
    def read(cls, heading: str, title: str, points: str, parse: Callable[[str], float | None] = amount) -> "Column":
        value = parse(points)
        return cls(heading, title, value, points if value is None else "")


@dataclass
class Sheet:
    """What is kept of a gradebook export, to write the import file and to count other work's marks."""

    identity: list[str]  # the headings of the columns that say who a row is about
    columns: list[Column]
    system: str = ""
    rows: dict[str, dict[str, str]] = field(default_factory=dict)  # by student
    participants: dict[str, str] = field(default_factory=dict)  # students, by their ids in one assignment
    times: dict[str, str] = field(default_factory=dict)  # when each handed that one in, by `clock.as_stored`
    holds: dict[str, dict[str, Hold]] | None = None  # by student and heading; None if the cells were not read
    cells: dict[str, dict[str, str]] | None = None  # those that are not blank, in the same way
    file: str = ""  # the name of the export that the cells came from

    def hold(self, student: str, column: Column) -> Hold | None:
        """Return what the student's cell says in place of a mark, if anything."""
        return (self.holds or {}).get(student, {}).get(column.heading)


def holds_in(table: Table, line: int, columns: list[Column]) -> dict[str, Hold]:
    """Return what one row says in place of marks, by heading."""
    return {heading: HOLDS[key(cell)] for heading, cell in cells_in(table, line, columns).items() if key(cell) in HOLDS}


def cells_in(table: Table, line: int, columns: list[Column]) -> dict[str, str]:
    """Return one row's cells that are not blank, by heading."""
    cells = dict(zip(table.header, table.rows[line]))
    return {column.heading: cells[column.heading] for column in columns if cells[column.heading]}


def own_sheet(sheets: list[Sheet], participants: list[str]) -> Sheet | None:
    """Return the class list of the assignment whose downloads had these ids, or else these teams.

    Of equals, the newest is taken.
    """

    def shared(sheet: Sheet) -> tuple[int, int]:
        cells = {key(cell) for row in sheet.rows.values() for cell in row.values()}
        teams = {key(team) for team in participants if not team.isdigit()} - {""}
        return len(sheet.participants.keys() & set(participants)), len(cells & teams)

    fitting = [sheet for sheet in reversed(sheets) if sheet.participants and any(shared(sheet))]
    return max(fitting, key=shared, default=None)


@dataclass
class Upload:
    """A file in a bulk download."""

    path: str
    owner: str  # as the system writes it, the same for all of one student's files
    original: str  # the name that the student gave it
    keys: dict[str, str] = field(default_factory=dict)  # the owner's, as in a class list; else they go by name
    name: str = ""
    time: datetime | None = None  # on the course's clock
    unread_time: str = ""  # what the name gives for a time, if that cannot be read
    late: bool = False  # the system says so
    sequence: int = 0  # larger is later, where there is no time
    return_as: str = ""  # how the system's bulk upload knows whose feedback a file is
    participant: str = ""  # the owner's id in this assignment, or a team's name
    is_stray: bool = False  # it lies in a system's download, and is not named in that system's way

    @property
    def clock(self) -> str:
        return self.time.isoformat() if self.time else ""


class Entry(NamedTuple):
    """One student's cell in one column of an import file."""

    mark: float | None
    excused: bool = False


class System(ABC):
    """The base class of an LMS, which reads its exports and downloads and writes its import files."""

    name: str  # as people write it
    excused = ""  # what its import file takes for an excused student, if anything
    feedback_upload = ""  # where it takes a zip of feedback, if anywhere
    file_key = "username"  # the kind of key that its file names may hold
    loose_names = False  # its pattern for file names also fits ordinary ones, so it counts only with known ids
    takes_extra_credit = True  # by default, it keeps a mark that is above the column's points
    shares_group_marks = False  # by default, it gives one member's mark to the whole group
    imports_points = False  # its import file gives a new column its points
    late_policy = "late penalty"  # what it calls its own
    quiz_prefix = ""  # what its export puts before a quiz's title

    @abstractmethod
    def recognises(self, table: Table) -> bool:
        """Whether this is the system's gradebook export."""

    @abstractmethod
    def read_export(self, table: Table) -> tuple[Sheet, list[Person]]:
        """Return a gradebook export's columns and its students. `people` helps to read the students."""

    @abstractmethod
    def uploads(self, paths: list[str], known: set[str]) -> Iterable[Upload]:
        """Return the files that are named in this LMS's way.

        ``known`` holds the class's keys of the kind ``file_key``.
        """

    @abstractmethod
    def import_file(self, sheet: Sheet, columns: list[Column], entries: dict[str, list[Entry]]) -> str:
        """Return the text of the import file. ``entries`` holds each student's cells, one for each column."""

    def sheet_for(self, sheets: list[Sheet], participants: dict[str, list[str]]) -> Sheet:
        """Choose which export to fill in, given each assignment's participants in its downloads."""
        if not sheets:
            raise CourseError(
                f"the import file repeats the system's own ids. First run `lecture roster` on {self.name}'s gradebook"
                " export."
            )
        return sheets[0]

    def hold(self, sheet: Sheet, column: Column, student: str) -> Hold | None:
        """Return why the system's export rules out any mark for this student, if it does."""
        return sheet.hold(student, column)

    def shows_points(self, column: Column) -> bool:
        """Return whether a bare number in this column of the export is a mark in points."""
        return True

    def is_draft(self, sheet: Sheet, student: str) -> bool:
        """Return whether the system's export says that the student's upload was never submitted."""
        return False

    def extensions(self, sheet: Sheet) -> dict[str, str]:
        """Return the deadlines that one assignment's class list gives to single students, as it writes them."""
        return {}

    def feedback_name(self, return_as: str, file: str) -> str:
        """Return a feedback file's path in the zip for the bulk upload."""
        return f"{return_as}/{file}"

    def return_without_upload(self, sheet: Sheet, student: str) -> str:
        """Return a ``return_as`` for someone whose partner handed in, if the LMS takes feedback for them."""
        return ""

    def cell(self, entry: Entry) -> str:
        """Return an entry as the import file writes it."""
        return self.excused if entry.excused else number(entry.mark)

    def body(self, sheet: Sheet, entries: dict[str, list[Entry]]) -> list[list[str]]:
        """Return a row for each student: the identity columns and then the marks."""
        return [
            [*(sheet.rows[student].get(heading, "") for heading in sheet.identity), *map(self.cell, cells)]
            for student, cells in entries.items()
        ]


def tails(path: str) -> Iterator[str]:
    """Yield the path, and what is left of it without each enclosing folder."""
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))


def people(table: Table, identity: list[str], name: list[str], **keys: str) -> list[Person]:
    """Read the people of a class list. ``name`` and ``keys`` give the headings that hold each."""
    cell = {heading: table.getter(heading) for heading in [*identity, *name, *keys.values()]}
    return [
        Person(
            line,
            " ".join(cell[heading](row) for heading in name if cell[heading](row)),
            {kind: cell[heading](row).removeprefix("#") for kind, heading in keys.items()},
            {heading: cell[heading](row) for heading in identity},
        )
        for line, row in table.rows.items()
    ]
