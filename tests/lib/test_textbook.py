"""The models as the book derives them, against the fast solvers."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lecture_lib as ll
from lecture_lib import textbook

N, M = 25, 4
PER_WEIGHT = np.array([0, 0.5, 3, 20])
FAST_NAME = {"proximal_gradient": "lasso", "laplace_map": "least_absolute"}
TOLERANCE = {"lq_regression": 1e-4, "laplace_map": 1e-4, "student_t": 1e-5}  # these stop by the objective's value
MODELS = [
    ("least_squares", ()),
    ("weighted_least_squares", (np.arange(N) / 5,)),
    ("least_absolute", ()),
    ("minimax", ()),
    *(
        (name, (penalty, *settings))
        for penalty in (8, PER_WEIGHT)
        for name, *settings in [
            ("ridge",),
            ("lq_regression", 1.5),
            ("lq_regression", 4),
            ("lasso",),
            ("proximal_gradient",),
            ("elastic_net", PER_WEIGHT[::-1]),
            ("laplace_map",),
            ("student_t", 4),
        ]
    ),
]


@pytest.fixture(params=range(3))
def problem(request):
    """Weights of both signs and one of zero, so that bounds and thresholds both matter."""
    rng = np.random.default_rng(request.param)
    Phi = ll.with_bias(rng.normal(size=(N, M - 1)))
    return Phi, Phi @ [1, -2, 0, 0.5] + rng.standard_t(4, N)


@pytest.mark.parametrize(("name", "settings"), MODELS)
def test_each_model_has_the_fast_solvers_weights(problem, name, settings):
    fast = getattr(ll, FAST_NAME.get(name, name))(*problem, *settings)
    assert_allclose(getattr(textbook, name)(*problem, *settings), fast, atol=TOLERANCE.get(name, 1e-8))


@pytest.mark.parametrize("eta", [0.5, 100])
@pytest.mark.parametrize("name", ["ridge_budget", "lasso_budget"])
def test_a_budget_has_the_fast_solvers_weights_and_multiplier(problem, name, eta):
    assert_allclose(np.r_[getattr(textbook, name)(*problem, eta)], np.r_[getattr(ll, name)(*problem, eta)], atol=1e-8)


def test_the_lasso_passes_through_the_knots_of_the_fast_path(problem):
    gammas, weights = ll.lasso_path(*problem)
    assert_allclose([textbook.lasso(*problem, gamma) for gamma in gammas], weights, atol=1e-8)


def test_the_path_is_the_fast_one_even_where_weights_leave_it():
    departures = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        Phi, t = rng.normal(size=(12, 8)) + 2 * rng.normal(size=(12, 1)), rng.normal(size=12)
        gammas, weights = ll.lasso_path(Phi, t)
        assert_allclose(np.column_stack(textbook.lasso_path(Phi, t)), np.c_[gammas, weights], atol=1e-8)
        departures += np.sum((weights[:-1] != 0) & (weights[1:] == 0))
    assert departures > 5


def test_the_leave_one_out_error_is_the_fast_one(problem):
    assert_allclose(
        [textbook.ridge_leave_one_out(*problem, lam) for lam in (1, 8)], ll.ridge_leave_one_out(*problem, [1, 8])
    )


OTHERS = {
    "lasso_path": (),
    "ridge_budget": (1,),
    "lasso_budget": (1,),
    "ridge_leave_one_out": (1,),
    "gaussian_posterior": (1, 1),
}


@pytest.mark.parametrize(("name", "settings"), (dict(MODELS) | OTHERS).items())
def test_the_same_labels_in_another_order_are_refused(name, settings):
    with pytest.raises(ValueError, match="same index labels in another order"):
        getattr(textbook, name)(pd.DataFrame(np.eye(N, M)), pd.Series(np.ones(N))[::-1], *settings)


def test_tables_give_the_fit_of_arrays_unless_the_row_weights_are_in_another_order(problem):
    table, targets, weights = pd.DataFrame(problem[0]), pd.Series(problem[1]), pd.Series(np.arange(N))
    assert_allclose(
        textbook.weighted_least_squares(table, targets, weights), ll.weighted_least_squares(*problem, weights)
    )
    with pytest.raises(ValueError, match="same index labels in another order"):
        textbook.weighted_least_squares(table, t=targets, weights=weights[::-1])


def test_the_posterior_is_the_fast_one(problem):
    w, S = textbook.gaussian_posterior(*problem, PER_WEIGHT, 2)
    fast = ll.gaussian_posterior(*problem, PER_WEIGHT, 2)
    assert_allclose(w, fast.w)
    assert_allclose(S, fast.covariance)


def test_the_pseudo_inverse_is_the_fast_one_at_any_rank(problem):
    Phi, _ = problem
    for A in (Phi, Phi.T, np.hstack([Phi, Phi]), 0 * Phi):
        assert_allclose(textbook.pseudo_inverse(A), ll.pseudo_inverse(A), atol=1e-10)


def test_a_loop_that_has_not_settled_raises(problem, monkeypatch):
    monkeypatch.setattr(textbook, "MAX_STEPS", 2)
    with pytest.raises(ll.ConvergenceError, match="after 2 steps"):
        textbook.lasso(*problem, 1)


def test_a_penalty_with_a_corner_is_refused(problem):
    with pytest.raises(ValueError, match="q must be above 1"):
        textbook.lq_regression(*problem, 1, q=1)


def test_importing_the_library_exposes_no_answer_key():
    code = "import lecture_lib; print({'reference', 'textbook'} & set(dir(lecture_lib)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
