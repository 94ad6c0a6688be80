import json
import re
import shutil
from datetime import datetime

import pytest

from ..course.helpers import A2, cell, confined, hand_in, mark_by_hand, notebook
from .helpers import exported, give_full_manual_marks, lecture, outcome, save, set_due, signed
from .systems import Upload, blackboard_download, blackboard_export, people, zipped


@confined
def test_missing_ungraded_zero_and_unfinished_stay_distinct(course, capsys):
    lecture(course, "roster", save(course, "class.csv", "id,name\nzero,\nsome,@SUM(A1)\nchanged,\nnew,\nnone,\n"))
    for student, kind in [("zero", "Blank"), ("some", "Bias lost in predict"), ("changed", "Blank")]:
        hand_in(course, student, signed(course, kind))
    lecture(course, "grade", A2)
    for student in ("changed", "new"):
        hand_in(course, student, signed(course))
    assert outcome(course) == {
        "zero": ("0", "graded"),
        "some": ("16", "marking unfinished"),
        "changed": ("", "ungraded"),
        "new": ("", "ungraded"),
        "none": ("", "missing"),
    }
    assert "the mark is not final (1): some" in capsys.readouterr().out
    row = next(row for row in exported(course) if row["id"] == "some")
    assert [row[key] for key in ("name", f"{A2} 2.1", f"{A2} 2.2", "letter")] == ["'@SUM(A1)", "", "", ""]


@confined
def test_the_late_penalty_follows_the_time_zone_and_includes_later_manual_marks(course):
    set_due(course)  # 23:59 in Denver is 06:59 the next day in UTC
    for student, time in [
        ("just", "2027-02-02 06:59:00 UTC"),
        ("late", "2027-02-02 07:00:00 UTC"),
        ("lost", "2027-03-01 00:00:00 +0100"),
    ]:
        hand_in(course, student, signed(course)).with_name("timestamp.txt").write_text(time)
    lecture(course, "grade", A2)
    give_full_manual_marks(course)
    assert {student: mark for student, (mark, _) in outcome(course).items()} == {
        "just": "30",
        "late": "27",
        "lost": "0",
    }
    assert "3 points off" in (course.feedback / "late" / A2 / f"{A2}.html").read_text()


@confined
def test_the_lectures_marking_scheme(course):
    with (course.root / "lecture.toml").open("a") as file:
        for name, weight, items, drop in [
            ("notes", 20, ["notes"], 0),
            ("projects", 50, [A2, "p2", "p3"], 1),
            ("final", 30, ["final"], 0),
        ]:
            file.write(f'\n[[category]]\nname = "{name}"\nweight = {weight}\nitems = {items}\ndrop_lowest = {drop}\n')
    lecture(course, "roster", save(course, "class.csv", "id\n01\n02\n03\n04\n"))
    (course.root / "marks.csv").write_text(
        "ID;Notes / 20;P2;P3;Final\n1;18;80;10;90\n2;10,5;70;60;50%\n3;20;EX;40;EX\n4;20;;90;90\n"
    )
    set_due(course, "2026-02-01")
    hand_in(course, "01", signed(course))
    lecture(course, "grade", A2)
    give_full_manual_marks(course)
    assert [(row["course percent"], row["letter"]) for row in exported(course)] == [
        ("90", "A"),  # 18 + 50 × (1 + 0.8)/2 + 27
        ("58", "C-"),  # 10.5 + 50 × (0.7 + 0.6)/2 + 15, with the missing assignment dropped
        ("57.14", "C-"),  # (20 + 50 × 0.4)/70
        ("", ""),
    ]


@confined
def test_the_report_names_mistakes_and_shows_copies_but_not_honest_likeness(course, page):
    original = """
def leastSquaresPeriodic(x, y):
    best = None
    for omega in np.arange(4.5, 5.5, 0.05):
        design = np.stack([x**k for k in range(4)] + [np.sin(omega * x), np.cos(omega * x)], axis=1)
        weights, *rest = np.linalg.lstsq(design, y, rcond=None)
        loss = float(((design @ weights - y) ** 2).sum())
        if best is None or loss < best[0]:
            best = (loss, omega, weights)
    return lambda z: np.polyval(best[2][3::-1], z) + best[2][4] * np.sin(best[1] * z) + best[2][5] * np.cos(best[1] * z)"""
    disguised = (
        re.sub(r"\bbest\b", "top", original).replace("omega", "f").replace("    for", "    # mine\n\n    for")
        + "\nprint(1)"
    )
    short = {"polyBasis": "def polyBasis(x, deg):\n    return np.vander(x, deg + 1, increasing=True)"}
    for student, changes in [
        ("ann", {"leastSquaresPeriodic": original}),
        ("<b>bob", {"leastSquaresPeriodic": disguised}),
        ("cy", {}),
    ]:
        work = json.loads(signed(course, "Blank"))
        for name, code in (short | changes).items():
            cell(work, name)["source"] = code
        hand_in(course, student, work)
    hand_in(course, "dee", notebook(course))
    lecture(course, "grade", A2)
    mark_by_hand(course, "dee", "explain_basis", 1)
    lecture(course, "grade", A2)

    page.goto((course.root / "reports" / f"{A2}.html").as_uri())
    summaries = [" ".join(text.split()) for text in page.locator("summary").all_inner_texts()]
    assert "leastSquaresPeriodic: <b>bob; ann" in summaries
    assert any("like the master: dee" in text for text in summaries) and not any("cy" in text for text in summaries)
    # Bob's comment may be his answer to either, and Dee's answer to one is marked.
    assert "explain_degrees: 2 to mark. Model answer and rubric" in summaries
    assert "explain_basis: 1 to mark. Model answer and rubric" in summaries
    assert page.locator("tr", has_text="integer overflow").inner_text().split()[-1] == "3"
    page.get_by_role("link", name="<b>bob").click()
    assert "11.2 of 30" in page.inner_text(":target")
    page.locator(":target .from-disk").click()
    assert "as it was graded" in page.inner_text("body") and page.faults == []


@confined
def test_decisions_choose_an_attempt_and_extend_a_group_and_removed_work_keeps_no_silent_mark(course):
    everyone, late = people(6), datetime(2027, 2, 2, 9)
    lecture(course, "roster", export := save(course, "class.csv", blackboard_export(everyone)))
    uploads = [
        Upload(everyone[0], "a.ipynb", signed(course)),
        Upload(everyone[0], "a.ipynb", signed(course, "Blank"), late),
    ]
    uploads.append(Upload(everyone[1], "a.ipynb", signed(course, names="000003"), late))
    lecture(course, "collect", A2, save(course, "all.zip", zipped(blackboard_download(uploads))))
    set_due(course)

    def marks(decisions=""):
        (course.root / "decisions.toml").write_text(f"[{A2}]\n{decisions}")
        lecture(course, "grade", A2)
        return [mark for mark, _ in outcome(course).values()][:3]

    assert marks() == ["", "21.6", "21.6"]
    assert marks('attempts = { "000001" = 1 }\nextensions = { "000003" = 2027-02-02 }') == ["24", "24", "24"]
    assert marks('attempts = { "000001" = 2 }') == ["0", "21.6", "21.6"]
    with pytest.raises(SystemExit, match="out of 30"):
        marks('overrides = { "000001" = 60 }')
    with pytest.raises(SystemExit, match="the file that `lecture roster` read"):
        lecture(course, "export", "-o", export)

    shutil.rmtree(course.submitted / "000001")
    assert marks('attempts = { "000001" = 2 }')[0] == "" and outcome(course)["000001"] == ("", "needs attention")
    shutil.rmtree(course.autograded / "000001")
    assert outcome(course)["000001"] == ("", "missing")
