"""Assignment 3: validation, and radial basis functions."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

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
from lecture_lib import data, gaussian_basis, reference, ridge

from .gaussians import gaussian_slips
from .penalties import penalty_slips

SEE = "Validation, RBFs and their cost"
ROUNDING = 1e-9  # powers of growth that differ by less are the same
FIT = "leastSquaresRBF"
ROWS = 400  # in the notebook's training data, and in one case of each validation scheme
CHIRP_ROWS = 200
SAME_SIZE = f"{ROWS} sorted rows, as in the notebook"
DIPS = "errors with several dips"
# The errors of ever wider fits, with a dip on each side of the least. Code that compares an error with the one
# before, the first, the mean or a fixed number picks one of those dips. The targets' variance is just above the least.
BUMPY_ERRORS, BUMPY_VARIANCE = np.array([0.9, 0.3, 0.5, 0.7, 0.02, 0.6, 0.13, 0.8]), 0.05
# The first is too narrow to reach a neighbour, and the last two are too wide to bend. So on any sound split of
# `smooth` rows, the real fit prefers the second.
CLEAR_WIDTHS = np.array([0.001, 8.0, 1e6, 1e7])
# An experiment that tells apart the ways to choose a wrong width. For each width in turn, it gives the way of choosing
# that leads there, and the mean and the spread of the residuals that the stand-in gives it. Targets are near TARGET.
TARGET = 0.5
SCRIPT = {
    "first": (1.5, 0),
    "first with a small error": (0.44, 0),
    "greatest error": (0.5, 4.2),
    "least prediction minus target": (-4, 0),
    "least prediction plus target, squared": (-2 * TARGET, 0),
    "least prediction, squared": (-TARGET, 0),
    "before the best": (1.6, 0),
    "best": (0.4, 0),
    "after the best": (1.7, 0),
    "least mean residual, squared": (0, 0.6),
    "least target minus prediction": (4, 0),
    "last with a small error": (0.45, 0),
    "last": (1.8, 0),
}
FINDS_LEAST = r"\b(?:argmin|min|argsort|sorted)\b"  # among the names in code that keeps no least error of its own
CORNERS = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
MANY = r"(?![12]\b)\d+"  # a size in an error message that counts rows, since no case has more than two features
TIMES_TARGETS = r"\.T @ y\b"  # the line of a fit where its rows meet its targets
NOT_COMBINED = "folds not combined"
CARET = Mistake("^ for a power", "In Python `^` is exclusive or. A power is `**`.", raises=r"bitwise_xor|for \^")
SPLIT_SLIPS = [
    Mistake(
        "None, perhaps from shuffle",
        "Something here is None. Is it the result of `shuffle`? That works in place, unlike `permutation`.",
        raises="NoneType",
        uses="shuffle",
    ),
    Mistake(
        "rows are not two-dimensional",
        "A fit or its `predict` got something other than rows of shape (n, d). Is y in the place of X? If not, check"
        " how you pick rows: `np.delete` without `axis` loses an axis, and an index that is None or a bool adds one.",
        raises="X[AB] must be a 2-dimensional array",
    ),
    Mistake(
        "rows and targets differ in number",
        "A fit got one number of rows and another of targets. Print the shapes of its first two arguments. Are they X"
        " and y, picked with the same row numbers?",
        raises=rf"matmul: .*mismatch.*size {MANY} is different from {MANY}",
        at=TIMES_TARGETS,
    ),
    Mistake(
        "too few rows of X",
        "A fit got many targets, and an X with one or two rows. Print its shape. Is it transposed?",
        raises=rf"matmul: .*mismatch.*size {MANY} is different from [12]\)",
        at=TIMES_TARGETS,
    ),
    Mistake(
        "array for σ or λ",
        "A fit takes one number as its sigma, and one as its lam. Print what you pass.",
        raises="could not be broadcast together",
        at=r"sigma\*\*2|lam \* np\.eye",
    ),
    Mistake("targets of other rows", "Use one list of row numbers to pick from both X and y.", seen=Scheme.MISALIGNED),
    Mistake(
        "rows looked for along the wrong axis",
        "A row number is used to pick a column. Rows lie along axis 0 of `X`, and axis 1 of its transpose.",
        raises="IndexError: (index .* out of bounds|boolean index did not match)",
        at=r"delete\(.*axis ?= ?-?1|X\.T\b|X\[:, ?[a-z~]",
    ),
    Mistake(
        "uses the notebook's data",
        "Your code reads arrays from outside the function. Split inside it, using the X and y that it is given.",
        seen=Scheme.NOTEBOOK_ROWS,
    ),
    Mistake(
        "validated on the notebook's rows",
        "Hold out some rows of the X that you are given, and score on those. `Xtest` must play no part in a choice.",
        seen=Scheme.OUTSIDE_ROWS,
    ),
    Mistake("columns changed", "Pick whole rows of X: d need not be 1.", seen=Scheme.FEATURES_DROPPED),
    Mistake(
        "no shuffle",
        "Look at the order of the rows. What is a model asked to do on such a block?",
        seen=Scheme.NEIGHBOURS,
    ),
    Mistake(
        "no rows to fit or test",
        "A fit was given no rows, or asked about none. Print the size of each part. Why is one empty?",
        seen=Scheme.EMPTY_FOLD,
    ),
    Mistake(
        "validated on training rows",
        "A fit was asked about rows that it was trained on. Are any held out, and do you score on those alone?",
        seen=Scheme.TRAINING_ROWS,
    ),
    Mistake("σ and λ swapped", "Compare your call with the function's parameters.", seen=Scheme.SETTINGS_SWAPPED),
    Mistake(
        "lengths differ",
        "Two flat arrays of different lengths meet here. Print both lengths. Check that predictions and targets are"
        " for the same rows, and the `axis` of each mean or sum.",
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
        "rows held out twice",
        "Each row belongs to one fold. Do you shuffle again inside the loop, or do the folds overlap?",
        seen=Scheme.HELD_TWICE,
    ),
    Mistake("rows left over", "When 10 does not divide n, some folds get one more row.", seen=Scheme.REMAINDER),
    Mistake("uneven folds", "Each fold should hold about a tenth of the rows.", seen=Scheme.UNEVEN),
    Mistake("σ not passed on", "Pass sigma on to every fit, as it is.", seen=Scheme.OTHER_SIGMA),
    Mistake("λ not passed on", "Pass lam on to every fit, as it is.", seen=Scheme.OTHER_LAM),
    Mistake(
        "wrong divisor",
        "Count the terms that you add up, and divide by that, once.",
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
    Mistake("refit with another λ", "The final fit needs the same lam as the search.", seen=Scheme.REFIT_LAM),
    Mistake("search with another λ", "Search with the same lam as you use in the end.", seen=Scheme.OTHER_LAM),
    Mistake("few rows held out", "Do your folds share out all `len(y)` rows?", seen=Scheme.FEW_HELD),
    Mistake("no cross-validation", "Score each σ on several folds, as crossValidate does.", seen=Scheme.ONE_SPLIT),
    Mistake(
        "not the best σ",
        "Print each σ with its score. Does the σ with the least error reach the final fit?",
        seen=Scheme.NOT_THE_BEST,
    ),
]


def data_files() -> dict[str, tuple[np.ndarray, np.ndarray]]:
    bases, chirp = data.bases_data(ROWS, seed=1), data.chirp_data(CHIRP_ROWS, seed=0)
    return {"train.csv": bases[:2], "test.csv": bases[2:], "chirp_train.csv": chirp[:2], "chirp_test.csv": chirp[2:]}


def sloped(rng: Generator, n: int, d: int = 1) -> tuple[np.ndarray, np.ndarray, float]:
    """Draw sorted rows along a line. The stand-in fit predicts σx, so the slope is by far the best σ."""
    slope, X = rng.uniform(0.5, 4), rng.uniform(-10, 10, (n, d))
    X[:, 0] = np.sort(X[:, 0] - X[:, 0].mean())
    return X, slope * (X[:, 0] + rng.normal(0, 0.1, n)), slope


def smooth(rng: Generator, n: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw evenly spaced rows on a line, without noise, for an example that runs on the real fit."""
    X = np.linspace(-10, 10, n)[:, None]
    return X, rng.uniform(15, 25) + rng.uniform(1, 2) * X[:, 0]


class WidthSearch(NamedTuple):
    """Rows from `sloped`, and the widths to choose among."""

    X: np.ndarray
    y: np.ndarray
    slope: float
    sigmas: np.ndarray
    position: int  # of the best width
    disguises: np.ndarray | None = None  # see SpyCall


def one_dip(rng: Generator, n: int, d: int, position: int, off_slope: float = 1) -> WidthSearch:
    """Draw a search among four widths: so few that the stand-in can follow leave-one-out on the largest case."""
    X, y, slope = sloped(rng, n, d)
    return WidthSearch(X, y, slope, off_slope * slope * 3.0 ** (np.arange(4) - position), position)


def several_dips(rng: Generator, n: int) -> WidthSearch:
    """Draw a search among rising widths, which act as others so that their errors are BUMPY_ERRORS."""
    X, y, slope = sloped(rng, n)
    scale, position = (BUMPY_VARIANCE / y.var()) ** 0.5, int(BUMPY_ERRORS.argmin())
    acts_as = slope * (1 + (BUMPY_ERRORS / BUMPY_VARIANCE) ** 0.5)
    sigmas = acts_as[position] * 2.0 ** (np.arange(len(acts_as)) - position)
    return WidthSearch(scale * X, scale * y, slope, sigmas, position, np.c_[sigmas, acts_as])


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


def choice_slips() -> list[Mistake]:
    """Return the slips in choosing among widths that were soundly tested.

    Many of them lead to the same one of four widths, so each is named only if it also explains the choice on SCRIPT.
    """
    ways, X = list(SCRIPT), np.arange(1.0, 101.0)[:, None]
    sigmas = np.roll(np.arange(len(ways)) + 0.5, 5)  # the narrowest and the widest are not the first and the last
    script = np.c_[sigmas, list(SCRIPT.values())]
    y = TARGET + 1e-3 * np.sin(X[:, 0])  # not constant, since a score may divide by their variance
    call = SpyCall([X, y, sigmas], spy=FIT, vetted=True, flatters=False, script=script)

    def returns(*values: float) -> Case:
        return Case("dictated errors", call, "returns_one_of", {"values": np.array(values)})

    def slip(name: str, hint: str, *leads_to: str, uses: str = "") -> Mistake:
        chosen = returns(*(sigmas[ways.index(way)] for way in leads_to))
        return Mistake(name, hint, seen=Scheme.NOT_THE_BEST, passes=chosen, uses=uses)

    own_least = f"^(?!.*{FINDS_LEAST})"
    start = "Check the error that you start from, and which way your comparison goes. No error is below 0."
    first = "On errors that the check dictates, you return the first width."
    return [
        Mistake("few rows held out", "An error on so few rows is mostly chance.", seen=Scheme.FEW_HELD),
        Mistake(
            "index returned",
            "That is the best width's position. Look the width up.",
            seen=Scheme.POSITION_RETURNED,
            passes=returns(ways.index("best")),
        ),
        Mistake(
            "error returned",
            "That is a validation error. Return the width that has the least.",
            seen=Scheme.ERROR_RETURNED,
        ),
        Mistake(
            "no return, or best never replaced",
            f"You test every width, and return none of them. Do you `return` the one that you keep? {start}",
            seen=Scheme.NO_WIDTH,
            uses=own_least,
        ),
        Mistake(
            "best never replaced",
            f"No width was kept. {start}",
            raises="UnboundLocalError.*(?i:best|chosen)",
            at=r"^return ",
        ),
        slip("best never replaced", f"{first} {start}", "first", uses=own_least),
        slip(
            "errors not collected",
            f"{first} Print what you take the least of. Is there an error for each width, or does the list start"
            " afresh inside the loop?",
            "first",
        ),
        slip(
            "last width",
            "On errors that the check dictates, you return the last width. Do you keep the best so far, and its error?",
            "last",
        ),
        slip(
            "small error for the least",
            "You return a width whose error is small, and not the least. What do you compare each error with?",
            "first with a small error",
            "last with a small error",
        ),
        slip("worst width", "That width has the greatest error. Which do you keep?", "greatest error"),
        slip(
            "errors not squared",
            "Your score rewards residuals of one sign. The error is the mean of their squares.",
            "least prediction minus target",
            "least target minus prediction",
        ),
        slip(
            "squared after summing",
            "Residuals of opposite signs cancel in your score. Square each, and then add up.",
            "least mean residual, squared",
        ),
        slip(
            "targets not used",
            "Your score is the size of the predictions. Compare them with the targets.",
            "least prediction, squared",
        ),
        slip("sign in the residual", "A residual is a difference.", "least prediction plus target, squared"),
        slip(
            "position off by one",
            "You return a neighbour of the best width. Positions count from 0.",
            "before the best",
            "after the best",
        ),
    ]


def odd_rows_slip(even: Case, odd: Case) -> Mistake:
    hint = "It works on an even number of rows. With an odd number, the two parts differ in size: ask each for its own."
    return Mistake("odd number of rows", hint, raises="ValueError|IndexError", passes=even, breaks=odd)


@question(see=SEE)
def chooseSigma(rng: Generator) -> list[Case]:
    def case(title: str, search: WidthSearch) -> Case:
        X, y, _, sigmas, position, disguises = search
        key = {"x": X[:, 0], "y": y, "sigmas": sigmas, "best": sigmas[position], "features": X.shape[1]}
        return Case(title, SpyCall([X, y, sigmas], spy=FIT, vetted=True, disguises=disguises), "chosen_width", key)

    n = 10 * int(rng.integers(6, 10)) + 3
    cases = [
        case(SAME_SIZE, one_dip(rng, ROWS, 1, position=2)),
        case(f"{n} sorted rows, {DIPS}", several_dips(rng, n)),
        case("two features", one_dip(rng, n + 41, 2, position=3)),
    ]
    even, odd = (case(f"{rows} sorted rows", one_dip(rng, rows, 1, position=1)) for rows in (24, 25))
    slips = [*SPLIT_SLIPS, *choice_slips()]
    for each in cases:
        each.mistakes = [*slips, odd_rows_slip(even, odd)] if len(each.key["y"]) % 2 else slips
    real = expect("22 rows on a line", Call([*smooth(rng, 22), CLEAR_WIDTHS]), CLEAR_WIDTHS[1])
    return [*with_example(cases, even), example(real), example(odd)]


@question(see=SEE)
def crossValidate(rng: Generator) -> list[Case]:
    def case(title: str, n: int, d: int) -> Case:
        X, y, slope = sloped(rng, n, d)
        sigma, lam = slope * rng.uniform(0.6, 0.8), rng.uniform(0.01, 0.1)
        key = {"x": X[:, 0], "y": y, "sigma": sigma, "lam": lam, "features": d}
        call = SpyCall([X, y, sigma, lam], spy=FIT, vetted=True)
        return Case(title, call, "cross_validation", key, [*SPLIT_SLIPS, *FOLD_SLIPS])

    def with_real_fit(title: str, n: int, sigma: float) -> Case:
        """Return an example whose error is that of leave-one-out, however the rows are dealt."""
        (X, y), lam = smooth(rng, n), 0.05
        fits = [reference.leastSquaresRBF(np.delete(X, i, axis=0), np.delete(y, i), sigma, lam) for i in range(n)]
        error = np.mean([(fit.predict(X[[i]]) - y[i]) ** 2 for i, fit in enumerate(fits)])
        return example(expect(title, Call([X, y, sigma, lam]), error))

    n = 10 * int(rng.integers(10, 15))  # from 100 on, folds of n // 10 + 1 rows still number ten
    return [
        case(SAME_SIZE, ROWS, 1),
        case(f"{n} sorted rows", n, 1),
        case(f"{n + 3} sorted rows", n + 3, 1),
        case("two features", n + 10, 2),
        example(case("30 sorted rows", 30, 1)),
        with_real_fit("10 rows, one for each fold", 10, sigma=3.0),
        with_real_fit("20 rows, so far apart that every held-out prediction is 0", 20, sigma=0.01),
    ]


@question(see=SEE)
def fitBestRBF(rng: Generator) -> list[Case]:
    def case(about: str, search: WidthSearch, lucky_fold: int | None = None) -> Case:
        X, y, slope, sigmas, position, disguises = search
        n, d = X.shape
        lam, rows = rng.uniform(0.01, 0.1), rng.uniform(-10, 10, (7, d))
        fluke = None if lucky_fold is None else {"sigma": sigmas[3 - position], "turn": lucky_fold, "acts_as": slope}
        key = {"x": X[:, 0], "y": y, "sigmas": sigmas, "best": sigmas[position], "lam": lam, "rows": rows[:, 0]}
        key |= {"features": d, "fluke": fluke}
        call = SpyCall([X, y, sigmas, lam], predict=rows, spy=FIT, vetted=True, fluke=fluke, disguises=disguises)
        plain = Case(f"{n} sorted rows, {about}", replace(call, fluke=None), "refitted", key)
        lucky = Mistake(
            "one lucky fold",
            "Your σ has the least error on one fold, and loses on the others. Does every fold count in a σ's score?",
            seen=Scheme.FLUKE,
            passes=plain,
        )
        return replace(plain, call=call, mistakes=[*SPLIT_SLIPS, lucky, *REFIT_SLIPS])

    n = 10 * int(rng.integers(12, 18))
    off_slope = 1.25  # the best width is a little off the slope, so that a far worse one can beat it on its lucky fold
    # The lucky fold is the first, the last of ten and the last of five, so keeping only one of those fails too.
    cases = [
        case("1 feature", one_dip(rng, ROWS, 1, position=1, off_slope=off_slope), lucky_fold=0),
        case("2 features", one_dip(rng, n, 2, position=2, off_slope=off_slope), lucky_fold=9),
        case(DIPS, several_dips(rng, n + 20), lucky_fold=4),
    ]
    small = case("1 feature", one_dip(rng, 20, 1, position=1, off_slope=off_slope))
    (X, y), lam, rows = smooth(rng, 15), 0.01, rng.uniform(-10, 10, (3, 1))
    predictions = reference.leastSquaresRBF(X, y, CLEAR_WIDTHS[1], lam).predict(rows)
    real = expect("15 rows on a line", Call([X, y, CLEAR_WIDTHS, lam], predict=rows), predictions)
    return [*with_example(cases, small), example(real)]


COST_HINTS = {
    "training and predicting swapped": "Training never sees the t test rows, and predicting solves nothing.",
    "building not counted": "You count the solving in full. What does it cost to build the matrix first?",
    "solving not counted": "You count the building of the matrix in full. What does it cost to solve the system?",
    "one size left out": "Your cost lacks a factor. Count the work for one prediction, and then the predictions.",
    "one size too many": "Your cost has a factor too many. Count the work for one prediction first.",
    "n for t": "You count a prediction for each training row. How many rows are predicted?",
}


def cost_confusions(got: np.ndarray, right: str, other_stage: str) -> list[str]:
    """Return the names in ``COST_HINTS`` that fit a wrong growth. A cost of training is "building + solving"."""
    swapped, no_building, no_solving, too_few, too_many, n_for_t = COST_HINTS

    def is_same(first: np.ndarray, second: str) -> bool:
        return bool(np.abs(first - growth(second)).max() <= ROUNDING)

    if is_same(got, other_stage):
        return [swapped]
    if "+" in right:
        mended = [
            (name, np.maximum(got, growth(term))) for name, term in zip((no_building, no_solving), right.split("+"))
        ]
    else:
        mended = [(name, got + sign * growth(size)) for name, sign in [(too_few, 1), (too_many, -1)] for size in "ndt"]
        mended.append((n_for_t, got + growth("t") - growth("n")))
    return [name for name, cost in mended if is_same(cost, right)]


@question(see=SEE)
def costs(rng: Generator) -> list[Case]:
    def grows_as(outcome: Outcome, right: str, other_stage: str) -> None:
        got = cost_form(outcome)
        excess, seen = got - growth(right), cost_confusions(got, right, other_stage)
        if excess.min() < -ROUNDING:
            raise Wrong("for some sizes the work grows faster than that.", *seen)
        if excess.max() > ROUNDING:
            raise Wrong("that is an upper bound, but not the tightest. What is the shape of each matrix?", *seen)

    def case(part: str, right: str, other_stage: str) -> Case:
        mistakes = [Mistake(name, hint, seen=name) for name, hint in COST_HINTS.items()]
        key = {"right": right, "other_stage": other_stage}
        return Case(part, Call(item=part), grows_as, key, mistakes, form=("cost_form", {}))

    cases = []
    for model, train, predict in [("linear", "n d^2 + d^3", "t d"), ("RBF", "n^2 d + n^3", "t n d")]:
        cases += [case(f"{model} train", train, predict), case(f"{model} predict", predict, train)]
    return cases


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
        whole_rows = "The distance is the Euclidean one, between whole rows of d features."
        mistakes = [
            *gaussian_slips(lambda kernel: fitted(kernel(squared[0]), kernel(squared[1])), sigmas),
            # With no λ, rounding decides the result.
            *penalty_slips(lambda lam: fitted(Z, new, lam), lam, n, with_ignored=False),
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
        slip("ZᵀZ missing", "Your equations have the penalty alone as their matrix.", penalty),
        slip("λ subtracted", "Look at the sign of the penalty.", gram - penalty),
        slip("elementwise product", "`*` multiplies entry by entry; `@` multiplies matrices.", Z.T * Z + penalty),
        slip("wrong transpose", "With a width for each centre, Z is not symmetric.", Z @ Z + penalty),
        slip("wrong transpose", "With a width for each centre, Z is not symmetric.", gram + penalty, Z @ y),
        slip("product in the wrong order", formula, Z @ Z.T + penalty),
        slip("not the normal equations", formula, Z + penalty, y),
        slip("not the normal equations", formula, gram + penalty, y),
    ]
