"""Read from bytecode which names an answer and its helpers refer to. This serves hints, and changes no mark."""

from __future__ import annotations

import dis
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np


@dataclass
class References:
    uses: list[str]  # names; also "array:X" for each of the arrays, and "unused:lam" for a parameter that is not read
    arrays: list[str]  # global arrays that it reads and does not set
    parameters: list[str]


class _Globals(NamedTuple):
    read: set[str]
    written: set[str]
    loaded: set[str]  # any name, local ones too


def references_of(answer: Any, namespace: dict[str, Any]) -> References:
    codes = _reachable(answer, namespace)
    read = {name for code in codes for name in _globals_of(code).read}
    written = {name for code in codes for name in _globals_of(code).written}
    arrays = sorted(name for name in read - written if isinstance(namespace.get(name), np.ndarray))
    uses = {name for code in codes for name in code.co_names} | {f"array:{name}" for name in arrays}
    parameters = []
    if isinstance(answer, FunctionType):
        code = answer.__code__
        parameters = list(code.co_varnames[: code.co_argcount])
        uses |= {f"unused:{name}" for name in parameters if name not in _globals_of(code).loaded}
    return References(sorted(uses), arrays, parameters)


def _reachable(answer: Any, namespace: dict[str, Any]) -> list[CodeType]:
    codes, waiting, seen = [], [answer], set()
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, FunctionType) and item.__globals__ is namespace:
            waiting.append(item.__code__)
        elif isinstance(item, type) and item.__module__ == namespace.get("__name__"):
            waiting += vars(item).values()
        elif isinstance(item, (staticmethod, classmethod)):
            waiting.append(item.__func__)
        elif isinstance(item, CodeType):
            codes.append(item)
            waiting += [*item.co_consts, *(namespace.get(name) for name in _globals_of(item).read)]
    return codes


@lru_cache(256)  # each case of a check asks again
def _globals_of(code: CodeType) -> _Globals:
    found = _Globals(set(), set(), set())
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            found.read.add(step.argval)
        elif step.opname == "STORE_GLOBAL":
            found.written.add(step.argval)
        elif "LOAD_" in step.opname and "CONST" not in step.opname:  # later Pythons load two names in one step
            found.loaded.update(step.argval if isinstance(step.argval, tuple) else [step.argval])
    return found
