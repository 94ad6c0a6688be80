"""Describe the files of a download that could not be given to a student."""

from dataclasses import dataclass, field
from enum import StrEnum, auto


class UnplacedReason(StrEnum):
    """Why a file could not be given to a student."""

    NOT_ON_ROSTER = auto()
    ENROLLED_SINCE = auto()  # it was nobody's, and these students have since joined the roster
    AMBIGUOUS = auto()
    NAMESAKE = auto()  # the download has two people of one name, and the roster has one
    TOO_LARGE = auto()
    CANNOT_UNPACK = auto()
    OTHER = auto()  # the detail is a whole sentence


@dataclass
class Unplaced:
    """A file of a download that was given to nobody."""

    why: UnplacedReason
    students: list[str] = field(default_factory=list)  # whose it is, or may be
    detail: str = ""  # an exception's words, or a limit
    time: str = ""  # these two are as in an attempt
    sequence: int = 0


class Unusable(Exception):
    """One student's files cannot be taken. The others still can."""

    def __init__(self, why: UnplacedReason, detail: str) -> None:
        super().__init__(why, detail)
        self.why, self.detail = why, detail
