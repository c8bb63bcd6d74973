"""This module counts days and weeks in a server's time zone."""

from datetime import datetime, time, timedelta, tzinfo

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY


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
