"""Set up a process that loads many libraries and works in several threads."""

import ast
import atexit
import gc
import sys
import threading
from typing import Any

_PARSING = threading.RLock()
_parse = ast.parse


def prepare_process() -> None:
    """Make this process quick to start and to end, and safe for threads that read Python code."""
    _skip_needless_work()
    if sys.version_info < (3, 11, 8):
        ast.parse = _parse_in_turn


def _skip_needless_work() -> None:
    """Spare this process three costs that together take longer than most commands' own work."""
    # jsonschema, which nbformat imports, would build this optional parser of a format that no notebook uses.
    modules: dict[str, Any] = sys.modules
    modules.setdefault("rfc3987_syntax", None)
    gc.set_threshold(10_000)  # at the default, the collector searches every module again and again as more are loaded
    atexit.register(gc.freeze)  # and it would search them all once more on the way out


def _parse_in_turn(*args: Any, **options: Any) -> Any:
    """Call `ast.parse` once no other thread is in it.

    Before Python 3.11.8, two parses that overlap can raise a SystemError (CPython's issue 106905). Libraries parse
    in the grader's threads too, so a lock around our own calls would not be enough.
    """
    with _PARSING:
        return _parse(*args, **options)
