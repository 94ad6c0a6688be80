"""What can happen to a submission, as values. `pages/wording/` puts them into English."""

from dataclasses import dataclass, field
from enum import StrEnum, auto

from lecture_checks.questions.spoiling import Spoiling


class Cause(StrEnum):
    """Why work has no mark, or a test is in doubt. Each has one entry in `pages/wording/causes.py`."""

    # Code was stopped. These are the sandbox's reasons.
    TIME = auto()
    MEMORY = auto()
    DISK = auto()
    OUTPUT = auto()
    CRASH = auto()
    INTERFERENCE = auto()
    # A file cannot be used.
    EMPTY_FILE = auto()
    DAMAGED_FILE = auto()
    NO_CELLS = auto()
    TOO_MANY_CELLS = auto()
    NOTEBOOK_TOO_LARGE = auto()
    FILES_TOO_LARGE = auto()
    OTHER_ASSIGNMENT = auto()
    NO_NOTEBOOK = auto()
    TWO_VERSIONS = auto()
    BAD_TIMESTAMP = auto()
    AMBIGUOUS_TIMESTAMP = auto()
    # An answer fell short, perhaps through no fault of its own.
    MISSING_PACKAGE = auto()
    REMOVED_NAME = auto()
    MACHINE = auto()
    FAILS_ONLY_HERE = auto()
    DIFFERS_FROM_HOME = auto()
    OTHER_VERSION = auto()
    MASTER_FAILS = auto()
    RULE_RAISED = auto()
    UNASKED_NAME = auto()
    UNLIKE_MASTERS = auto()
    PASSES_ON = auto()
    TWO_ANSWERS = auto()
    # Grading did not finish.
    NOTEBOOK_TIME = auto()
    TOO_MANY_STOPS = auto()
    SCORE_TOO_HIGH = auto()
    GRADER_ERROR = auto()
    OTHER = auto()  # the detail is a whole sentence


@dataclass(frozen=True)
class Failure:
    cause: Cause
    subject: str = ""  # the file, cell or test that it concerns
    detail: str = ""  # somebody else's words: a parser's, an exception's or a file's
    limit: float = 0  # the limit that was passed


@dataclass(frozen=True)
class Doubt:
    """A test that awaits a marker, though it has an automatic score."""

    notebook: str
    cell: str
    failure: Failure


class Kind(StrEnum):
    DUPLICATED = auto()
    EDITED = auto()
    REORDERED = auto()
    MISSING = auto()
    GUESSED = auto()
    TURNED_INTO_CODE = auto()
    TURNED_INTO_TEXT = auto()
    MOVED = auto()
    TAMPERING = auto()
    SAVED_OUTPUTS = auto()
    FAILS_HERE = auto()  # a cell that a marker reads anyway. The subject is "notebook/cell".
    ATTACHED = auto()
    CELL_STOPPED = auto()
    CHECK_STOPPED = auto()
    WITH_MASTERS = auto()
    RENAMED = auto()
    NOT_HANDED_IN = auto()
    IGNORED = auto()
    OTHER = auto()  # the subject is a whole sentence


@dataclass(frozen=True)
class Repair:
    """Something that was forgiven or worked around."""

    kind: Kind
    subject: str = ""  # a cell, a name or a file
    line: int = 0
    failure: Failure | None = None

    @property
    def may_pass_by_itself(self) -> bool:
        """Whether a hand-marked cell failed for want of something that may since have been installed or cleared."""
        mendable = (Cause.MISSING_PACKAGE, Cause.REMOVED_NAME, Cause.MACHINE)
        return self.kind is Kind.FAILS_HERE and self.failure is not None and self.failure.cause in mendable


class NeedsAttention(Exception):
    """The work cannot be graded without a person's decision. It is given no mark."""

    def __init__(self, *failures: Failure) -> None:
        super().__init__(*failures)
        self.failures = list(failures)


class Where(StrEnum):
    MASTER = auto()
    BLANK = auto()
    AT_HOME = auto()
    LEAK = auto()
    FORBIDDEN = auto()  # the master uses a tool that its own question forbids; the detail is that tool
    CHECK = auto()  # a question accepts spoilt results; the cell is its name, and the detail its module


@dataclass
class Flaw:
    """What stops a release."""

    where: Where
    cell: str = ""
    line: int = 0
    detail: str = ""  # what the check or Python said
    failure: Failure | None = None
    spoilt: list[Spoiling] = field(default_factory=list)  # the spoilt results that earn full marks
