"""Describe an assignment as the grader needs it: the hand-out's cells, the real tests, and the checks among them."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lecture_checks.notebook.cells import Cell, cells_of
from lecture_checks.notebook.check_calls import CellChecks, read_checks
from lecture_checks.notebook.syntax import parse_cell

from .. import CourseError
from ..store.gradebook import CellKey

NUMBERED_HEADING = re.compile(r"(?m)^#+\s*(\d+(?:\.\d+)+)\b")
IMPORT_FUNCTIONS = ("__import__", "import_module", "importlib.import_module")
GROUP_CELL = "group"
ASKS_FOR_NAMES = re.compile(
    r"\bnames?\b.*\b(student (number|id)|group|team|partner)|\b(group|team) members", re.IGNORECASE
)


class CheckName(NamedTuple):
    """This names a check, by its module in questions/ and the answer that it tries."""

    module: str
    name: str


@dataclass
class Template:
    """A template is one notebook of an assignment as it was handed out, together with its real tests."""

    name: str
    metadata: dict[str, Any]
    cells: list[Cell]  # as handed out
    locked: dict[str, str]  # the real sources of locked cells, hidden tests included
    checks: dict[str, CheckName]  # for each test cell that is one of our checks
    questions: dict[str, str]  # for each graded cell: the number in the heading above it, or else its id

    @classmethod
    def of(cls, name: str, handout: dict[str, Any], locked: dict[str, str]) -> "Template":
        """Return the template of a handed-out notebook. Raises CourseError if it cannot be graded."""
        language = handout["metadata"].get("kernelspec", {}).get("language", "python")
        if language.lower() != "python":
            raise CourseError(f"the master {name}.ipynb is in {language}. Only Python notebooks can be graded.")
        template = cls(name, handout["metadata"], cells_of(handout), locked, {}, {})
        heading = ""
        checks = read_checks(locked.get(cell.label, cell.source) if cell.is_code else "" for cell in template.cells)
        for cell, found in zip(template.cells, checks, strict=True):
            if not cell.is_code:
                heading = [heading, *NUMBERED_HEADING.findall(cell.source)][-1]
            if cell.is_graded:
                template.questions[cell.label] = heading or cell.label
            if cell.is_test and found.uses_package:
                template.checks[cell.label] = _check_name(found, cell, name)
        return template

    @cached_property
    def names_cell(self) -> str:
        """Return the label of the cell in which a group writes its names."""
        asking = [cell.label for cell in self.cells if cell.is_fillable and asks_for_names(cell)]
        if not asking or any(cell.label == GROUP_CELL for cell in self.cells):
            return GROUP_CELL
        return asking[0]

    @property
    def not_answers(self) -> tuple[str, str]:
        """Return the labels of the two cells that students fill in and that answer no question."""
        return self.names_cell, "help"


def asks_for_names(cell: Cell) -> bool:
    """Return whether the cell asks for a group's names. JupyterLab shows no ids, so its first line will do as well."""
    if cell.label == GROUP_CELL:
        return True
    return not cell.is_code and not cell.is_graded and bool(ASKS_FOR_NAMES.search(cell.source.partition("\n")[0][:200]))


@dataclass
class Master:
    """A master is the instructor's version of a whole assignment: its notebooks, files and solutions."""

    name: str
    templates: list[Template]
    files: dict[str, Path]  # what else the notebooks need
    own_files: list[str]  # those of them that students may change
    withheld: dict[str, Path] = field(default_factory=dict)  # files beside it that hold solutions
    solutions: dict[str, str] = field(default_factory=dict)  # for each checked answer, the cell that defines it
    allowed: list[str] = field(default_factory=list)  # ready-made tools that some question allows
    fingerprint: str = ""  # of the notebooks, their data, the questions and the seed

    @cached_property
    def modules(self) -> list[str]:
        """Return the modules of questions/ that its checks come from."""
        return sorted({check.module for template in self.templates for check in template.checks.values()})

    @cached_property
    def imports(self) -> list[str]:
        """Return the installed modules that the given code and the tests import.

        `from a import b` gives a.b too, since b may be a module.
        """
        found: set[str] = set()
        for template in self.templates:
            for cell in template.cells:
                source = template.locked.get(cell.label, cell.source)
                if cell.is_code and "import" in source:
                    found.update(imported_by(source))
        return sorted(name for name in found if not self._supplies(name.partition(".")[0]))

    def _supplies(self, module: str) -> bool:
        """Return whether this module lies beside the notebook, where it comes before an installed one of that name."""
        return f"{module}.py" in self.files or f"{module}/__init__.py" in self.files

    @cached_property
    def graded_cells(self) -> dict[CellKey, Cell]:
        return {(t.name, cell.label): cell for t in self.templates for cell in t.cells if cell.is_graded}

    @cached_property
    def cell_points(self) -> dict[CellKey, float]:
        return {key: cell.points for key, cell in self.graded_cells.items()}

    @cached_property
    def question_of(self) -> dict[CellKey, str]:
        """Return the name of the question that each graded cell belongs to."""
        found = {}
        for template in self.templates:
            prefix = f"{template.name} " if len(self.templates) > 1 else ""
            for cell, question in template.questions.items():
                found[template.name, cell] = prefix + question
        return found

    @cached_property
    def points(self) -> dict[str, float]:
        """Return the points of each question."""
        points = dict.fromkeys(self.question_of.values(), 0.0)
        for key, cell in self.graded_cells.items():
            points[self.question_of[key]] += cell.points
        return points

    def title_of(self, key: CellKey) -> str:
        """Return a graded cell's title, which is its question and its own label."""
        question, label = self.question_of[key], key[1]
        return question if question.endswith(label) else f"{question} {label}"

    @property
    def total(self) -> float:
        return sum(self.points.values())

    @property
    def title(self) -> str:
        """Return the first notebook's opening heading, or else the assignment's name."""
        opening = "".join(cell.source for cell in self.templates[0].cells[:1])
        heading = re.search(r"(?m)^# (.+)", opening)
        return heading[1] if heading else self.name


def imported_by(source: str) -> Iterator[str]:
    """Yield the modules that the code imports, and `a.b` for each `from a import b`."""
    for node in ast.walk(parse_cell(source, longest=len(source)).tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and node.level == 0:
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*")
        elif isinstance(node, ast.Call) and ast.unparse(node.func) in IMPORT_FUNCTIONS:
            match [*node.args, *(keyword.value for keyword in node.keywords if keyword.arg == "name")]:
                case [ast.Constant(str(name)), *_] if not name.startswith("."):
                    yield name


def _check_name(found: CellChecks, cell: Cell, notebook: str) -> CheckName:
    """Return the check that a test cell calls. Raises CourseError unless that call is all that the cell does."""
    where = f"test cell {cell.label} of the master {notebook}.ipynb"
    rule = f'{where} must hold only an import and lecture_checks.check("ASSIGNMENT", "NAME", points=N).'
    call = found.only_call
    if call is None:
        raise CourseError(f"{rule} Change or remove this line: {found.extra_line}" if found.extra_line else rule)
    if call.assignment is None or call.name is None or call.points is None:
        unread = " and ".join(parameter for parameter, value in call._asdict().items() if value is None)
        raise CourseError(f"{rule} Write out the {unread} in its call.")
    if call.points != cell.points:
        raise CourseError(f"{where} is worth {cell.points:g} points, but its check says points={call.points}.")
    return CheckName(call.assignment, call.name)
