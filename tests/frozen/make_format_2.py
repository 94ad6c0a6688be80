"""How format_2.tar.xz was made. It runs only against commit c41ce3c: `python -m tests.frozen.make_format_2`.

Every student in it is made up. `expected.csv` and `expected-import.csv` are what that release exported.
"""

import json
import shutil
import tarfile
import tempfile
from datetime import datetime
from pathlib import Path

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.commands.init import create

from ..course.helpers import A2, insert, mark_by_hand, notebook, own
from ..term.helpers import lecture, save, set_due, signed
from ..term.systems import Upload, brightspace_download, brightspace_export, people, zipped

HW = "hw1"
OWN_RULE = """

import lecture_checks.rules
from lecture_checks.questions.kit import Case
from lecture_checks.sameness import ABSOLUTE_TOLERANCE


def between(outcome, low, high):
    if not low + ABSOLUTE_TOLERANCE < outcome.value < high - ABSOLUTE_TOLERANCE:
        raise lecture_checks.rules.Wrong("it is not between the least and the greatest.")


@question()
def middle(rng):
    rows = [rng.normal(size=n) for n in (5, 9)]
    return [Case(f"{len(t)} rows", Call([t]), between, {"low": t.min(), "high": t.max()}) for t in rows]
"""
MIDDLE = "def middle(t):\n    ### BEGIN SOLUTION\n    return np.median(t)\n    ### END SOLUTION"
MIDDLE_CHECK = f'import lecture_checks\n\nlecture_checks.check("{HW}", "middle", points=3)'


def add_own_assignment(course):
    """`lecture new` writes a question with like_master. This adds one with a rule of the instructor's own."""
    lecture(course, "new", HW)
    role, cells = {"schema_version": 3, "task": False}, []
    for code, details in [
        (MIDDLE, {"grade_id": "middle", "solution": True, "grade": False, "locked": False}),
        (MIDDLE_CHECK, {"grade_id": "middle_check", "solution": False, "grade": True, "locked": True, "points": 3}),
    ]:
        metadata = {"nbgrader": role | details}
        cells.append(own(code) | {"id": details["grade_id"], "metadata": metadata, "execution_count": None})
    path = course.source / HW / f"{HW}.ipynb"
    path.write_text(json.dumps(insert(json.loads(path.read_bytes()), "summary", *cells)))
    with (course.root / f"questions/{HW}.py").open("a") as file:
        file.write(OWN_RULE)


def mark_with_the_rubric(course):
    """A marker's file: it adds an item to a rubric, and ticks that and one of the master's."""
    classwork, at = prepare_classwork(course, A2), "2027-02-05T10:00:00+00:00"
    (_, name), (masters, *_) = next(pair for pair in sorted(course.gradebook.rubrics(A2).items()) if pair[1])
    where = {"notebook": A2, "cell": name, "at": at}
    item = where | {"id": "added", "text": "Too long", "points": -0.25, "before": None}
    answer = next(mark.answer for mark in classwork.records.marks["000001"] if mark.cell == name)
    given = {"items": [masters.id, "added"], "comment": "Shorter, *please*."}
    mark = where | {"student": "000001", "answer": answer, "before": {}, "given": given}
    saved = {"format": 1, "assignment": A2, "marker": "A made-up marker", "marks": [mark], "items": [item]}
    lecture(course, "mark", A2, "--merge", save(course, "marks.json", json.dumps(saved)))
    return name


def play_a_term(course):
    who = {person.k: person for person in people(6)}
    late = datetime(2027, 2, 3, 9)
    dumped = lambda **changes: json.dumps(notebook(course, HW, **changes)).encode()
    wrong = {"middle": "middle = max", "meanSquaredError": "meanSquaredError = lambda y, t: np.sum((y - t) ** 2)"}
    downloads = {
        A2: [
            Upload(who[1], "a.ipynb", signed(course, names="000001, 000005")),
            Upload(who[4], "a.ipynb", signed(course, "Squares the condition")),
            Upload(who[4], "a.ipynb", signed(course, "Bias lost in predict"), late),
        ],
        HW: [Upload(who[1], "a.ipynb", dumped()), Upload(who[4], "a.ipynb", dumped(**wrong))],
    }
    lecture(course, "roster", save(course, "export.csv", brightspace_export(who.values())))
    for assignment, uploads in downloads.items():
        lecture(course, "collect", assignment, save(course, "all.zip", zipped(brightspace_download(uploads))))
        lecture(course, "grade", assignment)
    by_rubric = mark_with_the_rubric(course)
    marks = {"report_bias": 2, "table_degrees": 1, "explain_degrees": 0.5, "report_periodic": 1, "explain_basis": 0.75}
    for student in ("000001", "000004"):
        for name, score in marks.items():
            if (student, name) != ("000001", by_rubric):
                mark_by_hand(course, student, name, score, "Label the axes." if name == "report_bias" else None)
    mark_by_hand(course, "000004", "leastSquaresBias_check", 3)
    mark_by_hand(course, "000004", "middle_check", 1)
    for assignment in downloads:
        lecture(course, "grade", assignment)


def freeze(archive_name, play, *release_options):
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        course = create(folder / "course")
        (course.root / "private_seed.txt").write_text("a seed for the tests\n")
        set_due(course)
        for unused in set(course.assignments()) - {A2}:
            shutil.rmtree(course.source / unused)
        add_own_assignment(course)
        lecture(course, "release", *release_options)
        play(course)
        lecture(course, "export", "-o", "../expected.csv")
        lecture(course, "export", A2, "--to", "brightspace", "-o", "../expected-import.csv")
        for made_again in (course.cache, course.feedback, course.root / "reports"):
            shutil.rmtree(made_again)
        with tarfile.open(Path(__file__).with_name(archive_name), "w:xz") as archive:
            for name in ("course", "expected.csv", "expected-import.csv"):
                archive.add(folder / name, name)


if __name__ == "__main__":
    freeze("format_2.tar.xz", play_a_term)
