"""A scene as a cell's output: HTML that needs nothing else, and a still for print."""

import base64
import io
import json
import zlib
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from .scene import Scene, Shape, outline

HERE = Path(__file__).parent
SIZE = (5.6, 3.7)  # inches
UNITS = 1000  # the page gets each coordinate as a whole number of thousandths


def show(scene: Scene) -> None:
    """Display a scene as the output of the running cell."""
    from IPython.display import display

    forms = {"text/html": as_html(scene), "image/png": _base64(as_png(scene)), "text/plain": scene.alt}
    display(forms, raw=True)


def as_html(scene: Scene) -> str:
    """Return the figure as one element, with its picture, numbers, style and script inside it."""
    import matplotlib

    figure, ax = _background(scene)
    picture = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "draggable"}):
        figure.savefig(picture, format="svg", metadata={"Date": None})
    box = ax.get_position()
    place = f"left:{box.x0:.3%};bottom:{box.y0:.3%};width:{box.width:.3%};height:{box.height:.3%}"
    size = [round(72 * SIZE[0] * box.width, 2), round(72 * SIZE[1] * box.height, 2)]
    shapes = scene.frame(scene.points[0], scene.setting.start).shapes
    layout = {
        "limits": [ax.get_xlim(), ax.get_ylim()],
        "size": size,
        "units": UNITS,
        "columns": scene.stops.shape[1],
        "stops": len(scene.points),
        "loop": scene.loop,
        "start": scene.nearest(scene.start),
        "settings": [f"{value:g}" for value in scene.setting.values],
        "shapes": [{"kind": shape.kind, "count": np.size(shape.points) // 2} for shape in shapes],
    }
    legend = "".join(_legend_entry(shape) for shape in shapes if shape.label)
    style, script = ((HERE / name).read_text(encoding="utf-8") for name in ("figure.css", "figure.js"))
    # A style's load event, unlike a script element, also fires where a page inserts the output later.
    return f"""<div class="draggable" data-prevent-swipe data-layout="{escape(json.dumps(layout))}"
 data-frames="{_packed_frames(scene)}"><div class="drag-legend">{legend}</div>
<div class="drag-picture"><img class="dark-light" draggable="false" alt="{escape(scene.alt)}"
 src="data:image/svg+xml;base64,{_base64(picture.getvalue())}"><div class="drag-axes" style="{place}">
<svg aria-hidden="true" viewBox="0 0 {size[0]} {size[1]}">{"".join(map(_svg_group, shapes))}</svg>
<div class="drag-handle" tabindex="0" role="slider" aria-label="{escape(scene.handle)}"
 aria-valuemin="0" aria-valuemax="{len(scene.points) - 1}" aria-valuenow="{layout["start"]}"></div></div></div>
{_slider(scene)}<div class="drag-reading"></div>
<div class="drag-help"><span>Drag the ringed point, or select it and use the arrow keys.</span>
<button type="button">Reset</button></div>
<style onload="{escape(script)}">{style}</style></div>"""


def as_png(scene: Scene) -> bytes:
    """Return the picture for print."""
    figure, ax = _background(scene)
    point = scene.points[scene.nearest(scene.still)]
    frame = scene.frame(point, scene.setting.still)
    for shape in frame.shapes:
        _draw(ax, shape)
    ax.plot(*point, "o", color="black", markersize=4)
    ax.plot(*point, "o", color="black", markersize=13, fillstyle="none")
    figure.legend(loc="outside upper center", ncols=3, fontsize=9, frameon=False)
    setting = f"{scene.setting.label}: {scene.setting.still:g}\n" if scene.setting.label else ""
    figure.supxlabel(setting + frame.reading, fontsize=9)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=180)
    return picture.getvalue()


def _background(scene: Scene) -> tuple[Any, Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=SIZE, layout="constrained", facecolor="white")
    ax = figure.subplots()
    scene.background(ax)
    ax.set_autoscale_on(False)
    ax.tick_params(labelsize=11)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set_fontsize(12)
    return figure, ax


def _packed_frames(scene: Scene) -> str:
    """Return every frame, compressed. Each coordinate is stored as its changes from frame to frame, which repeat."""
    rows, readings = [], []
    for value in scene.setting.values:
        for point in scene.points:
            frame = scene.frame(point, value)
            rows.append(np.concatenate([point, *(np.ravel(shape.points) for shape in frame.shapes)]))
            readings.append(frame.reading)
    changes = np.diff(np.rint(UNITS * np.array(rows).T).astype(int), prepend=0)
    text = json.dumps({"changes": changes.tolist(), "readings": readings}, separators=(",", ":"), ensure_ascii=False)
    return _base64(zlib.compress(text.encode()))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()


def _paint(shape: Shape) -> str:
    dashes = " ".join(f"{length * shape.width:g}" for length in shape.dashes) or "none"
    return f'color="{shape.colour}" stroke="{shape.colour}" stroke-width="{shape.width}" stroke-dasharray="{dashes}"'


def _svg_group(shape: Shape) -> str:
    """Return the empty elements that the script fills in: a stroked path, a solid one, and the tag."""
    return f'<g {_paint(shape)}><path/><path class="drag-solid"/><text>{escape(shape.tag)}</text></g>'


def _legend_entry(shape: Shape) -> str:
    sample = '<circle class="drag-solid" cx="12" cy="5" r="4"/>' if shape.kind == "dot" else '<path d="M0 5H24"/>'
    return (
        f'<span><svg aria-hidden="true" viewBox="0 0 24 10" {_paint(shape)}>{sample}</svg>{escape(shape.label)}</span>'
    )


def _slider(scene: Scene) -> str:
    setting = scene.setting
    if not setting.label:
        return ""
    return f"""<div class="drag-setting"><label><span>{escape(setting.label)}</span><input type="range" min="0"
 max="{len(setting.values) - 1}" value="{setting.values.index(setting.start)}" autocomplete="off"></label>
<output></output></div>"""


def _draw(ax: Any, shape: Shape) -> None:
    points = np.reshape(shape.points, (-1, 2))
    style = {"color": shape.colour, "linewidth": shape.width, "label": shape.label}
    if shape.kind == "dot":
        ax.plot(*points.T, "o", markersize=8, **style)
    elif shape.kind == "arrow":
        ax.plot([], [], **style)  # for the legend
        arrow = {"arrowstyle": "-|>", "color": shape.colour, "linewidth": shape.width, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", points[1], points[0], arrowprops=arrow)
        beyond = 9 * (points[1] - points[0]) / (np.linalg.norm(points[1] - points[0]) or 1)
        ax.annotate(shape.tag, points[1], beyond, textcoords="offset points", ha="center", va="center")
    else:
        path = outline(points) if shape.kind == "ellipse" else points
        marker = "o" if shape.kind == "trail" else ""
        ax.plot(*path.T, linestyle=(0, shape.dashes), marker=marker, markersize=4, **style)
