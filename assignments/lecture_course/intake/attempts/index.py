"""Keep the index of every attempt that has been collected, under collected/ASSIGNMENT/."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from ... import CourseError
from ...grading.submission.find import is_notebook
from ...store import files
from ...store.clock import as_stored
from ...store.course import Course
from ...store.typed_files import read_record, write_record
from ..lms.base import Upload
from .unplaced import Unplaced, UnplacedReason


@dataclass
class Attempt:
    """One upload of one student, with what is known of its time."""

    folder: str  # its number, and a digest of its time and files
    time: str  # on the course's clock, if the download gave one
    sequence: int
    has_notebook: bool
    return_as: str = ""
    owner: str = ""  # as the download named them
    late: bool = False  # the system says so
    told: str = ""  # its time by the instructor's table, or one that could not be read; as `clock.as_stored` gives it
    listed: str = ""  # likewise, by the system's class list
    is_stray: bool = False  # as in its upload
    is_repeated: bool = False  # its download was collected again, after the one that is now the latest
    dated: str = ""  # its files' date in the download, which orders the attempts that have no time or sequence

    @property
    def number(self) -> int:
        return int(self.folder.partition("-")[0])

    @property
    def digest(self) -> str:
        return self.folder.partition("-")[2]

    @property
    def has_order(self) -> bool:
        """Whether the download said when it came, or in which turn."""
        return bool(self.time or self.sequence)

    @property
    def is_from_a_system(self) -> bool:
        """Whether it came in an LMS's download, and not in a plain folder."""
        return self.has_order or bool(self.return_as)

    def handed_in(self, zone: tzinfo | None) -> datetime | None:
        """Return when the attempt came, in UTC. In an hour that comes twice, it is the earlier."""
        if not self.time or not zone:
            return None
        return datetime.fromisoformat(self.time).replace(tzinfo=zone).astimezone(UTC)


@dataclass(frozen=True)
class LaterUpload:
    """An upload that holds no notebook came after the attempt that counts."""

    student: str
    folder: str
    counting: int  # that attempt's number


@dataclass(frozen=True)
class UnorderedUploads:
    """Nothing says which of a student's attempts is the latest."""

    student: str


AboutUploads = Unplaced | LaterUpload | UnorderedUploads


@dataclass
class Index:
    """One assignment's attempts and unplaced files, as stored in index.json."""

    attempts: dict[str, list[Attempt]] = field(default_factory=dict)  # by student
    placed: dict[str, str] = field(default_factory=dict)  # the attempt that was last copied to submitted/
    unplaced: dict[str, Unplaced] = field(default_factory=dict)  # by the file's path in its download
    participants: list[str] = field(default_factory=list)  # by which the assignment's own class list is known
    downloads: list[str] = field(default_factory=list)  # fingerprints

    def counting(self, chosen: dict[str, int]) -> dict[str, Attempt]:
        """Return each student's chosen attempt, or else their latest. A file that is no notebook is no new attempt."""
        counting = {
            student: max(reversed(_oldest_first(attempts)), key=lambda attempt: attempt.has_notebook)
            for student, attempts in self.attempts.items()
            if attempts
        }
        for student, number in chosen.items():
            numbered = [attempt for attempt in self.attempts.get(student, []) if attempt.number == number]
            if not numbered:
                raise CourseError(f"{student} has no attempt {number}. Their attempts are numbered in collected/.")
            counting[student] = numbered[0]
        return counting

    def latest(self, student: str) -> Attempt:
        """Return the student's latest attempt."""
        return _oldest_first(self.attempts[student])[-1]

    def unsettled(self, chosen: dict[str, int]) -> dict[str, list[AboutUploads]]:
        """Return, by student, the uploads that do not count and may be their latest.

        Choosing an attempt settles them.
        """
        counting = self.counting(chosen)
        found: dict[str, list[AboutUploads]] = defaultdict(list)
        for student, attempt in counting.items():
            latest = self.latest(student)
            if latest is not attempt:
                found[student].append(LaterUpload(student, latest.folder, attempt.number))
            elif _is_unordered([other for other in self.attempts[student] if other.has_notebook]):
                found[student].append(UnorderedUploads(student))
        for file in self.unplaced.values():
            for student in file.students:
                if student not in counting or _may_replace(file, counting[student]):
                    found[student].append(file)
        return {student: uploads for student, uploads in found.items() if student not in chosen}


def _oldest_first(attempts: list[Attempt]) -> list[Attempt]:
    """Order attempts by time, by sequence, by the dates that a system gave the files, and then as collected."""
    if _are_dated_by_a_system(attempts):
        attempts = sorted(attempts, key=lambda attempt: attempt.dated)
    return sorted(attempts, key=lambda attempt: (attempt.time, attempt.sequence))


def _are_dated_by_a_system(attempts: list[Attempt]) -> bool:
    return all(attempt.dated and attempt.return_as and not attempt.has_order for attempt in attempts)


def _is_unordered(attempts: list[Attempt]) -> bool:
    """Whether it is not known which is the latest. Other files' dates cannot give the order, but can dispute it."""
    if len(attempts) < 2 or _are_dated_by_a_system(attempts):
        return False
    if len({attempt.has_order for attempt in attempts}) > 1 or any(attempt.is_stray for attempt in attempts):
        return True
    if attempts[-1].has_order:
        return False
    if all(attempt.dated for attempt in attempts):
        return attempts[-1].dated < max(attempt.dated for attempt in attempts)
    return any(attempt.is_repeated for attempt in attempts)


def _may_replace(file: Unplaced, attempt: Attempt) -> bool:
    is_earlier = any((file.time, file.sequence)) and (file.time, file.sequence) < (attempt.time, attempt.sequence)
    return file.why is not UnplacedReason.NAMESAKE and not is_earlier


def folder_of(course: Course, assignment: str) -> Path:
    """Return the folder of an assignment's collected attempts."""
    return course.root / "collected" / assignment


def load_index(course: Course, assignment: str) -> Index:
    """Read an assignment's index, which is empty if nothing has been collected."""
    return read_record(folder_of(course, assignment) / "index.json", Index) or Index()


def save_index(course: Course, assignment: str, index: Index) -> None:
    """Write an assignment's index."""
    write_record(folder_of(course, assignment) / "index.json", index)


def add_attempt(
    root: Path, index: Index, student: str, content: dict[str, bytes], last: Upload, is_new_download: bool, dated: str
) -> Attempt:
    """Store an upload as one of the student's attempts.

    Work that has been seen before, in a new download, has been handed in again.
    """
    time = last.clock
    digest = files.digest(time, *(part for name in sorted(content) for part in (name, content[name])))[:10]
    attempts = index.attempts.setdefault(student, [])
    has_notebook = any(is_notebook(name, data) for name, data in content.items())
    attempt = Attempt(f"{len(attempts) + 1}-{digest}", time, last.sequence, has_notebook, last.return_as, last.owner)
    attempt.late, attempt.told = last.late, as_stored(last.unread_time) if last.unread_time else ""
    attempt.is_stray, attempt.dated = last.is_stray, dated
    seen = next((earlier for earlier in attempts if earlier.digest == digest), None)
    if has_notebook:  # only the last to be collected can be out of turn
        for earlier in attempts:
            earlier.is_repeated = False
    is_copy = bool(seen and seen.is_from_a_system and not attempt.is_from_a_system)
    if seen and not is_copy:
        seen.dated = attempt.dated = max(seen.dated, dated)
    if seen and (is_copy or not is_new_download):  # a mailed copy says less than the system did
        later = attempts[attempts.index(seen) + 1 :]
        seen.is_repeated = not attempt.has_order and any(other.has_notebook for other in later)
        return seen
    if seen:
        attempt.folder, attempt.sequence = seen.folder, max(seen.sequence, last.sequence)
        if seen.sequence == last.sequence:  # nothing says that it is another upload
            attempt.told = seen.told
        attempts.remove(seen)
    else:
        for name, data in content.items():
            files.write(root / student / attempt.folder / name, data)
    attempts.append(attempt)
    return attempt


def suspect_newcomers(course: Course, newcomers: list[str]) -> list[str]:
    """Note that unplaced files may belong to newly enrolled students. Return the assignments that have such a file."""
    found = []
    for assignment in course.assignments():
        index = load_index(course, assignment)
        nobodys = [
            file
            for file in index.unplaced.values()
            if file.why in (UnplacedReason.NOT_ON_ROSTER, UnplacedReason.ENROLLED_SINCE)
        ]
        for file in nobodys:
            file.why, file.students = UnplacedReason.ENROLLED_SINCE, [*file.students, *newcomers]
        if nobodys:
            save_index(course, assignment, index)
            found.append(assignment)
    return found


def drop_reassigned(index: Index, holders: dict[tuple[str, str], str]) -> None:
    """Drop the attempts that a decision has moved to another student.

    ``holders`` says who now has the files of each owner and digest.
    """
    for student, attempts in index.attempts.items():
        attempts[:] = [a for a in attempts if holders.get((a.owner, a.digest), student) == student]
