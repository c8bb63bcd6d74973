"""This module counts days and weeks in a server's time zone, and reads lengths of time as people type them."""

import re
from datetime import datetime, time, timedelta, tzinfo

from bot.casino.refusals import Refusal
from bot.text.input_locale import ENGLISH_SPELLING, InputLocale, plainly
from bot.text.messages import _
from engine.text import quote

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY

_SECONDS = {"minute": MINUTE, "hour": HOUR, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": YEAR}


def next_midnight(moment: int, zone: tzinfo) -> int:
    tomorrow = datetime.fromtimestamp(moment, zone).date() + timedelta(days=1)
    return int(datetime.combine(tomorrow, time(), zone).timestamp())


def day(moment: int, zone: tzinfo) -> int:
    """Return the day's number, as `date.toordinal` counts."""
    return datetime.fromtimestamp(moment, zone).toordinal()


def week(moment: int, zone: tzinfo) -> int:
    """Return the day number of the week's Monday."""
    today = datetime.fromtimestamp(moment, zone).date()
    return today.toordinal() - today.weekday()


def read_duration(text: str, spelling: InputLocale = ENGLISH_SPELLING) -> int:
    """Return the seconds in `12h`, `3 days` or `1 week 2 days`. `m` is refused: it could be minutes or months."""
    words = plainly(text[:100].replace(",", " "))
    part = rf"([0-9]{{1,6}}|(?:{'|'.join(map(re.escape, spelling.one))})\b) ?([^\W\d]++)\.?"
    parts = re.findall(part, words)
    if not re.fullmatch(f"({part} ?)+", words) or any(unit not in spelling.units for _count, unit in parts):
        raise Refusal(
            _("{text} is not a length of time. Write it like 30 min, 12 hours, 3 days or 6 months.", text=quote(text))
        )
    return sum(_SECONDS[spelling.units[unit]] * (int(count) if count.isdigit() else 1) for count, unit in parts)
