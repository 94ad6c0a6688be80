"""Begin each page with a digest of its content, so that it is written again only when that changes."""

import re
from pathlib import Path

from ..store import files

DIGEST_LINE = re.compile(r"<!-- [0-9a-f]{24} -->\n")


def of(content: str) -> str:
    """Return the first line of a page with this content."""
    return f"<!-- {files.digest(content)} -->\n"


def read(path: Path) -> str:
    """Return a page's digest line, or "" if there is no page or we did not write it."""
    if not path.exists():
        return ""
    with path.open("rb") as page:
        line = page.readline(100).decode(errors="replace")
    return line if DIGEST_LINE.fullmatch(line) else ""
