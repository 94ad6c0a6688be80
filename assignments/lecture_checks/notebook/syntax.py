"""Parse a cell's code, which may hold IPython's commands, gaps to fill in and syntax errors.

`parse_cell` is for code that is only read, so it leaves out no more than the faulty lines. `parse_statements` is for
code that will run, so it leaves out whole statements: a function that lacks a line must never run.
"""

from __future__ import annotations

import ast
import copy
import re
import textwrap
import warnings
from itertools import accumulate
from typing import NamedTuple

LONGEST_PARSED = 100_000  # characters, since a tree takes far more memory than its text
MOST_REPAIRS = 50  # lines of one cell that are not Python. Each costs another parse.
MOST_SYNTAX_ERRORS = 20  # statements of one cell, for the same reason
STARTS_A_STATEMENT = re.compile(r"(?!else\b|elif\b|except\b|finally\b)[^\s#)\]}]")
TIMING_MAGIC = re.compile(r"([ \t]*)%time(?:it)? +(?=\w)(.*)")
IPYTHON_COMMAND = re.compile(r"([ \t]*)[%!](.*)")
RUNS_A_MAGIC = ("run_line_magic", "run_cell_magic")
FILENAME = "<a cell that is only read>"

warnings.filterwarnings("ignore", module=FILENAME)  # such as those about the backslashes in its strings


class ParsedCell(NamedTuple):
    """A cell's code as plain Python, with its syntax tree."""

    python: str
    tree: ast.Module
    is_complete: bool  # no line was left out, so the tree's line numbers are the cell's


class Unreadable(ast.Pass):
    """This node stands in for a statement with a syntax error, such as a Windows path in plain quotes."""

    error: SyntaxError


def parse_cell(source: str, longest: int = LONGEST_PARSED) -> ParsedCell:
    """Return as much of a cell as can be parsed. The tree is empty if the cell is too long, or hardly Python.

    `%time f()` is read as `f()`, and any other command of IPython's as a call on its text. IPython's own translation
    is slow to import, and would turn the body of a cell magic into a string.
    """
    if len(source) <= longest:
        lines, is_complete = textwrap.dedent(source).split("\n"), True
        for _ in range(MOST_REPAIRS + 1):
            python = "\n".join(lines)
            try:
                return ParsedCell(python, ast.parse(python, FILENAME), is_complete)
            except SyntaxError as error:
                at = min(error.lineno or 1, len(lines)) - 1
            except (ValueError, RecursionError, MemoryError):
                break
            line = lines[at]
            if timed := TIMING_MAGIC.match(line):
                lines[at] = timed[1] + timed[2]
            elif command := IPYTHON_COMMAND.match(line):
                lines[at] = f"{command[1]}magic({command[2]!r})"
            elif line.strip() in ("", "pass"):
                del lines[at]
                is_complete = False
            else:  # the line may be all that a block holds
                lines[at] = line.removesuffix(line.lstrip()) + "pass"
                is_complete = False
    return ParsedCell("", ast.Module([], []), is_complete=False)


def split_statements(source: str) -> list[list[str]]:
    """Return the lines of the source, grouped by the top-level statement that they belong to.

    This goes by indentation alone, so it works on code with syntax errors.
    """
    groups: list[list[str]] = [[]]
    for line in source.removesuffix("\n").split("\n"):
        follows_decorator = bool(groups[-1]) and groups[-1][-1].startswith("@")
        if STARTS_A_STATEMENT.match(line) and not follows_decorator:
            groups.append([])
        groups[-1].append(line)
    return groups


def parse_statements(python: str, filename: str, all_or_nothing: bool = False) -> list[ast.stmt]:
    """Return the top-level statements, with an `Unreadable` in place of each that has a syntax error.

    `import a, b` becomes two statements, so that one failure takes as little as possible with it. With
    ``all_or_nothing``, the code is read as Python reads it: one syntax error makes all of it unreadable.
    """
    found: list[ast.stmt] = []
    lines = python.split("\n")
    starts = list(accumulate(len(group) for group in split_statements(python)))[:-1]
    while True:
        try:
            body = ast.parse("\n".join(lines), filename).body
            break
        except SyntaxError as error:
            at = (error.lineno or 1) - 1
            first = max((k for k in starts if k <= at and lines[k]), default=0)
            if "expected an indented block" in error.msg and first == at:
                first = max((k for k in starts if k < at and lines[k]), default=0)
            last = min((k for k in starts if k > first), default=len(lines))
            if all_or_nothing or len(found) == MOST_SYNTAX_ERRORS or not any(lines[first:last]):
                return [_unreadable(error)]
            found.append(_unreadable(error))
            lines[first:last] = [""] * (last - first)
        except (ValueError, RecursionError) as error:
            return [_unreadable(SyntaxError(str(error)))]
    if all_or_nothing:
        return body
    found += [part for statement in body for part in _one_import_each(statement)]
    return sorted(found, key=lambda statement: statement.lineno)


def bound_names(statement: ast.AST) -> list[str]:
    """Return the global names that a statement sets.

    "*" stands for any name: those of a star import, of a magic, or of unreadable code.
    """
    names, waiting = [], [statement]
    while waiting:
        node = waiting.pop()
        if isinstance(node, Unreadable) or (isinstance(node, ast.Attribute) and node.attr in RUNS_A_MAGIC):
            names.append("*")
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            names.append(node.name)
        elif isinstance(node, ast.alias):
            names.append(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.append(node.id)
        else:
            waiting += reversed(list(ast.iter_child_nodes(node)))
    return names


def _unreadable(error: SyntaxError) -> Unreadable:
    statement = Unreadable(lineno=error.lineno or 1, col_offset=0)
    statement.error = error
    return statement


def _one_import_each(statement: ast.stmt) -> list[ast.stmt]:
    if not isinstance(statement, (ast.Import, ast.ImportFrom)):
        return [statement]
    parts: list[ast.stmt] = []
    for alias in statement.names:
        part = copy.copy(statement)
        part.names = [alias]
        parts.append(part)
    return parts
