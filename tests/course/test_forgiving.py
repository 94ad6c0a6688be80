"""A right answer earns its marks whatever else has happened to the notebook. One made-up class holds every case."""

import copy
import json
import random

import nbformat
import pytest

from .helpers import (
    A2,
    auto_scores,
    automatic_points,
    cell,
    confined,
    copy_of,
    edit,
    grade,
    graded_text,
    hand_in,
    insert,
    notebook,
    own,
    repairs,
    result,
)

pytestmark = confined
BIAS = "leastSquaresBias"
SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException:\n        pass"
TROUBLE = {
    "loops": "while True: pass",
    "sleeps": "__import__('time').sleep(1000)",
    "swallows interrupts": SWALLOWS,
    "exits": "__import__('sys').exit(1)",
    "exits hard": "__import__('os')._exit(0)",
    "crashes": "__import__('ctypes').string_at(0)",
    "stops itself": "__import__('os').kill(__import__('os').getpid(), 19)",
    # Never written to: on some machines, touching that many pages would meet the time limit first.
    "eats memory": "global hoard\nhoard = []\nwhile True: hoard.append(np.empty(10**7))",
    "floods output": "while True: print('x' * 10000)",
    "fills the disk": "for k in range(10**6): open(f'{k}.bin', 'wb').write(bytes(10**6))",
    "recurses": "f = lambda: f()\nf()",
}
HARMLESS = {
    "colab": "from google.colab import drive\ndrive.mount('/content/drive')",
    "laptop path": "data = np.loadtxt('/Users/me/train.csv')",
    "windows path": "data = np.loadtxt('C:\\Users\\me\\train.csv')",
    "unfinished block": "for row in X:",
    "pip": "%pip install seaborn\n!pip install seaborn\n%matplotlib notebook\n!echo hello",
    "input": "name = input('Your name? ')",
    "library look": "import lecture_lib as ll\nhelp(ll.ridge)\nfrom lecture_lib.reference import *\nll.ridge(X, y, 1)",
    "quit": "exit()",
    "forks": "import os\nos.fork()",
    "many figures": "for k in range(4): plt.figure(); plt.imshow(np.random.rand(400, 400))",
}


def stripped(work):
    work["metadata"], work["nbformat_minor"] = {}, 0
    for item in work["cells"]:
        item["metadata"] = {}
        item.pop("id", None)
    return work


def damaged(course):
    """Notebooks whose answers are all right, by what was done to them."""
    right, blank = notebook(course), json.loads((course.release / A2 / f"{A2}.ipynb").read_bytes())
    fresh = lambda: copy.deepcopy(right)
    answer = cell(right, BIAS)
    yield "duplicated", insert(fresh(), BIAS, answer, cell(right, f"{BIAS}_check"))
    yield "duplicated, with the stub below", insert(fresh(), f"{BIAS}_check", cell(blank, BIAS))
    yield (
        "duplicated, with a spoilt copy",
        insert(fresh(), f"{BIAS}_check", answer | {"source": f"def {BIAS}(X, y): 0"}),
    )
    yield "reversed", fresh() | {"cells": right["cells"][::-1]}
    for seed in range(3):
        yield (
            f"shuffled {seed}",
            stripped(fresh() | {"cells": random.Random(seed).sample(fresh()["cells"], len(right["cells"]))}),
        )
    yield (
        "only answers",
        fresh() | {"cells": [c for c in right["cells"] if c["metadata"].get("nbgrader", {}).get("solution")]},
    )
    retyped = fresh()
    cell(retyped, BIAS)["cell_type"], cell(retyped, "polyBasis")["cell_type"] = "markdown", "raw"
    cell(retyped, f"{BIAS}_check")["cell_type"], cell(retyped, "explain_basis")["cell_type"] = "markdown", "code"
    yield "retyped", retyped
    for where, before in [("above", "baseline"), ("below", f"{BIAS}_check"), ("at the end", "summary")]:
        yield (
            f"own cell {where}",
            insert(notebook(course, **{BIAS: "".join(cell(blank, BIAS)["source"])}), before, own(answer["source"])),
        )
    helper_later = notebook(course, **{BIAS: f"def {BIAS}(X, y):\n    return mine(X, y)"})
    yield "helper defined later", insert(helper_later, "summary", own(answer["source"].replace(BIAS, "mine")))
    yield "name reused later", insert(fresh(), "summary", own("polyBasis = None"))
    edited = notebook(
        course, **{BIAS: answer["source"].replace("np.linalg.lstsq", "sla.lstsq").replace(", rcond=None", "")}
    )
    cell(edited, "setup")["source"] += ["\nimport scipy.linalg as sla"]
    yield "import added to a given cell", edited
    yield "stripped", stripped(fresh())
    yield "foreign kernel", fresh() | {"metadata": {"kernelspec": {"name": "conda-env-ml", "display_name": "ML"}}}
    yield "byte-order mark", b"\xef\xbb\xbf" + json.dumps(right).encode()
    yield "format 3", nbformat.writes(nbformat.convert(nbformat.reads(json.dumps(right), 4), 3), 3).encode()
    for name, code in HARMLESS.items():
        yield f"{name} above", notebook(course, **{BIAS: f"{code}\n{answer['source']}"})
    for name, code in TROUBLE.items():
        yield (
            f"a line that {name}",
            notebook(course, **{BIAS: f"if True:\n    {code.replace(chr(10), chr(10) + '    ')}\n{answer['source']}"}),
        )


@pytest.fixture(scope="module")
def graded(released, tmp_path_factory):
    course = copy_of(released, tmp_path_factory.mktemp("forgiving"))
    for old, new in [
        ("cell_seconds = 15", "cell_seconds = 0.8"),
        ("memory_mb = 2048", "memory_mb = 400"),
        ("disk_mb = 200", "disk_mb = 20"),
        ("notebook_mb = 50", "notebook_mb = 1"),
    ]:
        edit(course.root / "lecture.toml", old, new)
    course.right = [hand_in(course, name, work).parts[-3] for name, work in damaged(course)]
    for name, code in TROUBLE.items():
        body = code.replace("\n", "\n    ")
        hand_in(
            course,
            f"an answer that {name}",
            notebook(course, **{BIAS: f"def {BIAS}(X, y):\n    {body}", "report_bias": "0"}),
        )
    right, blank = notebook(course), (course.release / A2 / f"{A2}.ipynb").read_bytes()
    hand_in(course, "renamed", right, name="Copy of my homework (1).IPYNB")
    hand_in(course, "beside the blank", right, name="mine.ipynb")
    hand_in(course, "beside the blank", blank)
    course.right += ["renamed", "beside the blank"]

    hand_in(course, "truncated", json.dumps(right)[:5000])
    hand_in(course, "empty", b"")
    hand_in(course, "pdf", b"%PDF", name="a2.pdf")
    hand_in(course, "other assignment", notebook(course, "a6_sparsity"))
    hand_in(course, "two versions", right)
    hand_in(course, "two versions", notebook(course, polyBasis="pass"), name="final.ipynb")
    hand_in(course, "huge", insert(notebook(course), "summary", own("#" * 2**20)))
    hand_in(
        course, "written beside", insert(json.loads(blank), "explain_basis", own("A cubic and a sine.", "markdown"))
    )
    stub, report = "".join(cell(json.loads(blank), "report_bias")["source"]), cell(right, "report_bias")["source"]
    for student, host in [("report in the answer", BIAS), ("report in the check", f"{BIAS}_check")]:
        moved = notebook(course, report_bias=stub)
        cell(moved, host)["source"] = "".join(cell(moved, host)["source"]) + "\n" + report
        hand_in(course, student, moved)
    hand_in(course, "only code", notebook(course, explain_basis="YOUR ANSWER HERE", explain_degrees="YOUR ANSWER HERE"))
    hand_in(course, "report skipped", notebook(course, report_bias=stub))
    hand_in(
        course,
        "written as a comment",
        notebook(course, explain_basis="YOUR ANSWER HERE", report_periodic="# a cubic and a sine"),
    )
    failing = notebook(course, report_bias="import seaborn_or_such")
    cell(failing, "report_bias")["outputs"] = [
        {"output_type": "display_data", "data": {"image/png": ["c2F2", "ZWQ=\n"]}}
    ]
    hand_in(course, "plot fails here", failing)
    grade(course, A2)
    course.scores = auto_scores(course)
    return course


def test_right_answers_earn_every_point(graded):
    points = automatic_points(graded)
    lost = {
        student: (graded.scores.get(student), result(graded, student))
        for student in graded.right
        if {name: graded.scores.get(student, {}).get(name) for name in points} != points
    }
    assert lost == {} and len(graded.right) > 40


def test_written_answers_still_reach_the_marker(graded):
    for student in (
        "stripped",
        "retyped",
        "reversed",
        "format 3",
        "written beside",
        "shuffled 0",
        "written as a comment",
    ):
        assert graded.scores[student]["explain_basis"] is None
    assert graded.scores["report skipped"]["report_bias"] is None  # it may be in another report
    assert graded.scores["only code"]["explain_basis"] == graded.scores["only code"]["explain_degrees"] == 0
    for student in ("report in the answer", "report in the check"):
        assert graded.scores[student]["report_bias"] is None and graded_text(graded, student).count("image/png") == 3
    assert '"image/png": "c2F2ZWQ="' in graded_text(graded, "plot fails here")
    cells = json.loads((graded.autograded / "stripped" / A2 / f"{A2}.ipynb").read_bytes())
    assert "peaks in a range" in cell(cells, "explain_basis")["source"]
    assert "image/png" in json.dumps(cell(cells, "report_bias")["outputs"])


@pytest.mark.parametrize("name", TROUBLE)
def test_an_answer_that_misbehaves_costs_that_question_only(graded, name):
    points = automatic_points(graded) | {f"{BIAS}_check": 0}
    assert {check: graded.scores[f"an answer that {name}"][check] for check in points} == points


@pytest.mark.parametrize(
    ("student", "repair"),
    [
        ("duplicated", "was duplicated"),
        ("reversed", "reordered"),
        ("retyped", "turned into markdown"),
        ("only answers", "was missing"),
        ("own cell below", "cell of the student's own"),
        ("stripped", "having no id"),
        ("renamed", "graded Copy of"),
        ("a line that loops", "line 1 of cell 4 was stopped because it ran for more than 0.8 seconds"),
        ("a line that eats memory", "400 MB of memory"),
        ("a line that fills the disk", "20 MB of files"),
        ("an answer that crashes", "exited or crashed"),
    ],
)
def test_repairs_are_listed(graded, student, repair):
    assert repair in repairs(graded, student)


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        ("truncated", "cannot be read"),
        ("empty", "it is empty"),
        ("pdf", "no notebook among the files: a2.pdf"),
        ("other assignment", "not a notebook of a2_bases"),
        ("two versions", "hold different work"),
        ("huge", "larger than the limit of 1 MB"),
    ],
)
def test_what_cannot_be_graded_needs_attention_and_has_no_mark(graded, student, cause):
    assert cause in (graded.feedback / student / A2 / f"{A2}.html").read_text()
    assert student not in graded.scores


def test_graded_notebooks_are_valid_and_small_and_the_originals_untouched(graded):
    for path in graded.autograded.glob("*/*/*.ipynb"):
        nbformat.validate(json.loads(path.read_bytes()))
        assert path.stat().st_size < 6 * 2**20
    assert (graded.submitted / "byte-order mark" / A2 / f"{A2}.ipynb").read_bytes().startswith(b"\xef\xbb\xbf")
    assert "hello" in graded_text(graded, "pip above")
