"""What becomes of a regraded test when the work is graded again."""

import pytest

from lecture_course.store.gradebook import AnswerDigests, AutoScore, HandMark

from .gradebooks import CHECK, ESSAY


def record(book, auto, code):
    check, essay = AnswerDigests(f"{code} scored {auto}", ""), AnswerDigests("words", "")
    book.record("hw", "ann", None, {CHECK: AutoScore(check, auto, code=code), ESSAY: AutoScore(essay, awaits=True)})
    book.follow_hand_marks("hw", {"ann": "ann"}, None)


@pytest.mark.parametrize(
    "given, auto, code, is_reopened",
    [
        (10, 5, "same", False),
        (10, 8, "same", False),
        (0, 20, "same", False),
        (10, 20, "same", True),
        (10, 5, "new", True),
    ],
)
def test_a_regrade_is_reopened_only_for_new_code_or_a_raise_that_is_overtaken(
    gradebook, given, auto, code, is_reopened
):
    record(gradebook, 5, "same")
    with gradebook.marking_transaction("hw", {CHECK: 20}) as marking:
        marking.give(marking.rows["ann", CHECK], HandMark(given, is_typed=True, reason="Why.", code="same"))
    record(gradebook, auto, code)
    mark = gradebook.marks("hw")["ann"][0]
    assert (mark.score, mark.hand.reason, mark.pending) == (given, "Why.", is_reopened)
