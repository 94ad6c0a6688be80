"""Context managers in which an answer runs: output captured, randomness seeded, and forbidden calls traced."""

from __future__ import annotations

import logging
import random
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from types import FrameType, SimpleNamespace
from typing import Any

import numpy as np

from .forbidden import Forbidden

MOST_PRINTED = 400  # characters


class Delegated(Exception):
    """The answer handed its work to the code that this names."""


@contextmanager
def replaced(owner: Any, name: str, value: Any) -> Iterator[None]:
    attributes = owner if isinstance(owner, dict) else vars(owner)
    before = {name: attributes[name]} if name in attributes else {}
    attributes[name] = value
    try:
        yield
    finally:
        attributes.pop(name, None)
        attributes.update(before)


@contextmanager
def quietly() -> Iterator[SimpleNamespace]:
    """Collect the start of what is printed. nbgrader fails a test cell that writes anything to stderr.

    The streams' ``write`` is replaced, not the streams, since log handlers and the like keep hold of the originals.
    """
    printed = SimpleNamespace(text="")

    def write(text: str) -> int:
        printed.text += text[: MOST_PRINTED - len(printed.text)]
        return len(text)

    with ExitStack() as stack:
        for stream in (sys.stdout, sys.stderr):
            stack.enter_context(replaced(stream, "write", write))
        stack.enter_context(replaced(logging.root.manager, "_disable", logging.CRITICAL))
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        yield printed


@contextmanager
def repeatably() -> Iterator[None]:
    """Seed every source of randomness, a bare ``default_rng()`` too, so that regrading repeats exactly."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    np.random.seed(0)
    random.seed(0)
    try:
        with replaced(sys.modules["numpy.random.bit_generator"], "randbits", random.Random(0).getrandbits):
            yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


class _CallTracer:
    """Sees each call as the trace function. If anything takes that place, it carries on as the profile function.

    So a debugger costs a student nothing, and ``sys.settrace(None)`` hides nothing.
    """

    def __init__(self, forbidden: Forbidden) -> None:
        self.forbidden = forbidden
        self.found: list[str] = []
        self.harmless: set[Any] = set()  # names of modules
        self.profiled: set[int] = set()  # threads
        self.switched_off = False

    def on_call(self, frame: FrameType, event: str, arg: Any) -> None:
        module = frame.f_globals.get("__name__")
        if module in self.harmless or event != "call" or self.found:
            return
        if not self.forbidden.concerns(str(module)):
            self.harmless.add(module)
            return
        name = self.forbidden.called_in(frame)
        if name and not _is_importing(frame):
            self.found.append(name)

    def on_switch(self, event: str) -> None:
        thread = threading.get_ident()
        if event == "sys.settrace":
            self.profiled.discard(thread)  # the next line raises an event of its own
            sys.setprofile(self.on_call)
            self.profiled.add(thread)
        elif thread in self.profiled:
            self.switched_off = True


_tracers: list[_CallTracer] = []


def _on_audit(event: str, args: Any) -> None:
    if _tracers and event in ("sys.settrace", "sys.setprofile"):
        _tracers[-1].on_switch(event)


@lru_cache(1)  # an audit hook cannot be removed, so there must be only one
def _listen_for_switches() -> None:
    sys.addaudithook(_on_audit)


@contextmanager
def forbidding(forbid: list[str]) -> Iterator[None]:
    """Raise Delegated at the end if a forbidden function ran, under whatever name it was imported."""
    tracer = _CallTracer(Forbidden(forbid))
    _listen_for_switches()
    own_trace, own_profile = sys.gettrace(), sys.getprofile()
    with replaced(threading, "_trace_hook", tracer.on_call):  # Python 3.9 has no threading.gettrace
        sys.settrace(tracer.on_call)
        _tracers.append(tracer)
        try:
            yield
            if tracer.switched_off:
                tracer.found.append("code that switches off the check's watch")
        except ImportError as error:
            if not tracer.forbidden.is_module(str(error.name)):
                raise
            tracer.found.append(str(error.name))
        finally:
            _tracers.pop()
            sys.settrace(own_trace)
            if sys.getprofile() == tracer.on_call:
                sys.setprofile(own_profile if callable(own_profile) else None)  # cProfile's cannot be put back
            if tracer.found:
                raise Delegated(tracer.found[0])


def _is_importing(frame: FrameType | None) -> bool:
    while frame is not None:
        if "importlib" in frame.f_code.co_filename:
            return True
        frame = frame.f_back
    return False
