"""Read nbgrader's timestamp.txt, which says when a submission was handed in."""

import re
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from dateutil import parser, tz

from ...store.settings import is_one_moment
from ..facts import Cause, Failure

FILE = "timestamp.txt"
# What the text leaves out comes from a default. Two that differ show whether it left out anything above the minutes.
DEFAULTS = datetime(2001, 1, 1, 1), datetime(2004, 3, 3, 3)
NAMED_ZONE = re.compile(r"(?P<clock>.+) (?P<zone>[A-Za-z]+/[\w/+-]+)")  # nbgrader writes these; dateutil reads none


def read_timestamp(folder: Path, zone: tzinfo | None) -> datetime | Failure | None:
    """Return the time of handing in, in UTC; or a failure if it is unclear, or None if there is none.

    A time that names no zone is on the course's clock, or in UTC if the course has none.
    """
    path = folder / FILE
    text = path.read_text(encoding="utf-8-sig", errors="replace").strip() if path.exists() else ""
    if not text:
        return None
    try:
        readings = {
            _parse(text, zone or UTC, default, day_first) for default, day_first in zip(DEFAULTS, (True, False))
        }
    except (ValueError, OverflowError):
        return Failure(Cause.BAD_TIMESTAMP, FILE, text[:40])
    time = readings.pop()
    if readings or not is_one_moment(time):
        return Failure(Cause.AMBIGUOUS_TIMESTAMP, FILE, text[:40])
    return time.astimezone(UTC)


def _parse(text: str, zone: tzinfo, default: datetime, day_first: bool) -> datetime:
    named = NAMED_ZONE.fullmatch(text)
    if named:
        text, zone = named["clock"], _zone(named["zone"], None) or zone
    begins_with_year = re.match(r"\d{4}", text) is not None
    time = parser.parse(text, default=default, dayfirst=day_first and not begins_with_year, tzinfos=_zone)
    return time if time.tzinfo else time.replace(tzinfo=zone)


def _zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name is None:
        return None
    zone = tz.gettz(name)
    if zone is None:
        raise ValueError(f"there is no zone {name}")
    return zone
