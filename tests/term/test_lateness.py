"""Times from wherever a system keeps them, and slip days."""

import pytest

from lecture_course import CourseError
from lecture_course.intake.attempts.times import read_times
from lecture_course.intake.students.roster import Roster, Student
from lecture_course.marks.load import load_dropped

from ..course.helpers import A2, confined, edit, hand_in, lecture, notebook
from . import systems
from .helpers import exported, give_full_manual_marks, outcome, save, set_due, signed

PEOPLE = systems.people(7)[4:]
A, B, C = (person.number for person in PEOPLE)
A1 = "a1_quadratics"


def marked(course, assignment=A2):
    lecture(course, "grade", assignment)
    give_full_manual_marks(course)


@confined
def test_a_late_canvas_file_is_not_final_until_a_table_gives_its_time(course, capsys):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE[:2])))
    files = {"up_9005_501_a.ipynb": signed(course), "up_LATE_9006_502_a.ipynb": signed(course)}
    download = save(course, "1.zip", systems.zipped(files))
    lecture(course, "collect", A2, download)
    assert f"Marked late in the download (1): Upg, Made ({B})" in capsys.readouterr().out
    marked(course)
    assert outcome(course) == {A: ("30", "graded"), B: ("", "needs attention")}
    assert exported(course)[1][f"{A2} lateness"] == "late, by an unknown time"
    assert "Late, by an unknown time" in (course.root / "reports" / f"{A2}.html").read_text()

    times = save(course, "times.csv", "user_id,submitted_at\n9006,2027-02-03T08:00:00Z\n")
    lecture(course, "collect", A2, download, "--times", times)
    assert outcome(course) == {A: ("30", "graded"), B: ("24", "graded")}
    lecture(course, "collect", A2, save(course, "2.zip", systems.zipped(files | {"notes.txt": b""})))
    assert outcome(course)[B] == ("24", "graded")

    again = {"up_LATE_9006_503_a.ipynb": signed(course, "Bias lost in predict")}
    lecture(course, "collect", A2, save(course, "3.zip", systems.zipped(again)))
    marked(course)
    assert outcome(course)[B] == ("", "needs attention")
    edit(course.root / "lecture.toml", "late_percent_per_day = 10", "late_percent_per_day = 0")
    assert outcome(course)[B] == ("22", "graded")


@confined
@pytest.mark.parametrize(("first_time", "is_told_at_first"), [("02-01", True), ("02-01", False), ("02-02", True)])
def test_an_old_table_of_times_does_not_date_a_new_upload(course, first_time, is_told_at_first):
    def collect(name, kind, day):
        table = ["--times", save(course, "times.csv", f"id,time\n{A},2027-{day} 20:00\n")] if day else []
        lecture(course, "collect", A2, save(course, "d.zip", systems.zipped({name: signed(course, kind)})), *table)

    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE[:1])))
    first_name = "up_9005_501_a.ipynb" if first_time == "02-01" else "up_LATE_9005_501_a.ipynb"
    collect(first_name, "Bias lost in predict", first_time if is_told_at_first else "")
    collect("up_LATE_9005_502_a.ipynb", "Right with a class", first_time)
    marked(course)
    assert outcome(course) == {A: ("", "needs attention")}
    collect("up_LATE_9005_502_a.ipynb", "Right with a class", "02-03")
    assert outcome(course) == {A: ("24", "graded")}


@confined
def test_a_notebook_put_in_a_download_by_hand_is_placed_or_listed_and_has_no_time(course, capsys):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE)))
    files = {"up_9005_501_a.ipynb": signed(course), "up_9005_502_data.csv": b"1"}
    files |= {"mailed.ipynb": signed(course, names=B), "homework final.ipynb": signed(course, "Bias lost in predict")}
    download = save(course, "1.zip", systems.zipped(files))
    lecture(course, "collect", A2, download)
    assert "Not placed: homework final.ipynb" in capsys.readouterr().out
    (course.root / "decisions.toml").write_text(f'[{A2}.owners]\n"homework final.ipynb" = "{C}"')
    lecture(course, "collect", A2, download, "--times", save(course, "times.csv", f"id,time\n{C},2027-02-01 20:00\n"))
    marked(course)
    assert outcome(course) == {A: ("30", "graded"), B: ("", "needs attention"), C: ("22", "graded")}

    files["also.ipynb"] = signed(course, "Bias lost in predict", names=A)
    for decided, wanted in [
        ("", ("", "needs attention")),
        (f'owners = {{ "also.ipynb" = "{A}" }}', ("", "needs attention")),
        (f'owners = {{ "also.ipynb" = "{A}" }}\nattempts = {{ "{A}" = 1 }}', ("30", "graded")),
    ]:
        (course.root / "decisions.toml").write_text(f"[{A2}]\n{decided}")
        lecture(course, "collect", A2, save(course, "2.zip", systems.zipped(files)))
        marked(course)
        assert outcome(course)[A] == wanted


def collect_one(course, download, kind, day="", also=None, downloaded=10):
    """A's notebook, in a download with ``also``, and with a table of A's time if a day is given."""
    files = download([systems.Upload(PEOPLE[0], "a.ipynb", signed(course, kind))]) | (also or {})
    table = ["--times", save(course, "times.csv", f"id,time\n{A},2027-{day} 20:00\n")] if day else []
    content = systems.zipped(files, (2027, 2, downloaded, 9, 0, 0))
    lecture(course, "collect", A2, save(course, "d.zip", content), *table)
    marked(course)
    return outcome(course)[A]


@confined
@pytest.mark.long
def test_without_times_unchanged_work_keeps_its_own_and_an_old_download_does_not_displace_a_newer(course):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", f"id,name\n{A},{PEOPLE[0].first} {PEOPLE[0].last}\n"))
    moodle, right, wrong = systems.moodle_download, "Right with a class", "Bias lost in predict"
    assert collect_one(course, moodle, right, "02-03") == ("24", "graded")
    assert collect_one(course, moodle, right, also={"notes.txt": b""}) == ("24", "graded")
    assert collect_one(course, moodle, wrong, downloaded=11) == ("22", "graded")
    assert collect_one(course, moodle, right) == ("22", "graded")
    assert collect_one(course, moodle, right, also={"more notes.txt": b""}, downloaded=12) == ("24", "graded")


@confined
def test_a_mailed_notebook_is_a_rival_to_a_dated_one_and_takes_the_time_that_comes_with_it(course):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.blackboard_export(PEOPLE[:1])))
    assert collect_one(course, systems.blackboard_download, "Bias lost in predict") == ("22", "graded")
    mailed = collect_one(course, lambda uploads: {f"{A}.ipynb": uploads[0].content}, "Right with a class", "02-03")
    assert mailed == ("", "needs attention")
    for attempt, mark in [(1, "22"), (2, "24")]:
        (course.root / "decisions.toml").write_text(f'[{A2}]\nattempts = {{ "{A}" = {attempt} }}')
        marked(course)
        assert outcome(course)[A] == (mark, "graded")


@confined
def test_a_student_who_joins_after_their_file_was_collected_is_not_missing(course):
    uploads = [systems.Upload(person, "a.ipynb", signed(course)) for person in PEOPLE[:2]]
    download = save(course, "d.zip", systems.zipped(systems.blackboard_download(uploads)))
    lecture(course, "roster", save(course, "roster.csv", systems.blackboard_export(PEOPLE[:1])))
    lecture(course, "collect", A2, download)
    lecture(course, "roster", save(course, "roster.csv", systems.blackboard_export(PEOPLE)))
    marked(course)
    assert outcome(course) == {A: ("30", "graded"), B: ("", "needs attention"), C: ("", "needs attention")}
    lecture(course, "collect", A2, download)
    marked(course)
    assert outcome(course) == {A: ("30", "graded"), B: ("30", "graded"), C: ("", "missing")}


@confined
def test_no_later_copy_table_or_name_changes_whether_work_was_late(course, capsys):
    def collect(files, *times):
        table = ["--times", save(course, "t.csv", "\n".join(["id,time", *times]))] if times else []
        lecture(course, "collect", A2, save(course, "d.zip", systems.zipped(files)), *table)
        marked(course)
        return [mark for mark, _ in outcome(course).values()]

    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE)))
    pair, own = signed(course, names=f"{A}\n{PEOPLE[1].first} {PEOPLE[1].last} {B}"), signed(course)
    first = {"up_9005_501_a.ipynb": pair, "up_9007_502_a.ipynb": signed(course, "Bias lost in predict")}
    second = {"up_LATE_9006_503_a.ipynb": pair, "up_LATE_9007_504_a.ipynb": own}
    times = f"{B},2027-02-03 20:00", f"{C},2027-02-03 20:00"
    assert collect(first) == ["30", "30", "22"]
    assert collect(second, *times) == collect(first, *times) == collect({f"{C}/a.ipynb": own}) == ["30", "30", "24"]
    renamed = [PEOPLE[0], PEOPLE[1]._replace(first="Quite", last="Invented"), PEOPLE[2]]
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(renamed)))
    with (course.root / "lecture.toml").open("a") as settings:
        settings.write(f'[[category]]\nname = "early"\nweight = 1\nitems = ["{A1}"]')
    assert [mark for mark, _ in outcome(course).values()] == ["30", "30", "24"]
    assert f"in no category: {A2}" in capsys.readouterr().out


@confined
def test_moodles_times_belong_to_the_uploads_that_came_with_the_worksheet(course):
    def worksheet(*times):
        text = systems.moodle_export(PEOPLE, "de")
        for time in times:
            text = text.replace("Yes,-,", f'Yes,"{time}",', 1)
        lecture(course, "roster", save(course, "sheet.csv", text))

    def collect(last):
        uploads = [systems.Upload(p, "a.ipynb", signed(course, k)) for p, k in zip(PEOPLE, [right, right, last])]
        lecture(course, "collect", A2, save(course, "d.zip", systems.zipped(systems.moodle_download(uploads))))
        marked(course)

    right, on_time, late = "Right with a class", "Montag, 1. Februar 2027, 23:58", "Mittwoch, 3. Februar 2027, 09:00"
    A, B, C = (person.email for person in PEOPLE)  # this worksheet has no numbers
    set_due(course)
    worksheet(late, "gestern 25:61", on_time)
    collect(right)
    assert outcome(course) == {A: ("24", "graded"), B: ("", "needs attention"), C: ("30", "graded")}
    collect("Bias lost in predict")
    assert outcome(course)[C] == ("", "needs attention") and outcome(course)[A] == ("24", "graded")
    worksheet(late, on_time, late)
    assert outcome(course) == {A: ("24", "graded"), B: ("30", "graded"), C: ("17.6", "graded")}
    worksheet(late, late, late)  # B has handed in again, and that is not collected
    assert outcome(course)[B] == ("", "needs attention")


@confined
def test_slip_days_are_spent_in_order_of_the_due_dates(course):
    set_due(course)
    edit(course.root / "lecture.toml", "slip_days = 0", "slip_days = 3")
    edit(course.root / "lecture.toml", "[limits]", f"[assignments.{A1}]\ndue = 2027-01-20T23:59:00\n[limits]")
    for student, first, second in [(A, "01-22", "02-03"), (B, "01-20", "02-03")]:
        for assignment, day in [(A1, first), (A2, second)]:
            hand_in(course, student, notebook(course, assignment), assignment)
            (course.submitted / student / assignment / "timestamp.txt").write_text(f"2027-{day} 12:00")
    marked(course)
    shown = [[row[f"{A2} {x}"] for x in ("total", "slip days spent", "slip days left")] for row in exported(course, A2)]
    assert shown == [["27", "1", "0"], ["30", "2", "1"]]
    assert "Slip days spent here: 2. Left after this: 1 of 3" in (course.feedback / B / A2 / f"{A2}.html").read_text()


@pytest.mark.parametrize(
    "table",
    [
        "id,submitted at\n007,2027-02-13 23:05\n",
        "Times\n\nSIS User ID;Submission Date\n7;13.02.2027 23:05\n8;-\n",
        'Email\tTime\nA@example.edu\t"Feb 13, 2027 11:05 PM"\na@example.edu\t1/31/2027 at 9:00 am\n',
    ],
)
def test_a_table_of_times_as_people_save_it(tmp_path, table):
    (tmp_path / "t.csv").write_text(table)
    roster = Roster({"007": Student(keys={"email": "a@example.edu"})})
    assert read_times(tmp_path / "t.csv", roster) == {"007": "2027-02-13T23:05:00"}


@pytest.mark.parametrize(
    ("row", "cause"),
    [("007,02/03/2027 10:00", "not one date"), ("007,2027-02-03", "not one date"), ("9,2027-02-03 10:00", "roster")],
)
def test_a_row_that_is_unclear_is_refused(tmp_path, row, cause):
    (tmp_path / "t.csv").write_text(f"id,time\n{row}\n")
    with pytest.raises(CourseError, match=f"line 2.*{cause}"):
        read_times(tmp_path / "t.csv", Roster({"007": Student()}))


@confined
@pytest.mark.parametrize("download", [systems.canvas_download, systems.blackboard_download])
def test_a_mailed_notebook_beside_an_lms_download_is_not_final_until_it_has_a_time(course, download, capsys):
    set_due(course)
    lecture(course, "roster", save(course, "roster.csv", systems.canvas_export(PEOPLE[:2])))
    uploads = [systems.Upload(PEOPLE[0], "a.ipynb", signed(course))]
    lecture(course, "collect", A2, save(course, "lms.zip", systems.zipped(download(uploads))))
    mailed = save(course, "mailed.zip", systems.zipped({f"{B}.ipynb": signed(course)}))
    lecture(course, "collect", A2, mailed)
    marked(course)
    assert outcome(course) == {A: ("30", "graded"), B: ("", "needs attention")}
    lecture(course, "collect", A2, mailed, "--times", save(course, "times.csv", f"id,time\n{B},2027-02-03 20:00\n"))
    assert "Times taken from the table: 1." in capsys.readouterr().out
    assert outcome(course)[B] == ("24", "graded")


def test_a_repeated_heading_in_the_decisions_is_refused_with_its_remedy(course):
    (course.root / "decisions.toml").write_text(f"[{A2}]\nexcused = []\n[{A2}]\nextensions = {{}}\n")
    with pytest.raises(CourseError, match="line 3.*Each heading may stand only once"):
        load_dropped(course)
