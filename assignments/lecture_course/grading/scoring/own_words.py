"""Account for a student's own words, before a blank hand-marked cell is given 0.

A check judges what code computes, and a marker reads an answer as the answer to its own question. Anything else that
the student wrote, wherever it stands, may be the answer that a blank cell lacks. So a blank gets an automatic 0 only
if there is nothing else. Otherwise it goes to a marker, with those passages beside it.
"""

from collections.abc import Iterator

from lecture_checks.notebook.cells import Cell
from lecture_checks.notebook.check_calls import uses_checks
from lecture_checks.notebook.edits import added_lines

from ..display.outputs import clean_outputs, printed
from ..submission.rebuild import Passage, Rebuilt, Step
from . import prose


def account_for_words(notebooks: list[Rebuilt], has_other_files: bool) -> None:
    """Give each blank answer the passages that may answer it. The notebooks have been run.

    Any answer may also be in another file that was handed in.
    """
    if not any(_blanks(notebook) for notebook in notebooks):
        return
    passages = [passage for notebook in notebooks for passage in _passages(notebook)]
    for notebook in notebooks:
        for index, step in _blanks(notebook):
            found = [passage for passage in passages if _may_answer(passage, notebook, step.cell)]
            step.passages = sorted(found, key=lambda passage: (passage.is_an_answer, abs(passage.step - index)))
            step.answered = step.answered or has_other_files or bool(found)


def _blanks(notebook: Rebuilt) -> list[tuple[int, Step]]:
    hand_marked = [(at, step) for at, step in enumerate(notebook.steps) if step.cell.is_answer and step.cell.is_graded]
    return [(at, step) for at, step in hand_marked if not step.by_student]


def _may_answer(passage: Passage, notebook: Rebuilt, blank: Cell) -> bool:
    if passage.is_an_answer and passage.notebook != notebook.template.name:
        return False
    return blank.is_code or not passage.only_computes


def _passages(notebook: Rebuilt) -> Iterator[Passage]:
    """Yield all that the student wrote in the notebook, but for definitions in the cells that ask for them."""
    name = notebook.template.name
    kept = {line for step in notebook.steps if step.by_student for line in step.cell.source.split("\n")}
    for index, step in enumerate(notebook.steps):
        cell, slot = step.cell, step.slot
        if slot is None:
            if step.by_student:
                yield Passage(name, index, cell.source, cell.is_code)
        elif not step.by_student:
            if cell.is_code:  # what was typed into a test is mostly left out of the graded notebook
                lines = [line for copy in slot.copies for line in _prose(slot.given, copy) if line not in kept]
                if lines:
                    yield Passage(name, index, "\n".join(lines), is_code=True)
        elif cell.label in notebook.template.not_answers:
            lines = [line for line in added_lines(slot.given, slot.answer or cell) if prose.is_more_than_names(line)]
            if lines:
                yield Passage(name, index, "\n".join(lines), is_code=False)
        elif cell.is_code:
            yield from _in_coded_answer(name, index, step, slot.given)
        elif cell.source.strip():
            yield Passage(name, index, cell.source, is_code=False, is_an_answer=True)


def _in_coded_answer(name: str, index: int, step: Step, stub: Cell) -> Iterator[Passage]:
    cell = step.cell
    said = _prose(stub, cell)
    for outputs in (step.outputs, clean_outputs(cell.outputs)):
        lines = [line for line in printed(outputs).splitlines() if _is_printed_prose(line)]
        said += [line for line in lines if line not in cell.source and not uses_checks(cell.source)]
    if said:
        yield Passage(name, index, "\n".join(dict.fromkeys(said)), is_code=True)
    if step.outputs or _added(stub, cell, prose.acting_lines(cell.source)):
        yield Passage(name, index, cell.source, is_code=True, is_an_answer=True, only_computes=True)


def _is_printed_prose(line: str) -> bool:
    return prose.length(line) >= prose.SENTENCE and prose.is_sentence(line)


def _prose(given: Cell, cell: Cell) -> list[str]:
    if cell.words == given.words:
        return []
    return _added(given, cell, prose.prose_lines(cell.source, judged=frozenset() if given.is_graded else given.names))


def _added(given: Cell, cell: Cell, numbers: set[int]) -> list[str]:
    """Return those of the numbered lines that were not handed out."""
    added = set(added_lines(given, cell))
    return [line for number, line in enumerate(cell.source.split("\n"), 1) if number in numbers and line in added]
