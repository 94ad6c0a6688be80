"""Store a bulk download as attempts in collected/."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from lecture_checks.notebook.cells import assignments_in

from ... import CourseError
from ...grading.submission import timestamps
from ...grading.submission.read_notebook import parse_notebook
from ...store.course import Course
from ...store.settings import MB
from ..attempts.index import Attempt, Index, add_attempt, drop_reassigned, folder_of, save_index
from ..attempts.unplaced import Unplaced, UnplacedReason, Unusable
from ..lms.base import Upload
from ..students.roster import Roster
from .download import Download
from .owners import find_owners
from .recognise import recognise

SAMPLE, LARGEST_SAMPLED = 25, 8 * MB  # the notebooks that are read to see which assignment a download is of


@dataclass
class Collected:
    """What came of collecting one download."""

    system: str  # empty for a plain folder
    ignored: list[str]
    attempts: dict[str, Attempt] = field(default_factory=dict)  # each student's latest in this download
    unplaced: dict[str, Unplaced] = field(default_factory=dict)  # by path

    def leave(self, upload: Upload, unplaced: Unplaced) -> None:
        """Note that a file was given to no student."""
        self.unplaced[upload.path] = replace(unplaced, time=upload.clock, sequence=upload.sequence)


def collect_attempts(
    course: Course, assignment: str, path: Path, roster: Roster, index: Index, decided: dict[str, str]
) -> Collected:
    """Store a download's files as their owners' attempts, and report what came of them."""
    if course.submitted.is_relative_to(path.resolve()) or path.resolve().is_relative_to(course.submitted):
        raise CourseError(f"{path} overlaps the course's own submitted/ folder. Name the download.")
    download = Download(path, course.settings.limits)
    others = [name for name in course.assignments() if name != assignment]
    system, uploads = recognise(list(download.members), roster, assignment, others)
    _refuse_another_assignment(download, uploads, assignment, others)
    collected = Collected(system, sorted({*download.members, *download.refused} - {upload.path for upload in uploads}))

    by_owner = defaultdict(list)
    for upload in uploads:
        by_owner[upload.owner].append(upload)
    owners = find_owners(download, by_owner, roster, decided, from_system=bool(system))
    for owner, unplaced in owners.unplaced.items():
        for upload in by_owner[owner]:
            collected.leave(upload, unplaced)
    by_student: dict[str, list[Upload]] = defaultdict(list)
    for owner, student in owners.students.items():
        by_student[student] += by_owner[owner]

    _store(folder_of(course, assignment), index, download, by_student, collected)
    index.unplaced |= collected.unplaced
    index.downloads = sorted({*index.downloads, download.fingerprint()})
    index.participants = sorted({*index.participants, *(upload.participant for upload in uploads)} - {""})
    save_index(course, assignment, index)
    return collected


def _refuse_another_assignment(download: Download, uploads: list[Upload], assignment: str, others: list[str]) -> None:
    """Stop if the download is of another assignment, since its notebooks would replace everyone's work."""
    notebooks = [download.members[upload.path] for upload in uploads if ".ipynb" in upload.original.lower()]
    votes: Counter[str] = Counter()
    for member in [member for member in notebooks if member.size < LARGEST_SAMPLED][:SAMPLE]:
        with contextlib.suppress(Exception):  # what cannot be read is reported later
            votes.update(assignments_in(parse_notebook("", member.read())))
    for name, count in votes.most_common(1):
        if name in others and count > votes[assignment]:
            raise CourseError(f"{download.name} holds notebooks of {name}, not of {assignment}. Nothing was changed.")


def _store(
    root: Path, index: Index, download: Download, by_student: dict[str, list[Upload]], collected: Collected
) -> None:
    is_new = download.fingerprint() not in index.downloads
    holders = {}
    for student, uploads in by_student.items():
        for together in _split_into_attempts(uploads):
            paths = {upload.original: upload.path for upload in together}
            try:
                content = download.unpack(paths)
                # Only the instructor may say when work came in, by a file beside it in a plain folder.
                if collected.system or timestamps.FILE not in paths:
                    content.pop(timestamps.FILE, None)
                dated = max(download.members[path].dated for path in paths.values())
                attempt = add_attempt(root, index, student, content, together[-1], is_new, dated)
            except Unusable as problem:
                collected.leave(together[-1], Unplaced(problem.why, [student], problem.detail))
            except (NotADirectoryError, IsADirectoryError, FileExistsError) as clash:
                collected.leave(together[-1], Unplaced(UnplacedReason.CANNOT_UNPACK, [student], str(clash.strerror)))
            else:
                holders[attempt.owner, attempt.digest] = student
                rivals = [attempt, collected.attempts.get(student, attempt)]
                collected.attempts[student] = max(rivals, key=lambda rival: (rival.time, rival.sequence))
                for path in paths.values():
                    index.unplaced.pop(path, None)
    drop_reassigned(index, holders)


def _split_into_attempts(uploads: list[Upload]) -> Iterator[list[Upload]]:
    """Divide one student's files into attempts.

    Files with one time are one attempt. Without times, a file with a later number replaces one of its name.
    """
    by_time = defaultdict(list)
    for upload in sorted(uploads, key=lambda upload: upload.sequence):
        by_time[upload.time, upload.is_stray].append(upload)
    for at_one_time in by_time.values():
        attempt: dict[str, Upload] = {}
        for upload in at_one_time:
            if upload.original in attempt and upload.sequence:
                yield list(attempt.values())
                del attempt[upload.original]
            elif upload.original in attempt:
                upload.original = f"{len(attempt)}-{upload.original}"
            attempt[upload.original] = upload
        yield list(attempt.values())
