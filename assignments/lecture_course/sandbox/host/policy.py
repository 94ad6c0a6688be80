"""Decide what a submission may read: Python, its packages and the system's libraries, less whatever holds an answer."""

import importlib.util
import os
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

SYSTEM = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/etc/fonts", "/etc/alternatives"),
    *("/dev/zero", "/dev/random", "/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
]
ALWAYS_HIDDEN = ["lecture_lib", "lecture_book", "lecture_checks.questions"]
OUR_ANSWERS = [*ALWAYS_HIDDEN, "lecture_course"]  # the last carries the masters


def package_folders() -> list[Path]:
    """Return the folders in which Python's packages are installed."""
    return [Path(entry).resolve() for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]


def readable(course: Path, hidden: list[str], extra: list[Path]) -> list[str]:
    """Return the paths that a kernel may read. Only ``extra`` can cover the course or a ``hidden`` module."""
    roots, holes = {root.resolve() for root in _roots()}, _forbidden_paths(course, hidden)
    allowed = [path for root in roots for path in _around(root, holes)]
    return sorted({str(path) for path in [*allowed, *extra]})


def links(course: Path, hidden: list[str], extra: list[Path]) -> dict[str, str]:
    """Return the symbolic links by which readable files are reached, and where each leads."""
    paths = {step for root in [*_roots(), *extra] for step in (root, *root.parents)}
    roots = {root.resolve() for root in _roots()}
    for folder in {folder for hole in _forbidden_paths(course, hidden) for folder in hole.parents}:
        if folder.is_dir() and any(folder.is_relative_to(root) for root in roots):
            paths.update(folder.iterdir())
    return {str(path.parent.resolve() / path.name): os.path.realpath(path) for path in paths if path.is_symlink()}


def _roots() -> list[Path]:
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    python += [f"{sys.base_prefix}/lib", f"{sys.prefix}/pyvenv.cfg", sys.executable]
    return [*map(Path, [*SYSTEM, *python]), *package_folders()]


def _forbidden_paths(course: Path, hidden: list[str]) -> list[Path]:
    """Return the paths that must stay unreadable, even within a readable folder."""
    return [course.resolve(), *(path for name in [*hidden, "lecture_course"] for path in files_of(name))]


def files_of(module: str) -> list[Path]:
    """Return the paths at which a module's source and compiled code may lie, without importing it."""
    top, *rest = module.split(".")
    spec = importlib.util.find_spec(top)  # of a top-level name, which imports nothing
    if spec is None or spec.origin is None:
        return []
    path = Path(spec.origin).resolve().parent.joinpath(*rest)
    return [path, path.with_suffix(".py"), *path.parent.glob(f"__pycache__/{path.name}.*")]


def _around(root: Path, holes: list[Path]) -> Iterator[Path]:
    """Yield paths that cover all of ``root`` but the holes.

    Landlock can only allow, so it needs them entry by entry.
    """
    inside = [hole for hole in holes if hole.is_relative_to(root)]
    if not inside:
        yield root
    elif root not in inside and os.access(root, os.R_OK):
        names = {hole.relative_to(root).parts[0] for hole in inside}
        for entry in root.iterdir():
            if entry.is_symlink():
                continue
            if entry.name in names:
                yield from _around(entry, inside)
            else:
                yield entry
