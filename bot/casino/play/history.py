"""This module lists a member's past rounds, and replays one move by move."""

from dataclasses import dataclass
from itertools import islice

from bot.casino.context import Context, Request, only_reads
from bot.casino.play.views import RoundView
from bot.casino.refusals import Refusal
from bot.store import rounds
from bot.text.messages import _
from engine.record import steps

PAGE = 8


@dataclass(frozen=True, slots=True)
class HistoryPage:
    """A page holds rounds, newest first. `newer` and `older` are the cursors of the pages beside it, if any."""

    rounds: tuple[RoundView, ...]
    newer: int | None
    older: int | None


@dataclass(frozen=True, slots=True)
class ReplayStep:
    """A step is a past round as it stood after some of its moves."""

    round_view: RoundView
    moves: int
    """The whole round has this many moves."""


@only_reads
def page(ctx: Context, who: Request, cursor: int = 0) -> HistoryPage:
    """Return the newest rounds, or those older than a positive `cursor`, or those newer than a negative one."""
    if cursor < 0:
        found = rounds.finished(ctx, who.user_id, PAGE, after=-cursor)[::-1]
    else:
        found = rounds.finished(ctx, who.user_id, PAGE, before=cursor or rounds.NEWEST)
    if not found:
        raise Refusal(_("You have no finished rounds here. Play one with /bet."))
    first, last = found[0][0], found[-1][0]
    loaded = filter(None, (rounds.load(ctx, round_id) for _seat_id, round_id in found))
    return HistoryPage(
        tuple(RoundView.of(stored) for stored in loaded),
        -first if rounds.finished(ctx, who.user_id, 1, after=first) else None,
        last if rounds.finished(ctx, who.user_id, 1, before=last) else None,
    )


@only_reads
def step(ctx: Context, who: Request, round_id: int, moves: int) -> ReplayStep:
    """Return one of the member's finished rounds, as it stood after this many moves."""
    stored = rounds.load(ctx, round_id)
    if stored is None or stored.ended_at is None or stored.seat_of(who.user_id) is None:
        raise Refusal(_("That round is not in your history. Use /history again."))
    *_earlier, played = islice(steps(stored.record()), moves + 1)
    return ReplayStep(RoundView.of(stored, played), len(stored.moves))
