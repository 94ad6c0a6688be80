"""Validate the cases that a question's function returned, and fill in what they take from the master."""

import difflib
import inspect
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import serialise
from ..cases import Call, Case, Mistake
from ..judge.judged_case import JudgedCase, holds_nan
from ..outcome import RULES, Outcome, Wrong
from ..probe.attempt import attempt
from .drivers import attach_source, refuse_behaviour, refuse_solutions
from .jitter import largest_in
from .kit import Expected, LikeMaster, Slip, expect, is_numeric
from .margins import Jittered, may_be_noise
from .master_results import Requests, Solved, solve
from .own_rules import source_of


class QuestionError(ValueError):
    """A fault in one question. Its cause holds the line, if there is one."""


@contextmanager
def naming(question: str, case: Case | None = None) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        where = question if case is None else f"{question}, case {case.title!r}"
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise QuestionError(f"{where}: {kind}{error}") from error


def finish(draws: list[dict[str, Any]], master: Path | None) -> list[dict[str, list[Case]]]:
    """Validate and complete the cases of each draw, which are by question.

    ``master`` is the folder of the notebooks whose solutions some may need. It runs once for all the draws.
    """
    requests: Requests = {}
    for name, cases in (question for draw in draws for question in draw.items()):
        with naming(name):
            if not isinstance(cases, (list, tuple)) or not all(isinstance(case, Case) for case in cases):
                raise ValueError("it must return a list of cases, such as [like_master(...)]")
        for case in cases:
            with naming(name, case):
                _validate(case)
            if _needs_master(case):
                requests.setdefault(name, []).append(vars(case.call))
    solved = solve(master, requests) if requests and master else {}
    return [_finished_draw(draw, solved) for draw in draws]


def _finished_draw(draw: dict[str, list[Case]], solved: dict[str, list[Solved]]) -> dict[str, list[Case]]:
    """Return the completed cases, each of which takes its result from the front of ``solved``."""
    finished: dict[str, list[Case]] = {name: [] for name in draw}
    for name, cases in draw.items():
        for case in cases:
            outcome = solved[name].pop(0) if name in solved and _needs_master(case) else None
            with naming(name, case):
                finished[name].append(_finished(case, outcome))
    refuse_solutions(finished)
    return finished


def _has_own_rule(case: Case) -> bool:
    return callable(case.rule) and not case.form


def _needs_master(case: Case) -> bool:
    if isinstance(case, Expected) and case.call.args is not None:
        return may_be_noise(case.key["accepted"][0])
    return isinstance(case, LikeMaster) or _has_own_rule(case)


def _validate(case: Case) -> None:
    if not isinstance(case.title, str) or not isinstance(case.call, Call):
        raise ValueError("a case begins with its title, and then a Call([...])")
    attach_source(case.call)
    if not isinstance(case.call.args, (list, tuple, type(None))):
        raise ValueError("Call takes a list of arguments, such as Call([X])")
    refuse_behaviour(case.call.args)
    serialise.loads(serialise.dumps(vars(case.call)), with_tables=True)
    if isinstance(case, LikeMaster):
        return
    _validate_rule(case.rule, case.key)
    if case.form:
        _validate_rule(*case.form)
    serialise.dumps(case.form[1] if case.form else case.key)
    for mistake in case.mistakes:
        if not isinstance(mistake, Mistake):
            raise ValueError("each of its mistakes must be a Mistake(...). A @slip belongs in like_master's slips")
        for pattern in (mistake.says, mistake.uses, mistake.raises, mistake.at):
            re.compile(pattern)
        if not case.form:
            serialise.dumps(mistake.gives)
        for experiment in filter(None, (mistake.passes, mistake.fails, mistake.breaks)):
            if isinstance(experiment, LikeMaster):
                raise ValueError(f"the mistake {mistake.name!r} needs cases from expect, not from like_master")
            _validate(experiment)


def _validate_rule(rule: Any, key: dict[str, Any]) -> None:
    if not callable(rule):
        if rule not in RULES:
            nearest = difflib.get_close_matches(str(rule), RULES, n=1, cutoff=0)[0]
            raise ValueError(f"there is no rule {rule!r}. The nearest is {nearest!r}")
        rule = RULES[rule]
    signature = inspect.signature(rule)
    try:
        signature.bind(None, **key)
    except TypeError as error:
        takes = ", ".join(list(signature.parameters)[1:]) or "nothing"
        raise ValueError(f"the key does not fit its rule, which takes {takes}: {error}") from None


def _finished(case: Case, solved: Solved | None) -> Case:
    case = replace(case, mistakes=[_with_plain_experiments(mistake) for mistake in case.mistakes])
    if isinstance(case, LikeMaster):
        return _expecting_masters_result(case, solved)
    if isinstance(case, Expected):
        return _with_margins(case, solved)
    if not _has_own_rule(case):
        JudgedCase.of(case, Outcome())  # any answer may return None, so no rule may break on that
        return case
    assert callable(case.rule)
    if case.call.args is None:
        raise ValueError("its rule would be handed out, and give away a fixed answer: give it a form")
    travelling = replace(case, rule=case.rule.__name__, source=source_of(case.rule))
    if solved is not None and not solved.outcome.no_value:
        travelling.allows_nan = holds_nan(solved.outcome.value)
        with suppress(Wrong, AssertionError):  # that the master earns its points is proved on release
            case.rule(solved.outcome, **case.key)
        JudgedCase.of(travelling, solved.outcome)  # away from its module, an import of a helper fails
    return travelling


def _expecting_masters_result(case: LikeMaster, solved: Solved | None) -> Case:
    if solved is None:
        raise ValueError("like_master needs a master, in the folder of source/ with this module's name, that checks it")
    masters, again = solved.outcome, solved.with_other_draws
    if masters.no_value or masters.value is None:
        raise ValueError(f"the master's solution gives no value: {masters.no_value or 'it returns None'}")
    if _is_opaque(masters.value):
        raise ValueError(
            "the master's result is not data that can be compared. For a model, use Call(predict=rows) or a driver"
            " that returns data"
        )
    expected = expect(case.title, case.call, masters.value, tolerance=case.tolerance)
    expected.counts, expected.has_parts = case.counts, solved.has_parts
    made = _with_margins(expected, solved)
    if not JudgedCase.of(made, again).passed:
        raise ValueError(
            "the master's result depends on chance, so a right answer would differ from it. Pass the random choices"
            " in as an argument, or judge the result by a rule of your own"
        )
    if case.call.args is not None and case.counts:
        made.mistakes = [mistake for slip in case.slips for mistake in _mistakes_of(slip, made)]
    return made


def _with_margins(case: Expected, solved: Solved | None) -> Case:
    """Return the case as it travels, with margins that draw on the master's result if there is one."""
    if solved is not None:
        jittered = serialise.whole(solved.jittered.value) if case.call.args is not None else None
        case.set_margins(Jittered(jittered, largest_in(vars(case.call))))
    return _plain_case(case)


def _plain_case(case: Case) -> Case:
    """Return the case without the fields that only building needs."""
    return Case(**{field.name: getattr(case, field.name) for field in fields(Case)})


def _with_plain_experiments(mistake: Mistake) -> Mistake:
    passes, fails, breaks = (case and _plain_case(case) for case in (mistake.passes, mistake.fails, mistake.breaks))
    return replace(mistake, passes=passes, fails=fails, breaks=breaks)


def _is_opaque(value: Any) -> bool:
    if isinstance(value, dict):
        return "opaque" in value or any(map(_is_opaque, value.values()))
    return isinstance(value, list) and any(map(_is_opaque, value))


def _mistakes_of(slip: Slip, case: Case) -> list[Mistake]:
    name = slip.function.__name__
    outcome = Outcome.from_plain(attempt({name: slip.function}, name, vars(case.call), []))
    if outcome.no_value:
        raise ValueError(f"the slip {outcome.no_value}")
    gives = outcome.value
    if case.rule == "close":
        if not is_numeric(gives):
            return []
        gives = np.asarray(gives, dtype=float)
    return [Mistake(name.replace("_", " ").strip(), slip.hint, gives=gives)]
