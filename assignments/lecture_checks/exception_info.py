"""What an exception says, as plain data."""

from __future__ import annotations

import re
import sys
import traceback
from collections import Counter
from dataclasses import dataclass
from types import ModuleType

# A wrong path is the student's doing. Any other refusal by the system may be the machine's.
WRONG_PATH = (FileNotFoundError, FileExistsError, IsADirectoryError, NotADirectoryError)
UNDEFINED = re.compile(r"name '(\w+)' is not defined")  # on Python 3.9, a NameError has no `name`
NOT_IMPORTED = re.compile(r"cannot import name '(\w+)'")
NO_KEYWORD = re.compile(r"(\w+)[\w.]*\(\) got an unexpected keyword argument '(\w+)'")
SAYS_REMOVED = re.compile(r"\b(removed|deprecated|expired)\b")
# An array in place of another object is a common slip, so of what arrays lack only these count.
REMOVED_FROM_ARRAYS = ("itemset", "newbyteorder", "ptp", "tostring")


@dataclass(frozen=True)
class Raised:
    kind: str = ""  # the exception's class; empty if nothing was raised
    message: str = ""
    package: str = ""  # one that is not installed
    unbound: str = ""  # a name that is not defined
    refused: bool = False  # by the system: no space, no permission, no network, no more threads
    removed: str = ""  # a name that a library lacks here, and may have in another version

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}"

    @classmethod
    def of(cls, error: BaseException) -> Raised:
        message, name = str(error)[:300], str(getattr(error, "name", None) or "")
        undefined = UNDEFINED.match(message)
        if undefined and not name:
            name = undefined[1]
        is_refusal = isinstance(error, OSError) and not isinstance(error, WRONG_PATH)
        is_out_of_threads = isinstance(error, RuntimeError) and message == "can't start new thread"
        return cls(
            kind=type(error).__name__,
            message=message,
            package=name.partition(".")[0] if isinstance(error, ModuleNotFoundError) else "",
            unbound=name if isinstance(error, NameError) else "",
            refused=is_refusal or is_out_of_threads,
            removed=_removed_name(error),
        )


def _removed_name(error: BaseException) -> str:
    """Return the name that a library was asked for in vain, unless that is plainly a slip.

    Few libraries say what they once had, so a name counts unless it is a misspelling of one that they have.
    """
    message, name = str(error), str(getattr(error, "name", None) or "")
    owner: object
    if isinstance(error, TypeError):
        keyword = NO_KEYWORD.match(message)
        is_slip = not keyword or "Did you mean" in message or _is_own(keyword[1], error)
        return keyword[2] if keyword and not is_slip else ""
    if isinstance(error, ImportError):
        imported = NOT_IMPORTED.match(message)
        owner, name = sys.modules.get(name), imported[1] if imported else ""
    elif isinstance(error, AttributeError):
        owner, name = _asked_of_module(error) or (getattr(error, "obj", None), name)
    else:
        return ""
    if not _is_librarys(owner, name):
        return ""
    is_misspelt = not SAYS_REMOVED.search(message) and any(_is_misspelling(name, known) for known in dir(owner))
    return "" if is_misspelt else name


def _asked_of_module(error: AttributeError) -> tuple[object, str] | None:
    """Return the module and the name, if a module's own ``__getattr__`` raised it. NumPy's does not say them."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if getattr(frame.f_globals.get("__getattr__"), "__code__", None) is frame.f_code and frame.f_code.co_argcount:
            return sys.modules.get(frame.f_globals["__name__"]), str(frame.f_locals.get(frame.f_code.co_varnames[0]))
    return None


def _is_own(function: str, error: BaseException) -> bool:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return any(getattr(frame.f_globals.get(function), "__module__", "") == "__main__" for frame in frames)


def _is_librarys(owner: object, name: str) -> bool:
    """Return whether it is an installed module, or an object of an installed package."""
    module = owner.__name__ if isinstance(owner, ModuleType) else str(type(owner).__module__)
    package = module.partition(".")[0]
    path = str(getattr(sys.modules.get(package), "__file__", None) or "")
    is_installed = "-packages" in path
    if isinstance(owner, ModuleType):
        return is_installed or package in getattr(sys, "stdlib_module_names", ())
    return name in REMOVED_FROM_ARRAYS if package == "numpy" else is_installed


def _is_misspelling(name: str, known: str) -> bool:
    """Return whether, after the first letter, one letter is added, dropped or changed, or letters are swapped."""
    if name[:1] != known[:1] or not name.isalpha() or not known.isalpha() or min(len(name), len(known)) < 4:
        return False
    if len(name) == len(known) and sum(ours != theirs for ours, theirs in zip(name, known)) == 1:
        return True
    return sum(((Counter(name) - Counter(known)) + (Counter(known) - Counter(name))).values()) <= 1
