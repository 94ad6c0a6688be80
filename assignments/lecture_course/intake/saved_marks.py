"""Merge what the marking page saved into the gradebook, at once or from a marker's file.

What cannot be applied is reported. An answer whose markers disagree is left unmarked, with their marks beside it.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, StringConstraints

from .. import CourseError
from ..assignment.master import Master
from ..store.gradebook import CellKey, CellRow, Gradebook, HandMark, MarkingTransaction, RubricItem, RubricTotal
from ..store.settings import MB
from ..store.typed_files import typed

FORMAT = 1  # of a marker's file
LARGEST_FILE = 64 * MB
FEW_STUDENTS = 20  # with more, it is quicker to read the whole class

Number = Annotated[float, Field(allow_inf_nan=False)]
Words = Annotated[str, StringConstraints(max_length=20_000)]


@dataclass(frozen=True)
class GivenMark:
    """What a marker gave an answer. With no items and no score, it is not marked."""

    items: frozenset[str] = frozenset()
    score: Number | None = None  # typed, in place of the items' sum
    comment: Words = ""
    conflict: str = field(default="", compare=False)  # names the conflict that the page showed, if it showed one

    @classmethod
    def of(cls, hand: HandMark) -> "GivenMark":
        """Return a stored hand mark as the page shows it. A reopened one counts as not marked."""
        comment = "" if hand.old_comment else hand.comment or ""
        conflict = " ".join(side.at or "formgrader" for side in hand.sides)
        if hand.reopened or hand.score is None:
            return cls(comment=comment, conflict=conflict)
        typed_score = hand.score if hand.is_typed or not hand.items else None
        return cls(frozenset(hand.items), typed_score, comment, conflict)


@dataclass
class ShownScore:
    """The score that the page made of the items, and how it counted. The rubric may have changed since."""

    score: Number
    is_down: bool
    total: Number


@dataclass
class SavedMark:
    """A marker's change to the mark of one answer."""

    student: str
    notebook: str
    cell: str
    answer: str  # the digest of what the marker saw
    before: GivenMark  # as the page found it
    given: GivenMark
    at: str
    shown: ShownScore | None = None  # for a score that is made of items
    follows: tuple[str, ...] = ()  # the times of this browser's earlier changes that were still on their way


@dataclass
class RubricEdit:
    """A marker's request to add, change or remove a rubric item. It may conflict with another marker's."""

    notebook: str
    cell: str
    id: str
    text: Words
    points: Number
    before: Number | None  # its points as the page found them; None for a new item
    at: str
    is_waived: bool = False
    is_removed: bool = False
    text_before: Words | None = None  # as the page found it

    def outcome(self, is_masters: bool) -> tuple[float, str] | None:
        """Return the points and the marker's own wording that this leaves, or None if it leaves no item."""
        return None if self.is_removed else (self.points, "" if is_masters else self.text)

    def has_seen(self, item: RubricItem) -> bool:
        """Say whether the marker's page showed the item as it is stored."""
        knows_text = item.in_master is not None or self.text_before in (None, item.text)
        return knows_text and item.points == self.before and item.at <= self.at


@dataclass
class MarksFile:
    """The marks and rubric edits that one marker saved."""

    format: int
    assignment: str
    marker: Words
    marks: list[SavedMark]
    items: list[RubricEdit]


E = TypeVar("E", SavedMark, RubricEdit)


class Refusal(StrEnum):
    """Why a saved mark or rubric edit cannot be applied."""

    CONFLICT = auto()
    CHANGED = auto()
    UNGRADED = auto()
    GONE = auto()
    RECOUNTED = auto()
    IMPOSSIBLE = auto()


@dataclass
class Refused:
    """A saved mark or rubric edit that was not applied."""

    why: Refusal
    marker: str
    entry: SavedMark | RubricEdit
    rival: str = ""  # the other marker in a conflict, if known
    rivals_score: float | None = None


@dataclass
class MergeReport:
    """What a merge applied, reopened and refused."""

    applied: dict[str, int] = field(default_factory=lambda: defaultdict(int))  # marks, by marker
    known: int = 0  # marks that were there already
    items: int = 0
    reopened: int = 0  # settled marks that could not follow the items
    refused: list[Refused] = field(default_factory=list)


def read_marks_file(path: Path, assignment: str) -> MarksFile:
    """Read a marker's file, and refuse one that is damaged or belongs to another assignment."""
    if path.stat().st_size > LARGEST_FILE:
        raise CourseError(f"{path.name} is larger than the limit of {LARGEST_FILE // MB} MB.")
    try:
        saved = typed(MarksFile, json.loads(path.read_bytes()))
    except ValueError:
        raise CourseError(
            f'{path.name} is not a whole file of marks. It should be the .json file from the "Save marks" button.'
        ) from None
    if saved.format > FORMAT:
        raise CourseError(f"{path.name} was saved by a later release. Upgrade this one.")
    if saved.assignment != assignment:
        raise CourseError(f"{path.name} holds marks of {saved.assignment}, not of {assignment}.")
    return saved


def merge_marks(
    gradebook: Gradebook,
    master: Master,
    saves: list[MarksFile],
    author_of: dict[str, str | None],
    is_live: bool = False,
) -> MergeReport:
    """Apply the markers' saved marks and rubric edits to the gradebook, and report what came of them.

    ``author_of`` says whose submission now counts for each student, or None while that is not graded.

    A page that ``is_live`` knows what it has stored. Anything else under its marker's name came from another tab.
    """
    authors = {author_of.get(mark.student) or "" for saved in saves for mark in saved.marks}
    is_small = len(authors) <= FEW_STUDENTS and not any(saved.items for saved in saves)
    report = MergeReport()
    with gradebook.marking_transaction(master.name, master.cell_points, authors if is_small else None) as marking:
        by_item = defaultdict(list)
        by_answer = defaultdict(list)
        for saved in saves:
            for item in saved.items:
                by_item[item.notebook, item.cell, item.id].append((saved.marker, item))
        for rivals in by_item.values():
            _take_item(marking, _latest_of_each(rivals), report)
        for saved in saves:
            for mark in saved.marks:
                row = marking.rows.get((author_of.get(mark.student) or "", (mark.notebook, mark.cell)))
                why = _objection(marking, mark, row, is_graded=author_of.get(mark.student, "") is not None)
                if why:
                    report.refused.append(Refused(why, saved.marker, mark))
                elif row:
                    by_answer[row.student, row.key].append((saved.marker, mark))
        for place, marks in by_answer.items():
            _take_marks(marking, marking.rows[place], _latest_of_each(marks), report, is_live)
        report.reopened = marking.rescore()
    return report


def _latest_of_each(entries: list[tuple[str, E]]) -> dict[str, E]:
    """Return each marker's latest entry, since one may have sent several files."""
    return dict(sorted(entries, key=lambda entry: entry[1].at))


def _objection(marking: MarkingTransaction, mark: SavedMark, row: CellRow | None, is_graded: bool) -> Refusal | None:
    if not is_graded:
        return Refusal.UNGRADED
    if row is None or row.answer is None or row.grade_id is None:
        return Refusal.GONE
    if row.answer.exact != mark.answer:
        return Refusal.CHANGED
    if not mark.given.items <= {item.id for item in marking.rubrics[row.key]}:
        return Refusal.GONE
    if mark.given.score is not None and not 0 <= mark.given.score <= marking.points[row.key]:
        return Refusal.IMPOSSIBLE
    return None


def _take_marks(
    marking: MarkingTransaction, row: CellRow, marks: dict[str, SavedMark], report: MergeReport, is_live: bool
) -> None:
    """Apply the markers' marks for one answer. Those that disagree become the sides of a conflict.

    A marker may correct their own mark. Nobody's mark replaces another's that they have not seen.
    """
    applied: list[str] = []
    for marker, mark in marks.items():
        hand = row.hand
        is_new = is_live or marking.note_merged(mark.student, row.key, mark.answer, marker, mark.at)
        is_stored = mark.given == GivenMark.of(hand) and not hand.is_disputed
        if not is_new or is_stored or (marker == hand.marker and mark.at <= hand.at):
            report.known += 1
            if is_new and is_stored and not is_live and marker not in (hand.marker, *hand.agreed):
                marking.give(row, replace(hand, agreed=(*hand.agreed, marker)))
            continue
        own = _as_hand(mark, marker)
        own = replace(own, score=marking.score_of(row.key, own)) if own.score is None else own
        if _has_seen(mark, hand):
            marking.give(row, _in_place_of(hand, own))
        elif is_live:
            rival = _sides_of(hand)[-1] if hand.is_disputed else hand
            report.refused.append(Refused(Refusal.CONFLICT, marker, mark, rival.marker, rival.score))
            continue
        else:
            marking.give(row, _beside_others(hand, own))
        if row.hand.is_disputed and not _has_seen(mark, hand):
            rival = next(side for side in row.hand.sides if GivenMark.of(side) != mark.given)
            report.refused.append(Refused(Refusal.CONFLICT, marker, mark, rival.marker, rival.score))
            applied.clear()
        elif row.hand.reopened:
            report.refused.append(Refused(Refusal.RECOUNTED, marker, mark))
        else:
            applied.append(marker)
    for marker in applied:
        report.applied[marker] += 1


def _has_seen(mark: SavedMark, hand: HandMark) -> bool:
    """Say whether the marker's page showed the stored mark, and any open conflict over it."""
    if hand.at in mark.follows and not hand.reopened:
        return True
    now = GivenMark.of(hand)
    knows_conflict = not hand.is_disputed or mark.before.conflict == now.conflict
    return mark.before == now and hand.at <= mark.at and knows_conflict


def _sides_of(hand: HandMark) -> list[HandMark]:
    """Return the marks that stand for an answer: the sides of its conflict, or else those of all who agree."""
    if hand.is_disputed:
        return list(hand.sides)
    return [replace(hand, marker=marker, agreed=(), sides=()) for marker in (*hand.agreed, hand.marker)]


def _beside_others(hand: HandMark, own: HandMark) -> HandMark:
    """Return the mark on which a marker and the others agree, or else a conflict that holds each one's mark."""
    others = [side for side in _sides_of(hand) if side.marker != own.marker]
    sides = [side for side in [*others, own] if GivenMark.of(side) != GivenMark()]
    if len({GivenMark.of(side) for side in sides}) > 1:
        return HandMark(comment=hand.comment if hand.is_disputed else None, sides=tuple(sides))
    agreed = tuple(side.marker for side in sides[:-1])
    return replace(_in_place_of(hand, sides[-1] if sides else own), agreed=agreed, sides=())


def _in_place_of(hand: HandMark, new: HandMark) -> HandMark:
    """Return the new mark, with the stored one's extra credit. A regrade's reason stays while its score does."""
    current = [side for side in _sides_of(hand) if not side.reopened]
    extra = next((side.extra for side in current if side.extra is not None), None)
    new = replace(new, extra=extra, sides=hand.sides)
    for side in current:
        if side.reason and side.score == new.score:
            return replace(new, reason=side.reason, code=side.code)
    return new


def _as_hand(mark: SavedMark, marker: str) -> HandMark:
    given = mark.given
    items, is_typed = tuple(sorted(given.items)), given.score is not None
    hand = HandMark(
        given.score, comment=given.comment or None, items=items, is_typed=is_typed, marker=marker, at=mark.at
    )
    if mark.shown and items and not is_typed:
        return replace(hand, score=mark.shown.score, count=RubricTotal(mark.shown.is_down, mark.shown.total))
    return hand


def _take_item(marking: MarkingTransaction, changes: dict[str, RubricEdit], report: MergeReport) -> None:
    """Apply the markers' edits of one rubric item, unless they conflict. Only the master words its own items."""
    for marker, change in changes.items():
        key: CellKey = change.notebook, change.cell
        item = next((item for item in marking.rubrics[key] if item.id == change.id), None)
        is_masters = item is not None and item.in_master is not None
        stored = (item.points, "" if is_masters else item.text) if item else None
        wanted = {other: edit.outcome(is_masters) for other, edit in changes.items()}
        # The note names no student. Without it, an earlier file would bring back an item that has been removed.
        is_new = marking.note_merged("", key, change.id, marker, change.at)
        is_overtaken = (marker == item.marker and change.at <= item.at) if item else not is_new
        if wanted[marker] == stored or (is_overtaken and key in marking.points):
            continue
        others = [other for other in changes if wanted[other] != wanted[marker]]
        if key not in marking.points or (is_masters and change.is_removed):
            report.refused.append(Refused(Refusal.GONE, marker, change))
        elif abs(change.points) > marking.points[key]:
            report.refused.append(Refused(Refusal.IMPOSSIBLE, marker, change))
        elif others:
            report.refused.append(Refused(Refusal.CONFLICT, marker, change, others[0], changes[others[0]].points))
        elif item and marker != item.marker and not change.has_seen(item):
            report.refused.append(Refused(Refusal.CONFLICT, marker, change, item.marker, item.points))
        elif change.is_removed:
            marking.remove_item(key, change.id)
            report.items += 1
        else:
            known = item if item and is_masters else RubricItem(change.id, change.text, change.points)
            marking.put_item(
                key, replace(known, points=change.points, is_waived=change.is_waived, marker=marker, at=change.at)
            )
            report.items += 1
