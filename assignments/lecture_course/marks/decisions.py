"""Read the instructor's decisions about single students from decisions.toml."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from .. import one_of
from ..intake.students.roster import Roster
from ..store.settings import Settings
from ..store.typed_files import Amount, Count, Section, Text, Time

FILE = "decisions.toml"


class Override(Section):
    """A final mark that the instructor sets."""

    mark: Amount
    reason: str = ""  # the student sees it


def _mark_as_table(value: Any) -> Any:
    return value if isinstance(value, dict | Override) else {"mark": value}


class Decisions(Section):
    """The instructor's decisions for one assignment, such as groups, extensions and overrides."""

    excused: list[Text] = []
    extensions: dict[str, Time] = {}
    overrides: dict[str, Annotated[Override, BeforeValidator(_mark_as_table)]] = {}
    attempts: dict[str, Count] = {}  # the one that counts, if not the latest
    owners: dict[str, Text] = {}  # by file
    groups: list[list[Text]] = []  # the first member's work counts

    @property
    def grouped(self) -> set[str]:
        """Return the students whose group the instructor has settled."""
        return {member for group in self.groups for member in group}

    def resolved(self, roster: Roster, settings: Settings) -> "Decisions":
        """Return a copy with every student named by their id, and every time in UTC."""

        def who(text: str) -> str:
            return student_called(text, roster)

        return Decisions(
            excused=[who(student) for student in self.excused],
            extensions={who(student): settings.in_utc(due) for student, due in self.extensions.items()},
            overrides={who(student): override for student, override in self.overrides.items()},
            attempts={who(student): number for student, number in self.attempts.items()},
            owners={file: who(student) for file, student in self.owners.items()},
            groups=[[who(student) for student in group] for group in self.groups if group],
        )


class DecisionsFile(BaseModel):
    """The whole of decisions.toml: who has left the course, who has extra days, and a table for each assignment."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, Decisions]

    dropped: list[Text] = []
    extra_days: dict[str, Annotated[int, Field(ge=0, le=366)]] = {}  # after every due date of the term

    @property
    def by_assignment(self) -> dict[str, Decisions]:
        return self.__pydantic_extra__


def student_called(text: str, roster: Roster) -> str:
    """Return the id of the student that a decision names, or stop with an error."""
    return roster.find(text) or one_of(text, roster.students, "student")
