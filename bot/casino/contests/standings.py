"""This module reads how a tournament stands: who has finished, who is still playing, and what each would win."""

from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from bot.casino import days
from bot.casino.contests.prizes import Pot, Prize
from bot.casino.context import Context
from bot.model import Contest, ContestState, Entrant, shared_ranks
from bot.store import claims, contests
from bot.store.boards import PODIUM

_FINISHERS_SHOWN, _PLAYERS_SHOWN, _PRIZES_SHOWN = 10, 3, 5


class RankedEntry(NamedTuple):
    rank: int
    """This is 0 for an entrant who has not finished, or who cannot win."""
    entry: Entrant
    chips: int = 0
    """The entrant won this many, or would if the tournament ended now."""


@dataclass(frozen=True, slots=True)
class Standings:
    leaders: tuple[RankedEntry, ...] = ()
    """These are the best of those who have finished."""
    playing: tuple[Entrant, ...] = ()
    """These are the best of those who have begun and not finished."""
    prizes: tuple[int, ...] = ()
    """The first places get this much if every entrant so far finishes, and never less if some do not."""
    paid_places: int = 0


def read(ctx: Context, contest: Contest) -> Standings:
    """Return the top of a tournament's standings, with its prizes."""
    if contest.is_called_off:
        return Standings()
    too_new = first_id_too_new(ctx, contest)
    finishers = contests.ranked(ctx, contest, _FINISHERS_SHOWN, too_new)
    if _is_decided(contest):
        return Standings(tuple(rank(ctx, contest, entry) for entry in finishers))
    ranks = shared_ranks(entry.final_stack for entry in finishers)
    pot, leaders = Pot.of(contest, len(finishers)), []
    for place, equals in groupby(zip(ranks, finishers, strict=True), lambda pair: pair[0]):
        entries = [entry for _place, entry in equals]
        tied = contests.standing_of(ctx, contest, entries[0], too_new).tied
        leaders += [RankedEntry(place, entry, pot.prize(place - 1, tied, n).chips) for n, entry in enumerate(entries)]
    playing = sorted(contests.playing(ctx, contest, _PLAYERS_SHOWN, too_new), key=contest.stack_of, reverse=True)
    return Standings(tuple(leaders), tuple(playing), *advertised_prizes(contest))


def advertised_prizes(contest: Contest) -> tuple[tuple[int, ...], int]:
    """Return the first few prizes if every entrant so far finishes, and how many places are paid in all."""
    pot = Pot.of(contest, contest.entrants)
    by_shares = sum(pot.prize(ahead).chips > 0 for ahead in range(PODIUM))
    by_cap = -(-sum(pot.stakes) // pot.most_from_stakes) if contest.stake else 0
    paid = max(by_shares, by_cap)
    return tuple(pot.prize(ahead).chips for ahead in range(min(paid, _PRIZES_SHOWN))), paid


def rank(ctx: Context, contest: Contest, entry: Entrant) -> RankedEntry:
    """Return one entrant's rank and winnings."""
    paid = Prize(entry.from_house, entry.from_stakes).chips
    if entry.final_stack is None or not can_win(ctx, contest, entry):
        return RankedEntry(0, entry, paid)
    if _is_decided(contest) and entry.place:
        return RankedEntry(entry.place, entry, paid)
    too_new = first_id_too_new(ctx, contest)
    standing = contests.standing_of(ctx, contest, entry, too_new)
    if not _is_decided(contest):
        paid = Pot.of(contest, len(contests.ranked(ctx, contest, PODIUM, too_new))).prize(*standing).chips
    return RankedEntry(standing.ahead + 1, entry, paid)


def can_win(ctx: Context, contest: Contest, entry: Entrant) -> bool:
    """Return whether an entrant is on the boards, with an account that is old enough."""
    if entry.is_out or entry.user_id is None:
        return not entry.is_out
    too_new = first_id_too_new(ctx, contest)
    return not (ctx.members.get(entry.user_id).is_off_boards or (too_new and entry.user_id >= too_new))


def first_id_too_new(ctx: Context, contest: Contest) -> int | None:
    """Return the id from which accounts will be too new for a prize at the end, or None if any may win."""
    if _is_decided(contest) or not (ctx.settings.min_account_age and (contest.prize or contest.stake)):
        return None
    return max(1, claims.first_id_at(contest.ends_at - ctx.settings.min_account_age * days.DAY + 1))


def _is_decided(contest: Contest) -> bool:
    return contest.state in (ContestState.PAYING, ContestState.OVER)
