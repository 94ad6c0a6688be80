"""How a question's text and answers are written out, wherever it is shown."""

import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

MARKED = re.compile(r"\$([^$]+)\$|`([^`]+)`")


def pieces(text: str) -> Iterator[tuple[Literal["text", "maths", "code"], str]]:
    """Yield the text in runs, each with its kind. Maths stands between dollars, and code between backticks."""
    position = 0
    for found in MARKED.finditer(text):
        yield "text", text[position : found.start()]
        yield ("maths", found[1]) if found[1] else ("code", found[2])
        position = found.end()
    yield "text", text[position:]


def numbers(value: ArrayLike) -> str:
    """Return an answer as text, with each of its numbers to three decimals at most."""
    rounded = np.round(np.ravel(value).astype(float), 3) + 0  # + 0 turns -0 into 0
    return ", ".join(f"${np.format_float_positional(number, trim='-')}$" for number in rounded)
