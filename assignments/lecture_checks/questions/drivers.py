"""Make an instructor's driver ready to travel, and refuse one that is mistaken or would hand out a solution."""

import ast
import functools
import inspect
import random
import re
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

import numpy as np

from ..cases import Call, Case
from ..judge.judged_case import JudgedCase
from ..outcome import Outcome
from ..probe.attempt import attempt
from ..probe.driver import load_driver
from .own_rules import source_of, syntax_of

GENERATORS = (np.random.Generator, np.random.RandomState, random.Random)
KIT_DECORATOR = re.compile(r"\b(question|slip)\(")


def attach_source(call: Call) -> None:
    """Replace a driver that is still a function by its name and its source, so that the call is plain data."""
    if call.using and not (call.source and isinstance(call.using, str)):
        call.source = _driver_source(call)
        call.using = getattr(call.using, "__name__", "")


def _driver_source(call: Call) -> str:
    """Return the source of the function in ``call.using``, with the helpers that it uses."""
    driver = call.using
    if not isinstance(driver, FunctionType) or not driver.__name__.isidentifier():
        raise ValueError("using takes a driver: a function, written with def, whose first argument is the answer")
    name = f"the driver {driver.__name__}"
    if not isinstance(call.args, (list, tuple)):
        raise ValueError(f"{name} needs a list of arguments, which may be empty: Call([X], using={driver.__name__})")
    if call.item or any(part is not None for part in (call.predict, call.meanwhile, call.each)):
        raise ValueError(f"{name} cannot be combined with item, predict, meanwhile or each. Do that in the driver")
    signature = inspect.signature(driver)
    try:
        signature.bind(None, *call.args)
    except TypeError as error:
        raise ValueError(f"{name}{signature} must take the answer, and then the call's arguments: {error}") from None
    tree, answer = syntax_of(driver), next(iter(signature.parameters))
    if not any(isinstance(node, ast.Name) and node.id == answer for node in ast.walk(tree)):
        raise ValueError(f"{name} never uses {answer}, its first argument, which is the student's answer")
    if not any(isinstance(node, ast.Return) and node.value for node in ast.walk(tree)):
        raise ValueError(f"{name} returns nothing. It must return the data that the case judges")
    return source_of(driver, "driver", _helpers(driver))


def _helpers(driver: FunctionType) -> list[FunctionType]:
    """Return the functions that may travel with a driver: those of its file that play no part in making a key."""
    reachable = driver.__globals__ | dict(inspect.getclosurevars(driver).nonlocals)
    functions = [value for value in reachable.values() if isinstance(value, FunctionType)]
    makers = _called_for_keys(inspect.getsource(inspect.getmodule(driver) or driver))
    return [item for item in functions if item.__globals__ is driver.__globals__ and item.__name__ not in makers]


@functools.lru_cache  # every case with a driver asks about the same file
def _called_for_keys(source: str) -> frozenset[str]:
    """Return the names that a module calls, directly or not, when it is loaded, or in a question, slip or rule."""
    module = ast.parse(source)
    functions = [node for node in ast.walk(module) if isinstance(node, ast.FunctionDef)]
    waiting: list[ast.AST] = [module]
    for function in functions:
        is_rule = [argument.arg for argument in function.args.args[:1]] == ["outcome"]
        if is_rule or any(KIT_DECORATOR.search(ast.unparse(decorator)) for decorator in function.decorator_list):
            waiting.append(function)
    called: set[str] = set()
    while waiting:
        names = set(_calls_in(waiting.pop())) - called
        called |= names
        waiting += [function for function in functions if function.name in names]
    return frozenset(called)


def _calls_in(node: ast.AST) -> Iterator[str]:
    """Yield the names that this code calls, leaving out the functions that it only defines."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Call) and isinstance(child.func, ast.Name):
            yield child.func.id
        if not isinstance(child, ast.FunctionDef):
            yield from _calls_in(child)


def refuse_behaviour(value: Any) -> None:
    """Raise an error if a call's arguments hold a function or a random generator, which only a driver can make."""
    if isinstance(value, (list, tuple, dict)):
        for item in value.values() if isinstance(value, dict) else value:
            refuse_behaviour(item)
    elif callable(value) or isinstance(value, GENERATORS):
        what = "a function" if callable(value) else "a random generator"
        raise ValueError(
            f"{what} cannot travel as an argument. Make it in a driver, a function that takes the answer and then"
            " the arguments, and write Call([...], using=driver)"
        )


def refuse_solutions(checks: dict[str, list[Case]]) -> None:
    """Raise an error if a helper that travels with a driver would earn a question's marks as its answer."""
    calls = {case.call.source: case.call for cases in checks.values() for case in cases if case.call.using}
    for call in calls.values():
        driver = load_driver(call)
        for name, helper in driver.__globals__.items():
            if helper is driver or getattr(helper, "__globals__", None) is not driver.__globals__:
                continue
            for question, cases in checks.items():
                if cases and all(_passes(helper, case) for case in cases):
                    raise ValueError(
                        f"the driver {call.using} would hand out its helper {name}, which solves {question}. Let the"
                        " driver return what the answer gives, and compare that in the case"
                    )


def _passes(answer: Callable[..., Any], case: Case) -> bool:
    return JudgedCase.of(case, Outcome.from_plain(attempt({"answer": answer}, "answer", vars(case.call), []))).passed
