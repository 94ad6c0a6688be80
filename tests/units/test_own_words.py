"""A blank hand-marked cell gets 0 only if the student wrote nothing else that could answer it. No sandbox is started."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_checks.exception_info import Raised
from lecture_checks.notebook.cells import Cell, cells_of
from lecture_checks.notebook.matching import lay_over
from lecture_course.assignment.master import Template
from lecture_course.grading.answer_digests import answers_in
from lecture_course.grading.display.outputs import stream
from lecture_course.grading.display.sanitise import QUOTES, sanitise
from lecture_course.grading.scoring.own_words import account_for_words
from lecture_course.grading.scoring.saved_run import differs, show_saved_outputs
from lecture_course.grading.scoring.score import score
from lecture_course.grading.submission.find import Submission
from lecture_course.grading.submission.rebuild import rebuild

from .test_rebuild import known

BLANK, STUB = "YOUR ANSWER HERE", "# YOUR CODE HERE\nraise NotImplementedError()"
HANDOUT = [
    Cell(f"**Names and student numbers**\n\n{BLANK}", is_code=False, id="group"),
    Cell(f"**Help.** Name any person who helped you.\n\n{BLANK}", is_code=False, id="help"),
    known("data", "x = [1, 2]  # the inputs", locked=True),
    Cell("## 1 Fit a model", is_code=False, id="first"),
    known("fit", 'def fit(x):\n    """Returns the weights."""\n    raise NotImplementedError()', solution=True),
    known("test", "assert fit(x)", grade=True, locked=True, points=2),
    known("report", STUB, solution=True, grade=True, points=1),
    known("why", BLANK, is_code=False, solution=True, grade=True, points=1),
    Cell("## 2 Give the cost, and say how you found it", is_code=False, id="second"),
    known("cost", "cost = ...", solution=True),
    known("how", BLANK, is_code=False, solution=True, grade=True, points=1),
    known("summary", 'lecture_checks.summary("t")', locked=True),
]
TEMPLATE = Template("t", {}, HANDOUT, {}, {}, {})
CODED = {
    "group": HANDOUT[0].source.replace(BLANK, "Ann van der Lee (she/her), 000001"),
    "help": HANDOUT[1].source.replace(BLANK, "None."),
    "fit": HANDOUT[4].source.replace("raise NotImplementedError()", "return solve(x, assume_a='pos')"),
    "report": """%matplotlib inline
print("degree  training      test")
print(f"training error {a:.1f}, test error {b:.1f}", "-" * 9)
print("Training error:", a, "Test error: {:.1f}".format(b))
plt.xlabel("degree")""",
    "cost": "cost = 'O(n d)'",
}
IN_CODE = [
    "{code}\n# {words}",
    "{code}  # {words}",
    '{code}\n"""\n{words}\n"""',
    '{code}\nprint("{words}")',
    '{code}\nanswer = "{words}"',
    '{code}\nanswers = dict(why="{words}, since it fits the noise")',
    '{code}\nprint(f"{words}, from degree {{best}}")',
    '{code}\ndef note():\n    "{words}"',
    "{code}\n{words}",
]


def filled(**sources):
    return [replace(cell, source=sources.get(cell.label, cell.source)) for cell in HANDOUT]


def accounted(cells, **outputs):
    notebook = rebuild(TEMPLATE, lay_over(HANDOUT, cells))
    for step in notebook.steps:
        step.outputs = list(outputs.get(step.cell.label, []))
    account_for_words([notebook], has_other_files=False)
    return notebook


def stored(notebook):
    return cells_of(sanitise(notebook, {}, Submission({})))


def beside(notebook, label):
    """What a marker reads in the cell, and in the quotation above it."""
    cells = stored(notebook)
    at = [cell.label for cell in cells].index(label)
    return cells[at].source + (cells[at - 1].source if QUOTES in cells[at - 1].metadata else "")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    words=st.sampled_from(
        ["The test error rises again", "It overfits from degree three, as each basis holds the last"]
    ),
    at=st.integers(0, len(HANDOUT) - 1),
    where=st.sampled_from(["in the cell", "in a new text cell", "in a new code cell"]),
    form=st.sampled_from(IN_CODE),
    others=st.sampled_from([{}, CODED, CODED | {"how": "By counting."}]),
    keeps_metadata=st.booleans(),
)
def test_a_written_answer_reaches_its_marker_wherever_it_is_moved(words, at, where, form, others, keeps_metadata):
    cells = filled(**others)
    if where == "in a new text cell":
        cells.insert(at, Cell(words, is_code=False))
    elif where == "in a new code cell":
        cells.insert(at, Cell(form.format(code="pass", words=words)))
    elif cells[at].is_code:
        cells[at] = replace(cells[at], source=form.format(code=cells[at].source, words=words))
    else:
        cells[at] = replace(cells[at], source=f"{cells[at].source}\n\n{words}")
    notebook = accounted(cells if keeps_metadata else [Cell(cell.source, cell.is_code) for cell in cells])
    assert score(notebook, {})["why"] is None and words in beside(notebook, "why")


@pytest.mark.parametrize("sources", [{}, CODED])
def test_a_blank_among_plain_code_and_labels_gets_0_and_no_marker(sources):
    scores = score(accounted(filled(**sources)), {})
    assert (scores["why"], scores["how"], scores["report"]) == (0, 0, None if sources else 0)


@pytest.mark.parametrize("line", ["# overfitting", "print('Overfitting.')", "why = 'noise'", "print('过拟合')"])
def test_one_word_may_be_an_answer(line):
    assert score(accounted(filled(**CODED | {"report": f"{CODED['report']}\n{line}"})), {})["why"] is None


def test_words_that_are_only_printed_reach_the_marker():
    words = "the test error rises from degree three"
    assert words in beside(accounted(filled(report="print(text[::-1])"), report=[stream(words)]), "why")


def test_a_blank_report_goes_to_a_marker_if_another_cell_does_more_than_define():
    assert score(accounted(filled(fit=CODED["fit"])), {})["report"] == 0
    assert "plot(fit(x))" in beside(accounted(filled(fit=CODED["fit"] + "\nplot(fit(x))")), "report")


def test_an_answer_in_another_notebook_of_the_assignment_reaches_the_marker():
    other = rebuild(replace(TEMPLATE, name="u"), lay_over(HANDOUT, [*HANDOUT, Cell("It overfits.", is_code=False)]))
    blank = rebuild(TEMPLATE, lay_over(HANDOUT, HANDOUT))
    account_for_words([blank, other], has_other_files=False)
    assert "It overfits." in beside(blank, "why")


def test_quoted_words_stay_text():
    assert "<script" not in beside(accounted(filled(report="# <script>", how="<script>a</script>")), "why")


@pytest.mark.parametrize("pasted", [HANDOUT[2], Cell(HANDOUT[2].source)])
def test_a_given_cell_that_is_pasted_after_the_students_code_runs_again_and_reopens_nothing(pasted):
    cells, trial, data = filled(**CODED), Cell("x = [0]"), HANDOUT[2].source
    with_copy, without = (accounted([*cells[:6], trial, *more, *cells[6:]]) for more in ([pasted], []))
    assert [step.cell.source for step in with_copy.steps[6:9]] == [trial.source, data, CODED["report"]]
    assert answers_in(TEMPLATE, stored(with_copy)) == answers_in(TEMPLATE, stored(without))
    doubled = accounted([*cells[:3], pasted, *cells[3:]])
    assert [step.cell.source for step in doubled.steps].count(data) == 1


@pytest.mark.parametrize(
    ("here", "saved", "is_different"),
    [
        ("errors 0.0 and 39715.9", "errors 44.9 and 48.7", True),
        ("degree 3", "degree 4", True),
        ("train 0.1", "train 0.2", True),
        ("True", "False", True),
        ("", "44.9", True),
        ("44.912345678901234", "44.912345678901299", False),
        ("44.9 1.2e-16 -0.0", "44.8   -3e-15 0.", False),
        ("(np.float64(1.5), np.True_)", "(1.5, np.True_)", False),
        ("<Model object at 0x7f0012345678>", "<Model object at 0x10abcdef0>", False),
        ("took 0.31 s\nWall time: 3 ms", "took 1.7 s\nWall time: 1min 2s", False),
    ],
)
def test_runs_differ_by_their_values_and_not_by_noise(here, saved, is_different):
    assert differs([stream(here)], [stream(saved), stream("a warning", "stderr")]) == is_different


def test_the_marker_sees_both_runs_and_a_mark_that_was_given_stands():
    cells = filled(**CODED)
    cells[6] = replace(cells[6], outputs=[stream("44.9")])
    notebook = accounted(cells, report=[stream("39715.9")])
    before = answers_in(TEMPLATE, stored(notebook))
    show_saved_outputs(notebook)
    assert [output["text"] for output in notebook.steps[6].outputs[::2]] == ["39715.9", "44.9"]
    assert answers_in(TEMPLATE, stored(notebook)) == before


@pytest.mark.parametrize(
    ("code", "removed"),
    [
        ("np.float_", "float_"),
        ("np.int", "int"),
        ("np.product", "product"),
        ("np.ones(2).ptp()", "ptp"),
        ("from scipy.integrate import simps", "simps"),
        ("import scipy.linalg; scipy.linalg.pinv2", "pinv2"),
        ("import scipy.linalg; scipy.linalg.solve(1, 1, sym_pos=True)", "sym_pos"),
        ("import matplotlib.cbook; matplotlib.cbook.iterable", "iterable"),
        ("import pandas; pandas.DataFrame().append", "append"),
        ("import time; time.clock", "clock"),
        ("np.zeroes", ""),
        ("np.linalg.lstqs", ""),
        ("np.ones(2).predict", ""),
        ("[].shape", ""),
        ("None.predict", ""),
        ("def fit(x): pass\nfit(deg=2)", ""),
    ],
)
def test_a_name_that_a_library_has_removed_is_told_from_a_slip(code, removed):
    with pytest.raises((AttributeError, ImportError, TypeError)) as caught:
        exec(code, {"np": np, "__name__": "__main__"})
    assert Raised.of(caught.value).removed == removed


@pytest.mark.parametrize("label", ["group", "help"])
@pytest.mark.parametrize(
    ("words", "may_answer"),
    [(words, True) for words in ("none. 1.3: +10", "Ann Lee 000001, outliers", "it overfits", "None. Q3: B")]
    + [(words, False) for words in ("none", "N/A", "1. Ann Lee and Bo de Wit", "ann lee s123456", "Bo, GPT-4")],
)
def test_short_words_among_the_names_reach_a_marker_and_names_alone_do_not(label, words, may_answer):
    source = next(cell.source for cell in HANDOUT if cell.label == label).replace(BLANK, words)
    assert score(accounted(filled(**{label: source})), {})["why"] == (None if may_answer else 0)


@pytest.mark.parametrize("line", ["plt.title('It overfits')", "ax.text(0, 1, '+10')", "ax.set(title='Noise')"])
def test_words_on_a_plot_reach_the_marker(line):
    assert score(accounted(filled(report=line)), {})["why"] is None
