"""Decide which files in a master's folder are handed out, and why any other is refused."""

import filecmp
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from fnmatch import fnmatchcase
from pathlib import Path

from ..store import files
from ..store.course import Course
from ..store.typed_files import read_cache, write_cache
from . import archives
from .secret_passages import holds_marker, holds_passage

# What editors, Python, git and operating systems leave behind. Nobody means it to be handed out.
CLUTTER = (
    *(".ipynb_checkpoints", ".virtual_documents", ".~*.ipynb", "__pycache__", "*.pyc", ".*_cache"),
    *(".git", ".gitignore", ".gitkeep", ".gitattributes", ".idea", ".vscode", ".*.sw?"),
    *(".DS_Store", "._*", "__MACOSX", "Thumbs.db", "desktop.ini"),
)


class Why(StrEnum):
    """These are the reasons for which a file is not handed out."""

    # It may give a solution away.
    MARKER = auto()
    PASSAGE = auto()
    UNREADABLE = auto()
    TOO_LARGE = auto()
    # Students would not get it, or it would not be graded.
    LINK = auto()
    HIDDEN = auto()
    STRAY_NOTEBOOK = auto()
    IGNORED = auto()


@dataclass(frozen=True)
class Refusal:
    """A refusal says why a file cannot be handed out."""

    why: Why
    member: str = ""  # the file within it, if it is an archive


@dataclass
class _Searched:
    """This caches the leaks that the last search found, since archives take seconds to search."""

    stamp: str
    leaks: dict[str, Refusal]


def other_files(course: Course, assignment: str) -> dict[str, Path]:
    """Return the ordinary files that are not notebooks, by their path within the master's folder."""
    return {name: path for name, path in files.below(course.source / assignment).items() if path.suffix != ".ipynb"}


def leaks_beside(course: Course, assignment: str, passages: list[bytes]) -> dict[str, Refusal]:
    """Return the files that hold a solution or cannot be searched for one, by name."""
    beside = other_files(course, assignment)
    statuses = {name: path.stat() for name, path in beside.items()}
    states = [(name, status.st_size, status.st_ctime_ns, status.st_mtime_ns) for name, status in statuses.items()]
    stamp, cache = files.digest(repr(states), *passages), course.cache / f"{assignment}.leaks.json"
    searched = read_cache(cache, _Searched)
    if searched is None or searched.stamp != stamp:
        found = {name: leak_in(path, passages) for name, path in beside.items()}
        searched = _Searched(stamp, {name: leak for name, leak in found.items() if leak})
        write_cache(cache, searched)
    return searched.leaks


def leak_in(path: Path, passages: list[bytes]) -> Refusal | None:
    """Search one file for a solution's marker, or for one of the master's secret passages."""
    try:
        for member, block in archives.blocks(path):
            if holds_marker(block):
                return Refusal(Why.MARKER, member)
            if holds_passage(block, passages):
                return Refusal(Why.PASSAGE, member)
    except archives.Unreadable:
        return Refusal(Why.UNREADABLE)
    except archives.TooLarge:
        return Refusal(Why.TOO_LARGE)
    return None


def is_withheld(path: Path, leak: Refusal, handed_out: Path, code: str) -> bool:
    """Return whether a file with a leak is kept from students' code. ``code`` is all that the master runs.

    Their work may rest on a file that they were given, as ``handed_out``. Keeping that back would only cost marks.
    """
    if leak == Refusal(Why.MARKER) or not handed_out.is_file() or not filecmp.cmp(path, handed_out):
        return True
    if leak.why in (Why.UNREADABLE, Why.TOO_LARGE):
        return False
    if path.suffix == ".py":
        return not re.search(rf"(?m)^\s*(?:from|import|%run)\s.*\b{re.escape(path.stem)}\b", code)
    return path.name not in code


def left_out(folder: Path, handed_out: Collection[str]) -> dict[str, Refusal]:
    """Return what in a master's folder would miss the hand-out or the grading, by its path within that folder."""
    found = {}
    for path in _entries(folder):
        name = path.relative_to(folder).as_posix()
        if name in handed_out and path.suffix == ".ipynb":
            continue
        if path.name.startswith("."):
            found[name] = Refusal(Why.HIDDEN)
        elif path.is_symlink():
            found[name] = Refusal(Why.LINK)
        elif ".ipynb" in path.name.lower():
            found[name] = Refusal(Why.STRAY_NOTEBOOK)
        elif name not in handed_out:
            found[name] = Refusal(Why.IGNORED)
    return found


def _entries(folder: Path) -> Iterator[Path]:
    """Yield everything but clutter. A link or a hidden folder stands for all that it holds."""
    for path in sorted(folder.iterdir()):
        if any(fnmatchcase(path.name, pattern) for pattern in CLUTTER):
            continue
        if path.is_dir() and not path.is_symlink() and not path.name.startswith("."):
            yield from _entries(path)
        else:
            yield path
