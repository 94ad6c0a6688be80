"""A hint is given where the evidence singles it out, and withheld where another slip leaves the same trace."""

import numpy as np
import pytest

from lecture_checks import questions
from lecture_checks.cases import Call, Check
from lecture_checks.hints.relations import shared_by
from lecture_checks.outcome import Compared, show
from lecture_checks.questions.kit import expect
from lecture_checks.serialise import type_in_words
from lecture_checks.student.check import run

from .test_corpus import graded, namespace_with

A1, A2, A3, A5, A6 = "a1_quadratics", "a2_bases", "a3_validation", "a5_map", "a6_sparsity"
GAUSSIAN = "lambda X, C, s: (lambda d: np.exp({}))(np.linalg.norm(X[:, None] - C, axis=2))"


def mistakes(assignment, name, answer):
    return run(graded(assignment, "0")[name], namespace_with(assignment, f"{name} = {answer}")).mistakes


@pytest.mark.parametrize(
    ("assignment", "name", "answer", "named"),
    [
        (A3, "fitBestRBF", "lambda X, y, s, lam: leastSquaresRBF(X.T, y, s[0], lam)", ["too few rows of X"]),
        (A3, "fitBestRBF", "lambda X, y, s, lam: leastSquaresRBF(X[9:], y, s[0], lam)", ["rows and targets differ in number"]),
        (A3, "fitBestRBF", "lambda X, y, s, lam: leastSquaresRBF(X, s, s[0], lam)", ["rows and targets differ in number"]),
        (A1, "ridgeDerivatives", "lambda x, A, b, k: (k * x + A.T @ (A - b), k * np.eye(len(x)) + A.T @ A)", ["several numbers where one belongs", "shapes do not broadcast"]),
        (A6, "polyBasis", "lambda x, deg: x[:, None] ** np.arange(1)", ["wrong number of columns"]),
        (A6, "polyBasis", "lambda x, deg: np.cumprod(np.c_[np.eye(len(x))[:, :3], np.tile(x[:, None], deg)], 1)", ["wrong number of columns"]),
        (A6, "pseudoInverse", "lambda Phi: np.where(Phi.T > 99, Phi.T, 0)", ["only zeros"]),
        (A6, "gaussianBasis", GAUSSIAN.format("-d / s / 2"), ["square missing"]),
        (A6, "gaussianBasis", GAUSSIAN.format("-d * 2 / (2 * s**2)"), ["doubled for squared"]),
        (A6, "gaussianBasis", GAUSSIAN.format("-(s / d)**2 / 2"), ["fraction upside down"]),
        (A6, "sigmoidBasis", "lambda x, m, s: (1 + np.tanh((x[:, None] - m) / s)) / 2", ["scale halved"]),
        (A5, "laplaceObjective", "lambda w, X, y, k: np.sign(X @ w - y).sum() + k / 2 * w @ w", ["sign for absolute value"]),
        (A5, "studentObjective", "lambda w, X, y, k, nu: np.log1p(nu + (y - X @ w)**2).sum() + k / (nu + 1) * w @ w", ["1 added twice"]),
        (A2, "leastSquaresPeriodic", "lambda x, y: np.linalg.lstsq([polyBasis(x, 3), np.sin(x), np.cos(x)], y)[0]", ["pieces of different shapes"]),
        (A2, "leastSquaresPeriodic", "lambda x, y: lambda new: leastSquaresBasis(x, y, 3).predict(y)", []),
        (A6, "pseudoInverse", "lambda P: (lambda U, s, Vt: Vt.T * np.diag(1 / s) @ U.T)(*np.linalg.svd(P, False))", ["shapes do not broadcast"]),
        (A3, "crossValidate", "lambda X, y, s, lam: y[9:] @ X", ["shapes do not fit a product"]),
        (A3, "leastSquaresLocalRBF", "lambda X, y, s, lam: lambda new: (B := lambda A: np.exp(-((A[:, None] - X)**2).sum(2) / (2 * s**2)))(new) @ B(X).T @ y / lam", ["ZᵀZ missing"]),
        (A5, "mapEstimate", "lambda X, y, lams: X.T @ y / lams", ["squared error's matrix missing"]),
        (A1, "ridgeMinimizer", "lambda A, b, lams: A.T @ b / lams", ["AᵀA missing"]),
        (A1, "weightedMinimizer", "lambda A, b, W: np.linalg.solve(A.T @ W @ A, b)", ["sides of different lengths"]),
        (A1, "weightedMinimizer", "lambda A, b, W: b[np.arange(A.size)]", ["index past the end"]),
        (A1, "quadraticMinimizer", "lambda A, b: 0 * b", ["only zeros"]),
        (A6, "gaussianBasis", GAUSSIAN.format("-d**2 / (2 / s**2)"), ["multiplied by σ²"]),
        (A6, "gaussianBasis", GAUSSIAN.format("-d**2 / (2 * s * 2)"), ["σ doubled for squared"]),
        (A6, "nearestOnPlane", "lambda c, a, b: (c + (k := (b - a @ c) / (a @ a)), k)", ["a left out of the step"]),
        (A1, "ridgeDerivatives", "lambda x, A, b, k: (x + A.T @ (A @ x - b), k * np.eye(len(x)) + A.T @ A)", ["λ replaced by 1"]),
        (A1, "ridgeDerivatives", "lambda x, A, b, k: (k + x + A.T @ (A @ x - b), k * np.eye(len(x)) + A.T @ A)", ["penalty's gradient wrong"]),
        (A1, "mixedDerivatives", "lambda x, a, A, b: (a + a @ A + b, 0)", ["right when b = 0"]),
        (A1, "weightedMinimizer", "lambda A, b, W: np.linalg.lstsq(W @ A, b)[0]", ["right when W = I"]),
        (A1, "weightedMinimizer", "lambda A, b, W: np.linalg.lstsq(W @ A, W @ b)[1]", ["too few entries, after lstsq"]),
        (A2, "leastSquaresBias", "lambda X, y: lambda new: np.c_[np.ones(len(new)), new]", ["weights unused"]),
        (A3, "costs", "{'linear predict': 'n d'}", ["n for t"]),
        (A6, "gaussianBasis", "lambda X, C, s: np.exp(__import__('scipy.spatial').spatial.distance.cdist(X, 'cosine', C))", []),
        (A6, "orthonormalLasso", "lambda Phi, t, gamma: softThreshold(gamma, Phi.T @ t)", ["β and γ swapped"]),
        (A5, "laplaceProgram", "'linear program'", ["prior overlooked"]),
        (A1, "evaluations", "{'a': [13, 24], 'b': 11}", ["α not on both terms", "term missing"]),
        (A1, "evaluations", "{'c': [5, 9], 'd': [[8, 5], [8, 13]]}", ["one entry wrong", "entries in the wrong places"]),
        (A1, "evaluations", "{'a': [1, 1], 'b': 17, 'e': 34}", ["other entries added"]),
        (A1, "identities", "{'e': True}", ["factors reordered freely"]),
        (A3, "costs", "{'linear train': 'td'}", ["training and predicting swapped"]),
        (A3, "costs", "{'linear train': 'n d^2', 'RBF train': 'n^3'}", ["solving not counted", "building not counted"]),
        (A3, "costs", "{'linear predict': 't n d', 'RBF predict': 't n'}", ["one size too many", "one size left out"]),
        (A3, "costs", "{'linear train': 'n', 'RBF train': 'n^4'}", []),
    ],
)  # fmt: skip
def test_a_slip_gets_the_hints_that_its_evidence_supports(assignment, name, answer, named):
    assert mistakes(assignment, name, answer) == named


@pytest.mark.parametrize(
    ("assignment", "name"), [(A1, "evaluations"), (A1, "identities"), (A3, "costs"), (A5, "laplaceProgram")]
)
def test_the_confusions_of_a_fixed_answer_stay_out_of_the_hand_out(assignment, name):
    assert not any(case.mistakes for case in questions.visible(assignment)[name].cases)


def test_a_threshold_that_returns_signs_is_told_of_gamma_and_not_of_beta():
    namespace = namespace_with(A6, "softThreshold = lambda beta, gamma: np.sign(beta)")
    said = " ".join(" ".join(run(graded(A6, "0")["softThreshold"], namespace).lines).split())
    assert "when `gamma` changes" in said and "when `beta` changes" not in said


def test_a_fault_in_one_small_entry_is_no_factor_and_no_sign():
    assert shared_by([Compared(np.array([2e-8, 3, 500]), np.array([1e-8, 3, 500]))]) is None


def test_a_factor_near_one_is_shown_with_enough_digits():
    wanted = np.array([1.0, 2, 3])
    assert "1.0001 times" in shared_by([Compared(1.0001 * wanted, wanted)]).text


def test_a_classifier_is_not_compared_with_a_line():
    X = np.random.default_rng(0).normal(size=(20, 2))
    labels = (X[:, 0] > 0).astype(int)
    check = Check("f", [expect("t", Call([X, labels], predict=X), labels)])
    report = run(check, {"f": lambda X, y: lambda new: np.ones(len(new))}).report(1)
    assert "✗" in report and "least-squares" not in report


def test_zero_has_no_sign_and_a_type_has_its_article():
    assert [show(-0.0), type_in_words(1), type_in_words([])] == ["0", "an int", "a list"]


def test_a_split_that_needs_an_odd_number_of_rows_is_not_called_tied_to_one_size():
    error = "meanSquaredError(leastSquaresRBF(X[::2], y[::2], s), X[1::2], y[1:-1:2])"
    assert mistakes(A3, "chooseSigma", f"lambda X, y, sigmas: min(sigmas, key=lambda s: {error})") == ["lengths differ"]


def test_folds_drawn_from_a_handful_of_rows_are_no_cross_validation():
    fit = "leastSquaresRBF(np.delete(X, held, 0), np.delete(y, held), s, lam)"
    error = f"sum(meanSquaredError({fit}, X[held], y[held]) for held in ([0, 2], [1, 3]))"
    answer = f"lambda X, y, sigmas, lam: leastSquaresRBF(X, y, min(sigmas, key=lambda s: {error}), lam)"
    assert mistakes(A3, "fitBestRBF", answer) == ["few rows held out"]


def report(assignment, name, code):
    return " ".join(" ".join(run(graded(assignment, "0")[name], namespace_with(assignment, code)).lines).split())


def test_an_error_inside_another_cells_function_shows_the_answers_own_call():
    told = report(A2, "leastSquaresBasis", "def leastSquaresBasis(x, y, deg):\n    Z = polyBasis(deg, x)")
    assert "called from: Z = polyBasis(deg, x)" in told and "Check the arguments of your call" in told
    own = "def leastSquaresBasis(x, y, deg):\n    size = lambda: len(deg)\n    size()"
    assert "call" not in report(A2, "leastSquaresBasis", own).replace("no call", "")


def test_a_hint_about_the_hessian_says_so_under_a_failed_gradient():
    code = "def weightedDerivatives(x, A, b, W):\n    return A.T @ A @ x - b @ W @ A, A.T @ A"
    assert "This is about your Hessian. That is the answer for W = I." in report(A1, "weightedDerivatives", code)
