"""Search the files that an instructor adds to the site for what must stay private."""

import filecmp
import re
from pathlib import Path

from lecture_checks import questions
from lecture_lib._answer_keys import ANSWER_KEYS

from ... import CourseError
from ...assignment import archives
from ...assignment.handout import REFUSALS
from ...assignment.master_files import leak_in
from ...assignment.secret_passages import private_passages, secret_passages
from ...intake.students.roster import Roster, name_words
from ...store import files
from ...store.course import Course
from .schedule import cells_in, handed_out_cells

# An import's list of names ends at a comment or a full stop, after which "textbook" is an ordinary word.
FROM_LIBRARY = r"\b(?:lecture_lib|ll)\.|\bfrom lecture_lib import[\s(]+(?:\w+(?: as \w+)? *,\s*)*"
USES_ANSWER_KEY = re.compile(rf"(?:{FROM_LIBRARY})({'|'.join(key.stem for key in ANSWER_KEYS)})\b")
TOKEN = re.compile(r"\w+(?:[.@+-]\w+)*")  # an address or a decimal number is one token
SHORTEST_ID = 6  # characters; a shorter one would match data by chance


def refuse_private(course: Course, own: dict[str, Path]) -> None:
    """Raise an error that names each of these files which holds a solution, the seed or a student's name or id."""
    if not own:
        return
    passages = _passages(course)
    roster = Roster.load(course).including(folder.name for folder in course.submitted.glob("[!.]*/"))
    quizzes = files.below(course.quizzes)
    lines = [
        f"{path.relative_to(course.root).as_posix()} {reason}"
        for path in own.values()
        if (reason := _why_private(path, passages, roster) or _copied_quiz(path, quizzes))
    ]
    if lines:
        raise CourseError("\n".join(["the site was not built, since anyone could read it:", *lines]))


def _passages(course: Course) -> list[bytes]:
    names = course.assignments()
    solved = cells_in([path for name in names for path in course.masters(name)])
    given = [cell for name in names for cell in handed_out_cells(course, name)]
    modules = [*ANSWER_KEYS, *(course.root / "questions").rglob("[!.]*.py"), *course.quizzes.glob("[!.]*.py")]
    seed = course.root / questions.SEED_FILE
    return secret_passages(solved, given) + private_passages(
        [path.read_text("utf-8", "replace") for path in modules], seed.read_bytes() if seed.exists() else b""
    )


def _why_private(path: Path, passages: list[bytes], roster: Roster) -> str | None:
    if leak := leak_in(path, passages):
        return REFUSALS[leak.why].format(within=f", in {leak.member}" if leak.member else "")
    for _, block in archives.blocks(path):
        text = block.replace(b"\0", b"").decode(errors="replace")
        if used := USES_ANSWER_KEY.search(text):
            return f"uses lecture_lib.{used[1]}, which holds the assignments' answers. Take that out."
        if student := _student_in(text, roster):
            return f"holds the name or id of the student {roster.label(student)}. Take that out, or move the file away."
    return None


def _copied_quiz(path: Path, quizzes: dict[str, Path]) -> str | None:
    for name, private in quizzes.items():
        if filecmp.cmp(path, private, shallow=False):
            return f"is a copy of quizzes/{name}. Move it away or, once the quiz is over, delete that original."
    return None


def _student_in(text: str, roster: Roster) -> str | None:
    """Return a student whose id stands in the text, or whose whole name does, with the surname first or last."""
    tokens = set(TOKEN.findall(text.casefold()))
    words = f" {' '.join(name_words(text))} "
    for student, details in roster.students.items():
        if any(len(key) >= SHORTEST_ID and key.casefold() in tokens for key in [student, *details.keys.values()]):
            return student
        name = name_words(details.name)
        if any(f" {' '.join(order)} " in words for order in _orders(name)):
            return student
    return None


def _orders(name: list[str]) -> list[list[str]]:
    """Return each rotation of a name's words. A name of one word has none, since it could be any word."""
    return [name[start:] + name[:start] for start in range(len(name))] if len(name) > 1 else []
