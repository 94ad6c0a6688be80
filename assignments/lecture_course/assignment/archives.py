"""Read all that a file holds, unpacking archives, compressed files and PDFs, in bounded time and memory."""

import bz2
import gzip
import io
import logging
import lzma
import re
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..store.settings import MB

# The limits hold for one file, with all that is nested in it.
MOST_MB = 1000
MOST_MEMBERS = 100_000
MOST_PAGES = 1000
DEEPEST = 5

BLOCK = 4 * MB
OVERLAP = MB // 4  # longer than any one cell, even as HTML
HEAD = 512  # enough to tell the format

ZIP = re.compile(rb"PK\x03\x04|PK\x05\x06|PK\x07\x08")
TAR = re.compile(rb"(?s).{257}ustar")
PDF = re.compile(rb"%PDF-")
COMPRESSED: dict[re.Pattern[bytes], Any] = {
    re.compile(rb"\x1f\x8b\x08"): gzip,
    re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P)"): bz2,
    re.compile(rb"\xfd7zXZ\x00|\x5d\x00\x00\x80\x00"): lzma,
}
# 7-Zip, RAR, Zstandard, LZ4, lzip, compress, a cabinet and a git bundle, none of which Python opens.
SEALED = re.compile(
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18|LZIP\x01|\x1f\x9d\x90|MSCF\0|# v\d git bundle"
)
ARCHIVE_NAME = re.compile(r"(?i)\.(zip|tar|tgz|tbz2?|txz|gz|bz2|xz|lzma|7z|rar|zst|lz4|br|dmg)$")


class Unreadable(Exception):
    """An archive is damaged, encrypted or in a format that cannot be opened."""


class TooLarge(Exception):
    """An archive unpacks to more than the limits allow."""


@dataclass
class _Allowance:
    """This counts down how much more one file may unpack to."""

    size: int
    members: int
    pages: int

    def spend(self, size: int = 0, members: int = 0, pages: int = 0) -> None:
        self.size -= size
        self.members -= members
        self.pages -= pages
        if min(self.size, self.members, self.pages) < 0:
            raise TooLarge


def blocks(path: Path) -> Iterator[tuple[str, bytes]]:
    """Yield all that a file holds as overlapping blocks, each with its member's name, which is "" for a plain file."""
    with path.open("rb") as file:
        head = _head(file)
        if not _is_packed(head):
            if ARCHIVE_NAME.search(path.name):
                raise Unreadable
            yield from (("", block) for block in _overlapping(iter(lambda: file.read(BLOCK), b"")))
            return
        try:
            yield from _unpacked(file, path.stem, _Allowance(MOST_MB * MB, MOST_MEMBERS, MOST_PAGES), depth=1)
        except TooLarge:
            raise
        except Exception as error:  # each format's reader has many kinds of its own
            raise Unreadable from error


def _unpacked(file: IO[bytes], name: str, allowance: _Allowance, depth: int) -> Iterator[tuple[str, bytes]]:
    """Yield the blocks of each member of a packed file, and of the archives among them."""
    if depth > DEEPEST:
        raise TooLarge
    for member_name, member in _members(file, name, allowance):
        allowance.spend(members=1)
        with member:
            pieces = _pieces(member, allowance)
            first = next(pieces, b"")
            if not _is_packed(first[:HEAD]):
                yield from ((member_name, block) for block in _overlapping(pieces, first))
                continue
            with tempfile.TemporaryFile() as nested:  # a zip is read from its end
                nested.write(first)
                nested.writelines(pieces)
                yield from _unpacked(nested, member_name, allowance, depth + 1)


def _members(file: IO[bytes], name: str, allowance: _Allowance) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and content of each member. Where the format gives it no name, it is called ``name``."""
    head = _head(file)
    if TAR.match(head):
        with tarfile.open(fileobj=file, mode="r:") as tar:
            for entry in tar:
                content = tar.extractfile(entry) if entry.isfile() else None
                yield entry.name, content or io.BytesIO()
    elif ZIP.match(head):
        with zipfile.ZipFile(file) as archive:
            if sum(info.file_size for info in archive.infolist()) > allowance.size:
                raise TooLarge
            for info in archive.infolist():
                yield info.filename, archive.open(info)
    elif PDF.match(head):
        yield name, io.BytesIO(_text_of_pdf(file, allowance).encode(errors="replace"))
    elif SEALED.match(head):
        raise Unreadable
    else:
        yield name, next(module for magic, module in COMPRESSED.items() if magic.match(head)).open(file)


def pdf_pages(file: IO[bytes]) -> Any:
    """Return a PDF's pages, as pypdf reads them."""
    import pypdf  # it is slow to import, and few assignments need it

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it works around
    return pypdf.PdfReader(file).pages


def _text_of_pdf(file: IO[bytes], allowance: _Allowance) -> str:
    pages = pdf_pages(file)
    allowance.spend(pages=len(pages))
    return "\n".join(page.extract_text() for page in pages)


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(HEAD)
    file.seek(0)
    return head


def _is_packed(head: bytes) -> bool:
    return any(magic.match(head) for magic in (ZIP, TAR, PDF, SEALED, *COMPRESSED))


def _pieces(member: IO[bytes], allowance: _Allowance) -> Iterator[bytes]:
    while piece := member.read(BLOCK):
        allowance.spend(size=len(piece))
        yield piece


def _overlapping(pieces: Iterator[bytes], first: bytes = b"") -> Iterator[bytes]:
    """Yield each piece after the end of the one before, so that no text is cut in two."""
    block = first
    yield block
    for piece in pieces:
        block = block[-OVERLAP:] + piece
        yield block
