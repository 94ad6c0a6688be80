"""An answer outside its cell is told from one that is blank."""

from dataclasses import replace

import pytest

from lecture_checks.notebook.cells import BLANK, Cell
from lecture_checks.notebook.editions import Handout, with_origins
from lecture_checks.student.blanks import find_unfilled
from lecture_checks.student.carry_over import merge


def given(label, source, is_code=True, **role):
    return Cell(source, is_code, label, {"nbgrader": {"grade_id": label, **role}})


STUB = given("best", "# YOUR CODE HERE\nraise NotImplementedError()", solution=True)
CHECK = given("test", 'import lecture_checks\nlecture_checks.check("hw", "best", points=2)', grade=True)
QUESTION = given("question", "## 1.2 Why is that so?", is_code=False, locked=True)
WHY = given("why", BLANK, is_code=False, solution=True, grade=True)
HANDOUT = [STUB, CHECK, QUESTION, WHY]


def remarks(cells):
    handout = Handout("hw", {"cells": [cell.to_json() for cell in HANDOUT]}, [])
    return " ".join(merge(handout, with_origins(cells, handout.editions[-1])).remarks)


def test_a_variable_that_is_set_in_its_check_cell_is_not_blank():
    cells = [replace(CHECK, source=f'best = "b"\n{CHECK.source}'), QUESTION, WHY]
    assert find_unfilled(HANDOUT, cells) == ({"why"}, {"best"}, set())
    assert "Your answer to best is not in its cell" in remarks(cells)


@pytest.mark.parametrize("text", [Cell("Squares pull hard.", is_code=False), Cell("# Squares pull hard.")])
@pytest.mark.parametrize("at", [3, 4])
def test_text_beside_a_blank_written_answer_is_said_to_be_outside_its_cell(text, at):
    cells = [*HANDOUT[:at], text, *HANDOUT[at:]]
    assert find_unfilled(HANDOUT, cells) == ({"best"}, set(), {"why"})
    assert "Not in its cell: a written answer in 1.2." in remarks(cells)


def test_scratch_code_answers_nothing():
    cells = [*HANDOUT, Cell("other = 1")]
    assert find_unfilled(HANDOUT, cells) == ({"best", "why"}, set(), set())
    assert not remarks(cells)
