"""Big-O expressions in n, d and t, compared by how they grow and not by how they are spelt.

With n = xᵃ, d = xᵇ and t = xᶜ, an expression grows as some power of x: products add powers, and sums take the largest.
Two expressions are the same big O when that power agrees over a grid of (a, b, c).
"""

import re
import unicodedata

import numpy as np

from ..outcome import Wrong

SIZES = dict(zip("ndt", np.indices((7, 7, 7)).reshape(3, -1).astype(float)))
CONSTANT = 0 * SIZES["n"]
NUMBER = r"\d+(?:\.\d+)?"
LOG_POWER = 0.01  # a logarithm outgrows a constant, but no power that anyone would write
MOST_TOKENS = 200  # bounds the depth of the parser's recursion


def growth(text: str) -> np.ndarray:
    """Return the power of x with which the expression grows, at each point of the grid."""
    tokens = _tokens(text)

    def take(*options: str) -> str:
        return tokens.pop() if tokens and tokens[-1] in options else ""

    def fail() -> Wrong:
        return Wrong(f'{text!r} cannot be read as a cost in n, d and t. Write it like "O(n^4 + d t^2)".')

    def total() -> np.ndarray:
        power = product()
        while take("+", "-"):
            power = np.maximum(power, product())
        return power

    def product() -> np.ndarray:
        power = factor()
        while tokens and tokens[-1] not in "+-),":
            operator = take("*", "/")
            operand = factor()
            power = power - operand if operator == "/" else power + operand
        return power

    def bracketed() -> list[np.ndarray]:
        items = [total()]
        while take(","):
            items.append(total())
        if not take(")"):
            raise fail()
        return items

    def factor() -> np.ndarray:
        token = tokens.pop() if tokens else ""
        if token == "min" and take("("):
            power = np.min(bracketed(), axis=0)
        elif token == "(" or (token == "max" and take("(")):
            power = np.max(bracketed(), axis=0)
        elif token == "log":
            power = LOG_POWER * factor()
        elif token in SIZES or re.fullmatch(NUMBER, token):
            power = SIZES.get(token, CONSTANT)
        else:
            raise fail()
        while tokens and tokens[-1][0] == "^":
            power = power * float(tokens.pop()[1:])
        return power

    if len(tokens) > MOST_TOKENS:
        raise fail()
    result = total()
    if tokens:
        raise fail()
    return result


def _tokens(text: str) -> list[str]:
    """Return the tokens in reverse order. Typed, LaTeX and Unicode spellings all come out the same."""
    text = unicodedata.normalize("NFKC", re.sub("[⁰¹²³⁴-⁹]+", r"^\g<0> ", text)).lower().strip().rstrip(".")
    for pattern, plain in [
        (r"\\(left|right|big|mathcal|mathrm|text|operatorname)|\\[,;! ()]|[$`]", " "),
        (r"\{\s*o\s*\}|big[- ]?oh?|\\?theta|θ|(?<![a-z])o(?![a-z])", " "),
        (r"\*\*", "^"),
        (r"\\cdot|\\times|[×·⋅∗x]", "*"),
        (r"ma\*", "max"),
        (r"[{\[]", "("),
        (r"[}\]]", ")"),
        (rf"\^\s*(?:\(\s*({NUMBER})\s*\)|({NUMBER}))", r"^\1\2 "),
        (r"(?<=[ndt])\d", "?"),  # is n2 a square, or twice n?
        (r"\\", ""),
    ]:
        text = re.sub(pattern, plain, text)
    if "^" in re.sub(rf"\^{NUMBER}", "", text):  # an exponent that is not a number
        return ["?"]
    return re.findall(rf"max|min|log|\^?{NUMBER}|\S", text)[::-1]
