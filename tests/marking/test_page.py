"""The marking page in a browser, served and shared, on a made-up class of six."""

import json
import re
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from ..course.helpers import A2, confined, edit, grade, hand_in, lecture, mark_by_hand
from ..term.helpers import exported
from .helpers import finish, go_to, open_question, press, saved_file, served, stored, work_of

pytestmark = confined


def test_marking_alone_reaches_the_gradebook_the_feedback_and_the_export(course, page):
    with served(course, page):
        expect(page.locator("#group")).to_contain_text("marks 4 submissions")  # whatever their code, title and colours
        expect(page.locator(".plot .tile")).to_have_count(2)
        assert "Made Up" not in page.inner_text("body")
        press(page, "g", "n", "x", "1")
        assert "Made Up" in page.inner_text("#which")
        press(page, "ArrowLeft", "f")
        assert sorted(stored(course, page, "report_bias").values()) == [1, 2, 2, 2]

        go_to(page, "explain_degrees", "says s1")
        press(page, "2", "c")
        page.keyboard.type("Why does $E$ *never* rise?")
        press(page, "Enter")
        go_to(page, "explain_degrees", "says s2")
        press(page, "Shift+Digit1", "s")
        page.keyboard.type("1.5\n")
        expect(page.locator("#problem")).to_contain_text("is not a number from 0 to 1")
        page.fill("#score", "0,25")
        press(page, "Enter")
        assert stored(course, page, "explain_degrees") == {"s1": 0.5, "s2": 0.25}

        open_question(page, "polyBasis_check")
        expect(page.locator("#notes")).to_contain_text("it imports absent_package")
        press(page, "w")
        assert "A bias, and a change of basis" in page.inner_text("#answer")
        press(page, "w", "a")
        assert stored(course, page, "polyBasis_check") == {"s5": 0}
        finish(page)
        stored(course, page, "explain_basis")
        totals = {row["id"]: (row[f"{A2} total"], row[f"{A2} status"]) for row in exported(course)}  # while it runs
    assert [totals[student] for student in ("s3", "s5")] == [("29", "graded"), ("26", "graded")]
    assert sum(float(total) for total, _ in totals.values()) == 180 - 1 - 0.5 - 0.75 - 4 and page.faults == []
    page.goto((course.feedback / "s1" / A2 / f"{A2}.html").as_uri())
    said = page.inner_text("body")
    assert "+0.5: Says that the test error stalls" in said and "Model answer" not in said
    assert "Missed (worth 0.5): Says why the training" in said
    assert page.locator(".comment em").inner_text() == "never" and page.locator(".comment math").count() == 1
    assert "never" in (course.feedback / "s2" / A2 / f"{A2}.html").read_text()


@pytest.mark.long
def test_undo_a_reload_and_a_changed_rubric_item(course, page):
    with served(course, page):
        go_to(page, "explain_degrees", "says s1")
        press(page, "1", "Enter", "0", "u")
        assert stored(course, page, "explain_degrees") == {"s1": 0.5}
        showing = page.inner_text("#answer")
        page.reload()
        expect(page.locator("#answer")).to_have_text(showing)
        press(page, "r")
        page.keyboard.type("No <b>units\n-0.25\n")
        press(page, "1", "2", "3", "Enter", "f")
        assert sorted(stored(course, page, "explain_degrees").values()) == [0.5, 0.75, 1]
        page.get_by_label("Edit item 1").click()
        page.fill("#new-points", "0.3")
        press(page, "Enter")
        assert sorted(stored(course, page, "explain_degrees").values()) == [0.3, 0.55, 0.8]
    master, item = course.source / A2 / f"{A2}.ipynb", "Says why the training error cannot rise"
    edit(master, f"0.5: {item}", "0.5: Chooses the degree well")
    grade(course)
    assert stored(course, None, "explain_degrees") == {}  # all three had it, and are reopened
    edit(master, "0.5: Chooses the degree well", f"0.1: {item}")
    grade(course)
    assert sorted(stored(course, None, "explain_degrees").values()) == [0.1, 0.35, 0.6]
    assert f"+0.1: {item}" in (course.feedback / "s1" / A2 / f"{A2}.html").read_text()
    mark_by_hand(course, "s1", "explain_degrees", 0.9)  # as the formgrader does
    grade(course)
    assert stored(course, None, "explain_degrees")["s1"] == 0.9
    assert "Says why" not in (course.feedback / "s1" / A2 / f"{A2}.html").read_text()


@pytest.mark.long
def test_a_waived_deduction_gives_full_marks_and_a_typed_score_outlives_its_items(course, page):
    master = course.source / A2 / f"{A2}.ipynb"
    text = master.read_text()
    master.write_text(
        re.sub(r'0.5: Says why the training error cannot rise\\n",\s*"- 0.5: [^"]*', "-0.5: Is vague", text)
    )
    with served(course, page):
        go_to(page, "explain_degrees", "says s1")
        press(page, "1")
        page.get_by_label("Edit item 1").click()
        page.fill("#new-points", "0")
        press(page, "Enter")
        assert stored(course, page, "explain_degrees") == {"s1": 1}
        press(page, "s")
        page.keyboard.type("0.75\n")
        assert stored(course, page, "explain_degrees") == {"s1": 0.75}
    edit(master, "-0.5: Is vague", "1: Explains both errors")
    with served(course, page):
        go_to(page, "explain_degrees", "says s1", "ArrowLeft")
        press(page, "1")
        assert stored(course, page, "explain_degrees") == {"s1": 1}


def test_another_browser_cannot_replace_a_mark_that_it_has_not_seen(course, page):
    with served(course, page) as server:
        other = page.context.browser.new_page()
        other.goto(server.url)
        for tab in (page, other):
            go_to(tab, "explain_degrees", "says s1")
        press(page, "1")
        assert stored(course, page, "explain_degrees") == {"s1": 0.5}
        press(other, "0")
        expect(other.locator("#alert")).to_contain_text("Reload")
        other.close()
        press(page, "2")
        assert stored(course, page, "explain_degrees") == {"s1": 1}


@pytest.mark.long
def test_a_failed_save_is_plain_to_see_and_loses_nothing(course, page, tmp_path):
    with served(course, page) as server:
        for address in (server.url.partition("?")[0], server.url[:-1]):
            with pytest.raises(urllib.error.HTTPError, match="403"):
                urllib.request.urlopen(address)
        go_to(page, "explain_degrees", "says s1")
        hand_in(course, "s1", work_of(course, "s1", explain_degrees="Second thoughts."))
        grade(course)
        press(page, "f")
        expect(page.locator("#alert")).to_contain_text("the answer has changed since it was shown")
        assert stored(course, page, "explain_degrees") == {}
    press(page, "1")
    expect(page.locator("#alert")).to_contain_text("Not saved")
    lecture(course, "mark", A2, "--merge", saved_file(page, tmp_path))
    assert list(stored(course, None, "explain_degrees").values()) == [0.5]


@pytest.mark.long
def test_three_markers_with_a_conflict_and_a_resubmission(course, page, tmp_path, capsys):
    mark_by_hand(course, "s1", "report_bias", 1.125, "An earlier comment")
    lecture(course, "mark", A2, "--share", "ann,bo,cy")
    loads = [int(count) for count in re.findall(r"(\d+) to mark", capsys.readouterr().out)]
    assert max(loads) - min(loads) <= 2
    files = []
    for marker in ("ann", "bo", "cy"):
        path = course.root / "marking" / A2 / f"{marker}.html"
        assert not re.search(r"a seed for the tests|1\.125|An earlier comment|8 of 8", path.read_text())
        page.goto(path.as_uri())
        press(page, "f", "f")
        showing = page.inner_text("#left")
        page.reload()
        expect(page.locator("#answer")).to_have_attribute("aria-busy", "false")
        assert page.inner_text("#left") == showing
        finish(page)
        files.append(saved_file(page, tmp_path))

    mark_by_hand(course, "s2", "explain_degrees", 0.25)
    hand_in(course, "s3", work_of(course, "s3", explain_degrees="Second thoughts."))
    lecture(course, "mark", A2, "--merge", *files)
    said = capsys.readouterr().out
    assert "Run `lecture grade`, and merge again" in said
    assert re.search(
        r"explain_degrees, Made Upb \(s2\), from \w+: it conflicts with somebody else, who gave 0.25", said
    )
    grade(course)
    for new_marks in ("New marks: [1-9]", "New marks: none"):
        capsys.readouterr()
        lecture(course, "mark", A2, "--merge", *files)
        said = capsys.readouterr().out
        assert re.match(new_marks, said) and said.count("Not applied") == 1 and "still to mark: 2, including 1" in said
        assert re.search(r"explain_degrees, Made Upc \(s3\), from \w+: the answer has changed", said)
    assert [row[f"{A2} total"] for row in exported(course)] == ["29.12", "", "29", "30", "30", "30"]
    assert {mark.hand.marker for marks in course.gradebook.marks(A2).values() for mark in marks} == {
        "",
        "ann",
        "bo",
        "cy",
    }
    assert page.faults == []


@pytest.mark.long
def test_two_markers_who_disagree_are_both_kept_and_a_marker_may_correct_their_own(course, page, tmp_path, capsys):
    files = {}
    for name, marker, key in [("ann", "ann", "f"), ("bo", "bo", "0"), ("ann again", "ann", "1")]:
        lecture(course, "mark", A2, "--share", marker)
        page.goto((course.root / "marking" / A2 / f"{marker}.html").as_uri())
        press(page, "ArrowLeft")  # Ann comes back one answer further on
        press(page, key)
        files[name] = saved_file(page, tmp_path).rename(tmp_path / f"{name} marks.json")
    lecture(course, "mark", A2, "--merge", files["ann"], files["bo"])
    said = capsys.readouterr().out
    assert "from bo: it conflicts with ann, who gave 2" in said
    assert stored(course, None, "report_bias") == {}
    for name, score in [("ann", 2), ("ann again", 1), ("ann", 1), ("bo", 1)]:
        lecture(course, "mark", A2, "--merge", files[name])
        sides = [side for marks in course.gradebook.marks(A2).values() for mark in marks for side in mark.hand.sides]
        assert {(side.marker, side.score) for side in sides} == {("ann", score), ("bo", 0)}

    spoilt = json.loads(files["bo"].read_text())
    spoilt["marks"][0]["given"]["score"] = 50
    files["bo"].write_text(json.dumps(spoilt))
    lecture(course, "mark", A2, "--merge", files["bo"])
    assert "more than the question is worth" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="not a whole file of marks"):
        lecture(course, "mark", A2, "--merge", course.root / "marking" / A2 / "ann.html")


def test_no_script_in_an_answer_runs_and_axe_finds_nothing_serious(course, page, axe):
    lecture(course, "mark", A2, "--share", "ann")
    page.goto((course.root / "marking" / A2 / "ann.html").as_uri())
    page.evaluate(axe)
    for scheme, question, text in [("light", "explain_basis", "Since"), ("dark", "report_bias", "ValueError")]:
        page.emulate_media(color_scheme=scheme)
        go_to(page, question, text)
        assert "<script>window.attacked = true</script>" in page.inner_text("#answer")
        for key in ("1", "w"):
            press(page, key)
            findings = page.evaluate("async () => (await axe.run()).violations")
            serious = [(f["id"], f["nodes"][0]["html"]) for f in findings if f["impact"] in ("serious", "critical")]
            assert serious == []
        press(page, "w")
    go_to(page, "report_bias", "<b>notes.pdf")
    with page.expect_download() as download:
        page.get_by_role("button", name="notes.pdf").click()
    assert download.value.path().read_bytes() == b"%PDF mine"
    assert page.evaluate("window.attacked") is None and page.faults == []


@pytest.mark.long
def test_a_rubric_that_turns_is_refused_on_the_page_and_reopens_marks_from_the_master(course, page):
    master = course.source / A2 / f"{A2}.ipynb"
    earning = r'0.5: Says why the training error cannot rise\\n",\s*"- 0.5: [^"]*'
    master.write_text(re.sub(earning, "-0.25: Is vague", master.read_text()))
    grade(course)
    with served(course, page):
        go_to(page, "explain_degrees", "says s1")
        press(page, "1")
        page.get_by_label("Edit item 1").click()
        page.fill("#new-points", "0.25")
        press(page, "Enter")
        expect(page.locator("#problem")).to_contain_text("Not changed: 1 of the marks")
        assert stored(course, page, "explain_degrees") == {"s1": 0.75}

        edit(master, "-0.25: Is vague", "-0.25: Is vague\\n- 0.5: Mentions the median")
        grade(course)
        assert stored(course, None, "explain_degrees") == {}
        page.reload()
        go_to(page, "explain_degrees", "says s1")
        expect(page.locator("#notes")).to_contain_text("counting up from 0 since this answer was marked")
        expect(page.locator("#notes")).to_contain_text("when it was given 0.75")
