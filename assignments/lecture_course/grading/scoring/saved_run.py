"""Where the grader's run does not show what the student's saved run did, the marker sees both."""

import json
import re
from decimal import Decimal
from itertools import takewhile

from lecture_checks.notebook.check_calls import read_checks

from ...store.settings import MB
from ..display import notes
from ..display.outputs import INCIDENTAL, Output, clean_outputs, is_picture, printed, stream
from ..facts import Kind, Repair
from ..submission.rebuild import Rebuilt

MOST_SAVED_OUTPUTS = 20  # of one cell
MOST_TEXT = 20_000  # characters of one output
MOST_COMPARED = 1000  # words and numbers, since a long output is cut short here and whole there
NUMBER = r"-?(?:\d{1,50}\.?\d{0,50}|\.\d{1,50})(?:e[-+]?\d{1,3})?"
TOKEN = re.compile(rf"({NUMBER})|([^\W\d]+)")
# A time taken, what a last plotting call returns, and the types that only NumPy 2 prints.
UNIMPORTANT = re.compile(
    rf"(?m){NUMBER} ?(?:[nµμum]?s|secs?|seconds)\b|^\[?<[\w.]+[ :].*>[\],]?$|^Text\(.*|\bnp\.[a-z]+\d*_?(?=\()"
)
NOISE = Decimal("1e-9")  # of a number's size, or of 1 if it is smaller


def show_saved_outputs(rebuilt: Rebuilt) -> None:
    """Add a cell's saved outputs to the grader's, where it fails here or shows something else.

    Two pictures cannot be compared. So both are shown once any cell has differed, since later cells may rest on it.
    """
    has_differed = False
    checks = read_checks(step.cell.source if step.cell.is_code else "" for step in rebuilt.steps)
    for step, found in zip(rebuilt.steps, checks, strict=True):
        cell = step.cell
        saved = [output for output in clean_outputs(cell.outputs) if output["output_type"] != "error"]
        if not saved or cell.is_test or (not step.by_student and found.uses_package):
            continue
        if step.by_student and any(output["output_type"] == "error" for output in step.outputs):
            step.outputs += [stream(notes.SAVED_OUTPUTS), *saved[:MOST_SAVED_OUTPUTS]]
            rebuilt.repairs.append(Repair(Kind.SAVED_OUTPUTS, cell.label))
            has_differed = True
        elif differs(step.outputs, saved) or (has_differed and any(map(is_picture, saved))):
            step.outputs += [stream(notes.OTHER_OUTPUTS), *map(_shortened, saved[:MOST_SAVED_OUTPUTS])]
            has_differed = True


def without_other_outputs(outputs: list[Output]) -> list[Output]:
    """Return a graded cell's outputs, without the saved ones that are shown because they differ."""
    return list(takewhile(lambda output: "".join(output.get("text", "")) != notes.OTHER_OUTPUTS, outputs))


def differs(here: list[Output], saved: list[Output]) -> bool:
    """Return whether two runs differ by more than layout, warnings, rounding, addresses and timings."""
    if sum(map(is_picture, saved)) > sum(map(is_picture, here)):
        return True
    ours, theirs = _tokens(here), _tokens(saved)
    return bool(theirs) and (len(ours) != len(theirs) or not all(map(_agree, ours, theirs)))


def _tokens(outputs: list[Output]) -> list[Decimal | str]:
    lines = [line[:MOST_COMPARED] for line in printed(outputs)[:MOST_TEXT].splitlines()]
    text = UNIMPORTANT.sub("", INCIDENTAL.sub("", "\n".join(lines)))
    return [Decimal(number) if number else word for number, word in TOKEN.findall(text)[:MOST_COMPARED]]


def _agree(first: Decimal | str, second: Decimal | str) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    places = max(int(number.as_tuple().exponent) for number in (first, second))
    is_fine = places < 0 and len(first.as_tuple().digits) >= 3  # so that its last digit may have been rounded apart
    last_digit = Decimal(10) ** places if is_fine else Decimal(0)
    return abs(first - second) <= max(NOISE, NOISE * abs(first), last_digit)


def _shortened(output: Output) -> Output:
    if "text" in output:
        return output | {"text": output["text"][:MOST_TEXT]}
    return output if len(json.dumps(output)) < MB else stream(notes.TOO_MUCH_OUTPUT)
