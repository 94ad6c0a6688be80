"""Read what an upload holds: the texts in which people may be named, and how far each answer has got."""

import contextlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum, auto
from pathlib import Path
from typing import Any

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.edits import addition_to
from lecture_checks.notebook.matching import Overlay, Slot

from ...assignment import archives
from ...assignment.master import Master, Template
from ...grading.facts import NeedsAttention
from ...grading.result import conditions
from ...grading.scoring import prose
from ...grading.submission import timestamps
from ...grading.submission.find import find, is_notebook
from ...store import files
from ...store.course import Course
from ...store.settings import MB, Limits
from ...store.typed_files import read_cache, write_cache

HELP_CELL = "help"
MOST_TEXT = 200_000  # characters that are searched in one file, not counting decimals and embedded pictures
LONGEST_ASIDE = 80  # characters by which one is known, and shown
LARGEST_DOCUMENT = 20 * MB  # of the text of a Word file, unpacked
NO_NAMES = re.compile(r"(?<!\S)\S{200,}|(?<![\w.])\d+\.\d+(e[-+]?\d+)?")  # embedded data, and decimals
UNSEARCHED_KEYS = ("image/", "application/", "nbgrader", "given_lines", "kernelspec", "language_info")
PLACEHOLDER = re.compile(
    r"(?i)(return( [-\d.]+| None| \[\]| \.\.\.)?|[\w, ]+= *(None|\.\.\.|['\"]{2})"
    r"|\W*(to ?do|tbd|wip)\b.{0,40}|\W+) *(#.*)?"
)


class Place(StrEnum):
    """The kind of place in an upload where a text was found."""

    NAMES = auto()  # the cell for names, and the text cells just below it
    HELP = auto()
    CELL = auto()  # any other that the student wrote
    FILE_NAME = auto()
    OTHER = auto()  # outputs, metadata and other files


@dataclass
class Passage:
    """One text of an upload, and where it was found."""

    place: Place
    file: str
    text: str

    def __post_init__(self) -> None:
        self.text = _storable(self.text)


class Progress(IntEnum):
    """How far an answer has got."""

    BLANK = 0
    STARTED = 1  # only a placeholder is written, such as `return 0`, or the stub still raises
    ANSWERED = 2


@dataclass
class Contents:
    """The texts of one upload, and the state of its answers."""

    passages: list[Passage] = field(default_factory=list)
    progress: dict[str, Progress] = field(default_factory=dict)  # by answer; empty if no notebook can be read
    attached: list[str] = field(default_factory=list)  # files beside the notebook that are the student's own
    asides: list[str] = field(default_factory=list)  # sentences outside the written answers, such as comments
    lacks_writing: bool = False  # a hand-marked answer is blank
    version: str = ""  # a digest of all that they wrote but the names

    @property
    def is_blank(self) -> bool:
        return bool(self.progress) and not any(self.progress.values())

    @property
    def has_blanks(self) -> bool:
        return any(progress < Progress.ANSWERED for progress in self.progress.values())

    def answers_beyond(self, other: "Contents") -> list[str]:
        """List what this upload answers and the other does not. A file or an aside may be a blank's answer."""
        answers = [name for name, progress in other.progress.items() if self.progress.get(name, 0) > progress]
        if other.has_blanks and not other.attached:
            answers += self.attached
        if other.lacks_writing:
            answers += [f"“{line}”" for line in self.asides if line not in other.asides][:1]
        return answers


@dataclass
class _Cache:
    by_folder: dict[str, tuple[str, Contents]]  # each with the fingerprint of what was read


def refresh_contents(course: Course, master: Master, folders: dict[Path, str]) -> dict[Path, Contents]:
    """Return what each folder holds, given its fingerprint. A folder is read again only if that has changed."""
    path = course.cache / f"{master.name}.contents.json"
    before, now = read_cache(path, _Cache) or _Cache({}), _Cache({})
    found, under = {}, conditions(course.settings.limits)
    for folder, of_files in folders.items():
        name, digest = folder.relative_to(course.root).as_posix(), files.digest(of_files, master.fingerprint, under)
        if name in before.by_folder and before.by_folder[name][0] == digest:
            found[folder] = before.by_folder[name][1]
        else:
            found[folder] = read_contents(folder, master, course.settings.limits)
        now.by_folder[name] = digest, found[folder]
    if now != before:
        write_cache(path, now)
    return found


def read_contents(folder: Path, master: Master, limits: Limits) -> Contents:
    """Read the texts of an upload, and the state of its answers."""
    contents, written = Contents(), []
    with contextlib.suppress(NeedsAttention):  # grading reports that, and the files are still searched below
        submission = find(folder, master, limits)
        contents.attached = list(submission.attached)
        for template in master.templates:
            overlay = submission.notebooks[template.name]
            contents.passages += _written_passages(template, overlay)
            contents.asides += _asides(overlay)
            prefix = f"{template.name} " if len(master.templates) > 1 else ""
            for at, slot in enumerate(overlay.slots):
                if slot.given.is_answer and slot.given.label not in template.not_answers:
                    progress = contents.progress[prefix + slot.given.label] = _progress(overlay, at)
                    contents.lacks_writing |= slot.given.is_graded and not progress
                if slot.given.label != template.names_cell:
                    written += [cell.source for cell in [slot.answer, *slot.own] if cell]
        contents.version = files.digest(*written)

    given = [cell.source for template in master.templates for cell in template.cells]
    seen = set("\n".join([*given, *(passage.text for passage in contents.passages)]).splitlines())
    for name, path in files.below(folder).items():
        is_ours = name == timestamps.FILE or (path.name in master.files and path.name not in master.own_files)
        if not is_ours and path.stat().st_size <= limits.notebook_mb * MB:
            contents.passages.append(Passage(Place.FILE_NAME, name, path.stem))
            lines = dict.fromkeys(text_of(name, path.read_bytes()).splitlines())
            contents.passages.append(Passage(Place.OTHER, name, "\n".join(line for line in lines if line not in seen)))
    return contents


def _written_passages(template: Template, overlay: Overlay) -> list[Passage]:
    names, others = [], [(Place.CELL, cell) for cell in overlay.leading]
    for slot in overlay.slots:
        for cell in _written_in(slot):
            if slot.given.label == template.names_cell and not cell.is_code:
                names.append(cell.source)
            else:
                others.append((Place.HELP if slot.given.label == HELP_CELL else Place.CELL, cell))
    file = f"{template.name}.ipynb"
    passages = [Passage(Place.NAMES, file, "\n".join(names)[:MOST_TEXT])]
    return passages + [Passage(place, file, _searchable(cell.source)) for place, cell in others]


def _written_in(slot: Slot) -> list[Cell]:
    answer = slot.answer
    if answer and not answer.is_code:
        answer = addition_to(slot.given, answer)
    return [cell for cell in [answer, *slot.own] if cell]


def _asides(overlay: Overlay) -> list[str]:
    lines = [line for cell in overlay.own_cells() if not cell.is_code for line in cell.source.split("\n")]
    for cell in overlay.students_cells():
        if cell.is_code:
            numbers = prose.prose_lines(cell.source, judged=frozenset())
            lines += [line for number, line in enumerate(cell.source.split("\n"), 1) if number in numbers]
    given = {line for slot in overlay.slots for line in slot.given.source.split("\n")}
    return [_storable(line.strip()[:LONGEST_ASIDE]) for line in lines if line not in given and prose.is_sentence(line)]


def _progress(overlay: Overlay, at: int) -> Progress:
    """Say how far an answer has got, in its own cell or in one that the student made for it."""
    slot = overlay.slots[at]
    if slot.given.is_code:
        cells = [cell for cell in overlay.own_cells() if cell.names & slot.given.names]
    else:
        cells = [cell for cell in slot.own if not cell.is_code]
    given = {line.strip() for line in slot.given.source.splitlines()}
    progress = Progress.BLANK
    for cell in [slot.answer, *cells] if slot.answer else cells:
        lines = {line.strip() for line in cell.source.splitlines()} - given - {"", "pass"}
        lines = {line for line in lines if not (slot.given.is_code and line.startswith("#"))}
        if lines:
            still_raises = slot.given.is_code and "raise NotImplementedError" in cell.source
            is_started = still_raises or all(map(PLACEHOLDER.fullmatch, lines))
            progress = max(progress, Progress.STARTED if is_started else Progress.ANSWERED)
    return progress


def text_of(name: str, content: bytes) -> str:
    """Return the text in which to search for people: of a notebook, a Word file, a PDF's first page, or plain text."""
    with contextlib.suppress(Exception):  # each reader has many kinds; a damaged file is searched as plain text
        if is_notebook(name, content):
            return _searchable("\n".join(_strings_in(json.loads(content))))
        if name.lower().endswith(".docx"):
            with zipfile.ZipFile(io.BytesIO(content)).open("word/document.xml") as document:
                content = re.sub(rb"<[^<>]*>", b"", document.read(LARGEST_DOCUMENT).replace(b"</w:p>", b"\n"))
        if name.lower().endswith(".pdf"):
            return _searchable(archives.pdf_pages(io.BytesIO(content))[0].extract_text())
    return "" if b"\0" in content else _searchable(content.decode(errors="replace"))


def _strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value.rstrip("\n")
    elif isinstance(value, list):
        for item in value:
            yield from _strings_in(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            if not key.startswith(UNSEARCHED_KEYS):
                yield from _strings_in(item)


def _storable(text: str) -> str:
    """Replace any half of a surrogate pair, which a notebook's JSON can hold and ours cannot."""
    return text.encode(errors="replace").decode()


def _searchable(text: str) -> str:
    return NO_NAMES.sub("", text)[:MOST_TEXT]
