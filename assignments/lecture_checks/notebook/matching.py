"""Lay a student's cells over a hand-out, whatever an editor or the student has done to them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from .cells import REPEAT, Cell
from .edits import addition_to

OPENING = 40  # characters by which an edited cell is still known


@dataclass
class Slot:
    """A cell of the hand-out, the student's version of it if that counts, and their own cells that follow it."""

    given: Cell
    answer: Cell | None = None
    own: list[Cell] = field(default_factory=list)
    copies: list[Cell] = field(default_factory=list)  # of this cell, in the student's notebook
    edited: bool = False  # though it was not the student's to change
    guessed: bool = False  # found by content or position, for want of an id


@dataclass
class Overlay:
    leading: list[Cell]  # the student's cells above the hand-out's first
    slots: list[Slot]
    reordered: bool

    def own_cells(self) -> list[Cell]:
        return [*self.leading, *(cell for slot in self.slots for cell in slot.own)]

    def students_cells(self) -> list[Cell]:
        """All that the student wrote, in the hand-out's order."""
        cells = list(self.leading)
        for slot in self.slots:
            if slot.answer:
                cells.append(slot.answer)
            cells += slot.own
        return cells


def lay_over(handout: list[Cell], cells: list[Cell]) -> Overlay:
    homes = _homes_by_label(handout, cells)
    labelled = set(homes)
    _add_homes_by_text(homes, handout, cells)
    _add_homes_by_name_and_place(homes, handout, cells)
    order = list(dict.fromkeys(home for home in homes if home is not None))
    overlay = Overlay([], [Slot(cell) for cell in handout], reordered=order != sorted(order))

    own = overlay.leading  # where the student's next own cell goes
    last_code = -1  # the position of the latest code that the student wrote
    last_copy: dict[int, int] = {}  # the position of each given cell's latest copy
    for index, (cell, home) in enumerate(zip(cells, homes)):
        if home is None:
            if cell.source.strip() and (cell.is_code or not cell.is_untouched):  # or else it is withdrawn text
                own.append(replace(cell, metadata={}) if cell.is_repeat else cell)
                last_code = index if cell.is_code else last_code
            continue
        slot = overlay.slots[home]
        slot.copies.append(cell)
        slot.guessed = home not in labelled
        if len(slot.copies) == 1:
            own = slot.own
        follows_own_code, last_copy[home] = last_copy.get(home, index) < last_code, index
        if follows_own_code and _is_run_again(slot, cell):  # as when the data is loaded again after a trial
            own.append(replace(cell, id="", metadata={REPEAT: True}))
            continue
        if cell.words == slot.given.words or cell.is_untouched:
            continue
        last_code = index if cell.is_code else last_code
        if not slot.given.is_fillable:
            _keep_edit(overlay, home, cell, own)
        elif slot.answer is None:
            slot.answer, own = cell, slot.own
        elif cell.words != slot.answer.words:
            own.append(cell)
    return overlay


def _is_run_again(slot: Slot, copy: Cell) -> bool:
    """Returns whether a further copy of a cell is the same code as the first, and neither a stub nor a test."""
    first = slot.answer if slot.given.is_fillable else slot.given
    return bool(first and first.is_code and copy.is_code and not first.is_test and copy.words == first.words)


def _keep_edit(overlay: Overlay, home: int, edited: Cell, own: list[Cell]) -> None:
    slot = overlay.slots[home]
    addition = addition_to(slot.given, edited)
    if addition is None:
        return
    slot.edited = True
    if not slot.given.is_test:
        own.append(addition)
    elif home > 0:  # what was added to a test has to run before that test
        overlay.slots[home - 1].own.append(addition)
    else:
        overlay.leading.append(addition)


def _unique(handout: list[Cell], clue: Callable[[Cell], str]) -> dict[str, int]:
    """The positions of the hand-out's cells, by each clue that points at one cell alone."""
    clues = [clue(cell) for cell in handout]
    counts = Counter(clues)
    return {text: index for index, text in enumerate(clues) if text and counts[text] == 1}


def _homes_by_label(handout: list[Cell], cells: list[Cell]) -> list[int | None]:
    """For each of the student's cells, the position of the hand-out's cell that it is a version of."""
    by_label = _unique(handout, lambda cell: cell.label if cell.role or cell.is_fillable else "")
    by_id = _unique(handout, lambda cell: cell.id if cell.role else "")
    return [by_label.get(cell.label, by_id.get(cell.id)) for cell in cells]


def _add_homes_by_text(homes: list[int | None], handout: list[Cell], cells: list[Cell]) -> None:
    def opening(cell: Cell) -> str:
        return "" if cell.is_answer else cell.words[:OPENING]

    def editors_id(cell: Cell) -> str:
        return cell.id

    by_text = _unique(handout, lambda cell: cell.words)
    for index, cell in enumerate(cells):
        if homes[index] is None:
            homes[index] = by_text.get(cell.words)
    for clue in (opening, editors_id):
        by_clue, taken = _unique(handout, clue), set(homes)
        for index, cell in enumerate(cells):
            home = by_clue.get(clue(cell))
            if homes[index] is None and home not in taken:
                homes[index] = home


def _add_homes_by_name_and_place(homes: list[int | None], handout: list[Cell], cells: list[Cell]) -> None:
    """For answers, and for given cells whose text stands more than once."""

    def by_name(home: int) -> list[int]:
        return [index for index, cell in enumerate(cells) if homes[index] is None and cell.names & handout[home].names]

    def by_name_in_place(home: int) -> list[int]:
        return [index for index in _unplaced_in_gap(homes, home) if cells[index].names & handout[home].names]

    def by_text_in_place(home: int) -> list[int]:
        return [index for index in _unplaced_in_gap(homes, home) if cells[index].words == handout[home].words]

    def by_position(home: int) -> list[int]:
        nearby = _unplaced_beside(homes, home - 1, step=1) or _unplaced_beside(homes, home + 1, step=-1)
        return [index for index in nearby if cells[index].words and cells[index].is_code == handout[home].is_code]

    answers = [home for home, cell in enumerate(handout) if cell.is_fillable]
    nameless = [home for home in answers if not handout[home].names]
    given = [home for home, cell in enumerate(handout) if cell.words and not cell.is_fillable]
    # The surest clue comes first. A name alone is a weak one, since two answers may set the same variable.
    for wanted, search in [
        (answers, by_name_in_place),
        (given, by_text_in_place),
        (nameless, by_position),
        (answers, by_name),
        (answers, by_position),
    ]:
        for home in wanted:
            candidates = [] if home in homes else search(home)
            if candidates:
                homes[candidates[0]] = home


def _unplaced_in_gap(homes: list[int | None], home: int) -> list[int]:
    """The run of unplaced cells below the nearest known cell that the hand-out has above this one."""
    above = [known for known in homes if known is not None and known < home]
    return _unplaced_from(homes, homes.index(max(above)) + 1 if above else 0, step=1)


def _unplaced_beside(homes: list[int | None], neighbour: int, step: int) -> list[int]:
    """The run of unplaced cells next to the student's copy of a neighbouring cell."""
    if neighbour not in homes:
        return []
    return _unplaced_from(homes, homes.index(neighbour) + step, step)


def _unplaced_from(homes: list[int | None], index: int, step: int) -> list[int]:
    run = []
    while 0 <= index < len(homes) and homes[index] is None:
        run.append(index)
        index += step
    return run
