"""This module formats numbers, dates and Discord's mentions, each as a `Text` that suits the reader's language.

A whole number needs nothing from here: a plain `int` is a `Text` already, and has its digits grouped.
"""

from dataclasses import dataclass
from datetime import date, datetime, time

from babel.dates import format_date, format_time
from babel.units import format_unit

from bot.text.language import Language, RenderPart
from bot.text.messages import Text, _, layout, pgettext, raw
from bot.text.names import clean_name


@dataclass(frozen=True, slots=True)
class _Number:
    value: float
    pattern: str

    def render(self, language: Language, render_part: RenderPart) -> str:
        return language.number(self.value, self.pattern)


def signed(net: int, *, is_brief: bool = False) -> Text:
    """Return a gain or a loss with its sign, such as +1,500. Zero has none."""
    size = brief(abs(net)) if is_brief else abs(net)
    return layout("+{}" if net > 0 else "−{}", size) if net else 0


def brief(chips: int) -> Text:
    """Return an amount such as 1.23M, for where room is short. It is cut off, never rounded up."""
    if chips < 100_000:
        return chips
    unit = min(10 ** ((len(str(chips)) - 1) // 3 * 3), 10**12)
    precision = 10 ** max(0, 3 - len(str(chips // unit)))
    number = _Number(chips * precision // unit / precision, "0.##")
    return {
        10**3: pgettext("thousands, in a picture", "{number}K", number=number),
        10**6: pgettext("millions, in a picture", "{number}M", number=number),
        10**9: pgettext("billions, in a picture", "{number}B", number=number),
        10**12: pgettext("trillions, in a picture", "{number}T", number=number),
    }[unit]


def percent(share: float, decimals: int = 1) -> Text:
    """Return a share of 1 as a percentage."""
    return pgettext(
        "a percentage", "{number}%", number=_Number(round(100 * share, decimals), f"0.{'0' * decimals}".rstrip("."))
    )


def average(chips: float) -> Text:
    """Return a mean number of chips, with its sign and two decimals."""
    return _Number(round(chips, 2), "+#,##0.00;-#,##0.00") if round(chips, 2) else 0


@dataclass(frozen=True, slots=True)
class _DateOrTime:
    value: date | time

    def render(self, language: Language, render_part: RenderPart) -> str:
        if isinstance(self.value, time):
            return format_time(self.value, "short", locale=language.locale)
        return format_date(self.value, "medium", language.locale)


def day(number: int) -> Text:
    """Return the date that has this ordinal, as `date.toordinal` counts."""
    return _DateOrTime(date.fromordinal(number))


def time_of_day(moment: datetime) -> Text:
    """Return the hour and minute, in the moment's own time zone."""
    return _DateOrTime(moment.time())


def day_and_time(moment: datetime) -> Text:
    """Return the date and time, with the name of the moment's time zone."""
    return layout("{}, {} {}", _DateOrTime(moment.date()), time_of_day(moment), raw(moment.tzname() or ""))


@dataclass(frozen=True, slots=True)
class _Duration:
    seconds: int

    def render(self, language: Language, render_part: RenderPart) -> str:
        units = (("day", 86_400), ("hour", 3600), ("minute", 60), ("second", 1))
        unit, size = next((unit, size) for unit, size in units if self.seconds % size == 0)
        return format_unit(self.seconds // size, f"duration-{unit}", locale=language.locale)


def duration(seconds: int) -> Text:
    """Return a length of time exactly, in the largest unit that divides it, such as 7 days or 36 hours."""
    return _Duration(seconds)


def member_name(user_id: int | None, name: str = "") -> Text:
    """Return a member's name, or a mention if none can be seen. One without an id has deleted their data."""
    if user_id is None:
        return _("A former member")
    return clean_name(name) or raw(f"<@{user_id}>")


def channel(channel_id: int) -> Text:
    """Return a mention of the channel."""
    return raw(f"<#{channel_id}>")


def role(role_id: int) -> Text:
    """Return a mention of the role."""
    return raw(f"<@&{role_id}>")


def countdown(moment: int) -> Text:
    """Return a Unix time as Discord's relative timestamp, which reads like "in 3 hours"."""
    return raw(f"<t:{moment}:R>")


def when(moment: int) -> Text:
    """Return a Unix time as both a countdown and a date, which Discord shows in each reader's time zone."""
    return _("{countdown}, on {date}", countdown=countdown(moment), date=raw(f"<t:{moment}:f>"))
