"""Change some statements of a Python file, and keep a copy of the file as it was."""

import ast
import hashlib
import io
import shutil
import tokenize
from pathlib import Path


class Rewriter(ast.NodeVisitor):
    """Collect in ``edits`` the new text for each statement or expression that must change."""

    def __init__(self) -> None:
        self.edits: list[tuple[ast.stmt | ast.expr, str]] = []

    def rewritten(self, source: bytes) -> bytes:
        """Return the source with the edits made. All else stays, byte for byte."""
        try:
            encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
            text = source.decode(encoding)
            tree = ast.parse(text)
        except (SyntaxError, ValueError):
            return source  # loading it reports the fault, with its line
        self.visit(tree)
        utf8 = text.encode()  # what the parser counts its columns in
        lines = utf8.splitlines(keepends=True)
        for node, new in sorted(self.edits, key=lambda edit: (edit[0].lineno, edit[0].col_offset), reverse=True):
            assert node.end_lineno is not None and node.end_col_offset is not None  # the parser always sets them
            start = sum(map(len, lines[: node.lineno - 1])) + node.col_offset
            end = sum(map(len, lines[: node.end_lineno - 1])) + node.end_col_offset
            utf8 = utf8[:start] + new.encode() + utf8[end:]
        return utf8.decode().encode(encoding)

    def split_import(self, node: ast.ImportFrom, homes: list[tuple[str, str]]) -> None:
        """Replace a ``from`` statement, given the module that each of its names now comes from, and that name."""
        by_home: dict[str, list[str]] = {}
        for home, name in homes:
            by_home.setdefault(home, []).append(name)
        if list(by_home) != [node.module]:
            statements = [f"from {home} import {', '.join(names)}" for home, names in by_home.items()]
            self.edits.append((node, "; ".join(statements)))


def replace_module(path: Path, before: bytes, after: bytes, originals: Path) -> None:
    """Write a module's new source, after keeping its old one in the folder ``originals``."""
    write(_original(path, after, originals), before)
    write(path, after)


def original_of(path: Path, source: bytes, originals: Path) -> bytes:
    """Return what ``replace_module`` turned into this source, or the source itself if it was not made so."""
    original = _original(path, source, originals)
    return original.read_bytes() if original.is_file() else source


def write(path: Path, content: bytes) -> None:
    """Replace a file whole, and keep its permissions: an instructor may have hidden the questions from other users."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.partial")
    draft.unlink(missing_ok=True)
    draft.write_bytes(content)
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def _original(path: Path, migrated: bytes, originals: Path) -> Path:
    """Return where an original is kept. Its name has a digest of what it became, so a later edit finds none."""
    return originals / f"{path.stem}-{hashlib.sha256(migrated).hexdigest()[:12]}.txt"
