"""Log each change to a mark that was final, and tell which marks differ from those last exported.

No way of changing a mark reports to the log. Instead, each standing is compared with the student's last final mark.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from ..marks.final_marks import FinalMark, final_mark, is_settled
from ..marks.load import Classwork
from ..store import files
from ..store.gradebook import change_log
from ..store.gradebook.change_log import Change, Exported, LastFinal
from ..store.gradebook.rubrics import read_rubrics
from ..store.tables import as_csv
from ..store.typed_files import typed
from .grade_table import BYTE_ORDER_MARK
from .wording.changes import NOT_FINAL, Reason, mark_in_words, why_changed, why_not_final


def log_changes(classwork: Classwork, user: str, with_unsettled: bool) -> None:
    """Log how the standings differ from the last final marks. ``user`` answers for what no marker has signed.

    ``with_unsettled`` also logs the marks that have stopped being final. A command may yet settle those as it runs.
    """
    name, roster, standings = classwork.name, classwork.roster, classwork.standings
    noticed = Reason("", user, datetime.now(UTC).isoformat(timespec="seconds"))
    changes, finals = [], {}
    with classwork.course.gradebook.transaction(writing=True) as db:
        last_finals, rubrics = change_log.read_last_finals(db, name), read_rubrics(db, name)
        settled = {s: final_mark(each, classwork.records, rubrics) for s, each in standings.items() if is_settled(each)}
        for student, new in settled.items():
            now, last = LastFinal(new.as_text(), is_final=True), last_finals.get(student)
            if now == last:
                continue
            finals[student] = now
            if last:
                old = _read(last)
                if not (last.is_final and old.gives_the_same_as(new)):
                    reasons = list(why_changed(old, new, rubrics, roster)) or [Reason("it is final again")]
                    changes.append(_change(student, old, mark_in_words(new.status, new.mark), reasons, noticed))
        for student, last in last_finals.items():
            if with_unsettled and last.is_final and student not in settled:
                finals[student] = last._replace(is_final=False)
                reasons = list(why_not_final(standings.get(student), roster, name))
                changes.append(_change(student, _read(last), NOT_FINAL, reasons, noticed))
        change_log.write_last_finals(db, name, finals)
        change_log.add_changes(db, name, changes)


def _read(last: LastFinal) -> FinalMark:
    return typed(FinalMark, json.loads(last.mark))


def _change(student: str, old: FinalMark, after: str, reasons: list[Reason], noticed: Reason) -> Change:
    who = ", ".join(dict.fromkeys(reason.who or noticed.who for reason in reasons))
    at = max(reason.at or noticed.at for reason in reasons)
    why = "; ".join(reason.why for reason in reasons)
    return Change(student, at, who, mark_in_words(old.status, old.mark), after, why)


def changes_of(classwork: Classwork) -> list[Change]:
    """Return an assignment's log, oldest first, with its times as they read in the course's time zone."""
    with classwork.course.gradebook.transaction() as db:
        changes = change_log.read_changes(db, classwork.name).values()
    return [change._replace(at=_local_time(change.at, classwork)) for change in changes]


def _local_time(at: str, classwork: Classwork) -> str:
    try:
        return f"{datetime.fromisoformat(at).astimezone(classwork.records.zone):%Y-%m-%d %H:%M %Z}"
    except (ValueError, OverflowError):  # a marker's file may say anything
        return at


def log_path(classwork: Classwork) -> Path:
    """Return the path of the table that shows an assignment's log."""
    return classwork.course.root / "reports" / f"{classwork.name}-changes.csv"


def write_log(classwork: Classwork) -> None:
    """Write the log as a table for a spreadsheet, if there is anything in it or an earlier table to correct."""
    rows = [
        [change.at, change.student, classwork.roster.label(change.student), *change[2:]]
        for change in changes_of(classwork)
    ]
    path = log_path(classwork)
    content = (BYTE_ORDER_MARK + as_csv([["when", "id", "student", "who", "from", "to", "why"], *rows])).encode()
    if path.read_bytes() != content if path.exists() else rows:
        files.write(path, content)


def note_export(classwork: Classwork, to: str, students: Iterable[str]) -> list[str]:
    """Note that these students' marks have been exported, and describe each that differs from the last such export.

    A mark that this export leaves out is described every time, since the earlier one is still out there.
    """
    name, standings = classwork.name, classwork.standings
    with classwork.course.gradebook.transaction(writing=True) as db:
        earlier, log = change_log.read_exported(db, name, to), change_log.read_changes(db, name)
        latest = max(log, default=0)
        now = {s: Exported(mark_in_words(e.status, e.mark), latest) for s, e in standings.items()}
        sent = {student: now[student] for student in students}
        change_log.write_exported(db, name, to, sent)
    since = defaultdict(list)
    for serial, change in log.items():
        if change.student in earlier and serial > earlier[change.student].last_change:
            since[change.student].append(change)
    lines = []
    for student in now.keys() & earlier.keys():
        old, new = earlier[student], now[student]
        after = new.mark if is_settled(standings[student]) or student in sent else NOT_FINAL
        if after != old.mark:
            causes = [change for change in since[student] if change.after != NOT_FINAL or after == NOT_FINAL]
            why = "".join(f" {change.who}: {change.why}." for change in causes)
            left_out = "" if student in sent or to == "csv" else " This file does not replace the earlier mark."
            lines.append(f"{classwork.roster.label(student)}: {old.mark} to {after}.{why}{left_out}")
    return sorted(lines)
