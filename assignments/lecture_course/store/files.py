"""Write, list and digest files safely."""

import hashlib
import os
import zipfile
from collections.abc import Iterable
from pathlib import Path

CLUTTER = {"__pycache__", "__MACOSX", "lecture_checks", "Thumbs.db", "desktop.ini"}

Content = str | bytes | Path  # a path stands for what its file holds


def as_bytes(content: Content) -> bytes:
    if isinstance(content, Path):
        return content.read_bytes()
    if isinstance(content, str):
        return content.encode(errors="replace")
    return content


def write(path: Path, content: Content) -> None:
    """Write a file atomically, so that an interruption leaves the old file or the new one."""
    partial = _partial(path)
    partial.write_bytes(as_bytes(content))
    os.replace(partial, path)


def write_zip(path: Path, members: Iterable[tuple[str, Content]], comment: str = "") -> None:
    """Write a zip whose bytes depend only on its members.

    A member that begins with #! can be run once it is unpacked.
    """
    partial = _partial(path)
    with zipfile.ZipFile(partial, "w") as archive:
        archive.comment = comment.encode()
        for name, content in members:
            data = as_bytes(content)
            info = zipfile.ZipInfo(name)
            info.external_attr = (0o100755 if data.startswith(b"#!") else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, compresslevel=1)
    os.replace(partial, path)


def _partial(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path.with_name(f".{path.name}.partial")


def is_clutter(name: str) -> bool:
    """Return whether a file or folder is hidden, or is one that programs leave behind."""
    return name.startswith(".") or name in CLUTTER


def below(folder: Path) -> dict[str, Path]:
    """Return the ordinary files below a folder, by relative path.

    Links are left out: one could point at anything of the instructor's.
    """
    found = {}
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(name)]
        for name in names:
            path = Path(parent, name)
            if not is_clutter(name) and path.is_file() and not path.is_symlink():
                found[path.relative_to(folder).as_posix()] = path
    return dict(sorted(found.items()))


def digest(*parts: Content) -> str:
    """Return a short hash of texts, bytes or files."""
    total = hashlib.sha256()
    for part in parts:
        content = as_bytes(part)
        total.update(b"%d:" % len(content))
        total.update(content)
    return total.hexdigest()[:24]
