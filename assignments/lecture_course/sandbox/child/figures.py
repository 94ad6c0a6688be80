"""Draw a graded notebook's figures. This Matplotlib backend is like Jupyter's inline one, but draws each only once."""

import hashlib
import io
from typing import Any

import matplotlib
import numpy as np
from IPython.display import display
from matplotlib import pyplot
from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from . import plot_digest, png, quick_drawing
from .shell import Shell

DOTS_PER_INCH = 100
SHORT_INCHES = 4  # the default margin of a shorter figure is too narrow for its x label


class _PixelFile(io.BytesIO):
    """This file keeps the shape of what Matplotlib writes, since a cropped figure's size is not known beforehand."""

    def write(self, data: Any, /) -> int:
        self.pixels = np.asarray(data)
        return self.pixels.nbytes


class FigureManager(FigureManagerBase):
    def show(self) -> None:
        """Does nothing for `figure.show()`, since the figure appears at the end of its cell."""


class FigureCanvas(FigureCanvasAgg):
    manager_class = FigureManager  # type: ignore[assignment]


def install() -> None:
    """Become the backend for good, and draw one figure so that no fork has to load the fonts."""
    pyplot.switch_backend(f"module://{__name__}")
    matplotlib.use = pyplot.switch_backend = _keep_backend
    Figure._repr_mimebundle_ = _bundle  # type: ignore[attr-defined]
    pyplot.plot([-1, 0, 1], ".-", label="fit")
    pyplot.gca().set(xlabel="$x_1$", title="warm")
    pyplot.legend()
    _bundle(pyplot.gcf())
    pyplot.close()


def show(*args: Any, **options: Any) -> None:
    """Displays every open figure, and closes it."""
    shell = Shell.instance()
    try:
        for manager in Gcf.get_all_fig_managers():
            figure = manager.canvas.figure
            if figure.axes and shell.request.draw:
                try:
                    data, metadata = _bundle(figure)
                except Exception as error:
                    shell.report(error)
                else:
                    display(data, metadata=metadata, raw=True)
    finally:
        Gcf.destroy_all()


def _keep_backend(*args: Any, **options: Any) -> None:
    """Ignores a change of backend. With any other, the marker would see no figure."""


def _bundle(figure: Figure, **options: Any) -> tuple[dict[str, Any], dict[str, str]]:
    """Return a figure's output data, and metadata with the digest of what it plots."""
    if not Shell.instance().request.draw:
        return {}, {}
    picture = _png(figure)
    try:
        digest = plot_digest.digest(figure)
    except (TypeError, ValueError, AttributeError, IndexError):  # an artist whose data are not numbers
        digest = hashlib.sha256(picture).hexdigest()[: 2 * plot_digest.DIGEST_BYTES]
    return {"image/png": picture, "text/plain": "<Figure>"}, {"plotted": digest}


def _png(figure: Figure) -> bytes:
    crop = "tight" if _may_overflow(figure) else None  # cropping to the contents takes a second drawing
    file = _PixelFile()
    with quick_drawing.quickly():
        figure.savefig(file, format="rgba", backend="agg", dpi=DOTS_PER_INCH, bbox_inches=crop)
    return png.encode(file.pixels)


def _may_overflow(figure: Figure) -> bool:
    legends = [*figure.legends, *(axes.get_legend() for axes in figure.axes)]
    anchored = any(legend and legend._bbox_to_anchor is not None for legend in legends)  # type: ignore[attr-defined]
    return anchored or bool(figure.texts) or figure.get_figheight() < SHORT_INCHES
