"""Rules that judge an outcome by its behaviour. A rule returns if the answer is right, and raises Wrong if not."""

from typing import Any

import numpy as np

from ..outcome import NO_RESULT, WRONG_SHAPE, Compared, Outcome, Wrong, numbers, rule, show, show_pair

ROUNDING = 1e-6  # relative: far above the rounding of any stable method, and far below any slip in a formula
SOLVER_GAP = 1e-5  # relative: how far above the optimum a linear program's solver may stop
ZERO = 1e-7  # what passes for 0, where a relative tolerance would allow nothing
BELOW_ZERO = -1e-9  # a weight that rests on a bound of 0 comes back no lower than this
ZERO_WEIGHT = 1e-4  # an iterative lasso may leave this much in a weight that should be 0
KKT_SHARE = 0.01  # of γ: room for a student's own stopping rule
NEAR_GAP = 0.01  # relative: an error this close to the least is that of a search which stopped early
MOST_DRIFT = 0.15  # a fit in two stages, or with a slight penalty, stays below this; a smoother does not
EXPLAINED_SHARE = 0.8  # of a squared error: the share that one cause must explain to be named

HUGE, UNSHRUNK = "huge entries", "weights not shrunk"  # what `penrose` and `lasso_conditions` observe
HUGE_FACTOR = 1e8  # times the right size: only dividing by rounding error gives so much
# What `least_error` observes. ONE_SIDE is a fit that touches the rows, and has none of them beyond it.
ONE_SIDE, NONE_NEGATIVE, NEARLY_LEAST = "rows on one side", "no negative weight", "nearly the least"
ABOVE_LIMIT = "above the limit"  # what `error_below` observes
INTERPOLATES, SMOOTHS = "through the rows", "smooths again"  # what `least_squares_below` observes
UNBALANCED = "right terms in the wrong proportion"  # what `same_but_for_scale` observes


@rule
def close(outcome: Outcome, accepted: list[Any], tolerance: Any, what: str = "entry") -> None:
    """Check that the answer is within ``tolerance``, one number or one an entry, of one of the accepted arrays."""
    compare(outcome.value, accepted, tolerance, what)


def _numbers_like(value: Any, wanted: Any, part: str = "result") -> np.ndarray:
    """Return the value as numbers shaped like ``wanted``. A wrong shape raises Wrong, with both arrays for hints."""
    try:
        return numbers(value, np.shape(wanted))
    except Wrong as wrong:
        if WRONG_SHAPE in wrong.seen:
            wrong.compared = Compared(np.array(value, dtype=float), np.asarray(wanted), part)
        raise


def compare(value: Any, accepted: list[Any], tolerance: Any, what: str, part: str = "result") -> None:
    got = _numbers_like(value, accepted[0], part)
    wanted = np.asarray(min(accepted, key=lambda a: (np.abs(got - a) - tolerance).max()))
    excess = np.abs(got - wanted) - tolerance
    if excess.max() > 0:
        where = np.unravel_index(excess.argmax(), got.shape)
        mine, right = show_pair(got[where].item(), wanted[where].item())
        place = f"your {what} {[int(i) for i in where]}" if got.ndim else "your result"
        raise Wrong(f"{place} is {mine}; it should be {right}.", compared=Compared(got, wanted, part))


@rule
def least_error(
    outcome: Outcome, X: Any, y: Any, rows: Any, norm: str, least: float, negative: bool, best: Any = None
) -> None:
    """Check that the model is linear and has the least ``norm``, "total" or "maximum", of absolute errors.

    Ties all pass.

    ``rows`` begins with the origin and the unit vectors, whose predictions give the weights wherever they are kept.
    ``negative`` says that the best fit has a negative weight, and ``best`` holds its predictions.
    """
    predictions = numbers(outcome.value, (len(rows),))
    bias, w = predictions[0], predictions[1 : X.shape[1] + 1] - predictions[0]
    scale = np.abs(y).max()
    if np.abs(predictions - bias - rows @ w).max() > ROUNDING * max(scale, np.abs(predictions).max()):
        raise Wrong("your predictions are not a linear function of the rows that predict is given.")
    r = y - bias - X @ w
    error = np.abs(r).sum() if norm == "total" else np.abs(r).max()
    if error > least * (1 + SOLVER_GAP) + ZERO * scale:
        mine, lowest = show_pair(error, least)
        message, seen = f"your {norm} error is {mine}; the least possible is {lowest}.", []
        if r.min() > -ROUNDING * scale or r.max() < ROUNDING * scale:
            message += " All the rows lie on one side of your fit."
            if np.abs(r).min() < ROUNDING * scale:
                seen.append(ONE_SIDE)
        elif negative and min(bias, w.min()) > BELOW_ZERO:
            seen.append(NONE_NEGATIVE)
        if error < least * (1 + NEAR_GAP):
            seen.append(NEARLY_LEAST)
        raise Wrong(message, *seen, compared=None if best is None else Compared(predictions, best))


@rule
def error_below(outcome: Outcome, y: Any, limit: float, what: str, curve: Any = None, parts: Any = None) -> None:
    """Check that the mean squared error of the predictions is under ``limit``.

    ``curve`` holds the targets without their noise, at every k-th row. ``parts`` maps names to columns at those rows,
    and the first whose columns explain most of the distance from the curve is observed. Nothing is observed of
    predictions that are far worse than 0 everywhere, since no missing part accounts for that.
    """
    predictions = numbers(outcome.value, y.shape)
    error = np.mean((predictions - y) ** 2)
    if not error < limit:
        seen = []
        if parts and error < 2 * np.mean(y**2):
            gap = curve - predictions[:: len(y) // len(curve)]
            seen = [name for name, columns in parts.items() if _share_explained(gap, columns) > EXPLAINED_SHARE]
        raise Wrong(f"your {what} error is {show(error)}; it must be under {show(limit)}.", ABOVE_LIMIT, *seen[:1])


@rule
def least_squares_below(outcome: Outcome, y: Any, limit: float, **fit: Any) -> None:
    """Check the training error as ``error_below`` does, and that the fit is one of least squares.

    The result holds the ``fitted`` values, and their ``drift``: the share of a small change in them that a second fit
    loses. Least squares projects, so it loses none. A smoother smooths it again.
    """
    result = outcome.value or {"fitted": None}
    error_below(Outcome(result["fitted"]), y, limit, **fit)
    error = np.mean((numbers(result["fitted"], y.shape) - y) ** 2)
    if error < limit / 2:
        raise Wrong(f"your training error is {show(error)}, which is far less than the noise.", INTERPOLATES)
    if not result["drift"] < MOST_DRIFT:
        raise Wrong("fitted to its own predictions, your model does not give them back.", SMOOTHS)


def _share_explained(values: np.ndarray, columns: np.ndarray) -> float:
    fitted = columns @ np.linalg.lstsq(columns, values, rcond=None)[0]
    return float(fitted @ fitted / (values @ values))


@rule
def pair(outcome: Outcome, names: list[str], wanted: list[Any], tolerance: float) -> None:
    """Check that the answer is two things, each close to what is wanted of it.

    None is not judged, and 0 stands for all zeros.
    """
    if outcome.value is None:
        raise Wrong("the result is None.", NO_RESULT)
    if not isinstance(outcome.value, list) or len(outcome.value) != 2:
        raise Wrong(f"the result should be a pair: ({', '.join(names)}).")
    for name, value, right in zip(names, outcome.value, wanted):
        if right is None:
            continue
        is_bare_zero = isinstance(value, np.ndarray) and value.ndim == 0 and value == 0
        if is_bare_zero and not np.any(right):
            continue
        try:
            compare(value, [right], tolerance * np.abs(right).max() + ZERO, "entry", name)
        except Wrong as wrong:
            raise Wrong(f"in the {name}, {wrong}", *wrong.seen, compared=wrong.compared) from None


def standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


@rule
def same_but_for_scale(outcome: Outcome, wanted: Any, terms: Any = None) -> None:
    """Check that the values at several points are the wanted ones, times a positive factor, plus a constant.

    ``terms`` has a column for each of the terms that add up to ``wanted``.
    """
    if isinstance(outcome.value, list) and outcome.value:
        numbers(outcome.value[0], ())
    got = numbers(outcome.value, wanted.shape)
    if not np.abs(standardised(got) - standardised(wanted)).max() < ROUNDING:
        seen = [UNBALANCED] if terms is not None and _is_positive_mix(got, terms) else []
        raise Wrong(
            f"at {len(got)} weight vectors your values begin {', '.join(map(show, got[:3]))}, and no positive factor"
            " and constant turn them into the objective's.",
            *seen,
        )


def _is_positive_mix(values: np.ndarray, terms: np.ndarray) -> bool:
    target, columns = standardised(values), np.column_stack([standardised(term) for term in terms.T])
    if not np.isfinite(target).all():
        return False
    factors = np.linalg.lstsq(columns, target, rcond=None)[0]
    return bool(factors.min() > ROUNDING and np.abs(columns @ factors - target).max() < ROUNDING)


@rule
def penrose(outcome: Outcome, A: Any) -> None:
    """Check that the answer G meets the four Penrose conditions."""
    wanted = np.linalg.pinv(A, ZERO)
    G = _numbers_like(outcome.value, wanted)
    sides = {
        "ΦGΦ = Φ": (A @ G @ A, A),
        "GΦG = G": (G @ A @ G, G),
        "(ΦG)ᵀ = ΦG": ((A @ G).T, A @ G),
        "(GΦ)ᵀ = GΦ": ((G @ A).T, G @ A),
    }
    broken = [
        name
        for name, (left, right) in sides.items()
        if not np.abs(left - right).max() <= ROUNDING * np.abs(right).max()
    ]
    if broken:
        largest = np.abs(G).max()
        seen = [HUGE] if largest > HUGE_FACTOR * np.abs(wanted).max() else []
        message = f"your G, whose largest entry is {show(largest)}, breaks {' and '.join(broken)}."
        raise Wrong(message, *seen, compared=Compared(G, wanted))


@rule
def lasso_conditions(outcome: Outcome, Phi: Any, t: Any, gamma: float, best: Any = None) -> None:
    """Check that the weights meet the lasso's KKT conditions to within 1% of γ. ``best`` holds weights that do."""
    w = numbers(outcome.value, Phi.shape[1:])
    correlation = (t - Phi @ w) @ Phi
    zero = np.abs(w) < ZERO_WEIGHT
    excess = np.where(zero, np.abs(correlation) - gamma, np.abs(correlation - gamma * np.sign(w)))
    j = excess.argmax()
    if not excess[j] <= KKT_SHARE * gamma:
        needed = f"lie within ±{show(gamma)}" if zero[j] else f"be {show(gamma * np.sign(w[j]))}"
        found = show(correlation[j])
        message = f"your weight [{j}] is {show(w[j])}, so its column's φᵀr should {needed}; it is {found}."
        seen = []
        if not zero.all() and np.abs(correlation[~zero]).max() <= KKT_SHARE * gamma:
            seen.append(UNSHRUNK)
        raise Wrong(message, *seen, compared=None if best is None else Compared(w, best))
