"""List a course's secret passages, and search for them in another file's bytes."""

import re
import string
from collections.abc import Iterable

from lecture_checks.notebook.cells import Cell

# Files are compared by their letters alone, which survive an export as HTML, JSON, UTF-16, PDF or a Word document.
NOT_LETTERS = bytes(byte for byte in range(256) if chr(byte) not in string.ascii_letters)
TAG = re.compile(rb"</?[A-Za-z][^<>]*>")
ENTITY = re.compile(rb"&#?\w{1,8};")
ESCAPE = re.compile(rb"\\(?:u[0-9a-f]{4}|[nrt])")
MARKERS = (b"BEGINSOLUTION", b"BEGINHIDDENTESTS", b"BEGINMARKSCHEME")
MODEL_ANSWER = re.compile(rb"Model answer\.")
REGION = re.compile(r"(?s)BEGIN (SOLUTION|HIDDEN TESTS)(.*?)END \1")
MARKER_LINE = re.compile(r"(?m)^.*(?:BEGIN|END) (?:SOLUTION|HIDDEN TESTS).*")
COMMENT = re.compile(r"#.*")
QUESTION = re.compile(r"(?ms)^@(?:question|drill)\b.*?^def .*?(?=^[^\s)]|\Z)")
GRADEBOOK = b"CREATETABLEsubmittednotebook"  # it stands in a gradebook of any age, and in a dump of one
SHORTEST_SEED = 12  # characters
# Fewer letters than these could match a helper or a note by chance.
SHORTEST_CELL, SHORTEST_PART = 30, 60


def secret_passages(solved: Iterable[Cell], given: Iterable[Cell]) -> list[bytes]:
    """Return the letters of the master's solutions, hidden tests and model answers, in each form that a copy takes."""
    passages = set()
    for cell in solved:
        wholes, parts = [], [found[2] for found in REGION.finditer(cell.source)]
        if cell.is_code and cell.is_answer:
            wholes = [cell.source, MARKER_LINE.sub("", cell.source), COMMENT.sub("", cell.source)]
        elif cell.is_answer:
            parts += cell.source.split("\n\n")
        if cell.is_code:
            parts += [COMMENT.sub("", part) for part in parts]
        for texts, shortest in ((wholes, SHORTEST_CELL), (parts, SHORTEST_PART)):
            passages |= {letters for text in texts if len(letters := _letters(text.encode())) >= shortest}
    public = "\n".join(cell.source for cell in given)
    forms = [_letters(text.encode()) for text in (public, COMMENT.sub("", public))]
    return sorted(passage for passage in passages if not any(passage in form for form in forms))


def private_passages(modules: Iterable[str], seed: bytes) -> list[bytes]:
    """Return what marks a copy of the gradebook, of the seed, of a questions module or of one of its questions."""
    texts = [text for module in modules for text in (module, *QUESTION.findall(module))]
    forms = {_letters(form.encode()) for text in texts for form in (text, COMMENT.sub("", text))}
    seeds = [seed.strip()] if len(seed.strip()) >= SHORTEST_SEED else []
    return [GRADEBOOK, *seeds, *sorted(form for form in forms if len(form) >= SHORTEST_CELL)]


def holds_marker(content: bytes) -> bool:
    """Return whether the content holds what begins a solution, a hidden test, a mark scheme or a model answer."""
    return bool(MODEL_ANSWER.search(content)) or holds_passage(content, MARKERS)


def holds_passage(content: bytes, passages: Iterable[bytes]) -> bool:
    """Return whether the content's letters spell one of the passages, with or without what looks like markup.

    A passage with more than letters, such as the seed, must stand there as it is, in UTF-8 or UTF-16.
    """
    forms = [_letters(form) for form in {content, TAG.sub(b"", content)}]
    verbatim = [content.replace(b"\0", b"")]
    return any(passage in form for passage in passages for form in (forms if passage.isalpha() else verbatim))


def _letters(content: bytes) -> bytes:
    return ESCAPE.sub(b"", ENTITY.sub(b"", content)).translate(None, NOT_LETTERS)
