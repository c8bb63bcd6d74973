"""The chips at stake in an export, and importing it again."""

import json
from functools import partial

import pytest

from bot.casino.contests import duels, schedule, tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.casino.economy import exports, imports
from bot.casino.importing.balances import read_balances
from bot.casino.importing.columns import ColumnChoices
from bot.casino.play import hands, tables
from bot.casino.snapshot import reading
from bot.store import contests
from engine import Move
from tests.harness import ADMIN, ANN, BOB, GUILD

ELSEWHERE = GUILD + 10**17


@pytest.fixture(autouse=True)
def a_pair_of_eights(stack):
    stack("8S 9H 8D 9C 2S 3S")


def exported(floor):
    with reading(floor.casino.path, GUILD) as tx:
        names, rows = exports.export_balances(tx)
        return [dict(zip(names, row, strict=True)) for row in rows]


def held(floor, user_id):
    """Return the member's chips and stakes."""
    return next((row["chips"], row["staked"]) for row in exported(floor) if row["user_id"] == str(user_id))


def previewed(floor, rows, guild_id):
    file = read_balances("file", json.dumps(rows).encode(), guild_id, ColumnChoices(), fix=False, most=10)
    with reading(floor.casino.path, guild_id) as tx:
        return imports.preview(tx, file)


async def tournament(floor):
    plan = await floor.do(
        ADMIN, tournaments.propose, TournamentOptions(hands=2, end="1 hour", stake="100", prize="500")
    )
    contest = await floor.do(ADMIN, tournaments.start, plan.confirmation_id)
    for user in (ANN, BOB):
        await floor.do(user, tournaments.enter, contest.id)
    return contest


async def test_a_split_hand_has_both_bets_staked(floor):
    await floor.set(rules="vegas")
    await floor.do(ANN, hands.bet, "500")
    await floor.do(ANN, hands.play, Move.SPLIT)
    assert held(floor, ANN) == (0, 1000)


async def test_a_finished_hand_has_nothing_staked(floor):
    await floor.do(ANN, hands.bet, "100")
    await floor.do(ANN, hands.play, Move.STAY)
    assert held(floor, ANN) == (900, 0)


async def test_a_seat_that_was_left_and_taken_again_is_staked_once(floor):
    table = await floor.do(ANN, partial(tables.open_table, is_insisting=True), "100")
    for use_case in (tables.join, tables.leave, tables.join):
        await floor.do(BOB, use_case, table.id, table.round_id)
    assert held(floor, ANN) == held(floor, BOB) == (900, 100)


async def test_a_duel_is_staked_once_it_is_accepted(floor):
    offer = await floor.do(ANN, duels.challenge, BOB, "Bob", "300")
    assert held(floor, ANN) == (1000, 0)
    await floor.do(BOB, duels.accept, offer.contest.id)
    assert held(floor, ANN) == held(floor, BOB) == (700, 300)


async def test_a_tournament_adds_its_stake_and_not_its_prize(floor):
    await tournament(floor)
    await floor.do(ANN, hands.bet, "10")
    assert (held(floor, ANN), held(floor, BOB)) == ((890, 110), (900, 100))


async def test_a_tournament_that_is_half_paid_counts_each_chip_once(floor):
    contest = await tournament(floor)

    def pay_the_first(ctx):
        called_off = contests.load(ctx, contest.id)
        called_off.is_called_off = True
        steps = schedule.wind_up(ctx, called_off)
        while called_off.pot == contest.prize + 200:
            next(steps)

    await floor.run(pay_the_first)
    assert sorted([held(floor, ANN), held(floor, BOB)]) == [(900, 100), (1000, 0)]


async def test_another_server_imports_the_chips_and_the_stakes(floor):
    await floor.do(ANN, hands.bet, "400")
    assert previewed(floor, exported(floor), ELSEWHERE).balances == {ANN: 1000}


async def test_a_stake_that_is_still_in_play_is_not_imported_twice(floor):
    await floor.do(ANN, hands.bet, "400")
    assert previewed(floor, exported(floor), GUILD).balances == {ANN: 600}


async def test_a_stake_that_was_lost_since_the_export_comes_back(floor):
    await floor.do(ANN, hands.bet, "400")
    rows = exported(floor)
    await floor.do(ANN, hands.play, Move.STAY)
    assert previewed(floor, rows, GUILD).balances == {ANN: 1000}
