"""Word the notes that the grader writes into a graded notebook, which is itself a page that people read."""

from ..facts import Cause, Failure, Kind, Repair
from .outputs import Output

SAVED_OUTPUTS = "The notebook was handed in with:\n"
OTHER_OUTPUTS = "That was the grader's run. The notebook was saved with:\n"
ELSEWHERE = "Written elsewhere, and perhaps meant for this blank answer:"
OTHER_ANSWER = "In the answer to another question:"
MORE_ELSEWHERE = "There is more, in the notebook itself."
TOO_MUCH_OUTPUT = "[This output is left out: the notebook has too much.]\n"
ATTACHED = "Also handed in:"
WITH_MASTERS = "This calls your {names}. So that a mistake costs you once, it was graded with a right {names}."
EVEN_WITH_MASTERS = "This calls your {names}, which is wrong, but it does no better with a right one."
STOPS = {
    Cause.TIME: "it ran for more than {limit:g} seconds",
    Cause.MEMORY: "it needed more than {limit:g} MB of memory",
    Cause.DISK: "it wrote more than {limit:g} MB of files",
    Cause.OUTPUT: "it produced too much output",
    Cause.CRASH: "Python exited or crashed",
    Cause.INTERFERENCE: "it interfered with the check",
}


def why_stopped(failure: Failure) -> str:
    """Return the reason for a stop, as a clause that can follow "because"."""
    return STOPS[failure.cause].format(limit=failure.limit)


def kind_of_failure(outputs: list[Output]) -> str:
    """Return only the kind of a test's error, since a hidden test's output could give its answers away."""
    for output in outputs:
        if "ename" in output or output.get("name") == "stderr":
            return f"{output.get('ename', 'A warning')} in a test."
    return ""


def what_stopped(repair: Repair) -> str:
    """Return a clause that says which cell, line or check was stopped, and why."""
    assert repair.failure
    if repair.kind is Kind.CHECK_STOPPED:
        what = f"the check of {repair.subject}"
    elif repair.line:
        what = f"line {repair.line} of cell {repair.subject}"
    else:
        what = f"cell {repair.subject}"
    return f"{what} was stopped because {why_stopped(repair.failure)}"
