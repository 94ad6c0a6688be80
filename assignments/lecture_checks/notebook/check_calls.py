"""Find a notebook's calls of `check(...)` and `summary(...)`, however they are spelt, by reading the syntax tree."""

from __future__ import annotations

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from .syntax import bound_names, parse_cell

PACKAGE = "lecture_checks"
PARAMETERS = {"check": ("assignment", "name", "points"), "summary": ("assignment",)}
Aliases = dict[str, str]  # what a name in the notebook stands for, such as {"test": "lecture_checks.check"}


class CheckCall(NamedTuple):
    """The arguments of one call of `check` or `summary`. One that is missing, or is not a literal, is None."""

    assignment: str | None
    name: str | None
    points: float | None


@dataclass
class CellChecks:
    """What one cell does with `lecture_checks`."""

    uses_package: bool = False  # it imports the package, or uses anything from it
    calls: list[CheckCall] = field(default_factory=list)
    only_call: CheckCall | None = None  # if the cell holds one call, and otherwise only imports and comments


def read_checks(sources: Iterable[str]) -> list[CellChecks]:
    """Return what each of a notebook's code cells does with the package. An import holds for the cells below it."""
    aliases = {PACKAGE: PACKAGE}
    return [_read_cell(source, aliases) for source in sources]


def uses_checks(source: str) -> bool:
    """Return whether this code, read alone, imports or uses the package. A comment or a string does not count."""
    return read_checks([source])[0].uses_package


def _read_cell(source: str, aliases: Aliases) -> CellChecks:
    """Return what the cell does with the package, and brings ``aliases`` up to date."""
    found = CellChecks()
    if not any(alias in source for alias in aliases):
        return found
    parsed = parse_cell(source)
    code = [statement for statement in parsed.tree.body if not isinstance(statement, (ast.Import, ast.ImportFrom))]
    for statement in parsed.tree.body:
        nodes = list(ast.walk(statement))
        new_aliases = {alias: meaning for node in nodes for alias, meaning in _aliases_made_by(node, aliases).items()}
        aliases.update(new_aliases)
        if new_aliases or any(_meaning(node, aliases) for node in nodes if isinstance(node, ast.Name)):
            found.uses_package = True
        for node in nodes:
            call = _as_call(node, aliases)
            if call is not None:
                found.calls.append(call)
        if parsed.is_complete and len(code) == 1 and isinstance(statement, ast.Expr):
            found.only_call = _as_call(statement.value, aliases)
        for name in set(bound_names(statement)) - new_aliases.keys() - {PACKAGE}:
            aliases.pop(name, None)  # it now means something else, such as the instructor's own `check`
    return found


def _aliases_made_by(node: ast.AST, aliases: Aliases) -> Aliases:
    """Return the names that an import or an assignment gives to the package, or to something in it."""
    made = {}
    if isinstance(node, ast.Import):
        for item in node.names:
            if item.name.partition(".")[0] == PACKAGE:
                made[item.asname or PACKAGE] = item.name if item.asname else PACKAGE
    elif isinstance(node, ast.ImportFrom) and (node.module or "").partition(".")[0] == PACKAGE:
        for item in node.names:
            for name in PARAMETERS if item.name == "*" else [item.name]:
                made[item.asname or name] = f"{node.module}.{name}"
    elif isinstance(node, ast.Assign) and (meaning := _meaning(node.value, aliases)):
        made = {target.id: meaning for target in node.targets if isinstance(target, ast.Name)}
    return made


def _meaning(node: ast.AST, aliases: Aliases) -> str | None:
    """Return the full name of what an expression such as `lc.check` stands for, or None if it is not ours."""
    attributes = []
    while isinstance(node, ast.Attribute):
        attributes.append(node.attr)
        node = node.value
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in aliases:
        return ".".join([aliases[node.id], *reversed(attributes)])
    return None


def _as_call(node: ast.AST, aliases: Aliases) -> CheckCall | None:
    """Return the node's arguments if it calls `check` or `summary`, and otherwise None."""
    if not isinstance(node, ast.Call):
        return None
    function = (_meaning(node.func, aliases) or "").rpartition(".")[2]
    if function not in PARAMETERS:
        return None
    given = dict(zip(PARAMETERS[function], node.args))
    given.update((keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg in PARAMETERS[function])
    literals = {name: value.value for name, value in given.items() if isinstance(value, ast.Constant)}
    assignment, name, points = (literals.get(parameter) for parameter in PARAMETERS["check"])
    return CheckCall(
        assignment if isinstance(assignment, str) else None,
        name if isinstance(name, str) else None,
        points if isinstance(points, (int, float)) else None,
    )
