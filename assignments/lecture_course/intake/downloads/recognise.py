"""Recognise which LMS a download is from, and which of its files are students' work."""

import re

from ... import CourseError
from ..lms import SYSTEMS, plain
from ..lms.base import Upload
from ..students.roster import Roster

WORK = re.compile(r"\.ipynb|\.(zip|json)$", re.IGNORECASE)
LONGEST_NAME = 5  # words


def recognise(paths: list[str], roster: Roster, assignment: str, others: list[str]) -> tuple[str, list[Upload]]:
    """Return the LMS whose naming most of the work follows, or "" for a plain folder, and the files to take."""
    named = {name: _named_by(name, paths, roster) for name in SYSTEMS}
    system = max(named, key=lambda name: (len(named[name]), not SYSTEMS[name].loose_names))
    if named[system] and 2 * len(named[system]) >= sum(bool(WORK.search(path)) for path in paths):
        if not roster.students:
            raise CourseError(f"this is a {SYSTEMS[system].name} download. First run `lecture roster` on its export.")
        return system, named[system] + _strays(paths, named[system])
    uploads = list(plain.uploads(paths, assignment, others, lambda name: bool(meant_by(name, roster))))
    with_work = {upload.owner for upload in uploads if WORK.search(upload.original)}
    return "", [upload for upload in uploads if upload.owner in with_work or meant_by(upload.owner, roster)]


def _strays(paths: list[str], named: list[Upload]) -> list[Upload]:
    """Return the work that somebody has put in the download by hand.

    It is placed by the names in it, or else listed.
    """
    taken = {upload.path for upload in named}
    work = [path for path in paths if WORK.search(path) and path not in taken]
    return [Upload(path, path, path.rpartition("/")[2], is_stray=True) for path in work]


def _named_by(system: str, paths: list[str], roster: Roster) -> list[Upload]:
    kind = SYSTEMS[system].file_key
    known = {details.keys.get(kind, student).casefold() for student, details in roster.students.items()}
    uploads = list(SYSTEMS[system].uploads(paths, known))
    if SYSTEMS[system].loose_names and all(upload.keys for upload in uploads):
        ids_are_known = any(roster.with_key(*key) for upload in uploads for key in upload.keys.items())
        if not ids_are_known and any(meant_by(upload.path.rpartition("/")[2], roster) for upload in uploads):
            return []
    return uploads


def meant_by(name: str, roster: Roster) -> list[str]:
    """Return the students that a file's or a folder's name could mean: by id, by an id within it, or by their name."""
    whole = roster.find(name)
    if whole:
        return [whole]
    words = re.split(r"[\s_,()-]+", name.removesuffix(".ipynb"))
    by_id = [roster.find(word) for word in words if len(word) > 2]
    if any(by_id):
        return sorted({student for student in by_id if student})
    runs = [name]
    for length in range(2, LONGEST_NAME + 1):
        runs += [" ".join(words[start : start + length]) for start in range(len(words) - length + 1)]
    return sorted({student for run in runs for student in roster.named(run)})
