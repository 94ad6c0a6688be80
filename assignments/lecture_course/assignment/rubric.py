"""A rubric in a master: after the word Rubric, a list whose entries begin with their points.

    **Rubric.**
    - 0.5: Says why the training error cannot rise
    - -0.25: Confuses the two errors

In a code cell, the same lines are comments.
"""

import re
from dataclasses import replace

from lecture_checks.notebook.cells import Cell

from ..store import files
from ..store.course import Course
from ..store.gradebook import RubricItem
from .master import Master
from .source import model_answers

HEADING = re.compile(r"[#*_\s]*(rubric|=== begin mark scheme)\b[.:*_=\s]*", re.IGNORECASE)
ENTRY = re.compile(
    r"(?:#+\s*)?[-*+]\s+\(?(?P<points>[-+−]?(?:\d+(?:[.,]\d+)?|\.\d+))"
    r"\s*(?:points?|pts?|marks?)?\)?\s*[:–—-]?\s+(?P<text>\S.*)",
    re.IGNORECASE,
)
RUNS_ON = re.compile(r"#?\s{2,}(?P<text>[^\s#].*)")  # an indented line under an entry


def split_rubric(cell: Cell) -> tuple[Cell, list[RubricItem]]:
    """Split a master's cell into its model answer and its rubric items. A rubric that is prose stays in the answer."""
    kept: list[str] = []
    entries: list[tuple[str, float]] = []
    heading, is_in_list = None, False
    for line in cell.source.splitlines():
        entry, runs_on = ENTRY.fullmatch(line.strip()), RUNS_ON.fullmatch(line)
        if heading is not None and entry and line.lstrip().startswith("#") == cell.is_code:
            entries.append((entry["text"], float(entry["points"].replace("−", "-").replace(",", "."))))
            is_in_list = True
        elif is_in_list and runs_on and line.startswith("#") == cell.is_code:
            entries[-1] = f"{entries[-1][0]} {runs_on['text']}", entries[-1][1]
        else:
            if heading is None and HEADING.match(line):
                heading = len(kept)
            kept.append(line)
            is_in_list = False
    if heading is not None and entries and HEADING.fullmatch(kept[heading]):
        del kept[heading]
    items = [
        RubricItem(files.digest(cell.label, text, str(number))[:10], text, points, in_master=points)
        for number, (text, points) in enumerate(entries)
    ]
    return replace(cell, source="\n".join(kept).strip()), items


def follow_rubrics(course: Course, master: Master) -> None:
    """Bring the gradebook's rubrics up to date with the master's, and the scores with the rubrics."""
    models = model_answers(course, master)
    masters = {key: split_rubric(models[key])[1] for key in master.graded_cells if key in models}
    with course.gradebook.marking_transaction(master.name, master.cell_points) as marking:
        marking.take_masters(masters)
        marking.rescore()
