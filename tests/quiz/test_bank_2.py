"""The questions on validation, ridge, KKT and the lasso, against computations that do not use the fast solvers."""

import itertools
from dataclasses import replace
from functools import cache, wraps

import numpy as np
import pytest
from scipy import optimize

from lecture_book.drills import bank_of
from lecture_book.drills.questions import TOLERANCE, Sum, parts_of
from lecture_lib import textbook

BANK = {drill.id: drill for chapter in ("validation", "ridge", "kkt", "lasso") for drill in bank_of(chapter)}


def ridge(columns, t, lam):
    return textbook.ridge(np.transpose(columns), t, lam)


def lasso(columns, t, gamma):
    return textbook.lasso(np.transpose(columns), t, gamma)


def root(function):
    return optimize.brentq(function, 0, 1000)


def error(kept, held):
    return np.mean((np.array(held) - np.mean(kept)) ** 2)


def two_folds(a, gap, c):
    one, two = [a, a + 2 * gap], [c, c + 4]
    return [error(two, one), (error(two, one) + error(one, two)) / 2, np.mean(one + two)]


def shortcut(r, tenths):
    """Build two rows, of which the first has this residual and leverage, and fit to the second alone."""
    x = np.sqrt([tenths / 10, 1 - tenths / 10])
    t = r * np.array([1, -x[0] / x[1]])
    return [t[0] - x[0] * t[1] / x[1]]


def brackets(n, m):
    Phi, w = np.ones((n, m)), np.ones(m)  # each entry of a product of ones counts its multiplications
    return [[(Phi.T @ Phi).sum() + (np.ones((m, m)) @ w).sum(), (Phi @ w).sum() + (Phi.T @ np.ones(n)).sum()]]


def two_weights(a, b, lam):
    columns = np.array([[1, 1, 0], [0, 1, 1]])
    return [(columns @ columns.T + lam * np.eye(2))[0], ridge(columns, [a, b, -a], lam)[0]]


def half_plane(p, q, k):
    def solve(b):
        x1, x2, lam = np.linalg.solve([[1, 0, -1], [0, 1, -2], [1, 2, 0]], [p, q, b])
        return (lam, x2) if p + 2 * q < b else (0, q)

    return [*solve(p + 2 * q + 5 * k), solve(p + 2 * q - 5 * k)[0]]


def proximal_step(a, b, gamma):
    return [lasso(2 * np.eye(2), 2 * np.array([1 + (a - 1) / 4, 1 + (b - 2) / 2]), gamma)]


def optimality(w, gamma, b):
    t = [w + gamma + b, w - b]
    assert lasso([[1, 1], [0, 1]], t, gamma) == pytest.approx([w, 0])
    return [t[1] - w, gamma]


# For each question, the answers of its numeric parts, from the drawn numbers.
FROM_NUMBERS = {
    "validation.held_out": lambda a, gap, c: [error([a, a + 2 * gap], [c, c + 2])],
    "validation.folds": lambda k, n, settings: [[settings * k, sum(map(len, np.array_split(range(n), k)[1:]))]],
    "validation.leave_one_out": lambda a, b, c: [(error([b, c], a) + error([a, c], b) + error([a, b], c)) / 3],
    "validation.shortcut": shortcut,
    "validation.bump": lambda a, b, s, other: [(np.hypot(a, b) / s) ** 2 / 2],
    "validation.two_folds": two_folds,
    "validation.brackets": brackets,
    "ridge.one_weight": lambda a, b, lam: [ridge([[1, 2]], [a, b], lam)],
    "ridge.free_bias": lambda a, b, lam: [np.linalg.lstsq([[1, -1], [1, 1], [0, lam**0.5]], [a, b, 0])[0]],
    "ridge.shrinkage": lambda d, lam: [ridge([[d]], [1], lam) * d],
    "ridge.lq_penalty": lambda a, b, lam: [lam * (a + b) / 2],
    "ridge.two_weights": two_weights,
    "kkt.equality": lambda a, c: [np.linalg.solve([[2, 0, -a], [0, 2, 1], [a, -1, 0]], [0, 0, c])[:2]],
    "kkt.kkt_point": lambda t, radius: [[min(t, radius), root(lambda lam: t / (1 + lam) - radius)]],
    "kkt.budget": lambda w, lam: [root(lambda x: x - w * (1 + lam) + lam * x) ** 2],
    "kkt.price": lambda best, lam: [best + lam * root(lambda x: x - 1 + 0.1) - lam],  # f is linear, and g = x - 1
    "kkt.half_plane": half_plane,
    "lasso.threshold": lambda a, b, gamma: [lasso(np.eye(2), [-a, b], gamma)],
    "lasso.one_weight": lambda a, b, gamma: [lasso([[2, 1]], [a, b], gamma)],
    "lasso.first_knot": lambda a, b: [np.linalg.norm(np.diag([1, 2]) @ [a, -b], np.inf)],
    "lasso.coordinate": lambda a, b, gamma: [lasso([[1, 1]], [a - 2, b], gamma)],
    "lasso.proximal_step": proximal_step,
    "lasso.optimality": optimality,
    "validation.baseline_slip": lambda d, k, slip: [error([30], [30 + d] * 5 + [30] * (k - 5))],
    "ridge.decay_slip": lambda lam, alpha, slip: [1 - alpha * np.polyval(np.polyder([2 + lam / 2, -16, 32]), 1)],
    "kkt.conditions_slip": lambda c, b, slip: [np.linalg.solve([[1, 1], [1, 0]], [c, b])[1]],
    "lasso.check_slip": lambda gamma, slip: [-root(lambda size: lasso([[1]], [-size], gamma)[0] + 3)],
}


class Sheet:
    """Axes that keep only the lines drawn on them."""

    def __init__(self, figure):
        self.lines = []
        figure.draw(self)

    def plot(self, x, y, *style, **options):
        self.lines.append(np.array([x, y], dtype=float))

    def __getattr__(self, name):
        return lambda *args, **options: None


def read_errors(training, validation, **drawn):
    best = validation[1].argmin()
    return [[validation[0, best], validation[1, best] - training[1, best]]]


def read_ridge_path(curve, dots, **drawn):
    assert np.interp(dots[0], *curve) == pytest.approx(dots[1])
    return [1 / np.polyfit(curve[0], 1 / curve[1], 1)[0]]


def read_price(curve, tangent, dots, at, **drawn):
    return [-np.polyval(np.polyder(np.polyfit(*curve, 2)), at)]


def read_lasso_path(*paths, gamma, **drawn):
    return [[min(x[y == 0][0] for x, y in paths), sum(abs(np.interp(gamma, *path)) for path in paths)]]


FROM_FIGURE = {
    "validation.error_curves": read_errors,
    "ridge.path_figure": read_ridge_path,
    "kkt.price_figure": read_price,
    "lasso.path_figure": read_lasso_path,
}


def drawn_by_seeds(drill):
    """Return the book's variants and the first quiz variant of each of 100 seeds, with their numbers."""
    numbers = {}

    @cache
    @wraps(drill.ask)
    def ask(**drawn):
        question = drill.ask(**drawn)
        numbers[question.wording] = question, drawn
        return question

    spy = replace(drill, ask=ask)
    asked = [*spy, *(next(spy.reserved(str(seed))) for seed in range(100))]
    return [numbers[wording] for wording in {question.wording for question in asked}]


def sums(question):
    return [part for part in parts_of(question) if isinstance(part, Sum)]


@pytest.mark.parametrize(
    "name", [name for name, drill in BANK.items() if sums(next(iter(drill or drill.reserved(""))))]
)
def test_each_answer_agrees_with_an_independent_one_and_no_mistake_does(name):
    for question, drawn in drawn_by_seeds(BANK[name]):
        if question.figure:
            expected = FROM_FIGURE[name](*Sheet(question.figure).lines, **drawn)
        else:
            expected = FROM_NUMBERS[name](**drawn)
        for part, right in zip(sums(question), expected, strict=True):
            assert np.ravel(part.answer) == pytest.approx(np.ravel(right), abs=1e-5), drawn
            assert all(abs(np.ravel(wrong) - right).max() > 2 * TOLERANCE for wrong in part.mistakes.values()), drawn


@pytest.mark.parametrize("name", [name for name, drill in BANK.items() if drill.ranges])
def test_three_dozen_variants_are_kept_from_the_book(name):
    assert len(list(itertools.islice(BANK[name].reserved("seed"), 36))) == 36


def baseline_works(run, d, k):
    n = 4 * k
    t = np.arange(n) ** 2.0
    held = np.random.default_rng(0).permutation(n)[:k]
    return np.isclose(run(t=t, rng=np.random.default_rng(0))["error"], error(np.delete(t, held), t[held]), rtol=1e-12)


def decay_works(run, lam, alpha):
    Phi, t, w = np.array([[1, 2], [0, 3]]), np.array([4, -1]), np.array([1.0, 2.0])
    slope = optimize.approx_fprime(w, lambda v: (np.sum((t - Phi @ v) ** 2) + lam * v @ v) / 2)
    return np.allclose(run(Phi=Phi, t=t, w=w)["w"], w - alpha * slope, atol=1e-5)


def conditions_work(run, c, b):
    tried = [(x, lam, run(x=x, lam=lam)) for x, lam in itertools.product((b - 1, b, c), (-1, 0, c - b))]
    return all(
        [found[name] for name in ("stationary", "feasible", "right_sign", "slackness")]
        == [x - c == -lam, b - x >= 0, lam >= 0, lam * (b - x) == 0]
        for x, lam, found in tried
    )


def check_works(run, gamma):
    t = np.array([-gamma - 2, 1])
    tried = [run(Phi=np.eye(2), t=t, w=w) for w in (lasso(np.eye(2), t, gamma), np.zeros(2), np.array([-3, 0]))]
    return [found["on_ok"] and found["off_ok"] for found in tried] == [True, False, False]


@pytest.mark.parametrize(
    ("name", "works"),
    [
        ("validation.baseline_slip", baseline_works),
        ("ridge.decay_slip", decay_works),
        ("kkt.conditions_slip", conditions_work),
        ("lasso.check_slip", check_works),
    ],
)
def test_code_with_a_slip_fails_until_the_line_in_the_key_is_mended(name, works):
    def runner(lines):
        code = compile("\n".join(lines), name, "exec")

        def run(**names):
            exec(code, {"np": np}, names)
            return names

        return run

    for question, drawn in drawn_by_seeds(BANK[name]):
        numbers = {key: value for key, value in drawn.items() if key != "slip"}
        lines = question.code.splitlines()
        assert not works(runner(lines), **numbers)
        at = int(question.parts[0].answer.removeprefix("Line ")) - 1
        lines[at] = BANK[name].ask(**numbers, slip=(drawn["slip"] + 1) % len(lines)).code.splitlines()[at]
        assert works(runner(lines), **numbers)
