"""Decide whether a mark is final. It is, once everything that was handed in is accounted for.

Finding nothing in the expected place proves nothing, so each check starts from what was handed in. Whatever is left
over is a concern, which names its evidence. `pages/wording/standings.py` says how to settle each.
"""

from collections import defaultdict

from ..grading.facts import Doubt
from ..grading.result import Result
from ..store.gradebook import Mark
from .conflicts import open_conflicts
from .lateness import EarlyExtension, UnknownSlipDays
from .records import ROUNDING, Concern, HandedIn, ImpossibleMark, PassedOver, Records, Standing, Status, Withdrawn


def account_for(records: Records, standings: dict[str, Standing]) -> None:
    """Give each standing its concerns. One that has any needs attention, and is not final."""
    about_uploads = _uploads(records)
    for student, standing in standings.items():
        about_the_work = [
            *_answers(records, student, standing),
            *open_conflicts(standing.marks),
            *_hand_marks(records, standing),
            *_lateness(records, standing),
            *about_uploads[records.author_of(student)],
        ]
        if about_the_work:  # with a concern about people alone, the mark of their own work is still known
            standing.mark, standing.penalty = None, 0
        standing.concerns = [*about_the_work, *_people(records, student)]
        if standing.concerns and standing.status is not Status.UNGRADED:
            standing.status = Status.ATTENTION


def _people(records: Records, student: str) -> list[Concern]:
    """Return any dispute over the student's group, and any mention of them in an upload with more work."""
    concern = records.groups.doubts.get(student) or records.mentions.get(student)
    return [concern] if concern else []


def _uploads(records: Records) -> dict[str, list[Concern]]:
    """Return, by author, the group's other uploads that may be newer or hold further answers."""
    concerns: dict[str, list[Concern]] = defaultdict(list)
    for student, about_order in records.unsettled.items():
        concerns[records.author_of(student)] += about_order
    submitted, grouped = records.submitted, records.decisions.grouped
    for upload in records.handed_in:
        author = records.author_of(upload.uploader)
        if author not in submitted or _is_ruled_out(records, upload, author, grouped):
            continue
        answers = tuple(upload.contents.answers_beyond(submitted[author]))
        if answers:
            concerns[author].append(PassedOver(upload.uploader, upload.attempt, upload.path, author, answers))
    return concerns


def _is_ruled_out(records: Records, upload: HandedIn, author: str, grouped: set[str]) -> bool:
    """Whether the instructor has chosen another attempt, or another member's notebook."""
    if upload.attempt and upload.uploader in records.decisions.attempts:
        return True
    return upload.uploader != author and upload.uploader in grouped


def _answers(records: Records, student: str, standing: Standing) -> list[Concern]:
    """Return why the work could not be graded, or the doubts that no marker has settled.

    The student's own words are accounted for while the work is graded: a blank cell whose answer may be among them
    awaits a marker, so the mark is unfinished.
    """
    author = records.author_of(student)
    if author not in records.stamps and author in records.graded_before and records.marks.get(author):
        return [Withdrawn(author)]
    if not standing.result:
        return []
    return [*standing.result.failures, *open_doubts(standing.result, standing.marks)]


def open_doubts(result: Result, marks: list[Mark]) -> list[Doubt]:
    """Return the grader's doubts about cells to which no marker has given a score."""
    settled = {(mark.notebook, mark.cell) for mark in marks if mark.by_hand and not mark.pending}
    return [doubt for doubt in result.doubts if (doubt.notebook, doubt.cell) not in settled]


def _hand_marks(records: Records, standing: Standing) -> list[ImpossibleMark]:
    """Return each score, or total, that the work could not have earned."""
    found = []
    given = [mark for mark in standing.marks if not mark.pending]
    for mark in given:
        points = records.points[mark.notebook, mark.cell]
        if mark.score is not None and (mark.score < 0 or mark.score - mark.extra > points + ROUNDING):
            found.append(ImpossibleMark(mark.cell, mark.score, points))
    total, points = sum(mark.score or 0 for mark in given), sum(records.points.values())
    if not found and total > points * (1 + records.extra_credit_percent / 100) + ROUNDING:
        found.append(ImpossibleMark("", total, points))
    return found


def _lateness(records: Records, standing: Standing) -> list[Concern]:
    """Return what is unknown of the time, the deadline or the slip days, where lateness costs marks."""
    if standing.mark is None or records.due is None or not records.late_percent_per_day:
        return []
    found: list[Concern] = []
    if standing.unknown_time:
        found.append(standing.unknown_time)
    elif standing.days_late and standing.slip_days_left is None:
        found.append(UnknownSlipDays())
    if standing.days_late and standing.extension and standing.extension < records.due:
        found.append(EarlyExtension(standing.extension.astimezone(records.zone)))
    return found
