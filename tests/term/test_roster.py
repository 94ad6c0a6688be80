import csv
import io

import pytest

from lecture_course.intake.students.roster import Roster

from .helpers import lecture, save
from .systems import SYSTEMS, moodle_export, people, table

EVERYONE = people(5)
EXPORTS = {name: write(EVERYONE) for name, (write, _) in SYSTEMS.items()} | {
    "plain": table(
        [["Student number", "Name", "Email"], *([p.number, f"{p.last}, {p.first}", p.email] for p in EVERYONE)]
    ),
    "moodle gradebook": table(
        [
            ["First name", "Surname", "ID number", "Email address"],
            *([p.first, p.last, p.number, p.email] for p in EVERYONE),
        ]
    ),
    "moodle in German": moodle_export(EVERYONE, "de"),
}
VARIANTS = {
    "semicolons, Windows": lambda rows: table(rows, delimiter=";").encode("cp1252"),
    "tabs, UTF-16": lambda rows: table(rows, delimiter="\t").encode("utf-16"),
    "a byte-order mark, all quoted": lambda rows: table(rows, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "old Mac line ends": lambda rows: table(rows, lineterminator="\r").encode(),
    "capitals": lambda rows: table([[cell.upper() for cell in rows[0]], *rows[1:]]).encode(),
    "a title": lambda rows: table([["Student list, spring"], [], *rows]).encode(),
    "a separator line": lambda rows: b"sep=;\n" + table(rows, delimiter=";").encode(),
    "empty rows": lambda rows: table([r for row in rows for r in (row, [""] * len(row), [])]).encode(),
    "a total": lambda rows: table([*rows, ["Total"]]).encode(),
    "spaces": lambda rows: table([[f" {cell} " for cell in row] for row in rows]).encode(),
}


def imported(course, content):
    (course.root / "roster.json").unlink(missing_ok=True)
    lecture(course, "roster", save(course, "class.csv", content))
    return Roster.load(course).students


@pytest.mark.parametrize("name", EXPORTS)
def test_a_file_as_people_save_it_gives_the_clean_result(course, name):
    clean = imported(course, EXPORTS[name])
    assert list(clean) == [p.email if name in ("moodle", "moodle in German") else p.number for p in EVERYONE]
    assert "Madé-Üp" in next(iter(clean.values())).name
    rows = list(csv.reader(io.StringIO(EXPORTS[name]), delimiter="\t" if name == "blackboard" else ","))
    for variant, write in VARIANTS.items():
        assert imported(course, write(rows)) == clean, variant


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,name\n", "no students"),
        ("name,town\nA,B\n", "no header row with a column of ids"),
        ("id,name\n1,A\n1,B\n", "lines 2 and 3 give two people the id 1"),
        ("id,name\n1,A\n,B\n", "line 3: B has no id"),
        ("id,name\n1,Up, Made\n", "line 2: more cells"),
        ('id,name\n1,"A\n2,B\n', "line 3: a quotation mark"),
        ("id,name\n1.23E+08,A\n", "line 2: a spreadsheet has turned an id"),
        ("id,name\n../x,A\n", "cannot be the name of a folder"),
        (b"PK\x03\x04\x00", "Save it as CSV"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause_and_changes_nothing(course, content, message):
    with pytest.raises(SystemExit, match=message):
        imported(course, content)
    assert not (course.root / "roster.json").exists()


def test_importing_again_adds_and_updates_and_keeps_ids(course, capsys):
    imported(course, "id,name\n00123,Made Up\n00124,Left Early\n")
    lecture(course, "roster", save(course, "again.csv", "id,name,email\n123,Made Up,a@example.edu\n00125,Came Late,\n"))
    students = Roster.load(course).students
    assert list(students) == ["00123", "00124", "00125"]
    assert students["00123"].keys == {"number": "00123", "email": "a@example.edu"}
    assert "Kept, though not in this file: Left Early (00124)" in capsys.readouterr().out
