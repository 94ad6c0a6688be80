"""A check that gives full marks to a spoilt result is found out, and a sound one is not accused."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_checks.cases import Call, Case, Check
from lecture_checks.outcome import Outcome, Wrong, numbers
from lecture_checks.questions.kit import expect
from lecture_checks.questions.spoiling import unnoticed
from lecture_checks.serialise import plain, whole

YEARS = np.vander(np.arange(1990.0, 2020), 4, increasing=True)
TABLE = pd.DataFrame({"age": [30, 40], "name": ["a", "b"]})


def names(value, is_right, also_right=(), read=plain, call=None):
    def rule(outcome):
        if not is_right(outcome.value):
            raise Wrong("no.")

    check = Check("f", [Case("t", call or Call([1]), rule)])
    return [spoiling.name for spoiling in unnoticed(check, [Outcome(read(value))], also_right)]


@pytest.mark.parametrize(
    ("value", "is_right", "found"),
    [
        (1e-20, lambda v: abs(v - 1e-20) < 1e-10, ["zeros", "sign"]),
        ([4e10, 0.9], lambda v: np.abs(numbers(v) - [4e10, 0.9]).max() < 4e4, ["[1]"]),
        (YEARS, lambda v: np.abs(v - YEARS).max() < 8e3, ["[:, 0]", "[:, 1]"]),
        (np.array([-1.0, 1] * 9), lambda v: not abs(np.std(v) - 1) > 1e-6, ["nan", "sign", "order", "short"]),
        ({"w": 2, "how": "qr"}, lambda v: v["w"] == 2, ["['how']"]),
        ((2, True), lambda v: v[0] == 2, ["[1]"]),
        ({"fit": (2, 3)}, lambda v: v["fit"][0] == 2, ["['fit'][1]"]),
        ((2, 3), lambda v: v[0] == 2 and not abs(v[1] - 3) > 1e-6, ["[1]"]),
        ("ridge", lambda v: isinstance(v, str), ["zeros", "changed"]),
    ],
)
def test_what_a_lenient_rule_lets_through_is_named(value, is_right, found):
    assert names(value, is_right) == found


def test_a_tables_unread_column_is_named():
    assert names(TABLE, lambda v: v["data"][0]["values"] == [30, 40], read=whole) == ["['name']"]


def test_what_is_declared_right_is_not_named_but_nan_always_is():
    assert names(([0.6, 0.8], [7, 9]), lambda v: np.allclose(np.abs(v[0]), [0.6, 0.8]), ["sign", "[1]"]) == []
    assert names(2, lambda v: not abs(v - 2) > 1e-6, ["nan"]) == ["nan"]


def test_a_rule_may_excuse_one_prediction():
    assert names(np.ones(5), lambda v: np.mean(numbers(v, (5,)) == 1) >= 0.8, call=Call([1], predict=np.ones(5))) == []


def test_a_value_that_is_listed_as_accepted_is_not_spoilt():
    vector = np.array([0.6, 0.8])
    assert unnoticed(Check("f", [expect("t", Call([1]), vector, -vector)]), [Outcome(vector)]) == []


ENTRIES = st.one_of(st.integers(-9, 9), st.booleans(), st.text("ab", max_size=2))
RESULTS = st.recursive(
    ENTRIES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("xy"), inner), max_leaves=8
)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(RESULTS)
def test_a_rule_of_equality_is_never_accused(value):
    assert names(value, lambda v: v == whole(value), read=whole) == []


SQUARES = np.arange(1.0, 21) ** 2


@pytest.mark.parametrize(
    ("is_right", "found"),
    [
        (lambda v: all(abs(a - b) < 1e-6 for a, b in zip(v, SQUARES)), ["short"]),
        (lambda v: np.isclose(v, SQUARES).any(), ["changed", "entry"]),
        (lambda v: np.allclose(np.sort(v), SQUARES), ["order"]),
    ],
)
def test_a_rule_blind_to_length_an_entry_or_order_is_named_unless_that_is_declared(is_right, found):
    assert names(SQUARES, is_right) == found
    assert names({"w": SQUARES}, lambda v: is_right(v["w"])) == found
    assert names(SQUARES, is_right, found) == []
