"""Match a student's cells to a hand-out's, whatever an editor or the student has done to them.

This is the only matcher: the grader, `summary` and `carry_over` all use it.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from .cells import REPEAT, Cell
from .digest import PLACEHOLDERS, CellDigest
from .edits import addition_to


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
    """A student's notebook, arranged in the order of the hand-out."""

    leading: list[Cell]  # the student's cells above the hand-out's first
    slots: list[Slot]
    reordered: bool

    def own_cells(self) -> list[Cell]:
        """Return the cells that the student added."""
        return [*self.leading, *(cell for slot in self.slots for cell in slot.own)]

    def own_names(self) -> set[str]:
        """Return the names that the student's added code binds. An answer may have been moved there."""
        return {name for cell in self.own_cells() if cell.is_code and not cell.is_repeat for name in cell.names}

    def students_cells(self) -> list[Cell]:
        """Return all that the student wrote, in the hand-out's order."""
        cells = list(self.leading)
        for slot in self.slots:
            if slot.answer:
                cells.append(slot.answer)
            cells += slot.own
        return cells


def lay_over(handout: list[Cell], cells: list[Cell]) -> Overlay:
    """Return the student's cells, sorted into answers to the hand-out's cells and cells of their own."""
    digests = [CellDigest.of(cell) for cell in handout]
    homes = match(digests, cells)
    labelled = set(_match_by_label(digests, cells))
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
    """Return whether a further copy of a cell is the same code as the first, and neither a stub nor a test."""
    first = slot.answer if slot.given.is_fillable else slot.given
    return bool(first and first.is_code and copy.is_code and not first.is_test and copy.words == first.words)


def _keep_edit(overlay: Overlay, home: int, edited: Cell, own: list[Cell]) -> None:
    """Keep what the student added to a given cell, as a cell of their own."""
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


def match(handout: list[CellDigest], cells: list[Cell]) -> list[int | None]:
    """Return each cell's home: the position of the hand-out's cell that it is a version of, or None."""
    matcher = _Matcher(handout, cells)
    matcher.match_by_content()
    matcher.match_by_name_and_position()
    return matcher.homes


def _unique(clues: list[str]) -> dict[str, int]:
    """Return the position of each clue that occurs only once."""
    counts = Counter(clues)
    return {clue: index for index, clue in enumerate(clues) if clue and counts[clue] == 1}


def _match_by_label(handout: list[CellDigest], cells: list[Cell]) -> list[int | None]:
    """Return the homes that nbgrader's labels settle."""
    by_label = _unique([given.label if given.has_role or given.is_fillable else "" for given in handout])
    by_id = _unique([given.id if given.has_role else "" for given in handout])
    return [by_label.get(cell.label, by_id.get(cell.id)) for cell in cells]


class _Matcher:
    """The homes found so far. A search takes a home, and returns the positions of the cells that may belong there."""

    def __init__(self, handout: list[CellDigest], cells: list[Cell]) -> None:
        self.handout = handout
        self.cells = [CellDigest.of(cell) for cell in cells]
        self.lines_as_given = [cell.given_checksums or [] for cell in cells]
        self.homes = _match_by_label(handout, cells)

    def match_by_content(self) -> None:
        """Match by the clues that point at one cell of the hand-out alone, wherever the student's cell stands."""
        handout, cells = self.handout, self.cells
        lines = [" ".join(given.lines) for given in handout]
        self._match([given.words for given in handout], [cell.words for cell in cells], copies=True)
        self._match(lines, [" ".join(cell.lines) for cell in cells], copies=True)
        self._match([given.opening for given in handout], [cell.opening for cell in cells])
        self._match([given.id or given.label for given in handout], [cell.id for cell in cells])
        self._match(lines, [" ".join(as_given) for as_given in self.lines_as_given])

    def _match(self, ours: list[str], theirs: list[str], copies: bool = False) -> None:
        """Match cells with equal clues. Only with ``copies`` may a cell join a home that is already taken."""
        by_clue = _unique(ours)
        taken = set() if copies else set(self.homes)
        for index, clue in enumerate(theirs):
            if self.homes[index] is None and by_clue.get(clue) not in taken:
                self.homes[index] = by_clue.get(clue)

    def match_by_name_and_position(self) -> None:
        """Match the answers, and the given cells that were edited or whose text stands more than once."""
        answers = [home for home, cell in enumerate(self.handout) if cell.is_fillable]
        functions = [home for home in answers if self.handout[home].defines_function]
        nameless = [home for home in answers if not self.handout[home].names]
        given = [home for home, cell in enumerate(self.handout) if cell.lines and not cell.is_fillable]
        # The surest clue comes first. A variable's name is a weak one, since two answers may set the same variable.
        for wanted, search in [
            (answers, self._by_first_line_in_gap),
            (answers, self._by_name_in_gap),
            (given, self._by_text_in_gap),
            (functions, self._by_name),
            (given, self._by_most_lines),
            (nameless, self._by_neighbour),
            (nameless, self._by_gap),
            (answers, self._by_name),
            (answers, self._by_neighbour),
            (answers, self._by_gap),
        ]:
            for home in wanted:
                candidates = [] if home in self.homes else search(home)
                if candidates:
                    self.homes[candidates[0]] = home

    def _by_first_line_in_gap(self, home: int) -> list[int]:
        first = set(self.handout[home].lines[:1]) - PLACEHOLDERS
        return [index for index in self._gap(home) if first.intersection(self.cells[index].lines)]

    def _by_name(self, home: int) -> list[int]:
        names = set(self.handout[home].names)
        return [index for index in self._unmatched() if names.intersection(self.cells[index].names)]

    def _by_name_in_gap(self, home: int) -> list[int]:
        return sorted(set(self._gap(home)).intersection(self._by_name(home)))

    def _by_text_in_gap(self, home: int) -> list[int]:
        given, cells = self.handout[home], self.cells
        written = [at for at in self._gap(home) if cells[at].lines]
        return [at for at in written if cells[at].words == given.words or cells[at].lines == given.lines]

    def _by_most_lines(self, home: int) -> list[int]:
        """Return the cells that are mostly the given cell's lines, and hold most of them."""
        given, found = self.handout[home], []
        for index in self._gap(home):
            cell = self.cells[index]
            shared = len(set(given.lines).intersection(cell.lines))
            if cell.is_code == given.is_code and 2 * shared > max(len(set(given.lines)), len(set(cell.lines))):
                found.append(index)
        return found

    def _by_neighbour(self, home: int) -> list[int]:
        return self._could_answer(home, self._beside(home - 1, step=1) or self._beside(home + 1, step=-1))

    def _by_gap(self, home: int) -> list[int]:
        """Return the possible answers in the gap, if the cells on both sides of the answer were deleted."""
        is_anchored = any(known is not None for known in self.homes)  # or else this is some other notebook
        if not is_anchored or home - 1 in self.homes or home + 1 in self.homes:
            return []
        return self._could_answer(home, self._gap(home))

    def _could_answer(self, home: int, positions: list[int]) -> list[int]:
        """Return those of the right kind. Scratch code is no answer to a question that asks for a function."""
        given, found = self.handout[home], []
        for index in positions:
            cell = self.cells[index]
            if cell.lines and cell.is_code == given.is_code and (cell.defines_function or not given.defines_function):
                found.append(index)
        return found

    def _unmatched(self) -> list[int]:
        return [index for index, home in enumerate(self.homes) if home is None]

    def _gap(self, home: int) -> list[int]:
        """Return the run of unmatched cells below the nearest matched cell that the hand-out has above this one."""
        above = [known for known in self.homes if known is not None and known < home]
        return self._run_from(self.homes.index(max(above)) + 1 if above else 0, step=1)

    def _beside(self, neighbour: int, step: int) -> list[int]:
        """Return the run of unmatched cells next to the student's copy of a neighbouring cell."""
        if neighbour not in self.homes:
            return []
        return self._run_from(self.homes.index(neighbour) + step, step)

    def _run_from(self, index: int, step: int) -> list[int]:
        run = []
        while 0 <= index < len(self.homes) and self.homes[index] is None:
            run.append(index)
            index += step
        return run
