"""Cut an answer into tiles: its printed text, each plot, and the student's words. A sheet shows each tile once."""

import contextlib
import io
import re
import tokenize
from dataclasses import dataclass, replace
from typing import Literal

from lecture_checks.notebook.cells import Cell

from ..grading.display.outputs import INCIDENTAL, Output, is_picture, printed
from ..store import files

TileKind = Literal["source", "printed", "plot", "words"]
FIELD = re.compile(r"\{[^{}]*\}|%[-\d.]*[dfegs]|\\[nt]")  # in a string: a place for a value, or a break


@dataclass(frozen=True)
class Tile:
    """One part of an answer that may differ within a group."""

    kind: TileKind
    cell: Cell  # holds that part alone

    @property
    def name(self) -> str:
        """A digest that is equal for tiles that look the same."""
        outputs = [
            str(output.get("data") or output.get("text") or output.get("traceback")) for output in self.cell.outputs
        ]
        return files.digest(self.kind, exact_text(self.cell), *(INCIDENTAL.sub("", text) for text in outputs))[:16]


def exact_text(cell: Cell) -> str:
    """Return a cell's source without the spacing that means nothing. In code, indentation does mean something."""
    if not cell.is_code:
        return cell.words
    return "\n".join(line.rstrip() for line in cell.source.splitlines() if line.strip())


def shows_picture(output: Output) -> bool:
    """Return whether an output is a picture, or HTML with a picture in it."""
    return is_picture(output) or "<img" in output.get("data", {}).get("text/html", "")


def tiles_of(parts: list[Cell], with_code: bool) -> list[Tile]:
    """Return the tiles of an answer's cells. Unless ``with_code`` is set, only the words in their code are kept."""
    outputs = [output for cell in parts for output in cell.outputs]
    texts = [output for output in outputs if not shows_picture(output)]
    tiles = [Tile("source", replace(cell, outputs=[])) for cell in parts if with_code or not cell.is_code]
    if texts:
        tiles.append(Tile("printed", Cell("", outputs=texts)))
    tiles += [Tile("plot", Cell("", outputs=[output])) for output in outputs if shows_picture(output)]
    if not with_code:
        shown = printed(texts)
        phrases = [phrase for cell in parts if cell.is_code for phrase in _phrases(cell.source, shown)]
        tiles += [Tile("words", Cell(phrase)) for phrase in dict.fromkeys(phrases)]
    return tiles


def _phrases(code: str, shown: str) -> list[str]:
    """Return the code's comments, its strings that are not ``shown``, and the results that are typed into it."""
    with contextlib.suppress(tokenize.TokenError, SyntaxError):
        tokens = tokenize.generate_tokens(io.StringIO(code).readline)
        return [phrase for token in tokens for phrase in _phrases_in(token, shown)]
    return [code]


def _phrases_in(token: tokenize.TokenInfo, shown: str) -> list[str]:
    kind = tokenize.tok_name[token.type]
    if kind == "COMMENT" or (kind == "NUMBER" and len(token.string) > 3 and token.string in shown):
        return [token.string]
    if kind not in ("STRING", "FSTRING_MIDDLE"):
        return []
    text = token.string.lstrip("rRfFbBuU").strip("\"'") if kind == "STRING" else token.string
    return [f'"{part}"' for part in map(str.strip, FIELD.split(text)) if _adds_to(part, shown)]


def _adds_to(text: str, shown: str) -> bool:
    """Return whether a string tells a marker more than the output does. A format, such as "k--", does not."""
    if text in shown:
        return sum(map(str.isdigit, text)) > 2
    return sum(map(str.isalnum, text)) > 2
