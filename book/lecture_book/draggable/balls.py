"""The least-squares point to drag around the L1 and L2 balls."""

from typing import Any

import numpy as np

import lecture_lib as ll

from ..style import BLUE, ORANGE, RED
from .output import show
from .scene import Array, Frame, Scene, Shape, contour, grid, outline

PHI = np.array([[1.0, 0.3], [0.0, 0.95]])
CORNERS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
BALLS: list[tuple[str, Any, str, tuple[float, ...]]] = [
    ("diamond (lasso)", ll.lasso_budget, RED, ()),
    ("disc (ridge)", ll.ridge_budget, BLUE, (4, 3)),
]
FAR = 20  # well outside the picture


def zero_region(corner: Array) -> Array:
    """Return the triangle of least-squares points for which this corner is the diamond's best point.

    The corner is best when ΦᵀΦ(point − corner) lies between the outward normals of the two sides that meet there.
    """
    across = corner[::-1]
    edges = np.linalg.solve(PHI.T @ PHI, np.transpose([corner + across, corner - across])).T
    return np.vstack([corner, corner + FAR * edges])


def background(ax: Any) -> None:
    for corner in CORNERS:
        ax.fill(*zero_region(corner).T, color=ORANGE, alpha=0.22, linewidth=0)
        ray = corner + FAR * np.linalg.solve(PHI.T @ PHI, corner)
        ax.plot(*np.transpose([[0, 0], corner, ray]), ":", color=BLUE, linewidth=0.9)
    for x, y, index in [(2.8, 0.4, 2), (-2.8, -0.4, 2), (-0.85, 2.35, 1), (-0.45, -2.2, 1)]:
        ax.text(x, y, f"$w_{index} = 0$", ha="center", va="center", size=11)
    ax.fill(*outline(contour(np.eye(2), [0, 0], 1)).T, facecolor=(BLUE, 0.08), edgecolor=BLUE)
    ax.fill(*CORNERS.T, facecolor=(RED, 0.12), edgecolor=RED)
    ax.set(xlim=(-3.7, 3.7), ylim=(-2.6, 2.6), aspect="equal", xlabel="$w_1$", ylabel="$w_2$")


def frame(point: Array, _: float) -> Frame:
    shapes, lines = [], []
    for name, solver, colour, dashes in BALLS:
        w, _ = solver(PHI, PHI @ point, 1)
        touching = contour(PHI, point, float(np.linalg.norm(PHI @ (w - point))))
        shapes.append(Shape("ellipse", touching, colour, width=1, dashes=dashes))
        shapes.append(Shape("dot", w, colour, f"best point of the {name}"))
        weights = ["exactly 0" if abs(weight) < 1e-9 else f"{weight:.2f}" for weight in w]
        lines.append(f"{name.capitalize()}: w₁ = {weights[0]}, w₂ = {weights[1]}.")
    return Frame(shapes, "\n".join(lines))


SCENE = Scene(
    background,
    grid(np.linspace(-3.5, 3.5, 71), np.linspace(-2.4, 2.4, 49)),
    frame,
    handle="The least-squares point",
    alt="Error contours around the least-squares point touch a diamond and a disc. From four wide shaded regions they "
    "touch the diamond at a corner, where a weight is zero. For the disc, that happens only on dotted lines.",
    start=(1.7, 1.4),
    still=(0.6, 1.9),
)


def drag_balls() -> None:
    """Show the best points of the L1 and L2 balls, with the least-squares point to drag."""
    show(SCENE)
