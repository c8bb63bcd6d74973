"""This module reads a time as people type it: a length such as `2h45m`, or a moment such as `Sunday 8pm`.

The names of weekdays and months are Babel's. Whatever could mean two things, such as `Sunday 8` or an English
`3/1/2027`, is refused. That is why no library reads it: dateparser takes `Sonntag 20 Uhr` for the 20th of the month.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import NamedTuple

from babel.dates import get_day_names, get_month_names

from bot.casino.context import Context, Request
from bot.casino.days import DAY, HOUR, MINUTE, YEAR
from bot.casino.refusals import Refusal
from bot.text.input_locale import InputLocale, input_locale_of, plainly
from bot.text.language import language
from bot.text.messages import Message, _, pgettext
from engine.text import quote

_LONGEST = 100
_SECONDS = {"minute": MINUTE, "hour": HOUR, "day": DAY, "week": 7 * DAY, "month": 30 * DAY, "year": YEAR}
_DAY_NUMBER = "([0-9]{1,2})(?:st|nd|rd|th|er)?"
_NAMED_DATE = re.compile(rf"(?:{_DAY_NUMBER} (\w+)|(\w+) {_DAY_NUMBER})( [0-9]{{4}})?")

_TODAY = pgettext("words that a member may type", "today")
_TOMORROW = pgettext("words that a member may type", "tomorrow")
_IN_LENGTHS = pgettext("words that are skipped in a length of time, as in: in 1 day and 6 hours", "in, for, and")
_IN_DATES = pgettext("words that are skipped in a date, as in: on Sunday at 8pm", "on, at, of, the, until")
_HOUR_MARKS = pgettext("words that may follow the hour of a 24-hour clock", "h")


class _Words(NamedTuple):
    """These are the words for times in somebody's languages. Each has been through `plainly`."""

    in_lengths: set[str]
    in_dates: set[str]
    hour_marks: set[str]
    days_ahead: dict[str, int]
    weekdays: dict[str, int]
    months: dict[str, int]
    puts_day_first: bool


def read_time(ctx: Context, who: Request, text: str, after: int | None = None) -> int:
    """Return the Unix time that a member means, in the server's time zone and their own language.

    A length counts from `after`, which is now unless it is given, and a weekday or an hour is the next one after it.
    """
    languages = who.language, ctx.settings.language_for_member(who.language)
    return parse_time(text, ctx.now, ctx.settings.time_zone, languages, after)


def parse_time(text: str, now: int, zone: tzinfo, languages: tuple[str, ...], after: int | None = None) -> int:
    """Return the Unix time that the text means, or refuse it. A day without an hour means the start of that day."""
    after = now if after is None else after
    if len(text) <= _LONGEST:
        if stamp := re.fullmatch(r"<t:([0-9]{1,11})(:[a-zA-Z])?>", text.strip()):
            return int(stamp[1])
        words, typed = _words_of(languages), plainly(text.replace(",", " "))
        length = " ".join(word for word in typed.split() if word not in words.in_lengths)
        if (seconds := seconds_in(length, input_locale_of(*languages))) is not None:
            return after + seconds
        with suppress(ValueError, OverflowError, OSError):  # No such date, or none that this system can count to.
            today, first_day = (datetime.fromtimestamp(moment, zone).date() for moment in (now, after))
            day, clock = _split_off_clock(typed, words)
            dates = _dates(day, words, today, first_day) if day or clock is not None else ()
            if moments := [int(datetime.combine(each, clock or time(), zone).timestamp()) for each in dates]:
                return next((moment for moment in moments if moment > after), moments[0])
    raise Refusal(
        _(
            "{text} is not a time that the bot can read. Write it like 2h45m, 3 days, Sunday 20:00 or 2027-01-03.",
            text=quote(text),
        )
    )


def seconds_in(text: str, input_locale: InputLocale) -> int | None:
    """Return the seconds in a length of time, or None if the text is not one."""
    units = {"m": "minute", **input_locale.units}
    typed = plainly(text.replace(",", " "))
    part = rf"([0-9]{{1,6}}|(?:{'|'.join(map(re.escape, input_locale.one))})\b) ?([^\W\d]++)\.?"
    parts = re.findall(part, typed)
    if not re.fullmatch(f"({part} ?)+", typed) or any(unit not in units for _count, unit in parts):
        return None
    return sum(_SECONDS[units[unit]] * (int(count) if count.isdigit() else 1) for count, unit in parts)


def _split_off_clock(typed: str, words: _Words) -> tuple[str, time | None]:
    """Return the words for the day, and the time of day that follows them, if any."""
    marks = "|".join(map(re.escape, words.hour_marks))
    clock = None
    if found := re.search(r"(?:^| )(1[0-2]|0?[1-9])(?::([0-9]{2}))? ?([ap])\.?m\.?$", typed):
        clock = time(int(found[1]) % 12 + (12 if found[3] == "p" else 0), int(found[2] or 0))
    elif found := (
        re.search(rf"(?:^| |(?<=[0-9])t)([0-9]{{1,2}}):([0-9]{{2}})(?: ?(?:{marks}))?$", typed)
        # With nothing before it, 2h45 could as well be a length.
        or re.search(rf" ([0-9]{{1,2}}) ?(?:{marks}) ?([0-9]{{2}})?$", typed)
        or re.search(rf"^([0-9]{{1,2}}) ?(?:{marks})()$", typed)
    ):
        clock = time(int(found[1]), int(found[2] or 0))
    day = typed[: found.start()] if found else typed
    return " ".join(word.rstrip(".") for word in day.split() if word not in words.in_dates), clock


def _dates(day: str, words: _Words, today: date, first_day: date) -> Iterator[date]:
    """Yield the dates that the words for a day could mean, earliest first, or nothing if they are not understood."""
    if not day:
        yield from (first_day, first_day + timedelta(1))
    elif day in words.days_ahead:
        yield today + timedelta(words.days_ahead[day])
    elif (weekday := _weekday(day, words)) is not None:
        ahead = (weekday - first_day.weekday()) % 7
        yield from (first_day + timedelta(ahead), first_day + timedelta(ahead + 7))
    elif re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", day):
        yield date.fromisoformat(day)
    elif words.puts_day_first and (found := re.fullmatch(r"([0-9]{1,2})[./]([0-9]{1,2})(?:[./]([0-9]{4}))?", day)):
        yield _in_year(found[3], int(found[2]), int(found[1]), first_day)
    elif (found := _NAMED_DATE.fullmatch(day)) and (month := words.months.get(found[2] or found[3])):
        yield _in_year(found[5], month, int(found[1] or found[4]), first_day)


def _weekday(word: str, words: _Words) -> int | None:
    """Return a weekday's number. A full name may end in another letter, as Russian ones do after a preposition."""
    inflected = (number for name, number in words.weekdays.items() if len(name) > 4 and name[:-1] == word[:-1])
    return words.weekdays.get(word, next(inflected, None))


def _in_year(year: str | None, month: int, day: int, first_day: date) -> date:
    """Return the date in the given year or, without one, the next time that it comes."""
    return date(int(year) if year else first_day.year + ((month, day) < (first_day.month, first_day.day)), month, day)


@cache
def _words_of(codes: tuple[str, ...]) -> _Words:
    languages = [language(code) for code in ("en", *reversed(codes))]  # Where two clash, the member's own wins.

    def listed(message: Message) -> set[str]:
        return {plainly(word) for each in languages for word in each.plain(message).split(",")}

    def named(names: Callable[..., Mapping[int, str]]) -> dict[str, int]:
        return {
            word: number
            for each in languages
            for width in ("abbreviated", "wide")
            for context in ("format", "stand-alone")
            for number, name in names(width, context, each.locale).items()
            for word in (plainly(name).rstrip("."), plainly(name).split("-")[0])  # Segunda-feira is also segunda.
        }

    return _Words(
        in_lengths=listed(_IN_LENGTHS),
        in_dates=listed(_IN_DATES),
        hour_marks=listed(_HOUR_MARKS),
        days_ahead=dict.fromkeys(listed(_TODAY), 0) | dict.fromkeys(listed(_TOMORROW), 1),
        weekdays=named(get_day_names),
        months=named(get_month_names),
        puts_day_first=codes[0] != "en",
    )
