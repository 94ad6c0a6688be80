"""A copy of an answer and of all that it uses, which another process can run."""

from __future__ import annotations

import ast
import importlib
import inspect
import linecache
import pickle
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FunctionType, ModuleType
from typing import Any


class CannotCopy(Exception):
    """The answer uses something that has no source and cannot be pickled."""


@dataclass
class AnswerCopy:
    definitions: dict[str, str] = field(default_factory=dict)  # by name, each after those that it uses
    editable: list[str] = field(default_factory=list)  # the names of those in the answer's own cell
    modules: dict[str, str] = field(default_factory=dict)  # by the notebook's name for each
    values: dict[str, bytes] = field(default_factory=dict)  # pickled

    @classmethod
    def of(cls, name: str, namespace: dict[str, Any]) -> AnswerCopy:
        code = _code_of(namespace[name], namespace)
        if code is None:
            raise CannotCopy(name)
        answer = cls()
        answer._add(name, namespace, code.co_filename, set())
        answer.editable.reverse()  # the answer before its helpers
        return answer

    def namespace(self, edited: dict[str, str]) -> dict[str, Any]:
        """Return a new notebook that holds the answer, with the edited definitions in the place of its own."""
        namespace: dict[str, Any] = {"__name__": "__main__", "display": print}  # IPython has it built in
        namespace |= {name: importlib.import_module(module) for name, module in self.modules.items()}
        namespace |= {name: pickle.loads(value) for name, value in self.values.items()}
        for source in (self.definitions | edited).values():
            exec(_compiled(source), namespace)
        return namespace

    def _add(self, name: str, namespace: dict[str, Any], own_cell: str, seen: set[str]) -> None:
        if name in seen or name not in namespace:
            return
        seen.add(name)
        value = namespace[name]
        code = _code_of(value, namespace)
        if isinstance(value, ModuleType):
            self.modules[name] = value.__name__
        elif code is None:
            self.values[name] = _pickled(name, value)
        else:
            source = _definition(name, code)
            for used in _globals_in(source):
                self._add(used, namespace, own_cell, seen)
            self.definitions[name] = source
            if code.co_filename == own_cell:
                self.editable.append(name)


def _code_of(value: Any, namespace: dict[str, Any]) -> CodeType | None:
    """Return the code of a function of the notebook's, or of a class's first method, or None for any other value."""
    for member in vars(value).values() if isinstance(value, type) else [value]:
        is_own = isinstance(member, FunctionType) and member.__globals__ is namespace
        if is_own and linecache.getlines(member.__code__.co_filename):  # a dataclass makes methods that have no source
            return member.__code__
    return None


def _definition(name: str, code: CodeType) -> str:
    """Return the source of the cell's statement that holds this code."""
    lines = linecache.getlines(code.co_filename)
    for statement in ast.parse("".join(lines)).body:
        start = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])
        if start <= code.co_firstlineno <= (statement.end_lineno or start):
            source = "".join(lines[start - 1 : statement.end_lineno])
            if isinstance(statement, (ast.FunctionDef, ast.ClassDef)):
                return source if statement.name == name else f"{source}\n{name} = {statement.name}"
            if isinstance(statement, ast.Assign):
                return source
    raise CannotCopy(name)


def _globals_in(source: str) -> list[str]:
    """Return the global names that a definition may read. Its local names hide those of the notebook."""
    names: list[str] = []
    codes = [_compiled(source)]
    for code in codes:
        names += code.co_names
        codes += filter(inspect.iscode, code.co_consts)
    variables = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    return [name for name in names if name in variables]


def _pickled(name: str, value: Any) -> bytes:
    try:
        return pickle.dumps(value)
    except Exception as error:  # pickling runs the value's own code, which may raise anything
        raise CannotCopy(name) from error


@lru_cache(64)
def _compiled(source: str) -> CodeType:
    return compile(source, "<the answer's copy>", "exec", dont_inherit=True)
