"""A page of ours begins with a digest of what it says, so that it is written again only when that changes."""

import re
from pathlib import Path

from ..store import files

DIGEST_LINE = re.compile(r"<!-- [0-9a-f]{24} -->\n")


def of(content: str) -> str:
    return f"<!-- {files.digest(content)} -->\n"


def read(path: Path) -> str:
    """Empty if there is no page, or it is not ours."""
    if not path.exists():
        return ""
    with path.open("rb") as page:
        line = page.readline(100).decode(errors="replace")
    return line if DIGEST_LINE.fullmatch(line) else ""
