"""Render one student's graded notebooks as pieces of clean HTML. A piece that many students share is sent once."""

from dataclasses import dataclass, field, replace

from markupsafe import Markup

from lecture_checks.notebook.cells import Cell

from ...assignment.master import Template
from ...grading.answer_digests import parts_of_answers
from ...grading.display.sanitise import ATTACHED, ELSEWHERE, QUOTES
from ...marks.answer_tiles import TileKind, tiles_of
from ...marks.load import Classwork
from ...store import files
from ...store.gradebook import CellKey
from ..render import cell_output, cell_source
from .queue import stored_cells


@dataclass
class ShownCell:
    """One cell of a notebook, as the marking page shows it."""

    pieces: list[str]
    is_own: bool
    names_them: bool


@dataclass
class ShownTile:
    """One part of an answer, as a group's sheet shows it."""

    kind: TileKind
    pieces: list[str]


@dataclass
class Work:
    """One student's notebooks and attached files, as the marking page receives them."""

    cells: list[ShownCell] = field(default_factory=list)
    answers: dict[str, list[int]] = field(default_factory=dict)  # by "notebook/cell": the cells to show
    elsewhere: list[str] = field(default_factory=list)  # answers whose cells are blank, and that may lie anywhere
    attached: list[str] = field(default_factory=list)  # files' names
    tiles: dict[str, ShownTile] = field(default_factory=dict)  # by name
    pieces: dict[str, str] = field(default_factory=dict)


def load_work(classwork: Classwork, author: str, scores_shown: set[CellKey] | None = None) -> Work:
    """Render one author's graded notebooks for the marking page.

    If ``scores_shown`` is given, the outputs of all other tests are left out.
    """
    work = Work(attached=list(files.below(classwork.course.autograded / author / classwork.name / ATTACHED)))
    for template in classwork.master.templates:
        cells = stored_cells(classwork, author, template)
        position = {id(cell): len(work.cells) + at for at, cell in enumerate(cells)}
        for cell in cells:
            shows_score = scores_shown is None or (template.name, cell.label) in scores_shown
            _add(work, _as_shown(template, cell, shows_score), cell.label in template.not_answers)
        for cell, parts in parts_of_answers(template, cells):
            name = f"{template.name}/{cell.label}"
            if cell.is_graded and not cell.is_test:
                for tile in [*tiles_of(parts, with_code=True), *tiles_of(parts, with_code=False)]:
                    if tile.name not in work.tiles:
                        work.tiles[tile.name] = ShownTile(tile.kind, _add_pieces(work, tile.cell))
            if cell.metadata.get(ELSEWHERE):
                work.elsewhere.append(name)
                parts = _words_beside(cell, cells) or parts
            shown = [*parts, cell] if cell.is_test else parts
            shown = [other for other in cells if other.id == ATTACHED] + shown
            work.answers[name] = [position[id(part)] for part in shown if part.label not in template.not_answers]
    return work


def _words_beside(blank: Cell, cells: list[Cell]) -> list[Cell]:
    """Return the quotation above a blank answer, and those of its cells that have outputs or pictures to add."""
    quotation = cells[cells.index(blank) - 1]
    if QUOTES not in quotation.metadata:
        return []
    quoted = set(quotation.metadata[QUOTES])
    holders = [cell for cell in cells if cell.id in quoted and cell.metadata.get("by_student")]
    return [quotation, *(cell for cell in holders if cell.outputs or "<img" in cell.source)]


def _as_shown(template: Template, cell: Cell, shows_score: bool) -> Cell:
    if cell.is_test and not shows_score:
        return replace(cell, source="", outputs=[])
    if cell.label in template.checks:
        return replace(cell, source="", outputs=cell.outputs[:1])
    return cell


def _add(work: Work, cell: Cell, names_people: bool) -> None:
    work.cells.append(ShownCell(_add_pieces(work, cell), bool(cell.metadata.get("by_student")), names_people))


def _add_pieces(work: Work, cell: Cell) -> list[str]:
    """Render a cell's source and outputs into the work's pieces, and return their names."""
    pieces: list[Markup] = [cell_source(cell), *map(cell_output, cell.outputs)]
    names = [files.digest(piece)[:16] for piece in pieces]
    work.pieces.update(zip(names, map(str, pieces)))
    return names
