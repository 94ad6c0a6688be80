"""The manual's homework on a class, a randomised algorithm and a function that takes a function."""

import json
import sys
import zipfile

from ..term.test_guides import blocks
from .helpers import auto_scores, cell, confined, hand_in, lecture, notebook, result, run

HW, NAMES = "hw2", ["kmeanspp", "KMeans", "gd"]
SEEDS_OTHERWISE = """
def kmeanspp(X, k, rng):
    rows = [int(rng.random() * len(X))]
    for _ in range(k - 1):
        sums = np.cumsum(((X[:, None] - X[rows]) ** 2).sum(axis=2).min(axis=1))
        rows.append(np.searchsorted(sums, rng.random() * sums[-1]))
    return X[rows]"""


def write_from_the_manual(course):
    """Write the homework, and return its three answers."""
    texts = [text for _, text in blocks("questions.md")]
    start = next(at for at, text in enumerate(texts) if text.startswith("def kmeanspp"))
    *answers, questions = texts[start : start + 4]
    lecture(course, "new", HW)
    master = course.source / HW / f"{HW}.ipynb"
    work, cells = json.loads(master.read_bytes()), []
    for name, answer in zip(NAMES, answers, strict=True):
        check = f'import lecture_checks\n\nlecture_checks.check("{HW}", "{name}", points=4)'
        for suffix, source in [("", answer), ("_check", check)]:
            like = cell(work, f"meanSquaredError{suffix}")
            role = like["metadata"]["nbgrader"] | {"grade_id": name + suffix}
            cells.append(like | {"id": name + suffix, "source": source, "metadata": {"nbgrader": role}})
    first, last = (work["cells"].index(cell(work, name)) for name in ("meanSquaredError", "task-3"))
    work["cells"][first:last] = cells
    master.write_text(json.dumps(work))
    (course.root / "questions" / f"{HW}.py").write_text(questions)
    return answers


@confined
def test_a_homework_on_k_means_and_gradient_descent_is_written_released_and_graded(course, tmp_path):
    seeding, model, descent = write_from_the_manual(course)
    lecture(course, "release", HW)
    uniform = "def kmeanspp(X, k, rng):\n    return X[[rng.integers(len(X))] * k]"
    work = {
        "right": ({"kmeanspp": SEEDS_OTHERWISE}, [4, 4, 4]),
        "once": ({"kmeanspp": uniform, "gd": descent.replace("w - rate", "w + rate")}, [0, 4, 0]),
        "unsquared": ({"kmeanspp": seeding.replace("axis=0)", "axis=0) ** 0.5")}, [0, 4, 4]),
        "misnamed": ({"KMeans": model.replace("predict", "assign"), "gd": "def gd(grad, w): return w"}, [4, 2, 0]),
    }
    for student, (changes, _) in work.items():
        hand_in(course, student, notebook(course, HW, **changes), HW)
    lecture(course, "grade", HW)
    scores = {student: [cells[f"{name}_check"] for name in NAMES] for student, cells in auto_scores(course, HW).items()}
    assert scores == {student: wanted for student, (_, wanted) in work.items()}
    assert not [student for student in work if result(course, student, HW)["doubts"]]
    assert "Step against it" in (course.feedback / "once" / HW / f"{HW}.html").read_text()

    with zipfile.ZipFile(course.release / f"{HW}.zip") as handout:
        handout.extractall(tmp_path)
    code = f"""import numpy as np, lecture_checks
def gd(grad, w, rate, steps): return w - rate * grad(w)
args = lecture_checks.failing_input("gd")
right = args[0] * (1 - 0.8 ** args[1])
assert not np.allclose(args.driver(gd, *args), right)
{descent}
assert np.allclose(args.driver(gd, *args), right)"""
    said = run(tmp_path / HW, sys.executable, "-c", code)
    assert "def on_a_bowl(gd, lowest, steps):" in said and "args.driver(gd, *args)" in said
