"""One data point to drag, while three lines refit."""

from typing import Any

import numpy as np

import lecture_lib as ll

from ..style import BLUE, GREEN, GREY, ORANGE
from .output import show
from .scene import Array, Frame, Scene, Shape, grid

X = np.array([0.1, 0.47, 0.93, 1.31, 1.74, 2.12, 2.57, 2.95])
T = np.array([1.31, 0.92, 1.73, 1.42, 2.21, 1.83, 2.09, 2.72])
ENDS = np.array([-0.5, 10.5])
FITS: list[tuple[str, Any, str, tuple[float, ...]]] = [
    ("least squares", ll.least_squares, ORANGE, (4, 1.5)),
    ("least absolute error", ll.least_absolute, BLUE, ()),
    ("minimax", ll.minimax, GREEN, (6, 1.5, 1, 1.5)),
]


def background(ax: Any) -> None:
    ax.plot(X, T, "o", color=GREY)
    ax.set(xlim=ENDS, ylim=(-3.6, 9.6), xlabel="$x$", ylabel="$t$")


def frame(point: Array, _: float) -> Frame:
    Phi, t = ll.with_bias(np.append(X, point[0])), np.append(T, point[1])
    shapes, slopes = [], []
    for name, solver, colour, dashes in FITS:
        bias, slope = solver(Phi, t)
        shapes.append(Shape("line", np.column_stack([ENDS, bias + slope * ENDS]), colour, name, dashes=dashes))
        slopes.append(f"{name} {slope:z.2f}")
    leverage = Phi[-1] @ ll.pseudo_inverse(Phi)[:, -1]
    return Frame(shapes, f"Slopes: {', '.join(slopes)}.\nThe point's leverage is {leverage:.2f} out of 1.")


SCENE = Scene(
    background,
    grid(np.linspace(0, 10, 51), np.linspace(-3, 9, 49)),
    frame,
    handle="The data point that moves",
    alt="Eight points lie near a line, and a ninth can be moved. Above the others, it lifts minimax a lot and least "
    "squares a little, and least absolute error stays put. Far to the right, it tilts all three lines.",
    start=(1.6, 2.5),
    still=(2.0, 8.0),
)


def drag_outlier() -> None:
    """Show least squares, least absolute error and minimax, with one data point to drag."""
    show(SCENE)
