"""Estimate how alike two answers are from their MinHash sketches, which ignore names, comments and layout."""

import keyword
import re
import zlib
from functools import lru_cache

from lecture_checks.notebook.cells import Cell

from ..assignment.master import Master

SIZE = 24
SHORTEST_CODE, SHORTEST_TEXT = 55, 18  # distinct runs of tokens; anything shorter is alike by nature
RUN_OF_CODE, RUN_OF_TEXT = 6, 4  # tokens
ALL = "all the code together"
TOKEN = re.compile(r"""#.*|"[^"\n]*"|'[^'\n]*'|\.\s*[^\W\d]\w*|\w+|\S""")
WORD = re.compile(r"[^\W\d]{2,}")
NOT_PROSE = re.compile(r"\$[^$]*\$|\*\*(Model answer|Rubric.*)", re.DOTALL)


def sketches(handout: list[Cell], cells: list[Cell]) -> dict[str, list[int]]:
    """Return each long answer's sketch: the least hashes of its runs of tokens, without those in the hand-out."""
    given_texts = {cell.source for cell in handout}
    given_runs = _runs_of_all(tuple((cell.source, cell.is_code) for cell in handout))
    found: dict[str, set[int]] = {}
    all_code: set[int] = set()
    for cell in cells:
        if cell.source in given_texts or (cell.role and not cell.is_answer):
            continue
        runs = _runs(cell.source, cell.is_code) - given_runs
        if cell.is_code:
            all_code |= runs
        if cell.is_answer and len(runs) >= (SHORTEST_CODE if cell.is_code else SHORTEST_TEXT):
            found[cell.label] = runs
    if len(all_code) >= 2 * SHORTEST_CODE:
        found[ALL] = all_code
    return {name: sorted(runs)[:SIZE] for name, runs in found.items()}


def share_of_master(master: Master, cells: list[Cell]) -> float:
    """Return the share of the master's code that is in these cells. Whatever else they hold changes nothing."""
    handout = tuple((cell.source, cell.is_code) for template in master.templates for cell in template.cells)
    solved = _runs_of_all(tuple((source, True) for source in master.solutions.values())) - _runs_of_all(handout)
    if len(solved) < SHORTEST_CODE:
        return 0
    own = {run for cell in cells if cell.is_code for run in _runs(cell.source, True)}
    return len(solved & own) / len(solved)


def resemblance(a: list[int], b: list[int]) -> float:
    """Return an estimate of the Jaccard similarity of two answers: the share of runs that they have in common."""
    least = sorted({*a, *b})[:SIZE]
    return len(set(least) & set(a) & set(b)) / len(least)


@lru_cache(8)
def _runs_of_all(cells: tuple[tuple[str, bool], ...]) -> set[int]:
    return {run for source, is_code in cells for run in _runs(source, is_code)}


def _runs(source: str, is_code: bool) -> set[int]:
    if is_code:
        tokens, length = [_shape(token) for token in TOKEN.findall(source) if token[0] != "#"], RUN_OF_CODE
    else:
        tokens, length = WORD.findall(NOT_PROSE.sub("", source).casefold()), RUN_OF_TEXT
    runs = (" ".join(tokens[start : start + length]) for start in range(len(tokens) - length + 1))
    return {zlib.crc32(run.encode(errors="replace")) for run in runs}


def _shape(token: str) -> str:
    if token[0] in "'\"":
        return "text"
    if token.isidentifier() and not keyword.iskeyword(token):
        return "name"
    return token
