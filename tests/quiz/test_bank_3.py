"""The questions on robust regression, MAP and the case study, against computations that do not use the library."""

import dataclasses
import functools
import itertools
import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, stats

from lecture_book.drills import bank_of
from lecture_book.drills.questions import TOLERANCE, Sum, parts_of

CHAPTERS = ["robust", "map", "case_study"]
BANK = {drill.id: drill for chapter in CHAPTERS for drill in bank_of(chapter)}
FRESH = [name for name, drill in BANK.items() if drill.ranges]
GRID = np.arange(-500, 801) / 20  # holds every corner of the errors and objectives below


def least(error):
    return GRID[np.argmin(error)]


def sizes(t):
    return np.abs(np.array(t)[:, None] - GRID)


def thinnest_band(x, t):
    """Solve for the line whose three residuals are equal in size and alternate in sign."""
    return abs(np.linalg.solve(np.column_stack([np.ones(3), x, [1, -1, 1]]), t)[2])


def vertex(parabola):
    left, middle, right = parabola(np.array([-1, 0, 1]))
    return (left - right) / (2 * (left - 2 * middle + right))


def gaussian(u, variance):
    """Return SciPy's negative log density, without its constant."""
    at_zero, *rest = stats.norm.logpdf(np.append(0, u), scale=variance**0.5)
    return (at_zero - np.array(rest)).reshape(np.shape(u))


def laplace(u, scale):
    return -np.log(2 * scale * stats.laplace.pdf(u, scale=scale))


def program_size(n, d):
    Phi = np.ones((n, 1 + d))
    absolute, minimax = (np.block([[Phi, bound], [-Phi, bound]]) for bound in (np.eye(n), np.ones((n, 1))))
    return [absolute.shape[1], minimax.shape[1], len(minimax)]


def read_errors(a, b, c, bias, order):
    largest = sizes([a, -b, c, 0]).max(axis=0)
    return [np.linalg.norm([a, -b, c, 0], 1), least(largest), largest.min()]


def predictive_variance(x, lam, variance):
    joint = variance / lam * np.outer([1, 2, x], [1, 2, x]) + variance * np.eye(3)
    return [1 / np.linalg.inv(joint)[2, 2]]


def student_pull(nu, near, far):
    before, after = stats.t.logpdf(np.add.outer([-1e-5, 1e-5], [near, far]), nu)
    return (before - after) / 2e-5


def backtest(start, a, b, c):
    t = list(itertools.accumulate([start, a, b, c]))
    errors = [t[year] - np.polyval(np.polyfit([0, 1], t[year - 2 : year], 1), 2) for year in (2, 3)]
    line = np.polyfit([0, 1, 2], t[:3], 1)
    return [np.mean(np.square(errors)), line[0], np.polyval(line, 3)]


def amplitude(a, b):
    angle = np.linspace(0, 2 * np.pi, 10_000)
    return [np.ptp(a * np.sin(angle) - b * np.cos(angle)) ** 2]


def variance_of_mean(variance, correlations):
    places = range(len(correlations))
    return [variance * np.mean([correlations[abs(m - n)] for m in places for n in places])]


EXPECTED = {
    "robust.centres": lambda a, b, c: [least(sizes([a, b, c]).sum(axis=0)), least(sizes([a, b, c]).max(axis=0))],
    "robust.slope": lambda a, b, c: [least(abs(a - GRID) + abs(b - GRID) + abs(c - 4 * GRID))],
    "robust.band": lambda a, b, c: [thinnest_band([-1, 0, 1], [a, b, c])],
    "robust.certificate": lambda a, b, c: [sizes([a, b, c]).sum(axis=0).min()],  # the bound is tight
    "robust.program_size": program_size,
    "robust.read_errors": read_errors,
    "robust.program_slip": lambda a, b: [sizes([-a, -b]).max(axis=0)[allowed].min() for allowed in (GRID >= 0, ...)],
    "map.bayes": lambda prior, a, b: [float(1 / (1 + Fraction(10 - prior, prior) * Fraction(b, a)))],
    "map.strength": lambda sigma, tau: [gaussian(1, tau**2) / gaussian(1, sigma**2)],
    "map.objective": lambda t, w, variance: [gaussian(t - w, variance) + laplace(w, 1)],
    "map.estimate": lambda t, sigma, b: [least(gaussian(t - GRID, sigma**2) + laplace(GRID, b))],
    "map.predictive_variance": predictive_variance,
    "map.student_pull": student_pull,
    "map.two_priors": lambda a, b, first, second: [
        vertex(lambda w: gaussian(a - 2 * w, 1) + gaussian(w, 1 / first)),
        vertex(lambda w: gaussian(b - w, 1) + gaussian(w, 1 / second)),
    ],
    "map.laplace_terms": lambda a, b, w, variance: [laplace([a - w, b - w], 2).sum(), gaussian(w, variance)],
    "map.read_prior": lambda run, rise, sigma: [
        optimize.brentq(lambda b: run / b - rise, 0.1, 10),
        rise / run / (2 * gaussian(1, sigma**2)),
    ],
    "map.grid_slip": lambda mean, sigma, b, slip: [
        vertex(lambda w: gaussian(mean - 2 - w, sigma**2) + gaussian(mean + 2 - w, sigma**2) + w / b)  # w is positive
    ],
    "case_study.forecast": lambda level, rise, ahead: [
        np.polyval(np.polyfit([0, 2], [level, level + rise], 1), 2 + ahead)
    ],
    "case_study.columns": lambda p, k: [len([*range(p + 1), *itertools.product(range(k), ["sin", "cos"])])],
    "case_study.backtest_slip": lambda origin, span, slip: [np.searchsorted(np.arange(1960, 2000, 0.25), origin)],
    "case_study.amplitude": amplitude,
    "case_study.correlated": lambda variance, tenths: variance_of_mean(variance, [1, tenths / 10]),
    "case_study.backtest": backtest,
    "case_study.read_correlation": lambda first, second, variance: variance_of_mean(
        variance, [1, first / 10, second / 10]
    ),
}


@functools.cache
def drawn(name):
    """Return the book's variants and those that 100 seeds give a quiz, each with the numbers drawn for it."""
    numbers = {}

    @functools.cache
    @functools.wraps(BANK[name].ask)
    def recorded(**draw):
        question = BANK[name].ask(**draw)
        numbers[question.wording] = draw
        return question

    drill = dataclasses.replace(BANK[name], ask=recorded)
    questions = [*drill, *(next(drill.reserved(str(seed))) for seed in range(100))]
    return list({question.wording: (question, numbers[question.wording]) for question in questions}.values())


@pytest.mark.parametrize("name", FRESH)
def test_every_number_agrees_with_an_independent_computation_and_no_mistake_does(name):
    assert len(drawn(name)) >= len(BANK[name]) + 24
    for question, draw in drawn(name):
        sums = [part for part in parts_of(question) if isinstance(part, Sum)]
        expected = EXPECTED[name](**draw) if sums else []
        answers = [number for part in sums for number in np.ravel(part.answer)]
        assert answers == pytest.approx([float(number) for number in expected], abs=2e-4), draw
        for part in sums:
            for wrong in part.mistakes.values():
                assert np.abs(np.ravel(wrong) - np.ravel(part.answer)).max() > 2 * TOLERANCE


def test_the_numbers_that_derivations_reach_are_right():
    for question, draw in drawn("robust.no_thinner_band"):
        stated = float(re.search(r"at least \$([\d.]+)", question.prompt)[1])
        assert stated == pytest.approx(thinnest_band([0, 1, 2], list(draw.values())))
    for question, draw in drawn("map.derive_slope"):
        stated = Fraction(re.search(r"w = (\d+/\d+)", question.rubric[-1])[1])
        covariance = 2 * np.outer([1, 2], [1, 2]) + draw["noise"] * np.eye(2)
        assert float(stated) == pytest.approx([2, 4] @ np.linalg.solve(covariance, [draw["a"], draw["b"]]))
    for question, draw in drawn("case_study.free_phase"):
        stated = int(re.search(r"sqrt\{(\d+)", question.rubric[-1])[1])
        assert 4 * stated == pytest.approx(amplitude(draw["a"], draw["b"])[0], abs=1e-3)


def test_the_slipped_program_finds_the_stated_errors_before_and_after_it_is_mended():
    for question in BANK["robust.program_slip"]:
        for bounds, part in zip([(0, None), (None, None)], question.parts[1:], strict=True):
            names = {"linprog": functools.partial(optimize.linprog, bounds=bounds)}
            exec(question.code, names)
            assert names["h"] == pytest.approx(part.answer)


def test_only_the_named_line_of_the_grid_search_is_wrong():
    for question, draw in drawn("map.grid_slip")[:30]:
        names = {"np": np}
        exec(question.code, names)
        right = [
            np.allclose(names["loss"], gaussian(names["r"], draw["sigma"] ** 2).sum(axis=1)),
            np.allclose(names["penalty"], laplace(names["grid"], draw["b"])),
            names["w"] == names["grid"][np.argmin(names["loss"] + names["penalty"])],
        ]
        assert [f"Line {n}" for n, holds in enumerate(right, 3) if not holds] == [question.parts[0].answer]


def test_only_the_named_line_of_the_backtest_is_wrong():
    x = np.arange(160) / 4 + 1960
    for question, draw in drawn("case_study.backtest_slip"):
        names = {"np": np, "t": x, "Phi": np.ones((len(x), 1)), "least_squares": lambda Phi, t: [t.mean()]}
        exec(question.code, names)
        right = [
            list(x[names["past"]]) == list(np.arange(1960, draw["origin"], 0.25)),
            list(x[names["ahead"]] - draw["origin"]) == list(np.arange(0, draw["span"], 0.25)),
            np.all(names["forecast"] == x[names["past"]].mean()),
        ]
        assert [f"Line {n}" for n, holds in enumerate(right, 2) if not holds] == [question.parts[0].answer]


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_chapter_has_eight_questions_with_fresh_numbers(chapter):
    assert sum(BANK[name].chapter == chapter for name in FRESH) >= 8


@pytest.mark.parametrize("assignment", ["a4_robust", "a5_map"])
def test_three_fresh_questions_are_easy_after_an_assignment(assignment):
    assert sum(assignment in BANK[name].easy_after for name in FRESH) >= 3
