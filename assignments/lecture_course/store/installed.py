"""Record which release a course is from, and what each file that came with it held."""

import re
from dataclasses import dataclass
from pathlib import Path

from lecture_checks import questions

from . import files
from .bundled import ROOT
from .course import CONFIG, Course
from .typed_files import read_record, write_record

FILE = "installed.json"


@dataclass
class Installed:
    """The release that a course is from, and the digests of the files that came with it."""

    release: str
    digests: dict[str, str]  # by path in the course

    @classmethod
    def load(cls, course: Course) -> "Installed | None":
        """Read the record, or return None for a course that `lecture init` did not make."""
        return read_record(course.root / FILE, cls)

    def save(self, root: Path) -> None:
        write_record(root / FILE, self)


def shipped_files() -> dict[str, Path]:
    """Return the files that this release puts in a course, by their path there.

    The settings are the instructor's, and are not among them.
    """
    found = {CONFIG: ROOT / "assignments" / CONFIG}
    for name, folder in [("source", ROOT / "assignments/source"), ("questions", questions.SHIPPED)]:
        found |= {f"{name}/{below}": path for below, path in files.below(folder).items()}
    return found


def digest(content: files.Content) -> str:
    """Return a digest that ignores line endings, since Git may change them."""
    return files.digest(files.as_bytes(content).replace(b"\r\n", b"\n"))


def in_order(release: str) -> list[int]:
    """Return a key that sorts release numbers."""
    return [int(part) for part in re.findall(r"\d+", release)]
