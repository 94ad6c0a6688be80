"""Migrate a course's JSON records: installed.json, roster.json, each index.json and each result.json."""

import contextlib
import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from lecture_checks import questions

from .. import CourseError, __version__
from ..intake.students import roster
from ..marks.load import load_roster
from ..store import files, installed
from ..store.course import Course
from ..store.typed_files import VERSION, Json, later_release, write_json
from .first_questions import as_in_format_1
from .moved_imports import as_in_format_2
from .results import EarlierResults

# Release 0.1.0 wrote no installed.json. This is the one for it, with its configuration as migrate_config leaves it.
FIRST_INSTALLED = Path(__file__).with_name("first_release.json")
STARTS_AS_TODAYS = re.compile(rb'\{\s*"version": %d,' % VERSION)


def outdated_records(course: Course) -> dict[Path, Json]:
    """Return the records that are in an earlier format. Raise an error if the course is from a later release."""
    paths = [course.root / roster.FILE, *course.root.glob("collected/*/index.json")]
    paths += course.autograded.glob("*/*/result.json")
    found = {path: _read(path) for path in paths if not _is_todays(path)}

    path = course.root / installed.FILE
    is_first_releases = not path.exists() and (course.root / questions.SEED_FILE).exists()
    found[path] = _read(FIRST_INSTALLED if is_first_releases else path)
    release = str(found[path].get("release", ""))
    if installed.in_order(release) > installed.in_order(__version__):
        raise CourseError(f"this course is from release {release}, and {__version__} is installed. Upgrade this one.")
    return {path: stored for path, stored in found.items() if stored and stored["version"] < VERSION}


def migrate_records(course: Course, outdated: dict[Path, Json]) -> None:
    """Rewrite each record in today's format.

    One that is damaged, or whose master cannot be loaded, waits. The command that needs it reports the cause.
    """
    results = cache(lambda assignment: EarlierResults(course, assignment))
    # By file name. A step takes a record in any earlier format. A new field that has a default needs no step.
    steps: dict[str, Callable[[Path, Json], Json | None]] = {
        installed.FILE: lambda path, stored: _installed(course, stored),
        roster.FILE: lambda path, stored: stored,
        "index.json": lambda path, stored: _index(course, path.parent.name, stored),
        "result.json": lambda path, stored: results(path.parent.name).migrated(path.parents[1].name, stored),
    }
    for path, stored in outdated.items():
        with contextlib.suppress(CourseError, KeyError, TypeError, AttributeError):
            migrated = steps[path.name](path, stored)
            if migrated is not None:
                write_json(path, migrated)


def _is_todays(path: Path) -> bool:
    """Whether the file starts as a record of today's format does. A class has thousands, so no more is read."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(STARTS_AS_TODAYS.match(file.read(32)))


def _read(path: Path) -> Json:
    """Return a record, or nothing if it is missing or damaged."""
    try:
        stored: Json = json.loads(path.read_bytes())
        if stored["version"] > VERSION:
            raise later_release(path)
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}
    return stored


def _installed(course: Course, stored: Json) -> Json:
    """Record each module that only a migration has changed or supplied, or `lecture upgrade` takes it for edited."""
    for name, path in files.below(course.root / "questions").items():
        key = f"questions/{name}"
        earlier = [as_in_format_1(course.root, path), as_in_format_2(course.root, path)]
        was_supplied = not earlier[0] and path.stat().st_size > 0
        if was_supplied or stored["digests"].get(key) in map(installed.digest, earlier):
            stored["digests"][key] = installed.digest(path)
    return stored


def _index(course: Course, assignment: str, stored: Json) -> Json:
    """Give each unplaced file a reason. Format 1 kept only a sentence, which names those whose file it may be."""
    for name, unplaced in stored["unplaced"].items():
        if stored["version"] == 1:
            known = load_roster(course, assignment)
            named = [s for s in known.students if re.search(rf" {re.escape(known.label(s))}(,| or |$)", unplaced)]
            stored["unplaced"][name] = {"why": "other", "students": named, "detail": unplaced}
        elif unplaced["why"] == "format_1":
            unplaced["why"] = "other"
    return stored
