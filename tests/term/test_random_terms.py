"""Random terms, played through the command and against the model in term_model.py. TERM_SEEDS=100 plays more."""

import csv
import html
import io
import json
import os
import random
import re
import shutil
from datetime import timedelta

import pytest

from ..course.helpers import cell, confined, copy_of, lecture, mark_by_hand, sql
from .helpers import exported, save
from .systems import Upload, blackboard_download, blackboard_export, people, zipped
from .term_model import BY_HAND, DUE, RETURNS, Attempt, HandMark, Model, Seen, Work
from .tiny import NAME, make_tiny_course, write_master

pytestmark = confined

SEEDS = int(os.environ.get("TERM_SEEDS", "1"))
STEPS = 50
PEOPLE = {person.number: person for person in people(4)}
STUDENTS = list(PEOPLE)
A, B, C, D = STUDENTS
WHYS = ["It adds.", "It scales."]
FINAL = ("graded", "overridden")
LMS_POINTS = 30  # of the column in blackboard_export
ROUNDING = 0.006  # marks are written with two decimals


@pytest.fixture(scope="module")
def tiny_course(tmp_path_factory):
    course = make_tiny_course(tmp_path_factory.mktemp("tiny") / "course")
    lecture(course, "roster", save(course, "class.csv", blackboard_export(PEOPLE.values())))
    return course


@pytest.fixture
def term(tiny_course, tmp_path):
    return Term(copy_of(tiny_course, tmp_path))


class Term:
    """Each action is done to a real course and to the model. Those that show marks compare the two."""

    def __init__(self, course):
        self.course, self.model = course, Model()
        self.clock = DUE - timedelta(hours=30, minutes=30)
        self.uploads, self.backups = [], []
        self.question = "Double a number."
        self.recorded = {}  # by student, the answers that the gradebook's rows are about
        self.is_graded = False  # nothing has happened since `grade` that calls for another

    def hand_in(self, student, work):
        notebook = json.loads((self.course.root / "release" / NAME / f"{NAME}.ipynb").read_bytes())
        names = "\n".join([student, *work.partners])
        cell(notebook, "group")["source"] = "".join(cell(notebook, "group")["source"]).replace(
            "YOUR ANSWER HERE", names
        )
        cell(notebook, "double")["source"] = f"def double(x):\n    return {work.function}"
        cell(notebook, "shown")["source"] = "print(double(3))"
        cell(notebook, "why")["source"] = work.why
        self.clock += timedelta(hours=5)
        self.uploads.append(Upload(PEOPLE[student], f"{NAME}.ipynb", json.dumps(notebook).encode(), self.clock))
        lecture(self.course, "collect", NAME, save(self.course, "all.zip", zipped(blackboard_download(self.uploads))))
        self.model.attempts.setdefault(student, []).append(Attempt(work, self.clock))
        self.is_graded = False

    def in_formgrader(self):
        """The students whose submissions are marked, current or not.

        Not those whose graded notebook is newer than a restored gradebook: nothing stored tells a mark typed
        after the restore from one typed before the backup.
        """
        graded = [student for student in STUDENTS if self.graded_notebook(student).exists()]
        return [student for student in graded if self.recorded.get(student) == self.seen(student)]

    def graded_notebook(self, student):
        return self.course.autograded / student / NAME / f"{NAME}.ipynb"

    def seen(self, student):
        """By cell, what the formgrader shows: the graded notebook, with the points that are written in it."""
        notebook, seen = json.loads(self.graded_notebook(student).read_bytes()), {}
        for name in BY_HAND:
            shown = cell(notebook, name)
            text = re.sub("<.*?>", "", "".join(shown["source"]))
            prints = "".join("".join(output["text"]) for output in shown.get("outputs", []))
            seen[name] = Seen(name, shown["metadata"]["nbgrader"]["points"], text, prints.strip())
        return seen

    def mark(self, student, name, score, comment=None):
        before = self.marked_cells()
        mark_by_hand(self.course, student, name, score, comment)
        sql(self.course, "update grade set needs_manual_grade = 1 where coalesce(manual_score, auto_score) is null")
        if self.marked_cells() != before:  # to leave a box as it stands is not to give a mark
            self.model.hand_marks.append(HandMark(student, self.seen(student)[name], score, comment))

    def marked_cells(self):
        scores = sql(self.course, "select manual_score, needs_manual_grade from grade")
        return scores, sql(self.course, "select manual_comment from comment")

    def decide(self, **decisions):
        model = self.model
        vars(model).update(decisions)

        def table(entries):
            return "{" + ", ".join(f'"{student}" = {value}' for student, value in entries.items()) + "}"

        lines = [
            f"[{NAME}]",
            f"excused = {sorted(model.excused)}",
            f"overrides = {table(model.overrides)}",
            f"extensions = {table(model.extensions)}",
            f"attempts = {table(model.chosen)}",
            f"groups = {[model.decided_group] if model.decided_group else []}",
        ]
        (self.course.root / "decisions.toml").write_text("\n".join(lines))
        if decisions.keys() & {"chosen", "decided_group"}:
            self.is_graded = False

    def edit_master(self, question=None, **points):
        self.question = question or self.question
        self.model.points |= points
        write_master(self.course, self.model.points, self.question)
        self.is_graded = False

    def delete(self, pattern):
        for path in list(self.course.root.glob(pattern)):
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()
        if pattern == "gradebook.db":
            self.model.hand_marks, self.recorded = [], {}
        if pattern != ".cache":
            self.is_graded = False

    def corrupt_cache(self, content):
        for path in self.course.root.glob(".cache/**/*"):
            if path.is_file():
                path.write_bytes(content)

    def back_up(self):
        if self.course.gradebook.path.exists():
            content = self.course.gradebook.path.read_bytes()
            self.backups.append((content, list(self.model.hand_marks), dict(self.recorded)))

    def restore(self, backup):
        content, hand_marks, recorded = self.backups[backup]
        self.course.gradebook.path.write_bytes(content)
        self.model.hand_marks, self.recorded = list(hand_marks), dict(recorded)
        self.is_graded = False

    def grade(self):
        before = self.times_of_writing()
        lecture(self.course, "grade", NAME)
        for student, _ in self.times_of_writing() - before:
            self.recorded[student] = self.seen(student)
        self.is_graded = True
        self.check(self.report())

    def times_of_writing(self):
        paths = {student: self.graded_notebook(student) for student in STUDENTS}
        return {(student, path.stat().st_mtime_ns) for student, path in paths.items() if path.exists()}

    def export(self):
        rows = exported(self.course, NAME)
        shown = {row["id"]: (row[f"{NAME} total"], row[f"{NAME} status"]) for row in rows}
        assert shown == self.report()
        self.check(shown)

    def export_to_blackboard(self):
        lecture(self.course, "export", NAME, "--to", "blackboard", "-o", "import.csv")
        rows = csv.DictReader(io.StringIO((self.course.root / "import.csv").read_text(encoding="utf-8-sig")))
        [column] = [heading for heading in rows.fieldnames if heading.startswith("A2 Bases")]
        entries = {row["Username"]: row[column] for row in rows}
        report = self.report()
        self.check(report)
        for student, (_, status) in report.items():
            entry = entries.get(PEOPLE[student].user, "")
            if status in FINAL:
                scaled = self.model.expected(student).mark * LMS_POINTS / sum(self.model.points.values())
                assert float(entry) == pytest.approx(scaled, abs=ROUNDING), student
            else:
                assert entry == "", student

    def report(self):
        page = (self.course.root / "reports" / f"{NAME}.html").read_text().partition("<h2>Every student</h2>")[2]
        rows = re.findall(r"<tr>\s*<td[^>]*>(.*?)</td>\s*<td>(.*?)</td><td>(.*?)</td>", page)
        return {re.search(r"\d{6}", who)[0]: (mark, status) for who, mark, status in rows}

    def check(self, shown):
        assert sorted(shown) == STUDENTS
        for student, (mark, status) in shown.items():
            expected = self.model.expected(student)
            is_queried = status == "needs attention" and self.model.has_odd_extension(student)
            if status in FINAL or (self.is_graded and not is_queried):
                assert status == expected.status, student
            if status in FINAL:
                assert float(mark) == pytest.approx(expected.mark, abs=ROUNDING), student
            self.check_feedback(student, mark, status)

    def check_feedback(self, student, mark, status):
        path = self.course.feedback / student / NAME / f"{NAME}.html"
        if status in ("missing", "ungraded"):
            assert not path.exists(), student
        if status not in ("graded", "marking unfinished") and not path.exists():
            return
        page = html.unescape(path.read_text())
        headline = re.search(r'<p class="headline first">(.*?)</p>', page)[1]
        out_of = f"{mark} of {sum(self.model.points.values())}"
        if status in FINAL:
            assert headline == out_of, student
        elif status == "marking unfinished":
            assert headline == f"{out_of} so far", student
        else:
            assert not re.search(r"\d", headline), student
        if status in ("graded", "marking unfinished") and self.is_graded:
            marks = self.model.latest_hand_marks(self.model.group(student))
            unlabelled = re.findall(r'<div class="comment"><p>([^<]+)</p>', page.partition("<h2>Where marks")[2])
            assert unlabelled == [mark.comment for mark in marks if mark and mark.comment], student
            for name, given in zip(BY_HAND, marks, strict=True):
                state, score = re.search(rf'id="{NAME}-{name}" class="marked (\w+)">\s*<p.*?>(\S+)', page).groups()
                if given is None or given.score is None:
                    assert state == "pending", (student, name)
                else:
                    assert state != "pending" and float(score) == given.score, (student, name)


def hand_in_at_random(term, rng):
    """A change to the student's own work or to a partner's. There are few versions, so earlier ones come back."""
    involved = [s for author, attempts in term.model.attempts.items() for s in (author, *attempts[-1].work.partners)]
    student = rng.choice(STUDENTS + involved)
    others = [other for other in STUDENTS if other != student]
    work = Work()
    for author, attempts in term.model.attempts.items():
        members = {author, *attempts[-1].work.partners}
        if student in members:
            work = attempts[-1].work._replace(partners=tuple(sorted(members - {student})))
    change = rng.choice(
        [
            {},
            {"function": rng.choice(list(RETURNS))},
            {"function": rng.choice(list(RETURNS))},
            {"why": rng.choice(WHYS)},
            {"partners": tuple(rng.sample(others, rng.choice([0, 1, 1])))},
        ]
    )
    yield "hand_in", (student, work._replace(**change)), {}
    if rng.random() < 0.6:
        yield "grade", (), {}


def mark_at_random(term, rng):
    students = term.in_formgrader()
    for student in rng.sample(students, len(students)):
        for name in BY_HAND:
            if rng.random() < 0.6:
                comment = rng.choice([None, f"Remark {len(term.model.hand_marks)}"])
                yield "mark", (student, name, rng.choice([0, 0.5, 1, 1.5, 2, 2.5, 3, None]), comment), {}


def decide_at_random(term, rng):
    """Each decision replaces the last of its kind, and may take it back."""
    some = rng.sample(STUDENTS, rng.choice([0, 1, 1]))
    attempts = term.model.attempts
    decisions = [
        {"excused": set(some)},
        {"overrides": dict.fromkeys(some, rng.choice([0, 7.5]))},
        {"extensions": dict.fromkeys(some, DUE + timedelta(days=rng.choice([-1, 1, 3])))},
        {"chosen": {student: rng.randint(1, len(attempts[student])) for student in some if student in attempts}},
        {"decided_group": rng.sample(STUDENTS, rng.choice([0, 2, 2, 3]))},
    ]
    yield "decide", (), rng.choice(decisions)


def edit_at_random(term, rng):
    points = {rng.choice(list(term.model.points)): rng.choice([3, 4])}
    yield "edit_master", (), rng.choice([points, {"question": f"Double {rng.randrange(100)}, or any number."}])


def damage_at_random(term, rng):
    student = rng.choice(STUDENTS)
    patterns = [".cache", f"autograded/{student}/*/result.json", f"autograded/{student}", "autograded", "gradebook.db"]
    if rng.random() < 0.25:
        yield "corrupt_cache", (rng.choice([b"", b"{}", b"[1, 2", b"\xff\x00"]),), {}
    else:
        yield "delete", (rng.choice(patterns),), {}


def back_up_or_restore(term, rng):
    if term.backups and rng.random() < 0.6:
        yield "restore", (rng.randrange(len(term.backups)),), {}
    else:
        yield "back_up", (), {}


def grade(term, rng):
    yield "grade", (), {}


def export(term, rng):
    yield rng.choice(["export", "export_to_blackboard"]), (), {}


WEIGHTS = {
    hand_in_at_random: 5,
    mark_at_random: 4,
    decide_at_random: 2,
    edit_at_random: 1,
    damage_at_random: 1.5,
    back_up_or_restore: 2,
    grade: 2,
    export: 3,
}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_random_term_loses_no_hand_mark_and_gives_no_wrong_one(term, seed):
    rng = random.Random(seed)
    term.hand_in(A, Work(partners=(B,)))
    opening = [grade, mark_at_random]
    for step in [*opening, *rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=STEPS), grade, export]:
        for action, arguments, options in step(term, rng):
            print(f"term.{action}(*{arguments}, **{options})")  # a failure's output can be pasted into a plain test
            getattr(term, action)(*arguments, **options)


def marked_alone(term, *students):
    """Each hands in the same answers alone, and all but the written one is marked."""
    for student in students:
        term.hand_in(student, Work())
    term.grade()
    for student in students:
        term.mark(student, "shown", 3)


@pytest.mark.parametrize("first, second", [(A, B), (B, A)])
def test_of_two_marks_given_in_one_sitting_the_later_is_the_groups(term, first, second):
    marked_alone(term, A, B)
    term.mark(first, "why", 1)
    term.mark(second, "why", 2)
    term.decide(decided_group=[A, B])
    term.grade()
    assert term.report()[A] == ("9", "graded")


def test_a_mark_that_follows_its_answer_is_no_newer_for_that(term):
    marked_alone(term, A, B, C)
    term.mark(A, "why", 1)
    term.export()
    term.mark(C, "why", 2)
    term.decide(decided_group=[B, A])
    term.grade()
    term.decide(decided_group=[B, A, C])
    term.grade()
    assert term.report()[B] == ("9", "graded")


def test_a_former_partners_mark_leaves_with_them(term):
    marked_alone(term, A, B)
    term.mark(B, "why", 1)
    term.export()
    term.mark(A, "why", 2)
    term.decide(decided_group=[B, A])
    term.grade()
    term.decide(decided_group=[])
    term.grade()
    assert [term.report()[student] for student in (A, B)] == [("9", "graded"), ("8", "graded")]
