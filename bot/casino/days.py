"""The calendar of a server's time zone, and lengths of time as people type them."""

import re
from datetime import datetime, time, timedelta, tzinfo

from bot.casino.refusals import Refusal
from bot.text.messages import _
from engine.text import quote

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY

_UNITS = {
    name: seconds
    for names, seconds in {
        "min minute": MINUTE,
        "h hr hour": HOUR,
        "d day": DAY,
        "w wk week": 7 * DAY,
        "mo month": 30 * DAY,
        "y yr year": YEAR,
    }.items()
    for name in names.split()
}
_PART = r"([0-9]{1,6}|an?\b) ?([a-z]+)"


def next_midnight(moment: int, zone: tzinfo) -> int:
    tomorrow = datetime.fromtimestamp(moment, zone).date() + timedelta(days=1)
    return int(datetime.combine(tomorrow, time(), zone).timestamp())


def week(moment: int, zone: tzinfo) -> int:
    """The day number of the week's Monday."""
    today = datetime.fromtimestamp(moment, zone).date()
    return today.toordinal() - today.weekday()


def read_duration(text: str) -> int:
    """The seconds in `12h`, `3 days` or `1 week 2 days`. `m` is refused: it could be minutes or months."""
    words = " ".join(text[:100].lower().replace(",", " ").split())
    parts = [(count, _UNITS.get(unit.removesuffix("s"), 0)) for count, unit in re.findall(_PART, words)]
    if not re.fullmatch(f"({_PART} ?)+", words) or not all(unit for _count, unit in parts):
        raise Refusal(
            _("{text} is not a length of time. Write it like 30 min, 12 hours, 3 days or 6 months.", text=quote(text))
        )
    return sum(unit * (int(count) if count.isdigit() else 1) for count, unit in parts)
