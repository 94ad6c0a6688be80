"""Each part of a result has a margin of its own, and an instructor's faulty rule gives nobody full marks."""

import numpy as np
import pandas as pd
import pytest

from lecture_checks import serialise
from lecture_checks.cases import Check, pack, unpack
from lecture_checks.judge.judged_case import FAULTY_RULE, JudgedCase
from lecture_checks.outcome import RULE_RAISED, Outcome
from lecture_checks.probe.attempt import attempt
from lecture_checks.questions import building, master_results
from lecture_checks.questions.kit import Call, Case, Mistake, Wrong, expect, like_master

SEEDS = range(10)


def outcome_of(answer, call):
    reply = attempt({"f": answer}, "f", vars(call), [])
    return Outcome.from_plain(serialise.loads(serialise.dumps(reply)))


@pytest.fixture
def built(monkeypatch, tmp_path):
    """Finish a case with a master that runs in this process, and return a function that judges answers by it."""

    def build(case, master):
        def solve(folder, requests):
            replies = [master_results._try_in_each_way({"f": master}, "f", call) for call in requests["f"]]
            return {"f": [master_results._solved(reply) for reply in replies]}

        monkeypatch.setattr(building, "solve", solve)
        (made,) = unpack(pack({"f": Check("f", building.finish([{"f": [case]}], tmp_path)[0]["f"])}))["f"].cases
        return lambda answer: JudgedCase.of(made, outcome_of(answer, made.call))

    return build


@pytest.fixture(params=["like_master", "expect"])
def judge_like(request, built):
    def build(master, *args):
        call = Call(list(args))
        return built(expect("t", call, master(*args)) if request.param == "expect" else like_master("t", call), master)

    return build


LAYOUTS = {
    "list": list,
    "tuple": tuple,
    "array": np.array,
    "dict": lambda parts: dict(enumerate(parts)),
    "ragged": lambda parts: ["fit", *parts],
    "series": pd.Series,
    "table": lambda parts: pd.DataFrame([parts]),
}


@pytest.mark.parametrize("layout", [lambda parts: parts[0], *LAYOUTS.values()], ids=["number", *LAYOUTS])
def test_a_tiny_likelihood_is_not_zero(judge_like, layout):
    for seed in SEEDS:
        x = np.random.default_rng(seed).normal(size=30 + 20 * seed)
        judge = judge_like(lambda x: layout([np.prod(np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi))]), x)
        by_logs = np.exp(-(x @ x + len(x) * np.log(2 * np.pi)) / 2)
        assert [judge(lambda x, v=by_logs * k: layout([v])).passed for k in (1, 0, 1.01)] == [True, False, False]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_large_part_does_not_excuse_a_small_one(judge_like, layout):
    for seed in SEEDS:
        prices = np.random.default_rng(seed).normal(0, 10.0 ** (2 + seed / 2), 20)
        judge = judge_like(lambda y: layout([y.var(), np.tanh(y[0] / y.std())]), prices)
        mse, r2 = prices.var(), np.tanh(prices[0] / prices.std())
        tried = [(mse * (1 + 1e-8), r2 + 1e-9), (mse, -100), (mse, 0), (mse, r2 * 1.02), (mse * 1.001, r2)]
        assert [judge(lambda y, v=parts: layout(v)).passed for parts in tried] == [True] + [False] * 4


@pytest.mark.parametrize("layout", [np.array, np.transpose, pd.DataFrame, lambda Z: {"Z": Z}])
def test_each_power_of_the_years_counts(judge_like, layout):
    years = np.random.default_rng(0).uniform(1950, 2020, 25)
    judge = judge_like(lambda x: layout(np.vander(x, 4, increasing=True)), years)
    assert judge(lambda x: layout(np.exp(np.log(x)[:, None] * np.arange(4)))).passed
    for factors in [*(1 - np.eye(4)), *(1 + 1e-3 * np.eye(4))]:
        assert not judge(lambda x, k=factors: layout(np.vander(x, 4, increasing=True) * k)).passed


def lstsq(X, y):
    return np.linalg.lstsq(X, y, rcond=None)[0]


def normal_equations(X, y):
    return np.linalg.inv(X.T @ X) @ X.T @ y


def gram(Q):
    return Q.T @ Q


TRUE_ZEROS = {
    "residuals": (lambda X, y: y - X @ lstsq(X, y), lambda X, y: y - X @ normal_equations(X, y)),
    "error": (lambda X, y: np.mean((y - X @ lstsq(X, y)) ** 2), lambda X, y: 0),
    "off-diagonal": (lambda X, y: gram(np.linalg.qr(X)[0]), lambda X, y: gram(np.linalg.svd(X)[0][:, :3])),
    "centred mean": (lambda X, y: np.mean(y - y.mean()), lambda X, y: sum(y - sum(y) / len(y)) / len(y)),
    "weight": (lstsq, normal_equations),
}


@pytest.mark.parametrize("layout", [lambda v: v, lambda v: {"zero": v, "other": 3.5}])
@pytest.mark.parametrize(("master", "other"), TRUE_ZEROS.values(), ids=TRUE_ZEROS)
def test_rounding_noise_in_a_true_zero_passes(judge_like, master, other, layout):
    for seed in SEEDS:
        X = np.random.default_rng(seed).normal(size=(30, 3))
        y = X @ [2.5, 0, -1.5] * 10.0 ** (seed - 3)
        judge = judge_like(lambda X, y: layout(master(X, y)), X, y)
        assert judge(lambda X, y: layout(other(X, y))).passed, seed
        assert not judge(lambda X, y: layout(other(X, y) + 0.01 * max(1, y.std()))).passed, seed


def test_an_iterative_method_passes_where_an_entry_is_small_by_chance(judge_like):
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        X, y, error = rng.normal(size=(300, 4)), rng.normal(size=300), rng.normal(0, 1e-9, 4)
        assert judge_like(lstsq, X, y)(lambda X, y, e=error: lstsq(X, y) + e).passed
        assert judge_like(lambda X, y: X @ lstsq(X, y), X, y)(lambda X, y, e=error: X @ (lstsq(X, y) + e)).passed


@pytest.mark.parametrize(("key", "other"), [(0, "0"), ("0", 0), (None, "None"), ((1, 2), "(1, 2)"), (0.5, "0.5")])
def test_a_key_is_not_its_text(judge_like, key, other):
    judge = judge_like(lambda x: {key: x}, 1.5)
    assert judge(lambda x: {key: x}).passed
    assert f"has the keys [{other!r}]; it should have [{key!r}]" in str(judge(lambda x: {other: x}).wrong)


def test_a_mistakes_experiment_from_expect_travels(built):
    mistake = Mistake("m", "A hint.", passes=expect("a", Call([1]), 1), fails=expect("b", Call([2]), 2))
    assert built(expect("t", Call([3]), 3, mistakes=[mistake]), float)(float).passed


def entry_by_entry(outcome):
    return np.isclose(outcome.value, [-1, 1])


def unit_spread(outcome):
    if abs(np.nanstd(outcome.value) - 1) > 1e-6:
        raise Wrong("the spread is not 1.")


@pytest.mark.filterwarnings("ignore:Degrees of freedom")
@pytest.mark.parametrize(
    ("rule", "result", "said"),
    [(entry_by_entry, [5, 5], "returned an array"), (unit_spread, [np.nan] * 2, "holds NaN")],
)
def test_a_faulty_rule_leaves_a_doubt_that_names_the_cause(built, rule, result, said):
    judged = built(Case("t", Call([1]), rule), lambda k: np.array([-k, k]))(lambda k: np.array(result))
    assert judged.seen == (RULE_RAISED, FAULTY_RULE) and said in str(judged.wrong)


def test_a_rule_may_pass_nan_where_the_master_has_it(built):
    def master(k):
        return np.array([-k, np.nan, k])

    assert built(Case("t", Call([1]), unit_spread), master)(master).passed


@pytest.mark.parametrize("offset", [0, 0.37])
def test_a_tiny_true_entry_counts_beside_a_large_one(judge_like, offset):
    judge = judge_like(lambda z: np.exp(z) / np.exp(z).sum(), np.array([0, 40, 80]) + offset)
    assert judge(lambda z: np.exp(z - np.logaddexp.reduce(z))).passed
    assert not judge(lambda z: (z == z.max()) * 1.0).passed


def counted_down(k, n):
    power = 1.0
    while n:
        power, n = power / k, n - 1
    return power


@pytest.mark.parametrize("master", [lambda k, n: float(k) ** -n, counted_down])
def test_a_tiny_result_of_whole_numbers_is_not_zero(built, master, monkeypatch):
    monkeypatch.setattr(master_results, "WHOLE_SECONDS", 0.1)
    judge = built(like_master("t", Call([3, 35])), master)
    assert judge(lambda k, n: np.exp(-n * np.log(k))).passed and not judge(lambda k, n: 0.0).passed


def test_rounding_noise_from_whole_numbers_passes(judge_like):
    X = np.random.default_rng(0).integers(1, 9, (12, 3))
    assert judge_like(TRUE_ZEROS["residuals"][0], X, X @ [2, 0, 3])(lambda X, y: 0 * y).passed
