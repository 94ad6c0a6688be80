"""The questions on vectors, bases, least squares and overfitting, against computations that use no lecture_lib."""

import dataclasses
import functools
import itertools
import re

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.polynomial import Polynomial
from scipy import interpolate, linalg, stats

from lecture_book.drills.chapters import bases, least_squares, overfitting, vectors
from lecture_book.drills.questions import TOLERANCE, Sum, parts_of

DRILLS = {drill.id: drill for chapter in (vectors, bases, least_squares, overfitting) for drill in chapter.DRILLS}
FRESH = [name for name, drill in DRILLS.items() if drill.ranges]


@functools.cache
def drawn(name):
    """Return the question that each of 100 seeds draws first, with the numbers that it was made from."""
    numbers = {}

    @functools.wraps(DRILLS[name].ask)
    def ask(**draw):
        question = DRILLS[name].ask(**draw)
        numbers[question.wording] = draw
        return question

    drill = dataclasses.replace(DRILLS[name], ask=ask)
    questions = [next(drill.reserved(str(seed))) for seed in range(100)]
    return [(question, numbers[question.wording]) for question in questions]


def stated(text):
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def slope(f, x):
    """Return central differences, which are exact for a quadratic."""
    return np.array([(f(x + step) - f(x - step)) / 2 for step in np.eye(len(x))])


def bowl(question, **_):
    *_, a, b, c, d, b1, b2 = stated(question.prompt)
    f = lambda x: (a * x[0] ** 2 + (b + c) * x[0] * x[1] + d * x[1] ** 2) / 2 - b1 * x[0] - b2 * x[1]
    hessian = slope(lambda x: slope(f, x), np.zeros(2))
    lowest = linalg.solve(hessian, -slope(f, np.zeros(2)))
    return [hessian[0, 1], lowest, f(lowest)]


def score(question, **_):
    x, t = np.reshape(stated(question.prompt), (3, 2)).T
    fit = stats.linregress(x, t)
    return [[fit.intercept, fit.slope], sum((t - fit.intercept - fit.slope * x) ** 2), fit.rvalue**2]


def add_bias(question, **_):
    x, t = np.reshape(stated(question.prompt), (2, 2)).T
    return [linalg.lstsq(x[:, None], t)[0], Polynomial.fit(x, t, 1)(4)]


def optimism(_, n, m, variance):
    hat = linalg.orth(np.random.default_rng(0).normal(size=(n, m)))
    hat = hat @ hat.T
    return [[variance * np.sum((np.eye(n) - hat) ** 2) / n, variance * (np.sum(hat**2) + n) / n]]


def decomposition(_, bias, spread, noise):
    tosses = itertools.product([-1, 1], repeat=2)
    return [np.mean([(bias + i * spread**0.5 - j * noise**0.5) ** 2 for i, j in tosses])]


@functools.cache
def shared_axes():
    return Figure().subplots()


def plotted(question):
    """Return the points of each line that the question's figure draws."""
    ax = shared_axes()
    question.figure.draw(ax)
    points = [line.get_xydata() for line in ax.lines]
    for artist in [*ax.lines, *ax.collections]:
        artist.remove()
    return points


def contours(question, **_):
    p, q, *dot = stated(question.figure.alt)
    return [slope(lambda x: (x[0] - p) ** 2 + 3 * (x[1] - q) ** 2, np.array(dot))]


def residual_wave(question, **_):
    x, r = plotted(question)[0].T
    return [2 * np.abs(np.fft.rfft(r[:-1])).argmax() / x[-1]]


def error_curves(question, **_):
    curves = dict(zip(["Curve A", "Curve B"], (points[:, 1] for points in plotted(question))))
    assert np.all(np.diff(curves.pop(question.parts[0].answer)) < 0)
    (test,) = curves.values()
    return [test.argmin() + 1]


def plotted_slope(question, **_):
    x, t = plotted(question)[0].T
    return [linalg.lstsq(x[:, None], t)[0]]


def mended_code(question, **_):
    """Return what the code gives once the key's line is mended as the key says. As shown, it must not give that."""
    lines, where = question.code.splitlines(), question.parts[0]
    result = lines[-1].split(" = ")[0]
    lines[int(where.answer.split()[1]) - 1] = where.working.split("`")[-2]
    shown, mended = {"np": np}, {"np": np}
    exec(question.code, shown)
    exec("\n".join(lines), mended)
    assert not np.allclose(shown[result], mended[result])
    return [np.ravel(mended[result])[: np.size(question.parts[1].answer)]]


def descent_step(_, a, b, tenths):
    return [1 - tenths / 10 * slope(lambda w: ((a - w[0]) ** 2 + (b - 2 * w[1]) ** 2) / 2, np.ones(2))]


INDEPENDENT = {
    "vectors.norms": lambda _, a, b: [[a + b + 2, max(a, b, 2)]],
    "vectors.products": lambda _, a, b, c: [a + 2 * b + 2 + 4 * c, a * a + b * b + 1 + c * c],
    "vectors.gradient": lambda _, a, b, c: [slope(lambda w: a * w[0] ** 2 + b * w[0] * w[1] + w[1] ** 2, [1, c])],
    "vectors.chain_rule": lambda _, a, b: [slope(lambda w: (a * w[0] - w[1] - b) ** 2 / 2, [2, 1])],
    "vectors.contours": contours,
    "vectors.difference_code": mended_code,
    "vectors.minimiser": lambda _, a, b: [(Polynomial([-b, 1]) ** 2 + Polynomial([-a, 2]) ** 2).deriv().roots()],
    "vectors.bowl": bowl,
    "bases.prediction": lambda _, x, a: [Polynomial([a, -1, 2])(x)],
    "bases.shape": lambda _, n, p: [np.polynomial.polynomial.polyvander(np.ones(n), p).shape],
    "bases.add_bias": add_bias,
    "bases.bump": lambda _, gap, s, centre: [-np.diff(stats.norm.logpdf([centre, centre + gap], centre, s))],
    "bases.residual_wave": residual_wave,
    "bases.standardise": lambda _, low, s, x: [stats.zmap([x], [low, low + 2 * s])],
    "bases.standardise_code": mended_code,
    "least_squares.line": lambda _, a, b, c: [np.polyfit([-1, 0, 1], [a, b, c], 1)[::-1]],
    "least_squares.plotted_slope": plotted_slope,
    "least_squares.score": score,
    "least_squares.pseudo_inverse": lambda _, a, b: [linalg.pinv([[a], [b]])],
    "least_squares.shortest": lambda _, a, t: [linalg.pinv([[1, a]]) * t],
    "least_squares.weighted": lambda _, a, b, k: [np.mean([a] + k * [b])],
    "least_squares.descent_step": descent_step,
    "least_squares.descent_code": mended_code,
    "least_squares.step_limit": lambda _, large, tenths: [2 / linalg.norm(np.diag([large, tenths / 10]) ** 2, 2)],
    "overfitting.mean_square": lambda _, a, b: [(a * a + b * b + 1) / 4],
    "overfitting.error_code": mended_code,
    "overfitting.error_curves": error_curves,
    "overfitting.interpolate": lambda _, a, b, c: [interpolate.krogh_interpolate([-1, 0, 1], [a, b, c], 2)],
    "overfitting.optimism": optimism,
    "overfitting.decomposition": decomposition,
}


@pytest.mark.parametrize("name", [name for name in FRESH if any(isinstance(p, Sum) for p in parts_of(DRILLS[name][0]))])
def test_over_100_seeds_the_answers_agree_with_an_independent_computation_and_no_mistake_does(name):
    for question, numbers in {question.wording: (question, numbers) for question, numbers in drawn(name)}.values():
        sums = [part for part in parts_of(question) if isinstance(part, Sum)]
        for part, right in zip(sums, INDEPENDENT[name](question, **numbers), strict=True):
            assert np.ravel(part.answer) == pytest.approx(np.ravel(right), abs=1e-9), question.wording
            for wrong in part.mistakes.values():
                assert np.size(wrong) == np.size(right)
                assert np.abs(np.ravel(wrong) - np.ravel(right)).max() > 2 * TOLERANCE


@pytest.mark.parametrize("name", FRESH)
def test_three_dozen_variants_remain_beyond_the_book(name):
    assert len(list(itertools.islice(DRILLS[name].reserved("seed"), 36))) == 36


@pytest.mark.parametrize("assignment", ["a1_quadratics", "a2_bases"])
def test_three_questions_with_fresh_numbers_are_easy_after_the_assignment(assignment):
    assert sum(assignment in DRILLS[name].easy_after for name in FRESH) >= 3


def test_the_key_gives_the_weights_of_a_shifted_basis_in_lowest_terms():
    working = DRILLS["bases.same_span"].ask(m=6, s=4).working
    assert "$w_0 = v_0 - (3/2)v_1 + (9/4)v_2$, $w_1 = (1/4)v_1 - (3/4)v_2$ and $w_2 = (1/16)v_2$" in working
