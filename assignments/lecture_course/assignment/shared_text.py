"""Fill in the text that every hand-out needs. A master holds only a marker where each part belongs."""

import re

from ..store.bundled import STARTER

HOW_IT_WORKS = STARTER / "handout/how_it_works.md"
HOW_IT_WORKS_MARKER = re.compile(r'<span class="how_it_works">[^<]*</span>')
PARTS = {
    HOW_IT_WORKS_MARKER: HOW_IT_WORKS,
    re.compile(r"(?m)^# COLAB SET-UP\b.*"): STARTER / "handout/colab.txt",
}


def with_shared_text(source: str, assignment: str) -> str:
    """Return a cell's source with each marker replaced by its text."""
    for marker, path in PARTS.items():
        if marker.search(source):
            source = named(path.read_text(encoding="utf-8"), assignment).rstrip("\n").join(marker.split(source))
    return source


def named(text: str, assignment: str) -> str:
    """Return the text with the assignment's name in place of @NAME@."""
    return text.replace("@NAME@", assignment)
