"""Keep the list of who is in the class, with the ways in which each is named."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from ...store.course import Course
from ...store.typed_files import read_record, write_record
from ..lms.base import PUBLIC_KEYS, Sheet

FILE = "roster.json"


@dataclass
class Student:
    """One student's name and ids."""

    name: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    former_names: list[str] = field(default_factory=list)  # earlier notebooks still have them


def unaccented(text: str) -> str:
    """Drop accents and apostrophes, which neither file names nor hurried students keep."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return text.replace("'", "").replace("’", "")


def name_words(name: str) -> list[str]:
    """Split a name into words without accents, case or punctuation."""
    return re.findall(r"[^\W_]+", unaccented(name.casefold()))


def folded(name: str) -> str:
    """Return a form of a name that is the same whatever the order of its words."""
    return " ".join(sorted(name_words(name)))


def unpadded(text: str) -> str:
    """Return a number without its leading zeros, or any other key in lower case."""
    return text.lstrip("0") if text.isdigit() else text.casefold()


@dataclass
class Roster:
    """The students of the course, and the LMS exports that they came from."""

    students: dict[str, Student] = field(default_factory=dict)
    sheets: list[Sheet] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)  # digests of the files that were read

    @classmethod
    def load(cls, course: Course) -> "Roster":
        """Read the course's roster, which is empty if there is none yet."""
        return read_record(course.root / FILE, cls) or cls()

    def save(self, course: Course) -> None:
        """Write the roster to the course folder."""
        write_record(course.root / FILE, self)

    def including(self, others: Iterable[str]) -> "Roster":
        """Return the roster, plus these students, who are known only by an id."""
        students = {student: Student() for student in others} | self.students
        return Roster(dict(sorted(students.items())), self.sheets)

    def with_key(self, kind: str, value: str) -> list[str]:
        """Return the students who have this key of this kind."""
        return sorted(self._index.get((kind, value.casefold()), ()))

    def named(self, name: str) -> list[str]:
        """Return the students who have this name, with its words in any order."""
        return self.with_key("name", folded(name))

    def find(self, text: str) -> str | None:
        """Return the one student with this id, number, username or email. A number may have lost its leading zeros."""
        if text in self.students:
            return text
        found = self.with_key("any", text) or self.with_key("unpadded", unpadded(text))
        return found[0] if len(found) == 1 else None

    def has_number(self, student: str) -> bool:
        """Return whether the student's number is known."""
        return "number" in self.students[student].keys or student.isdigit()

    def public_keys(self, student: str) -> list[str]:
        """Return what people call them by, other than a name: their id, number, username and email address."""
        return [student, *(value for kind, value in self.students[student].keys.items() if kind in PUBLIC_KEYS)]

    def label(self, student: str) -> str:
        """Return the student's name and id, for people to read."""
        name = self.students.get(student, Student()).name
        return f"{name} ({student})" if name else student

    @cached_property
    def _index(self) -> dict[tuple[str, str], set[str]]:
        index = defaultdict(set)
        for student, details in self.students.items():
            public = self.public_keys(student)
            names = [details.name, *details.former_names]
            pairs = [*details.keys.items(), *(("name", folded(name)) for name in names)]
            pairs += [("any", value) for value in public] + [("unpadded", unpadded(value)) for value in public]
            for kind, value in pairs:
                if value:
                    index[kind, value.casefold()].add(student)
        for sheet in self.sheets:
            for participant, student in sheet.participants.items():
                index["participant", participant].add(student)
        return index
