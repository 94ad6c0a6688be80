"""Read tables as spreadsheets save them, and write tables that spreadsheets open safely."""

import csv
import io
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from .. import CourseError
from .settings import MB

LARGEST_MB = 20
MOST_TITLE_ROWS = 30
FORMULA = re.compile(r"[=+@\t\r]|-(?![\d.]*$)")


def key(heading: str) -> str:
    """Return a heading without case, spaces or punctuation, for comparing."""
    return re.sub(r"[\W_]", "", heading.casefold())


@dataclass
class Table:
    """A table that has been read from a file."""

    name: str
    header: list[str]
    rows: dict[int, list[str]]  # by line number, each as long as the header

    def column(self, *headings: str) -> int | None:
        """Return the position of the first of these headings that the table has, in any case and spacing."""
        keys = [key(heading) for heading in self.header]
        for heading in headings:
            if key(heading) in keys:
                return keys.index(key(heading))
        return None

    def has(self, *headings: str) -> bool:
        """Return whether the table has all of these headings."""
        return all(self.column(heading) is not None for heading in headings)

    def getter(self, *headings: str) -> Callable[[list[str]], str]:
        """Return a function that gives a row's value in a column, or "" if there is no such column."""
        at = self.column(*headings)
        return lambda row: "" if at is None else row[at]


def decoded(content: bytes, legacy: str = "windows-1252") -> str:
    """Return a file's bytes as text."""
    from bs4 import UnicodeDammit  # slow to import, and most commands read no table

    return UnicodeDammit(content, user_encodings=["utf-8", legacy]).unicode_markup or ""


def read_table(path: Path, recognised: Callable[[Table], bool], needs: str) -> Table:
    """Read a table from a file.

    The header is the first row that is ``recognised``, under whichever separator makes it widest.
    """
    if path.stat().st_size > LARGEST_MB * MB:
        raise CourseError(f"{path.name} is larger than the limit of {LARGEST_MB} MB.")
    text = decoded(path.read_bytes())
    if "\0" in text or text.startswith("PK\x03"):
        raise CourseError(f"{path.name} is not a text table. Save it as CSV UTF-8.")
    if not text.strip():
        raise CourseError(f"{path.name} is empty.")
    readings = [_split(path.name, text, separator, recognised) for separator in ",;\t|"]
    tables = [table for table in readings if table]
    if not tables:
        raise CourseError(f"{path.name} has no header row with {needs}.")
    table = max(tables, key=lambda table: len(table.header))
    has_open_quote = text.count('"') % 2 == 1
    for line, row in table.rows.items():
        if any(row[len(table.header) :]):
            raise CourseError(f"{path.name}, line {line}: more cells than the header has. Is a name's comma unquoted?")
        if has_open_quote and any("\n" in cell for cell in row):
            raise CourseError(f"{path.name}, line {line}: a quotation mark is not closed.")
    header_again = [key(heading) for heading in table.header]
    table.rows = {line: row for line, row in table.rows.items() if list(map(key, row)) != header_again}
    return table


def _split(name: str, text: str, separator: str, recognised: Callable[[Table], bool]) -> Table | None:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader if "".join(row).strip()]
    except csv.Error:
        return None
    for at, (_, header) in enumerate(rows[:MOST_TITLE_ROWS]):
        if recognised(_table(name, header, rows[at + 1 : at + 4])):
            return _table(name, header, rows[at + 1 :])
    return None


def _table(name: str, header: list[str], rows: list[tuple[int, list[str]]]) -> Table:
    return Table(name, header, {line: row + [""] * (len(header) - len(row)) for line, row in rows})


def amount(text: str) -> float | None:
    """Parse a mark written with a decimal point or comma. If it has both, the first sets off thousands."""
    text = text.strip().removesuffix("%").strip()
    grouped = re.fullmatch(r"\d{1,3}([., '\u00a0\u202f])\d{3}(?:\1\d{3})*(?!\1)[.,]\d+", text)
    if grouped:
        text = text.replace(grouped[1], "")
    if not re.fullmatch(r"(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d\d?)?", text):
        return None
    return float(text.replace(",", "."))


def trimmed_amount(text: str) -> float | None:
    """Parse a mark from an LMS that writes no zeros at the end of a fraction, so that 1,000 and 1.000 are both a
    thousand.
    """
    if re.fullmatch(r"[1-9]\d{0,2}(([,\s]\d{3})+|\.\d\d0)", text):
        return float(re.sub(r"\D", "", text))
    return amount(text)


def number(value: float | None) -> str:
    """Format a mark with at most two decimals, or None as ""."""
    return "" if value is None else f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def as_csv(rows: Iterable[Iterable[str]], quote_all: bool = False) -> str:
    """Return the rows as CSV.

    A cell that a spreadsheet would take for a formula gets an apostrophe, which keeps it text.
    """
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL).writerows(
        ["'" + cell if FORMULA.match(cell) else cell for cell in row] for row in rows
    )
    return buffer.getvalue()
