"""The ways in which a penalty is misapplied."""

from collections.abc import Callable
from typing import Any

from lecture_checks.questions.kit import Mistake


def penalty_slips(result: Callable[[Any], Any], value: Any, n: int, symbol: str = "λ") -> list[Mistake]:
    """Return the mistakes of scaling the penalty's ``value`` wrongly, for ``n`` rows, each with its ``result``."""
    halves = "Follow each factor of ½ through your derivation."
    rows = "The question adds up the rows' errors. Do you average them?"
    slips = {
        "ignored": (0 * value, "Is the penalty in your code, and can it affect the result?"),
        "replaced by 1": (value**0, f"Does {symbol} multiply the penalty?"),
        "halved": (value / 2, halves),
        "doubled": (value * 2, halves),
        "squared": (value**2, "Does something in your code square it?"),
        "under a square root": (value**0.5, "Does your code take a root that nothing squares again?"),
        "inverted": (1 / value, f"A larger {symbol} should give a stronger penalty, and yours gets weaker."),
        "multiplied by n": (value * n, rows),
        "divided by n": (value / n, "Does the number of rows appear in the question's objective?"),
    }
    return [
        Mistake(f"{symbol} {name}", f"This is the result with {symbol} {name}. {hint}", gives=result(wrong))
        for name, (wrong, hint) in slips.items()
    ]
