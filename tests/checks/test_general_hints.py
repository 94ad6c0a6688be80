"""The hints that any question gets, from its result's relation to the right one and from its exception."""

import linecache

import numpy as np
import pytest

from lecture_checks.cases import Call, Check, Mistake
from lecture_checks.hints.relations import shared_by
from lecture_checks.outcome import Compared, show_pair
from lecture_checks.questions.kit import expect
from lecture_checks.student.check import run

from .test_corpus import graded, namespace_with


def relation(got, wanted):
    hint = shared_by([Compared(got, wanted)])
    return hint and hint.name


@pytest.mark.parametrize("seed", range(10))
def test_a_relation_is_named_only_where_it_holds(seed):
    wanted, other = np.random.default_rng(seed).uniform(0.1, 2, (2, 5, 3))
    assert relation(wanted**0.7, wanted) == "constant power"
    assert relation(wanted.ravel(), wanted) == "flattened"
    assert relation(wanted, wanted.sum(axis=1)) == "sum missing"
    assert relation(np.where(np.eye(5, 3), -wanted, wanted), wanted) == "some signs wrong"
    assert relation(other, wanted) is None
    assert relation(other * 1e-15, wanted) is None


@pytest.mark.parametrize(
    ("body", "mistake"),
    [
        ("np.linalg.solve(A.T @ b, A.T @ A)", "a vector where a matrix belongs"),
        ("np.linalg.solve(A, b)", "matrix not square"),
        ("np.linalg.lstsq(A.T, b)[0]", "sides of different lengths"),
        ("np.linalg.lstsq(A, b)", "all of lstsq's result used"),
        ("A @ (b @ b)", "a number where an array belongs"),
        ("np.eye(b)", "an array where an integer belongs"),
        ("np.eye(A.shape)", "a tuple where an integer belongs"),
        ("A.shape[2]", "no such axis"),
        ("len(b @ b)", "a number used as an array"),
        ("np.c_[A.T, b]", "shapes do not stack"),
        ("max(b, 0)", "an array where one number belongs"),
        ("np.c_(A, b)", "square brackets missing"),
        ("A.T @ b ^ 2", "^ for **"),
        ("A.T @ b / 0", "not finite"),
        ("A.T @ bb", "a name with no value"),
        ("A.T @ b * np.random.shuffle(b)", "a value is None"),
        ("A @ np.linalg.lstsq(A.T, b[:3])[1]", "too few entries, after lstsq"),
        ("A.T * b", "several numbers where one belongs"),
    ],
)
def test_a_symptom_is_explained(body, mistake):
    rng = np.random.default_rng(0)
    A, b = rng.normal(size=(5, 3)), rng.normal(size=5)
    code, namespace = f"def f(A, b):\n    return {body}\n", {"np": np}
    linecache.cache["symptom"] = (len(code), None, code.splitlines(keepends=True), "symptom")
    exec(compile(code, "symptom", "exec"), namespace)
    check = Check("f", [expect("5×3", Call([A, b]), np.linalg.pinv(A) @ b)])
    assert run(check, namespace).mistakes == [mistake]


def test_the_number_of_rows_is_not_called_right_where_only_a_square_case_has_it():
    code = "def gaussianBasis(X, centers, s): return np.exp(-((X[:, None] - centers) ** 2).sum(axis=0))"
    verdict = run(graded("a6_sparsity", "0")["gaussianBasis"], namespace_with("a6_sparsity", code))
    assert verdict.share == 0
    assert "wrong number of columns" not in verdict.mistakes


@pytest.mark.parametrize(("answer", "named"), [(lambda x: x, ["sign kept"]), (lambda x: 2.0, [])])
def test_an_experiment_must_pass_on_every_failed_case(answer, named):
    def case(size):
        positive = expect("", Call([size]), size)
        slip = Mistake("sign kept", "It is right for a positive number.", passes=positive)
        return expect(f"−{size}", Call([-size]), size, mistakes=[slip])

    found = run(Check("size", [case(2.0), case(3.0)]), {"size": lambda x: answer(x) if x > 0 else x / 7}).mistakes
    assert [name for name in found if name == "sign kept"] == named


def test_a_misspelt_key_is_not_called_unanswered():
    check = Check("costs", [expect("RBF", Call(item="RBF train"), 3)])
    assert run(check, {"costs": {"rbf train": 3}}).lines == [
        "  costs has no entry 'RBF train'. Its keys are: 'rbf train'."
    ]


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("SimpleNamespace(predict=y)", "your model's `predict` is an ndarray, where a function was expected."),
        ("{'predict': y}", "your model's `predict` is an ndarray, where a function was expected."),
        ("{'w': y}", "your function returned a dict, which has no `predict`."),
        ("y", "your function returned an ndarray, which has no `predict`."),
    ],
)
def test_a_model_that_cannot_predict_is_not_said_to_raise(model, said):
    namespace = namespace_with("a2_bases", f"def leastSquaresBias(X, y): return {model}")
    verdict = run(graded("a2_bases", "0")["leastSquaresBias"], namespace)
    assert {judged.outcome.error for judged in verdict.judged_cases} == {said}


def test_a_swapped_pair_is_not_also_blamed_on_broadcasting():
    namespace = namespace_with("a1_quadratics", "def linearDerivatives(x, a, alpha): return 0 * np.outer(x, x), a")
    assert run(graded("a1_quadratics", "0")["linearDerivatives"], namespace).mistakes == ["pair swapped"]


def test_close_numbers_are_shown_with_enough_digits_to_see_the_gap():
    assert show_pair(34.1123, 34.1012) == ("34.1123", "34.1012")
    assert show_pair(61.8123, 24.1012) == ("61.81", "24.1")
