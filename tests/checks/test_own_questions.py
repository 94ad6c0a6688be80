"""An instructor's own questions: tables, text, the master's values, allowed tools, own rules, and their mistakes."""

import json
from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from lecture_checks import questions, serialise
from lecture_checks.cases import pack, unpack
from lecture_checks.student.check import run
from lecture_course import CourseError
from lecture_course.assignment.questions import allowed_tools, visible_checks
from lecture_course.assignment.source import like_master_files
from lecture_course.grading.workers import hidden_from

KIT = "import pandas as pd; from lecture_checks.questions.kit import *\n"
ASKS = "@question()\ndef f(rng): return "
MASTER = SimpleNamespace(modules=["hw"], templates=[], imports=[])


def write(course, module, *cells):
    (course / "questions").mkdir()
    (course / "questions/hw.py").write_text(KIT + module, encoding="utf-8")
    test = {"source": 'lecture_checks.check("hw", "f", points=1)', "metadata": {"nbgrader": {"grade": True}}}
    notebook = [{"cell_type": "code"} | cell for cell in [*({"source": source} for source in cells), test]]
    (course / "source/hw").mkdir(parents=True)
    (course / "source/hw/hw.ipynb").write_text(json.dumps({"cells": notebook}))
    return course


def at_home(course):
    return unpack(pack(questions.visible("hw", course)))


def test_both_sets_of_checks_come_from_one_run_of_the_master_and_equal_those_built_apart(tmp_path):
    runs = tmp_path / "runs.txt"
    cases = '[like_master("t", Call([rng.normal(size=3), next(COUNT)])) for _ in range(2)]'
    module = f"import itertools\nCOUNT = itertools.count()\n{ASKS}{cases}"
    write(tmp_path, module, f"print(1, file=open({str(runs)!r}, 'a'), flush=True)", "def f(x, n): return x @ x + n")
    graded, visible = questions.graded_and_visible("hw", "seed", tmp_path)
    assert runs.read_text() == "1\n"
    assert pack(graded) == pack(questions.graded("hw", "seed", tmp_path))
    assert pack(visible) == pack(questions.visible("hw", tmp_path)) != pack(graded)


def test_a_table_arrives_as_it_was():
    columns = {
        "x": [1.5, np.nan],
        "text": ["a", None],
        "size": pd.Categorical(["big", None], ["small", "big"], ordered=True),
        "count": pd.array([1, None], "Int64"),
        "day": pd.to_datetime(["2020-01-01", None]),
        "time": pd.to_datetime(["2020-01-01 00:00", "2020-01-01 10:30"]),
        "span": pd.to_timedelta([24, 25], "h"),
        "yes": [True, False],
    }
    frame = pd.DataFrame(columns, index=pd.Index([7, 3], name="id"))
    back = serialise.loads(serialise.dumps({1: [frame, frame["size"]]}), with_tables=True)[1]
    pd.testing.assert_frame_equal(back[0], frame)
    pd.testing.assert_series_equal(back[1], frame["size"])


def test_the_master_gives_the_value_and_a_slip_its_hint(tmp_path):
    module = '@slip("Divide.")\ndef sum_for_mean(t): return t.groupby("k").sum()\n' + ASKS
    table = 'pd.DataFrame({"k": list("aab"), "x": [1, 3, rng.normal()]})'
    module += f'[like_master("t", Call([{table}]), slips=[sum_for_mean])]'
    write(tmp_path, module, '%matplotlib inline\nBY = "k"', "def f(t): return t.groupby(BY).mean()")
    check = at_home(tmp_path)["f"]
    assert run(check, {"f": lambda t: pd.DataFrame({"x": [2, t.x[2]]}, index=["a", "b"])}).share == 1
    verdict = run(check, {"f": lambda t: t.groupby("k").sum()})
    assert verdict.mistakes == ["sum for mean"]
    assert "in column 'x', your result at index 'a' is 4; it should be 2." in verdict.report(1)


@pytest.mark.parametrize(("right", "wrong"), [("b", "c"), (True, False), (["a"] * 30, ["a"]), ({"a": "1"}, {"a": 1})])
def test_a_result_need_not_be_numbers(tmp_path, right, wrong):
    check = questions.graded("hw", "seed", write(tmp_path, ASKS + f'[expect("t", Call([[1, [2]]]), {right!r})]'))["f"]
    assert [run(check, {"f": lambda _, v=value: v}).share for value in (right, wrong, None)] == [1, 0, 0]


@pytest.mark.parametrize(
    ("masters", "right", "wrong"),
    [
        ("{('a', 1): 2}", {(np.str_("a"), np.float64(1)): 2}, {("a", "1"): 2}),
        ("{0: 'a', 1: 'b'}", {0.0: "a", np.int8(1): "b"}, {0.5: "a", 1: "b"}),
        ("[0, 1, 1], 2.5", (pd.Series([0, 1, 1]), 2.5), (pd.Series([0, 1, 0]), 2.5)),
        ("[0, 1, 1], 2.5", (np.array([[0], [1], [1]]), 2.5), (np.array([[0, 1, 1]] * 2), 2.5)),
        ("[True, False]", pd.Series([1, -1]) > 0, pd.Series([1, 1]) > 0),
        ("['a']", np.array(["a"]), "a"),
        (
            "pd.Series([1], pd.to_datetime(['2020-01-02']))",
            pd.Series([1], [date(2020, 1, 2)]),
            pd.Series([1], ["2020"]),
        ),
        ("0.1, 1e6", (0.1 + 1e-9, 1e6 + 1e-3), (0.2, 1e6)),
        ("[2**i for i in range(30)]", 2.0 ** np.arange(30), [0] + [2**i for i in range(1, 30)]),
        ("[1e-13, -1e-12, 5e-12, 1]", [1e-7, 1e-9, 0, 1], [1e-3, 0, 0, 1]),
    ],
)
def test_an_equal_result_passes_whatever_its_types_and_a_different_one_fails(tmp_path, masters, right, wrong):
    write(tmp_path, ASKS + '[like_master("t", Call([]))]', f"import pandas as pd\ndef f(): return {masters}")
    check = questions.graded("hw", "seed", tmp_path)["f"]
    assert [run(check, {"f": lambda v=value: v}).share for value in (right, wrong)] == [1, 0]


@pytest.mark.parametrize("draw", ["np.random.rand()", "np.random.default_rng().random()", "random.random()"])
def test_a_masters_result_that_depends_on_chance_is_refused(tmp_path, draw):
    write(tmp_path, ASKS + '[like_master("t", Call([]))]', f"import random, numpy as np\ndef f(): return {draw}")
    with pytest.raises(CourseError, match="depends on chance"):
        visible_checks(tmp_path, MASTER)


@pytest.mark.parametrize("case", ['expect("t", Call(), 41.75)', 'like_master("t", Call())'])
def test_a_fixed_number_is_not_handed_out_and_home_wants_a_number(tmp_path, case):
    write(tmp_path, ASKS + f"[{case}]", "f = 41.75")
    graded, visible = questions.graded("hw", "seed", tmp_path)["f"], at_home(tmp_path)["f"]
    assert [run(graded, {"f": value}).share for value in (41.75, 0, "41.75")] == [1, 0, 0]
    assert [run(visible, {"f": value}).share for value in (41.75, 0, "41.75", sum)] == [1, 1, 0, 0]
    assert visible.cases[0].key == {}


def test_the_right_choice_is_not_handed_out(tmp_path):
    write(tmp_path, ASKS + '[choice("b", among="abc")]')
    graded, visible = questions.graded("hw", "seed", tmp_path)["f"], at_home(tmp_path)["f"]
    assert [run(graded, {"f": letter}).share for letter in "aBz"] == [0, 1, 0]
    assert [run(visible, {"f": letter}).share for letter in "aBz"] == [1, 1, 0]


OWN_RULE = """
import numpy as np

from lecture_checks.questions.kit import Wrong, numbers


def accurate(outcome, labels):
    accuracy = np.mean(numbers(outcome.value, labels.shape) == labels)
    if accuracy <= 0.9:
        raise Wrong(f"your accuracy is {accuracy:.0%}; it must be above 90%.")


@question(allow=["sklearn"])
def classifier(rng):
    X = rng.normal(size=(400, 2))
    y = (X[:, 0] > X[:, 1]).astype(int)
    return [Case("new rows", Call([X[:200], y[:200]], predict=X[200:]), accurate, {"labels": y[200:]})]
"""


def test_an_own_rule_works_at_home_with_an_allowed_tool(tmp_path):
    checks = at_home(write(tmp_path, OWN_RULE + ASKS + '[expect("t", Call([]), 1)]'))
    assert run(checks["classifier"], {"classifier": lambda X, y: lambda Z: Z[:, 0] > Z[:, 1]}).share == 1
    assert "above 90%" in run(checks["classifier"], {"classifier": lambda X, y: lambda Z: Z[:, 0] > 0}).report(1)
    assert "sklearn.linear_model" in set(checks["f"].forbid) - set(checks["classifier"].forbid)
    hidden = hidden_from(SimpleNamespace(**vars(MASTER), allowed=allowed_tools(tmp_path, MASTER)))
    assert "statsmodels" in hidden and "sklearn.linear_model" not in hidden


@pytest.mark.parametrize(
    ("module", "said"),
    [
        (ASKS + '[Case("t", Call([1]), "clos")]', "f, case 't': there is no rule 'clos'"),
        (ASKS + '[Case("t", Call([1]), "close", {"right": 1})]', "f, case 't': the key does not fit"),
        (ASKS + 'expect("t", Call([1]), 1)', "f: it must return a list"),
        ("@question\ndef f(rng): ...", "line 2: .*parentheses"),
        (ASKS + '[expect("t", Call([len]), 1)]', "f, case 't': .* cannot travel"),
        ("def r(outcome): 1 / 0\n" + ASKS + '[Case("t", Call([1]), r)]', "line 2: f, case 't': ZeroDivisionError"),
        ("def key(): ...\ndef r(outcome): key()\n" + ASKS + '[Case("t", Call([1]), r)]', "key, which is not handed"),
        ("def f(:", "line 2: SyntaxError"),
    ],
)
def test_a_mistake_is_one_line_that_says_where(tmp_path, module, said):
    with pytest.raises(CourseError, match=rf"^questions/hw\.py.*{said}.*\Z"):
        visible_checks(write(tmp_path, module, "def f(x): return x"), MASTER)


def test_labels_that_stay_the_same_are_no_sign_of_an_ignored_argument(tmp_path):
    check = at_home(write(tmp_path, ASKS + '[expect("t", Call([0.9]), 1), expect("u", Call([0.01]), 0)]'))["f"]
    assert "argument ignored" not in run(check, {"f": lambda p: int(p < 0.5)}).mistakes


@pytest.mark.parametrize(("case", "names"), [("like_master('t', Call())", ["hw.ipynb"]), ("choice('a', 'ab')", [])])
def test_cases_depend_on_the_master_only_where_it_gives_their_values(tmp_path, case, names):
    write(tmp_path, ASKS + f"[{case}]")
    source = tmp_path / "source"
    course = SimpleNamespace(root=tmp_path, source=source, masters=lambda name: [source / name / "hw.ipynb"])
    assert [path.name for path in like_master_files(course, MASTER)] == names
