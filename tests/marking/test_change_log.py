"""Every way of changing a final mark is logged, and `export` lists what differs from the last export."""

import csv
from dataclasses import replace

import pytest

from lecture_course.commands._classwork import prepare_classwork
from lecture_course.store.gradebook import HandMark

from ..course.helpers import A2, confined, grade, hand_in, lecture, mark_by_hand
from ..term.helpers import exported
from .helpers import work_of

pytestmark = confined
CELL = A2, "explain_degrees"


@pytest.fixture
def final(course):
    """Return the course with full marks given by Ann, and exported."""
    points = prepare_classwork(course, A2).master.cell_points
    with course.gradebook.marking_transaction(A2, points) as marking:
        for row in marking.rows.values():
            if row.is_pending and row.key in points:
                items = tuple(item.id for item in marking.rubrics[row.key]) if row.key == CELL else ()
                marking.give(row, HandMark(points[row.key], items=items, marker="ann", at="2020-01-01T10:00:00Z"))
    assert {row[f"{A2} status"] for row in exported(course)} == {"graded"}
    return course


def logged(course):
    with open(course.root / "reports" / f"{A2}-changes.csv", encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def listed(course, capsys):
    capsys.readouterr()
    exported(course)
    return [line.strip() for line in capsys.readouterr().out.splitlines() if line.startswith("  ")]


def test_a_regrade_the_formgrader_and_a_decision_are_logged_and_listed_once(final, capsys, monkeypatch):
    monkeypatch.setenv("LOGNAME", "prof")
    assert listed(final, capsys) == [] and not (final.root / "reports" / f"{A2}-changes.csv").exists()
    with final.gradebook.marking_transaction(A2, prepare_classwork(final, A2).master.cell_points) as marking:
        regrade = HandMark(0.5, is_typed=True, reason="<i>Half", marker="=bo", at="2020-01-02T10:00:00Z")
        marking.give(marking.rows["s1", CELL], regrade)
    mark_by_hand(final, "s2", CELL[1], 0)
    (final.root / "decisions.toml").write_text(f'[{A2}]\noverrides = {{ s3 = 12 }}\nexcused = ["s4"]')
    lines = listed(final, capsys)
    assert lines[0] == "Made Upa (s1): 30 to 29.5. =bo: explain_degrees from 1 to 0.5: “<i>Half”." and len(lines) == 4
    assert listed(final, capsys) == []
    assert [(row["id"], row["who"], row["from"], row["to"]) for row in logged(final)] == [
        ("s1", "'=bo", "30", "29.5"),
        ("s2", "the formgrader", "30", "29"),
        ("s3", "prof", "30", "12"),
        ("s4", "prof", "30", "excused"),
    ]
    assert logged(final)[0]["when"].startswith("2020-01-02")
    assert "“&lt;i&gt;Half”" in (final.root / "reports" / f"{A2}.html").read_text()


@pytest.mark.long
def test_a_rubric_items_points_and_a_new_attempt_are_logged(final, capsys):
    with final.gradebook.marking_transaction(A2, prepare_classwork(final, A2).master.cell_points) as marking:
        marking.put_item(CELL, replace(marking.rubrics[CELL][0], points=0.25, marker="bo", at="2020-01-02T10:00:00Z"))
        marking.rescore()
    assert len(listed(final, capsys)) == 6
    assert {(row["who"], row["why"][-21:]) for row in logged(final)} == {("bo", "went from 0.5 to 0.25")}

    hand_in(final, "s1", work_of(final, "s1", explain_degrees="Second thoughts."))
    grade(final)
    for _ in range(2):  # for as long as the exported mark has not been replaced
        [line] = listed(final, capsys)
        assert "29.75 to not final" in line and "this answer has changed" in line
    mark_by_hand(final, "s1", CELL[1], 0)
    [line] = listed(final, capsys)
    assert "29.75 to 29." in line and "another attempt counts; explain_degrees from 0.75 to 0" in line
    assert [row["to"] for row in logged(final)[6:]] == ["not final", "29"]


@pytest.mark.long
def test_a_group_and_a_late_penalty_are_logged(final, capsys):
    mark_by_hand(final, "s2", CELL[1], 0)
    listed(final, capsys)
    (final.root / "decisions.toml").write_text(f'[{A2}]\ngroups = [["s1", "s2"]]')
    [line] = listed(final, capsys)
    assert "(s2): 29 to 30" in line and "the work of Made Upa (s1) counts" in line
    settings = final.root / "lecture.toml"
    settings.write_text(f'late_percent_per_day = 10\ntimezone = "UTC"\n[assignments.{A2}]\ndue = 2020-01-01T10:00:00')
    (final.submitted / "s3" / A2 / "timestamp.txt").write_text("2020-01-01 12:00:00 UTC")
    lecture(final, "grade", A2)
    [line] = listed(final, capsys)
    assert "(s3): 30 to 27" in line and "late penalty from 0 to 3: 1 day(s) late" in line
