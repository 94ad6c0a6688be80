"""A wrong linear program gets the hints that are true of it, and no others."""

import pytest

from lecture_checks.student.check import run

from .corpus.a4 import EACH, ONE, PROGRAM
from .test_corpus import SEEDS, graded, namespace_with

SLACKS = {"robustRegression": EACH, "brittleRegression": ONE}
BY_MINIMIZE = """
from scipy.optimize import minimize
def robustRegression(X, y):
    Z = np.c_[np.ones(len(X)), X]
    w = minimize(lambda w: np.abs(Z @ w - y).sum(), np.zeros(Z.shape[1]), tol=1).x
    return lambda new: w[0] + new @ w[1:]"""


def hints(name, code):
    namespace = namespace_with("a4_robust", code)
    verdicts = [run(graded("a4_robust", seed)[name], namespace) for seed in ["visible", *SEEDS]]
    assert all(verdict.share < 1 for verdict in verdicts)
    return {mistake for verdict in verdicts for mistake in verdict.mistakes}


def edited(name, old, new):
    return PROGRAM.format(name=name, slacks=SLACKS[name]).replace(old, new)


@pytest.mark.parametrize("name", SLACKS)
def test_a_solved_program_is_not_blamed_for_its_predict(name):
    assert hints(name, edited(name, "np.c_[np.ones(len(new)), new]", "new")) == {"bias missing in predict"}


def test_a_cost_on_the_weights_is_not_taken_for_a_fault_of_shape():
    costly = "np.zeros(m)", "np.ones(m)"
    assert hints("robustRegression", edited("robustRegression", *costly)) == {"a cost on the weights"}
    unbounded_on_one_case = {"a cost on the weights", "linprog found no solution"}
    assert hints("brittleRegression", edited("brittleRegression", *costly)) == unbounded_on_one_case


def test_a_general_minimiser_is_not_taken_for_a_wrong_program():
    assert hints("robustRegression", BY_MINIMIZE) == {"a general minimiser stops short"}


@pytest.mark.parametrize("name", SLACKS)
def test_a_fit_with_no_known_cause_gets_no_hint(name):
    assert hints(name, edited(name, "result.x[:m]", "result.x[:m] ** 3")) == set()


@pytest.mark.parametrize("name", SLACKS)
@pytest.mark.parametrize("costs", ["np.zeros(m - 1), 1", "1, np.zeros(m - 1)"])
def test_a_cost_that_strays_onto_one_weight_is_named(name, costs):
    named = hints(name, edited(name, "np.zeros(m)", costs))
    assert "a wrong entry in c" in named
    assert named <= {"a wrong entry in c", "a cost on the weights", "linprog found no solution"}


def test_costs_that_start_one_entry_late_are_named():
    late = edited("robustRegression", "np.zeros(m), np.ones(k)", "np.zeros(m + 1), np.ones(k - 1)")
    assert hints("robustRegression", late) == {"a wrong entry in c"}
