"""What the feedback says of a rubric agrees with the score."""

from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course.pages.feedback_summary import breakdown
from lecture_course.store.gradebook import Mark, RubricItem
from lecture_course.store.gradebook.hand_marks import HandMark
from lecture_course.store.gradebook.rubrics import RubricTotal

FIRST, SECOND, SLIP = (RubricItem(name, name, p, p) for name, p in [("first", 0.5), ("second", 0.5), ("slip", -0.25)])
BONUS = RubricItem("bonus", "a marker's own item", 0.25)
RUBRIC = [FIRST, SECOND, SLIP, BONUS]


def told(score, ticked):
    hand = HandMark(score, items=tuple(item.id for item in ticked))
    return breakdown(Mark("n", "c", score, pending=False, by_hand=True, hand=hand), RUBRIC, 1)


def test_the_masters_unticked_items_are_the_missed_ones():
    assert told(0.5, [FIRST]).missed == [SECOND] and told(0, []).missed == [FIRST, SECOND]


def test_a_typed_score_is_not_explained_by_items():
    assert not told(0.5, [FIRST, SECOND]).makes_the_score
    assert told(1, []).missed == told(0.75, []).missed == []


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(RUBRIC), unique=True), st.sampled_from([None, 0, 0.5, 1]))
def test_the_points_that_are_shown_add_up_to_the_score_or_a_note_says_why_not(ticked, typed):
    score = RubricTotal.of(ticked, RUBRIC).score(1) if typed is None else typed
    found = told(score, ticked)
    assert found.note or not ticked or sum(item.points for item in found.given) == score
    assert score < 1 or not found.missed


def test_items_that_a_typed_score_overrules_are_not_shown():
    assert told(0.25, [FIRST, SECOND]).given == []
    assert told(0.25, [FIRST, SECOND, SLIP]).given == [SLIP]
    assert told(1, [FIRST, SLIP]).given == [FIRST]
