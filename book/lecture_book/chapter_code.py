"""The code that chapters import, which decides when they run again and what their downloads carry."""

from pathlib import Path

import lecture_lib

HERE = Path(__file__).parent
CHAPTER_HELPERS = ["__init__.py", "quoting.py", "sliders.py", "style.py", "draggable/**/*.*"]


def chapter_code() -> dict[str, Path]:
    """Return the files that a chapter's cells can use, each under its name in an installation."""
    patterns = {Path(lecture_lib.__file__).parent: ["**/*.py"], HERE: CHAPTER_HELPERS}
    return {
        path.relative_to(package.parent).as_posix(): path
        for package in patterns
        for pattern in patterns[package]
        for path in sorted(package.glob(pattern))
        if "__pycache__" not in path.parts
    }
