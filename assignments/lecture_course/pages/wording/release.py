"""Word what stops a release."""

from ...grading.facts import Flaw, Where
from .grading import failure

FLAWS = {
    Where.MASTER: "In the master",
    Where.BLANK: "In the blank hand-out",
    Where.AT_HOME: "In the unpacked hand-out, with the master's answers",
}


def flaw(fact: Flaw) -> str:
    """Return where a flaw that stops a release is, and what is wrong there."""
    if fact.where is Where.LEAK:
        return (
            f"Students would see {fact.detail[:60]!r} in cell {fact.cell}. Check the cell's type, and that all which is"
            " secret lies between rightly spelt markers, such as ### BEGIN SOLUTION and ### END SOLUTION."
        )
    place = FLAWS[fact.where]
    if fact.cell:
        place += f", cell {fact.cell}"
    if fact.line:
        place += f", line {fact.line}"
    if fact.failure:
        return f"{place}: {failure(fact.failure)}."
    return f"{place}: {fact.detail or 'it earns points with nothing answered. Is its solution between the markers?'}"
