"""Whether a call is one that a question forbids. An entry of ``forbid`` has one of these forms:

``statsmodels``            any function of that module
``numpy.linalg:pinv``      that function or class, anywhere in that module
``numpy:interp:fp=2000``   the same, only when its arguments have these lengths; None has length 0
``compiled:dgelss``        a Fortran routine, whose calls cannot be seen: any code that runs and refers to it

Two further forms make exceptions inside a forbidden module:

``aid:sklearn.metrics``    this module's own functions are free
``allow:sklearn.cluster``  so is whatever they call in the forbidden modules
"""

from __future__ import annotations

from collections.abc import Iterator
from types import CodeType, FrameType
from typing import Any

COMPILED, AID, ALLOWED = "compiled", "aid", "allow"


class Forbidden:
    def __init__(self, entries: list[str]) -> None:
        self.modules = tuple(entry + "." for entry in entries if ":" not in entry)
        self.functions: dict[str, list[tuple[str, list[str]]]] = {}  # by name: its module, and the lengths
        self.routines: set[str] = set()
        self.read: set[CodeType] = set()
        self.exceptions: dict[str, tuple[str, ...]] = {AID: (), ALLOWED: ()}
        for entry in entries:
            if ":" in entry:
                home, name, *lengths = entry.split(":")
                if home == COMPILED:
                    self.routines.add(name)
                elif home in self.exceptions:
                    self.exceptions[home] += (name + ".",)
                else:
                    self.functions.setdefault(name, []).append((home + ".", lengths))
        self.homes = tuple(home for places in self.functions.values() for home, _ in places)

    def is_module(self, module: str) -> bool:
        """Return whether the module is forbidden. The entry that names it most closely decides."""
        free = self.exceptions[AID] + self.exceptions[ALLOWED]
        return _closest(module, self.modules) >= max(_closest(module, free), 1)

    def _serves_allowed(self, frame: FrameType) -> bool:
        """Return whether an allowed module made this call, through nothing but code of the same package."""
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        caller = frame.f_back
        while caller is not None and self.exceptions[ALLOWED]:
            module = f"{caller.f_globals.get('__name__')}."
            if module.startswith(self.exceptions[ALLOWED]):
                return not self.is_module(module[:-1])
            if not module.startswith((f"{package}.", "joblib.")):
                break
            caller = caller.f_back
        return False

    def concerns(self, module: str) -> bool:
        """Return whether any call in this module could be forbidden."""
        return bool(self.routines) or self.is_module(module) or f"{module}.".startswith(self.homes)

    def called_in(self, frame: FrameType) -> str:
        """Return the forbidden name in a call that is just starting, or "" if there is none."""
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        name = code.co_name
        if self.is_module(module) and not self._serves_allowed(frame):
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


def _closest(module: str, prefixes: tuple[str, ...]) -> int:
    """Return the length of the longest prefix that the module lies in, or 0 if there is none."""
    return max((len(prefix) for prefix in prefixes if f"{module}.".startswith(prefix)), default=0)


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
