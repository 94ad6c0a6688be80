"""The plots that chapters share. Each draws on ``ax``, or on the current axes, and returns them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from . import _inputs

DASHES = ("-", "--", "-.", ":")  # so that colour is not all that tells curves apart


def plot_fit(
    x: ArrayLike, t: ArrayLike, curves: Mapping[str, Callable[..., ArrayLike]], ax: Axes | None = None
) -> Axes:
    """Plot data with one feature and, over it, each named function of x, such as ``{"cubic": model.predict}``."""
    _inputs.check_row_order({"x": x, "t": t})
    x, t = _inputs.problem(_inputs.vector(x, "x"), t, ("x", "t"))
    ax = ax or plt.gca()
    ax.plot(x, t, "o", color="0.45", markersize=5 if len(t) < 50 else 2.5, label="data")
    grid = np.linspace(x.min(), x.max(), 400)
    for (name, curve), dashes in zip(curves.items(), cycle(DASHES)):
        ax.plot(grid, curve(grid), dashes, label=name)
    ax.set(xlabel="$x$", ylabel="$t$")
    ax.legend()
    return ax


def plot_errors(settings: ArrayLike, errors: Mapping[str, ArrayLike], xlabel: str, ax: Axes | None = None) -> Axes:
    """Plot each named curve of mean squared errors against a setting, on a logarithmic error axis."""
    ax = ax or plt.gca()
    for (name, curve), dashes in zip(errors.items(), cycle(DASHES)):
        ax.plot(*_inputs.problem(settings, curve, ("settings", f"errors[{name!r}]")), dashes, marker=".", label=name)
    ax.set(xlabel=xlabel, ylabel="mean squared error", yscale="log")
    ax.legend()
    return ax


def plot_path(
    gammas: ArrayLike, weights: ArrayLike, names: Sequence[str] | None = None, ax: Axes | None = None
) -> Axes:
    """Plot what ``lasso_path`` returns, with γ falling from left to right."""
    weights, gammas = _inputs.problem(weights, gammas, ("weights", "gammas"))
    if names is not None and len(names) != weights.shape[1]:
        raise ValueError(f"names has {len(names)} entries but there are {weights.shape[1]} weights")
    ax = ax or plt.gca()
    lines = [ax.plot(gammas, weight, dashes)[0] for weight, dashes in zip(weights.T, cycle(DASHES))]
    ax.set(xlabel=r"$\gamma$", ylabel="weight")
    ax.xaxis.set_inverted(True)
    if names is not None:
        ax.legend(lines, names, loc="center left", bbox_to_anchor=(1, 0.5))
    return ax
