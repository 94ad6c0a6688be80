"""The start of gradient descent to drag, with a slider for the step size."""

from functools import cache
from typing import Any

import numpy as np

import lecture_lib as ll

from ..style import BLUE
from .output import show
from .scene import Array, Frame, Scene, Setting, Shape, draw_contours, grid

PHI = np.diag(np.sqrt([1.0, 10.0]))
T = np.zeros(2)
BEST = ll.least_squares(PHI, T)
STEPS = 20


def background(ax: Any) -> None:
    draw_contours(ax, PHI, BEST, np.arange(1, 11))
    ax.plot(*BEST, "x", color="black")
    ax.set(xlim=(-4.4, 4.4), ylim=(-2.7, 2.7), aspect="equal", xlabel="$w_1$", ylabel="$w_2$")


@cache
def step_powers(alpha: float) -> Array:
    """Return (I − αΦᵀΦ)ᵏ for each k, since a step multiplies the way left to go by I − αΦᵀΦ."""
    step = np.eye(2) - alpha * PHI.T @ PHI
    return np.array([np.linalg.matrix_power(step, k) for k in range(STEPS + 1)])


def behaviour(start: Array, alpha: float) -> str:
    """Return a sentence on how the path moves across the valley, which is the steep direction."""
    factor = round(step_powers(alpha)[1, 1, 1], 9)
    if start[1] == BEST[1]:
        return "It starts on the valley's floor, and stays on it."
    if factor < -1:
        return "It zigzags ever wider, and runs away."
    if factor == -1:
        return "It zigzags for ever, and never settles."
    if factor < 0:
        return "It zigzags across the valley, and converges."
    return "It converges without crossing the valley."


def frame(start: Array, alpha: float) -> Frame:
    path = BEST + step_powers(alpha) @ (start - BEST)
    reading = f"After {STEPS} steps, the path is {np.linalg.norm(path[-1] - BEST):.2f} from the minimum.\n"
    return Frame([Shape("trail", path, BLUE, "gradient descent", width=1.3)], reading + behaviour(start, alpha))


SCENE = Scene(
    background,
    grid(np.linspace(-4, 4, 41), np.linspace(-2.4, 2.4, 25)),
    frame,
    handle="The start of gradient descent",
    alt="Twenty steps of gradient descent cross the contours of a long, narrow bowl. Small steps creep along the "
    "valley. Above a step size of 0.1 the path zigzags across it, and above 0.2 the path runs away.",
    start=(-3.6, 1.4),
    still=(-3.6, 1.4),
    setting=Setting("Step size α", [0.02, 0.05, 0.08, 0.1, 0.12, 0.15, 0.18, 0.19, 0.2, 0.21, 0.22], 0.05, 0.18),
)


def drag_descent() -> None:
    """Show the path of gradient descent, with its start to drag and a slider for the step size."""
    show(SCENE)
