"""An author's waits, beside an earlier release's: `python -m benchmarks.waits OLD_LECTURE_EXECUTABLE`."""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from lecture_course.store.course import Course
from tests.course.helpers import cell
from tests.term.test_guides import blocks

from .classes import timed

RUNS = 3
HOMEWORK = "hw1"


def fresh_course(lecture, folder):
    """Return the course that this `lecture` command makes, in which nothing has been released or cached."""
    subprocess.run([lecture, "init", folder], check=True, capture_output=True)
    return Course(folder)


def write_homework(course):
    """Put the three questions of docs/questions.md in place of those that `lecture new` wrote."""
    *answers, check, questions = (text for language, text in blocks("questions.md")[:6] if language == "python")
    master = course.source / HOMEWORK / f"{HOMEWORK}.ipynb"
    work, cells = json.loads(master.read_bytes()), []
    for name, answer in zip(["features", "logLoss", "classifier"], answers, strict=True):
        for like, label, source in [
            ("meanSquaredError", name, answer),
            ("meanSquaredError_check", f"{name}_check", check.replace("features", name)),
        ]:
            role = cell(work, like)["metadata"]["nbgrader"] | {"grade_id": label}
            cells.append(cell(work, like) | {"id": label, "source": source, "metadata": {"nbgrader": role}})
    first, last = (work["cells"].index(cell(work, name)) for name in ("meanSquaredError", "task-3"))
    work["cells"][first:last] = cells
    master.write_text(json.dumps(work))
    (course.root / "questions" / f"{HOMEWORK}.py").write_text(questions)


def waits(lecture, folder):
    """Return the seconds that each command takes, by the clock and on the processor. Each has a fresh course."""
    course = fresh_course(lecture, folder / "try")
    subprocess.run([lecture, "new", HOMEWORK], cwd=course.root, check=True, capture_output=True)
    write_homework(course)
    return {
        "`try`, three questions": timed(course, lecture, "try", HOMEWORK)[:2],
        "`release`, all six": timed(fresh_course(lecture, folder / "release"), lecture, "release")[:2],
    }


def main(old, folder):
    versions = {"old": Path(shutil.which(old) or old).absolute(), "new": "lecture"}
    runs = {version: [] for version in versions}
    for number in range(RUNS):
        for version, lecture in versions.items():
            runs[version].append(waits(lecture, folder / f"{version} {number}"))
    print("| Command | Old, s | New, s | Ratio | Old CPU | New CPU |\n|---|---|---|---|---|---|")
    for command in runs["new"][0]:
        (old_clock, old_cpu), (clock, cpu) = (
            map(statistics.median, zip(*(run[command] for run in runs[version]))) for version in versions
        )
        figures = [old_clock, clock, clock / old_clock, old_cpu, cpu]
        print(f"| {command} |", " | ".join(f"{figure:.2f}" for figure in figures), "|")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
