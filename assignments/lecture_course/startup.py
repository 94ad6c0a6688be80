"""Shorten the start and the end of a process that loads many libraries."""

import atexit
import gc
import sys
from typing import Any


def skip_needless_work() -> None:
    """Spare this process three costs that together take longer than most commands' own work."""
    # jsonschema, which nbformat imports, would build this optional parser of a format that no notebook uses.
    modules: dict[str, Any] = sys.modules
    modules.setdefault("rfc3987_syntax", None)
    gc.set_threshold(10_000)  # at the default, the collector searches every module again and again as more are loaded
    atexit.register(gc.freeze)  # and it would search them all once more on the way out
