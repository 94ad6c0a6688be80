"""Read notebook files, in whatever state they were saved."""

import json
from pathlib import Path

from lecture_checks.notebook.cells import Cell, cells_of

from ..facts import Cause, Failure, NeedsAttention


def read_notebook(path: Path) -> list[Cell]:
    """Return the cells of a notebook file. Raises NeedsAttention if it cannot be read."""
    return parse_notebook(path.name, path.read_bytes())


def parse_notebook(name: str, content: bytes) -> list[Cell]:
    """Return the cells in a notebook's bytes. Raises NeedsAttention, naming ``name``, if they cannot be read."""
    if not content:
        raise NeedsAttention(Failure(Cause.EMPTY_FILE, name))
    try:
        notebook = json.loads(content)
        if "worksheets" in notebook:
            import nbformat  # slow to import, and only format 3 needs it

            notebook = nbformat.convert(nbformat.reader.reads(json.dumps(notebook)), 4)
        return cells_of(notebook)
    except ValueError as error:
        raise NeedsAttention(Failure(Cause.DAMAGED_FILE, name, str(error))) from None
    except (KeyError, TypeError, AttributeError, RecursionError):
        raise NeedsAttention(Failure(Cause.NO_CELLS, name)) from None
