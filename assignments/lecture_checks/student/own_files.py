"""Find the student's own files that their notebook needs, such as a module or a picture."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import unquote

from ..notebook.cells import Cell

# A quoted string, the target of a Markdown link, or the argument of %run.
PATH = re.compile(r""""([^"\n]+)"|'([^'\n]+)'|\]\(<?([^)>"\n]+)|%run +(?:-\w +)*(\S+)""")
IMPORT = re.compile(r"(?m)^[ \t]*(?:from +([\w.]+) +)?import +\(?([\w., ]+)")


def own_files(folder: Path, cells: list[Cell], blank: list[Cell]) -> list[str]:
    """Return the files in the folder that the cells use, directly or through a module, and the blank does not name."""
    given = "\n".join(cell.source for cell in blank)
    handed_out = _paths_in(given, "") | set(re.findall(r"[\w./-]*\w", given))
    found: set[str] = set()
    unread = [(cell.source, "") for cell in cells]
    while unread:
        for name in _paths_in(*unread.pop()) - handed_out - found:
            is_ours = name.startswith("lecture_checks/") or name.endswith(".ipynb")
            if is_ours or os.path.isabs(name) or ".." in Path(name).parts or not os.path.isfile(folder / name):
                continue
            found.add(name)
            if name.endswith(".py"):
                unread.append(((folder / name).read_text("utf-8", "replace"), Path(name).parent.as_posix()))
    return sorted(found)


def _paths_in(text: str, package: str) -> set[str]:
    """Return every path that the text may mean. ``package`` is the folder in which a relative import starts."""
    paths = {unquote("".join(groups).strip()) for groups in PATH.findall(text)}
    for parent, names in IMPORT.findall(text):
        start = [package] if parent.startswith(".") else []
        for name in names.split(","):
            parts = [part for part in [*start, *parent.split("."), *name.strip().split(" ")[0].split(".")] if part]
            for end in range(1, len(parts) + 1):
                module = "/".join(parts[:end])
                paths |= {f"{module}.py", f"{module}/__init__.py"}
    return {Path(path).as_posix() for path in paths}
