"""Spare Matplotlib the work that it repeats while it draws, which is about half of the time of an ordinary plot.

The pictures stay the same, pixel for pixel. A method that another version of Matplotlib lacks is left alone.
"""

import copy
import functools
from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest import mock

from matplotlib.axis import Axis, Tick, XTick, YTick
from matplotlib.font_manager import FontManager
from matplotlib.text import Text

TICK_LINES, TICK_LABELS = ("tick1line", "tick2line", "gridline"), ("label1", "label2")
_build_major_ticks = Axis.get_major_ticks


@contextmanager
def quickly() -> Iterator[None]:
    """Use the shortcuts for one drawing, during which no artist's style changes."""
    with ExitStack() as stack:
        stack.enter_context(mock.patch.object(Axis, "get_major_ticks", _major_ticks))
        for owner, name, key in REPEATED:
            if hasattr(owner, name):
                stack.enter_context(mock.patch.object(owner, name, _remembering(getattr(owner, name), key)))
        yield


def _major_ticks(axis: Axis, numticks: int | None = None) -> list[Tick]:
    """Return the ticks, with the missing ones copied from the first. Matplotlib would build and restyle each."""
    ticks = axis.majorTicks
    if numticks and ticks and type(ticks[0]) in (XTick, YTick):
        ticks += [_copy_of(ticks[0]) for _ in range(numticks - len(ticks))]
    return _build_major_ticks(axis, numticks)


def _copy_of(tick: Tick) -> Tick:
    twin = copy.copy(tick)
    for name in TICK_LINES + TICK_LABELS:
        setattr(twin, name, copy.copy(getattr(tick, name)))
    for name in TICK_LABELS:
        label = getattr(twin, name)
        label.set_fontproperties(label.get_fontproperties())  # this gives it a copy of its own
    return twin


def _remembering(method: Callable[..., Any], key: Callable[..., Hashable]) -> Callable[..., Any]:
    """Return the method, changed to reuse an object's latest result for as long as its key stays the same."""
    latest: dict[Any, tuple[Hashable, Any]] = {}

    @functools.wraps(method)
    def remembered(owner: Any, *args: Any, **options: Any) -> Any:
        now = key(owner, *args, **options)
        if owner not in latest or latest[owner][0] != now:
            latest[owner] = now, method(owner, *args, **options)
        return latest[owner][1]

    return remembered


def _extent_of_axis(axis: Axis) -> Hashable:
    """Return what a layout can change of an axis."""
    return *axis.get_view_interval(), *axis.axes.bbox.bounds


def _shape_of_text(text: Text, renderer: Any) -> Hashable:
    """Return what a drawing can change of a text, other than its place. Wrapped text depends on its place too."""
    place = text.get_position() if text.get_wrap() else None
    alignment = text.get_horizontalalignment(), text.get_verticalalignment()
    return text.get_text(), text.get_rotation(), alignment, text.get_fontsize(), place, renderer


def _font(manager: FontManager, properties: Any, *args: Any, **options: Any) -> Hashable:
    return hash(properties), args, tuple(options.items())


# The methods that are called again and again, each with what its result depends on.
REPEATED: list[tuple[type, str, Callable[..., Hashable]]] = [
    (Axis, "_update_ticks", _extent_of_axis),
    (Text, "_get_layout", _shape_of_text),
    (FontManager, "_find_fonts_by_props", _font),
]
