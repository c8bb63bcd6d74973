"""A member locks themselves out of betting. No function shortens a break."""

import re
from typing import NamedTuple

from bot.casino import confirmations, days
from bot.casino.house import Request, Visit
from bot.casino.refusals import NotYet, Refusal
from bot.store import members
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


def propose(visit: Visit, who: Request, duration: str) -> Offer:
    seconds = read_duration(duration)
    until = visit.now + seconds
    current = members.load(visit, who.user_id).break_until
    if until <= current:
        raise NotYet("Nobody can shorten a break. Yours ends", current)
    return Offer(confirmations.propose(visit, who, "break", str(seconds)), until)


def begin(visit: Visit, who: Request, proposal_id: int) -> int:
    """Returns when it ends."""
    member = members.load(visit, who.user_id)
    member.break_until = max(member.break_until, visit.now + int(confirmations.take(visit, who, "break", proposal_id)))
    member.break_seconds = member.break_until - visit.now
    members.save(visit, member)
    return member.break_until


def read_duration(text: str) -> int:
    """The seconds in `12h`, `3 days` or `1 week 2 days`. `m` is refused: it could be minutes or months."""
    words = " ".join(text[:100].lower().replace(",", " ").split())
    parts = [(count, _UNITS.get(unit.removesuffix("s"), 0)) for count, unit in re.findall(_PART, words)]
    if not re.fullmatch(f"({_PART} ?)+", words) or not all(unit for _, unit in parts):
        raise Refusal(f"{quote(text)} is not a length of time. Write it like 30 min, 12 hours, 3 days or 6 months.")
    seconds = sum(unit * (int(count) if count.isdigit() else 1) for count, unit in parts)
    if not 0 < seconds <= days.YEAR:
        raise Refusal("A break lasts from a minute to a year. Choose a time between them.")
    return seconds
