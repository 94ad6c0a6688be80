"""Word why a mark is not final, and how to settle that."""

from collections import defaultdict
from typing import assert_never

from ... import some
from ...grading.facts import Doubt, Failure
from ...intake.attempts.index import LaterUpload, UnorderedUploads
from ...intake.attempts.times import UnknownTime, UnknownTimeReason
from ...intake.attempts.unplaced import Unplaced, UnplacedReason
from ...intake.students.roster import Roster
from ...marks.conflicts import Conflict
from ...marks.groups import GroupDoubt, GroupProblem
from ...marks.lateness import EarlyExtension, UnknownSlipDays
from ...marks.records import Concern, ImpossibleMark, Mentioned, PassedOver, Standing, Withdrawn
from .grading import failure, remedy

UNPLACED = {
    UnplacedReason.NOT_ON_ROSTER: "its owner is not on the roster",
    UnplacedReason.ENROLLED_SINCE: (
        "a file that was not placed could be from {students}, who joined later. Collect it again"
    ),
    UnplacedReason.AMBIGUOUS: "it could be from {students}",
    UnplacedReason.NAMESAKE: "the download has another person called {students}",
    UnplacedReason.TOO_LARGE: "it is from {students}, but it is larger than the limit, disk_mb = {detail}",
    UnplacedReason.CANNOT_UNPACK: "it is from {students}, but it cannot be unpacked: {detail}",
    UnplacedReason.OTHER: "{detail}",
}

UNKNOWN_TIMES = {
    UnknownTimeReason.LATE: "the download calls the work late, and does not say by how much",
    UnknownTimeReason.UNREADABLE: "the time of the work, {text}, cannot be read as one moment",
    UnknownTimeReason.OTHER_UPLOAD: "the worksheet's time is not that of this upload, so download both again",
    UnknownTimeReason.EARLIER_UPLOAD: "the table's time seems to be that of an earlier upload",
    UnknownTimeReason.NOT_NAMED: "the file is not named as the download's others are, so its time is unknown",
    UnknownTimeReason.OUTSIDE: "the work did not come through the LMS, so its time is unknown",
}

TROUBLES = {
    GroupProblem.TOO_MANY: "{authors} lists {listed}, which is more than group_size allows",
    GroupProblem.CONFLICT: "{authors} lists {listed}, which conflicts with the notebook of {rivals}",
    GroupProblem.TWO_VERSIONS: "{authors} handed in different work for one group, with no time to choose by",
    GroupProblem.DECIDED_TWICE: "{authors} has been put in two groups",
}


def unplaced(fact: Unplaced, roster: Roster) -> str:
    """Return why a file was given to no student."""
    return UNPLACED[fact.why].format(students=" or ".join(map(roster.label, fact.students)), detail=fact.detail)


def concerns(facts: list[Concern], roster: Roster, assignment: str) -> str:
    """Return one text that words all of a standing's concerns. Doubts with one cause are listed together."""
    cells_by_failure = defaultdict(list)
    for fact in facts:
        if isinstance(fact, Doubt):
            cells_by_failure[fact.failure].append(fact.cell)
    doubts = [f"a marker must settle {', '.join(cells)}: {failure(fact)}" for fact, cells in cells_by_failure.items()]
    others = [_sentences(*explain(fact, roster, assignment)) for fact in facts if not isinstance(fact, Doubt)]
    return "; ".join(dict.fromkeys(doubts + others))


def lateness(standing: Standing) -> str:
    """Return how late the work is, or "" if it is on time."""
    if standing.unknown_time:
        return "late, by an unknown time" if standing.unknown_time.why is UnknownTimeReason.LATE else "time unknown"
    return f"{standing.days_late} day(s) late" if standing.days_late else ""


def _sentences(evidence: str, what_to_do: str) -> str:
    return f"{evidence.rstrip('.')}. {what_to_do[0].upper()}{what_to_do[1:]}"


def _passed_over(fact: PassedOver, assignment: str) -> tuple[str, str]:
    evidence = (
        f"submitted/{fact.author}/{assignment} would count, but it lacks what {fact.path} has: {some(fact.answers, 5)}"
    )
    if fact.uploader != fact.author:
        return evidence, "List the group under `groups` in decisions.toml, with the one whose notebook counts first"
    return evidence, (
        f'To count that one, put attempts = {{ "{fact.author}" = {fact.attempt} }} in decisions.toml.'
        " To keep the other, give its number there"
    )


def explain(fact: Concern, roster: Roster, assignment: str) -> tuple[str, str]:
    """Return the wording of a concern, and its remedy."""
    match fact:
        case Doubt():
            return explain(fact.failure, roster, assignment)
        case Failure():
            return failure(fact), remedy(fact)
        case Unplaced():
            return unplaced(fact, roster), "Settle that and collect the download again, or give an override"
        case GroupDoubt(trouble, authors, listed, rivals):
            return (
                TROUBLES[trouble].format(authors=" and ".join(authors), listed=some(listed), rivals=some(rivals)),
                "Say who worked together under `groups` in decisions.toml. A group of one is solo work",
            )
        case Mentioned(student, uploader, path, line):
            return f"{path} does not count for them, but says “{line}”", (
                f'If they worked with {roster.label(uploader)}, put ["{uploader}", "{student}"] and any other partner'
                f' under `groups` in decisions.toml. If not, put ["{student}"] there'
            )
        case PassedOver():
            return _passed_over(fact, assignment)
        case LaterUpload(student, folder, counting):
            return (
                f"the latest upload, collected/{assignment}/{student}/{folder}, holds no notebook",
                f'Read it, and then give an override or attempts = {{ "{student}" = {counting} }} in decisions.toml',
            )
        case UnorderedUploads(student):
            return (
                f"nothing says which attempt in collected/{assignment}/{student} is the latest",
                "Choose one under `attempts` in decisions.toml",
            )
        case Conflict(cell, markers):
            names = " and ".join(marker or "the formgrader" for marker in markers)
            return f"{names} gave {cell} different marks", f"Settle it in `lecture mark {assignment}`"
        case ImpossibleMark():
            if fact.cell:
                return f"{fact.cell} has been given {fact.score:g} of {fact.points:g}", "Mend that score"
            return f"the marks add up to {fact.score:g} of {fact.points:g}", "Mend them, or raise extra_credit_percent"
        case EarlyExtension(until):
            return (
                f"the work is late, and its extension ends before the due date, on {until:%Y-%m-%d}",
                "Give the right date under `extensions` in decisions.toml",
            )
        case UnknownTime(why, text):
            if why is UnknownTimeReason.EXTENSION:
                return (
                    f"the work is late, and the date of its extension in the worksheet, {text}, cannot be read",
                    "Give it under `extensions` in decisions.toml",
                )
            return UNKNOWN_TIMES[why].format(text=text), "`lecture collect --times` or an override settles it"
        case UnknownSlipDays():
            return (
                "the work is late, and the slip days depend on a time or a group that is not settled",
                "Settle that in the earlier assignment",
            )
        case Withdrawn(student):
            return "graded work has left submitted/", f"Put it back, or remove autograded/{student}/{assignment}"
    assert_never(fact)
