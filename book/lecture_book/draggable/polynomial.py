"""One data point to drag, under polynomials of low and high degree."""

from functools import cache
from typing import Any

import numpy as np

import lecture_lib as ll
from lecture_lib.data import sine_data

from ..style import BLUE, GREY, RED
from .output import show
from .scene import Array, Frame, Scene, Setting, Shape, grid

X, T = sine_data(10, noise=0.05)
MOVED = 4
CURVE_X = (1 - np.cos(np.linspace(0, np.pi, 91))) / 2  # closest together at the ends, where the curves bend most
DEGREES: list[tuple[int, str, tuple[float, ...]]] = [(3, BLUE, (4, 1.5)), (9, RED, ())]
SHIFTS = np.linspace(-2, 2, 81)


def background(ax: Any) -> None:
    ax.plot(np.delete(X, MOVED), np.delete(T, MOVED), "o", color=GREY)
    ax.plot(X[MOVED], T[MOVED], "o", color=GREY, fillstyle="none")
    ax.vlines(X[MOVED], *(T[MOVED] + SHIFTS[[0, -1]]), color=GREY, linewidth=0.8, linestyle=":")
    ax.set(xlim=(-0.03, 1.03), ylim=(-3, 3), xlabel="$x$", ylabel="$t$")


@cache
def curve(degree: int, lam: float, target: float) -> Array:
    """Return the points of the ridge fit, with this target for the point that moves."""
    t = T.copy()
    t[MOVED] = target
    w = ll.ridge(ll.polynomial_basis(X, degree), t, lam)
    return np.column_stack([CURVE_X, ll.polynomial_basis(CURVE_X, degree) @ w])


def frame(point: Array, lam: float) -> Frame:
    shapes, moves = [], []
    for degree, colour, dashes in DEGREES:
        before, after = curve(degree, lam, T[MOVED]), curve(degree, lam, point[1])
        shapes.append(Shape("line", before, colour, width=0.5))
        shapes.append(Shape("line", after, colour, f"degree {degree}", dashes=dashes))
        moves.append(f"degree {degree} by up to {np.abs(after - before).max():.2f}")
    reading = f"The point has moved by {abs(point[1] - T[MOVED]):.2f}. Thin lines show the fits before it moved.\n"
    return Frame(shapes, reading + f"The curves have moved: {', and '.join(moves)}.")


SCENE = Scene(
    background,
    grid([X[MOVED]], T[MOVED] + SHIFTS).reshape(1, -1, 2),
    frame,
    handle="The data point that moves up and down",
    alt="Polynomials of degrees 3 and 9 are fitted to ten points, and the fifth point can be moved. The cubic hardly "
    "changes. Degree 9 follows the point and swings widely near the ends, unless a ridge penalty steadies it.",
    start=(X[MOVED], T[MOVED]),
    still=(X[MOVED], T[MOVED] + 0.5),
    setting=Setting("Penalty λ", [0, 1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2, 1], start=0, still=0),
)


def drag_polynomial() -> None:
    """Show polynomials of degrees 3 and 9, with one data point to drag and a slider for ridge's penalty."""
    show(SCENE)
