"""An instructor's own rule as source text, which can travel in the hand-out."""

import ast
import builtins
import dis
import inspect
import textwrap
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from .loading import PREFIX


def source_of(rule: Callable[..., Any]) -> str:
    """Return the function's source without comments, after the imports and numbers that it needs."""
    if not isinstance(rule, FunctionType) or not rule.__name__.isidentifier():
        raise ValueError("a rule of your own must be a function, written with def")
    function = ast.parse(textwrap.dedent(inspect.getsource(rule))).body[0]
    assert isinstance(function, ast.FunctionDef)
    if ast.get_docstring(function):
        function.body[0] = ast.Pass()
    function.decorator_list = []
    reachable = rule.__globals__ | dict(inspect.getclosurevars(rule).nonlocals)
    lines = ["from __future__ import annotations"]
    for name in sorted(set(_outside_names(compile(ast.unparse(function), "", "exec", dont_inherit=True)))):
        if name in reachable and name != rule.__name__:
            lines.append(_definition(name, reachable[name], rule.__name__))
        elif name != rule.__name__ and not hasattr(builtins, name):
            raise NameError(f"the rule {rule.__name__} uses {name}, which is not defined")
    return "\n".join([*lines, ast.unparse(function)])


def _outside_names(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"))
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _outside_names(constant)


def _definition(name: str, value: Any, rule: str) -> str:
    private = (PREFIX, "lecture_lib", "lecture_checks.questions")
    if isinstance(value, (int, float)):
        return f"{name} = {value}"
    if isinstance(value, ModuleType) and not value.__name__.startswith(private):
        return f"import {value.__name__} as {name}"
    home = getattr(value, "__module__", None)
    if home and not home.startswith(private) and hasattr(value, "__name__"):
        return f"from {home} import {value.__name__} as {name}"
    raise ValueError(
        f"the rule {rule} uses {name}, which is not handed out. Pass data in the case's key, and define helpers inside"
        " the rule"
    )
