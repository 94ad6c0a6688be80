"""A made-up class of 30 goes from roster and download to import file, in each system's formats."""

import hashlib
from datetime import datetime

import pytest

from ..course.helpers import A2, confined
from ..long import one_then_all
from .helpers import POINTS, exported, give_full_manual_marks, lecture, save, set_due, signed
from .importers import members
from .systems import SYSTEMS, Upload, people, zipped

pytestmark = confined
NOTEBOOK = f"{A2}.ipynb"
READ = {
    "canvas": ("ID", lambda p: str(9000 + p.k), "Assignment 2 (71)"),
    "moodle": ("Identifier", lambda p: f"Participant {700 + p.k}", "Grade"),
    "blackboard": ("Username", lambda p: p.user, "A2 Bases [Total Pts: 30 Score] |664617"),
    "brightspace": ("OrgDefinedId", lambda p: f"#{p.number}", "a2_bases Points Grade <Numeric MaxPoints:30 Weight:10>"),
}


def snapshot(course):
    files = [path for path in course.root.rglob("*") if path.is_file() and ".cache" not in path.parts]
    return {
        path: hashlib.md5(path.read_bytes()).hexdigest()
        for path in files
        if path.suffix != ".db" and path.name != "out.csv"
    }


@pytest.mark.parametrize("system", one_then_all("canvas", SYSTEMS))
def test_every_student_ends_with_the_right_mark(course, system, capsys):
    write_export, write_download = SYSTEMS[system]
    timed, everyone = system in ("blackboard", "brightspace"), people(30)
    who = {p.k: p for p in everyone}
    called = lambda k: who[k].email if system == "moodle" else who[k].number  # this worksheet has no ID numbers
    kinds = {k: list(POINTS)[k % 3] for k in who}
    work = {k: signed(course, kinds[k], f"{who[k].first} {who[k].last}, {called(k)}") for k in who}
    expected = {k: POINTS[kinds[k]] + 6 for k in who}
    uploads = {k: Upload(who[k], NOTEBOOK, work[k]) for k in who}

    uploads[5] = uploads[5]._replace(name="my homework (final).ipynb")
    uploads[6] = Upload(who[6], "done.zip", zipped({f"{A2}/{NOTEBOOK}": work[6], f"{A2}/lecture_checks/x.py": "1/0"}))
    uploads[7] = Upload(who[7], NOTEBOOK, signed(course, kinds[7], f"1. {called(7)}\n2. {called(8)}\n3. {called(9)}"))
    expected[8] = expected[9] = expected[7]
    uploads[10], expected[10] = Upload(who[10], NOTEBOOK, signed(course, "Blank")), 0
    uploads[11], expected[11] = Upload(who[11], NOTEBOOK, b"{ broken"), ""
    expected[12] = ""
    for k in (13, 14):  # a day and five minutes late; 14 has an extension
        uploads[k] = uploads[k]._replace(time=datetime(2027, 2, 3, 0, 4))
    expected[13] *= 1 if system == "moodle" else 0.8  # its worksheet has no times here
    expected[15], expected[16] = "EX" if system == "canvas" else "", 12.5
    del uploads[8], uploads[9], uploads[12]
    first_try = Upload(who[17], NOTEBOOK, signed(course, "Blank"), datetime(2027, 2, 1, 11, 59))
    stray = Upload(who[18], "photo.png", b"\x89PNG")

    set_due(course)
    (course.root / "decisions.toml").write_text(
        f'[{A2}]\nexcused = ["{called(15)}"]\noverrides = {{ "{called(16)}" = 12.5 }}\n'
        f'extensions = {{ "{called(14)}" = 2027-02-03T07:30:00Z }}\n'
    )
    export = save(course, "export.csv", write_export(everyone), "utf-16" if system == "blackboard" else "utf-8-sig")
    early = save(course, "early.zip", zipped(write_download([first_try]), (2027, 2, 1, 12, 0, 0)))
    files = write_download([first_try] * timed + [*uploads.values(), stray]) | {"__MACOSX/._x": b"", "notes.txt": b""}
    download = save(course, "download.zip", zipped(files))

    times = save(course, "times.csv", f"id,time\n{called(13)},2027-02-03 00:04\n{called(14)},2027-02-03 00:04")

    def term():
        lecture(course, "roster", export)
        for path in (early, download, early):
            lecture(course, "collect", A2, path, *(["--times", times] if system == "canvas" else []))
        lecture(course, "grade", A2)
        give_full_manual_marks(course)
        lecture(course, "grade", A2)
        return [row | {"Last modified (grade)": ""} for row in exported(course, "--to", system)]

    rows = term()
    id_column, id_of, mark_column = READ[system]
    marks = {row[id_column]: row[mark_column] for row in rows if row[id_column]}
    scale = 2 if system == "canvas" else 1
    assert marks == {
        id_of(who[k]): m if isinstance(m, str) else f"{m * scale:g}" for k, m in expected.items() if m != ""
    }
    assert not [cell for row in rows for cell in row.values() if cell.startswith("=")]
    assert len(list((course.root / "collected" / A2 / called(17)).glob(f"*/{NOTEBOOK}"))) == 2
    assert not (course.autograded / called(8)).exists()
    assert sum(len(members(path)) for path in course.root.glob(f"out-{A2}-feedback*.zip")) == 29
    said = capsys.readouterr().out
    assert f"({called(11)}) needs attention" in said and "Ignored: " in said and "Not placed" not in said

    before = snapshot(course)
    assert term() == rows
    assert snapshot(course) == before
