"""Read the files of a bulk download, which is a zip or a folder.

No name that leaves here can point outside its folder.
"""

import io
import re
import unicodedata
import zipfile
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ... import CourseError
from ...grading.submission.find import BLOCK
from ...store import files
from ...store.settings import MB, Limits
from ...store.tables import decoded
from ..attempts.unplaced import UnplacedReason, Unusable

MOST_FILES = 100_000
DEEPEST_ZIP = 3  # zips in zips; one that lies deeper stays as an attached file
DECLARES_UTF8 = 0x800  # a flag of a zip's member


class Member(NamedTuple):
    """One file in a download."""

    size: int
    read: Callable[[], bytes]
    dated: str = ""  # the file's own date, and then its zip's; these sort as text


class Download:
    """A bulk download, opened for reading."""

    def __init__(self, path: Path, limits: Limits) -> None:
        self.limits, self.name = limits, path.name
        self.room = limits.download_mb * MB
        self.refused: list[str] = []  # names that point outside
        if path.is_dir():
            found = files.below(path).items()
            self.members = {
                _harmless(name): Member(file.stat().st_size, file.read_bytes, _modified(file)) for name, file in found
            }
        else:
            try:
                self.members = self._in_zip(zipfile.ZipFile(path), _modified(path))
            except zipfile.BadZipFile:
                raise CourseError(f"{path.name} is neither a folder nor a whole zip file.") from None
        if len(self.members) > MOST_FILES:
            raise CourseError(f"{path.name} holds more than {MOST_FILES:,} files.")
        if sum(member.size for member in self.members.values()) > self.room:
            raise self._too_large()

    def fingerprint(self) -> str:
        """Return a digest of the files' paths and sizes."""
        return files.digest(repr([(path, member.size) for path, member in self.members.items()]))

    def unpack(self, paths: dict[str, str]) -> dict[str, bytes]:
        """Return one attempt's files, given their paths by name.

        A zip among them, such as the hand-out's, is opened.
        """
        members = {name: self.members[path] for name, path in paths.items()}
        try:
            for _ in range(DEEPEST_ZIP):
                for name in [name for name in members if name.lower().endswith(".zip")]:
                    self._check_size(members)
                    self._open_zip(members, name)
            self._check_size(members)
            self.room -= sum(member.size for member in members.values())
            if self.room < 0:
                raise self._too_large()
            return {name: member.read() for name, member in members.items()}
        except (CourseError, Unusable):
            raise
        except Exception as error:  # zipfile and its decompressors raise many kinds
            raise Unusable(UnplacedReason.CANNOT_UNPACK, str(error)) from None

    def _open_zip(self, members: dict[str, Member], name: str) -> None:
        """Replace a zip with its files, without a folder that encloses them all."""
        inner = self._in_zip(zipfile.ZipFile(io.BytesIO(members.pop(name).read())))
        tops = {"".join(path.partition("/")[:2]) for path in inner}
        top = tops.pop() if len(tops) == 1 else ""
        for path, member in inner.items():
            short = path.removeprefix(top) if top.endswith("/") else path
            if short in members:
                short = f"{name[: -len('.zip')]}/{path}"
            members[short] = member

    def _too_large(self) -> CourseError:
        return CourseError(f"{self.name} unpacks to more than the limit, download_mb = {self.limits.download_mb:g}.")

    def _check_size(self, members: dict[str, Member]) -> None:
        if sum(BLOCK + member.size for member in members.values()) > self.limits.disk_mb * MB:
            raise Unusable(UnplacedReason.TOO_LARGE, f"{self.limits.disk_mb:g}")

    def _in_zip(self, archive: zipfile.ZipFile, saved: str = "") -> dict[str, Member]:
        members = {}
        for info in archive.infolist():
            name = info.filename
            if not info.flag_bits & DECLARES_UTF8 and not name.isascii():
                name = decoded(name.encode("cp437", "replace"), "cp437")
            parts = [part for part in name.replace("\\", "/").split("/") if part != "."]
            if ".." in parts or not parts or not parts[0]:
                self.refused.append(name)
            elif parts[-1] and not any(map(files.is_clutter, parts)):
                dated = "{:04}-{:02}-{:02} {:02}:{:02}:{:02} ".format(*info.date_time) + saved
                members[_harmless("/".join(parts))] = Member(info.file_size, partial(archive.read, info), dated)
        return members


def _modified(path: Path) -> str:
    return datetime.fromtimestamp(path.stat().st_mtime).isoformat(" ", "microseconds")


def _harmless(path: str) -> str:
    return re.sub(r'[\\:*?"<>|\x00-\x1f]', "_", unicodedata.normalize("NFC", path))
