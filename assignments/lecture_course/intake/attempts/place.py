"""Copy the attempt that counts to submitted/. Until a later one comes, the instructor's own changes there stay."""

import shutil
from datetime import datetime
from pathlib import Path

from ...grading.submission import timestamps
from ...store import files
from ...store.course import Course
from .index import Attempt, Index, folder_of, save_index


def place_attempts(course: Course, assignment: str, index: Index, chosen: dict[str, int], restore: bool) -> list[str]:
    """Copy the attempts that count to submitted/, and return the students whose folder changed.

    With ``restore``, a folder that has been removed is put back.
    """
    counting, changed = index.counting(chosen), []
    try:
        for student in index.attempts:
            attempt, target = counting.get(student), course.submitted / student / assignment
            is_current = index.placed.get(student) == (attempt.folder if attempt else None)
            if not is_current or (restore and attempt and not target.exists()):
                _place(course, assignment, index, student, attempt)
                changed.append(student)
    finally:
        if changed:
            save_index(course, assignment, index)
    return changed


def _place(course: Course, assignment: str, index: Index, student: str, attempt: Attempt | None) -> None:
    collected, target = folder_of(course, assignment) / student, course.submitted / student / assignment
    placed = index.placed.pop(student, None)
    if target.exists():
        now = _contents(target)
        if placed is None or now != _contents(collected / placed):
            shutil.copytree(target, collected / f"by-hand-{now[:10]}", symlinks=True, dirs_exist_ok=True)
        shutil.rmtree(target)
    if attempt is None:
        return
    (collected / attempt.folder).mkdir(parents=True, exist_ok=True)  # an empty zip has no files to make it
    shutil.copytree(collected / attempt.folder, target)
    if attempt.time:
        time = attempt.handed_in(course.settings.zone) or datetime.fromisoformat(attempt.time)
        files.write(target / timestamps.FILE, time.strftime("%Y-%m-%d %H:%M:%S.%f %Z").strip())
    index.placed[student] = attempt.folder


def _contents(folder: Path) -> str:
    found = files.below(folder)
    found.pop(timestamps.FILE, None)
    return files.digest(*(part for name, path in found.items() for part in (name, path)))
