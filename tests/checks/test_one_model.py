"""The last cell, carry_over and the grader read a mangled notebook alike. Nothing is run."""

import itertools
import json
import random
from dataclasses import replace

import pytest

from lecture_checks.notebook.cells import Cell, cells_of
from lecture_checks.notebook.digest import CellDigest
from lecture_checks.notebook.editions import Handout, with_origins
from lecture_checks.notebook.matching import lay_over
from lecture_checks.student.blanks import find_unfilled
from lecture_checks.student.carry_over import merge

from ..course.helpers import A2, notebook
from ..course.test_stock_nbgrader import ASSIGNMENTS

SPAN = 5  # the widest stretch of cells within which three are deleted


def handout_and_work(released, name):
    """Return the hand-out, its cells, and those cells with every answer filled in."""
    handout = Handout(name, json.loads((released.release / name / f"{name}.ipynb").read_bytes()), [])
    blank, solved = cells_of(handout.blank), {cell.label: cell for cell in cells_of(notebook(released, name))}
    work = []
    for cell in blank:
        if cell.is_fillable and cell.is_code:
            cell = replace(cell, source=solved[cell.label].source)
        elif cell.is_fillable:
            cell = replace(cell, source=cell.source.replace("YOUR ANSWER HERE", f"My words on {cell.label}."))
        work.append(cell)
    return handout, blank, work


def bare(cell):
    return Cell(cell.source, cell.is_code)


def answers(blank, cells):
    return {slot.given.label: slot.answer.source for slot in lay_over(blank, cells).slots if slot.answer}


def code_as_graded(blank, cells):
    overlay = lay_over(blank, cells)
    graded = overlay.leading + [cell for slot in overlay.slots for cell in [slot.answer or slot.given, *slot.own]]
    return [cell.source for cell in graded if cell.is_code]


def carried_over(handout, cells):
    return merge(handout, with_origins(cells, handout.editions[-1]))


def mangled(blank, work, rng):
    cells, stripped = [], rng.choice([0, 0.5, 1])
    for number, (given, cell) in enumerate(zip(blank, work)):
        if rng.random() < 0.1:
            cells.append(Cell(f"scratch_{number} = 1") if rng.random() < 0.7 else Cell(f"Note {number}.", False))
        cell = given if rng.random() < 0.2 else cell
        cells += [bare(cell) if rng.random() < stripped else cell] * rng.choices([0, 1, 2], [2, 17, 1])[0]
    if rng.random() < 0.3:
        cells.insert(rng.randrange(len(cells)), cells.pop(rng.randrange(len(cells))))
    return cells


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_the_last_cell_carry_over_and_the_grader_find_the_same_answers(released, name):
    handout, blank, work = handout_and_work(released, name)
    fillable = {cell.label for cell in blank if cell.is_fillable}
    for seed in range(40):
        cells = mangled(blank, work, random.Random(seed))
        found, carried = answers(blank, cells), carried_over(handout, cells)
        assert answers(blank, carried.cells) == found and set(carried.answers) == set(found), seed
        unfilled = find_unfilled(blank, cells)
        assert unfilled.blank | unfilled.text_beside == fillable - set(found), seed


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_without_metadata_and_three_given_cells_the_code_runs_in_the_masters_order(released, name):
    _, blank, work = handout_and_work(released, name)
    given = [index for index, cell in enumerate(blank) if not cell.is_fillable]
    stripped, code = [bare(cell) for cell in work], [cell.source for cell in work if cell.is_code]
    for deleted in itertools.combinations(given, 3):
        if deleted[2] - deleted[0] <= SPAN:
            cells = [cell for index, cell in enumerate(stripped) if index not in deleted]
            assert code_as_graded(blank, cells) == code, deleted


@pytest.mark.parametrize("is_retyped", [True, False])
def test_a_scratch_cell_does_not_take_the_place_of_a_deleted_stub(released, is_retyped):
    handout, blank, work = handout_and_work(released, A2)
    at = [cell.label for cell in blank].index("polyBasis")
    answer = work[at].source
    work[at : at + 1] = [Cell("print(2 ** 3)"), *[Cell(answer)] * is_retyped]
    carried = carried_over(handout, work)
    assert answers(blank, carried.cells).get("polyBasis") == (answer if is_retyped else None)
    assert find_unfilled(blank, work).blank == (set() if is_retyped else {"polyBasis"})
    assert "print(2 ** 3)" in [cell.source for cell in carried.cells]


def test_an_edition_recorded_with_line_checksums_alone_still_places_every_answer(released):
    handout, blank, work = handout_and_work(released, A2)
    edition = [CellDigest(c.label, c.is_code, c.is_fillable, c.lines, c.whole) for c in handout.editions[-1]]
    cells = [bare(cell) for cell in work]
    cells.insert([cell.label for cell in blank].index("polyBasis"), Cell("print(2 ** 3)"))
    assert answers(blank, merge(handout, with_origins(cells, edition)).cells) == answers(blank, work)
