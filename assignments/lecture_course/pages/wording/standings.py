"""The English for why a mark is not final, and how to settle that."""

from collections import defaultdict

from ... import some
from ...grading.facts import Doubt, Failure
from ...intake.attempts.index import LaterUpload, UnorderedUploads
from ...intake.attempts.times import Unknown, UnknownTime
from ...intake.attempts.unplaced import Unplaced, Why
from ...intake.students.roster import Roster
from ...marks.groups import GroupDoubt, Trouble
from ...marks.lateness import EarlyExtension, UnknownSlipDays
from ...marks.records import Concern, Impossible, Mentioned, PassedOver, Standing, Withdrawn
from .grading import failure

UNPLACED = {
    Why.NOT_ON_ROSTER: "its owner is not on the roster",
    Why.ENROLLED_SINCE: "a file that was not placed could be from {students}, who joined later. Collect it again",
    Why.AMBIGUOUS: "it could be from {students}",
    Why.NAMESAKE: "the download has another person called {students}",
    Why.TOO_LARGE: "it is from {students}, but it is larger than the limit, disk_mb = {detail}",
    Why.CANNOT_UNPACK: "it is from {students}, but it cannot be unpacked: {detail}",
    Why.OTHER: "{detail}",
}

UNKNOWN_TIMES = {
    Unknown.LATE: "the download calls the work late, and does not say by how much",
    Unknown.UNREADABLE: "the time of the work, {text}, cannot be read as one moment",
    Unknown.OTHER_UPLOAD: "the worksheet's time is not that of this upload, so download both again",
    Unknown.EARLIER_UPLOAD: "the table's time seems to be that of an earlier upload",
    Unknown.NOT_NAMED: "the file is not named as the download's others are, so its time is unknown",
}

TROUBLES = {
    Trouble.TOO_MANY: "{authors} lists {listed}, which is more than group_size allows",
    Trouble.CONFLICT: "{authors} lists {listed}, which conflicts with the notebook of {rivals}",
    Trouble.TWO_VERSIONS: "{authors} handed in different work for one group, with no time to choose by",
    Trouble.DECIDED_TWICE: "{authors} has been put in two groups",
}


def unplaced(fact: Unplaced, roster: Roster) -> str:
    """Return why a file was given to no student."""
    return UNPLACED[fact.why].format(students=" or ".join(map(roster.label, fact.students)), detail=fact.detail)


def concerns(facts: list[Concern], roster: Roster, assignment: str) -> str:
    cells_by_failure = defaultdict(list)
    for fact in facts:
        if isinstance(fact, Doubt):
            cells_by_failure[fact.failure].append(fact.cell)
    doubts = [f"a marker must settle {', '.join(cells)}: {failure(fact)}" for fact, cells in cells_by_failure.items()]
    others = [_concern(fact, roster, assignment) for fact in facts if not isinstance(fact, Doubt)]
    return "; ".join(dict.fromkeys(doubts + others))


def lateness(standing: Standing) -> str:
    """Return how late the work is, or "" if it is on time."""
    if standing.unknown_time:
        return "late, by an unknown time" if standing.unknown_time.why is Unknown.LATE else "time unknown"
    return f"{standing.days_late} day(s) late" if standing.days_late else ""


def _passed_over(fact: PassedOver, assignment: str) -> str:
    evidence = (
        f"submitted/{fact.author}/{assignment} would count, but it lacks what {fact.path} has: {some(fact.answers, 5)}"
    )
    if fact.uploader != fact.author:
        return f"{evidence}. List the group under `groups` in decisions.toml, with the one whose notebook counts first"
    return (
        f'{evidence}. To count that one, put attempts = {{ "{fact.author}" = {fact.attempt} }} in decisions.toml.'
        " To keep the other, give its number there"
    )


def _concern(fact: object, roster: Roster, assignment: str) -> str:
    match fact:
        case Failure():
            return failure(fact)
        case Unplaced():
            return unplaced(fact, roster)
        case GroupDoubt(trouble, authors, listed, rivals):
            what = TROUBLES[trouble].format(authors=" and ".join(authors), listed=some(listed), rivals=some(rivals))
            return f"{what}. Say who worked together under `groups` in decisions.toml. A group of one is solo work"
        case Mentioned(student, uploader, path, line):
            return (
                f"{path} does not count for them, but says “{line}”. If they worked with"
                f' {roster.label(uploader)}, put ["{uploader}", "{student}"] and any other partner under `groups` in'
                f' decisions.toml. If not, put ["{student}"] there'
            )
        case PassedOver():
            return _passed_over(fact, assignment)
        case UnknownTime(Unknown.EXTENSION, text):
            return (
                f"the work is late, and the date of its extension in the worksheet, {text}, cannot be read. Give it"
                " under `extensions` in decisions.toml"
            )
        case LaterUpload(student, folder, counting):
            return (
                f"the latest upload, collected/{assignment}/{student}/{folder}, holds no notebook. Read it, and then"
                f' give an override or attempts = {{ "{student}" = {counting} }} in decisions.toml'
            )
        case UnorderedUploads(student):
            return (
                f"nothing says which attempt in collected/{assignment}/{student} is the latest. Choose one under"
                " `attempts` in decisions.toml"
            )
        case Impossible("", score, points):
            return f"the marks add up to {score:g} of {points:g}. Mend them, or raise extra_credit_percent"
        case Impossible(cell, score, points):
            return f"{cell} has been given {score:g} of {points:g}"
        case EarlyExtension(until):
            return f"the work is late, and its extension ends before the due date, on {until:%Y-%m-%d}"
        case UnknownTime(why, text):
            return f"{UNKNOWN_TIMES[why].format(text=text)}. `lecture collect --times` or an override settles it"
        case UnknownSlipDays():
            return "the work is late, and the slip days depend on a time or a group that is not settled"
        case Withdrawn(student):
            return f"graded work has left submitted/. Put it back, or remove autograded/{student}/{assignment}"
    raise TypeError(f"no wording for {fact!r}")
