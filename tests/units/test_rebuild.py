"""Repairing cells, on a hand-out of five cells. Nothing is run."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.matching import lay_over
from lecture_course.assignment.master import Template
from lecture_course.grading.facts import Kind, Repair
from lecture_course.grading.submission.rebuild import rebuild


def known(label, source, is_code=True, **role):
    return Cell(source, is_code, label, {"nbgrader": {"grade_id": label, **role}})


TASK = Cell("## 1.1 Double a number, and say why that works", is_code=False, id="task")
GIVEN = known("given", "import math", locked=True)
STUB = known("double", "def double(x):\n    raise NotImplementedError()", solution=True)
TEST = known("test", "assert double(1) == 2", grade=True, locked=True, points=2)
WHY = known("why", "YOUR ANSWER HERE", is_code=False, solution=True, grade=True, points=1)
HANDOUT = [TASK, GIVEN, STUB, TEST, WHY]
HIDDEN = "assert double(1) == 2\nassert double(2) == 4"
TEMPLATE = Template("t", {}, HANDOUT, {"given": GIVEN.source, "test": HIDDEN}, {}, {"test": "1.1", "why": "1.1"})
ANSWER, BECAUSE = replace(STUB, source="def double(x):\n    return 2 * x"), replace(WHY, source="It adds x to x.")
RIGHT = [TASK.source, GIVEN.source, ANSWER.source, HIDDEN, BECAUSE.source]


def rebuilt_over(handout, cells):
    return rebuild(replace(TEMPLATE, cells=handout), lay_over(handout, cells))


def rebuilt(*cells):
    return rebuilt_over(HANDOUT, list(cells))


def bare(cell):
    return Cell(cell.source, cell.is_code)


def sources(notebook):
    return [step.cell.source for step in notebook.steps if step.runs]


def test_an_intact_notebook_gets_the_hidden_tests_and_no_repair():
    notebook = rebuilt(TASK, GIVEN, ANSWER, TEST, BECAUSE)
    assert sources(notebook) == RIGHT and notebook.repairs == []
    assert [step.by_student for step in notebook.steps] == [False, False, True, False, True]


@pytest.mark.parametrize(
    ("cells", "repair"),
    [
        ([TASK, GIVEN, ANSWER, STUB, TEST, BECAUSE], Repair(Kind.DUPLICATED, "double")),
        ([TASK, GIVEN, STUB, ANSWER, TEST, BECAUSE], Repair(Kind.DUPLICATED, "double")),
        ([BECAUSE, TEST, ANSWER, GIVEN, TASK], Repair(Kind.REORDERED)),
        ([TASK, GIVEN, ANSWER, BECAUSE], Repair(Kind.MISSING, "test")),
        ([TASK, GIVEN, bare(ANSWER), TEST, bare(BECAUSE)], Repair(Kind.GUESSED, "double, why")),
        ([TASK, GIVEN, replace(ANSWER, is_code=False), TEST, BECAUSE], Repair(Kind.TURNED_INTO_TEXT, "double")),
        ([TASK, GIVEN, ANSWER, TEST, replace(BECAUSE, is_code=True)], Repair(Kind.TURNED_INTO_CODE, "why")),
    ],
)
def test_damage_is_undone_and_named(cells, repair):
    notebook = rebuilt(*cells)
    assert sources(notebook) == RIGHT and notebook.repairs == [repair]


def test_an_edited_given_cell_runs_after_the_masters_and_a_weakened_test_not_at_all():
    edited = replace(GIVEN, source="import math, os")
    notebook = rebuilt(TASK, edited, ANSWER, replace(TEST, source="assert True"), BECAUSE)
    assert sources(notebook) == [*RIGHT[:2], edited.source, *RIGHT[2:]]
    assert notebook.repairs == [Repair(Kind.EDITED, "given")]


def test_the_stub_does_not_undo_an_answer_in_a_cell_of_the_students_own():
    notebook = rebuilt(TASK, GIVEN, bare(ANSWER), STUB, TEST, BECAUSE)
    assert sources(notebook) == RIGHT and notebook.repairs == [Repair(Kind.MOVED, "double")]


@settings(derandomize=True, deadline=None)
@given(st.permutations([TASK, GIVEN, ANSWER, TEST, BECAUSE, Cell("mine = 1")]), st.lists(st.booleans(), min_size=6))
def test_in_any_order_and_with_any_ids_lost_no_text_is_lost_or_doubled(cells, stripped):
    notebook = rebuilt(*(bare(cell) if strip else cell for cell, strip in zip(cells, stripped)))
    shown = [step.cell.source for step in notebook.steps]
    assert [shown.count(text) for text in [*RIGHT, "mine = 1"]] == [1, 1, 1, 1, 1, 1]


# Before format 4.5 cells had no ids, and Colab still drops them. nbgrader's toolbar leaves UNSET on an ordinary cell.
UNSET = {"nbgrader": {"grade": False, "solution": False, "locked": False, "schema_version": 3}}


def with_twins(metadata):
    rule, count = Cell("---", is_code=False, metadata=metadata), Cell("count += 1", metadata=metadata)
    return [rule, count, GIVEN, count, count, STUB, count, rule, TEST, WHY, rule]


@settings(derandomize=True, deadline=None)
@given(st.sampled_from([{}, UNSET]), st.sets(st.sampled_from([0, 1, 3, 4, 6, 7, 10])), st.booleans())
def test_given_cells_with_the_same_text_run_once_each_whichever_are_deleted(metadata, deleted, has_label):
    handout = with_twins(metadata)
    answer = ANSWER if has_label else bare(ANSWER)
    cells = [answer if cell is STUB else cell for index, cell in enumerate(handout) if index not in deleted]
    notebook = rebuilt_over(handout, cells)
    instead = {STUB.source: ANSWER.source, TEST.source: HIDDEN}
    assert sources(notebook) == [instead.get(cell.source, cell.source) for cell in handout]
    assert notebook.repairs == ([] if has_label else [Repair(Kind.GUESSED, "double")])
    assert not notebook.steps[-2].answered


def test_a_students_further_copy_of_a_repeated_cell_is_their_own_and_stays_where_it_is():
    handout = with_twins({})
    notebook = rebuilt_over(handout, [*handout[:2], handout[1], *handout[2:]])
    assert [index for index, step in enumerate(notebook.steps) if step.by_student] == [2]
    assert notebook.repairs == []


def test_an_ordinary_cell_that_the_toolbar_has_touched_is_not_missed():
    assert rebuilt_over([replace(TASK, metadata=UNSET), STUB], [ANSWER]).repairs == []


@pytest.mark.parametrize("first_stub", ["raise NotImplementedError()", "w = ..."])
@pytest.mark.parametrize("second_is_deleted", [False, True])
def test_answers_without_ids_that_set_the_same_variable_keep_their_places(first_stub, second_is_deleted):
    first, second = known("first", first_stub, solution=True), known("second", "w = None", solution=True)
    cells = [TASK, Cell("w = 1"), bare(TEST), Cell("w = 2"), bare(GIVEN)]
    if second_is_deleted:
        del cells[3]
    notebook = rebuilt_over([TASK, first, TEST, second, GIVEN], cells)
    answers = {step.cell.label: step.cell.source for step in notebook.steps if step.by_student}
    assert answers == ({"first": "w = 1"} if second_is_deleted else {"first": "w = 1", "second": "w = 2"})
