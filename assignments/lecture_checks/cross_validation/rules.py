"""Rules for validation schemes. They judge the log of the stand-in fit: which rows were trained on, and which tested.

The rows of these cases are sorted by their first feature ``x``, whose values are all different and so identify them.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ..outcome import NO_RESULT, STAND_IN, Compared, Outcome, Wrong, numbers, rule, show, show_pair
from .stand_in import flattery, prediction

ROUNDING = 1e-7  # relative: the same sum, added up in another order
EXACT = 1e-9  # relative: tight, since a wrong error is matched against many candidates and must not hit one by chance
FOLDS = 10
# Folds are of about equal size if each is within so many standard deviations of those that a die would deal. Rounding
# the size up or down leaves the last fold out by up to nine rows, which is allowed too.
FOLD_DEVIATIONS = 5
# The least share of the rows that a sound scheme holds out:
LEAST_HELD_IN_FOLDS = 0.1  # in all the folds of a cross-validation together
LEAST_HELD_IN_A_SPLIT = 0.02


class Scheme:
    """What these rules observe of a validation scheme."""

    MISALIGNED = "targets of other rows"
    FEATURES_DROPPED = "features dropped"
    NOTEBOOK_ROWS = "trained on rows from the notebook's arrays"
    OUTSIDE_ROWS = "tested only on rows from the notebook's arrays"
    EMPTY_FOLD = "an empty fold"
    TRAINING_ROWS = "tested on training rows"
    FLATTERED = "the narrowest width, from fits that were asked about their training rows"
    NEIGHBOURS = "a block of neighbours"
    SWAPPED = "trained on one fold"
    ONE_SPLIT = "one split"
    FEW_HELD = "few rows ever held out"
    OTHER_COUNT = "another number of folds"
    HELD_TWICE = "rows held out twice"
    REMAINDER = "the remainder never held out"
    UNEVEN = "folds of very different sizes"
    OTHER_LAM = "another lam"
    OTHER_SIGMA = "another sigma"
    SETTINGS_SWAPPED = "sigma and lam swapped"
    ONE_FOLD = "the error of one fold"
    EACH_FOLD = "an error for each fold"
    OTHER_DIVISOR = "another divisor"
    ROOT = "a square root"
    CROSSED = "every prediction against every target"
    NOT_SQUARED = "residuals not squared"
    SQUARED_LATE = "squared after adding up"
    ADDED = "targets added to predictions"
    ERROR_RETURNED = "an error in place of a width"
    POSITION_RETURNED = "a position in place of a width"
    NO_WIDTH = "every width tested, and None or 0 returned"
    NO_REFIT = "not refitted to all rows"
    REFIT_LAM = "refitted with another lam"
    FLUKE = "the winner of one fold"
    NOT_THE_BEST = "not the best width"


class Fit(NamedTuple):
    sigma: float
    lam: float
    trained: np.ndarray  # a mask over the rows
    tested: np.ndarray  # the rows that it was asked about and not trained on
    asked: np.ndarray  # every x that it was asked about
    is_empty: bool  # it was given no rows, or asked about none
    was_flattered: bool  # it was asked about rows that it was trained on

    def predicted(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Return this fit's prediction at every row."""
        return np.asarray(prediction(x, y[self.trained], self.sigma) + flattery(x, x[self.trained], self.sigma))


@rule
def cross_validation(outcome: Outcome, x: Any, y: Any, sigma: float, lam: float, features: int = 0) -> None:
    """Check for ten scattered folds that share out the rows, and their mean squared error, pooled or by fold."""
    every_fit = _fits(outcome, x, y, features)
    fits = _validating(every_fit)
    if any(0 < np.isin(x[fit.trained], fit.asked).sum() < fit.trained.sum() for fit in every_fit):
        raise Wrong("a fit was tested on some of the rows that it was trained on.", Scheme.TRAINING_ROWS)
    if fits[0].tested.sum() > fits[0].trained.sum():
        is_one_fold = abs(fits[0].trained.sum() - len(x) / FOLDS) < 1
        seen = [Scheme.SWAPPED] if is_one_fold else _empty_folds(every_fit)
        raise Wrong("a fit was tested on more rows than it was trained on.", *seen)
    if len(fits) != FOLDS:
        count = "1 fit" if len(fits) == 1 else f"{len(fits)} fits"
        seen = _empty_folds(every_fit) or [Scheme.ONE_SPLIT if len(fits) == 1 else Scheme.OTHER_COUNT]
        raise Wrong(f"you validated {count}, not one for each of {FOLDS} folds.", *seen)
    times = np.sum([fit.tested for fit in fits], axis=0)
    never = np.sum(times == 0)
    if times.max() > 1:
        raise Wrong(f"{np.sum(times > 1)} rows were held out more than once, and {never} never.", Scheme.HELD_TWICE)
    if never:
        seen = [Scheme.REMAINDER] if never == len(x) % FOLDS else []
        raise Wrong(f"{never} of the {len(x)} rows were never held out.", *seen)
    sizes, even = np.array([fit.tested.sum() for fit in fits]), len(x) / FOLDS
    if np.abs(sizes - even).max() > max(FOLDS - 1, FOLD_DEVIATIONS * even**0.5):
        raise Wrong(f"your folds have from {sizes.min()} to {sizes.max()} rows.", Scheme.UNEVEN)
    if not all((fit.trained | fit.tested).all() for fit in fits):
        raise Wrong("a fit was not trained on all of the other nine folds.")
    _check_scattered(fits)
    for fit in fits:
        _check_settings(fit, sigma, lam)
    if _empty_folds(every_fit) and isinstance(outcome.value, np.ndarray) and np.isnan(outcome.value).any():
        raise Wrong("the result is NaN, and one of your folds has no rows.", Scheme.EMPTY_FOLD)
    _mean_squared_error(outcome.value, fits, x, y)


def _check_settings(fit: Fit, sigma: float, lam: float) -> None:
    message = "a fit did not get the sigma and lam that you were given."
    if (fit.sigma, fit.lam) == (lam, sigma):
        raise Wrong(message, Scheme.SETTINGS_SWAPPED)
    if fit.sigma != sigma:
        raise Wrong(message, Scheme.OTHER_SIGMA)
    if fit.lam != lam:
        raise Wrong(message, Scheme.OTHER_LAM)


def _mean_squared_error(value: Any, fits: list[Fit], x: np.ndarray, y: np.ndarray) -> None:
    """Check that the value is the error of these fits on their folds.

    If it is not, say what else it is, where that shows.
    """
    folds = [(fit.predicted(x, y)[fit.tested], y[fit.tested]) for fit in fits]
    residuals = [predicted - targets for predicted, targets in folds]
    if isinstance(value, (list, np.ndarray)) and numbers(value).shape == (FOLDS,):
        raise Wrong("the result is ten numbers, one for each fold alone.", Scheme.EACH_FOLD)
    got = float(numbers(value, ()))
    squares = [r**2 for r in residuals]
    right = np.array(_sums(squares)) / [len(x), FOLDS]
    if np.isclose(got, right, rtol=ROUNDING, atol=0).any():
        return
    mine, wanted = show_pair(got, right[0])
    message = f"{STAND_IN} your error is {mine}; on your own folds the mean squared error is {wanted}."
    roots = [*np.sqrt(right), np.mean([np.sqrt(fold.mean()) for fold in squares])]
    if np.isclose(got, roots, rtol=EXACT, atol=0).any():
        raise Wrong(f"{message} That is its square root.", Scheme.ROOT)
    unsquared = [*_sums(residuals), *_sums([-r for r in residuals]), *_sums([np.abs(r) for r in residuals])]
    squared_late = [sum(r.sum() ** 2 for r in residuals), sum(r.mean() ** 2 for r in residuals)]
    crossed = [(predicted[:, None] - targets) ** 2 for predicted, targets in folds]
    crossed_sums = [*_sums(crossed), sum(fold.sum() / len(fold) for fold in crossed)]
    added = [(predicted + targets) ** 2 for predicted, targets in folds]
    everywhere = [(fit.predicted(x, y) - y) ** 2 for fit in fits]
    observations = [
        (Scheme.OTHER_DIVISOR, "That has the right sum, and not the right divisor.", _sums(squares)),
        (Scheme.ONE_FOLD, "That comes from one fold alone.", [fold.sum() for fold in squares]),
        (Scheme.CROSSED, "That compares every prediction with every target.", crossed_sums),
        (Scheme.TRAINING_ROWS, "That counts the rows that each fit was trained on too.", _sums(everywhere)),
        (Scheme.NOT_SQUARED, "That comes from residuals that are not squared.", unsquared),
        (Scheme.SQUARED_LATE, "That squares each fold's residuals after adding them up.", squared_late),
        (Scheme.ADDED, "That comes from predictions plus targets.", _sums(added)),
    ]
    for observation, sentence, sums in observations:
        if _is_sum_over_count(got, sums, len(x)):
            raise Wrong(f"{message} {sentence}", observation)
    raise Wrong(message, compared=Compared(np.array(got), right[0]))


def _sums(folds: list[np.ndarray]) -> list[float]:
    """Return the sum of all the entries, and the sum of the folds' means."""
    return [sum(fold.sum() for fold in folds), sum(fold.mean() for fold in folds)]


def _is_sum_over_count(got: float, sums: list[float], rows: int) -> bool:
    """Return whether it is one of the sums, divided by a count of rows or folds, or by a tenth of one."""
    tenths = FOLDS * np.array(sums) / got
    is_count = np.isclose(tenths, tenths.round(), rtol=EXACT, atol=0) & (tenths > 0)
    return bool(np.any(is_count & (tenths.round() <= FOLDS**2 * rows)))


@rule
def chosen_width(outcome: Outcome, x: Any, y: Any, sigmas: Any, best: float, features: int = 0) -> None:
    """Check that every width is tested on held-out rows that lie among the training rows, and the best is returned."""
    fits = _fits(outcome, x, y, features)
    _check_every_width_tested(fits, sigmas, folds=1)
    _check_share_held(fits, LEAST_HELD_IN_A_SPLIT)
    if outcome.value is None:
        raise Wrong("the result is None.", NO_RESULT, Scheme.NO_WIDTH)
    got = float(numbers(outcome.value, ()))
    if not np.isclose(got, sigmas).any():
        seen = []
        if got == np.abs(sigmas - best).argmin():
            seen.append(Scheme.POSITION_RETURNED)
        elif got == 0:
            seen.append(Scheme.NO_WIDTH)
        elif _is_an_error(got, fits, x, y):
            seen.append(Scheme.ERROR_RETURNED)
        raise Wrong(f"{STAND_IN} your result is {show(got)}, which is not one of the sigmas.", *seen)
    if abs(got - best) > EXACT * best:
        mine, wanted = show_pair(got, best)
        message = f"{STAND_IN} your result is {mine}; it should be {wanted}."
        raise Wrong(message, *_why_chosen(got, fits, sigmas), Scheme.NOT_THE_BEST)


@rule
def returns_one_of(outcome: Outcome, values: Any) -> None:
    """Check that the result is one of these numbers. It is for experiments, which ask what a slip would return."""
    if not np.isclose(numbers(outcome.value, ()), values).any():
        raise Wrong("the result is another number.")


def _is_an_error(got: float, fits: list[Fit], x: np.ndarray, y: np.ndarray) -> bool:
    """Return whether it is the validation error of one of the widths."""
    squares: dict[float, list[np.ndarray]] = {}
    for fit in _validating(fits):
        squares.setdefault(fit.sigma, []).append((fit.predicted(x, y) - y)[fit.tested] ** 2)
    return any(_is_sum_over_count(got, _sums(folds), len(x)) for folds in squares.values())


def _why_chosen(sigma: float, fits: list[Fit], sigmas: np.ndarray) -> list[str]:
    if sigma == sigmas.min() and any(fit.was_flattered for fit in fits):
        return [Scheme.FLATTERED]
    return _empty_folds(fits)


@rule
def refitted(
    outcome: Outcome,
    x: Any,
    y: Any,
    sigmas: Any,
    best: float,
    lam: float,
    rows: Any,
    features: int = 0,
    fluke: dict[str, float] | None = None,
) -> None:
    """Check that the width is chosen by cross-validation, and the model returned is fitted with it to all the rows.

    ``fluke`` is the call's: a width that the stand-in lets win one fold.
    """
    fits = _fits(outcome, x, y, features, rows)
    _check_every_width_tested(fits, sigmas, folds=2)
    _check_share_held(fits, LEAST_HELD_IN_FOLDS)
    numbers(outcome.value)
    final = next((fit for fit in fits if rows[0] in fit.asked), None)
    if final is None:
        raise Wrong("the model that you return did not come from leastSquaresRBF.")
    model = "the model that you return"
    if not final.trained.all():
        raise Wrong(f"{model} was fitted to {final.trained.sum()} of the {len(x)} rows.", Scheme.NO_REFIT)
    if final.sigma == lam and final.lam in sigmas:
        raise Wrong(f"{model} was given lam as its sigma.", Scheme.SETTINGS_SWAPPED)
    if final.lam != lam:
        raise Wrong(f"{model} was not given lam = {show(lam)}.", Scheme.REFIT_LAM)
    if any(fit.lam != lam for fit in fits):
        raise Wrong(f"the fits in your search were not given lam = {show(lam)}.", Scheme.OTHER_LAM)
    if final.sigma != best:
        seen = _why_chosen(final.sigma, fits, sigmas)
        tried = [fit for fit in fits if fit.sigma == final.sigma and fit.tested.any()]
        if fluke and final.sigma == fluke["sigma"] and len(tried) > fluke["turn"]:
            seen.append(Scheme.FLUKE)
        message = f"{STAND_IN} {model} has sigma = {show(final.sigma)}; the best is {show(best)}."
        raise Wrong(message, *seen, Scheme.NOT_THE_BEST)
    predictions = numbers(outcome.value, rows.shape)
    if np.abs(predictions - prediction(rows, y, best)).max() > ROUNDING * np.abs(y).max():
        raise Wrong(f"{model} does not predict what your fit to all the rows does.")


def _fits(outcome: Outcome, x: np.ndarray, y: np.ndarray, features: int, final_rows: Any = ()) -> list[Fit]:
    """Read the stand-in's log as fits. Each must have been given all ``features`` columns, unless that is 0.

    ``final_rows`` are those that the check itself asked about.
    """
    fits = []
    for entry in outcome.log:
        seen, targets = numbers(entry.get("x")).ravel(), numbers(entry.get("y")).ravel()
        are_given_rows = np.isin(seen, x).all() and np.isin(targets, y).all()
        if outcome.arrays and not are_given_rows:
            raise Wrong("a fit was given rows that are not among your function's arguments.", Scheme.NOTEBOOK_ROWS)
        if features and not np.array_equal(entry.get("features", 0), features):
            raise Wrong("a fit was given another number of columns than X has.", Scheme.FEATURES_DROPPED)
        if not are_given_rows:
            raise Wrong("a fit was given values that are not rows of X and of y. Change them only by picking rows.")
        if not np.array_equal(y[np.searchsorted(x, seen)], targets):
            raise Wrong("a fit was given rows of X with targets that belong to other rows.", Scheme.MISALIGNED)
        sigma, lam = numbers(entry.get("sigma")), numbers(entry.get("lam"))
        if sigma.size != 1 or lam.size != 1:
            raise Wrong("a fit was given an array as its sigma or its lam, where one number belongs.")
        questions = [numbers(rows).ravel() for rows in entry.get("asked", [])]
        asked, trained = np.concatenate([[], *questions]), np.isin(x, seen)
        is_empty = any(rows.size == 0 for rows in [seen, *questions])
        tested, was_flattered = np.isin(x, asked) & ~trained, bool(np.isin(asked, seen).any())
        fits.append(Fit(sigma.item(), lam.item(), trained, tested, asked, is_empty, was_flattered))
    if not fits:
        raise Wrong("your code never called leastSquaresRBF. The check follows your scheme by watching those calls.")
    asked = np.setdiff1d(np.concatenate([fit.asked for fit in fits]), final_rows)
    if outcome.arrays and len(asked) and not np.isin(asked, x).any():
        raise Wrong("your fits were tested only on rows that are not among your arguments.", Scheme.OUTSIDE_ROWS)
    return fits


def _empty_folds(fits: list[Fit]) -> list[str]:
    return [Scheme.EMPTY_FOLD] if any(fit.is_empty for fit in fits) else []


def _validating(fits: list[Fit]) -> list[Fit]:
    if not any(fit.tested.any() for fit in fits):
        seen = _empty_folds(fits)
        if not any(fit.asked.size for fit in fits):
            raise Wrong("no fit was asked to predict any rows.", *seen)
        if any(fit.was_flattered for fit in fits):
            seen.append(Scheme.TRAINING_ROWS)
        raise Wrong("no fit was tested on rows that it was not trained on.", *seen)
    return [fit for fit in fits if fit.tested.any()]


def _check_scattered(fits: list[Fit]) -> None:
    blocks = sum(np.count_nonzero(np.diff(fit.tested, prepend=False) & fit.tested) for fit in fits)
    if blocks < sum(min(fit.tested.sum(), fit.trained.sum()) for fit in fits) / 5:
        raise Wrong("the rows that you hold out are a block of neighbours in x.", Scheme.NEIGHBOURS)


def _check_share_held(fits: list[Fit], least: float) -> None:
    held = np.any([fit.tested for fit in fits], axis=0)
    if held.mean() < least:
        raise Wrong(f"only {held.sum()} of the {len(held)} rows were ever held out.", Scheme.FEW_HELD)


def _check_every_width_tested(fits: list[Fit], sigmas: np.ndarray, folds: int) -> None:
    fits = _validating(fits)
    _check_scattered(fits)
    for sigma in sigmas:
        count = sum(fit.sigma == sigma for fit in fits)
        if count == 0:
            seen = [Scheme.SETTINGS_SWAPPED] if any(fit.lam == sigma for fit in fits) else []
            raise Wrong(f"sigma = {show(sigma)} was never tested.", *seen)
        if count < folds:
            raise Wrong(f"sigma = {show(sigma)} was tested on one split only.", Scheme.ONE_SPLIT)
