"""Write the class report: one page on how an assignment went, and on what is left to do."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from markupsafe import Markup

from lecture_checks.notebook.cells import Cell

from ..assignment.source import model_answers
from ..grading.facts import Kind
from ..grading.result import Result
from ..marks.load import Classwork
from ..marks.records import Standing, Status
from ..store import files
from ..store.gradebook import RubricItem
from . import page_digest, wording
from .change_log import changes_of
from .copying import find_alike
from .feedback_summary import FeedbackSummary
from .render import render

WHEN = "<!-- when -->"  # filled in last, so that a report in which nothing has changed keeps its date
NO_HELP = re.compile(r"\W*(none|no|nobody|n/?a|no help)?\W*", re.IGNORECASE)
A_COPY = 0.9  # of the master's code


@dataclass
class MarkingProgress:
    """How far the marking of one cell has got."""

    title: str
    model: Cell
    left: int = 0
    by_marker: Counter[str] = field(default_factory=Counter)


@dataclass
class CheckFailures:
    """How many submissions fail one check or test."""

    title: str
    short: int = 0
    unnamed: int = 0
    mistakes: Counter[str] = field(default_factory=Counter)


@dataclass
class RubricCounts:
    """How many of one cell's marked answers have each item of its rubric."""

    title: str
    marked: int
    counts: list[tuple[RubricItem, int]]


def report_path(classwork: Classwork) -> Path:
    """Return the path of an assignment's class report."""
    return classwork.course.root / "reports" / f"{classwork.name}.html"


def write_report(classwork: Classwork, summaries: dict[str, FeedbackSummary]) -> None:
    """Write the class report, unless it is up to date."""
    master, roster, standings = classwork.master, classwork.roster, classwork.standings
    marks = [standing.mark for standing in standings.values() if standing.mark is not None]
    by_author = {standing.author: standing for standing in standings.values() if standing.marks}  # a group counts once
    results = {author: standing.result for author, standing in by_author.items() if standing.result}
    page = render(
        "report.html",
        course_name=classwork.course.settings.name,
        title=f"{classwork.name}: class report",
        total=master.total,
        summary={"mean": statistics.mean(marks), "median": statistics.median(marks)} if marks else None,
        statuses=Counter(standing.status for standing in standings.values()).most_common(),
        bands=_bands(marks, master.total),
        questions=_means(classwork, list(by_author.values())),
        checks=_checks(classwork, by_author),
        rubrics=_rubric_counts(classwork, by_author),
        remedies=wording.remedies(standings.values()),
        attention=_attention(classwork),
        unplaced={path: wording.unplaced(file, roster) for path, file in classwork.index.unplaced.items()},
        missing=[student for student, standing in standings.items() if standing.status is Status.MISSING],
        progress=_progress(classwork),
        extensions={
            s: until.astimezone(classwork.records.zone) for s, until in classwork.records.own_deadlines.items()
        },
        changes=changes_of(classwork),
        flags=_flags(classwork, results),
        helped={author: result.help for author, result in results.items() if not NO_HELP.fullmatch(result.help)},
        summaries=summaries,
        when=Markup(WHEN),
        alike=find_alike(classwork),
        repairs={author: [wording.repair(repair) for repair in result.repairs] for author, result in results.items()},
        standings=standings,
        lateness=wording.lateness,
        who=roster.label,
        places={student: place for place, student in enumerate(standings, 1)},
        assignment=classwork.name,
        feedback=classwork.course.feedback.relative_to(classwork.course.root).as_posix(),
    )
    stamp, now = page_digest.of(page), datetime.now(UTC).astimezone(classwork.course.settings.zone)
    if page_digest.read(report_path(classwork)) != stamp:
        files.write(report_path(classwork), stamp + page.replace(WHEN, f"{now:%Y-%m-%d %H:%M %Z}"))


def _bands(marks: list[float], total: float) -> list[int]:
    """Count the marks that lie in each tenth of the points."""
    tenths = Counter(max(0, min(int(round(10 * mark / (total or 1), 9)), 9)) for mark in marks)
    return [tenths[tenth] for tenth in range(10)]


def _means(classwork: Classwork, graded: list[Standing]) -> dict[str, tuple[float, float]]:
    """Return each question's mean score and its points."""
    scores = defaultdict(list)
    for standing in graded:
        for question, score in classwork.by_question(standing).items():
            scores[question].append(score)
    return {q: (statistics.fmean(scores[q]), points) for q, points in classwork.master.points.items() if scores[q]}


def _attention(classwork: Classwork) -> dict[str, str]:
    causes = {}
    for student, standing in classwork.standings.items():
        if standing.concerns:
            causes[student] = wording.concerns(standing.concerns, classwork.roster, classwork.name)
        elif standing.status is Status.UNGRADED:
            causes[student] = "not graded yet"
    return causes


def _progress(classwork: Classwork) -> list[MarkingProgress]:
    """Return the progress of each cell that is marked by hand, or is in doubt. A group's work counts once."""
    master, models = classwork.master, model_answers(classwork.course, classwork.master)
    found = {
        key: MarkingProgress(master.title_of(key), models.get(key, cell)) for key, cell in master.graded_cells.items()
    }
    to_mark = {s.author: s.marks for s in classwork.standings.values() if s.status is not Status.EXCUSED}
    for mark in (mark for marks in to_mark.values() for mark in marks):
        if mark.pending:
            found[mark.notebook, mark.cell].left += 1
        elif mark.by_hand:
            found[mark.notebook, mark.cell].by_marker[mark.hand.marker or "the formgrader"] += 1
    return [progress for progress in found.values() if progress.left or progress.by_marker]


def _checks(classwork: Classwork, by_author: dict[str, Standing]) -> list[CheckFailures]:
    master = classwork.master
    names = {(t.name, test): check.name for t in master.templates for test, check in t.checks.items()}
    found = {key: CheckFailures(master.title_of(key)) for key, cell in master.graded_cells.items() if cell.is_test}
    for standing in by_author.values():
        mistakes = standing.result.mistakes if standing.result else {}
        for mark in standing.marks:
            key = mark.notebook, mark.cell
            if key in found and (mark.auto or 0) < master.cell_points[key] and key not in standing.doubts:
                named = mistakes.get(names.get(key, ""), [])
                found[key].short += 1
                found[key].unnamed += not named
                found[key].mistakes.update(named)
    return list(found.values())


def _rubric_counts(classwork: Classwork, by_author: dict[str, Standing]) -> list[RubricCounts]:
    """Count each rubric's items among the final hand marks. A group's work counts once."""
    rubrics, ticked = classwork.course.gradebook.rubrics(classwork.name), defaultdict(list)
    for standing in by_author.values():
        for mark in standing.marks:
            if mark.by_hand and not mark.pending:
                ticked[mark.notebook, mark.cell].append(mark.hand.items)
    found = []
    for key in classwork.master.graded_cells:
        if rubrics.get(key) and ticked[key]:
            counts = [(item, sum(item.id in items for items in ticked[key])) for item in rubrics[key]]
            found.append(RubricCounts(classwork.master.title_of(key), len(ticked[key]), counts))
    return found


def _flags(classwork: Classwork, results: dict[str, Result]) -> dict[str, list[str]]:
    flags = defaultdict(list)
    for student in sorted(classwork.course.gradebook.flagged(classwork.name)):
        if student in classwork.standings or student in classwork.by_author:
            flags[student].append("flagged in the formgrader")
    for author, result in results.items():
        flags[author] += [wording.repair(repair) for repair in result.repairs if repair.kind is Kind.TAMPERING]
        if result.like_master >= A_COPY:
            flags[author].append(f"their code holds {result.like_master:.0%} of the master's, like a copy of it")
    return {student: reasons for student, reasons in flags.items() if reasons}
