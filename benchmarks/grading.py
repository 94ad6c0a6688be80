"""`lecture grade` beside stock nbgrader: `python -m benchmarks.grading [SUBMISSIONS]`, or `... growth`."""

import contextlib
import io
import json
import shutil
import statistics
import sys
import tempfile
import time
import warnings
from pathlib import Path

from lecture_course.store.course import Course
from tests.course.helpers import auto_scores, result

from .classes import hand_in, new_course, timed

RUNS = 3


def floor(course, assignment):
    """Processor time for the cells alone, one notebook after another in this warm process, with plots drawn."""
    import matplotlib.pyplot as plt

    def show():
        plt.savefig(io.BytesIO(), format="png", pil_kwargs={"compress_level": 1})
        plt.close("all")

    plt.switch_backend("agg")
    plt.show, notebooks = show, sorted(course.submitted.glob("*/*/*.ipynb"))
    with (
        contextlib.chdir(course.source / assignment),
        contextlib.redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        for number, path in enumerate([notebooks[0], *notebooks]):
            if number == 1:
                start = time.process_time()
            namespace = {"__name__": "__main__"}
            for cell in json.loads(path.read_bytes())["cells"]:
                if cell["cell_type"] == "code" and cell["id"] != "summary":
                    with contextlib.suppress(Exception):
                        exec("".join(cell["source"]), namespace)
    return time.process_time() - start


def scores_agree(ours, stock, assignment):
    """Cell for cell, except where we graded an answer with the master's version of an earlier one, which earns more."""
    mine, theirs = auto_scores(ours, assignment), auto_scores(stock, assignment)
    for student, cells in mine.items():
        for repair in result(ours, student, assignment)["repairs"]:
            check = f"{repair['subject']}_check"
            if repair["kind"] == "with_masters" and cells[check] > theirs[student][check]:
                cells[check] = theirs[student][check]
    return mine == theirs


def one_run(original, folder, assignment):
    """Grade two fresh copies of a course. Return our copy, whether the scores agree, and both clock and CPU times."""
    ours, stock = (Course(shutil.copytree(original.root, folder / name)) for name in ("ours", "stock"))
    clock, cpu, _ = timed(ours, "lecture", "grade", assignment)
    steps = [timed(stock, "nbgrader", step, assignment) for step in ("autograde", "generate_feedback")]
    stock_clock, stock_cpu, _ = map(sum, zip(*steps))
    return ours, scores_agree(ours, stock, assignment), (stock_clock, clock, stock_cpu, cpu)


def against_stock(folder, count):
    print("| Assignment | Stock, s | Ours, s | Ratio | Runs | Stock CPU | Our CPU | Floor CPU | One more, s | Scores |")
    print("|---|---|---|---|---|---|---|---|---|---|")
    for assignment in ("a2_bases", "a4_robust"):
        original = new_course(folder / assignment, assignment)
        hand_in(original, assignment, range(count))
        runs = [one_run(original, folder / f"{assignment} {run}", assignment) for run in range(RUNS)]
        courses, agreements, times = zip(*runs)
        stock_clock, clock, stock_cpu, cpu = map(statistics.median, zip(*times))
        ratios = [theirs / mine for theirs, mine, _, _ in times]
        cells = floor(courses[0], assignment)
        hand_in(courses[0], assignment, [count])
        again = timed(courses[0], "lecture", "grade", assignment)[0]
        row = [assignment, f"{stock_clock:.0f}", f"{clock:.1f}", f"{statistics.median(ratios):.1f}×"]
        row += [", ".join(f"{ratio:.1f}" for ratio in ratios), f"{stock_cpu:.0f}", f"{cpu:.1f}", f"{cells:.1f}"]
        row += [f"{again:.2f}", "equal" if all(agreements) else "DIFFERENT"]
        print("|", " | ".join(row), "|", flush=True)


def growth(folder):
    print("| Submissions | Seconds | Each, ms | The grader's peak memory, MB |\n|---|---|---|---|")
    for count in (200, 2000):
        course = new_course(folder / str(count), "a2_bases")
        hand_in(course, "a2_bases", range(count))
        clock, _, memory = timed(course, "lecture", "grade", "a2_bases")
        print(f"| {count} | {clock:.0f} | {1000 * clock / count:.0f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if sys.argv[1:] == ["growth"]:
            growth(Path(scratch))
        else:
            against_stock(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 100)
