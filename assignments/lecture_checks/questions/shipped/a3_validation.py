"""Assignment 3: validation, and radial basis functions."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from lecture_checks.cross_validation import Scheme, SpyCall
from lecture_checks.questions.kit import (
    Call,
    Case,
    Generator,
    Mistake,
    Outcome,
    Wrong,
    cost_form,
    example,
    expect,
    growth,
    question,
)
from lecture_lib import gaussian_basis, reference, ridge

from .gaussians import gaussian_slips
from .penalties import penalty_slips

SEE = "Validation, RBFs and their cost"
ROUNDING = 1e-9  # powers of growth that differ by less are the same
FIT = "leastSquaresRBF"
SAME_SIZE = "400 sorted rows, as in the notebook"
CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
MISALIGNED = "X and y from different folds"
NOT_COMBINED = "folds not combined"
CARET = Mistake("^ for a power", "In Python `^` is exclusive or. A power is `**`.", raises=r"bitwise_xor|for \^")
SPLIT_SLIPS = [
    Mistake(
        "shuffle returns None",
        "Something here is None. Is it the result of `shuffle`? That works in place, unlike `permutation`.",
        raises="NoneType",
        uses="shuffle",
    ),
    Mistake(
        "X is not two-dimensional",
        "A fit and its `predict` take rows of shape (n, d). Print the shapes that you pass. `X[rows, 0]` and"
        " `np.delete` without `axis` lose an axis, and `X[idx]` gains one if `idx` is None, as `shuffle` returns.",
        raises="X[AB] must be a 2-dimensional array",
    ),
    Mistake(
        MISALIGNED,
        "A fit got one number of rows and another of targets. Do you pick from X and y with the same row numbers?",
        raises="matmul: .*mismatch",
        at=r"Z\.T @ y\)$",
    ),
    Mistake(MISALIGNED, "Use one list of row numbers to pick from both X and y.", seen=Scheme.MISALIGNED),
    Mistake("columns changed", "Pick whole rows of X: d need not be 1.", seen=Scheme.FEATURES_DROPPED),
    Mistake(
        "no shuffle",
        "Look at the order of the rows. What is a model asked to do on such a block?",
        seen=Scheme.NEIGHBOURS,
    ),
    Mistake(
        "empty fold",
        "A fit was given no rows, or asked about none. Print the size of each part. Does it follow from `len(y)`?",
        seen=Scheme.EMPTY_FOLD,
    ),
    Mistake(
        "validated on training rows",
        "A fit was asked about rows that it was trained on. Is the error measured on held-out rows alone?",
        seen=Scheme.TRAINING_ROWS,
    ),
    Mistake("σ and λ swapped", "Compare your call with the function's parameters.", seen=Scheme.SETTINGS_SWAPPED),
    Mistake(
        "lengths differ",
        "Two flat arrays of different lengths meet here. Are the predictions and the targets for the same rows?",
        raises=r"broadcast together with shapes \(\d+,\) \(\d+,\)",
    ),
    Mistake(
        "values used as positions",
        "An index here is not made of integers. Row numbers and `argmin` are positions; targets and `min` are values.",
        raises="IndexError: (only integers|arrays used as indices)",
    ),
    CARET,
    Mistake(
        "rows left over",
        "`np.split` makes equal parts only. When the rows do not share out evenly, some parts get one more.",
        raises="array split does not result in an equal division",
    ),
]
FOLD_SLIPS = [
    Mistake("training and validation swapped", "Fit to nine folds, and test on one.", seen=Scheme.SWAPPED),
    Mistake(NOT_COMBINED, "Every fold must have its turn. Do you return inside the loop?", seen=Scheme.ONE_SPLIT),
    Mistake(NOT_COMBINED, "Every fold's error must count. Is your total overwritten?", seen=Scheme.ONE_FOLD),
    Mistake(NOT_COMBINED, "The question asks for one number for all the folds.", seen=Scheme.EACH_FOLD),
    Mistake("not ten folds", "How many parts do you make, and does the loop reach each?", seen=Scheme.OTHER_COUNT),
    Mistake(
        "repeated holdouts",
        "Each row belongs to one fold. Do you shuffle again inside the loop, or do the folds overlap?",
        seen=Scheme.HELD_TWICE,
    ),
    Mistake("rows left over", "When 10 does not divide n, some folds get one more row.", seen=Scheme.REMAINDER),
    Mistake("σ not passed on", "Pass sigma on to every fit, as it is.", seen=Scheme.OTHER_SIGMA),
    Mistake("λ ignored", "Pass lam on to every fit, as it is.", seen=Scheme.OTHER_LAM),
    Mistake(
        "wrong divisor",
        "Count the squared errors that you add up, and divide by that, once.",
        seen=Scheme.OTHER_DIVISOR,
    ),
    Mistake("root taken", "The question asks for the mean squared error.", seen=Scheme.ROOT),
    Mistake("errors not squared", "The question asks for the mean squared error.", seen=Scheme.NOT_SQUARED),
    Mistake("squared after summing", "Square each residual, and then add up.", seen=Scheme.SQUARED_LATE),
    Mistake("sign in the residual", "A residual is a difference.", seen=Scheme.ADDED),
    Mistake(
        "column against flat broadcast", "Subtracting a flat array from a column gives a matrix.", seen=Scheme.CROSSED
    ),
]
REFIT_SLIPS = [
    Mistake("no refit", "Once σ is chosen, fit again, to all the rows.", seen=Scheme.NO_REFIT),
    Mistake("refit without λ", "The final fit needs the same lam as the search.", seen=Scheme.REFIT_LAM),
    Mistake("λ ignored", "Search with the same lam as you use in the end.", seen=Scheme.OTHER_LAM),
    Mistake("no cross-validation", "Score each σ on several folds, as crossValidate does.", seen=Scheme.ONE_SPLIT),
    Mistake(
        "one lucky fold",
        "Your σ has the least error on one fold, and loses on the others. Does every fold count in a σ's score?",
        seen=Scheme.FLUKE,
    ),
    Mistake(
        "refit with another σ",
        "Print each σ with its score. Does the σ with the least error reach the final fit?",
        seen=Scheme.NOT_THE_BEST,
    ),
]


def sloped(rng: Generator, n: int, d: int = 1) -> tuple[np.ndarray, np.ndarray, float]:
    """Draw sorted rows along a line. The stand-in fit predicts σx, so the slope is by far the best σ."""
    slope, X = rng.uniform(0.5, 4), rng.uniform(-10, 10, (n, d))
    X[:, 0] = np.sort(X[:, 0] - X[:, 0].mean())
    return X, slope * (X[:, 0] + rng.normal(0, 0.1, n)), slope


def widths_around(best: float, position: int) -> np.ndarray:
    """Return four widths: so few that the stand-in can follow leave-one-out on 400 rows."""
    return best * 3.0 ** (np.arange(4) - position)


def with_example(cases: list[Case], small: Case) -> list[Case]:
    """Add a small example, which also tells scoring on training rows from merely predicting them."""
    small = replace(small, mistakes=[])
    assert isinstance(small.call, SpyCall)
    flattered = Mistake(
        "validated on training rows",
        "Your choice changes with the predictions for rows that a fit was trained on. Score held-out rows alone.",
        seen=Scheme.FLATTERED,
        passes=replace(small, call=replace(small.call, flatters=False)),
        fails=small,
    )
    return [*(replace(case, mistakes=[flattered, *case.mistakes]) for case in cases), example(small)]


@question(see=SEE)
def chooseSigma(rng: Generator) -> list[Case]:
    def case(title: str, n: int, d: int, position: int) -> Case:
        X, y, best = sloped(rng, n, d)
        sigmas = widths_around(best, position)
        worst = sigmas[np.abs(sigmas - best).argmax()]
        mistakes = [
            *SPLIT_SLIPS,
            Mistake("index returned", "That is the best width's position. Look the width up.", gives=position),
            Mistake("worst width", "That width has the greatest error. Which do you keep?", gives=worst),
            Mistake(
                "last width", "You return the last width each time. Do you keep the best so far?", gives=sigmas[-1]
            ),
            Mistake(
                "error returned",
                "That is a validation error. Return the width that has the least.",
                seen=Scheme.ERROR_RETURNED,
            ),
        ]
        key = {"x": X[:, 0], "y": y, "sigmas": sigmas, "best": best, "features": d}
        return Case(title, SpyCall([X, y, sigmas], spy=FIT, vetted=True), "chosen_width", key, mistakes)

    n = 10 * int(rng.integers(6, 10)) + 3
    cases = [
        case(SAME_SIZE, 400, 1, position=2),
        case(f"{n} sorted rows", n, 1, position=1),
        case("two features", n + 41, 2, position=3),
    ]
    return with_example(cases, case("24 sorted rows", 24, 1, position=1))


@question(see=SEE)
def crossValidate(rng: Generator) -> list[Case]:
    def case(title: str, n: int, d: int) -> Case:
        X, y, slope = sloped(rng, n, d)
        sigma, lam = slope * rng.uniform(0.6, 0.8), rng.uniform(0.01, 0.1)
        key = {"x": X[:, 0], "y": y, "sigma": sigma, "lam": lam, "features": d}
        call = SpyCall([X, y, sigma, lam], spy=FIT, vetted=True)
        return Case(title, call, "cross_validation", key, [*SPLIT_SLIPS, *FOLD_SLIPS])

    n = 10 * int(rng.integers(8, 15))
    return [
        case(SAME_SIZE, 400, 1),
        case(f"{n} sorted rows", n, 1),
        case(f"{n + 3} sorted rows", n + 3, 1),
        case("two features", n + 10, 2),
        example(case("20 sorted rows", 20, 1)),
    ]


@question(see=SEE)
def fitBestRBF(rng: Generator) -> list[Case]:
    def case(n: int, d: int, position: int, lucky_fold: int | None = None) -> Case:
        X, y, slope = sloped(rng, n, d)
        # The best width is a little off the slope, so that a far worse one can beat it on its lucky fold.
        best = 1.25 * slope
        sigmas, lam, rows = widths_around(best, position), rng.uniform(0.01, 0.1), rng.uniform(-10, 10, (7, d))
        fluke = None if lucky_fold is None else {"sigma": sigmas[3 - position], "turn": lucky_fold, "acts_as": slope}
        key = {"x": X[:, 0], "y": y, "sigmas": sigmas, "best": best, "lam": lam, "rows": rows[:, 0]}
        key |= {"features": d, "fluke": fluke}
        features = "1 feature" if d == 1 else f"{d} features"
        call = SpyCall([X, y, sigmas, lam], predict=rows, spy=FIT, vetted=True, fluke=fluke)
        return Case(f"{n} sorted rows, {features}", call, "refitted", key, [*SPLIT_SLIPS, *REFIT_SLIPS])

    n = 10 * int(rng.integers(12, 18))
    # The lucky fold is the first, the last of ten and the last of five, so keeping only one of those fails too.
    cases = [
        case(400, 1, position=1, lucky_fold=0),
        case(n, 2, position=2, lucky_fold=9),
        case(n + 20, 1, position=1, lucky_fold=4),
    ]
    return with_example(cases, case(20, 1, position=1))


@question(see=SEE)
def costs(rng: Generator) -> list[Case]:
    def grows_as(outcome: Outcome, right: str) -> None:
        excess = cost_form(outcome) - growth(right)
        if excess.min() < -ROUNDING:
            raise Wrong("for some sizes the work grows faster than that. Count building the matrix too, and solving.")
        if excess.max() > ROUNDING:
            raise Wrong("that is an upper bound, but not the tightest. What is the shape of each matrix?")

    key = {"linear train": "n d^2 + d^3", "linear predict": "t d", "RBF train": "n^2 d + n^3", "RBF predict": "t n d"}
    return [
        Case(part, Call(item=part), grows_as, {"right": right}, form=("cost_form", {})) for part, right in key.items()
    ]


@question(see=SEE)
def leastSquaresLocalRBF(rng: Generator) -> list[Case]:
    def case(title: str, X: np.ndarray, sigmas: np.ndarray, t: int, second: bool = False) -> Case:
        n, d = X.shape
        rows = rng.uniform(X.min(), X.max(), (t, d))
        y, lam = np.sin(2 * X).sum(axis=1) + rng.normal(0, 0.3, n), rng.uniform(0.1, 0.3)

        def fitted(Z: np.ndarray, new: np.ndarray, lam: float = lam) -> np.ndarray:
            return new @ ridge(Z, y, lam)

        def with_distance(squared: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
            return fitted(np.exp(-squared(X) / (2 * sigmas**2)), np.exp(-squared(rows) / (2 * sigmas**2)))

        Z, new = gaussian_basis(X, X, sigmas), gaussian_basis(rows, X, sigmas)
        squared = cdist(X, X, "sqeuclidean"), cdist(rows, X, "sqeuclidean")
        penalties = penalty_slips(lambda lam: fitted(Z, new, lam), lam, n)
        whole_rows = "The distance is the Euclidean one, between whole rows of d features."
        mistakes = [
            *gaussian_slips(lambda kernel: fitted(kernel(squared[0]), kernel(squared[1])), sigmas),
            *[slip for slip in penalties if slip.name != "λ ignored"],  # with no λ, rounding decides the result
            Mistake(
                "one width for all",
                "Column j has its own width.",
                gives=reference.leastSquaresRBF(X, y, sigmas.mean(), lam).predict(rows),
            ),
            CARET,
        ]
        if d > 1:
            first_only = with_distance(lambda A: cdist(A[:, :1], X[:, :1], "sqeuclidean"))
            mistakes += [
                Mistake("works for one feature only", whole_rows, gives=first_only),
                Mistake("another distance", whole_rows, gives=with_distance(lambda A: cdist(A, X, "cityblock") ** 2)),
            ]
        if t == n:
            by_row = np.exp(-squared[0] / (2 * sigmas[:, None] ** 2)), np.exp(-squared[1] / (2 * sigmas[:, None] ** 2))
            mistakes += [
                Mistake(
                    "centres taken from the test rows",
                    "The centres stay at the training rows, whatever you predict.",
                    gives=fitted(Z, gaussian_basis(rows, rows, sigmas)),
                ),
                Mistake(
                    "widths along the wrong axis",
                    "A width belongs to a centre, which is a column.",
                    gives=fitted(*by_row),
                ),
                Mistake(
                    "basis transposed",
                    "Row i is the row to predict, and column j the centre.",
                    gives=fitted(Z, gaussian_basis(X, rows, sigmas)),
                ),
            ]
        if n == len(CORNERS):
            mistakes += unstable_slips(Z, new, y, lam)
        call = Call([X, y, sigmas, lam], predict=rows, meanwhile=[-X, -y, sigmas[::-1], lam] if second else None)
        return expect(title, call, reference.leastSquaresRBF(X, y, sigmas, lam).predict(rows), mistakes=mistakes)

    def scattered(n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
        return rng.uniform(-4, 4, (n, d)), rng.uniform(0.4, 2.5, n)

    n = int(rng.integers(25, 40))
    corners = CORNERS + rng.uniform(-0.1, 0.1, CORNERS.shape)
    return [
        case("4 rows, two features", corners, rng.permutation(4) / 10 + rng.uniform(0.55, 0.65), 6),
        case(f"{n} rows, predicting {n}", *scattered(n, 1), n),
        case(f"{n} rows, predicting 11", *scattered(n, 1), 11),
        case("three features", *scattered(n + 5, 3), 13),
        case("a model that is used after a second one is fitted", *scattered(n, 1), 9, second=True),
    ]


def unstable_slips(Z: np.ndarray, new: np.ndarray, y: np.ndarray, lam: float) -> list[Mistake]:
    """Return slips that give a result of their own on a few well-spaced rows, and only rounding error on many."""
    gram, penalty, right_side = Z.T @ Z, lam * np.eye(len(y)), Z.T @ y
    formula = "Compare your equations with those in leastSquaresRBF, factor by factor."

    def slip(name: str, hint: str, matrix: np.ndarray, vector: np.ndarray = right_side) -> Mistake:
        return Mistake(name, hint, gives=new @ np.linalg.solve(matrix, vector))

    growing = (1 / new) @ ridge(1 / Z, y, lam)
    return [
        Mistake("minus sign missing", "Your bumps grow with distance. Look at the exponent's sign.", gives=growing),
        Mistake(
            "exp missing", "Your features are the exponents themselves.", gives=np.log(new) @ ridge(np.log(Z), y, lam)
        ),
        slip("transpose misplaced", formula, Z.T @ Z.T + penalty),
        slip("λ not on the diagonal", "λ is added to every entry. Does it multiply the identity?", gram + lam),
        slip("λ subtracted", "Look at the sign of the penalty.", gram - penalty),
        slip("identity not scaled by λ", "The penalty is 1, whatever lam is.", gram + np.eye(len(y))),
        slip("elementwise product", "`*` multiplies entry by entry; `@` multiplies matrices.", Z.T * Z + penalty),
        slip("transpose missing", "With a width for each centre, Z is not symmetric.", Z @ Z + penalty),
        slip("transpose missing", "With a width for each centre, Z is not symmetric.", gram + penalty, Z @ y),
        slip("product in the wrong order", formula, Z @ Z.T + penalty),
        slip("not the normal equations", formula, Z + penalty, y),
        slip("not the normal equations", formula, gram + penalty, y),
    ]
