"""The maker of slips, on which `python -m benchmarks.slips` rests."""

import pytest

from benchmarks import slips
from benchmarks.mutants import mutants
from lecture_checks.cases import Call

CODE = "def f(A, b):\n    c = A.T @ b[1:]\n    return np.sum(c - 2, axis=0)"


@pytest.mark.parametrize(
    "old, new",
    [("c - 2", "c + 2"), ("- 2", "- 3"), ("axis=0", "axis=1"), ("[1:]", "[:1]"), ("A.T", "A"), ("sum", "mean"),
     ("c - 2", "2 - c"), ("b[", "A["), ("c = A.T @ b[1:]", "pass")],
)  # fmt: skip
def test_each_kind_of_slip_is_made(old, new):
    assert CODE.replace(old, new) in [mutant.code for mutant in mutants(CODE)]


def test_a_mutant_differs_in_one_line():
    for mutant in mutants(CODE):
        assert sum(a != b for a, b in zip(CODE.splitlines(), mutant.code.splitlines(), strict=True)) == 1


@pytest.mark.parametrize("body, changes", [("return [x + x]", False), ("return x", True), ("while True: pass", True)])
def test_only_a_slip_that_changes_the_result_is_kept(body, changes, monkeypatch):
    monkeypatch.setattr(slips, "SECONDS", 0.2)
    assert slips.changes_result({}, "f", f"def f(x):\n    {body}", [Call([3])], [6]) == changes


def test_slips_are_made_in_a_question_that_has_a_driver():
    assignment, name = "a2_bases", "leastSquaresPeriodic"
    assert any(call.using for call in slips.trial_calls(assignment, name, "0"))
    assert len(slips.slips_in(assignment, name, slips.namespace_with(assignment), "0", most=1)) == 1
