"""Whether a call is one that a question forbids. An entry of ``forbid`` has one of these forms:

``statsmodels``            any function of that module
``numpy.linalg:pinv``      that function or class, anywhere in that module
``numpy:interp:fp=2000``   the same, only when its arguments have these lengths; None has length 0
``compiled:dgelss``        a Fortran routine, whose calls cannot be seen: any code that runs and refers to it
"""

from __future__ import annotations

from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

COMPILED = "compiled"


class Forbidden:
    def __init__(self, entries: list[str]) -> None:
        self.modules = tuple(entry + "." for entry in entries if ":" not in entry)
        self.functions: dict[str, list[tuple[str, list[str]]]] = {}  # by name: its module, and the lengths
        self.routines: set[str] = set()
        self.read: set[CodeType] = set()
        for entry in entries:
            if ":" in entry:
                home, name, *lengths = entry.split(":")
                if home == COMPILED:
                    self.routines.add(name)
                else:
                    self.functions.setdefault(name, []).append((home + ".", lengths))
        self.homes = tuple(home for places in self.functions.values() for home, _ in places)

    def is_module(self, module: str) -> bool:
        return f"{module}.".startswith(self.modules)

    def concerns(self, module: str) -> bool:
        """Return whether any call in this module could be forbidden."""
        return bool(self.routines) or f"{module}.".startswith(self.modules + self.homes)

    def called_in(self, frame: FrameType) -> str:
        """Return the forbidden name in a call that is just starting, or "" if there is none."""
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        name = code.co_name
        if self.is_module(module):
            return f"{module}.{name}"
        if name == "__init__":
            name = type(frame.f_locals.get("self")).__name__
        for home, lengths in self.functions.get(name, []):
            if f"{module}.".startswith(home) and all(_has_length(frame, wanted) for wanted in lengths):
                return home + name
        if self.routines and code not in self.read:
            self.read.add(code)
            return min(self.routines.intersection(_references(frame)), default="")
        return ""


def _has_length(frame: FrameType, wanted: str) -> bool:
    argument, length = wanted.split("=")
    try:
        return len(frame.f_locals[argument]) == int(length)
    except (KeyError, TypeError):
        return int(length) == 0


def _references(frame: FrameType) -> Iterator[str]:
    """Yield the names and texts in the code, and the true names of the Fortran routines that it has aliases for."""
    code = frame.f_code
    yield from code.co_names
    values: list[Any] = [*code.co_consts, *map(frame.f_globals.get, code.co_names), *frame.f_locals.values()]
    for constant in code.co_consts:
        if isinstance(constant, tuple):
            values += constant
    for value in values:
        if isinstance(value, str):
            yield value
        elif type(value).__name__ == "fortran":
            yield value.__name__.split()[-1]  # "function dgelss"
