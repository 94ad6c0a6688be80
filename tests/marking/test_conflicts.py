"""Markers who disagree: both marks are kept and shown, and the answer is not final until somebody settles it."""

import json
import random
import re

import pytest
from playwright.sync_api import expect

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.intake.saved_marks import GivenMark, MarksFile, SavedMark, merge_marks
from lecture_course.store.typed_files import as_json

from ..course.helpers import A2, confined, grade, hand_in, lecture, mark_by_hand
from ..term.helpers import exported
from .helpers import go_to, press, served, stored, work_of

pytestmark = confined
CELL = "explain_degrees"
UNMARKED = GivenMark()


def mark_of(course, student="s1"):
    return next(mark for mark in course.gradebook.marks(A2)[student] if mark.cell == CELL)


def marks_by(course, marker, score, comment="", second=0, before=UNMARKED):
    given, at = GivenMark(score=score, comment=comment), f"2020-02-05T10:00:{second:02}.000Z"
    return MarksFile(1, A2, marker, [SavedMark("s1", A2, CELL, mark_of(course).answer, before, given, at)], [])


def file_by(course, marker, *mark):
    path = course.root / f"{marker}.json"
    path.write_text(json.dumps(as_json(marks_by(course, marker, *mark))))
    return path


def test_a_conflict_is_shown_held_back_settled_by_one_key_and_not_raised_again(course, page, capsys):
    files = [file_by(course, "ann", 1, "Clear <b>and</b> right"), file_by(course, "bo", 0.25, "No test error", 1)]
    for path in [*files, *files]:
        lecture(course, "mark", A2, "--merge", path)
    assert "including 1 in conflict" in capsys.readouterr().out.splitlines()[-1]
    row = exported(course)[0]
    assert (row[f"{A2} total"], row[f"{A2} status"]) == ("", "needs attention")
    question = prepare_classwork(course, A2).master.question_of[A2, CELL]
    assert row[f"{A2} {question}"] == ""
    feedback = (course.feedback / "s1" / A2 / f"{A2}.html").read_text()
    assert re.search(rf">{question}</a></td>\s*<td>Not settled yet, out of \d", feedback)
    assert "ann and bo gave explain_degrees different marks" in (course.root / "reports" / f"{A2}.html").read_text()
    lecture(course, "mark", A2, "--share", "cy")
    assert "No test error" not in (course.root / "marking" / A2 / "cy.html").read_text()
    with served(course, page):
        go_to(page, CELL, "says s1")
        for words in ("1 of 1, from ann", "Clear <b>and</b> right", "0.25 of 1, from bo", "No test error"):
            expect(page.locator("#conflict")).to_contain_text(words)
        page.get_by_role("button", name="from ann").click()
        page.evaluate("waiting")
        assert stored(course, page, CELL) == {"s1": 1}
        press(page, "u")
        assert stored(course, page, CELL) == {} and mark_of(course).hand.is_disputed
        page.reload()
        go_to(page, CELL, "says s1")
        press(page, "k")
        assert stored(course, page, CELL) == {"s1": 0.25}
    capsys.readouterr()
    lecture(course, "mark", A2, "--merge", *files)
    assert "conflict" not in capsys.readouterr().out and page.faults == []
    assert (mark_of(course).score, mark_of(course).hand.comment) == (0.25, "No test error")


def test_a_typed_comment_stays_whichever_side_is_taken(course, page):
    lecture(course, "mark", A2, "--merge", file_by(course, "ann", 1), file_by(course, "bo", 0.25, "No", 1))
    with served(course, page):
        go_to(page, CELL, "says s1")
        press(page, "c", *"Note", "Escape")
        for key, score, comment in [("j", 1, "Note"), ("k", 0.25, "No\n\nNote"), ("j", 1, "Note")]:
            press(page, key)
            assert stored(course, page, CELL) == {"s1": score} and mark_of(course).hand.comment == comment
            go_to(page, CELL, "says s1", key="ArrowLeft")


def test_a_conflict_ends_when_the_markers_agree_and_only_a_page_that_showed_it_can_settle_it(course):
    master = prepare_classwork(course, A2).master

    def merge(*saves, is_live=False):
        return merge_marks(course.gradebook, master, list(saves), {"s1": "s1"}, is_live)

    chance, latest = random.Random(0), {}
    saves = [marks_by(course, chance.choice("abc"), chance.choice([0, 1, None]), second=at) for at in range(30)]
    for at, save in enumerate(saves):
        merge(save, *chance.sample(saves[:at], min(at, 2)))
        latest[save.marker] = save.marks[0].given.score
        hand = mark_of(course).hand
        held = {side.score for side in hand.sides} if hand.is_disputed else {hand.score} - {None}
        assert held == set(latest.values()) - {None} and hand.is_disputed == (len(held) > 1)
    merge(marks_by(course, "a", 0, second=40), marks_by(course, "b", 1, second=41))
    assert merge(marks_by(course, "me", 0.5, second=50), is_live=True).refused
    shown = GivenMark.of(mark_of(course).hand)
    assert not merge(marks_by(course, "me", 0.5, second=51, before=shown), is_live=True).refused
    assert not merge(*saves).refused and mark_of(course).score == 0.5


@pytest.mark.long
def test_a_conflict_with_the_formgrader_belongs_to_the_answer_that_was_marked(course):
    mark_by_hand(course, "s1", CELL, 0.5, "Half")
    lecture(course, "mark", A2, "--merge", file_by(course, "ann", 1))
    assert [(side.score, side.comment) for side in mark_of(course).hand.sides] == [(0.5, "Half"), (1, None)]
    hand_in(course, "s1", work_of(course, "s1", explain_degrees="Second thoughts."))
    grade(course)
    assert mark_of(course).pending and not mark_of(course).hand.is_disputed
