"""Assignment 4: least absolute error and minimax, as linear programs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import linprog

from lecture_checks.questions.kit import NEARLY_LEAST, ONE_SIDE, Case, Generator, Mistake, question
from lecture_lib import data, least_absolute, least_squares, minimax, with_bias

from .linear import LinearProblem, linear_cases, mismatch

SEE = "Robust and brittle regression"
ROWS = 500  # in each of the notebook's data files
MOST_SLACKS = 100  # a wrong program with more is too slow to solve for a hint
SLACKS = "slacks returned as weights", "Which entries of `result.x` are the weights, and which are the slacks?"
BOUNDS = "default non-negative bounds", "What bounds does linprog assume when you give none?"
BIAS_BOUND = "bias held at or above 0", "That is the best fit whose bias is not negative. Which variables are free?"
COST = "a cost on the weights", "That fit minimises the error plus some of the weights. What should each cost in c?"
# A cost on one weight and a slack with none often give the same fit, so one hint serves both.
STRAY_COST = (
    "a wrong entry in c",
    "That is the fit of a program with a wrong cost. Count the entries of c: which are the weights', and which the"
    " slacks'?",
)
OBSERVED = [
    Mistake(
        "one side of the absolute value only",
        "Your fit rests on the edge of the data, as if errors of one sign were free. |r| ≤ s is two inequalities."
        " Are both in your program, and does each slack have a cost?",
        seen=ONE_SIDE,
    ),
    Mistake(
        "linprog found no solution",
        "`.x` is None when the program is unbounded or infeasible, and `.message` says which. Check the signs and the"
        " order of the blocks in both inequalities for |r| ≤ s, the costs and the bounds.",
        raises="'NoneType' object is not subscriptable",
        at=r"""(\.x|\[["']x["']\])\[""",
        uses=r"\blinprog\b",
    ),
    Mistake(
        "a general minimiser stops short",
        "Your error is just above the least. A general minimiser can stall at a corner, and the task asks for linprog.",
        seen=NEARLY_LEAST,
        uses=r"\b(?:minimize|fmin\w*)\b",
    ),
]


def data_files() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Return the inputs and targets of each file that the notebook loads."""
    split = data.outlier_data(ROWS, seed=1)
    return {"train.csv": split[:2], "test.csv": split[2:]}


def wrong_programs(problem: LinearProblem, norm: str) -> list[Mistake]:
    """Return the mistakes of solving the program with a wrong cost or wrong bounds."""
    Phi = with_bias(problem.X)
    n, m = Phi.shape
    S = np.eye(n) if norm == "total" else np.ones((n, 1))
    A, b = np.block([[Phi, -S], [-Phi, -S]]), np.r_[problem.y, -problem.y]
    right = np.r_[np.zeros(m), np.ones(S.shape[1])]
    entries = np.arange(len(right))
    programs = [(COST, np.ones(len(right)), 0), (BOUNDS, right, m), (BIAS_BOUND, right, 1)]
    # The weight at either end, whether the bias comes first or last.
    programs += [(STRAY_COST, right + (entries == j), 0) for j in sorted({0, 1, m - 1})]
    if norm == "total":
        programs += [(STRAY_COST, right - (entries == j), 0) for j in (m, m + n - 1)]
    mistakes = []
    for slip, costs, bounded in programs:
        w = problem.w
        if not bounded or (w[:bounded] < 0).any():
            bounds = [(0, None)] * bounded + [(None, None)] * (A.shape[1] - bounded)
            w = linprog(costs, A, b, bounds=bounds).x
        if w is not None:
            mistakes.append(Mistake(*slip, gives=problem.predictions(w[:m])))
    return mistakes


def slacks_as_weights(problem: LinearProblem, slacks: np.ndarray) -> list[Mistake]:
    m, k = len(problem.w), len(slacks)
    mistakes = [
        Mistake(*SLACKS, raises=mismatch(m, m + k), in_predict=True),
        Mistake(
            "too few weights",
            "predict has fewer weights than columns. Check the columns that you fit, and your slice of `.x`.",
            raises="|".join(mismatch(m, count) for count in range(1, m)),
            in_predict=True,
        ),
    ]
    if k > 1:  # one weight too many might be the bias
        mistakes.append(Mistake(*SLACKS, raises=mismatch(m - 1, m - 1 + k), in_predict=True))
    for shift in (0, -1):  # the bias first or last
        kept = np.roll(problem.w, shift)
        for taken in (np.r_[slacks, kept][:m], np.r_[kept, slacks][-m:], np.r_[kept, slacks][1 : m + 1]):
            mistakes.append(Mistake(*SLACKS, gives=problem.predictions(np.roll(taken, -shift))))
    return mistakes


def program_cases(rng: Generator, solve: Callable[..., np.ndarray], norm: str, rival: Callable[..., Any]) -> list[Case]:
    def case(problem: LinearProblem) -> Case:
        Phi = with_bias(problem.X)
        errors = np.abs(problem.y - Phi @ problem.w)
        slacks = errors if norm == "total" else errors.max(keepdims=True)
        mistakes = [
            Mistake(
                "least squares in disguise",
                "That is the least-squares fit. This question minimises another error.",
                gives=problem.predictions(least_squares(Phi, problem.y)),
            ),
            Mistake(
                "maximum where the sum belongs" if norm == "total" else "sum where the maximum belongs",
                "How many slack variables does this objective need: one for each row, or one for all?",
                gives=problem.predictions(rival(Phi, problem.y)),
            ),
            *problem.mistakes,
            *slacks_as_weights(problem, slacks),
            *OBSERVED,
        ]
        if len(slacks) <= MOST_SLACKS:
            mistakes += wrong_programs(problem, norm)
        key = {
            "X": problem.X,
            "y": problem.y,
            "rows": problem.rows,
            "norm": norm,
            "least": float(slacks.sum()),
            "negative": problem.w.min() < 0,
            "best": problem.predictions(problem.w),
        }
        return Case(problem.title, problem.call, "least_error", key, mistakes)

    return linear_cases(rng, solve, case, ROWS, outliers=True)


@question(see=SEE)
def robustRegression(rng: Generator) -> list[Case]:
    return program_cases(rng, least_absolute, "total", rival=minimax)


@question(see=SEE)
def brittleRegression(rng: Generator) -> list[Case]:
    return program_cases(rng, minimax, "maximum", rival=least_absolute)
