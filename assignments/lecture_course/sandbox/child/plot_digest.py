"""Hash the data that a figure shows. Titles, labels, colours, styles and the order of drawing play no part."""

import hashlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.collections import PathCollection, QuadMesh
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.quiver import Quiver
from numpy.typing import NDArray

DIGITS = 5  # significant, of an array's largest entry
NOISE = 1e-11  # anything smaller is taken for the rounding error of a sum that should be zero
ROUND_UP_FROM = 0.4871  # not a half, on which round numbers fall, so that their last bit would decide
DIGEST_BYTES = 8
NOT_A_NUMBER = 10.0 ** (DIGITS + 1)  # beyond every rounded value


def digest(figure: Figure) -> str:
    """Return a hash that is the same for figures that plot the same data."""
    panels = sorted(_panel(axes) for axes in figure.axes if not hasattr(axes, "_colorbar"))
    return _hash(panels).hex()


def _panel(axes: Any) -> bytes:
    place = axes.get_subplotspec()
    number = place.num1 if place else 0
    return _hash([str(number).encode(), *sorted(_items(axes))])


def _items(axes: Any) -> Iterator[bytes]:
    logarithmic = (axes.get_xscale() == "log", axes.get_yscale() == "log")
    for line in axes.lines:
        if hasattr(line, "get_data_3d"):
            yield _arrays(b"line", *line.get_data_3d())
        else:
            yield _hash([b"line", _points(line.get_xydata(), logarithmic)])
    for collection in axes.collections:
        yield _collection(collection, logarithmic)
    for image in axes.images:
        yield _arrays(b"image", image.get_array(), image.get_extent())
    bars = []
    for patch in axes.patches:
        if isinstance(patch, Rectangle):
            bars.append((*patch.get_xy(), patch.get_width(), patch.get_height()))
        elif isinstance(patch, FancyArrowPatch):  # its path depends on its style
            yield _arrays(b"arrow", vars(patch).get("_posA_posB"))
        else:
            outline = patch.get_patch_transform().transform(patch.get_path().vertices)
            yield _hash([b"shape", _points(outline, logarithmic)])
    if bars:
        x, y, width, height = zip(*bars)
        columns = [(axes.convert_xunits(x), False), (axes.convert_yunits(y), False), *zip((width, height), logarithmic)]
        rounded = np.array([_rounded(*column) for column in columns])
        yield _hash([b"bars", rounded[:, 0].tobytes(), rounded[:, 1 + np.lexsort(rounded[:, 1:])].tobytes()])
    for table in axes.tables:
        yield _hash([cell.get_text().get_text().encode() for _, cell in sorted(table.get_celld().items())])
    for inset in axes.child_axes:
        if not hasattr(inset, "_colorbar"):
            yield _panel(inset)


def _collection(collection: Any, logarithmic: tuple[bool, bool]) -> bytes:
    values = collection.get_array()  # those that a colour map shows
    for name in ("_offsets3d", "_faces", "_vec", "_segments3d", "_3dverts_codes"):  # three dimensions have no getters
        if name in vars(collection):
            parts = vars(collection)[name]
            if name == "_3dverts_codes":
                parts = [vertices for vertices, _ in parts]
            return _arrays(b"solid", np.concatenate([[], *map(np.ravel, parts)]))
    if isinstance(collection, QuadMesh):
        corners = np.asarray(collection.get_coordinates())
        return _arrays(b"mesh", values, corners[..., 0], corners[..., 1])
    offsets = _points(collection.get_offsets(), logarithmic)
    if isinstance(collection, Quiver):
        return _hash([offsets, _arrays(b"arrows", collection.U, collection.V)])
    if isinstance(collection, PathCollection):  # its paths are only the markers
        if values is None:
            return _hash([b"line", offsets])  # the same points as `plot` with dots
        return _hash([offsets, _arrays(b"scatter", values)])
    if isinstance(collection, ContourSet):
        values = collection.levels
    vertices = np.concatenate([np.empty((0, 2)), *(path.vertices for path in collection.get_paths())])
    return _hash([offsets, _points(vertices, logarithmic), _arrays(b"paths", values)])


def _points(points: Any, logarithmic: tuple[bool, bool]) -> bytes:
    return _hash([_rounded(points[:, k], logarithmic[k]).tobytes() for k in range(2)])


def _arrays(kind: bytes, *arrays: Any) -> bytes:
    given = [array for array in arrays if array is not None]
    return _hash([kind, *(str(np.shape(array)).encode() + _rounded(array).tobytes() for array in given)])


def _rounded(array: Any, logarithmic: bool = False) -> NDArray[np.int32]:
    """Return the power of ten that is the unit, followed by each entry rounded to that unit."""
    if isinstance(array, np.ma.MaskedArray):
        array = np.ma.filled(array.astype(float), np.nan)
    values = np.asarray(array, float).ravel()
    if logarithmic:
        values = np.log10(np.maximum(values, NOISE))
    finite = np.isfinite(values)
    scale = float(np.abs(values).max(initial=0, where=finite))
    power = 0
    if scale > NOISE:
        power = math.floor(math.log10(scale) + 10.0**-DIGITS) - DIGITS + 1  # 0.9999999 has the scale of 1
    units = np.floor(values / 10.0**power + (1 - ROUND_UP_FROM))
    return np.concatenate([[power], np.where(finite, units, NOT_A_NUMBER)]).astype(np.int32)


def _hash(parts: list[bytes]) -> bytes:
    joined = b"".join(len(part).to_bytes(8) + part for part in parts)
    return hashlib.sha256(joined).digest()[:DIGEST_BYTES]
