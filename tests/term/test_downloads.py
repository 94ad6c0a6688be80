"""Teams, anonymous work, other languages and odd numbers, as the systems write them."""

from datetime import datetime

import pytest

from lecture_course.intake.attempts.index import load_index
from lecture_course.intake.lms import SYSTEMS
from lecture_course.intake.outside_marks import read_outside_marks
from lecture_course.intake.students.roster import Roster
from lecture_course.store.tables import amount, trimmed_amount

from ..course.helpers import A2
from .helpers import lecture, save, signed
from .systems import blackboard_export, brightspace_export, canvas_export, people, table, zipped

EVERYONE = people(6)
GRADEBOOK = table([
    ["Vorname", "Nachname", "ID-Nummer", "E-Mail-Adresse", "Aufgabe: a2_bases (Punkte)", "Aufgabe: a2_bases (Prozent)"],
    *([p.first, p.last, p.number, p.email, "-", "-"] for p in EVERYONE),
])  # fmt: skip


def enrolled(course, export):
    lecture(course, "roster", save(course, "export.csv", export))
    return Roster.load(course)


def collected(course, export, files):
    enrolled(course, export)
    lecture(course, "collect", A2, save(course, "download.zip", zipped(files)))
    return load_index(course, A2)


@pytest.mark.parametrize(
    ("export", "name"),
    [
        (canvas_export(EVERYONE), "team_red_9005_77_x.ipynb"),
        (canvas_export(EVERYONE), "group_2_9005_77_x.ipynb"),
        (canvas_export(EVERYONE), "_9005_77_1_2_x.ipynb"),
        (canvas_export(EVERYONE), "李_o'up (2)_9005_77_x.ipynb"),
        (GRADEBOOK, "Team-Red-Made Upf_12_assignsubmission_file_/x.ipynb"),
        (brightspace_export(EVERYONE), "31-88 - 000005 - Nick Name- Feb 1, 2027 105 PM - x.ipynb"),
        (brightspace_export(EVERYONE), "31-88 - Group 1 - Made Upf - Feb 1, 2027 105 PM/x.ipynb"),
    ],
    ids=lambda text: text[:30],
)
def test_the_name_of_a_file_places_it(course, export, name):
    assert list(collected(course, export, {name: b""}).attempts) == ["000005"]


@pytest.mark.parametrize("names", ["000005", "Made Upf"])
@pytest.mark.parametrize(
    ("export", "name"),
    [
        (canvas_export(EVERYONE), "LATE_anon_aB3x9_000001_x.ipynb"),
        (canvas_export(EVERYONE), "group_9001_9005_77_x.ipynb"),
        (GRADEBOOK, "Team Red_14_assignsubmission_file/x.ipynb"),
        (GRADEBOOK, "Default group_assignsubmission_file/x.ipynb"),
        (GRADEBOOK, "Participant_14_assignsubmission_file/x.ipynb"),
        (blackboard_export(EVERYONE), "A2_Team Red_attempt_2027-02-01-13-05-00_x.ipynb"),
    ],
    ids=lambda text: text[:30],
)
def test_the_notebook_places_a_file_whose_name_settles_nothing(course, export, name, names):
    assert list(collected(course, export, {name: signed(course, names=names)}).attempts) == ["000005"]


def test_a_notebook_that_is_unclear_or_a_strangers_displaces_nobody(course):
    files = {
        "upf_9005_1_x.ipynb": b"",
        "anon_aaaaa_2_x.ipynb": signed(course, names="000005"),
        "anon_bbbbb_3_x.ipynb": signed(course, names="Made Upg, 000001"),
        "anon_ccccc_4_x.ipynb": signed(course, names="Same Name"),
        "stranger_9099_5_x.ipynb": signed(course, names="000004"),
    }
    index = collected(course, canvas_export(EVERYONE), files)
    assert {student: len(attempts) for student, attempts in index.attempts.items()} == {"000005": 1}
    assert index.unplaced.keys() == files.keys() - {"upf_9005_1_x.ipynb"}


def test_canvas_flags_late_files_and_numbered_files_stay_apart(course):
    names = ["a_LATE_9005_1_x-1.ipynb", "a_LATE_9005_2_part-1.csv", "a_LATE_9005_3_part-2.csv", "late_9006_4_x.ipynb"]
    index = collected(course, canvas_export(EVERYONE), dict.fromkeys(names, b""))
    assert {student: attempt.late for student, (attempt,) in index.attempts.items()} == {
        "000005": True,
        "000006": False,
    }
    assert {path.name for path in (course.submitted / "000005" / A2).iterdir()} == {
        "x.ipynb",
        "part-1.csv",
        "part-2.csv",
    }


@pytest.mark.parametrize(
    ("header", "participant", "most", "time"),
    [
        (
            "ID,Vollständiger Name,ID-Nummer,E-Mail-Adresse,Status,Bewertung,Bestwertung,Änderbar,"
            "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
            "30",
            "Dienstag, 2. Februar 2027, 13:05",
        ),
        (
            "ID,フルネーム,IDナンバー,メールアドレス,ステータス,評点,最大評点,変更可,最終更新日時 (提出),最終更新日時 (評定)",
            "参加者",
            "30.00",
            "2027年 02月 2日(火曜日) 13:05",
        ),
        (
            "Identifier,Full name,ID number,Email address,Status,Grade,Maximum grade,Grade can be changed,"
            "Last modified (submission),Last modified (grade)",
            "Participant ",
            "30.00",
            "Tuesday, 2 February 2027, 1:05 PM",
        ),
    ],
    ids=["de", "ja", "en"],
)
def test_a_worksheet_gives_numbers_points_and_times_in_its_own_language(course, header, participant, most, time):
    rows = [
        [f"{participant}11", "Made Up", "001", "a@example.edu", "-", "", most, "-", time, "-"],
        [f"{participant}12", "Also Made", "002", "b@example.edu", "-", "", most, "-", "-", "-"],
    ]
    (sheet,) = enrolled(course, table([header.split(","), *rows])).sheets
    assert sheet.participants == {"11": "001", "12": "002"}
    assert (sheet.columns[0].heading, sheet.columns[0].points) == (header.split(",")[5], 30)
    assert sheet.times == {"001": "2027-02-02T13:05:00"}


def test_a_german_gradebook_gives_the_column_of_points(course):
    roster = enrolled(course, GRADEBOOK)
    assert list(roster.students) == [p.number for p in EVERYONE]
    assert [column.heading for column in roster.sheets[0].columns] == ["Aufgabe: a2_bases (Punkte)"]


@pytest.mark.parametrize(
    "when",
    ["2 févr. 2027 1305", "2 février 2027 13 h 05", "2. Februar 2027 1305", "2027-02-02 1305", "Feb 2, 2027 1_05 PM"],
)
def test_brightspace_dates_are_read_in_other_languages(when):
    (upload,) = SYSTEMS["brightspace"].uploads([f"31-88 - Made Up - {when} - x.ipynb"], set())
    assert upload.time == datetime(2027, 2, 2, 13, 5)


@pytest.mark.parametrize(
    ("system", "name", "when"),
    [
        ("brightspace", "31-88 - Made Up - {} - x.ipynb", "03.02.2027 1305"),
        ("brightspace", "31-88 - Made Up - {} - x.ipynb", "Feb 2, 2027"),
        ("blackboard", "A2_u_attempt_{}_x.ipynb", "2027-02-30-13-05-00"),
    ],
)
def test_a_time_that_cannot_be_read_is_kept_for_a_person(system, name, when):
    (upload,) = SYSTEMS[system].uploads([name.format(when)], set())
    assert (upload.time, upload.unread_time) == (None, when)


@pytest.mark.parametrize("separator", [" - ", "/"])
def test_brightspace_feedback_is_named_as_the_download_was(separator):
    start, system = f"31-88 - Made Up - Feb 2, 2027 105 PM{separator}", SYSTEMS["brightspace"]
    (upload,) = system.uploads([f"{start}x.ipynb"], set())
    assert system.feedback_name(upload.return_as, "f.html") == f"{start}f.html"


def test_numbers_as_spreadsheets_and_systems_write_them(course):
    texts = ["18,5", "1,85E+01", "1.000,50", "1,000.50", "18,500", "n/a", "1.2.3", "inf"]
    assert list(map(amount, texts)) == [18.5, 18.5, 1000.5, 1000.5, 18.5, None, None, None]
    assert list(map(trimmed_amount, ["1,000", "1.000", "12.125", "12,5"])) == [1000, 1000, 12.125, 12.5]
    (course.root / "marks.csv").write_text("id,exam / 20\n000001,1.85E+01\n")
    assert read_outside_marks(course, enrolled(course, GRADEBOOK), ["exam"])["exam"].shares == {"000001": 0.925}
