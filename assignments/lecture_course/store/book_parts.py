"""Read the parts and chapters of the book that comes with the package."""

from dataclasses import dataclass
from pathlib import PurePosixPath

import yaml

from .bundled import ROOT


@dataclass(frozen=True)
class Part:
    """A heading in the sidebar, with the names of its pages. Those of a numbered part are chapters."""

    caption: str
    pages: list[str]
    numbered: bool = False


def shipped_parts() -> list[Part]:
    """Return the parts of the whole book."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    return [
        Part(part["caption"], [PurePosixPath(entry["file"]).name for entry in part["chapters"]], "numbered" in part)
        for part in toc["parts"]
    ]


def chapters_left_out(chosen: list[str] | None) -> list[str]:
    """Return the book's chapters that are not chosen. A course that makes no choice has them all."""
    if chosen is None:
        return []
    return [page for part in shipped_parts() if part.numbered for page in part.pages if page not in chosen]
