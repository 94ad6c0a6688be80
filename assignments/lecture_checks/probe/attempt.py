"""Call a student's answer once, and report what happened as plain data."""

import copy
import dataclasses
import functools
import inspect
import textwrap
import time
import traceback
from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

import numpy as np

from ..cases import PREDICTED, Call
from ..exception_info import Raised
from ..serialise import plain, type_in_words, whole
from .code_references import references_of
from .driver import failing_line, load_driver
from .tracing import Delegated, forbidding, quietly, repeatably, replaced

MOST_KEYS_SHOWN = 200  # characters


class NoPredict(TypeError):
    """What the answer returned cannot be asked for predictions."""


def attempt(namespace: dict[str, Any], name: str, call: dict[str, Any], forbid: list[str]) -> dict[str, Any]:
    """Call or read the answer called ``name``, and return the fields of an ``Outcome``."""
    return _attempt(namespace, name, Call.from_plain(copy.deepcopy(call)), forbid)


def _attempt(namespace: dict[str, Any], name: str, call: Call, forbid: list[str]) -> dict[str, Any]:
    if name not in namespace:
        why = f"{name} is not defined. Has its cell been run, without an error?"
        return {"unanswered": why, "raised": {"unbound": name}}
    answer, stage = namespace[name], name
    if call.args is None:
        return _read_variable(answer, name, call)
    outcome: dict[str, Any] = vars(references_of(answer, namespace))
    start = time.perf_counter()
    with quietly() as printed, repeatably(), _with_globals_set(namespace, call), call.recording(namespace) as log:
        try:
            if call.using:
                answer = functools.partial(load_driver(call), answer)
            with forbidding(forbid):
                if call.each is None:
                    value = answer(*call.args)
                else:
                    value = [answer(x, *copy.deepcopy(call.args)) for x in call.each]
                if call.predict is not None and value is not None:
                    if call.meanwhile is not None:
                        answer(*call.meanwhile)
                    stage = "predict"
                    value = predictions_of(value, call.predict)
                outcome["value"] = whole(value) if call.whole else plain(value)
        except NotImplementedError:
            outcome["unanswered"] = f"{name} is not answered yet."
        except Delegated as error:
            outcome["delegated"] = str(error)
        except NoPredict as error:
            outcome["error"] = str(error)
        except (Exception, SystemExit) as error:
            outcome["error"] = f"{stage} raised {type(error).__name__}: {str(error)[:300]}"
            outcome["raised"] = vars(Raised.of(error))
            outcome["in_predict"] = stage == "predict"
            outcome |= _own_lines(error, namespace)
            if line := failing_line(call, error, namespace):
                outcome |= _raised_in_driver(name, line, Raised.of(error))
    return outcome | {"printed": printed.text, "log": log, "seconds": time.perf_counter() - start}


def _raised_in_driver(name: str, line: str, raised: Raised) -> dict[str, Any]:
    """Return the fields of an error that the driver met in using the answer, such as a missing method."""
    error = f"the check uses {name} in the line `{line}`, which raised {raised}"
    if "'NoneType'" in raised.message:
        error += ". A function or method that reaches no `return` gives None."
    if raised.kind == "TypeError":  # a keyword that the answer does not take is none that a library has removed
        raised = dataclasses.replace(raised, removed="")
    return {"error": error, "raised": vars(raised), "in_driver": True}


def _with_globals_set(namespace: dict[str, Any], call: Call) -> ExitStack:
    """Set the globals in ``call.lend`` to the call's arrays, each flat or a column as the notebook's own is."""
    stack = ExitStack()
    for name, position in call.lend.items():
        value = np.array(call.predict if position == PREDICTED else (call.args or [])[position])
        if value.size == len(value):
            value = value.reshape(-1, 1) if np.ndim(namespace.get(name, value)) == 2 else value.ravel()
        stack.enter_context(replaced(namespace, name, value))
    return stack


def _read_variable(answer: Any, name: str, call: Call) -> dict[str, Any]:
    item = call.item
    if item and isinstance(answer, Mapping):
        if item not in answer:
            keys = textwrap.shorten(", ".join(map(repr, answer)), MOST_KEYS_SHOWN) or "none"
            return {"unanswered": f"{name} has no entry {item!r}. Its keys are: {keys}."}
        answer, name = answer[item], f"{name}[{item!r}]"
    elif item and answer is not ...:
        return {"error": f"{name} must be a dict, and is {type_in_words(answer)}."}
    if answer is ...:
        return {"unanswered": f"{name} is not answered yet."}
    return {"value": whole(answer) if call.whole else plain(answer)}


def predictions_of(model: Any, rows: Any) -> Any:
    """Ask an object, a dict or a closure, including the Matlab style ``model.predict(model, X)``."""
    predict = model.get("predict") if isinstance(model, Mapping) else getattr(model, "predict", model)
    if not callable(predict):
        if predict is None or predict is model:
            raise NoPredict(f"your function returned {type_in_words(model)}, which has no `predict`.")
        raise NoPredict(f"your model's `predict` is {type_in_words(predict)}, where a function was expected.")
    try:
        needs = [p.name for p in inspect.signature(predict).parameters.values() if p.default is p.empty]
    except (TypeError, ValueError):
        needs = []
    if len(needs) == 2 and (needs[0] in ("self", "m", "mdl") or "model" in needs[0].lower()):
        return predict(model, rows)
    return predict(rows)


def _own_lines(error: BaseException, namespace: dict[str, Any]) -> dict[str, str]:
    """Return the notebook's line that raised the error and, if that is in another cell, the answer's line before it."""
    frames = traceback.walk_tb(error.__traceback__)
    own = traceback.StackSummary.extract((frame, line) for frame, line in frames if frame.f_globals is namespace)
    if not own:
        return {}
    last_in_answer = next(frame for frame in reversed(own) if frame.filename == own[0].filename)
    called_at = None if last_in_answer is own[-1] else last_in_answer.line
    return {"line": own[-1].line or "", "called_at": called_at or ""}
