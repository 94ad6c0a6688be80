"""Word what stops a release."""

import json

from lecture_checks.probe.ready_made import READY_MADE
from lecture_checks.questions.kit import is_within
from lecture_checks.questions.spoiling import CHANGED, ENTRY, MOST, NAN, ORDER, SHORTENED, SIGN, ZEROS

from ...grading.facts import Flaw, Where
from .grading import failure

FLAWS = {
    Where.MASTER: "In the master",
    Where.BLANK: "In the blank hand-out",
    Where.AT_HOME: "In the unpacked hand-out, with the master's answers",
}
SPOILT = {
    ZEROS: "replaced by zeros",
    NAN: "replaced by NaN",
    SIGN: "given the opposite sign",
    CHANGED: "changed to other values",
    MOST: "changed in all entries but one",
    ENTRY: "changed in one entry",
    ORDER: "put in reverse order",
    SHORTENED: "empty or cut short",
}


def flaw(fact: Flaw) -> str:
    """Return where a flaw that stops a release is, and what is wrong there."""
    if fact.where is Where.LEAK:
        return (
            f"Students would see {fact.detail[:60]!r} in cell {fact.cell}. Check the cell's type, and that all which is"
            " secret lies between rightly spelt markers, such as ### BEGIN SOLUTION and ### END SOLUTION."
        )
    if fact.where is Where.CHECK:
        return _lenient_check(fact)
    if fact.where is Where.FORBIDDEN:
        return _forbidden_tool(fact)
    place = FLAWS[fact.where]
    if fact.cell:
        place += f", cell {fact.cell}"
    if fact.line:
        place += f", line {fact.line}"
    if fact.failure:
        return f"{place}: {failure(fact.failure)}."
    return f"{place}: {fact.detail or 'it earns points with nothing answered. Is its solution between the markers?'}"


def _lenient_check(fact: Flaw) -> str:
    """Return which spoilt results a question accepts, and the two remedies."""
    lines = [f"In questions/{fact.detail}.py, {fact.cell} still passes an answer when"]
    for how, part in fact.spoilt:
        what = f"the part {part} of the master's result" if part else "the master's result"
        lines.append(f"  {what} is {SPOILT[how]}")
    lines.append("  Tighten its rule or its tolerance, or add a case on which that is wrong.")
    if any(spoiling.how == NAN for spoiling in fact.spoilt):
        lines.append("  A rule that reads the result with numbers(...) refuses NaN.")
    names = [spoiling.name for spoiling in fact.spoilt if spoiling.name != NAN]
    if names:
        lines.append(f"  If such an answer is right, add to its @question: also_right={_as_list(names)}")
    return "\n".join(lines)


def _forbidden_tool(fact: Flaw) -> str:
    """Return which forbidden tool the master uses, and how to allow it."""
    entries = [entry for entry in READY_MADE if is_within(fact.detail, entry.replace(":", "."))]
    remedy = "take it out of that question's forbid=[...]"
    if entries:
        remedy = f"write @question(allow={_as_list([min(entries, key=len)])})"
    return (
        f"In the master, cell {fact.cell}: the answer uses {fact.detail}, which its question forbids. If students may"
        f" use it, {remedy}."
    )


def _as_list(names: list[str]) -> str:
    return json.dumps(names, ensure_ascii=False)
