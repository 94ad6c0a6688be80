"""Find what a student added to a cell that was not theirs to change."""

from __future__ import annotations

import re
from dataclasses import replace
from difflib import SequenceMatcher

from .cells import Cell, checksum
from .check_calls import read_checks
from .syntax import split_statements

LINK_MARKUP = re.compile(r"\]\([^)]*\)|[][*]|</?span[^>]*>")  # an edition may link a title that another only names
REWORDED = 0.6  # the similarity from which a line is another edition's version of one of ours
LONGEST_REWORDING = 15  # characters more than our line; beyond that, an answer may have been typed on its end
MOST_COMPARED = 100  # lines


def addition_to(given: Cell, edited: Cell) -> Cell | None:
    """Return a cell that keeps what the student added to a given cell, or None if there is nothing to keep."""
    added = added_lines(given, edited)
    if not given.is_code:
        if edited.given_checksums is None and len(added) <= MOST_COMPARED:
            added = [line for line in added if not _is_rewording(line, given)]
        return replace(edited, source="\n".join(added), metadata={}) if added else None
    if read_checks([given.source])[0].calls:
        added = [line for line in added if "lecture_checks" not in line]
    elif given.is_test and not any(re.match(r"(def|class|import|from)\s", line) for line in added):
        comments = [line for line in added if line.lstrip().startswith("#")]  # an altered test could disturb ours
        return Cell("\n".join(comments)) if comments else None
    if not added:
        return None
    source = edited.source
    if edited.given_checksums not in (None, given.checksums):  # running the rest would undo a correction
        source = "\n".join(line for block in split_statements(source) if set(block) & set(added) for line in block)
    return replace(edited, source=source, is_code=True, metadata={})


def added_lines(given: Cell, edited: Cell) -> list[str]:
    """Return the lines that no edition of the hand-out had in this cell."""
    known = {*given.checksums, *(edited.given_checksums or ())}
    return [line for line in edited.source.splitlines() if line.strip() and checksum(line) not in known]


def _is_rewording(line: str, given: Cell) -> bool:
    """Return whether the line is plainly another edition's wording of a given line."""
    line = " ".join(LINK_MARKUP.sub("", line).split())
    if len(line) > 2 * LONGEST_REWORDING and line in LINK_MARKUP.sub("", given.words):
        return True
    for ours in LINK_MARKUP.sub("", given.source).splitlines():
        is_extended = line.startswith(ours.strip()) and line != ours.strip()
        if is_extended or len(line) > len(ours) + LONGEST_REWORDING:
            continue
        if SequenceMatcher(None, line, ours, autojunk=False).ratio() >= REWORDED:
            return True
    return False
