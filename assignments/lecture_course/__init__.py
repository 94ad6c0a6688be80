"""The `lecture` command: make a course folder, release assignments, collect, grade, report and export."""

import difflib
from collections.abc import Iterable

__version__ = "0.3.2"


class CourseError(Exception):
    """Something that the user can put right. The message names the cause, and is all that they see."""


def one_of(name: str, known: Iterable[str], kind: str) -> str:
    """The name if it is known, or else an error that offers the nearest."""
    known = list(known)
    if name in known:
        return name
    near = [item for item in known if name and item.startswith(name)] or difflib.get_close_matches(name, known, 1)
    if near:
        raise CourseError(f"there is no {kind} {name!r}. Did you mean {near[0]}?")
    raise CourseError(f"there is no {kind} {name!r}. There are: {some(known) or 'none'}.")


def some(items: Iterable[str], most: int = 12) -> str:
    """A list for a message, cut short if it is long."""
    items = list(items)
    if len(items) > most:
        items[most:] = [f"and {len(items) - most} more"]
    return "; ".join(items)
