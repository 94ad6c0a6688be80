"""Find the formulas in Markdown as JupyterLab does: first, so that nothing inside one counts as Markdown."""

import re
from collections.abc import Iterator
from typing import NamedTuple

INERT = '<div class="tex2jax_ignore mathjax_ignore">'  # it opens a line that has been rendered already
CLOSERS = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
LONGEST_RESCANNED = 500  # characters after a formula that is left open; more would take quadratic time
LANDMARK = re.compile(
    rf"""(?P<barrier> \n[ \t\r]*(?=\n) | ^{re.escape(INERT)}.*
        | ^[ \t]*(?P<fence>`{{3,}}+(?!.*`)|~{{3,}}+) (?s:.*?) (?:^[ \t]*(?P=fence)|\Z) )
    | (?<!`)(?P<ticks>`++) .{{1,1000}}? (?P=ticks)
    | \\(?:begin|end)\{{[A-Za-z]+\*?\}} | \\\\[][()] | \\. | \$\$? | [{{}}]""",
    re.MULTILINE | re.VERBOSE,
)


class Formula(NamedTuple):
    """One formula in a text."""

    start: int
    end: int
    tex: str  # without the dollar signs or brackets around it
    is_display: bool


def find_formulas(text: str) -> Iterator[Formula]:
    """Yield the formulas in order. None lies in code, or runs on past the end of its paragraph."""
    position = 0
    while opener := LANDMARK.search(text, position):
        position = opener.end()
        if opener[0] in CLOSERS or opener[0].startswith(r"\begin"):
            formula, position = _opened_by(opener, text)
            if formula:
                yield formula


def _opened_by(opener: re.Match[str], text: str) -> tuple[Formula | None, int]:
    """Return the formula that starts here, if it is closed, and the position from which to search on."""
    closer = CLOSERS.get(opener[0]) or opener[0].replace("begin", "end", 1)
    depth, stop = 0, len(text)
    for mark in LANDMARK.finditer(text, opener.end()):
        if mark["barrier"]:
            stop = mark.start()
            break
        if mark[0] == "{":
            depth += 1
        elif mark[0] == "}":
            depth = max(depth - 1, 0)
        elif depth == 0 and (mark[0] == closer or (closer, mark[0]) == ("$", "$$")):  # as in $a$$b$
            end = mark.start() + len(closer)
            tex = text[opener.end() : mark.start()] if opener[0] in CLOSERS else text[opener.start() : end]
            return Formula(opener.start(), end, tex, opener[0] not in ("$", r"\\(")), end
    # Its braces do not balance, or it is no formula. Later formulas in the paragraph may be right.
    unbalanced = text.find(closer, opener.end(), stop) if depth else -1
    if unbalanced >= 0 and stop - opener.end() < LONGEST_RESCANNED:
        end = unbalanced + len(closer)
        return Formula(opener.start(), end, text[opener.end() : unbalanced], False), end
    return None, opener.end() if stop - opener.end() < LONGEST_RESCANNED else stop
