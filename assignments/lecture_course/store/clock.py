"""Parse times as LMSs and people write them, in any language."""

import re
from datetime import datetime
from typing import TypeVar

CLOCK = re.compile(r"\d[:h時时]\s?\d\d")
LONGEST = 100  # characters
IN_FIGURES = re.compile(r"(?<![\d./-])(?P<first>\d\d?)(?P<separator>[./-])(?P<second>\d\d?)(?P=separator)\d\d")
Key = TypeVar("Key")


def read_time(text: str, orders: tuple[str, ...] = ("DMY", "MDY")) -> datetime | None:
    """Parse a date with a time of day. Return None unless the text has exactly one reading in these ``orders``."""
    if len(text) > LONGEST or not CLOCK.search(text):
        return None
    import dateparser  # slow to import, and most commands read no time

    if re.match(r"\d{4}", text):
        orders = ("YMD",)
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    readings = {dateparser.parse(text, settings=settings | {"DATE_ORDER": order}) for order in orders} - {None}
    return readings.pop() if len(readings) == 1 else None


def as_stored(text: str) -> str:
    """Return a time in ISO 8601, or else as it was written, for a person to read."""
    return _stored(read_time(text), text)


def all_as_stored(column: dict[Key, str]) -> dict[Key, str]:
    """Return `as_stored` of each time in a column, where 2/13/2027 in one row shows that 2/1/2027 is in February."""
    times = {text: read_time(text) for text in set(column.values())}
    dates = {text: date for text in times if (date := IN_FIGURES.search(text))}
    shown = {(date["separator"], _order_shown(date)) for text, date in dates.items() if times[text]}
    for text, date in dates.items():
        orders = tuple(order for separator, order in shown if order and separator == date["separator"])
        if not times[text] and len(orders) == 1:
            times[text] = read_time(text, orders)
    return {row: _stored(times[text], text) for row, text in column.items()}


def _order_shown(date: re.Match[str]) -> str:
    """Return the order of day and month, if one of the two numbers is too large for a month."""
    if int(date["first"]) > 12:
        return "DMY"
    return "MDY" if int(date["second"]) > 12 else ""


def _stored(time: datetime | None, text: str) -> str:
    return time.isoformat() if time else f"“{text[:LONGEST]}”"


def from_stored(stored: str) -> datetime | None:
    """Return the time that `as_stored` wrote, or None if it could not be read."""
    try:
        return datetime.fromisoformat(stored)
    except ValueError:
        return None
