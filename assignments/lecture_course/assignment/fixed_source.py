"""Cut the questions with fixed answers out of their module, as a module that needs only what a hand-out carries."""

import ast
from pathlib import Path

from lecture_checks.questions import kit

from .. import CourseError

LEFT_BEHIND = ("lecture_checks.questions", "lecture_lib")


def source_of_questions(module: Path, names: list[str]) -> str:
    """Return the source of these questions' functions, after the definitions and imports that they use."""
    statements = [single for node in ast.parse(module.read_bytes()).body for single in _one_import_each(node)]
    for statement in statements:
        if isinstance(statement, ast.FunctionDef) and statement.name in names:
            statement.decorator_list = []
    needed = set(names)
    kept: list[ast.stmt] = []
    while found := [statement for statement in statements if statement not in kept and _binds(statement) & needed]:
        kept += found
        needed |= {name for statement in found for name in _reads(statement)}
    for statement in kept:
        if isinstance(statement, ast.ImportFrom) and (statement.level or str(statement.module).startswith(LEFT_BEHIND)):
            raise CourseError(
                f"a fixed answer in {module.name} uses {statement.names[0].name}, which is not handed out."
            )
    in_order = [ast.unparse(statement) for statement in statements if statement in kept]
    return "\n".join(["from __future__ import annotations", *in_order, ""])


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    """Return a `from` import as one for each name, with the kit's names taken from their own modules."""
    if not isinstance(statement, ast.ImportFrom):
        return [statement]
    singles: list[ast.stmt] = []
    for alias in statement.names:
        home = statement.module
        if home == kit.__name__:
            home = getattr(getattr(kit, alias.name), "__module__", home)
        singles.append(ast.ImportFrom(home, [alias], statement.level))
    return singles


def _binds(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name.partition(".")[0] for alias in statement.names}
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _reads(statement: ast.stmt) -> set[str]:
    """Return the names that a statement reads and does not bind itself."""
    names = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
    stored = {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return names - stored
