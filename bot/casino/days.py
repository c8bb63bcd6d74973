"""The calendar of a server's time zone."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY


def next_midnight(moment: int, zone: ZoneInfo) -> int:
    tomorrow = datetime.fromtimestamp(moment, zone).date() + timedelta(days=1)
    return int(datetime.combine(tomorrow, time(), zone).timestamp())


def week(moment: int, zone: ZoneInfo) -> int:
    """The day number of the week's Monday."""
    today = datetime.fromtimestamp(moment, zone).date()
    return today.toordinal() - today.weekday()
