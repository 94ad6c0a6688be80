"""An import file goes to the right column, out of the right points, and holds no mark that the system would change."""

import json
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lecture_course import CourseError
from lecture_course.commands.export import _write_import_files
from lecture_course.intake.attempts.times import UnknownTimeReason, listed_extensions, read_times, unread_extensions
from lecture_course.intake.lms import SYSTEMS
from lecture_course.intake.lms.base import Hold
from lecture_course.intake.lms.columns import listed_excusals
from lecture_course.intake.students.enrol import enrol
from lecture_course.intake.students.roster import Roster
from lecture_course.marks.records import Standing, Status
from lecture_course.pages.import_file import import_files
from lecture_course.pages.wording.imports import HOLDS
from lecture_course.store.clock import all_as_stored
from lecture_course.store.settings import Assignment, Settings

from ..course.helpers import A2, confined
from . import systems
from .helpers import exported, give_full_manual_marks, lecture, outcome, save, set_due, signed
from .importers import read

DENVER = Settings(timezone="America/Denver")
FULL = Standing(Status.GRADED, 30)
EXTENSION = "Submitted for grading - Extension granted until: Friday, 5 February 2027, 11:59 PM"


def canvas(columns, cell=""):
    """Student 1's cells hold ``cell``. The other two's are blank."""
    return [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *columns],
        ["Points Possible", "", "", "", "", *columns.values()],
        *([f"Up, Made{k}", f"900{k}", k, f"u{k}", "S1", *[cell * (k == "1")] * len(columns)] for k in "123"),
    ]


def gradebook(system, cell="", points="30", title="hw1"):
    if system == "canvas":
        return canvas({f"{title} (501)": points}, cell)
    header = {
        "blackboard": ["First Name", "Student ID", "Username", f"{title} [Total Pts: {points} Score] |1"],
        "brightspace": ["First Name", "OrgDefinedId", "Username", f"{title} Points Grade <Numeric MaxPoints:{points}>"],
        "moodle": ["First name", "ID number", "Email address", f"Assignment: {title} (Real)"],
    }[system]
    return [header, *([f"Made{k}", k, f"u{k}@example.edu", cell * (k == "1")] for k in "123")]


def worksheet(status="-", changeable="Yes", language="en"):
    """Student 1's row has this status. The other two's are plain."""
    header = systems.moodle_export([], language).strip().split(",")
    header[2] = {"en": "ID number", "de": "ID-Nummer"}[language]
    rows = [[f"Participant 70{k}", f"Made{k}", k, "-", "", "30.00", "Yes", "-", "-", ""] for k in "123"]
    rows[0][3], rows[0][6] = status, changeable
    return [header, *rows]


@pytest.fixture
def class_of(tmp_path):
    def make(*exports, standings=None, title="Homework", **chosen):
        """Return the work on hw1, of 30 points. Each student has 24, unless ``standings`` says otherwise."""
        roster = Roster()
        for rows in exports:
            (tmp_path / "export.csv").write_text(systems.table(rows), encoding="utf-8")
            enrol(roster, tmp_path / "export.csv")
        course = SimpleNamespace(root=tmp_path, assignments=lambda: ["hw1", "hw2"])
        course.settings = Settings(assignments={"hw1": Assignment(**chosen)})
        return SimpleNamespace(
            name="hw1",
            course=course,
            roster=roster,
            master=SimpleNamespace(title=title, total=30),
            index=SimpleNamespace(participants=["701"]),
            standings={s: Standing(Status.GRADED, 24, s) for s in roster.students} | (standings or {}),
        )

    return make


def files_of(classwork, new_column=False):
    return import_files(classwork.roster.sheets[0].system, [classwork], False, new_column)


def target(classwork, new_column=False):
    return files_of(classwork, new_column)[0].targets[0]


def marks(classwork):
    """Return the marks in the file, and the reason for each that is kept out."""
    found = target(classwork)
    held = {student: why for why, students in found.held.items() for student in students}
    return {student: entry.mark for student, entry in found.entries.items()} | held


def said(classwork, capsys):
    system = SYSTEMS[classwork.roster.sheets[0].system]
    _write_import_files(classwork.course, system, files_of(classwork), classwork.course.root / "out.csv")
    return capsys.readouterr().out


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("title", ["HW10", "hw1 resubmission", "Pre-hw1", "Homework 1"])
def test_a_column_that_only_resembles_the_name_is_not_filled(class_of, system, title):
    with pytest.raises(CourseError, match=f"no column .* is called hw1. Set lms_title .*{title}"):
        target(class_of(gradebook(system, title=title)))
    assert target(class_of(gradebook(system, title=title), lms_title=title, lms_points=30)).column.title == title


def test_export_names_the_chosen_column_and_its_points(class_of, capsys):
    export = canvas({"Homework 1 (501)": "60", "HW10 (510)": "10"})
    with pytest.raises(CourseError, match=r"Homework 1 \(501\); HW10 \(510\)"):
        target(class_of(export))
    told = said(class_of(export, lms_title="Homework 1"), capsys)
    assert "the column “Homework 1 (501)”, out of 60 points, scaled from 30" in told


def test_case_and_spacing_do_not_count_but_the_numbers_do(class_of):
    export = canvas({"HW 1 (1)": "30", "Lab 1.1 (2)": "30", "Lab 11 (3)": "30"})
    assert target(class_of(export)).column.heading == "HW 1 (1)"
    assert target(class_of(export, lms_title="lab11")).column.heading == "Lab 11 (3)"


def test_of_two_matching_columns_the_instructor_chooses_by_heading(class_of):
    export = canvas({"hw1 (1)": "30", "HW1 (2)": "30"})
    with pytest.raises(CourseError, match="several columns match hw1"):
        target(class_of(export))
    assert target(class_of(export, lms_title="HW1 (2)")).column.heading == "HW1 (2)"


def test_a_copied_title_does_not_take_another_assignments_column(class_of):
    with pytest.raises(CourseError, match="no column"):
        target(class_of(canvas({"HW2 (2)": "30"}), title="HW2: copied"))


def test_a_new_column_is_made_on_request_and_needs_points_that_the_file_cannot_give(class_of):
    (file,) = files_of(class_of(gradebook("canvas", title="Quiz")), new_column=True)
    assert file.text.splitlines()[:2] == ["Student,ID,SIS User ID,SIS Login ID,Section,hw1", "Points Possible,,,,,30"]
    with pytest.raises(CourseError, match="Set lms_points"):
        target(class_of(gradebook("blackboard", title="Quiz")), new_column=True)


@pytest.mark.parametrize(
    ("system", "points"),
    [("canvas", "0.00"), ("canvas", ""), ("canvas", "n/a"), ("blackboard", "0"), ("brightspace", "0"), ("moodle", "")],
)
def test_a_column_without_points_needs_lms_points(class_of, system, points):
    with pytest.raises(CourseError, match=r"cannot be scaled.* lms_points under \[assignments.hw1\]"):
        target(class_of(gradebook(system, points=points)))
    assert marks(class_of(gradebook(system, points=points), lms_points=100)) == {"1": 80, "2": 80, "3": 80}


def test_lms_points_may_not_contradict_the_export(class_of):
    with pytest.raises(CourseError, match=r"30 points, but lms_points .* is 100"):
        target(class_of(gradebook("canvas"), lms_points=100))


@pytest.mark.parametrize(
    ("system", "cell"),
    [("canvas", "EX"), ("canvas", "ex"), ("blackboard", "Exempt"), ("brightspace", "Exempt"), ("moodle", "Excluded")],
)
def test_a_mark_does_not_end_an_excusal(class_of, capsys, system, cell):
    classwork = class_of(gradebook(system, cell), lms_points=30)
    assert marks(classwork) == {"1": Hold.EXCUSED, "2": 24, "3": 24}
    assert "Made1 (1), with 24. To give a mark, end the excusal" in said(classwork, capsys)
    assert len(read(classwork.course.root / "out.csv")) == 3 + (system == "canvas")
    assert listed_excusals(classwork.roster.sheets, classwork.course, "hw1", "") == {"1"}
    assert listed_excusals(classwork.roster.sheets, classwork.course, "hw2", "") == set()


def test_an_excusal_lasts_until_an_export_shows_that_it_has_ended(class_of):
    excused = gradebook("canvas", "EX")
    assert marks(class_of(excused, canvas({})))["1"] is Hold.EXCUSED
    assert marks(class_of(excused, [*excused[:2], *excused[3:]]))["1"] is Hold.EXCUSED
    assert marks(class_of(excused, gradebook("canvas")))["1"] == 24


def test_a_student_who_was_not_set_the_assignment_is_kept_out(class_of):
    assert marks(class_of(gradebook("canvas", "N/A")))["1"] is Hold.NOT_ASSIGNED


def test_a_column_of_percentages_or_with_a_scale_gets_no_points(class_of):
    percentages, scale = gradebook("blackboard"), worksheet()
    percentages[0][-1], scale[0][5] = "hw1 [Total Pts: 30 Percentage] |1", "Scale"
    for export in (percentages, scale):
        assert set(marks(class_of(export)).values()) == {Hold.NOT_POINTS}


@pytest.mark.parametrize(
    ("export", "by_default", "once_allowed"),
    [
        (gradebook("canvas"), 32, 32),
        (gradebook("blackboard"), 32, 32),
        (gradebook("brightspace"), Hold.ABOVE_MAXIMUM, 32),
        (gradebook("moodle"), Hold.ABOVE_MAXIMUM, 32),
        (worksheet(), Hold.ABOVE_WORKSHEET, Hold.ABOVE_WORKSHEET),
    ],
)
def test_extra_credit_goes_only_where_it_is_kept(class_of, export, by_default, once_allowed):
    standings = {"1": replace(FULL, mark=32), "2": FULL}
    assert marks(class_of(export, standings=standings, lms_points=30)) == {"1": by_default, "2": 30, "3": 24}
    assert marks(class_of(export, standings=standings, lms_points=30, lms_extra_credit=True))["1"] == once_allowed


@pytest.mark.parametrize(
    ("partner", "wanted"),
    [
        (Standing(Status.GRADED, 24, "1"), {"1": 24, "2": 24}),
        (Standing(Status.EXCUSED, None, "1"), {"1": 24, "2": None}),
        (Standing(Status.OVERRIDDEN, 12, "1"), {"1": Hold.UNEQUAL_GROUP, "2": Hold.UNEQUAL_GROUP}),
        (Standing(Status.ATTENTION, None, "1"), {"1": Hold.UNEQUAL_GROUP}),
    ],
)
def test_a_canvas_group_goes_in_only_with_one_mark(class_of, partner, wanted):
    assert marks(class_of(gradebook("canvas"), standings={"2": partner})) == wanted | {"3": 24}


@pytest.mark.parametrize(("system", "individually"), [("canvas", True), ("blackboard", False)])
def test_a_groups_marks_may_differ_where_members_are_graded_individually(class_of, system, individually):
    partner = {"2": Standing(Status.OVERRIDDEN, 12, "1")}
    classwork = class_of(gradebook(system), standings=partner, lms_individual_marks=individually)
    assert marks(classwork) == {"1": 24, "2": 12, "3": 24}


def test_with_a_late_penalty_export_says_that_the_systems_own_must_be_off(class_of, capsys):
    classwork = class_of(gradebook("canvas"))
    assert "Late Policy" not in said(classwork, capsys)
    classwork.course.settings.late_percent_per_day = 10
    assert "Canvas's own Late Policy must be off" in said(classwork, capsys)


@pytest.mark.parametrize("ids", [[], ["SIS Login ID"]])
def test_canvas_with_split_names_needs_no_sis_id(class_of, ids):
    header = ["LastName", "FirstName", "ID", *ids, "Section", "hw1 (501)"]
    points = ["    Points Possible", *[""] * (len(header) - 2), "60"]
    row = ["Up", "Made", "9001", *["u1"] * len(ids), "S1"]
    (file,) = files_of(class_of([header, points, [*row, ""]]))
    assert file.text.splitlines()[2:] == [",".join([*row, "48"])]


def test_a_list_made_by_hand_with_split_names_is_not_canvass(class_of):
    assert not class_of([["Last Name", "First Name", "ID", "Section"], ["Up", "Made", "1", "A"]]).roster.sheets


@pytest.mark.parametrize(
    ("status", "changeable", "language", "wanted"),
    [
        ("Draft (not submitted)", "Yes", "en", Hold.DRAFT),
        ("Draft (not submitted) - 2 days late - Graded", "Yes", "en", Hold.DRAFT),
        ("Entwurf (nicht abgegeben)", "Ja", "de", Hold.DRAFT),
        ("Submitted for grading", "No", "en", Hold.LOCKED),
        ("Zur Bewertung abgegeben", "Nein", "de", Hold.LOCKED),
        ("Submitted for grading - Submission changes not allowed", "Yes", "en", 24),
        (EXTENSION, "Yes", "en", 24),
    ],
)
def test_a_draft_or_a_locked_mark_is_kept_out_of_a_worksheet(class_of, status, changeable, language, wanted):
    assert marks(class_of(worksheet(status, changeable, language))) == {"1": wanted, "2": 24, "3": 24}


def test_a_worksheets_columns_may_be_in_any_order(class_of):
    (file,) = files_of(class_of([row[::-1] for row in worksheet(changeable="No")]))
    assert [line.split(",")[:3] for line in file.text.splitlines()] == [
        ["Full name", "Identifier", "Grade"],
        ["Made2", "Participant 702", "24"],
        ["Made3", "Participant 703", "24"],
    ]


def test_a_draft_holds_back_those_whose_mark_rests_on_it(class_of):
    export = worksheet("Draft (not submitted)")
    standings = {"1": Standing(Status.OVERRIDDEN, 20, "1"), "2": Standing(Status.GRADED, 24, "1")}
    assert marks(class_of(export, standings=standings)) == {"1": 20, "2": Hold.DRAFT, "3": 24}
    assert marks(class_of(export, standings={"1": Standing(Status.GRADED, 24, "2")}))["1"] == 24


def test_every_reason_for_keeping_a_mark_out_has_a_remedy():
    assert HOLDS.keys() == set(Hold)


@pytest.mark.parametrize(
    "status",
    [
        EXTENSION,
        "No submission - Assignment is overdue by: 3 days - Extension granted until: Friday, February 5, 2027, 11:59 PM",
        "Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Freitag, 5. Februar 2027, 23:59",
        "Remis pour évaluation - Prolongation accordée jusqu'au&nbsp;: vendredi 5 février 2027, 23:59",
        "Submetido para avaliação - Prazo prolongado até sexta, 5 de fevereiro de 2027 às 23:59",
    ],
)
def test_a_worksheets_extension_is_read_on_the_courses_clock(class_of, status):
    work = class_of(worksheet(status))
    assert listed_extensions(work.index, work.roster, DENVER) == {"1": datetime(2027, 2, 6, 6, 59, tzinfo=UTC)}
    assert unread_extensions(work.index, work.roster, DENVER) == {}


def test_a_due_date_of_ones_own_is_an_extension(class_of):
    dates = ["Due date", "5 February 2027, 11:59 PM", *["1 February 2027, 11:59 PM"] * 2]
    work = class_of([[*row[:4], date, *row[4:]] for row, date in zip(worksheet(), dates)])
    assert listed_extensions(work.index, work.roster, DENVER) == {"1": datetime(2027, 2, 6, 6, 59, tzinfo=UTC)}


@pytest.mark.parametrize("date", ["5 February", "05/02/2027 23:59", "soon"])
def test_an_extension_that_cannot_be_read_is_a_doubt(class_of, date):
    work = class_of(worksheet(f"Submitted for grading - Extension granted until: {date}"))
    assert listed_extensions(work.index, work.roster, DENVER) == {}
    (doubt,) = unread_extensions(work.index, work.roster, DENVER).values()
    assert doubt.why is UnknownTimeReason.EXTENSION and date in doubt.text


@confined
def test_a_worksheets_extension_lifts_the_penalty_even_in_a_roster_of_format_2(course):
    everyone = systems.people(7)[4:]
    header, *rows = read(save(course, "plain.csv", systems.moodle_export(everyone)))
    for row, status in zip(rows, [EXTENSION, "Extension granted until: soon", "Submitted for grading - 3 days late"]):
        row[3], row[7] = status, "Thursday, 4 February 2027, 10:00 AM"
    set_due(course)
    lecture(course, "roster", save(course, "export.csv", systems.table([header, *rows])))
    stored = json.loads((course.root / "roster.json").read_text())
    del stored["sheets"][0]["holds"]
    (course.root / "roster.json").write_text(json.dumps(stored | {"version": 2}))
    uploads = [systems.Upload(person, "a.ipynb", signed(course, names=person.email)) for person in everyone]
    lecture(course, "collect", A2, save(course, "d.zip", systems.zipped(systems.moodle_download(uploads))))
    lecture(course, "grade", A2)
    give_full_manual_marks(course)
    assert list(outcome(course).values()) == [("30", "graded"), ("", "needs attention"), ("21", "graded")]
    assert [row["Grade"] for row in exported(course, "--to", "moodle")] == ["30", "21"]


def test_a_canvas_excusal_excuses_the_student_here_too(course):
    ann, bob = systems.people(6)[4:]
    export = systems.canvas_export([ann, bob]).replace("S1,4,,", "S1,4,EX,", 1)
    lecture(course, "roster", save(course, "export.csv", export))
    lecture(course, "collect", A2, save(course, "d.zip", systems.zipped({"a_9006_1_x.ipynb": b""})))
    assert outcome(course)[ann.number] == ("", "excused")


def test_a_roster_that_did_not_keep_excusals_says_so(class_of, capsys):
    classwork = class_of(gradebook("canvas"))
    assert "excused" not in said(classwork, capsys)
    classwork.roster.sheets[0].holds = None
    assert "does not say whom Canvas has excused" in said(classwork, capsys)


@pytest.mark.parametrize(
    ("first", "other", "wanted"),
    [
        ("2/1/2027 20:00", "2/13/2027 9:00", "2027-02-01T20:00:00"),
        ("2/1/2027 20:00", "13/1/2027 9:00", "2027-01-02T20:00:00"),
        ("2/1/27 8:00 PM", "2/13/27 9:00 AM", "2027-02-01T20:00:00"),
        ("01.02.2027 20:00", "31.01.2027 09:00", "2027-02-01T20:00:00"),
    ],
)
def test_another_row_settles_the_order_of_day_and_month(class_of, tmp_path, first, other, wanted):
    (tmp_path / "times.csv").write_text(f"id,time\n1,{first}\n2,{other}\n")
    assert read_times(tmp_path / "times.csv", class_of(gradebook("canvas")).roster)["1"] == wanted


@pytest.mark.parametrize(
    "others", [["2/2/2027 9:00"], ["2027-02-13 09:00"], ["13.2.2027 9:00"], ["2/13/2027 9:00", "13/2/2027 9:00"]]
)
def test_rows_that_show_no_order_or_both_settle_nothing(others):
    assert all_as_stored(dict(enumerate(["2/1/2027 20:00", *others])))[0] == "“2/1/2027 20:00”"


@settings(derandomize=True, deadline=None, max_examples=15)
@given(
    st.lists(st.datetimes(datetime(2027, 1, 1), datetime(2027, 12, 31)), max_size=3),
    st.sampled_from(["%m/%d/%Y %H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d.%m.%Y %H:%M:%S"]),
)
def test_a_column_in_one_format_with_a_late_day_of_the_month_is_read_rightly(times, form):
    times = [time.replace(microsecond=0) for time in [*times, datetime(2027, 3, 25)]]
    stored = all_as_stored({row: time.strftime(form) for row, time in enumerate(times)})
    assert list(stored.values()) == [time.isoformat() for time in times]


@pytest.mark.parametrize("cell", ["B+", "complete", "incomplete", "85%"])
def test_one_grade_of_a_scale_keeps_a_whole_canvas_column_out(class_of, cell):
    export = gradebook("canvas")
    export[-1][-1] = cell
    assert set(marks(class_of(export)).values()) == {Hold.NOT_POINTS}
