"""Find a notebook's calls of `check(...)` and `summary(...)`, however they are spelt, by reading the syntax tree."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .syntax import bound_names, parse_cell

PACKAGE = "lecture_checks"
PARAMETERS = {"check": ("assignment", "name", "points"), "summary": ("assignment",)}
LONGEST_NAME = 255  # characters, as for the folder that an assignment is named after
Aliases = dict[str, str]  # what a name in the notebook stands for, such as {"test": "lecture_checks.check"}


class CheckCall(NamedTuple):
    """The arguments of one call of `check` or `summary`. One that is missing, or cannot be read, is None."""

    assignment: str | None
    name: str | None
    points: float | None


@dataclass
class CellChecks:
    """What one cell does with `lecture_checks`."""

    uses_package: bool = False  # it imports the package, or uses anything from it
    calls: list[CheckCall] = field(default_factory=list)
    only_call: CheckCall | None = None  # if the cell holds one call, and otherwise only imports and comments
    extra_line: str = ""  # the first that is neither an import, a comment nor the cell's first call


class _Literals:
    """The values of a notebook's expressions, where these can be told without running it."""

    def __init__(self, sources: list[str]) -> None:
        self.sources = sources

    def value_of(self, node: ast.AST) -> object:
        """Return the value of a literal, a name that only ever stands for one, or a plain f-string. Otherwise None."""
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Name):
            return self._by_name.get(node.id)
        if isinstance(node, ast.FormattedValue) and node.conversion == -1 and node.format_spec is None:
            return self.value_of(node.value)
        if isinstance(node, ast.JoinedStr):
            parts = [self.value_of(part) for part in node.values]
            if all(isinstance(part, (str, int)) and len(str(part)) <= LONGEST_NAME for part in parts):
                return "".join(map(str, parts))
        return None

    @cached_property
    def _by_name(self) -> dict[str, object]:
        """Return the literal that each name is bound to, or None for a name that is also bound to anything else."""
        values: dict[str, object] = {}
        for source in self.sources:
            for statement in parse_cell(source).tree.body:
                value = None
                if isinstance(statement, (ast.Assign, ast.AnnAssign)) and isinstance(statement.value, ast.Constant):
                    value = statement.value.value
                for name in bound_names(statement):
                    values[name] = value if values.get(name, value) == value else None
        return values


def read_checks(sources: Iterable[str]) -> list[CellChecks]:
    """Return what each of a notebook's code cells does with the package. An import holds for the cells below it."""
    aliases = {PACKAGE: PACKAGE}
    literals = _Literals(list(sources))
    return [_read_cell(source, aliases, literals) for source in literals.sources]


def uses_checks(source: str) -> bool:
    """Return whether this code, read alone, imports or uses the package. A comment or a string does not count."""
    return read_checks([source])[0].uses_package


def _read_cell(source: str, aliases: Aliases, literals: _Literals) -> CellChecks:
    """Return what the cell does with the package, and bring ``aliases`` up to date."""
    found = CellChecks()
    if not any(alias in source for alias in aliases):
        return found
    parsed = parse_cell(source)
    code = [statement for statement in parsed.tree.body if not isinstance(statement, (ast.Import, ast.ImportFrom))]
    first_call, lines, start = None, re.split("\r\n|\r|\n", parsed.python), 0
    for statement in parsed.tree.body:
        text = "\n".join(lines[start : statement.end_lineno])
        start = (statement.end_lineno or 1) - 1  # the next statement may share this line
        if not any(alias in text for alias in aliases):
            continue
        nodes = list(ast.walk(statement))
        new_aliases = {alias: meaning for node in nodes for alias, meaning in _aliases_made_by(node, aliases).items()}
        aliases.update(new_aliases)
        if new_aliases or any(_meaning(node, aliases) for node in nodes if isinstance(node, ast.Name)):
            found.uses_package = True
        for node in nodes:
            call = _as_call(node, aliases, literals)
            if call is not None:
                found.calls.append(call)
        if code and statement is code[0] and isinstance(statement, ast.Expr):
            first_call = _as_call(statement.value, aliases, literals)
        for name in set(bound_names(statement)) - new_aliases.keys() - {PACKAGE}:
            aliases.pop(name, None)  # it now means something else, such as the instructor's own `check`
    extra = code[1:] if first_call else code
    if not parsed.is_complete:
        readable = {line.strip() for line in parsed.python.split("\n")}
        found.extra_line = next((line.strip() for line in source.split("\n") if line.strip() not in readable), "")
    elif extra:
        found.extra_line = source.split("\n")[extra[0].lineno - 1].strip()
    else:
        found.only_call = first_call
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


def _as_call(node: ast.AST, aliases: Aliases, literals: _Literals) -> CheckCall | None:
    """Return the node's arguments if it calls `check` or `summary`, and otherwise None."""
    if not isinstance(node, ast.Call):
        return None
    function = (_meaning(node.func, aliases) or "").rpartition(".")[2]
    if function not in PARAMETERS:
        return None
    given = dict(zip(PARAMETERS[function], node.args))
    given.update((keyword.arg, keyword.value) for keyword in node.keywords if keyword.arg in PARAMETERS[function])
    values = {name: literals.value_of(value) for name, value in given.items()}
    assignment, name, points = (values.get(parameter) for parameter in PARAMETERS["check"])
    return CheckCall(
        assignment if isinstance(assignment, str) else None,
        name if isinstance(name, str) else None,
        points if isinstance(points, (int, float)) else None,
    )
