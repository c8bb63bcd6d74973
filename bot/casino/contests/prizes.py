"""This module works out who gets what in a tournament. The standings and the payout both ask it, so they agree."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.model import Contest
from bot.store.boards import PODIUM

_SHARES = {6: (50, 30, 20), 3: (70, 30), 0: (100,)}
"""This maps the least number of entrants to each place's percentage."""


class Prize(NamedTuple):
    from_house: int
    from_stakes: int

    @property
    def chips(self) -> int:
        return self.from_house + self.from_stakes


@dataclass(frozen=True, slots=True)
class Pot:
    """A pot is a tournament's prize and stakes, divided among the places."""

    house: tuple[int, ...]
    stakes: tuple[int, ...]
    most_from_stakes: int
    """Nobody gets more of the stakes than this. What is over passes down to the next places."""

    @classmethod
    def of(cls, contest: Contest, finishers: int) -> "Pot":
        """Divide the pot. The shares of places that nobody fills go to the others, in proportion."""
        shares = next(shares for least, shares in _SHARES.items() if contest.entrants >= least)[: max(1, finishers)]
        stakes = contest.stake * contest.entrants
        return cls(_divided(contest.prize, shares), _divided(stakes, shares), contest.stake + contest.most_gained)

    def prize(self, ahead: int, tied: int = 1, index: int = 0) -> Prize:
        """Return the prize of one of `tied` equal finishers, with `ahead` others before them all.

        They share their places' prizes. `index` is the order of entry among them, by which odd chips go.
        """
        stakes = self._stakes_of_first(ahead + tied) - self._stakes_of_first(ahead)
        in_all = stakes + sum(self.house[ahead : ahead + tied])
        chips, from_stakes = (total // tied + (index < total % tied) for total in (in_all, stakes))
        return Prize(chips - from_stakes, from_stakes)

    def has_place(self, ahead: int) -> bool:
        """Return whether a finisher with this many others ahead is on the podium, or has stakes left to win."""
        return ahead < PODIUM or self.stakes_left(ahead) > 0

    def stakes_left(self, placed: int) -> int:
        """Return what is left of the stakes once the first `placed` finishers are paid."""
        return sum(self.stakes) - self._stakes_of_first(placed)

    def _stakes_of_first(self, places: int) -> int:
        # No place's share is larger than the one before, so the cap binds from the top down or not at all.
        return min(sum(self.stakes[:places]), places * self.most_from_stakes)


def entrants_to_reach_cap(stake: int, most_gained: int) -> int:
    """Return the fewest entrants with whom the cap on gifts cuts the first prize. The stake must not be 0."""
    cap = stake + most_gained
    fewest = [max(least, cap * 100 // (stake * shares[0]) + 1) for least, shares in _SHARES.items()]
    return min(count for count, beyond in zip(fewest, (None, *_SHARES), strict=False) if not beyond or count < beyond)


def _divided(chips: int, shares: tuple[int, ...]) -> tuple[int, ...]:
    lower = [chips * share // sum(shares) for share in shares[1:]]
    return chips - sum(lower), *lower
