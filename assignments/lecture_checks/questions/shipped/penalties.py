"""The ways in which a penalty is misapplied."""

from collections.abc import Callable
from typing import Any

from lecture_checks.questions.kit import Mistake


def penalty_slips(
    result: Callable[[Any], Any],
    value: Any,
    n: int,
    symbol: str = "λ",
    *,
    with_ignored: bool = True,
    on_factors: str = "",
) -> list[Mistake]:
    """Return the mistakes of scaling the penalty's ``value`` wrongly, for ``n`` rows, each with its ``result``.

    ``on_factors`` is a further sentence for the hints about a wrong factor.
    """
    halves = f"Follow each factor of ½ through your derivation. {on_factors}".strip()
    averaged = f"The question adds up the rows' errors. Do you average them? {on_factors}".strip()
    counted = f"Does the number of rows appear in the question's objective? {on_factors}".strip()
    slips = {
        "ignored": (0 * value, "Is the penalty in your code, and can it affect the result?"),
        "replaced by 1": (value**0, f"Does {symbol} multiply the penalty?"),
        "halved": (value / 2, halves),
        "doubled": (value * 2, halves),
        "squared": (value**2, "Does something in your code square it?"),
        "under a square root": (value**0.5, "Does your code take a root that nothing squares again?"),
        "inverted": (1 / value, f"A larger {symbol} should give a stronger penalty, and yours gets weaker."),
        "multiplied by n": (value * n, averaged),
        "divided by n": (value / n, counted),
    }
    if not with_ignored:
        del slips["ignored"]
    return [
        Mistake(f"{symbol} {name}", f"This is the result with {symbol} {name}. {hint}", gives=result(wrong))
        for name, (wrong, hint) in slips.items()
    ]
