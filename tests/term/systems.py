"""Made-up students, and their exports and downloads as each system writes them. None of this uses our own parsers."""

import csv
import io
import zipfile
from datetime import datetime
from typing import NamedTuple


class Person(NamedTuple):
    k: int
    first: str
    last: str

    number = property(lambda self: f"{self.k:06}")
    user = property(lambda self: f"u_{self.k}")
    email = property(lambda self: f"u{self.k}@example.edu")


class Upload(NamedTuple):
    person: Person
    name: str
    content: bytes
    time: datetime = datetime(2027, 2, 1, 13, 5)


def people(count):
    odd = {1: ("Zoë", "Madé-Üp"), 2: ("Same", "Name"), 3: ("Same", "Name"), 4: ("=Made", "O'Up")}
    letters = lambda k: "".join(chr(97 + int(digit)) for digit in str(k))
    return [Person(k, *odd.get(k, ("Made", f"Up{letters(k)}"))) for k in range(1, count + 1)]


def table(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def zipped(files, date=(2027, 2, 10, 9, 0, 0)):
    """Every member has one date, so that the order of two downloads does not depend on when a test made them."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, date), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def canvas_export(everyone):
    return table([
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Quiz (70)", "Assignment 2 (71)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "5.00", "60.00", "(read only)"],
        *([f"{p.last}, {p.first}", 9000 + p.k, p.number, p.user, "S1", "4", "", "80"] for p in everyone),
        ["Student, Test", "9999999", "", "0a1b2c", "S1", "", "", ""],
    ])  # fmt: skip


def canvas_download(uploads):
    return {
        f"madeup{'_LATE' * (u.time.day > 1)}_{9000 + u.person.k}_{500 + n}_{u.name}": u.content
        for n, u in enumerate(uploads)
    }


def moodle_export(everyone, language="en"):
    header = {
        "en": "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments",
        "de": "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert werden,"
        "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar",
    }[language].split(",")
    word, top = {"en": ("Participant ", "30.00"), "de": ("Teilnehmer/in", "30,00")}[language]
    return table(
        [
            header,
            *(
                [f"{word}{700 + p.k}", f"{p.first} {p.last}", p.email, "-", "", top, "Yes", "-", "-", ""]
                for p in everyone
            ),
        ]
    )


def moodle_download(uploads):
    folder = lambda p: f"{p.first} {p.last}_{700 + p.k}_assignsubmission_file".replace("'", "")
    return {folder(u.person) + ["_/", "/", "_"][u.person.k % 3] + u.name: u.content for u in uploads}


def blackboard_export(everyone):
    header = [
        "Last Name",
        "First Name",
        "Username",
        "Student ID",
        "Last Access",
        "Availability",
        "A2 Bases [Total Pts: 30 Score] |664617",
    ]
    return table(
        [header, *([p.last, p.first, p.user, p.number, "", "Yes", "Needs Grading"] for p in everyone)],
        delimiter="\t",
        quoting=csv.QUOTE_ALL,
    )


def blackboard_download(uploads):
    stem = lambda u: f"A2_Bases_{u.person.user}_attempt_{u.time:%Y-%m-%d-%H-%M-%S}"
    return {f"{stem(u)}_{u.name}": u.content for u in uploads} | {f"{stem(u)}.txt": b"A receipt" for u in uploads}


def brightspace_export(everyone):
    header = [
        "OrgDefinedId",
        "Username",
        "Last Name",
        "First Name",
        "a2_bases Points Grade <Numeric MaxPoints:30 Weight:10>",
        "End-of-Line Indicator",
    ]
    return table([header, *([f"#{p.number}", f"#{p.user}", p.last, p.first, "", "#"] for p in everyone)])


def brightspace_download(uploads):
    when = lambda t: f"{t:%b} {t.day}, {t.year} {t.hour % 12 or 12}{t:%M %p}"
    return {"index.html": b"<html>"} | {
        f"{300 + u.person.k}-88 - {u.person.first} {u.person.last} - {when(u.time)}{[' - ', '/'][u.person.k % 2]}{u.name}": u.content
        for u in uploads
    }


SYSTEMS = {
    "canvas": (canvas_export, canvas_download),
    "moodle": (moodle_export, moodle_download),
    "blackboard": (blackboard_export, blackboard_download),
    "brightspace": (brightspace_export, brightspace_download),
}
