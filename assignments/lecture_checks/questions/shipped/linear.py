"""The cases that every question about a linear model with a bias shares. Each exposes one slip that the others hide."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lecture_checks.questions.kit import Call, Case, Generator, Mistake, example
from lecture_lib import with_bias

LOST_BIAS = "bias missing in predict"
BARE_PRODUCT = r"^(?!.*(\+|\[[^\]]*:))"  # a line that neither adds a bias nor slices the weights
WHOLE_LSTSQ = Mistake(
    "all of lstsq's result used",
    "`lstsq` returns four things, and predict met a ragged sequence. Which of the four are the weights?",
    raises=r"shape was \(4,\) \+ inhomogeneous",
    in_predict=True,
    uses="lstsq",
)
UNUSED = "predict returns the features themselves. Where do the weights come in?"
STAR = "* for @", "Each column is multiplied by its weight, and they are not added up. Which operator does both?"


@dataclass
class LinearProblem:
    """A data set, the rows to predict, and the slips to look for."""

    title: str
    X: np.ndarray
    y: np.ndarray
    rows: np.ndarray
    w: np.ndarray  # the reference's weights
    call: Call
    mistakes: list[Mistake]
    settings: list[float]

    def predictions(self, w: np.ndarray) -> np.ndarray:
        return with_bias(self.rows) @ w


def mismatch(columns: int, weights: int | str) -> str:
    """Return the pattern of NumPy's complaint, from `@` or `dot`, when so many columns meet so many weights."""
    return rf"size {weights} is different from {columns}\)| {columns} \(dim \d\) != {weights} "


def prediction_slips(rows: np.ndarray, w: np.ndarray) -> list[Mistake]:
    """Return the mistakes in which predict misuses the right weights."""
    bias, rest, Z = w[0], rows @ w[1:], with_bias(rows)
    lost = "The slopes are right, but the predictions have no bias. Do you treat new rows as you did the training rows?"
    sign = "The weights have the right sizes, but {} the wrong sign. Do the fit and predict agree on each sign?"
    order = "These are the right weights on the wrong columns. Is the bias at the same end in the fit and in predict?"
    return [
        Mistake(LOST_BIAS, lost, gives=rest),
        Mistake(*STAR, gives=Z * w),
        Mistake("sign of the bias", sign.format("the bias has"), gives=rest - bias),
        Mistake("sign of the slopes", sign.format("the slopes have"), gives=bias - rest),
        *(Mistake("weights out of order", order, gives=Z @ moved) for moved in (np.roll(w, 1), np.roll(w, -1))),
        Mistake(
            "a slope used as the bias",
            "The slopes are right, and the first is added in place of the bias. Which entry is the bias?",
            gives=w[1] + rest,
        ),
    ]


def fitting_slips(X: np.ndarray, y: np.ndarray, rows: np.ndarray, fit: Callable[..., np.ndarray]) -> list[Mistake]:
    """Return the mistakes in which the right method, ``fit(Phi, y)``, gets the wrong columns."""
    d = X.shape[1]
    mistakes = [
        WHOLE_LSTSQ,
        Mistake(
            "bias missing",
            "That is the best fit through the origin. Is there a column of ones, whose weight can differ from 0?",
            gives=rows @ fit(X, y),
        ),
        Mistake(
            LOST_BIAS,
            "predict has one more weight than its rows have columns. Do new rows get the column of ones too?",
            raises=mismatch(d, d + 1),
            at=BARE_PRODUCT,
            in_predict=True,
        ),
        Mistake(
            "one weight too many in predict",
            "The product in predict has one more weight than the rows have columns. Which weights should it have?",
            raises=mismatch(d, d + 1),
            in_predict=True,
        ),
        Mistake("weights unused", UNUSED, gives=with_bias(rows)),
        Mistake("weights unused", UNUSED, gives=with_bias(rows)[:, np.r_[1 : d + 1, 0]]),
        Mistake(
            "only the targets centred",
            "The mean of y is the bias only if every column of X has mean zero, and here they do not.",
            gives=y.mean() + rows @ fit(X, y - y.mean()),
        ),
        Mistake(
            "new rows not centred",
            "The slopes fit centred data, and the bias is the mean of y. Does predict subtract the training means?",
            gives=y.mean() + rows @ fit(X - X.mean(axis=0), y - y.mean()),
        ),
        Mistake(
            "all predictions zero", "Every prediction is 0. Print the weights: are they?", gives=np.zeros(len(rows))
        ),
    ]
    if d > 1:
        first = with_bias(rows[:, :1]) @ fit(with_bias(X[:, :1]), y)
        hint = "That is the fit to the first feature alone. `X` is (n, d), and d need not be 1."
        mistakes.append(Mistake("works for one feature only", hint, gives=first))
    return mistakes


def linear_cases(
    rng: Generator,
    solve: Callable[..., np.ndarray],
    make_case: Callable[[LinearProblem], Case],
    notebook_rows: int,
    settings: Callable[[], list[float]] = list,
    outliers: bool = False,
) -> list[Case]:
    """Return the shared cases. ``solve(Phi, y, *settings())`` is the reference, and ``make_case`` adds the rule."""

    def sample(n: int, w: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        X = rng.uniform(-2, 3, (n, len(w) - 1))
        if X.shape[1] > 1:  # with a narrow feature far from 0, a stray cost on any weight moves the fit on every seed
            X[:, -1] = X[:, -1] / 10 - 1
        y = with_bias(X) @ w + rng.normal(0, 0.5, n)
        if outliers:
            count = n // 6
            spoilt = rng.choice(n, count, replace=False)
            directions = np.where(np.arange(count) % 3, 1, -1)  # two up for each one down
            y[spoilt] += rng.uniform(1, 5, count) * directions
        return X, y

    def case(title: str, X: np.ndarray, y: np.ndarray, others: np.ndarray, second: bool = False) -> Case:
        d, extra = X.shape[1], settings()
        rows = np.vstack([np.zeros(d), np.eye(d), others])
        w = solve(with_bias(X), y, *extra)
        call = Call([X, y, *extra], predict=rows)
        if second:
            call.meanwhile = [*sample(len(X), -w), *extra]
        mistakes = fitting_slips(X, y, rows, lambda Phi, t: solve(Phi, t, *extra)) + prediction_slips(rows, w)
        return make_case(LinearProblem(title, X, y, rows, w, call, mistakes, extra))

    def drawn(title: str, n: int, predicted: int, signs: list[int], second: bool = False) -> Case:
        d = len(signs) - 1
        X, y = sample(n, signs * rng.uniform(4, 7, d + 1))
        return case(title, X, y, rng.uniform(-2, 3, (predicted - d - 1, d)), second)

    n = 2 * int(rng.integers(15, 22)) + 1  # odd, so that no median is tied
    tiny = np.array([[0.0, 1], [1, 0], [2, 2], [3, 1], [5, 4]]), np.array([-2.0, -3, -7, -6, -16])
    return [
        drawn(f"{notebook_rows} fresh rows, as many as in the notebook", notebook_rows, notebook_rows, [1, 1]),
        drawn(f"{n} rows, one feature, rising", n, 11, [1, 1]),
        drawn(f"{n + 6} rows, one feature, falling", n + 6, 13, [-1, -1]),
        drawn(f"{n + 12} rows, three features", n + 12, 17, [-1, -1, 1, -1]),
        drawn("a model that is used after a second one is fitted", n, 9, [1, -1], second=True),
        example(case("5 rows, one feature", tiny[0][:, :1], tiny[1], np.array([[4.0]]))),
        example(case("5 rows, two features", *tiny, np.array([[4.0, 2]]))),
    ]
