"""nbgrader's own code reads the marks that count from the gradebook."""

import csv

import pytest
from nbgrader import api
from nbgrader.plugins import CsvExportPlugin

from lecture_course.store.gradebook import CountedMarks

from .gradebooks import record


@pytest.fixture
def stock(gradebook):
    with api.Gradebook(f"sqlite:///{gradebook.path}") as opened:
        yield opened


def exported(gradebook, stock):
    stock.db.expire_all()
    path = gradebook.path.with_name("grades.csv")
    CsvExportPlugin(to=str(path)).export(stock)
    return {row["student_id"]: float(row["score"]) for row in csv.DictReader(path.read_text().splitlines())}


def to_mark(stock):
    return {row["student"] for row in stock.submission_dicts("hw") if row["needs_manual_grade"]}


def test_a_partner_follows_the_formgraders_marks_and_a_change_of_group(gradebook, stock):
    record(gradebook, "ann")
    record(gradebook, "cy", 10)
    gradebook.show_marks("hw", {"ann": CountedMarks("ann", 20), "bo": CountedMarks("ann", 20)})
    assert to_mark(stock) == {"ann", "cy"}
    stock.find_grade("essay", "hw", "hw", "ann").manual_score = 4
    stock.db.commit()
    assert exported(gradebook, stock) == {"ann": 24, "bo": 24, "cy": 10}
    assert "bo" not in gradebook.marks("hw") | gradebook.comments("hw")

    gradebook.show_marks("hw", {"bo": CountedMarks("cy", 10)})
    assert exported(gradebook, stock)["bo"] == 10
    gradebook.show_marks("hw", {})
    assert exported(gradebook, stock) == {"ann": 24, "bo": 0, "cy": 10}
    assert not stock.student_submissions("bo")


def test_an_upload_that_does_not_count_is_not_asked_for_and_keeps_its_scores(gradebook, stock):
    record(gradebook, "ann")
    record(gradebook, "bo", 5)
    own = gradebook.marks("hw")
    gradebook.show_marks("hw", {"ann": CountedMarks("ann", 20), "bo": CountedMarks("ann", 20)})
    assert exported(gradebook, stock) == {"ann": 20, "bo": 20} and to_mark(stock) == {"ann"}
    assert gradebook.marks("hw") == own
    gradebook.show_marks("hw", {"ann": CountedMarks("ann", 20), "bo": CountedMarks("bo", 5)})
    assert exported(gradebook, stock) == {"ann": 20, "bo": 5} and to_mark(stock) == {"ann", "bo"}


def test_penalties_and_overrides_are_each_students_own_and_nbgraders_penalty_comes_back(gradebook, stock):
    record(gradebook, "ann")
    stock.find_submission_notebook("hw", "hw", "ann").late_submission_penalty = 3
    stock.db.commit()
    gradebook.show_marks(
        "hw", {"ann": CountedMarks("ann", 23), "bo": CountedMarks("ann", 14), "cy": CountedMarks("", 12)}
    )
    assert exported(gradebook, stock) == {"ann": 23, "bo": 14, "cy": 12}
    gradebook.show_marks("hw", {})
    assert exported(gradebook, stock) == {"ann": 17, "bo": 0, "cy": 0}


@pytest.mark.parametrize("grader", ["lecture", "nbgrader"])
def test_a_partners_own_later_work_replaces_the_copy(gradebook, stock, grader):
    record(gradebook, "ann")
    gradebook.show_marks("hw", {"bo": CountedMarks("ann", 20)})
    if grader == "lecture":
        record(gradebook, "bo", 7)
    else:  # as its SaveAutoGrades does
        stock.find_grade("check", "hw", "hw", "bo").auto_score = 7
        stock.find_comment("essay", "hw", "hw", "bo").auto_comment = None
        stock.db.commit()
    gradebook.show_marks("hw", {})
    assert [mark.score for mark in gradebook.marks("hw")["bo"]] == [7, None]
