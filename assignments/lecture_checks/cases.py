"""The data classes that make up a check. They are plain data, so visible cases can travel without their maker."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass, field
from typing import Any

from . import serialise

PREDICTED = -1  # in place of an argument's position: the rows that the model is asked about

# Packages that only some questions need. Each defines a subclass of Call, and registers rules when it is imported.
# A hand-out carries one only if its cases name it.
EXTENSIONS = ("lecture_checks.cross_validation",)


@dataclass
class Call:
    """How to try an answer. This is all that the student's process is told."""

    args: list[Any] | None = None  # None reads a variable instead of calling a function
    item: str = ""  # the variable is a dict: read this entry
    predict: Any = None  # the result is a model: ask it about these rows
    meanwhile: list[Any] | None = None  # before asking, fit a second model to these arguments
    each: list[Any] | None = None  # call once for each of these, as a first argument before `args`
    idle: list[int] = field(default_factory=list)  # positions of arguments on which the right result does not depend
    lend: dict[str, int] = field(default_factory=dict)  # set these globals to the arguments at these positions
    whole: bool = False  # report a table with its labels, and not as an array of numbers
    subclass: str = ""  # a subclass gives its own full name here, so that it can be rebuilt from plain data
    # A driver: call this with the answer and then `args`. Building a check turns the function into its name.
    using: Callable[..., Any] | str = ""
    source: str = ""  # defines the driver

    @staticmethod
    def from_plain(fields: dict[str, Any]) -> Call:
        """Rebuild a call from its fields. If it is an extension's, this imports the extension."""
        if not fields.get("subclass"):
            return Call(**fields)
        package, _, name = fields["subclass"].rpartition(".")
        call: Call = getattr(importlib.import_module(package), name)(**fields)
        return call

    @property
    def spied_on(self) -> str:
        """Return the name of the notebook's function whose calls are recorded, or "" if there is none."""
        return ""

    def recording(self, namespace: dict[str, Any]) -> AbstractContextManager[list[dict[str, Any]]]:
        """Return the context in which the answer runs. It yields ``Outcome.log``, which a plain call leaves empty."""
        return nullcontext([])


@dataclass
class Mistake:
    """A known way to fail a case. It is named only when it states some evidence, and all that it states holds."""

    name: str
    hint: str
    gives: Any = None  # the answer is this, and likewise on every case that says what a mistake of this name gives
    says: str = ""  # this pattern is in the description of the failure
    uses: str = ""  # this pattern is among the names in the code
    if_passed: str = ""  # the case with this title passed
    seen: str = ""  # the rule observed this, and raised Wrong with it
    raises: str = ""  # this pattern is in the student's exception, as "Kind: message"
    at: str = ""  # and this one in their line that raised it
    in_predict: bool | None = None  # and it came from the model's predict, or did not
    # An experiment, in which the second case differs from the first in one thing alone:
    passes: Case | None = None  # and likewise on every failed case that has this hint
    fails: Case | None = None
    breaks: Case | None = None  # it raises, or gives the wrong shape


@dataclass
class Case:
    """One test of an answer. ``rule`` names a function in ``outcome.RULES``, called with the outcome and ``key``.

    A fixed answer is the same on every seed, so its key must not travel. ``form`` holds the rule and key that the
    visible check uses instead, and its own rule may then be any function.
    """

    title: str
    call: Call
    rule: str | Callable[..., None]
    key: dict[str, Any] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    form: tuple[str, dict[str, Any]] | None = None
    counts: bool = True  # if not, it is only a small example for `failing_input`
    source: str = ""  # defines the rule, if it is the instructor's own
    allows_nan: bool = False  # the master's result holds NaN, so that rule may pass one that does


@dataclass
class Check:
    name: str
    cases: list[Case]
    see: str = ""  # the part of the book that helps
    forbid: list[str] = field(default_factory=list)  # modules, or "module:function", that may not do the work
    form_only: bool = False
    seconds: float = 0  # the grader's limit for one case, if the hand-out knows it
    examples: list[Case] = field(default_factory=list)

    def request(self, call: Call) -> dict[str, Any]:
        """Return the arguments of ``probe.attempt``: inputs, and nothing of what they should give."""
        return {"name": self.name, "call": vars(call), "forbid": self.forbid}


def pack(checks: dict[str, Check]) -> str:
    return serialise.dumps([asdict(check) for check in checks.values()])


def unpack(text: str) -> dict[str, Check]:
    checks = {}
    for fields in serialise.loads(text, with_tables=True):
        for part in ("cases", "examples"):
            fields[part] = [_case(case) for case in fields[part]]
        checks[fields["name"]] = Check(**fields)
    return checks


def _case(fields: dict[str, Any]) -> Case:
    call = Call.from_plain(fields.pop("call"))
    mistakes = [_mistake(mistake) for mistake in fields.pop("mistakes")]
    own = {name: value for name, value in fields.items() if name in Case.__dataclass_fields__}  # not a subclass's
    return Case(call=call, mistakes=mistakes, **own)


def _mistake(fields: dict[str, Any]) -> Mistake:
    for part in ("passes", "fails", "breaks"):
        if fields[part]:
            fields[part] = _case(fields[part])
    return Mistake(**fields)
