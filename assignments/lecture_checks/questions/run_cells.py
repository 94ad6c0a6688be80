"""Run the instructor's own cells in IPython, as Jupyter's "Run All" does: the first error ends the run.

As a script, this tries a hand-out as a student would, with nothing of this project but what is in the current folder.
So it imports nothing of ours. Its argument is a file with a JSON list of [label, source], which it replaces with the
first failure, or with null.
"""

import atexit
import gc
import json
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

INSTALLERS = ("pip", "conda", "mamba", "uv")


def new_shell(runs_commands: bool = True) -> InteractiveShell:
    """Return a shell that opens no window. Unless it ``runs_commands``, `!command` and `%pip` do nothing."""
    gc.set_threshold(10_000)  # this short-lived process mostly imports, which makes no garbage
    atexit.register(gc.freeze)
    shell: Any = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    shell.enable_gui = lambda gui=None: None  # for %matplotlib
    if not runs_commands:
        shell.system = lambda command: None
        shell.magics_manager.magics["line"].update(dict.fromkeys(INSTALLERS, shell.system))
    return InteractiveShell.instance()


def first_failure(shell: InteractiveShell, cells: Iterable[tuple[str, str]]) -> dict[str, Any] | None:
    """Run each (label, source) in turn, and returns the cell, line and detail of the first error, or None."""
    for label, source in cells:
        result = shell.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        if error:
            lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_globals is shell.user_ns]
            return {"cell": label, "line": lines[0] if lines else 0, "detail": f"{type(error).__name__}: {error}"}
    return None


if __name__ == "__main__":
    sys.path.insert(0, "")
    modules: dict[str, Any] = sys.modules
    modules.update(dict.fromkeys(["lecture_lib", "lecture_book", "lecture_course"]))  # importing them now fails
    exchange = Path(sys.argv[1])
    exchange.write_text(json.dumps(first_failure(new_shell(), json.loads(exchange.read_bytes()))))
