"""How a tournament's pot is divided."""

import random
from types import SimpleNamespace

import pytest

from bot.casino.contests import standings
from bot.casino.contests.prizes import Pot, entrants_to_reach_cap


def contest(entrants, stake=0, prize=0, most_gained=10**9):
    return SimpleNamespace(entrants=entrants, stake=stake, prize=prize, most_gained=most_gained)


def prizes(stacks, idle=0, **terms):
    pot = Pot.of(contest(len(stacks) + idle, **terms), len(stacks))
    return [pot.prize(stacks.index(s), stacks.count(s), n - stacks.index(s)).chips for n, s in enumerate(stacks)]


@pytest.mark.parametrize(
    ("stacks", "terms", "expected"),
    [
        ([5], {"prize": 101}, [101]),
        ([5, 4], {"stake": 10}, [20, 0]),
        ([5, 4, 3], {"prize": 101}, [71, 30, 0]),
        ([9, 9, 9, 4], {"prize": 1000, "stake": 50}, [400, 400, 400, 0]),
        ([9, 8, 7, 6, 5, 4], {"prize": 1000}, [500, 300, 200, 0, 0, 0]),
        ([9, 9, 7, 7, 7, 4], {"prize": 1000}, [400, 400, 67, 67, 66, 0]),
        ([9, 8, 7, 6, 5, 4], {"stake": 100, "most_gained": 60}, [160, 160, 160, 120, 0, 0]),
        ([9, 8], {"prize": 800, "idle": 4}, [500, 300]),
    ],
)
def test_prizes_are_those_worked_by_hand(stacks, terms, expected):
    assert prizes(stacks, **terms) == expected


def test_no_chip_is_lost_to_rounding():
    pick = random.Random(1).randint
    for _ in range(1000):
        stacks = sorted((pick(0, 5) for _ in range(pick(1, 30))), reverse=True)
        stake, prize = pick(0, 99), pick(0, 999)
        assert sum(prizes(stacks, stake=stake, prize=prize, most_gained=pick(0, 300))) == stake * len(stacks) + prize


def test_stakes_fall_with_the_place_and_never_pass_the_cap():
    pick = random.Random(2).randint
    for _ in range(1000):
        stacks = sorted((pick(0, 5) for _ in range(pick(1, 30))), reverse=True)
        stake, cap = pick(0, 99), pick(0, 300)
        won = prizes(stacks, pick(0, 9), stake=stake, most_gained=cap)
        assert won == sorted(won, reverse=True)
        assert won[0] <= stake + cap


def test_the_advertised_prizes_allow_for_the_cap():
    assert standings.advertised_prizes(contest(10, stake=500, most_gained=500)) == ((1000,) * 5, 5)


@pytest.mark.parametrize(("stake", "cap", "entrants"), [(500, 500, 3), (100, 500, 13), (500, 100, 2), (100, 210, 5)])
def test_the_field_that_reaches_the_cap_is_known_beforehand(stake, cap, entrants):
    assert entrants_to_reach_cap(stake, cap) == entrants
