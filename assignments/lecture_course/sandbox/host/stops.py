"""Name the reasons for which a kernel is stopped."""

from enum import StrEnum, auto


class Reason(StrEnum):
    """A reason is the limit that a kernel passed, or the way in which it broke."""

    TIME = auto()
    MEMORY = auto()
    DISK = auto()
    OUTPUT = auto()
    CRASH = auto()
    INTERFERENCE = auto()


class Stopped(Exception):
    """The kernel is no longer usable."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason
