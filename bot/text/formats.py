"""Numbers that need more than their digits grouped. A plain `int` is a `Text` already.

Days and times in a server's own zone. A moment that each reader sees in theirs is in mentions.py.

Members, channels and moments, as Discord's apps show them.
"""

from dataclasses import dataclass
from datetime import date, datetime, time

from babel.dates import format_date, format_time

from bot.text.language import Language, Say
from bot.text.messages import Text, _, layout, pgettext, raw


@dataclass(frozen=True, slots=True)
class _Number:
    value: float
    pattern: str

    def said(self, language: Language, say: Say) -> str:
        return language.number(self.value, self.pattern)


def signed(net: int, *, is_brief: bool = False) -> Text:
    size = brief(abs(net)) if is_brief else abs(net)
    return layout("+{}" if net > 0 else "−{}", size) if net else 0


def brief(chips: int) -> Text:
    """`1.23M`, where room is short. It is cut, never rounded up."""
    if chips < 100_000:
        return chips
    unit = min(10 ** ((len(str(chips)) - 1) // 3 * 3), 10**12)
    shown = 10 ** max(0, 3 - len(str(chips // unit)))
    number = _Number(chips * shown // unit / shown, "0.##")
    return {
        10**3: pgettext("thousands, in a picture", "{number}K", number=number),
        10**6: pgettext("millions, in a picture", "{number}M", number=number),
        10**9: pgettext("billions, in a picture", "{number}B", number=number),
        10**12: pgettext("trillions, in a picture", "{number}T", number=number),
    }[unit]


def percent(share: float, decimals: int = 1) -> Text:
    return pgettext(
        "a percentage", "{number}%", number=_Number(round(100 * share, decimals), f"0.{'0' * decimals}".rstrip("."))
    )


def average(chips: float) -> Text:
    """Chips that are a mean, and so need not be whole."""
    return _Number(round(chips, 2), "+#,##0.00;-#,##0.00") if round(chips, 2) else 0


@dataclass(frozen=True, slots=True)
class _Dated:
    value: date | time

    def said(self, language: Language, say: Say) -> str:
        if isinstance(self.value, time):
            return format_time(self.value, "short", locale=language.locale)
        return format_date(self.value, "medium", language.locale)


def day(number: int) -> Text:
    """From its ordinal."""
    return _Dated(date.fromordinal(number))


def time_of_day(moment: datetime) -> Text:
    return _Dated(moment.time())


def day_and_time(moment: datetime) -> Text:
    return layout("{}, {} {}", _Dated(moment.date()), time_of_day(moment), raw(moment.tzname() or ""))


def member_name(user_id: int | None, name: str = "") -> Text:
    if user_id is None:
        return _("A former member")
    return name if any(map(str.isprintable, name)) else raw(f"<@{user_id}>")


def channel(channel_id: int) -> Text:
    return raw(f"<#{channel_id}>")


def role(role_id: int) -> Text:
    return raw(f"<@&{role_id}>")


def countdown(moment: int) -> Text:
    """Such as "in 3 hours", in the reader's own language."""
    return raw(f"<t:{moment}:R>")


def when(moment: int) -> Text:
    return _("{countdown}, on {date}", countdown=countdown(moment), date=raw(f"<t:{moment}:f>"))
