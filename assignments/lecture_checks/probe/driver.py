"""Run a driver: the instructor's function that uses an answer in any way, and returns plain data."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from typing import Any

from ..cases import Call

FILE = "<the check's driver>"  # what a traceback calls its source


def load_driver(call: Call) -> Callable[..., Any]:
    """Return the call's driver. It has globals of its own, so no name in a notebook can change it."""
    namespace: dict[str, Any] = {"__name__": "driver"}
    exec(compile(call.source, FILE, "exec"), namespace)
    driver: Callable[..., Any] = namespace[str(call.using)]
    return driver


def failing_line(call: Call, error: BaseException, namespace: dict[str, Any]) -> str:
    """Return the driver's line that raised the error, or "" if the notebook's code ran after it."""
    line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == FILE:
            line = call.source.split("\n")[number - 1].strip()
        elif frame.f_globals is namespace:
            line = ""
    return line
