"""A result that does not depend on the case's inputs reaches neither the hand-out nor the feedback."""

import pytest

from lecture_checks import questions
from lecture_checks.cases import pack, unpack
from lecture_checks.student.check import run

from .test_own_questions import write

MODULE = """
def is_it(outcome): return bool(outcome.value == 7731)
def called(answer): return answer()

@question()
def no_inputs(rng): return [like_master("t", Call([])), example(like_master("u", Call([])))]
@question()
def ignores(rng): return [like_master("t", Call([rng.normal(size=3)]))]
@question()
def always(rng): return [like_master("t", Call([rng.normal(size=n)])) for n in (2, 3)]
@question()
def constant(rng): return [expect("t", Call([rng.normal(size=3)]), 7731)]
@question()
def all_constant(rng): return [expect("t", Call([3]), 7731)]
@question()
def own_rule(rng): return [Case("t", Call([3]), is_it)]
@question()
def driven(rng): return [like_master("t", Call([], using=called))]

@question()
def same_inputs(rng): return [expect("t", Call([[0.1, 0.3]]), 7731)]
@question()
def a_part(rng): return [like_master("t", Call([rng.normal(size=3)]))]
@question()
def named_part(rng): return [like_master("t", Call([rng.normal(size=3)]))]
@question()
def depends(rng): return [like_master("t", Call([rng.normal()]))]
@question()
def invariant(rng):
    x = rng.normal(size=3)
    return [like_master("t", Call([x])), like_master("reversed", Call([x[::-1]]))]
@question()
def has_an_edge_case(rng): return [expect("t", Call([0 * rng.normal()]), 0), expect("u", Call([x := rng.normal()]), 2 * x)]
"""
MASTER = """
DATA = [7730, 1]
def no_inputs(): return sum(DATA)
def ignores(X): return sum(DATA)
def always(X): return 7731 + 0 * len(X)
constant = all_constant = own_rule = ignores
driven = no_inputs
def depends(x): return 2 * x
invariant = max
def same_inputs(x): return 7731 + 0 * min(x)
def a_part(x): return x.sum(), 7731
def named_part(x): return {"sum": x.sum(), "why": "7731", "n": len(x)}
"""
FIXED = ["no_inputs", "ignores", "always", "constant", "all_constant", "own_rule", "driven", "same_inputs"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = write(tmp_path_factory.mktemp("course"), MODULE, MASTER)
    notebook = course / "source/hw/hw.ipynb"
    calls = "\\n".join(
        f'lecture_checks.check(\\"hw\\", \\"{name}\\", points=1)'
        for name in [*FIXED, "depends", "invariant", "a_part", "named_part"]
    )
    notebook.write_text(notebook.read_text().replace('lecture_checks.check(\\"hw\\", \\"f\\", points=1)', calls))
    return questions.graded("hw", "seed", course), unpack(pack(questions.visible("hw", course)))


@pytest.mark.parametrize("name", FIXED)
def test_a_fixed_result_is_graded_and_never_shown(built, name):
    graded, visible = (checks[name] for checks in built)
    assert visible.form_only and not visible.examples
    assert all(not (case.key or case.source or case.mistakes) for case in visible.cases)
    assert run(graded, {name: lambda *_: 7731}).share == 1
    wrong = run(graded, {name: lambda *_: 2 * 7731})
    assert wrong.share == 0 and "7731" not in wrong.report(1) and not wrong.hints


@pytest.mark.parametrize("name", ["depends", "has_an_edge_case"])
def test_a_result_that_depends_on_its_inputs_is_checked_at_home(built, name):
    assert [run(built[1][name], {name: lambda x, k=k: k * x}).share == 1 for k in (2, 3)] == [True, False]


def test_cases_that_share_a_result_which_changes_with_the_seed_are_checked_at_home(built):
    assert [run(built[1]["invariant"], {"invariant": answer}).share for answer in (max, min)] == [1, 0]


@pytest.mark.parametrize(
    ("name", "result"),
    [("a_part", lambda total, k: (total, k)), ("named_part", lambda total, k: {"sum": total, "why": str(k), "n": 3})],
)
def test_a_fixed_part_is_kept_back_and_the_rest_is_checked_at_home(built, name, result):
    answers = [lambda x: result(x.sum(), 7731), lambda x: result(x.sum(), 5), lambda x: result(x.max() + 9, 7731)]
    graded, visible = ([run(checks[name], {name: answer}) for answer in answers] for checks in built)
    assert [verdict.share for verdict in graded + visible] == [1, 0, 0, 1, 1, 0]
    assert "7731" not in graded[1].report(1) and "7731," not in pack({name: built[1][name]}).replace('"', ",")
