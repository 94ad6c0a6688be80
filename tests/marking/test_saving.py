"""No order of tabs, reloads, undo or typing loses a mark or a comment, and keys work on any layout."""

import json
import random
import threading
from contextlib import contextmanager

import pytest

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.pages.marking.server import MarkingServer

from ..course.helpers import A2, confined, grade, lecture
from ..long import one_then_all
from .tabs import until

pytestmark = confined
ESSAY = "explain_degrees"  # worth 1, with two items of 0.5


@contextmanager
def serving(course):
    with MarkingServer(lambda: prepare_classwork(course, A2), "ann", lambda: None) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server.url
        finally:
            server.shutdown()


def shared(course):
    lecture(course, "mark", A2, "--share", "ann")
    return (course.root / "marking" / A2 / "ann.html").as_uri()


def given(course, cell=ESSAY):
    """Return each student's score and comment, where there is either."""
    marks = course.gradebook.marks(A2).items()
    hands = {student: mark.hand for student, own in marks for mark in own if mark.cell == cell}
    assert not any(hand.reopened or hand.is_disputed for hand in hands.values())
    found = {student: (hand.score, hand.comment or "") for student, hand in hands.items()}
    return {student: mark for student, mark in found.items() if mark != (None, "")}


def added_items(course):
    rubric = course.gradebook.rubrics(A2)[A2, ESSAY]
    return [(item.text, item.points) for item in rubric if item.in_master is None]


def test_a_second_tab_of_a_shared_page_shows_the_first_ones_marks_and_saves_them(course, tab, tmp_path):
    other = tab.open(shared(course)).another()
    other.show(ESSAY, "s1")
    tab.show(ESSAY, "s1")
    tab.type("1cWhy?\n")
    until(lambda: other.value("#comment"), "Why?")
    other.press("ArrowRight")
    assert "not yet saved" in other.text("#saved")
    other.show(ESSAY, "s2")
    other.press("f")
    tab.reload()
    lecture(course, "mark", A2, "--merge", other.save(tmp_path / "marks.json"))
    assert given(course) == {"s1": (0.5, "Why?"), "s2": (1, "")}
    until(lambda: tab.text("#saved"), "No unsaved marks")


def test_a_comment_on_a_check_in_doubt_is_kept_with_the_score_that_follows_it(course, tab):
    with serving(course) as url:
        tab.open(url).show("polyBasis_check")
        tab.type("cNo import\n")
        tab.wait_until_stored()
        tab.type("s3\n")
        tab.wait_until_stored()
        assert tab.text("#alert") == ""
    grade(course)
    assert given(course, "polyBasis_check") == {"s5": (3, "No import")}
    assert "No import" in (course.feedback / "s5" / A2 / f"{A2}.html").read_text()


def test_clicks_and_typed_scores_do_what_they_seem_to(course, tab):
    with serving(course) as url:
        tab.open(url).show(ESSAY, "s1")
        tab.click('[data-key="f"]', count=2)
        tab.wait_until_stored()
        assert given(course) == {"s1": (1, "")}

        tab.show(ESSAY, "s2")
        tab.type("s0.25")
        tab.click("#questions button")  # the first click counts
        assert ESSAY not in tab.text('[aria-current="true"]')

        tab.show(ESSAY, "s3")
        tab.type("s1/2")
        tab.click('[data-key="Enter"]')
        assert "says s3" in tab.text("#answer") and "“1/2” is not a number" in tab.text("#problem")
        tab.press("Escape")
        tab.type("s0,75")
        tab.reload()
        tab.wait_until_stored()
        assert given(course) == {"s1": (1, ""), "s2": (0.25, ""), "s3": (0.75, "")}


def test_an_added_item_is_undone_reworded_and_removed_after_saying_whom_that_reaches(course, tab):
    with serving(course) as url:
        tab.open(url).show(ESSAY, "s1")
        tab.press("1")
        for _ in range(2):
            tab.type("rVage")
            tab.click("#new-points")
            tab.type("0.25\n")
        tab.press("u", "3")
        tab.show(ESSAY, "s2")
        tab.press("3")
        tab.click('[aria-label="Edit item 3"]')
        assert "A change reaches 2 submissions" in tab.text("#reach")
        tab.type("Vague\n")
        tab.wait_until_stored()
        assert added_items(course) == [("Vague", 0.25)] and given(course) == {"s1": (0.75, ""), "s2": (0.25, "")}

        tab.reload()
        tab.click('[aria-label="Edit item 3"]')
        tab.click("#remove-item")
        tab.wait_until_stored()
        assert added_items(course) == [] and given(course) == {"s1": (0.5, "")}
        tab.press("u")
        tab.wait_until_stored()
        assert added_items(course) == [("Vague", 0.25)] and given(course) == {"s1": (0.75, ""), "s2": (0.25, "")}


def test_an_earlier_file_does_not_bring_back_a_removed_item(course, chromium_tab, tmp_path):
    tab = chromium_tab.open(shared(course))
    tab.show(ESSAY, "s1")
    tab.press("r", "V", "Tab", "1", "Enter")
    first = tab.save(tmp_path / "first.json")
    tab.press("u")
    for path, items in [(first, [("V", 1)]), (tab.save(tmp_path / "second.json"), []), (first, [])]:
        lecture(course, "mark", A2, "--merge", path)
        assert added_items(course) == items


def test_a_reload_before_the_reply_loses_nothing(course, chromium_tab):
    with serving(course) as url:
        tab = chromium_tab.open(url)
        tab.show(ESSAY, "s1")
        tab.run("{ const real = fetch; fetch = (...request) => real(...request).then(() => new Promise(() => {})); } 0")
        tab.press("1")
        until(lambda: tab.settle() or given(course), {"s1": (0.5, "")})  # requests pass only while Playwright runs
        tab.press("2")
        tab.reload()
        tab.wait_until_stored()
        assert given(course) == {"s1": (1, "")} and tab.text("#alert") == ""


def test_work_that_an_earlier_release_kept_in_the_browser_is_taken_up(course, chromium_tab):
    tab = chromium_tab.open(shared(course))
    tab.show(ESSAY, "s1")
    tab.press("1")
    whole = json.dumps({"marks": {f"{A2}/{ESSAY}/s1": tab.run("changes().marks[0]")}, "items": {}})
    tab.run(f"localStorage.clear(), localStorage.setItem(DATA.storage, {whole!r})")
    for _ in range(2):
        tab.reload()
        assert tab.text("#verdict") == "0.5 of 1"


def test_keys_work_on_azerty_in_cyrillic_with_caps_lock_and_beside_an_input_method(course, chromium_tab):
    tab = chromium_tab.open(shared(course))
    keyboard = tab.page.context.new_cdp_session(tab.page)

    def strike(key, code, shift=False):
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": key, "code": code, "modifiers": 8 * shift})
        tab.settle()

    tab.show(ESSAY, "s1")
    tab.type("cWhy")
    keyboard.send("Input.imeSetComposition", {"text": "な", "selectionStart": 1, "selectionEnd": 1})
    strike("Escape", "Escape")
    assert tab.run("document.activeElement.id") == "comment"
    keyboard.send("Input.insertText", {"text": "?"})
    tab.press("Escape")

    tab.show(ESSAY, "s2")
    strike("1", "Digit1", shift=True)
    assert tab.value("#comment") == "Why?" and "Not marked" in tab.text("#verdict")
    for key, code in [("&", "Digit1"), ("1", "Numpad1")]:
        for undo in ("U", "г"):
            strike(key, code)
            assert tab.text("#verdict") == "0.5 of 1"
            strike(undo, "KeyU")
            assert "Not marked" in tab.text("#verdict")
    strike("q", "KeyA")
    assert ESSAY not in tab.text('[aria-current="true"]')


class Marker:
    """Does random things in two tabs, and notes the marks that they should leave."""

    NONE = {"score": (frozenset(), None), "comment": ""}

    def __init__(self, tabs, seed):
        self.tabs, self.rng = tabs, random.Random(seed)
        self.marks = {student: dict(self.NONE) for student in ("s1", "s2", "s3")}
        self.undoable = {tab: [] for tab in tabs}

    def wanted(self):
        found = {student: (self.score(student), mark["comment"]) for student, mark in self.marks.items()}
        return {student: mark for student, mark in found.items() if mark != (None, "")}

    def score(self, student):
        items, typed = self.marks[student]["score"]
        return typed if typed is not None else len(items) / 2 or None

    def note(self, tab, student, part, value):
        self.undoable[tab].append((student, part, self.marks[student][part], value))
        self.marks[student][part] = value

    def act(self):
        tab, student = self.rng.choice(self.tabs), self.rng.choice(list(self.marks))
        other = self.tabs[1 - self.tabs.index(tab)]
        written = other.run("[...records.marks.values()].map(({ at }) => at).sort().at(-1) ?? ''")
        until(lambda: tab.run("kept.latest") >= written)  # no person changes tabs faster than the browser tells them
        tab.show(ESSAY, student)
        items, typed = self.marks[student]["score"]
        match key := self.rng.choice(["1", "2", "f", "0", "s", "c", "c", "u", "u", "ArrowRight", "reload"]):
            case "1" | "2":
                tab.press(key)
                self.note(tab, student, "score", (items ^ {key}, None))
            case "f" | "0":
                tab.press(key)
                self.note(tab, student, "score", (frozenset("12"), None) if key == "f" else (frozenset(), 0))
            case "s":
                score = self.rng.choice([score for score in (0.2, 0.7) if score != typed])
                tab.type(f"s{score}\n")
                self.note(tab, student, "score", (items, score))
            case "c":
                word = "".join(self.rng.choices("xyz", k=2))
                tab.press("c")
                tab.run("$('comment').select()")
                tab.press(*word, "Escape")
                self.note(tab, student, "comment", word)
            case "reload":
                tab.reload()
                self.undoable[tab].clear()
            case _:
                tab.press(key)
                if key == "u" and self.undoable[tab]:
                    student, part, old, new = self.undoable[tab].pop()
                    if self.marks[student][part] == new:
                        self.marks[student][part] = old
        return tab


SEEDS = one_then_all(0, range(6))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions_in_two_shared_tabs_leave_exactly_the_marks_given(course, chromium_tab, tmp_path, seed):
    marker = Marker([chromium_tab.open(shared(course)), chromium_tab.another()], seed)
    files = []
    for turn in range(3):
        for _ in range(12):
            tab = marker.act()
        files.append(tab.save(tmp_path / f"{turn}.json"))
        lecture(course, "mark", A2, "--merge", *marker.rng.sample(files, len(files)))
        assert given(course) == marker.wanted()
    lecture(course, "mark", A2, "--merge", files[0])
    assert given(course) == marker.wanted() != {}


@pytest.mark.parametrize("seed", SEEDS)
def test_random_actions_in_two_served_tabs_leave_exactly_the_marks_given(course, chromium_tab, seed):
    with serving(course) as url:
        marker = Marker([chromium_tab.open(url), chromium_tab.another()], 100 + seed)
        for _ in range(36):
            marker.act()
        for tab in marker.tabs:
            tab.wait_until_stored()
            assert tab.text("#alert") == ""
    assert given(course) == marker.wanted() != {}
