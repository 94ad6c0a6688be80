"""Whether two arrays are near enough for the feedback to call them equal."""

from typing import Any

import numpy as np

# How near two values must be for a hint. It is looser than a check's own tolerance, and changes no mark.
RELATIVE, ABSOLUTE = 1e-5, 1e-9


def entries_near(got: Any, wanted: Any) -> np.ndarray:
    """Return whether each entry is near the wanted one. Large entries cannot hide a difference in small ones."""
    size = np.abs(wanted)
    return np.asarray(np.abs(got - wanted) <= RELATIVE * (size + np.median(size)) + ABSOLUTE)


def near(got: Any, wanted: Any) -> bool:
    return np.shape(got) == np.shape(wanted) and np.size(got) > 0 and bool(entries_near(got, wanted).all())
