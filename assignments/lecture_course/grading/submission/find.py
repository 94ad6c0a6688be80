"""Find, among the files that a student handed in, their version of each of the assignment's notebooks."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lecture_checks.notebook.cells import Cell, assignments_in
from lecture_checks.notebook.matching import Overlay, lay_over

from ... import some
from ...assignment.master import Master, Template
from ...store import files
from ...store.settings import MB, Limits
from ..facts import Cause, Failure, Kind, NeedsAttention, Repair
from . import timestamps
from .read_notebook import read_notebook

RECEIPT = "receipt.txt"  # what a system adds to an attempt
MOST_CELLS = 2000
BLOCK = 4096  # what even an empty file takes of a disk
# Browsers and learning management systems add .json or .txt to a notebook's name.
MAY_BE_NOTEBOOK = re.compile(r"\.(ipynb|json|txt)$", re.IGNORECASE)


@dataclass
class Submission:
    """This holds what one student handed in: each notebook matched to its hand-out, and the other files."""

    notebooks: dict[str, Overlay]  # by the template's name
    files: dict[str, Path] = field(default_factory=dict)  # the student's other files, as seen from the notebook
    repairs: list[Repair] = field(default_factory=list)
    attached: dict[str, Path] = field(default_factory=dict)  # those of them that are not the hand-out's

    @cached_property
    def loose_files(self) -> dict[str, Path]:
        """Return the attached files that the code does not mention. They may hold answers."""
        cells = [cell for overlay in self.notebooks.values() for cell in overlay.students_cells() if cell.is_code]
        code = re.sub(r"#.*", "", "\n".join(cell.source for cell in cells))
        imported = set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^\s*(?:from|import)\s.*", code))))
        return {
            name: path
            for name, path in self.attached.items()
            if path.name not in code and not (path.suffix == ".py" and path.stem in imported)
        }


def fingerprint(folder: Path, limits: Limits) -> str:
    """Return a digest of the files in a submission's folder. One that is too large to be graded is not read."""
    parts: list[str | Path] = []
    for name, path in files.below(folder).items():
        status = path.stat()
        if status.st_size <= limits.notebook_mb * MB:
            parts += [name, path]
        else:
            parts += [name, f"{status.st_size} {status.st_mtime_ns}"]
    return files.digest(*parts)


def find(folder: Path, master: Master, limits: Limits) -> Submission:
    """Return the submission in a folder. Raises NeedsAttention if a person must say which notebook counts."""
    handed_in = files.below(folder)
    _refuse_too_large(handed_in, limits)
    versions, failures = _sort_by_template(handed_in, master)
    submission, home = Submission({}), ""  # the notebook's folder, within the submission
    if not failures and not any(versions.values()):
        listed = ", ".join([name for name in handed_in if name != timestamps.FILE][:5])
        raise NeedsAttention(Failure(Cause.NO_NOTEBOOK, listed))

    for template in master.templates:
        expected, choices = f"{template.name}.ipynb", versions[template.name]
        chosen = _worked_on(choices)
        if chosen is None and failures:  # the work may be in the file that cannot be read
            raise NeedsAttention(*failures)
        chosen = chosen or next(iter(choices), None)
        if chosen is None:
            submission.notebooks[template.name] = lay_over(template.cells, template.cells)
            submission.repairs.append(Repair(Kind.NOT_HANDED_IN, expected))
            continue
        submission.notebooks[template.name] = choices[chosen]
        home = "".join(chosen.rpartition("/")[:2])
        if chosen != expected:
            submission.repairs.append(Repair(Kind.RENAMED, chosen))
    submission.repairs += [Repair(Kind.IGNORED, failure=failure) for failure in failures]

    read = {name for choices in versions.values() for name in choices}
    for name in sorted(handed_in.keys() - read - {timestamps.FILE, RECEIPT}, key=lambda name: name.startswith(home)):
        submission.files[name.removeprefix(home)] = handed_in[name]
    for name, path in sorted(submission.files.items()):
        if name not in master.files or name in master.own_files:
            submission.attached[name] = path
    if submission.attached:
        submission.repairs.append(Repair(Kind.ATTACHED, some(submission.attached)))
    return submission


def is_notebook(name: str, content: bytes) -> bool:
    """Return whether the file is meant as a notebook, though it may be damaged."""
    if ".ipynb" in name.lower():
        return bool(MAY_BE_NOTEBOOK.search(name))
    return bool(MAY_BE_NOTEBOOK.search(name)) and b'"cell_type"' in content


def _refuse_too_large(handed_in: dict[str, Path], limits: Limits) -> None:
    sizes = {name: path.stat().st_size for name, path in handed_in.items()}
    for name, size in sizes.items():
        if name.endswith(".ipynb") and size > limits.notebook_mb * MB:
            raise NeedsAttention(Failure(Cause.NOTEBOOK_TOO_LARGE, name, limit=limits.notebook_mb))
    if sum(BLOCK + size for size in sizes.values()) > limits.disk_mb * MB:
        raise NeedsAttention(Failure(Cause.FILES_TOO_LARGE, limit=limits.disk_mb))


def _sort_by_template(
    handed_in: dict[str, Path], master: Master
) -> tuple[dict[str, dict[str, Overlay]], list[Failure]]:
    """Return each template's versions by file name, and the reasons why other notebooks cannot be used."""
    versions: dict[str, dict[str, Overlay]] = {template.name: {} for template in master.templates}
    failures = []
    for name, path in handed_in.items():
        if name in master.files or not MAY_BE_NOTEBOOK.search(name):
            continue
        try:
            cells = read_notebook(path)
        except NeedsAttention as problem:
            if is_notebook(name, path.read_bytes()):  # or else it is data, or a note
                failures += problem.failures
            continue
        if len(cells) > MOST_CELLS:
            raise NeedsAttention(Failure(Cause.TOO_MANY_CELLS, name, limit=MOST_CELLS))
        likeness = {t.name: (_share_found(t, cells), path.stem == t.name) for t in master.templates}
        template = max(master.templates, key=lambda template: likeness[template.name])
        if likeness[template.name][0] > 0:
            versions[template.name][name] = lay_over(template.cells, cells)
        else:
            failures.append(Failure(Cause.OTHER_ASSIGNMENT, name, master.name))
    return versions, failures


def _worked_on(choices: dict[str, Overlay]) -> str | None:
    """Return the file with the student's work in it. Blanks, exact copies and drafts of another do not count."""
    by_text: dict[tuple[str, ...], str] = {}
    for name, overlay in choices.items():
        text = tuple(cell.words for cell in overlay.students_cells())
        if text and not any(_is_draft_of(overlay, other) for other in choices.values()):
            by_text.setdefault(text, name)
    if len(by_text) > 1:
        raise NeedsAttention(Failure(Cause.TWO_VERSIONS, " and ".join(sorted(by_text.values()))))
    return next(iter(by_text.values()), None)


def _is_draft_of(draft: Overlay, other: Overlay) -> bool:
    """Return whether ``other`` has each of the draft's answers and more.

    It must also have no blank that one of the draft's further cells could answer.
    """

    def answers(overlay: Overlay) -> set[tuple[str, str]]:
        return {(slot.given.label, slot.answer.words) for slot in overlay.slots if slot.answer}

    is_finished = all(slot.answer for slot in other.slots if slot.given.is_answer)
    has_its_cells = {cell.words for cell in draft.own_cells()} <= {cell.words for cell in other.own_cells()}
    has_an_answer = any(slot.answer for slot in draft.slots if slot.given.is_answer)
    return answers(draft) < answers(other) and (has_its_cells or (is_finished and has_an_answer))


def _share_found(template: Template, cells: list[Cell]) -> float:
    """Return the share of the template's answers and tasks that can be found among the cells."""
    theirs, ours = assignments_in(cells), {check.module for check in template.checks.values()}
    if theirs and ours and not theirs & ours:
        return 0
    labels, texts = {cell.label for cell in cells}, {cell.words for cell in cells}
    names = {name for cell in cells for name in cell.names}
    only_to_read = not any(cell.is_graded or cell.is_answer for cell in template.cells)
    found = []
    for cell in template.cells:
        if cell.is_graded or cell.is_answer:
            found.append(cell.label in labels or bool(cell.names & names))
        elif only_to_read or not cell.role:
            found.append(cell.words in texts)
    return sum(found) / len(found) if found else 0
