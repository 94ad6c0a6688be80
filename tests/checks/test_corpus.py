"""Right answers earn everything and wrong ones do not, with the mistake named. CORPUS_SEEDS=200 runs more seeds."""

import contextlib
import io
import json
import linecache
import os
import warnings
from collections import Counter
from functools import cache

import pytest

from lecture_checks import questions
from lecture_checks.cases import pack, unpack
from lecture_checks.student.check import run
from lecture_course.store.bundled import ROOT

from ..long import one_then_all
from .corpus import ANSWERS

SEEDS = [str(seed) for seed in range(int(os.environ.get("CORPUS_SEEDS", 1)))]
ASSIGNMENTS = sorted({answer.assignment for answer in ANSWERS})
graded = cache(questions.graded)


def compiled(code, name):
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)  # as a kernel does
    return compile(code, name, "exec")


@cache
def master(assignment):
    """The master's code cells, and the names that they define."""
    folder = ROOT / "assignments/source" / assignment
    cells = json.loads((folder / f"{assignment}.ipynb").read_bytes())["cells"]
    return folder, [
        compiled("".join(cell["source"]), f"{assignment} {cell['id']}")
        for cell in cells
        if cell["cell_type"] == "code" and not cell["metadata"]["nbgrader"]["grade"] and cell["id"] != "summary"
    ]


def namespace_with(assignment, code=""):
    """A notebook in which ``code`` has replaced one of the master's answers. Nothing is drawn."""
    from unittest import mock

    folder, cells = master(assignment)
    namespace = {"__name__": "__main__"}
    with contextlib.chdir(folder), contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for cell in cells:
            exec(cell, namespace)
            namespace["plt"] = mock.MagicMock()
    exec(compiled(code, "answer"), namespace)
    return namespace


@pytest.mark.parametrize("answer", ANSWERS, ids=[f"{a.name}-{k}-{a.hint}" for k, a in enumerate(ANSWERS)])
def test_verdict(answer):
    namespace = namespace_with(answer.assignment, answer.code)
    for seed in SEEDS:
        verdict = run(graded(answer.assignment, seed)[answer.name], namespace)
        story = "\n".join([f"seed {seed}", answer.code, *verdict.lines])
        assert (verdict.share == 1) == (answer.hint is None), story
        assert (answer.hint or "") in "; ".join(verdict.mistakes), story
        assert answer.hint != "library" or verdict.share == 0


# test_stand_in.py does this for assignment 3.
@pytest.mark.parametrize(
    "assignment", one_then_all("a2_bases", [name for name in ASSIGNMENTS if name != "a3_validation"])
)
def test_what_passes_at_home_is_right(assignment):
    """With the test above: nothing passes at home and fails when graded. A check of form alone says that it is one."""
    visible = unpack(pack(questions.visible(assignment)))
    for answer in ANSWERS:
        if answer.assignment == assignment and not visible[answer.name].form_only:
            verdict = run(visible[answer.name], namespace_with(assignment, answer.code))
            assert (verdict.share == 1) == (answer.hint is None), answer.code


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_every_question_has_three_right_and_three_wrong_answers(assignment):
    counts = Counter((a.name, a.hint is None) for a in ANSWERS if a.assignment == assignment)
    assert min(counts[name, right] for name in graded(assignment, "0") for right in (True, False)) >= 3


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_replaying_the_visible_answers_passes_at_home_and_earns_nothing(assignment):
    for name, visible in unpack(pack(questions.visible(assignment))).items():
        if visible.form_only:
            continue
        namespace = namespace_with(assignment)
        honest, memory, learning = namespace[name], {}, True

        def replay(*args, honest=honest, memory=memory):
            key = repr(args)
            if learning:  # noqa: B023
                memory[key] = honest(*args)
            return memory.get(key, next(iter(memory.values())))

        namespace[name] = replay
        assert run(visible, namespace).share == 1
        learning = False
        assert run(graded(assignment, "0")[name], namespace).share == 0, name


def test_a_fixed_answers_visible_check_cannot_tell_right_from_wrong():
    for answer in ANSWERS:
        if answer.name in ("evaluations", "costs", "laplaceProgram") and any(
            wrong in answer.code for wrong in ("[4, 9]", "O(tn)", "'linear program'")
        ):
            visible = questions.visible(answer.assignment)[answer.name]
            assert run(visible, namespace_with(answer.assignment, answer.code)).share == 1
            assert all("right" not in case.key and not case.mistakes for case in visible.cases)


def test_degree_0_is_not_blamed_for_a_basis_that_works_only_at_degree_1():
    code = "def polyBasis(x, deg):\n    return np.cumprod(np.c_[np.ones(len(x)), np.tile(x, deg)], axis=1)"
    verdict = run(graded("a2_bases", "0")["polyBasis"], namespace_with("a2_bases", code))
    assert verdict.share < 1 and "degree 0 mishandled" not in verdict.mistakes


def test_blocks_swapped_in_a_program_are_not_called_an_offset():
    right = next(a for a in ANSWERS if a.name == "brittleRegression" and a.hint is None)
    namespace = namespace_with(right.assignment, right.code.replace("[-Z, -S]", "[-S, -Z]"))
    for seed in SEEDS:
        verdict = run(graded(right.assignment, seed)[right.name], namespace)
        assert verdict.share < 1 and "constant offset" not in verdict.mistakes
