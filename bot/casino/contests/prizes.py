"""Who gets what at a tournament's end."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from bot.store.boards import PODIUM
from bot.store.contests import Contest, Entry


class Award(NamedTuple):
    entry: Entry
    place: int
    from_house: int
    from_stakes: int


def percentages(entrants: int) -> tuple[int, ...]:
    """By place."""
    if entrants >= 6:
        return 50, 30, 20
    return (70, 30) if entrants >= 3 else (100,)


def share_out(contest: Contest, ranked: Iterable[Entry]) -> Iterator[Award]:
    """Equal scores share their places' prizes. What is over the most that one may gain goes down to the next place."""
    shares = percentages(contest.entrants)
    house, stakes = _by_place(contest.prize, shares), _by_place(contest.stake * contest.entrants, shares)
    ahead = passed_down = 0
    for _score, equals in groupby(ranked, lambda entry: entry.score):
        if ahead >= PODIUM and not passed_down:
            return
        tied = list(equals)
        places = slice(ahead, ahead + len(tied))
        due = sum(stakes[places]) + passed_down
        allowed = min(due, len(tied) * (contest.stake + contest.most_gained))
        in_all, from_stakes = _evenly(sum(house[places]) + allowed, len(tied)), _evenly(allowed, len(tied))
        for entry, won, staked in zip(tied, in_all, from_stakes, strict=True):
            yield Award(entry, ahead + 1, won - staked, staked)
        ahead, passed_down = ahead + len(tied), due - allowed


def _by_place(chips: int, shares: tuple[int, ...]) -> list[int]:
    lower = [chips * share // 100 for share in shares[1:]]
    return [chips - sum(lower), *lower]


def _evenly(chips: int, count: int) -> list[int]:
    """The odd chips go to those who entered first."""
    each, odd = divmod(chips, count)
    return [each + 1] * odd + [each] * (count - odd)
