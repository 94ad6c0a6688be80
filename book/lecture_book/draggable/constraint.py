"""A point to drag along a constraint, with the gradients of the objective and of the constraint."""

from typing import Any

import numpy as np
from scipy.optimize import brentq

import lecture_lib as ll

from ..style import BLUE, GREY, RED
from .output import show
from .scene import Array, Frame, Scene, Shape, contour, draw_contours

# The objective is f(w) = ½‖t − Φw‖², and the constraint is g(w) = ½(1 − ‖w‖²) = 0.
PHI = np.diag([1.0, 3.0])
T = np.array([3.2, 2.4])
CENTRE = ll.least_squares(PHI, T)
SHORTENING = 8  # of the gradient of f, so that its arrow fits


def on_circle(angle: Any) -> Array:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def gradient(w: Array) -> Array:
    return PHI.T @ (PHI @ w - T)


def slope_along(w: Array) -> float:
    """Return the rate at which f rises anticlockwise along the circle."""
    return float(gradient(w) @ [-w[1], w[0]])


def track() -> Array:
    """Return stops all round the circle, with one exactly at the minimum and one at the maximum."""
    best, _ = ll.ridge_budget(PHI, T, 1)
    lowest = np.arctan2(best[1], best[0])
    highest = brentq(lambda angle: slope_along(on_circle(angle)), lowest + 0.1, lowest + 2 * np.pi - 0.1)
    arcs = [(lowest, highest), (highest, lowest + 2 * np.pi)]
    return on_circle(np.concatenate([np.linspace(*arc, 45, endpoint=False) for arc in arcs]))[np.newaxis]


def background(ax: Any) -> None:
    draw_contours(ax, PHI, CENTRE, np.arange(1, 14))
    ax.plot(*on_circle(np.linspace(0, 2 * np.pi, 121)).T, color=BLUE, linewidth=1.5)
    ax.plot(*CENTRE, "x", color=GREY)
    ax.annotate("least $f$", CENTRE, (0, 7), textcoords="offset points", ha="center", color=GREY, size=11)
    ax.text(-0.9, 0.85, "$g = 0$", ha="right", color=BLUE, size=11)
    ax.set(xlim=(-3.1, 3.9), ylim=(-3.3, 1.4), aspect="equal", xlabel="$w_0$", ylabel="$w_1$")


def frame(w: Array, _: float) -> Frame:
    grad_f, grad_g, slope = gradient(w), -w, slope_along(w)
    tip_f = w + grad_f / SHORTENING
    tip_along = w + slope * np.array([-w[1], w[0]]) / SHORTENING
    error = float(np.linalg.norm(T - PHI @ w))
    shapes = [
        Shape("ellipse", contour(PHI, CENTRE, error), RED, width=1),
        Shape("line", [tip_f, tip_along], GREY, width=0.8, dashes=(1, 2)),
        Shape("arrow", [w, w + grad_g], BLUE, "∇g", tag="∇g"),
        Shape("arrow", [w, tip_f], RED, f"∇f, at 1/{SHORTENING} scale", tag="∇f"),
        Shape("arrow", [w, tip_along], "#000000", "its part along the circle", width=2.5),
    ]
    reading = f"f = {error**2 / 2:.3f}. The part along the circle has length {abs(slope):.2f}.\n"
    if abs(slope) > 1e-6:
        return Frame(shapes, reading + f"To lower f, move {'clockwise' if slope > 0 else 'anticlockwise'}.")
    lam = grad_f @ grad_g
    return Frame(shapes, reading + f"The {'minimum' if lam > 0 else 'maximum'}: ∇f = λ∇g, with λ = {lam:.2f}.")


SCENE = Scene(
    background,
    track(),
    frame,
    handle="The point on the circle",
    alt="A circle crosses the elliptical contours of f. At a point on it, arrows show the gradients of f and g, and "
    "the part of f's gradient along the circle. That part vanishes only at the minimum and the maximum.",
    start=(0.9, -0.45),
    still=(0.9, -0.45),
    loop=True,
)


def drag_constraint() -> None:
    """Show both gradients and the tangential part, with a point to drag round a circle."""
    show(SCENE)
