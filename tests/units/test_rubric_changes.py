"""A settled mark follows its items' points. Any other change of rubric leaves its value, or reopens it."""

from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lecture_course.intake.saved_marks import (
    GivenMark,
    MarksFile,
    Refusal,
    RubricEdit,
    SavedMark,
    ShownScore,
    merge_marks,
)
from lecture_course.store.gradebook import RubricChange, RubricItem

from .gradebooks import CHECK, ESSAY, record

DEDUCTIONS = {"vague": -1, "wrong": -2}
WITH_BONUS = DEDUCTIONS | {"median": 0.5}


def follow(gradebook, master, points=4):
    """What every command does on opening the course."""
    gradebook.follow_hand_marks("hw", {"ann": "ann"}, None)
    with gradebook.marking_transaction("hw", {CHECK: 20, ESSAY: points}) as marking:
        marking.take_masters({ESSAY: [RubricItem(text, text, worth, worth) for text, worth in master.items()]})
        marking.rescore()
    return essay(gradebook)


def essay(gradebook):
    mark = next(mark for mark in gradebook.marks("hw")["ann"] if mark.cell == "essay")
    assert mark.pending == (mark.score is None or mark.hand.rubric_change is not None)
    return mark.score, mark.hand.rubric_change


def save(gradebook, ticked=None, items=(), shown=None, at="1"):
    marks = [SavedMark("ann", *ESSAY, "of ann", GivenMark(), GivenMark(frozenset(ticked)), at, shown)] if ticked else []
    master = SimpleNamespace(name="hw", cell_points={CHECK: 20, ESSAY: 4})
    return merge_marks(gradebook, master, [MarksFile(1, "hw", "bo", marks, list(items))], {"ann": "ann"})


def marked(gradebook, master, *ticked):
    record(gradebook, "ann")
    follow(gradebook, master)
    save(gradebook, ticked)


def forget_counts(gradebook):
    """Leave the marks as format 2 stored them."""
    with gradebook.transaction(writing=True) as db:
        for table in ("lecture_answer", "lecture_hand_mark"):
            db.execute(f"UPDATE {table} SET hand = json_remove(hand, '$.count', '$.rubric_change')")


@pytest.mark.parametrize("is_format_2", [False, True])
@pytest.mark.parametrize(
    ("before", "ticked", "after", "points", "outcome"),
    [
        (DEDUCTIONS, "vague", WITH_BONUS, 4, (3, RubricChange.DIRECTION)),
        (DEDUCTIONS, "vague", {"vague": -1, "wrong": 2}, 4, (3, RubricChange.DIRECTION)),
        (DEDUCTIONS, "vague", {"vague": 1, "wrong": 2}, 4, (3, RubricChange.DIRECTION)),
        (WITH_BONUS, "vague", DEDUCTIONS, 4, (0, RubricChange.DIRECTION)),
        ({"none": 0}, "none", {"none": 0, "vague": -1}, 4, (0, RubricChange.DIRECTION)),
        ({"all": -4}, "all", {"all": 4}, 4, (0, RubricChange.DIRECTION)),
        (DEDUCTIONS, "vague", {"wrong": -2}, 4, (3, RubricChange.ITEM_GONE)),
        (DEDUCTIONS, "vague", DEDUCTIONS, 6, (3, RubricChange.CELL_POINTS)),
        ({"good": 3}, "good", {"good": 3}, 2, (3, RubricChange.CELL_POINTS)),
        ({"good": 3}, "good", {"good": 3}, 6, (3, None)),
        ({"good": 3}, "good", {"good": 6}, 8, (6, None)),
        ({"good": 3}, "good", {"good": 3, "vague": -1}, 4, (3, None)),
        (DEDUCTIONS, "vague", {"vague": -0.5}, 4, (3.5, None)),
        (DEDUCTIONS, "vague", {"vague": 0, "wrong": 0}, 4, (4, None)),
    ],
)
def test_an_edit_of_the_master_reopens_only_what_it_would_recount(
    gradebook, before, ticked, after, points, outcome, is_format_2
):
    marked(gradebook, before, ticked)
    settled = essay(gradebook)
    if is_format_2:
        forget_counts(gradebook)
    assert follow(gradebook, after, points) == follow(gradebook, after, points) == outcome
    if outcome[1]:
        assert follow(gradebook, before) == settled


def test_a_reopened_mark_is_settled_on_the_page(gradebook):
    marked(gradebook, DEDUCTIONS, "vague")
    follow(gradebook, WITH_BONUS)
    save(gradebook, ["median"], at="2")
    assert follow(gradebook, WITH_BONUS) == (0.5, None)


def test_a_reopened_mark_is_settled_by_entering_the_same_score_in_the_formgrader(gradebook):
    marked(gradebook, DEDUCTIONS, "vague")
    follow(gradebook, WITH_BONUS)
    with gradebook.transaction(writing=True) as db:
        db.execute("UPDATE grade SET needs_manual_grade = 0")
    assert follow(gradebook, WITH_BONUS) == follow(gradebook, WITH_BONUS) == (3, None)


def test_a_markers_own_item_changes_no_score_but_a_merged_change_of_sign_reopens(gradebook):
    marked(gradebook, DEDUCTIONS, "vague")
    assert save(gradebook, items=[RubricEdit(*ESSAY, "median", "median", 0.5, None, "2")]).reopened == 0
    assert essay(gradebook) == (3, None)
    assert save(gradebook, items=[RubricEdit(*ESSAY, "wrong", "wrong", 2, -2, "3")]).reopened == 1
    assert essay(gradebook) == follow(gradebook, DEDUCTIONS) == (3, RubricChange.DIRECTION)


def test_a_mark_from_a_page_that_was_shared_before_the_rubric_turned_is_reopened(gradebook):
    record(gradebook, "ann")
    follow(gradebook, WITH_BONUS)
    taken = save(gradebook, ["vague"], shown=ShownScore(3, True, -1))
    assert [refused.why for refused in taken.refused] == [Refusal.RECOUNTED]
    assert follow(gradebook, WITH_BONUS) == (3, RubricChange.DIRECTION)


WORTHS = st.sampled_from([-4, -2, -0.5, 0, 0.5, 1, 3])


@settings(derandomize=True, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck))
@given(WORTHS, st.lists(st.tuples(st.dictionaries(st.sampled_from("bc"), WORTHS), st.integers(1, 6)), max_size=4))
def test_no_edit_of_other_items_or_of_the_cells_points_moves_a_score(gradebook, empty_gradebook, worth, edits):
    gradebook.path.write_bytes(empty_gradebook.read_bytes())
    marked(gradebook, {"a": worth}, "a")
    score, _ = essay(gradebook)
    for others, points in edits:
        assert follow(gradebook, {"a": worth} | others, points)[0] == score
