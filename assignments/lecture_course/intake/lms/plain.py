"""Read work that came through no LMS: a class list made by hand, and a file or a folder for each student."""

from collections.abc import Callable, Iterator

from ...store.tables import Table
from .base import Person, Upload

NUMBERS = ["student number", "student id", "student no", "id number", "id", "sid", "number", "matriculation number"]
KEYS = {"number": NUMBERS, "username": ["username", "login", "netid", "user"], "email": ["email", "email address"]}


def recognises(table: Table) -> bool:
    """Return whether a table has a column that identifies students."""
    return any(table.column(*headings) is not None for headings in KEYS.values())


def people(table: Table) -> list[Person]:
    """Read the people of a class list that was made by hand."""
    keys = {kind: table.getter(*headings) for kind, headings in KEYS.items()}
    whole = table.getter("name", "full name", "student name", "student")
    first = table.getter("first name", "given name", "forename", "first")
    last = table.getter("last name", "surname", "family name", "last")

    def name(row: list[str]) -> str:
        if first(row) and last(row):
            return f"{first(row)} {last(row)}"
        return whole(row) or first(row) or last(row)

    return [Person(line, name(row), {kind: get(row) for kind, get in keys.items()}) for line, row in table.rows.items()]


def uploads(
    paths: list[str], assignment: str, others: list[str], is_student: Callable[[str], bool]
) -> Iterator[Upload]:
    """Yield the students' files in a plain folder.

    ``others`` are the course's other assignments, whose folders are passed over.
    """
    split = [path.split("/") for path in paths]
    depth = _enclosing_folders(split, is_student)
    for path, parts in zip(paths, split):
        owner, *rest = parts[depth:]
        if not rest:
            yield Upload(path, owner.rpartition(".")[0] or owner, owner)
        elif rest[0] not in others:
            yield Upload(path, owner, "/".join(rest).removeprefix(f"{assignment}/"))


def _enclosing_folders(split: list[list[str]], is_student: Callable[[str], bool]) -> int:
    """Count the folders that enclose everything, and are nobody's."""
    depth = 0
    for names in zip(*(parts[:-1] for parts in split)):
        if len(set(names)) > 1 or is_student(names[0]):
            break
        depth += 1
    return depth
