"""Assignment 2: a bias, polynomials, and a basis of the student's own."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from lecture_checks.questions.kit import (
    ABOVE_LIMIT,
    INTERPOLATES,
    PREDICTED,
    SMOOTHS,
    Call,
    Case,
    Generator,
    Mistake,
    example,
    expect,
    predictions_of,
    question,
    smoothers,
)
from lecture_lib import least_squares, reference

from .linear import STAR, UNUSED, WHOLE_LSTSQ, LinearProblem, linear_cases, mismatch

# The data: a cubic, a wave and noise. `lecture release` carries a change here into the data files and the master.
CUBIC = np.array([0.32, -1.3, -0.5, 200])  # the highest power comes first
FREQUENCY = 5
AMPLITUDE = 20
NOISE = 7  # its standard deviation
DATA_SEED = 3
PERIODIC_ROWS = 2000  # in the cases of 2.3

# What follows from those.
LIMIT = float(f"{1.22 * NOISE**2:.2g}")  # of the error in 2.3
LIMIT_ON_FEW_ROWS = LIMIT * 10 / 3
STATED_LIMIT = f"{LIMIT:g}"
POLYNOMIALS_ERROR = f"{float(f'{AMPLITUDE**2 / 2 + NOISE**2:.2g}'):g}"
PERIOD = f"{2 * np.pi / FREQUENCY:.3g}"
PEAKS = round(20 * FREQUENCY / (2 * np.pi))

SEE = "Linear models and bases"
FRACTIONS_SHOW_BELOW = 1e4  # beside larger entries, dropped fractions are within a hint's tolerance
OFF_BY_ONE = "degree off by one", "A polynomial of degree p has p + 1 coefficients. Where does your range stop?"
DEGREE_ZERO = "degree 0 mishandled", "It is right for degree 2, and not for 0. Does your code assume a column with x?"
CURVE_STEP = 10  # every tenth row is enough to tell which part of a curve is missed


def curve_at(x: np.ndarray, cubic: np.ndarray) -> np.ndarray:
    return np.polyval(cubic, x) + AMPLITUDE * np.sin(FREQUENCY * x)


def data_files() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    rng = np.random.default_rng(DATA_SEED)
    x = rng.uniform(-10, 10, (2, 200))
    x[0].sort()
    y = curve_at(x, CUBIC) + rng.normal(0, NOISE, x.shape)
    return {"train.csv": (x[0], y[0]), "test.csv": (x[1], y[1])}


def not_expanded(rows: np.ndarray) -> Mistake:
    return Mistake(
        "basis missing in predict",
        "predict multiplies the weights by something as long as the new x. Is x first turned into the same features"
        " as in the fit, with a row for each value?",
        raises=mismatch(len(rows), r"\d+"),
        at=r"^(?!.*(\.T\b|transpose))",
        in_predict=True,
    )


@question(see=SEE)
def leastSquaresBias(rng: Generator) -> list[Case]:
    def case(problem: LinearProblem) -> Case:
        right = reference.leastSquaresBias(problem.X, problem.y).predict(problem.rows)
        return expect(problem.title, problem.call, right, mistakes=problem.mistakes)

    return linear_cases(rng, least_squares, case, notebook_rows=200)


def basis_slips(x: np.ndarray, deg: int) -> list[Mistake]:
    Z, more = reference.polyBasis(x, deg), reference.polyBasis(x, deg + 1)
    column, powers = x[:, None].astype(float), np.arange(deg + 1)
    mistakes = [
        *(Mistake(*OFF_BY_ONE, gives=wrong) for wrong in (more, Z[:, :-1])),
        Mistake("powers off by one", "Your columns start at x¹. Which power belongs in column 0?", gives=more[:, 1:]),
        Mistake("powers in the wrong order", "Column j should hold x to the power j.", gives=Z[:, ::-1]),
        Mistake("rows and columns swapped", "There is one row for each value of x.", gives=Z.T),
        Mistake("bias missing", "The first column is x to the power 0.", gives=Z[:, 1:]),
        Mistake("* for **", "Column j holds x times j. Which operator gives a power?", gives=column * powers),
        Mistake("only ones", "Every entry is 1. Where do the powers of x enter?", gives=np.ones(Z.shape)),
        Mistake("x shifted", "These are the powers of x + 1.", gives=(column + 1) ** powers),
    ]
    if np.abs(Z).max() < FRACTIONS_SHOW_BELOW:
        hint = "Your entries are the right ones without their fractions. Is your array one of integers?"
        mistakes.append(Mistake("fractions dropped", hint, gives=np.trunc(Z)))
    return mistakes


@question(see=SEE)
def polyBasis(rng: Generator) -> list[Case]:
    def bare(x: np.ndarray, deg: int, title: str = "") -> Case:
        Z = reference.polyBasis(x, deg)
        call = Call([x, deg], idle=[] if deg else [0])
        return Case(title, call, "close", {"accepted": [Z], "tolerance": 1e-9 * np.abs(Z) + 1e-12})

    def case(title: str, x: np.ndarray, deg: int, *suspects: Mistake) -> Case:
        slips = basis_slips(x, deg) if deg else []
        return replace(bare(x, deg, title), mistakes=[*slips, *suspects])

    n = int(rng.integers(11, 40))
    x, years, few = rng.uniform(-10, 10, 200), rng.integers(1900, 2030, n), np.array([2.0, -1, 0.5, 3])
    one_size = Mistake(
        "tied to a number of rows",
        "It works on 200 values, and breaks on one fewer. Which size or array in your code does not follow x?",
        passes=bare(x, 1),
        breaks=bare(x[:-1], 1),
    )
    overflow = Mistake(
        "integer overflow",
        "It is right when the same years are floats. Powers of large integers overflow silently: when do you convert?",
        passes=bare(years.astype(float), 7),
        fails=bare(years, 7),
    )
    constant = Mistake(*DEGREE_ZERO, passes=bare(few, 2), fails=bare(few, 0))
    return [
        case("200 values, degree 3", x, 3),
        case(f"{n} values, degree 8", rng.uniform(-3, 3, n), 8, one_size),
        case("degree 1", rng.uniform(-3, 3, n + 1), 1),
        case("degree 0", rng.uniform(-3, 3, rng.integers(201, 2000)), 0, constant),
        case("years as integers, degree 7", years, 7, overflow),
        example(bare(few, 2, "4 values, degree 2")),
        example(bare(few, 0, "4 values, degree 0")),
        example(bare(np.array([1999, 2024]), 7, "2 years as integers, degree 7")),
    ]


def wavy_cubic(rng: Generator, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the notebook's data with another cubic: x, the curve and y. The noise has its exact size on every seed."""
    x = (np.arange(n) + rng.uniform(size=(2, n))) / n * 20 - 10
    x[1] = x[1].clip(x[0, 0], x[0, -1])  # nobody is asked to extrapolate
    noise = rng.normal(size=x.shape)
    curve = curve_at(x, CUBIC * rng.uniform(0.6, 1.4, 4))
    return x, curve, curve + NOISE * noise / noise.std(axis=1, keepdims=True)


def polynomial_slips(x: np.ndarray, y: np.ndarray, deg: int, rows: np.ndarray) -> list[Mistake]:
    model = reference.leastSquaresBasis(x, y, deg)
    Z, new = reference.polyBasis(x, deg), reference.polyBasis(rows, deg)
    order = "Fitting and predicting must take the powers in the same order."
    constant = "The polynomial needs its constant term."
    sines = "That is the fit with a sine among its features. This question wants powers of x alone."
    with_sine = np.c_[new, np.sin(FREQUENCY * rows)] @ least_squares(np.c_[Z, np.sin(FREQUENCY * x)], y)
    return [
        *(Mistake(*OFF_BY_ONE, gives=reference.leastSquaresBasis(x, y, p).predict(rows)) for p in (deg - 1, deg + 1)),
        Mistake("powers in the wrong order", order, gives=new @ model.w[::-1]),
        Mistake("bias missing", constant, gives=new[:, 1:] @ least_squares(Z[:, 1:], y)),
        Mistake("bias missing in predict", constant, gives=new[:, 1:] @ model.w[1:]),
        Mistake(*STAR, gives=new * model.w),
        Mistake("weights unused", UNUSED, gives=new),
        Mistake("sine terms left in", sines, gives=with_sine),
        Mistake("predicts the training rows", "Does predict use its own argument?", gives=model.predict(x)),
        Mistake(
            "two different bases",
            "In predict, the numbers of columns and of weights differ by one. Does it build the same basis as the fit?",
            raises="|".join(mismatch(deg + a, deg + b) for a, b in [(0, 1), (1, 0), (1, 2), (2, 1)]),
            in_predict=True,
        ),
    ]


@question(see=SEE)
def leastSquaresBasis(rng: Generator) -> list[Case]:
    raised = [
        WHOLE_LSTSQ,
        Mistake(
            "predict wants the degree again",
            "predict takes only the new x. Have the model remember its degree.",
            raises=r"TypeError: (?!polyBasis).*missing 1 required positional argument: '(deg\w*|p)'",
            in_predict=True,
        ),
        Mistake(
            "singular matrix",
            "Your matrix is singular, and leastSquaresBias adds a column of ones. Does the basis already have one?",
            raises="Singular",
            uses="leastSquaresBias",
        ),
    ]

    def sample(n: int, predicted: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        x = np.linspace(-10, 10, n) + rng.uniform(-0.1, 0.1, n)
        y = np.polynomial.chebyshev.chebval(x / 10, rng.choice([-1, 1], 12) * rng.uniform(30, 60, 12))
        return x, y + rng.normal(0, 7, n), rng.uniform(-10, 10, predicted)

    def bare(x: np.ndarray, y: np.ndarray, rows: np.ndarray, deg: int, title: str = "") -> Case:
        call = Call([x, y, deg], predict=rows, idle=[] if deg else [0, PREDICTED])
        return expect(title, call, reference.leastSquaresBasis(x, y, deg).predict(rows), tolerance=1e-4)

    def case(title: str, data: tuple[np.ndarray, ...], deg: int, *suspects: Mistake, second: bool = False) -> Case:
        x, y, rows = data
        made = bare(x, y, rows, deg, title)
        slips = polynomial_slips(x, y, deg, rows) if deg else []
        made.mistakes = [*slips, *raised, not_expanded(rows), *suspects]
        if second:
            made.call.meanwhile = [x, -y, deg + 1]
        return made

    n = int(rng.integers(50, 80))
    few = np.array([-1.0, 0, 1, 2, 4]), np.array([3.0, 1, 2, 6, 20]), np.array([0.5, 3])
    constant = Mistake(*DEGREE_ZERO, passes=bare(*few, 2), fails=bare(*few, 0))
    x, y, rows = sample(125, 21)
    collapse = Mistake(
        "precision lost, as when pinv(ZᵀZ) collapses",
        "It is right when x is ten times smaller. ZᵀZ has the square of Z's condition number, and `pinv` or `lstsq`"
        " throws away directions that look small. Which matrix do you give it, and with what cut-off?",
        passes=bare(x / 10, y, rows / 10, 10),
        fails=bare(x, y, rows, 10),
        uses="pinv|lstsq",
    )
    return [
        case("200 rows, degree 2", sample(200, 200), 2),
        case(f"{n} rows, degree 3", sample(n, 15), 3),
        case("degree 0", sample(n, 12), 0, constant),
        case("degree 10", (x, y, rows), 10, collapse),
        case("a model that is used after a second one is fitted", sample(n, 9), 4, second=True),
        example(bare(*few, 2, "5 rows, degree 2")),
        example(bare(*few, 0, "5 rows, degree 0")),
    ]


WAVE, TREND, DRIFT = "wave not captured", "trend not captured", "period not quite right"
MISSED = {
    WAVE: "Most of what your fit misses is a regular wave. Plot the residuals against x, and compare their period,"
    " phase and size with those of the wave in your model, if it has one.",
    TREND: "Most of what your fit misses is a slow, smooth curve. Common causes are a part of the trend that is missing"
    " from the fit or from predict, and other columns so large that they swamp it.",
    DRIFT: "Your fit misses a wave whose size changes along x. A small error in the period grows towards both ends.",
}


def curve_parts(x: np.ndarray) -> dict[str, np.ndarray]:
    wave = np.c_[np.sin(FREQUENCY * x), np.cos(FREQUENCY * x)]
    drift = np.hstack([wave * x[:, None] ** power for power in range(3)])
    return {WAVE: wave, TREND: reference.polyBasis(x, 3), DRIFT: drift}


def refitted(fit: Callable[..., Any], x: np.ndarray, y: np.ndarray, nudge: np.ndarray) -> dict[str, Any]:
    """Return the fitted values, and the share of a small change in them that is lost when it is fitted again.

    The change is small so that a search finds the same frequency each time.
    """

    def predicted(targets: np.ndarray) -> Any:
        model = fit(x.copy(), targets.copy())
        return None if model is None else predictions_of(model, x.copy())

    result = predicted(y)
    try:
        fitted = np.array(result, dtype=float).reshape(y.shape)
    except (TypeError, ValueError):
        return {"fitted": result, "drift": 0}
    if not abs((y - fitted) @ fitted) > 1e-8 * (y @ y):  # only least squares leaves the residuals so nearly orthogonal
        return {"fitted": fitted, "drift": 0}
    once = np.ravel(predicted(y + nudge)) - fitted
    twice = np.ravel(predicted(y + once)) - fitted
    return {"fitted": fitted, "drift": np.linalg.norm(twice - once) / (np.linalg.norm(once) or 1)}


NO_BASIS = [
    Mistake(
        "a smoother, not a basis",
        "A least-squares fit to its own predictions returns them. An average of nearby rows, or a fit with a heavy"
        " penalty, smooths them further. Choose columns, and solve for their weights.",
        seen=SMOOTHS,
    ),
    Mistake(
        "interpolates",
        "Your curve runs through the rows, noise and all. Choose a few columns, and solve for their weights.",
        seen=INTERPOLATES,
    ),
]


@question(see=SEE, forbid=smoothers(PERIODIC_ROWS))
def leastSquaresPeriodic(rng: Generator) -> list[Case]:
    x, curve, y = wavy_cubic(rng, PERIODIC_ROWS)

    def case(title: str, step: int, what: str, limit: float, *suspects: Mistake) -> Case:
        sample = 0 if what == "training" else 1
        call = Call([x[0, ::step], y[0, ::step]], predict=x[sample])
        key = {"y": y[sample], "limit": limit, "what": what}
        key |= {"curve": curve[sample, ::CURVE_STEP], "parts": curve_parts(x[sample, ::CURVE_STEP])}
        missed = [Mistake(name, hint, seen=name) for name, hint in MISSED.items()]
        return Case(title, call, "error_below", key, [WHOLE_LSTSQ, not_expanded(x[sample]), *missed, *suspects])

    def on_own_rows(step: int) -> Case:
        inputs, targets = x[0, ::step], y[0, ::step]
        key = {"y": targets, "limit": LIMIT, "what": "training"}
        return Case(f"fitted to {len(inputs)} rows", Call([inputs, targets], predict=inputs), "error_below", key)

    fresh = f"fitted to {PERIODIC_ROWS:,} fresh rows"
    overfits = Mistake(
        "overfits",
        "It fits these few rows well, and new rows badly. Could fewer columns do?",
        seen=ABOVE_LIMIT,
        passes=on_own_rows(10),
    )
    training = case(fresh, 1, "training", LIMIT, *NO_BASIS)
    nudge = rng.normal(0, NOISE / 100, PERIODIC_ROWS)
    return [
        replace(training, call=Call([x[0], y[0], nudge], using=refitted), rule="least_squares_below"),
        case(f"{fresh}, and tested on {PERIODIC_ROWS:,} more", 1, "test", LIMIT),
        case(f"fitted to only {len(x[0, ::10])} rows", 10, "test", LIMIT_ON_FEW_ROWS, overfits),
        example(on_own_rows(50)),
    ]
