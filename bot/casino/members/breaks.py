"""A member locks themselves out of betting. No function shortens a break."""

import re
from typing import NamedTuple

from bot.casino import confirmations, days
from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.text.mentions import when
from bot.text.messages import _
from engine.text import quote

_UNITS = {
    name: seconds
    for names, seconds in {
        "min minute": days.MINUTE,
        "h hr hour": days.HOUR,
        "d day": days.DAY,
        "w wk week": 7 * days.DAY,
        "mo month": 30 * days.DAY,
        "y yr year": days.YEAR,
    }.items()
    for name in names.split()
}
_PART = r"([0-9]{1,6}|an?\b) ?([a-z]+)"


class Offer(NamedTuple):
    proposal_id: int
    until: int


def propose(ctx: Context, who: Request, duration: str) -> Offer:
    seconds = read_duration(duration)
    until = ctx.now + seconds
    current = ctx.members.get(who.user_id).break_until
    if until <= current:
        raise Refusal(_("Nobody can shorten a break. Yours ends {when}.", when=when(current)))
    return Offer(confirmations.propose(ctx, who, "break", str(seconds)), until)


def begin(ctx: Context, who: Request, proposal_id: int) -> int:
    """Returns when it ends."""
    member = ctx.members.get(who.user_id)
    member.break_until = max(member.break_until, ctx.now + int(confirmations.take(ctx, who, "break", proposal_id)))
    member.break_seconds = member.break_until - ctx.now
    return member.break_until


def read_duration(text: str) -> int:
    """The seconds in `12h`, `3 days` or `1 week 2 days`. `m` is refused: it could be minutes or months."""
    words = " ".join(text[:100].lower().replace(",", " ").split())
    parts = [(count, _UNITS.get(unit.removesuffix("s"), 0)) for count, unit in re.findall(_PART, words)]
    if not re.fullmatch(f"({_PART} ?)+", words) or not all(unit for _count, unit in parts):
        raise Refusal(
            _("{text} is not a length of time. Write it like 30 min, 12 hours, 3 days or 6 months.", text=quote(text))
        )
    seconds = sum(unit * (int(count) if count.isdigit() else 1) for count, unit in parts)
    if not 0 < seconds <= days.YEAR:
        raise Refusal(_("A break lasts from a minute to a year. Choose a time between them."))
    return seconds
