"""Drivers: what a student is told, what travels, and an instructor's mistakes."""

import numpy as np
import pytest

from lecture_course import CourseError
from lecture_course.assignment.questions import visible_checks

from .test_own_questions import ASKS, MASTER, at_home, run, write

SCALER = """
class f:
    def __init__(self, by): self.by = by
    @classmethod
    def doubling(cls): return cls(2)
    def apply(self, x): return self.by * x
"""
APPLIED = """
import numpy as np
BY = np.int64(3)
def half(x): return x / 2
def start(x):
    "A secret."
    return half(x)  # another secret
def applied(f, x, unused):
    return f(by=BY).apply(start(x)) @ np.ones(2)
"""


@pytest.fixture(scope="module")
def check(tmp_path_factory):
    cases = '[expect("t", Call([x := rng.normal(size=2), 0.5], using=applied), 1.5 * x.sum())]'
    return at_home(write(tmp_path_factory.mktemp("course"), APPLIED + ASKS + cases))["f"]


def verdict(check, source):
    namespace = {"__name__": "__main__", "np": np, "half": None}
    exec(source, namespace)
    return run(check, namespace)


def test_a_driver_travels_with_its_helpers_and_without_its_comments(check):
    assert verdict(check, SCALER).share == 1
    assert "secret" not in check.cases[0].call.source


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("def apply", "def use", "in the line `return f(by=BY).apply(start(x)) @ np.ones(2)`, which raised Attrib"),
        ("by): self.by = by", "factor): self.by = factor", "unexpected keyword argument 'by'"),
        ("self.by * x", "self.by * y", "f raised NameError"),
        ("return self.by * x", "raise NotImplementedError", "f is not answered yet"),
        ("self.by * x", "np.ones(5)", "the check uses f in the line"),
        ("self.by * x", "x * x", "it should be"),
    ],
)
def test_a_wrong_class_is_told_what_happened_and_gets_no_false_hint(check, old, new, said):
    found = verdict(check, SCALER.replace(old, new))
    assert found.share == 0 and said in " ".join(found.report(1).split())
    assert found.mistakes == (["a name with no value"] if "NameError" in said else [])
    assert not found.judged_cases[0].outcome.raised.removed


def test_forbidden_code_is_seen_when_the_driver_calls_it_directly(tmp_path):
    module = 'def d(f, x): return f([[x]])\n@question(forbid=["numpy.linalg:pinv"])\n'
    module += 'def f(rng): return [expect("t", Call([x := rng.uniform(1, 2)], using=d), 1 / x)]'
    assert run(at_home(write(tmp_path, module))["f"], {"f": np.linalg.pinv}).library == "numpy.linalg.pinv"


def test_the_master_and_a_slip_may_be_classes(tmp_path):
    module = "def d(f, x): return f.doubling().apply(x)\n@slip('Multiply.')"
    module += SCALER.replace("class f", "class adds").replace("*", "+")
    write(tmp_path, module + ASKS + '[like_master("t", Call([rng.normal(size=3)], using=d), slips=[adds])]', SCALER)
    check = at_home(tmp_path)["f"]
    assert verdict(check, SCALER).share == 1
    assert verdict(check, SCALER.replace("*", "+")).mistakes == ["adds"]


USES = ASKS + '[expect("t", Call([x := rng.normal()], using=d), 2 * x)]'


@pytest.mark.parametrize(
    ("module", "said"),
    [
        (ASKS + '[expect("t", Call([np.random.default_rng()]), 1)]', "a random generator cannot travel.*using=driver"),
        (ASKS + '[expect("t", Call([{"grad": lambda w: w}]), 1)]', "a function cannot travel.*using=driver"),
        ("d = lambda f, x: f(x)\n" + USES, "written with def"),
        ("def d(x): return x\n" + USES, r"d\(x\) must take the answer"),
        ("def d(g, x): return x\n" + USES, "never uses g"),
        ("def d(f, x): f(x)\n" + USES, "returns nothing"),
        ("def d(f, x): return f(y)\n" + USES, "uses y, which is not defined"),
        ("def d(f, x): return f(x)\n" + USES.replace("using", "each=[1], using"), "cannot be combined"),
        ("def d(f, x):\n match x:\n  case _: return f(x)\n" + USES, "Python 3.9"),
        ("KEY = [1, 2]\ndef d(f, x): return f(x) - KEY\n" + USES, "KEY, which is not handed out"),
        ("from lecture_lib import ridge\ndef d(f, x): return f(ridge)\n" + USES, "ridge, which is not handed out"),
        ("def r(x): return 2 * x\ndef d(f, x): return f(x) + 0 * r(x)\n" + USES, "helper r, which solves f"),
        ("def r(): return 2\ndef d(f, x): return f(r())\n" + USES.replace("2 *", "r() *"), "r, which is not handed"),
    ],
)
def test_a_mistaken_or_leaking_driver_is_refused_with_its_cause(tmp_path, module, said):
    with pytest.raises(CourseError, match=rf"^questions/hw\.py.*{said}"):
        visible_checks(write(tmp_path, "import numpy as np\n" + module, "def f(x): return 2 * x"), MASTER)
