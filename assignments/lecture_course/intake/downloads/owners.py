"""Find whose each file of a download is. Between two students, nothing here guesses."""

import contextlib
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ... import CourseError
from ...assignment.master import asks_for_names
from ...grading.facts import NeedsAttention
from ...grading.submission.read_notebook import parse_notebook
from ..attempts.contents import MOST_TEXT, text_of
from ..attempts.unplaced import Unplaced, UnplacedReason, Unusable
from ..lms.base import PUBLIC_KEYS, Upload
from ..students.roster import Roster, folded, name_words
from ..students.search import PeopleFinder
from .download import Download
from .recognise import meant_by


@dataclass
class Owners:
    """The owners who were matched to a student and those who were not, by the download's name for each."""

    students: dict[str, str] = field(default_factory=dict)
    unplaced: dict[str, Unplaced] = field(default_factory=dict)


class Texts(NamedTuple):
    """What one owner's files say."""

    names: str  # the cells for names
    everything: str


def find_owners(
    download: Download, by_owner: dict[str, list[Upload]], roster: Roster, decided: dict[str, str], from_system: bool
) -> Owners:
    """Match each owner in a download to a student.

    ``decided`` holds the instructor's decisions on files and folders.
    """
    decided_for = {owner: _names(uploads) & decided.keys() for owner, uploads in by_owner.items()}
    for name, count in Counter(name for names in decided_for.values() for name in names).items():
        if count > 1:
            raise CourseError(f"{name!r} in decisions.toml fits the files of {count} people. Give the whole path.")

    owners, by_name_alone, unsettled = Owners(), [], []
    finder = PeopleFinder(roster)
    for owner, uploads in by_owner.items():
        if _is_no_persons(uploads[0], roster):
            for upload in uploads:  # a team's id may be some stranger's too
                upload.participant, upload.return_as = upload.name, ""
        candidates = sorted({decided[name] for name in decided_for[owner]}) or _by_key(uploads[0], roster, from_system)
        if not candidates and folded(uploads[0].name):
            candidates = _by_name(uploads[0].name, roster)
            by_name_alone.append(owner)
        if len(candidates) > 1:
            signed = finder.numbered(_texts(download, uploads).names, is_list=True)
            candidates = [student for student in candidates if student in signed] or candidates
        if len(candidates) == 1:
            owners.students[owner] = candidates[0]
        elif candidates:
            owners.unplaced[owner] = Unplaced(UnplacedReason.AMBIGUOUS, candidates)
        elif _is_a_strangers(uploads[0], roster):
            owners.unplaced[owner] = Unplaced(
                UnplacedReason.NOT_ON_ROSTER, _suspects(_texts(download, uploads), finder)
            )
        else:
            unsettled.append(owner)

    times_matched = Counter(owners.students.values())
    for owner in by_name_alone:
        student = owners.students.get(owner, "")
        if times_matched[student] < 2:
            continue
        if student not in finder.numbered(_texts(download, by_owner[owner]).names, is_list=True):
            owners.unplaced[owner] = Unplaced(UnplacedReason.NAMESAKE, [owners.students.pop(owner)])

    for owner in unsettled:
        texts = _texts(download, by_owner[owner])
        listed = finder.members(texts.names, uploader="")
        # A system has one owner for each student, so a second must not displace the work of the first.
        free = [student for student in listed if not from_system or student not in owners.students.values()]
        if free:
            owners.students[owner] = free[0]
        else:
            suspects = _suspects(texts, finder)
            owners.unplaced[owner] = Unplaced(
                UnplacedReason.AMBIGUOUS if suspects else UnplacedReason.NOT_ON_ROSTER, suspects
            )
    return owners


def _is_no_persons(upload: Upload, roster: Roster) -> bool:
    """Whether what looks like a participant's name and id are not those of one student, as with a team."""
    if not upload.name or not (upload.participant or upload.owner == upload.name):
        return False
    words = set(name_words(upload.name))
    holders = roster.with_key("participant", upload.participant)
    names = [set(name_words(roster.students[student].name)) for student in holders]
    if any(name <= words or (len(words) > 1 and words <= name) for name in names):
        return False
    return bool(holders) or not _by_name(upload.name, roster)


def _is_a_strangers(upload: Upload, roster: Roster) -> bool:
    """Return whether the upload has an LMS id of a kind that the roster knows, but is not on the roster."""
    kinds = upload.keys.keys() - set(PUBLIC_KEYS)
    return any(kinds & student.keys.keys() for student in roster.students.values())


def _by_name(name: str, roster: Roster) -> list[str]:
    """Return the students who have this name. A team's name or a number may stand before it, with a hyphen."""
    parts = name.split("-")
    for start in range(len(parts)):
        students = roster.named("-".join(parts[start:]))
        if students:
            return students
    return []


def _by_key(upload: Upload, roster: Roster, from_system: bool) -> list[str]:
    if not from_system:
        return meant_by(upload.owner, roster) if roster.students else [upload.owner]
    keys = upload.keys | {"participant": upload.participant}
    students = [student for kind, value in keys.items() for student in roster.with_key(kind, value)]
    return students or roster.with_key("any", upload.keys.get("username", ""))


def _texts(download: Download, uploads: list[Upload]) -> Texts:
    names, everything = [], []
    for upload in uploads:
        with contextlib.suppress(Unusable, NeedsAttention):
            content = download.unpack({upload.original: upload.path})
            everything += [text_of(name, data) for name, data in content.items()]
            notebooks = [parse_notebook(name, content[name]) for name in content if ".ipynb" in name.lower()]
            names += [cell.source for cells in notebooks for cell in cells if asks_for_names(cell)]
    return Texts("\n".join(names)[:MOST_TEXT], "\n".join([*(upload.path for upload in uploads), *everything]))


def _suspects(texts: Texts, finder: PeopleFinder) -> list[str]:
    """Return those whose work an unplaced file may be: whoever its cell for names mentions, or else any of it."""
    found = finder.search(texts.names, is_list=True, is_typed=False).mentioned
    return sorted(found or finder.search(texts.everything, is_typed=False).mentioned)


def _names(uploads: list[Upload]) -> set[str]:
    """Return what a decision may call these files: their paths, names and folders."""
    return {name for upload in uploads for name in (upload.path, *upload.path.split("/"))}
