"""The cases of every question, made from the references. This package stays with the instructor.

A course's ``questions/`` starts as a copy of ``shipped/``. From then on, that course's cases come from it alone.
"""

import hashlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..cases import Case, Check
from . import loading
from .building import finish, naming
from .fixed_answers import Cases, conceal_fixed
from .kit import Question

SEED_FILE = "private_seed.txt"
PUBLIC_SEED = "visible"
OTHER_SEEDS = ("second", "third", "fourth")  # a result that is the same on these too is taken to be fixed
SHIPPED = Path(__file__).with_name("shipped")


def find_course(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / SEED_FILE).is_file()), None)


def private_seed(course: Path) -> str:
    return (course / SEED_FILE).read_text(encoding="utf-8").strip()


def files_of(assignment: str, course: Path | None) -> list[Path]:
    """Return the assignment's module and the files that it imports from its package. What is missing is left out."""
    return loading.files_of(_folder(course), assignment)


def mentions(assignment: str, course: Path, name: str) -> bool:
    """Return whether its code has this name of the kit's, or this keyword. The code is not run."""
    nodes = (node for path in files_of(assignment, course) for node in loading.nodes_of(path))
    return any(getattr(node, part, None) == name for node in nodes for part in ("id", "attr", "arg", "name"))


def allowed(assignment: str, course: Path) -> list[str]:
    """Return the tools that any of its questions allows."""
    return [name for question in _questions(assignment, course).values() for name in question.allow]


def also_right(assignment: str, course: Path | None, name: str) -> list[str]:
    """Return the spoilt results that this question rightly accepts."""
    return _questions(assignment, course)[name].also_right


def _questions(assignment: str, course: Path | None) -> dict[str, Question]:
    module = loading.load(_folder(course), assignment)
    return {name: value for name, value in vars(module).items() if isinstance(value, Question)}


def graded(assignment: str, seed: str, course: Path | None = None) -> dict[str, Check]:
    """Build an assignment's checks."""
    return _build(assignment, [seed], course)[0]


def visible(assignment: str, course: Path | None = None) -> dict[str, Check]:
    """Return the same checks on a public seed, with the keys of fixed answers left out."""
    return _without_keys(graded(assignment, PUBLIC_SEED, course))


def graded_and_visible(assignment: str, seed: str, course: Path) -> tuple[dict[str, Check], dict[str, Check]]:
    """Return both sets of checks, from one run of the master."""
    public, private = _build(assignment, [PUBLIC_SEED, seed], course)
    return private, _without_keys(public)


def _build(assignment: str, seeds: list[str], course: Path | None) -> list[dict[str, Check]]:
    """Return the checks on each seed. The module is loaded for each, so that one seed's draws cannot sway another's."""
    master = course / "source" / assignment if course else None
    loaded, draws = [], []
    for seed in seeds:
        questions = _questions(assignment, course)
        loaded.append(questions)
        draws.append({name: _draw(assignment, questions, name, seed) for name in questions})
    return [_checks(assignment, questions, cases, master) for questions, cases in zip(loaded, finish(draws, master))]


def _draw(assignment: str, questions: dict[str, Question], name: str, seed: str) -> list[Case]:
    """Return a question's cases. Each draws from its own stream, so mending one leaves the others' cases alone."""
    digest = hashlib.sha256(f"{seed}/{assignment}/{name}".encode()).digest()
    with naming(name):
        return questions[name].make_cases(np.random.default_rng(int.from_bytes(digest)))


def _checks(assignment: str, questions: dict[str, Question], finished: Cases, master: Path | None) -> dict[str, Check]:
    def redraw(name: str) -> Iterator[list[Case]]:
        return (_draw(assignment, questions, name, other) for other in OTHER_SEEDS)

    checks = {}
    for name, cases in conceal_fixed(finished, redraw, master).items():
        checks[name] = Check(name, [case for case in cases if case.counts], questions[name].see, questions[name].forbid)
        checks[name].examples = [case for case in cases if not case.counts]
    return checks


def _without_keys(checks: dict[str, Check]) -> dict[str, Check]:
    for check in checks.values():
        check.form_only = any(case.form for case in check.cases)
        check.cases = [_without_key(case) for case in check.cases]
        check.examples = [case for case in check.examples if not case.form]
    return checks


def _without_key(case: Case) -> Case:
    if case.form:
        return Case(case.title, case.call, *case.form)
    return case


def _folder(course: Path | None) -> Path:
    return SHIPPED if course is None else course / "questions"
