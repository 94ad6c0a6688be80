"""The students' notebook, and the zip that holds all that it needs."""

import json
import zipfile
from dataclasses import asdict, replace
from pathlib import Path

import lecture_checks
from lecture_checks.cases import EXTENSIONS, pack
from lecture_checks.notebook import editions
from lecture_checks.notebook.cells import GIVEN, Cell, cells_of
from lecture_checks.notebook.digest import CellDigest

from .. import CourseError
from ..store import files
from ..store.course import Course
from . import archives
from .master_files import Refusal, Why, left_out
from .questions import Checks, visible_checks
from .source import Draft, draft_master, leaking_files, record_master

CHECKS = Path(lecture_checks.__file__).parent
RECORD = f"lecture_checks/{editions.RECORD.name}"
PRACTICE = "lecture_checks/student/practice.py"  # only a practice edition carries it

MOST_NAMED = 50
REFUSALS = {
    Why.MARKER: "holds solutions{within}. Move it away.",
    Why.PASSAGE: "holds solutions{within}: it repeats an answer or a hidden test of a master, a questions module,"
    " the private seed or the gradebook. Move it away.",
    Why.UNREADABLE: "cannot be searched for solutions: it is, or holds, a damaged or encrypted file, or an archive"
    " other than zip, tar, gz, bz2 and xz. Unpack it, save it again or move it away.",
    Why.TOO_LARGE: f"cannot be searched for solutions: it unpacks to more than {archives.MOST_MB:,} MB,"
    f" {archives.MOST_MEMBERS:,} files, {archives.MOST_PAGES:,} pages or {archives.DEEPEST} levels of archives."
    " Unpack it, split it or move it away.",
    Why.LINK: "is a link. Put a copy of what it points to in its place, or move it away.",
    Why.HIDDEN: "is hidden, so it would be left out. Take the dot off its name, or move it away.",
    Why.STRAY_NOTEBOOK: "would not be graded. A notebook must lie directly in the assignment's folder, and its name"
    " must end in .ipynb, in lower case. Move or rename it.",
    Why.IGNORED: "would be left out: its name or its folder's is reserved, or is in CourseDirectory.ignore, in"
    " nbgrader_config.py. Rename it, or move it away.",
}


def make_handout(course: Course, assignment: str) -> Path:
    """Record the master and write its hand-out, without proving anything. Return the zip's path."""
    draft = draft_handout(course, assignment)
    visible = visible_checks(course.root, draft.master)
    record_master(course, draft)
    return write_handout(course, draft, visible)


def draft_handout(course: Course, assignment: str) -> Draft:
    """Return the draft of a master, or raise CourseError unless all of its folder can be handed out."""
    draft = draft_master(course, assignment)
    refuse(course, assignment, left_out(course.source / assignment, draft.files) | leaking_files(course, draft.master))
    return draft


def write_handout(course: Course, draft: Draft, visible: Checks) -> Path:
    """Write the hand-out's folder and zip, and return the zip's path."""
    master, contents, assignment = draft.master, dict(draft.files), draft.master.name
    for template in master.templates:
        contents[f"{template.name}.ipynb"] = with_checksums(contents[f"{template.name}.ipynb"])
    checks, seconds = {}, course.settings.limits.cell_seconds
    for module, by_name in visible.items():
        limited = {name: replace(check, seconds=seconds) for name, check in by_name.items()}
        checks[f"lecture_checks/visible/{module}.json"] = pack(limited).encode()
    if checks:
        checks |= code_for(list(checks.values()))
    _fill_folder(course.release / assignment, contents)
    path = course.release / f"{assignment}.zip"
    _write_edition(path, contents | checks, [template.name for template in master.templates] if checks else [])
    return path


def code_for(packed_checks: list[bytes]) -> dict[str, bytes]:
    """Return the files of ``lecture_checks`` that these checks need, by their paths in the hand-out.

    The checks need an extension if they name it, which its calls do, and so does a rule that imports from it.
    """
    unused = [name for name in EXTENSIONS if not any(name.encode() in packed for packed in packed_checks)]
    left_behind = tuple(f"{package.replace('.', '/')}/" for package in ["lecture_checks.questions", *unused])
    left_behind += (PRACTICE,)
    modules = {path.relative_to(CHECKS.parent).as_posix(): path for path in CHECKS.rglob("*.py")}
    return {name: path.read_bytes() for name, path in modules.items() if not name.startswith(left_behind)}


def refuse(course: Course, assignment: str, refused: dict[str, Refusal]) -> None:
    """Raise an error that names each refused file with its remedy, if there are any."""
    lines = []
    for name, refusal in sorted(refused.items()):
        within = "" if refusal.member in ("", Path(name).stem) else f", in {refusal.member}"
        lines.append(f"{course.source.name}/{assignment}/{name} {REFUSALS[refusal.why].format(within=within)}")
    if len(lines) > MOST_NAMED:
        lines[MOST_NAMED:] = [f"There are {len(lines) - MOST_NAMED} more."]
    if lines:
        raise CourseError("\n".join([f"{assignment} cannot be handed out:", *lines]))


def with_checksums(content: bytes) -> bytes:
    """Add each cell's checksums, by which a later edition can tell the student's text from the given text."""
    notebook = json.loads(content)
    for cell in notebook["cells"]:
        cell["metadata"][GIVEN] = " ".join(Cell.from_json(cell).checksums)
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def _fill_folder(folder: Path, contents: dict[str, bytes]) -> None:
    for path in list(folder.rglob("*")):
        if path.is_file() and path.relative_to(folder).as_posix() not in contents:
            path.unlink()
    for name, content in contents.items():
        files.write(folder / name, content)


def _write_edition(path: Path, contents: dict[str, bytes], recorded: list[str]) -> None:
    """Write the zip, if it has changed. A new edition unzips into a new folder, so it cannot overwrite any work.

    ``recorded`` names the notebooks into which ``carry_over`` can move answers.
    """
    edition, replaced = 1, {}
    if path.exists():
        with zipfile.ZipFile(path) as old:
            replaced = {name.partition("/")[2]: old.read(name) for name in old.namelist()}
            edition = int(old.comment or 1) + 1
        if {name: content for name, content in replaced.items() if name != RECORD} == contents:
            return
    if recorded:
        handouts = [
            editions.Handout(name, json.loads(contents[f"{name}.ipynb"]), _editions_in(replaced, name))
            for name in recorded
        ]
        contents = contents | {RECORD: json.dumps([asdict(handout) for handout in handouts]).encode()}
    top = path.stem if edition == 1 else f"{path.stem}-v{edition}"
    files.write_zip(path, [(f"{top}/{name}", contents[name]) for name in sorted(contents)], comment=str(edition))


def _editions_in(replaced: dict[str, bytes], name: str) -> list[list[CellDigest]]:
    """Return the editions of one notebook that the last zip knew. A zip with no record has only the notebook."""
    for handout in editions.unpack(replaced.get(RECORD, b"[]")):
        if handout.name == name:
            return handout.editions
    if f"{name}.ipynb" not in replaced:
        return []
    return [[CellDigest.of(cell) for cell in cells_of(json.loads(replaced[f"{name}.ipynb"]))]]
