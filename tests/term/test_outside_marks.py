"""A quiz's marks count in the course grade, from marks.csv or from a column of the LMS's gradebook export."""

from types import SimpleNamespace

import pytest

from lecture_course import CourseError
from lecture_course.intake.outside_marks import read_outside_marks
from lecture_course.intake.students.enrol import enrol
from lecture_course.intake.students.roster import Roster
from lecture_course.store.settings import Assignment, Settings

from .helpers import exported, lecture, save
from .systems import table

SYSTEMS = ["canvas", "moodle", "blackboard", "brightspace"]


def gradebook(system, *cells, titles=("Quiz 1",), points=20, first=1, display="Score"):
    """Return an export with a student for each cell."""
    identity, heading = {
        "canvas": ("Student,SIS User ID,SIS Login ID,ID,Section", "{title} ({n})"),
        "moodle": ("First name,ID number,Email address,Institution,Department", "Quiz: {title} (Real)"),
        "blackboard": ("First Name,Student ID,Username,A,B", "{title} [Total Pts: {points} {display}] |{n}"),
        "brightspace": ("First Name,OrgDefinedId,Username,A,B", "{title} Points Grade <Numeric MaxPoints:{points}>"),
    }[system]
    headings = [heading.format(title=title, n=n, points=points, display=display) for n, title in enumerate(titles)]
    rows = [[f"Made{k}", k, f"u{k}@example.edu", 900 + k, "S", *[c] * len(titles)] for k, c in enumerate(cells, first)]
    possible = [["Points Possible", "", "", "", "", *[points] * len(titles)]] * (system == "canvas")
    return table([[*identity.split(","), *headings], *possible, *rows])


@pytest.fixture
def read(tmp_path):
    def marks(*exports, typed="", is_stale=False, **chosen):
        roster = Roster()
        for export in exports:
            (tmp_path / "export.csv").write_text(export)
            enrol(roster, tmp_path / "export.csv")
        if is_stale:
            roster.sheets[0].cells = None
        if typed:
            (tmp_path / "marks.csv").write_text(typed)
        settings = Settings(assignments={"quiz1": Assignment(**chosen)})
        course = SimpleNamespace(root=tmp_path, assignments=lambda: ["hw1"], settings=settings)
        return read_outside_marks(course, roster, ["quiz1"])["quiz1"]

    return marks


@pytest.mark.parametrize("system", SYSTEMS)
def test_marks_count_excusals_are_left_out_and_the_rest_wait(read, system):
    export = gradebook(system, "15.00", "0", "7,5", "80 %", "EX", "Exempt", "", "-", "Needs Grading(12.00)")
    marks = read(export, lms_points=20 if system == "moodle" else None)
    assert marks.shares == {"1": 0.75, "2": 0, "3": 0.375, "4": 0.8, "5": None, "6": None}


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_column_with_another_title_needs_lms_title(read, system):
    export = gradebook(system, "10", titles=["Quiz 1 practice", "Quiz 11"])
    with pytest.raises(CourseError, match=r"set lms_title under \[assignments.quiz1\].*Quiz 1 practice"):
        read(export)
    assert read(export, lms_title="Quiz 11", lms_points=20).shares == {"1": 0.5}


@pytest.mark.parametrize(
    ("export", "settings", "message"),
    [
        *((gradebook(system, "B+"), {"lms_points": 20}, r"'B\+' for Made1") for system in SYSTEMS),
        *((gradebook(system, "1", titles=["Quiz 1"] * 2), {}, "several columns|more than once") for system in SYSTEMS),
        (gradebook("blackboard", "15", display="Percentage"), {}, "not a mark in points"),
        (gradebook("moodle", "8"), {}, "gives no points. Set lms_points"),
        (gradebook("moodle", "18"), {"lms_points": 10}, "is only 10"),
        (gradebook("canvas", "8", points=0), {}, "gives no points"),
        (gradebook("canvas", "8"), {"lms_points": 10}, "out of 20, but lms_points"),
        (gradebook("canvas", "8"), {"is_stale": True}, "run `lecture roster` on a new export"),
        (gradebook("canvas", "8", "EX"), {"typed": "id,quiz1\n1,45\n2,0"}, r"Made1 \(1\) has 45% and 40%.*0% and EX"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_would_be_a_guess_is_refused(read, export, settings, message):
    with pytest.raises(CourseError, match=message):
        read(export, **settings)


def test_marks_csv_fills_the_gaps_of_an_export(read):
    marks = read(gradebook("canvas", "6.67", "", "22"), typed="id,quiz1 / 3\n1,1\n2,3\n3,")
    assert marks.shares == {"1": 1 / 3, "2": 1, "3": 1.1}
    assert marks.sources == ["marks.csv", "the column “Quiz 1 (0)” of the Canvas export export.csv"]


def test_marks_csv_still_counts_beside_a_roster_that_holds_no_marks(read):
    marks = read(gradebook("canvas", "8"), typed="id,quiz1\n1,50", is_stale=True)
    assert marks.shares == {"1": 0.5}
    assert "does not hold the marks" in marks.unread


def test_a_quiz_in_marks_csv_is_not_taken_to_be_out_of_100(read, tmp_path):
    (tmp_path / "quizzes" / "quiz1").mkdir(parents=True)
    with pytest.raises(CourseError, match="what the quiz quiz1 is out of"):
        read("id\n1", typed="id,quiz1\n1,18")


def test_another_sections_marks_stand_until_the_points_change(read):
    first = gradebook("canvas", "10")
    assert read(first, gradebook("canvas", "5", first=2)).shares == {"1": 0.5, "2": 0.25}
    assert read(first, gradebook("canvas", "5", first=2, points=10)).shares == {"2": 0.5}
    assert read(first, gradebook("canvas", "")).shares == {}


def test_a_course_of_quizzes_alone_has_grades_and_names_their_source(course, capsys):
    with (course.root / "lecture.toml").open("a") as file:
        file.write('\n[assignments.mid]\nlms_title = "Quiz 1"\n[[category]]\nweight = 1\nitems = ["mid"]\n')
    lecture(course, "roster", save(course, "export.csv", gradebook("canvas", "18", "")))
    assert [(row["course percent"], row["letter"]) for row in exported(course)] == [("90", "A"), ("", "")]
    assert "mid: the marks come from the column “Quiz 1 (0)” of the Canvas export" in capsys.readouterr().out
