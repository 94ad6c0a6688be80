"""The graded notebook as it is stored. The formgrader passes any HTML in it to the browser, so all of it is cleaned."""

import contextlib
import html
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import quote

from lecture_checks.notebook.cells import Cell

from ...store.settings import MB
from ...store.typed_files import VERSION
from ..submission.find import Submission
from ..submission.rebuild import Passage, Rebuilt
from . import notes
from .markup import inert, markdown_to_html, picture_address
from .maths import RENDERER
from .outputs import Output
from .tex_macros import DEFINERS, Macros

ATTACHED = "attached"  # the cell that lists the student's other files, and the folder beside the notebook with them
MOST_SHOWN, LARGEST_PICTURE, LARGEST_TEXT = 20, 4 * MB, 20_000  # of those files, in the notebook itself
ELSEWHERE = "may_be_elsewhere"  # in the metadata of a blank answer that goes to a marker
QUOTES = "quotes"  # in that of the cell above it, which quotes the student's words: the ids of the cells that hold them
MOST_QUOTED = 50_000  # characters, for one blank
FORMAT = "lecture_format"  # in the metadata of a notebook whose answers' digests are in the gradebook
RENDERED_BY = "lecture_maths"  # there too: what typeset its formulas


def sanitise(rebuilt: Rebuilt, files: dict[str, Path], submission: Submission) -> dict[str, Any]:
    """A student's Markdown is stored as clean HTML. What they typed is kept in the cell's metadata."""
    cells, count, macros = [], 0, Macros()
    if submission.attached:
        cells.append(_list_of(submission).to_json())
    for index, step in enumerate(rebuilt.steps):
        metadata = step.cell.metadata | {"by_student": step.by_student}
        if step.answered and not step.by_student:
            metadata[ELSEWHERE] = True
        if step.passages:
            cells.append(_quotation(rebuilt, index).to_json())
        cell = replace(step.cell, id=_id_of(rebuilt, index), metadata=metadata)
        if step.by_student and not cell.is_code:
            rendered = inert(markdown_to_html(cell.source, cell.attachments, files, macros))
            cell = replace(cell, source=rendered, attachments={}, metadata=metadata | {"typed": cell.source})
        elif not cell.is_code and any(definer in cell.source for definer in DEFINERS):
            markdown_to_html(cell.source, macros=macros)  # an answer may use the master's macros
        stored = cell.to_json()
        if cell.is_code:
            count += 1
            stored.update(execution_count=count, outputs=[_numbered(output, count) for output in step.outputs])
        cells.append(stored)
    return {
        "cells": cells,
        "metadata": rebuilt.template.metadata | {FORMAT: VERSION, RENDERED_BY: RENDERER},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def as_typed(cell: Cell) -> Cell:
    """A cell of a stored notebook, with the source that the student typed."""
    return replace(cell, source=cell.metadata.get("typed", cell.source))


def _id_of(rebuilt: Rebuilt, index: int) -> str:
    return rebuilt.steps[index].cell.id or f"unnamed-{index}"


def _quotation(rebuilt: Rebuilt, index: int) -> Cell:
    """Return the cell that shows a marker the passages which may answer this step's blank."""
    passages, room = rebuilt.steps[index].passages, MOST_QUOTED
    parts = [f"<p><b>{notes.ELSEWHERE}</b></p>"]
    for passage in passages:
        if passage.is_an_answer:
            parts.append(f"<p><i>{notes.OTHER_ANSWER}</i></p>")
        parts.append(_quoted(replace(passage, text=passage.text[:room])))
        room -= len(passage.text)
        if room <= 0:
            parts.append(f"<p><b>{notes.MORE_ELSEWHERE}</b></p>")
            break
    holders = [_id_of(rebuilt, passage.step) for passage in passages if passage.notebook == rebuilt.template.name]
    metadata = {"by_student": False, QUOTES: holders}
    return Cell(inert("".join(parts)), is_code=False, id=f"{QUOTES}-{index}", metadata=metadata)


def _quoted(passage: Passage) -> str:
    if passage.is_code:
        return f"<pre>{html.escape(passage.text)}</pre>"
    return f"<blockquote>{markdown_to_html(passage.text)}</blockquote>"


def _numbered(output: Output, count: int) -> Output:
    if output["output_type"] == "execute_result":
        return output | {"execution_count": count}
    return output


def _list_of(submission: Submission) -> Cell:
    items: list[str] = []
    for name, path in submission.attached.items():
        link = f'<a href="{ATTACHED}/{quote(name, errors="replace")}">{html.escape(name)}</a>'
        items.append(f"<li>{link}{_preview(path) if len(items) < MOST_SHOWN else ''}</li>")
    source = inert(f"<p><b>{notes.ATTACHED}</b></p><ul>{''.join(items)}</ul>")
    metadata = {"by_student": False, "may_hold_answers": bool(submission.loose_files)}
    return Cell(source, is_code=False, id=ATTACHED, metadata=metadata)


def _preview(path: Path) -> str:
    content = path.read_bytes() if path.stat().st_size <= LARGEST_PICTURE else b""
    picture = picture_address(content)
    if picture:
        return f'<br><img alt="The picture" src="{picture}">'
    if 0 < len(content) <= LARGEST_TEXT:
        with contextlib.suppress(UnicodeDecodeError):
            return "<pre>" + html.escape("\n".join(content.decode().splitlines())) + "</pre>"
    return ""
