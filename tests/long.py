import pytest


def one_then_all(first, names):
    """Return a test's parameters, of which the usual run tries `first`, and `pytest -m long` the others."""
    assert first in names
    return [name if name == first else pytest.param(name, marks=pytest.mark.long) for name in names]
