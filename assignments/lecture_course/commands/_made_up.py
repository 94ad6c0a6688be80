"""Make up answers for the demo, right in several styles and wrong in typical ways.

Each replaces the master's cell of that name.
"""

import json
import re
from pathlib import Path

from ..store.course import Course

MASTERS_NOTES = re.compile(r"(?m)^ *#.*\n?|  # value: .*|\*\*Model answer.\*\* |\s*\*\*Rubric(?s:.*)")

AS_A_CLASS = """
class leastSquaresBias:
    def __init__(self, X, y):
        self.w = np.linalg.pinv(np.c_[X, np.ones(len(X))]) @ y.reshape(-1, 1)

    def predict(self, X):
        return X @ self.w[:-1] + self.w[-1]
"""
WITH_POLYFIT = """
def leastSquaresBasis(x, y, deg):
    print("fitting degree", deg)
    return SimpleNamespace(predict=np.poly1d(np.polyfit(x, y, deg)))
"""
BY_CENTRING = """
def leastSquaresBias(X, y):
    middle = X.mean(axis=0)
    slopes = leastSquares(X - middle, y - y.mean()).w
    return SimpleNamespace(predict=lambda new: y.mean() + (new - middle) @ slopes)
"""
BIAS_LOST_IN_PREDICT = """
def leastSquaresBias(X, y):
    Z = np.hstack([np.ones((X.shape[0], 1)), X])
    w = np.linalg.solve(Z.T @ Z, Z.T @ y)
    return SimpleNamespace(predict=lambda Xnew: Xnew @ w[1:])
"""
SIZE_BAKED_IN = """
def leastSquaresBias(X, y):
    w = np.linalg.lstsq(np.c_[np.ones(200), X], y, rcond=None)[0]
    return SimpleNamespace(predict=lambda Xnew: np.c_[np.ones(200), Xnew] @ w)
"""
OFF_BY_ONE = """
def polyBasis(x, deg):
    return np.column_stack([np.ones(len(x))] + [x.astype(float) ** j for j in range(1, deg)])
"""
PINV_OF_SQUARE = """
def leastSquaresBasis(x, y, deg):
    Z = polyBasis(x, deg)
    w = np.linalg.pinv(Z.T @ Z) @ Z.T @ y
    return SimpleNamespace(predict=lambda xnew: polyBasis(xnew, deg) @ w)
"""
NO_WAVE = """
def leastSquaresPeriodic(x, y):
    return leastSquaresBasis(x, y, 7)
"""

# What each student of a2_bases does differently from the master. None hands in the hand-out untouched.
CLASS: dict[str, dict[str, str] | None] = {
    "Right with a class": {"leastSquaresBias": AS_A_CLASS},
    "Right with polyfit": {"leastSquaresBasis": WITH_POLYFIT},
    "Right by centring": {"leastSquaresBias": BY_CENTRING},
    "Bias lost in predict": {"leastSquaresBias": BIAS_LOST_IN_PREDICT},
    "Size baked in": {"leastSquaresBias": SIZE_BAKED_IN, "leastSquaresPeriodic": NO_WAVE},
    "Degree off by one": {"polyBasis": OFF_BY_ONE, "leastSquaresPeriodic": NO_WAVE},
    "Squares the condition": {"leastSquaresBasis": PINV_OF_SQUARE},
    "Blank": None,
}


def completed(course: Course, assignment: str, changes: dict[str, str] | None) -> bytes:
    """Return the released notebook, filled in with the master's answers but for ``changes``."""

    def read(folder: Path) -> dict:
        return json.loads((folder / assignment / f"{assignment}.ipynb").read_bytes())

    notebook = read(course.release)
    if changes is not None:
        for cell, master in zip(notebook["cells"], read(course.source)["cells"]):
            role = cell["metadata"].get("nbgrader", {})
            if role.get("solution"):
                answer = MASTERS_NOTES.sub("", "".join(master["source"]))
                cell["source"] = changes.get(role["grade_id"], answer).strip()
    return json.dumps(notebook).encode()
