"""Point the imports in a course's ``questions/`` at the modules of ``lecture_checks`` that format 3 moved."""

import ast
import re
from pathlib import Path

from .rewriting import Rewriter, original_of, replace_module

ORIGINALS = "questions/.format_2"
MOVED = {
    "lecture_checks.bigo": "lecture_checks.judge.big_o",
    "lecture_checks.forbidden": "lecture_checks.probe.forbidden",
    "lecture_checks.forms": "lecture_checks.judge.forms",
    "lecture_checks.plain": "lecture_checks.serialise",
    "lecture_checks.ready_made": "lecture_checks.probe.ready_made",
    "lecture_checks.rules": "lecture_checks.judge.rules",
    "lecture_checks.sameness": "lecture_checks.judge.equality",
    "lecture_checks.spy": "lecture_checks.cross_validation.stand_in",
    "lecture_checks.validation": "lecture_checks.cross_validation.rules",
}
KIT, CROSS_VALIDATION = "lecture_checks.questions.kit", "lecture_checks.cross_validation"
SPY_OPTIONS = {"spy", "vetted", "flatters", "fluke"}  # Call had them, and SpyCall has them now
MAY_NAME_A_MOVED_MODULE = re.compile("|".join([*map(re.escape, MOVED), r"from\s+lecture_checks\s"]).encode())
MAY_CROSS_VALIDATE = re.compile(rf"\bScheme\b|\b({'|'.join(SPY_OPTIONS)})\s*=".encode())


def migrate_moved_imports(course: Path) -> None:
    """Rewrite each module that needs it, including one that was copied in from last term's course."""
    for path in sorted((course / "questions").rglob("[!.]*.py")):
        before = path.read_bytes()
        is_cross_validation_new = CROSS_VALIDATION.encode() in before
        if MAY_NAME_A_MOVED_MODULE.search(before) or (
            not is_cross_validation_new and MAY_CROSS_VALIDATE.search(before)
        ):
            after = _MovedImports().rewritten(before)
            if after != before:
                replace_module(path, before, after, course / ORIGINALS)


def as_in_format_2(course: Path, path: Path) -> bytes:
    """Return a file's bytes before this migration, or its present bytes if it has been edited since."""
    return original_of(path, path.read_bytes(), course / ORIGINALS)


class _MovedImports(Rewriter):
    needs_spy_call = False

    def visit_Module(self, node: ast.Module) -> None:
        keywords = {part.arg for part in ast.walk(node) if isinstance(part, ast.keyword)}
        imported = {part.name for part in ast.walk(node) if isinstance(part, ast.alias)}
        self.needs_spy_call = bool(keywords & SPY_OPTIONS) and "SpyCall" not in imported
        self.generic_visit(node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        if node.module and not node.level:
            self.split_import(node, [self._home(node.module, alias) for alias in node.names])

    def visit_Import(self, node: ast.Import) -> None:
        if any(alias.name in MOVED for alias in node.names):
            names = [ast.alias(MOVED.get(alias.name, alias.name), alias.asname) for alias in node.names]
            self.edits.append((node, ast.unparse(ast.Import(names))))

    def visit_Attribute(self, node: ast.Attribute) -> None:
        if ast.unparse(node) in MOVED:
            self.edits.append((node, MOVED[ast.unparse(node)]))
        else:
            self.generic_visit(node)

    def _home(self, module: str, alias: ast.alias) -> tuple[str, str]:
        """Return the module from which to import this name now, and what to write after ``import``."""
        known_as = alias.asname or alias.name
        if f"{module}.{alias.name}" in MOVED:
            package, _, name = MOVED[f"{module}.{alias.name}"].rpartition(".")
            return package, name if name == known_as else f"{name} as {known_as}"
        if module == KIT and alias.name == "Scheme":
            return CROSS_VALIDATION, ast.unparse(alias)
        if module in (KIT, "lecture_checks.cases") and alias.name == "Call" and self.needs_spy_call:
            return CROSS_VALIDATION, f"SpyCall as {known_as}"
        return MOVED.get(module, module), ast.unparse(alias)
