"""Bring a ``questions/`` folder of the first release up to date, without changing a case.

That release copied only the assignments' modules. They took their helpers, and each other, from the install. Those
files are now written into the course, under ``first_release/``, and the imports are pointed at them.

``first_release.zip`` is `git archive d6fbe07:assignments/lecture_checks/questions`, without kit and ``__init__``.
"""

import ast
import re
import zipfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from lecture_checks.notebook.cells import assignments_in, read_cells
from lecture_checks.questions import SHIPPED, kit

from . import rewriting
from .moved_imports import as_in_format_2

OLD_HOME = "lecture_checks.questions"
COPIES = "first_release"
ORIGINALS = f"questions/{COPIES}/originals"
NOW_IN_KIT = {f"lecture_checks.{name}" for name in ("bigo", "cases", "forms", "outcome")}
MAY_IMPORT_FROM_OLD_HOME = re.compile(rb"lecture_checks\.questions(?!\.kit\b)")
ABOUT_COPIES = b'''"""What this course's questions took from the first release's install.

``originals/`` holds each module as it was before its imports were rewritten. Marks given before then depend on it.
"""
'''


def migrate_first_questions(course: Path) -> None:
    """Make the folder a package. Each file is written after all that it needs, so a repeat finishes."""
    folder = course / "questions"
    if not folder.is_dir():
        return
    is_format_1 = not (folder / "__init__.py").exists()
    for path in sorted(folder.glob("[!.]*.py")):
        before = path.read_bytes()
        # A module that could not be parsed the first time has its turn once it is mended.
        if is_format_1 or MAY_IMPORT_FROM_OLD_HOME.search(before):
            module = _rewritten(before, f".{COPIES}")
            if module.needs or (is_format_1 and module.source != before):
                _replace(path, before, module)
    if is_format_1:
        for name, source in _first_release().items():
            if not (folder / f"{name}.py").exists() and _is_assigned(course, name):
                _replace(folder / f"{name}.py", b"", _rewritten(source, f".{COPIES}"))
        rewriting.write(folder / "__init__.py", (SHIPPED / "__init__.py").read_bytes())


def as_in_format_1(course: Path, path: Path) -> bytes:
    """Return a module's bytes before any migration, or its present bytes if it has been edited since.

    They are empty for a module that the course lacked, and that the migration supplied.
    """
    return rewriting.original_of(path, as_in_format_2(course, path), course / ORIGINALS)


@dataclass
class _Module:
    source: bytes
    needs: set[str]  # the modules of the first release that it imports


@cache
def _first_release() -> dict[str, bytes]:
    with zipfile.ZipFile(Path(__file__).with_name("first_release.zip")) as archive:
        return {name.removesuffix(".py"): archive.read(name) for name in archive.namelist()}


def _is_assigned(course: Path, name: str) -> bool:
    """Whether the module is an assignment's, and a master has its name or calls its checks."""
    if not re.match(r"a\d_", name):
        return False
    source = "source" if (course / "source").is_dir() else "*"  # nbgrader lets a course rename that folder
    masters = course.glob(f"{source}/*/*.ipynb")
    return any(master.parent.name == name or name in _checked_in(master) for master in masters)


def _checked_in(master: Path) -> set[str]:
    try:
        return set(assignments_in(read_cells(master)))
    except ValueError:
        return set()


def _replace(path: Path, before: bytes, module: _Module) -> None:
    copies = path.parent / COPIES
    if not (copies / "__init__.py").exists():
        rewriting.write(copies / "__init__.py", ABOUT_COPIES)
    _copy(module.needs, copies)
    rewriting.replace_module(path, before, module.source, path.parents[1] / ORIGINALS)


def _copy(names: set[str], copies: Path) -> None:
    for name in names:
        if not (copies / f"{name}.py").exists():
            module = _rewritten(_first_release()[name].replace(b"from .kit ", f"from {kit.__name__} ".encode()), ".")
            _copy(module.needs, copies)
            rewriting.write(copies / f"{name}.py", module.source)


def _rewritten(source: bytes, copies: str) -> _Module:
    """Return the module with its imports pointed at kit and at the package ``copies``."""
    imports = _Imports(copies)
    return _Module(imports.rewritten(source), imports.needs)


class _Imports(rewriting.Rewriter):
    """Collect the new text for each statement or dotted name that has moved."""

    def __init__(self, copies: str) -> None:
        super().__init__()
        self.copies = copies
        self.needs: set[str] = set()

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if node.module and not node.level:
            homes = [(self._home(node.module, alias.name), ast.unparse(alias)) for alias in node.names]
            self.split_import(node, homes)

    def visit_Import(self, node: ast.Import) -> None:
        if not any(_copied(alias.name) for alias in node.names):
            return
        statements = []
        for alias in node.names:
            name = _copied(alias.name)
            if not name:
                statements.append(f"import {ast.unparse(alias)}")
                continue
            self.needs.add(name)
            if alias.asname:
                statements.append(f"from {self.copies} import {name} as {alias.asname}")
            else:
                statements.append(f"import {OLD_HOME}, {COPIES}.{name}")
        self.edits.append((node, "; ".join(statements)))

    def visit_Attribute(self, node: ast.Attribute) -> None:
        name = _copied(ast.unparse(node))
        if name in self.needs:
            self.edits.append((node, f"{COPIES}.{name}"))
        else:
            self.generic_visit(node)

    def _home(self, module: str, name: str) -> str:
        """Return where ``from module import name`` now finds it."""
        if module in NOW_IN_KIT and name in kit.__all__:
            return kit.__name__
        if _copied(f"{module}.{name}"):
            self.needs.add(name)
            return self.copies
        helper = _copied(module)
        if helper:
            self.needs.add(helper)
            return f"{self.copies.removesuffix('.')}.{helper}"
        return module


def _copied(module: str) -> str:
    """Return the short name of a module that only the first release had in its install, or else ""."""
    home, _, name = module.rpartition(".")
    return name if home == OLD_HOME and name in _first_release() else ""
