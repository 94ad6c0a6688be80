"""Find what is left of an answer in a notebook that nbgrader has made for students."""

import re
from difflib import get_close_matches

from lecture_checks.notebook.cells import Cell

from .rubric import HEADING

SIDES, REGIONS = ["begin", "end"], ["solution", "hidden tests", "mark scheme"]
MARKER_LIKE = re.compile(r"\s*(?:#|==)[\W_]*([a-z]{2,6})[_ -]+([a-z_ -]{5,15}?)[\W_]*", re.IGNORECASE)
MISSPELT = 0.8  # the share of a word's letters that a slip of the hand leaves
MODEL_ANSWER = re.compile(r"[#*_\s]*model answer[.:*]", re.IGNORECASE)


def leaking_line(cell: Cell) -> str:
    """Return the first line that begins a model answer or a rubric, or that looks like a solution marker; or ""."""
    for line in cell.source.splitlines():
        if cell.is_code and not line.lstrip().startswith("#"):
            continue
        if MODEL_ANSWER.match(line) or (cell.is_answer and HEADING.match(line)) or _is_like_a_marker(line):
            return line.strip()
    return ""


def _is_like_a_marker(line: str) -> bool:
    found = MARKER_LIKE.fullmatch(line)
    if not found:
        return False
    side, region = found[1].lower(), found[2].lower()
    return bool(get_close_matches(side, SIDES, 1, MISSPELT) and get_close_matches(region, REGIONS, 1, MISSPELT))
