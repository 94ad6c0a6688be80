"""The ways in which a Gaussian basis function is miswritten."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lecture_checks.questions.kit import Mistake


def gaussian_slips(result: Callable[[Callable[[np.ndarray], np.ndarray]], Any], s: Any) -> list[Mistake]:
    """Return the slips in a Gaussian. ``result`` maps a basis function of squared distance to the answer."""

    def slip(name: str, formula: str, hint: str, exponent: Callable[[np.ndarray], np.ndarray]) -> Mistake:
        text = f"This is the result of exp(−{formula}), for a distance d and a width σ. {hint}"
        with np.errstate(divide="ignore"):  # a centre is at distance 0 from itself
            return Mistake(name, text, gives=result(lambda d2: np.exp(-exponent(d2))))

    denominator = "Compare your denominator with the formula's."
    return [
        slip("σ for σ²", "d²/(2σ)", denominator, lambda d2: d2 / (2 * s)),
        slip("σ³ for σ²", "d²/(2σ³)", denominator, lambda d2: d2 / (2 * s**3)),
        slip("3 for 2", "d²/(3σ²)", denominator, lambda d2: d2 / (3 * s**2)),
        slip("distance cubed", "d³/(2σ²)", "Which power of d belongs there?", lambda d2: d2**1.5 / (2 * s**2)),
        slip("distance squared twice", "d⁴/(2σ²)", "Is your distance already squared?", lambda d2: d2**2 / (2 * s**2)),
        slip("distance not squared", "d/(2σ²)", "Which power of d belongs there?", lambda d2: d2**0.5 / (2 * s**2)),
        slip("square missing", "d/(2σ)", "Which power of d/σ belongs there?", lambda d2: d2**0.5 / (2 * s)),
        slip("doubled for squared", "2d/(2σ²)", "Is there a `* 2` where `** 2` belongs?", lambda d2: d2**0.5 / s**2),
        slip("σ doubled for squared", "d²/(4σ)", "Is there a `* 2` where `** 2` belongs?", lambda d2: d2 / (4 * s)),
        slip("fraction upside down", "σ²/(2d²)", "Which is divided by which?", lambda d2: s**2 / (2 * d2)),
        slip("the 2 is missing", "d²/σ²", denominator, lambda d2: d2 / s**2),
        slip("the 2 is squared too", "d²/(2σ)²", denominator, lambda d2: d2 / (2 * s) ** 2),
        slip("multiplied by 2σ²", "2σ²d²", "Do you divide by the denominator?", lambda d2: d2 * 2 * s**2),
        slip(
            "multiplied by σ²",
            "d²σ²/2",
            "Is all of 2σ² below the line? `a / 2 * b` multiplies by b.",
            lambda d2: d2 / 2 * s**2,
        ),
    ]
