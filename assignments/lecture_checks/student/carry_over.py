"""Move a student's answers into a corrected hand-out."""

from __future__ import annotations

import filecmp
import itertools
import json
import re
import shutil
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..notebook.cells import BLANK, GIVEN, Cell, assignments_in, cells_of, checksum, read_cells
from ..notebook.check_calls import uses_checks
from ..notebook.digest import FUNCTION, CellDigest
from ..notebook.editions import Handout, MatchedCell, closest_edition, closest_handout, with_origins
from ..notebook.syntax import split_statements
from .blanks import describe_text_beside, find_unfilled
from .check import STARTED_IN
from .own_files import own_files

CALLS_CARRY_OVER = re.compile(r"[^#]*\bcarry_over\(")
WITHDRAWN = "Your answer to a question that has been withdrawn"
SET_ASIDE = "From your old notebook. It is kept as text, since running it could undo a correction:"


@dataclass
class Carried:
    """The new notebook's cells, and what there is to say of them."""

    cells: list[Cell] = field(default_factory=list)
    answers: list[str] = field(default_factory=list)  # their labels
    others: int = 0  # cells with other work of the student's
    remarks: list[str] = field(default_factory=list)


def carry_over(old_notebook: str) -> None:
    """Write a copy of this folder's hand-out, filled in from ``old_notebook``. No file is overwritten."""
    path = Path(old_notebook).expanduser()
    old = _read(path)
    handout = closest_handout(old)
    if handout is None:
        raise FileNotFoundError("This is no hand-out's folder. Run carry_over in the corrected hand-out's notebook.")
    theirs, ours = assignments_in(old), assignments_in(cells_of(handout.blank))
    if theirs and ours and not theirs & ours:
        raise ValueError(f"{old_notebook} is a notebook of {', '.join(sorted(theirs))}, and this is {handout.name}.")
    old = [_without_the_call(cell) for cell in old]
    edition = closest_edition(old, handout)
    matched = with_origins(old, edition)
    if not theirs & ours and not any(item.origin and item.origin.is_fillable and item.origin.whole for item in matched):
        raise ValueError(f"{old_notebook} has none of the questions of {handout.name}.")
    carried = merge(handout, matched)
    if not carried.answers and not carried.others:
        raise ValueError(
            f"{old_notebook} has no work of yours, so nothing was carried over. Is it the new, blank notebook?"
            " Save the one that you worked in, and give its path."
        )
    folder = path.resolve().parent
    if folder == STARTED_IN.resolve() and _is_same_edition(edition, handout.editions[-1]):
        raise ValueError(
            f"{old_notebook} already has the text of this folder's hand-out, so nothing was carried over."
            " Is this your old folder? Unzip the corrected hand-out, open the new notebook, and run carry_over there."
        )
    target = _write(handout, carried.cells)
    copied = _copy_own_files(folder, handout, carried)
    print(f"Answers carried over: {', '.join(carried.answers) or 'none'}.")
    print(f"Other cells with work of yours: {carried.others}.")
    if copied:
        print(f"Files of yours that are now in this folder: {', '.join(copied)}. Hand them in with the notebook.")
    for remark in dict.fromkeys(carried.remarks):
        print(f"! {remark}")
    if "google.colab" in sys.modules:
        print(f"Download {target.name} from the Files pane, and open it with File > Upload notebook.")
    print(f"Your work is in {target.name}. Go on in that notebook, and hand it in.")


def _is_same_edition(one: list[CellDigest], other: list[CellDigest]) -> bool:
    return [(cell.label, cell.whole) for cell in one] == [(cell.label, cell.whole) for cell in other]


def _copy_own_files(folder: Path, handout: Handout, carried: Carried) -> list[str]:
    """Copy the student's files that the notebook uses, and return their names. Remark on any that stay behind."""
    used, copied = own_files(folder, carried.cells, cells_of(handout.blank)), []
    for name in used:
        target = STARTED_IN / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, target)
            copied.append(name)
    is_handout_folder = (folder / "lecture_checks").is_dir()  # or else its other files have nothing to do with us
    others = [path.name for path in folder.iterdir() if path.is_file()] if is_handout_folder else []
    for name in sorted({*used, *others}):
        if name.startswith(".") or name.endswith(".ipynb"):
            continue
        if not (STARTED_IN / name).is_file():
            carried.remarks.append(f"{name} was left in your old folder. If it is yours and you need it, copy it here.")
        elif not filecmp.cmp(folder / name, STARTED_IN / name, shallow=False):
            carried.remarks.append(f"{name} differs in your old folder. If you had changed it, repeat that here.")
    return copied


def _read(path: Path) -> list[Cell]:
    """Return the old notebook's cells, or raise an error that says how to name it."""
    if not path.is_file():
        remedy = "Give the path of your old .ipynb file."
        if "google.colab" in sys.modules:
            remedy = "Upload your old notebook in the Files pane first."
        raise FileNotFoundError(f"There is no file {path.resolve()}. {remedy}")
    return read_cells(path)


def _without_the_call(cell: Cell) -> Cell:
    """Return the cell without its call of carry_over, which would make yet another notebook or stop Run All."""
    kept = []
    for block in split_statements(cell.source):
        if any(map(CALLS_CARRY_OVER.match, block)) and not FUNCTION.match(block[0]):
            kept += [line for line in block if line.startswith("#")]
        else:
            kept += block
    if not cell.is_code or kept == cell.source.splitlines():
        return cell
    if all(line.startswith(("import ", "from ")) and uses_checks(line) for line in kept if line.strip()):
        return replace(cell, source="")
    return replace(cell, source="\n".join(kept))


def merge(handout: Handout, matched: list[MatchedCell]) -> Carried:
    """Return the current hand-out's cells, with the student's work put in."""
    blank = cells_of(handout.blank)
    homes = [_home(item, blank) for item in matched]
    unchanged = {home for item, home in zip(matched, homes) if home is not None and _is_current(item, blank[home])}
    corrected = [cell for home, cell in enumerate(blank) if home not in unchanged and not cell.is_fillable]
    protected = {name for cell in corrected if cell.is_code for name in FUNCTION.findall(cell.source)}

    carried = Carried()
    places = [[cell] for cell in blank]  # each cell of the hand-out, and those that follow it
    place, filled, seen = carried.cells, set(), set()
    for item, home in zip(matched, homes):
        given = None if home is None else blank[home]
        is_further_copy = home in seen
        if home is not None and not is_further_copy:
            seen.add(home)
            place = places[home]
        if not item.is_changed:
            if is_further_copy and given is not None and given.is_code and not given.is_fillable:
                place.append(replace(given, id="", metadata={}))  # as when the data is loaded again after a trial
            continue
        if home is not None and given is not None and given.is_fillable and home not in filled:
            filled.add(home)
            place = places[home]
            place[:1] = _answer(item, given, carried)
            carried.answers.append(given.label)
            continue
        carried.others += 1
        if item.origin is None or (given is not None and given.is_fillable):
            place += _own(item.cell, protected, carried)
        elif item.origin.is_fillable:
            place += _own(_labelled_as_withdrawn(item), protected, carried)
            carried.remarks.append(f"The question of {item.origin.label} was withdrawn. Your answer is kept, labelled.")
        elif given is not None and not is_further_copy and _may_stay_edited(item, given, handout):
            place[0] = replace(item.cell, id=given.id, metadata=given.metadata)
        else:
            place += _additions(item, protected.union(given.names if given else ()), carried)
    carried.cells += itertools.chain.from_iterable(places)
    carried.remarks += _withdrawn_but_used(matched, carried.cells)
    carried.remarks += _outside_their_cells(blank, carried.cells)
    return carried


def _outside_their_cells(blank: list[Cell], cells: list[Cell]) -> list[str]:
    """Return remarks on the answers that were carried over, but not into the cells that ask for them."""
    unfilled = find_unfilled(blank, cells)
    remarks = [
        f"Your answer to {label} is not in its cell. Move it there, in place of the placeholder, which stops Run All."
        for label in sorted(unfilled.defined_elsewhere)
    ]
    if unfilled.text_beside:
        remarks.append(describe_text_beside(blank, unfilled.text_beside))
    return remarks


def _withdrawn_but_used(matched: list[MatchedCell], cells: list[Cell]) -> list[str]:
    """Return a remark for each withdrawn function that the student's code still calls."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    old = {name for item in matched if item.origin and item.cell.is_code for name in FUNCTION.findall(item.cell.source)}
    used = [name for name in sorted(old - set(FUNCTION.findall(code))) if re.search(rf"(?<![\w.]){name}\(", code)]
    return [f"The hand-out no longer defines {name}, which your code calls." for name in used]


def _home(item: MatchedCell, blank: list[Cell]) -> int | None:
    """Return where in the new hand-out the cell belongs. Position alone never moves an answer to a new question."""
    if item.origin is None:
        return None
    alike = [(index, cell) for index, cell in enumerate(blank) if cell.is_fillable == item.origin.is_fillable]
    for index, cell in alike:
        if cell.label == item.origin.label:
            return index
    for index, cell in alike:  # its label may have been changed
        if cell.checksums == item.origin.lines and (cell.names or not cell.is_answer):
            return index
        if cell.is_answer and set(FUNCTION.findall(cell.source)) & item.cell.names:
            return index
    return None


def _is_current(item: MatchedCell, given: Cell) -> bool:
    """Return whether the student was given this cell as it is now."""
    origin = item.origin
    return origin is not None and origin.lines == given.checksums and origin.whole in ("", checksum(given.source))


def _may_stay_edited(item: MatchedCell, given: Cell, handout: Handout) -> bool:
    """Return whether the cell's metadata shows that it was not corrected, and no edition indented it otherwise."""
    versions = {old.whole for edition in handout.editions for old in edition if old.lines == given.checksums}
    return item.cell.given_checksums == given.checksums and len(versions) == 1


def _answer(item: MatchedCell, given: Cell, carried: Carried) -> list[Cell]:
    """Return the answer, under a note if its given part was corrected."""
    answer = replace(item.cell, id=given.id, metadata=given.metadata)
    if _is_current(item, given):
        return [answer]
    carried.remarks.append(f"The given part of {given.label} has changed. Check your answer against it.")
    if not given.is_code:
        return [replace(answer, source=given.source.removesuffix(BLANK) + _students_text(item))]
    note = _as_text("The given part of the next cell has changed. Bring your answer into line with:", given.source)
    # With checksums, the grader knows the note for ours.
    return [replace(note, metadata={GIVEN: " ".join(note.checksums)}), answer]


def _labelled_as_withdrawn(item: MatchedCell) -> Cell:
    if item.cell.is_code:
        return replace(item.cell, source=f"# {WITHDRAWN}.\n{item.cell.source}")
    return replace(item.cell, source=f"**{WITHDRAWN}:**\n\n{_students_text(item)}")


def _own(cell: Cell, protected: set[str], carried: Carried) -> list[Cell]:
    """Return a cell that the student added, with its versions of corrected functions set aside as text."""
    cell = replace(cell, id="", metadata={})
    if not cell.is_code or protected.isdisjoint(FUNCTION.findall(cell.source)):
        return [cell]
    runs, aside = [], []
    for block in split_statements(cell.source):
        if protected.isdisjoint(FUNCTION.findall("\n".join(block))):
            runs += block
        else:
            aside += block
    return _code_and_text(runs, aside, carried)


def _additions(item: MatchedCell, protected: set[str], carried: Carried) -> list[Cell]:
    """Return what the student wrote in a given cell that has been corrected or withdrawn."""
    if not item.cell.is_code:
        carried.remarks.append("You had written in a text that has changed. Your lines are in a cell of their own.")
        return [replace(item.cell, source=_students_text(item), id="", metadata={})]
    runs, aside = [], []
    for block in split_statements(item.cell.source):
        theirs = [line for line in block if item.is_students(line)]
        code = [line for line in block if line.strip() and not line.lstrip().startswith("#")]
        if not theirs:
            continue
        if all(map(item.is_students, code)) and protected.isdisjoint(Cell("\n".join(block)).names):
            runs += [line for line in block if item.is_students(line) or not line.strip()]
        else:
            aside += theirs
    return _code_and_text(runs, aside, carried)


def _code_and_text(runs: list[str], aside: list[str], carried: Carried) -> list[Cell]:
    cells = []
    if any(line.strip() for line in runs):
        cells.append(Cell("\n".join(runs).strip("\n")))
    if aside:
        cells.append(_as_text(SET_ASIDE, "\n".join(aside)))
        carried.remarks.append('Some of your code could undo a correction. Search for "From your old notebook".')
    return cells


def _as_text(remark: str, code: str) -> Cell:
    return Cell(f"**{remark}**\n\n````python\n{code.rstrip()}\n````", is_code=False)


def _students_text(item: MatchedCell) -> str:
    """Return the cell's text without the given lines, also where the student typed on at the end of one."""
    lines = []
    for line in item.cell.source.splitlines():
        if not line.strip():
            lines.append("")
        elif item.is_students(line):
            starts = [word.start() for word in re.finditer(r"(?<=\s)\S", line)]
            after_ours = [at for at in starts if line[:at].strip() and not item.is_students(line[:at])]
            lines.append(line[max(after_ours, default=0) :])
    return "\n".join(lines).strip("\n")


def _write(handout: Handout, cells: list[Cell]) -> Path:
    """Write the notebook under the first free name, since the student may have worked in an earlier result."""
    numbered = [replace(cell, id=cell.id or f"own-{index}", outputs=[]) for index, cell in enumerate(cells)]
    text = json.dumps(handout.blank | {"cells": [cell.to_json() for cell in numbered]}, indent=1)
    target, number = STARTED_IN / f"{handout.name}-with-answers.ipynb", 1
    while target.exists():
        number += 1
        target = target.with_name(f"{handout.name}-with-answers-{number}.ipynb")
    target.write_text(text, encoding="utf-8")
    return target
