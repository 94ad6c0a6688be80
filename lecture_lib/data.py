"""Seeded data sets, each made to teach one lesson."""

from typing import NamedTuple

import numpy as np

from . import _inputs
from ._inputs import Matrix, Seed, Vector
from .bases import polynomial_basis, with_bias


class Split(NamedTuple):
    """Training rows and test rows. ``X`` is (n, d) and ``y`` is flat."""

    X: Matrix
    y: Vector
    Xtest: Matrix
    ytest: Vector


def lecture_points() -> tuple[Vector, Vector]:
    """Return the ten noisy samples of sin 2πx in Bishop's figure, rebuilt from the degree-9 polynomial through them."""
    w = [0.35, 232.37, -5321.83, 48568.31, -231639.30, 640042.26, -1061800.52, 1042400.18, -557682.99, 125201.43]
    x = np.arange(10) / 9
    return x, polynomial_basis(x, 9) @ w


def sine_data(n: int = 10, noise: float = 0.3, seed: Seed = 0) -> tuple[Vector, Vector]:
    """Return ``n`` evenly spaced x in [0, 1], and sin 2πx plus Gaussian noise of that deviation."""
    x = np.linspace(0, 1, _inputs.whole(n, "n", least=1))
    noise = _inputs.number(noise, "noise", zero_allowed=True)
    return x, np.sin(2 * np.pi * x) + _inputs.generator(seed).normal(0, noise, len(x))


def bases_data(n: int = 200, seed: Seed = 0) -> Split:
    """Return assignment 2's data: a trend and a finer pattern on [−10, 10], with noise of deviation 7."""
    rng = _inputs.generator(seed)
    x = rng.uniform(-10, 10, (2, _inputs.whole(n, "n", least=1)))
    x[0].sort()
    return _split(x, 200 - 0.5 * x - 1.3 * x**2 + 0.32 * x**3 + 20 * np.sin(5 * x) + rng.normal(0, 7, x.shape))


def outlier_data(n: int = 500, seed: Seed = 0) -> Split:
    """Sample −5x on [0, 1] with unit noise. A fifth of the training rows, and no test row, have U(0, 25) added."""
    rng, n = _inputs.generator(seed), _inputs.whole(n, "n", least=1)
    x = rng.uniform(0, 1, (2, n))
    y = -5 * x + rng.normal(size=x.shape)
    y[0, rng.choice(n, n // 5, replace=False)] += rng.uniform(0, 25, n // 5)
    return _split(x, y)


def chirp_data(n: int = 200, seed: Seed = 0) -> Split:
    """Sample sin(1/x) on [0.03, 1] with noise of deviation 0.1.

    Towards 0 the period shortens and the rows crowd together.
    """
    rng = _inputs.generator(seed)
    x = 0.03 ** rng.uniform(0, 1, (2, _inputs.whole(n, "n", least=1)))
    return _split(x, np.sin(1 / x) + rng.normal(0, 0.1, x.shape))


def prime_data(n: int = 105, features: int = 100, seed: Seed = 0) -> Split:
    """Draw Gaussian features and unit noise. Counting the bias as 1, only weights at prime positions are not zero."""
    rng, features = _inputs.generator(seed), _inputs.whole(features, "features", least=1)
    prime = [k > 1 and all(k % j for j in range(2, int(k**0.5) + 1)) for k in range(1, features + 2)]
    w = rng.normal(size=features + 1) * prime
    X, Xtest = rng.normal(size=(2, _inputs.whole(n, "n", least=1), features))
    y, ytest = (with_bias(rows) @ w + rng.normal(size=len(rows)) for rows in (X, Xtest))
    return Split(X, y, Xtest, ytest)


def _split(x: Matrix, y: Matrix) -> Split:
    return Split(x[0, :, None], y[0], x[1, :, None], y[1])
