"""An instructor's own rule or driver as source text, which can travel in the hand-out."""

import ast
import builtins
import dis
import inspect
import math
import textwrap
from collections.abc import Callable, Collection, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from .loading import PREFIX

OLDEST_PYTHON = (3, 9)  # that a student may have
REMEDIES = {
    "rule": "Pass data in the case's key, and define helpers inside the rule",
    "driver": "Pass data in the call's arguments. A helper must be a function of the driver's file that no question,"
    " slip or rule calls, since one that works out a right answer would give it away",
}


def source_of(function: Callable[..., Any], kind: str = "rule", helpers: Collection[FunctionType] = ()) -> str:
    """Return the function's source without comments, after the imports, numbers and ``helpers`` that it needs."""
    if not isinstance(function, FunctionType) or not function.__name__.isidentifier():
        raise ValueError(f"a {kind} of your own must be a function, written with def")
    owner = f"the {kind} {function.__name__}"
    definitions: dict[str, str] = {}
    begun = {function}

    def define(user: FunctionType) -> None:
        tree = syntax_of(user)
        reachable = user.__globals__ | dict(inspect.getclosurevars(user).nonlocals)
        for name in sorted(set(_outside_names(compile(ast.unparse(tree), "", "exec", dont_inherit=True)))):
            value = reachable.get(name)
            if name == user.__name__ or (name not in reachable and hasattr(builtins, name)):
                continue
            if name not in reachable:
                raise NameError(f"{owner} uses {name}, which is not defined")
            if isinstance(value, FunctionType) and value in helpers and value.__name__ == name:
                if value not in begun:
                    begun.add(value)
                    define(value)
            elif not (definition := _definition(name, value)):
                raise ValueError(f"{owner} uses {name}, which is not handed out. {REMEDIES[kind]}")
            elif definitions.setdefault(name, definition) != definition:
                raise ValueError(f"{name} means one thing in {owner}, and another in its helper. Rename one")
        definitions[user.__name__] = ast.unparse(tree)

    define(function)
    source = "\n".join(["from __future__ import annotations", *definitions.values()])
    try:
        ast.parse(source, feature_version=OLDEST_PYTHON)
    except SyntaxError as error:
        raise ValueError(f"{owner} must run on a student's Python 3.9: {error.msg}") from None
    return source


def syntax_of(function: Callable[..., Any]) -> ast.FunctionDef:
    """Return the function's definition, without its decorators or any docstring."""
    tree = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(tree, ast.FunctionDef)
    tree.decorator_list = []
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return tree


def _outside_names(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval != "__name__":  # a class's body reads that
            yield step.argval
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _outside_names(constant)


def _definition(name: str, value: Any) -> str:
    """Return the statement that gives the name this value in a hand-out, or "" if the value may not travel."""
    private = (PREFIX, "lecture_lib", "lecture_checks.questions")
    if isinstance(value, (int, float, np.integer)):
        return f"{name} = {value}" if math.isfinite(value) else f"{name} = float('{value}')"
    if isinstance(value, ModuleType) and not value.__name__.startswith(private):
        return f"import {value.__name__} as {name}"
    home = getattr(value, "__module__", None)
    if home and not home.startswith(private) and hasattr(value, "__name__"):
        return f"from {home} import {value.__name__} as {name}"
    return ""
