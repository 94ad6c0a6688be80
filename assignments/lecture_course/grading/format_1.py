"""Migrate a result.json of the first release, so that its marks stand until something changes."""

from typing import Any

from lecture_checks import questions
from lecture_checks.notebook.cells import Cell
from lecture_checks.questions.migration import as_first_stored

from ..assignment.master import Master, Template
from ..store import files
from ..store.course import Course
from ..store.records import Json
from .facts import Cause, Kind


def migrate_result(stored: Json, master: Master, fingerprint_then: str) -> Json:
    """``fingerprint_then`` is what that release would make of the master as it is now."""
    graded_by = master.fingerprint if stored["master"] == fingerprint_then else stored["master"]
    return {
        "stamp": {"submission": stored["work"], "master": graded_by, "conditions": stored["conditions"]},
        "failures": [{"cause": Cause.FORMAT_1, "detail": stored["attention"]}] if stored["attention"] else [],
        "repairs": [{"kind": Kind.FORMAT_1, "subject": sentence} for sentence in stored["repairs"]],
        "mistakes": stored["mistakes"],
        "sketches": stored["sketches"],
    }


def first_fingerprint(course: Course, master: Master) -> str:
    modules = [course.root / "questions" / f"{module}.py" for module in master.modules]
    inputs = [*master.files.values(), *modules]
    if modules:
        inputs.append(course.root / questions.SEED_FILE)
    contents: list[files.Content] = []
    for path in sorted(path for path in inputs if path.exists()):
        if path not in modules:
            contents.append(path)
        elif as_first_stored(path):  # or else the course had no such module then
            contents.append(as_first_stored(path))
    return files.digest(f"[{', '.join(map(_described, master.templates))}]", *contents)


def _described(template: Template) -> str:
    cells = [_as_dict(cell) for cell in template.cells]
    checks = {test: tuple(check) for test, check in template.checks.items()}
    return (
        f"Template(name={template.name!r}, metadata={template.metadata!r}, cells={cells!r}, "
        f"real={template.locked!r}, checks={checks!r}, questions={template.questions!r})"
    )


def _as_dict(cell: Cell) -> dict[str, Any]:
    optional = {"id": cell.id, "attachments": cell.attachments, "saved": cell.outputs}
    present = {name: value for name, value in optional.items() if value}
    return present | {"cell_type": cell.kind, "metadata": cell.metadata, "source": cell.source}
