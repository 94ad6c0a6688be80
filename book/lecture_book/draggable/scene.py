"""What a figure to drag is made of. Every point is in the coordinates of its data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


@dataclass(frozen=True)
class Shape:
    """Something that moves with the handle. It is in the legend if it has a label.

    A ``trail`` is a line with a dot at each point. An ``arrow`` has two points, and its ``tag`` stands at the tip.
    An ``ellipse`` has three: its centre, and the ends of two conjugate radii.
    """

    kind: Literal["line", "trail", "dot", "arrow", "ellipse"]
    points: ArrayLike
    colour: str
    label: str = ""
    tag: str = ""
    width: float = 2
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Frame:
    """What one position shows. A scene's frames differ only in their readings and in where their points lie."""

    shapes: list[Shape]
    reading: str


@dataclass(frozen=True)
class Setting:
    """A number that a slider chooses. ``start`` and ``still`` are among the ``values``."""

    label: str
    values: Sequence[float]
    start: float
    still: float


@dataclass(frozen=True)
class Scene:
    """A background, the places where the handle can stop, and ``frame(point, setting)`` for each of them.

    ``stops`` has shape (rows, columns, 2), with rows going up. One row is a track, which may be a ``loop``.
    The page opens at the stop nearest to ``start``, and the picture for print shows the one nearest to ``still``.
    """

    background: Callable[[Any], None]
    stops: Array
    frame: Callable[[Array, float], Frame]
    handle: str
    alt: str
    start: tuple[float, float]
    still: tuple[float, float]
    setting: Setting = Setting("", [0], 0, 0)
    loop: bool = False

    @property
    def points(self) -> Array:
        return self.stops.reshape(-1, 2)

    def nearest(self, point: ArrayLike) -> int:
        """Return the index in ``points`` of the stop nearest to a point."""
        return int(np.linalg.norm(self.points - np.asarray(point), axis=1).argmin())


def grid(xs: ArrayLike, ys: ArrayLike) -> Array:
    """Return every pair (x, y), with a row for each y."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).round(9) + 0.0  # adding zero turns −0 into 0


def draw_contours(ax: Any, Phi: Array, centre: ArrayLike, radii: ArrayLike) -> None:
    """Draw the contours of a squared error, on which ‖Φ(w − centre)‖ is each of the radii."""
    for radius in np.asarray(radii):
        ax.plot(*outline(contour(Phi, centre, radius)).T, color="#c8c8c8", linewidth=0.8, zorder=0)


def contour(Phi: Array, centre: ArrayLike, radius: float) -> Array:
    """Return the three points of the ellipse ‖Φ(w − centre)‖ = radius, for a 2 × 2 matrix Φ."""
    return np.asarray(centre) + np.vstack([[0, 0], radius * np.linalg.inv(Phi).T])


def outline(ellipse: Array) -> Array:
    """Return points all round an ellipse that is given by three."""
    angles = np.linspace(0, 2 * np.pi, 97)
    return ellipse[0] + np.column_stack([np.cos(angles), np.sin(angles)]) @ (ellipse[1:] - ellipse[0])
