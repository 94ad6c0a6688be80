"""Word why a final mark changed, and name who changed it."""

from collections.abc import Iterator
from typing import NamedTuple

from ... import some
from ...intake.students.roster import Roster
from ...marks.final_marks import CellScore, FinalMark
from ...marks.records import Standing, Status
from ...store.gradebook import RubricItem, Rubrics
from ...store.tables import number
from .marking import REOPENINGS
from .standings import concerns

NOT_FINAL = "not final"
FORMGRADER = "the formgrader"
BY_THE_INSTRUCTOR = {Status.OVERRIDDEN: "an override in decisions.toml", Status.EXCUSED: "an excusal"}


class Reason(NamedTuple):
    """One cause of a change. An edit to a file has no known author or time."""

    why: str
    who: str = ""
    at: str = ""


def mark_in_words(status: Status, mark: float | None) -> str:
    """Return a mark as the log shows it."""
    return status if status is Status.EXCUSED else number(mark)


def why_changed(old: FinalMark, new: FinalMark, rubrics: Rubrics, roster: Roster) -> Iterator[Reason]:
    """Yield each difference between two final marks of one student."""
    if new.status in BY_THE_INSTRUCTOR:
        yield Reason(BY_THE_INSTRUCTOR[new.status])
        return
    if old.status in BY_THE_INSTRUCTOR:
        yield Reason(f"{BY_THE_INSTRUCTOR[old.status]} was removed")
        return
    if new.author != old.author:
        yield Reason(f"their group changed, and the work of {roster.label(new.author)} counts")
    elif new.submission != old.submission:
        yield Reason("another attempt counts")
    elif new.master != old.master:
        yield Reason("the master or its questions changed")
    before, after = old.scores(), new.scores()
    for key, cell in after.items():
        if key not in before:
            yield Reason(f"{key[1]} was added")
        elif cell.score != before[key].score:
            how = _how_scored(before[key], cell, rubrics.get(key, []), new.submission == old.submission)
            yield how._replace(why=f"{key[1]} from {number(before[key].score)} to {number(cell.score)}: {how.why}")
    for key in sorted(before.keys() - after.keys()):
        yield Reason(f"{key[1]} was removed")
    if new.penalty != old.penalty:
        spent = f" with {new.slip_days_spent} slip day(s) spent," if new.slip_days_spent else ""
        yield Reason(
            f"late penalty from {number(old.penalty)} to {number(new.penalty)}: {new.days_late} day(s) late,{spent}"
            f" at {number(new.late_percent_per_day)}% a day"
        )


def _how_scored(old: CellScore, new: CellScore, rubric: list[RubricItem], is_same_work: bool) -> Reason:
    if new.marker and (new.marker, new.at) != (old.marker, old.at):
        return Reason(f"“{new.reason}”" if new.reason else "marked again", new.marker, new.at)
    for item in rubric:
        points = old.item_points.get(item.id)
        if item.id in new.item_points and points not in (None, item.points):
            why = f"the rubric item “{item.text}” went from {number(points)} to {number(item.points)}"
            return Reason(why, item.marker, item.at)
    if new.extra != old.extra:
        return Reason("its extra credit changed", FORMGRADER)
    if new.by_hand:
        return Reason("marked again", new.marker or FORMGRADER)
    if old.by_hand and is_same_work:
        return Reason("its automatic score counts again")
    return Reason("graded again")


def why_not_final(standing: Standing | None, roster: Roster, assignment: str) -> Iterator[Reason]:
    """Yield what keeps a mark from being final. A student who has no standing has left the course."""
    if standing is None:
        yield Reason("they have left the course")
    elif standing.concerns:
        yield Reason(concerns(standing.concerns, roster, assignment))
    elif standing.status is Status.UNGRADED:
        yield Reason("the work or the master has changed, and is not graded yet")
    elif standing.status is Status.MISSING:
        yield Reason("no work counts for them")
    else:
        unmarked = []
        for mark in standing.marks:
            if mark.hand.reopened:
                yield Reason(f"{mark.cell}: {REOPENINGS[mark.hand.rubric_change].lower()}")
            elif mark.pending and mark.hand.marker:
                yield Reason(f"{mark.cell}: its mark was taken away", mark.hand.marker, mark.hand.at)
            elif mark.pending:
                unmarked.append(mark.cell)
        if unmarked:
            yield Reason(f"not marked: {some(unmarked)}")
