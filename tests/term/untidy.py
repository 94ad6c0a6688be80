"""A made-up class of 200 who hand in assignment 2 with ordinary untidiness. The names are drawn at random."""

import copy
import itertools
import json
import random
from datetime import datetime, timedelta
from typing import NamedTuple

from lecture_course.commands._made_up import CLASS, completed

from ..course.helpers import A2, cell, insert, own
from .systems import Person, Upload

FIRST = """Wei Min Max May Will Mark Grace Li Jun Ana José Zoë Priya Rahul Mohammed Fatima Sam Alex Kim Lee Ngozi Yuki
Hana Ivan Olga Chloé Jean-Luc Mary Tom Ben Dan An Xiaoming Siobhán Kwame Art""".split()  # noqa: SIM905
LAST = """Chen Wang Li Kim Lee Nguyen Patel Singh Smith Brown Green White Young Long He Her Do García Müller O'Neil
Núñez-Diaz Okafor Sato Petrov Bishop Newton Park Khan Ali Cohen Rossi Silva Lin Wu""".split()  # noqa: SIM905
# How one member is written: first name, last name, number, username and email address.
STYLES = [
    "{f} {l} {n}",
    "{f} {l}, {n}",
    "{l}, {f} ({n})",
    "{n} - {f} {l}",
    "**{f} {l}** #{n}",
    "- {f} {l}: {n}",
    "1. {f} {l} / {n}",
    "| {f} {l} | {n} |",
    "{f} {l} (she/her) {n}",
    "{f} {l} (He/Him), {n}",
    "{f} {l}, they/them, {n}",
    "First name: {f}\nLast name: {l}\nStudent number: {n}",
    "Name: {f} {l}<br>ID: {n}",
    "{f} {l}",
    "{n}",
    "{f} {l} <{e}>",
    "{f} {l} ({u})",
    "{lower} {n}",
    "{upper} {n}",
    "{f} Q. {l} {n}",
    '{f} "Sunny" {l}, s{n}',
    "{f}_{l}_{n}",
    "{initial}. {l} {n}",
    "{l} {f}\t{n}",
    "{f} {l} {mistyped}",
    "{misspelt} {n}",
    "{f} {l}, BSc Statistics, year 3, no. {n}",
    "{f} {l} {spaced}",
    "Student: {f} {l}; SID {n}; Section 002",
    "`{f} {l}` `{n}`",
    "My name is {f} {l} and my student number is {n}.",
    "### {f} {l} ({n})",
]
SOLO_REMARKS = ["I did this assignment alone", "No partner", "Solo", "Working by myself this time!"]
REMARKS = ["MATH 5750: Mathematics of Data Science", "May 3, 2027", "2027-02-01", "Group 12", "Instructor: Dr. Example"]
SCRATCH = ["X.shape", "# TODO: check the max error\nprint('Max error', 0.5)", "steps = 100000", "np.random.seed(12345)"]
HELP = ["none", "None", "Office hours, and Bishop chapter 3", "NumPy docs", "Will ask the TA next time"]


class Term(NamedTuple):
    everyone: list[Person]
    uploads: list[Upload]
    without_work: set[str]
    with_a_real_cause: set[str]


def written(person, style):
    name, number = f"{person.first} {person.last}", person.number
    return style.format(
        f=person.first,
        l=person.last,
        n=number,
        u=person.user,
        e=person.email,
        lower=name.lower(),
        upper=name.upper(),
        initial=person.first[0],
        mistyped=number[:3] + number[4:],
        misspelt=f"{person.first}e {person.last}",
        spaced=f"{number[:4]} {number[4:]}",
    )


def fill(notebook, name, text):
    cell(notebook, name)["source"] = "".join(cell(notebook, name)["source"]).replace("YOUR ANSWER HERE", text)


def untidy_class(course, seed, size=200):
    rng = random.Random(seed)
    names = rng.sample(list(itertools.product(FIRST, LAST)), size)
    everyone = [Person(number, *name) for number, name in zip(rng.sample(range(10**7, 10**8), size), names)]
    finished = [json.loads(completed(course, A2, changes)) for changes in CLASS.values() if changes]
    blank = json.loads(completed(course, A2, None))
    absent, waiting = everyone[: size // 25], everyone[size // 25 :]
    term, styles = Term(everyone, [], {person.number for person in absent}, set()), itertools.cycle(STYLES)
    while waiting:
        members = [waiting.pop() for _ in range(min(len(waiting), rng.choice([1, 1, 1, 2, 3])))]
        style = next(styles)
        lines = [written(person, style) for person in members]
        if rng.random() < 0.3:
            lines.append(rng.choice(REMARKS + SOLO_REMARKS * (len(members) == 1)))
        final, draft = copy.deepcopy(rng.choice(finished)), copy.deepcopy(blank)
        cell(draft, "polyBasis")["source"] = cell(final, "polyBasis")["source"]
        helper = rng.choice(everyone[size // 25 :])
        for notebook in (final, draft):
            fill(notebook, "group", "\n".join(lines))
            fill(notebook, "help", rng.choice([*HELP, f"Talked to {helper.first} {helper.last}"]))
        for source in rng.sample(SCRATCH, rng.choice([0, 0, 1, 2])):
            insert(final, rng.choice(["polyBasis", "explain_degrees", "summary"]), own(source))
        versions = [draft, final] if rng.random() < 0.25 else [final]
        if len(members) == 1 and not term.with_a_real_cause:
            versions.append(blank)
            term.with_a_real_cause.add(members[0].number)
        elif len(members) == 1 and len(term.with_a_real_cause) == 1:
            insert(final, "group", own(f"Done together with {absent[0].first} {absent[0].last}", "markdown"))
            term.with_a_real_cause.add(absent[0].number)
        for hours, notebook in enumerate(versions):
            time = datetime(2027, 2, 1, 9) + timedelta(hours=hours)
            term.uploads.append(Upload(rng.choice(members), f"{A2}.ipynb", json.dumps(notebook).encode(), time))
    return term
