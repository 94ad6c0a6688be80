"""The master's version of an answer, lent to a student's notebook."""

from lecture_course.grading.execution.inject_solution import injection_code

MASTERS = [
    "from operator import *\n%matplotlib inline\nscale = scale * 2\ndef dist(a): return neg(a) * scale\ndef first(a): return 0",
    "1 / 0\ndef assign(a: int) -> float:\n    return given(dist(a))\ndef later(): return 'the master'",
]


def test_only_the_named_answer_changes_and_each_side_keeps_its_helpers():
    own = {"dist": "mine", "first": "mine", "later": "mine", "scale": 5}
    notebook = own | {"assign": None, "given": None}
    exec(injection_code(["assign"], MASTERS, "checked"), notebook)
    notebook["given"] = lambda value: value + 1  # as a check's stand-in is put in place
    assert notebook["assign"](-3) == 31
    assert {name: notebook[name] for name in own} == own
