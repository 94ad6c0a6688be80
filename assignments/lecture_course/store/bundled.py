"""Locate the book's pages and the assignments' masters that come with the package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]

# A wheel carries them in the package; an editable install runs from the repository.
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]
STARTER = Path(__file__).with_name("starter")  # what a new course begins with
