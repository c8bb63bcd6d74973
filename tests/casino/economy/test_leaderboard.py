"""Who is on the boards and podiums."""

import json

import pytest

from bot.casino.admin import bars, members
from bot.casino.contests import tournaments
from bot.casino.economy import leaderboard, wallets
from bot.casino.economy.leaderboard import Period, last_winners, ranking
from bot.casino.members import download, privacy
from bot.casino.play import hands
from bot.model import Board, HouseAccount
from bot.store import ledger
from engine import Move
from tests.casino import tournament_play
from tests.harness import ADMIN, ANN, BOB, CAT, DAY

WAYS_OFF = {
    "barred": lambda floor: floor.do(ADMIN, bars.set_barred, ANN, True, ""),
    "hidden": lambda floor: floor.do(ADMIN, members.set_hidden, ANN, "", True, ""),
    "left": lambda floor: floor.run(leaderboard.update_members, {ANN: None}),
}


@pytest.fixture(autouse=True)
async def every_hand_wins(floor, stack):
    stack("TS 9H TD 9C")
    await floor.set(rules="decks=1,reshuffle_at=always")


def win(ctx, who, rounds=1, bet="1"):
    for _ in range(rounds):
        hands.bet(ctx, who, bet)
        hands.play(ctx, who, Move.STAY)


async def board(floor, kind, period=Period.ALL):
    return [(rank, row.user_id) for rank, row in (await floor.do(ADMIN, ranking, kind, period)).rows]


async def delete(floor, user):
    await floor.do(user, privacy.delete, await floor.do(user, privacy.propose_deletion))


@pytest.mark.parametrize("way", WAYS_OFF)
async def test_one_who_is_off_the_boards_wins_nothing(floor, way):
    contest = await tournament_play.start(floor, (ANN, BOB), prize="none")
    await tournament_play.win(floor, contest, ANN, 250)
    await tournament_play.win(floor, contest, BOB, 10)
    await floor.do(ANN, win, 1, "500")
    await floor.do(BOB, win)
    await WAYS_OFF[way](floor)
    for kind in (Board.CHIPS, Board.PROFIT):
        assert await board(floor, kind) == [(1, BOB)]
    assert (await floor.do(BOB, ranking, Board.CHIPS, Period.WEEK)).my_rank == 1
    await tournament_play.end(floor, contest)
    assert [(won.place, won.user_id, won.chips) for won in await floor.new_season()] == [(1, BOB, 1101)]
    await floor.do(ANN, wallets.look, ANN)
    assert ((1, ANN) in await board(floor, Board.PROFIT)) == (way == "left")
    assert [row.entry.user_id for row in (await tournament_play.end(floor, contest)).leaders] == [BOB]


@pytest.mark.parametrize(
    ("balances", "places"),
    [
        ([9, 9, 8, 8, 7], [1, 1, 3, 3]),
        ([9, 8, 8, 7], [1, 2, 2]),
        ([9] + [5] * 9, [1] + [2] * 9),
        ([9] + [5] * 10, [1]),
        ([5] * 11, []),
    ],
)
async def test_a_podiums_places_are_shared(floor, balances, places):
    for _season in range(2):
        await floor.run(ledger.set_wallets, list(enumerate(balances, ANN)), HouseAccount.IMPORT)
        winners = await floor.new_season()
    assert [(won.season, won.place) for won in winners] == [(2, place) for place in places]


async def test_a_past_winner_who_is_barred_leaves_a_gap_and_keeps_their_record(floor):
    await floor.run(ledger.set_wallets, [(ANN, 9), (BOB, 8)], HouseAccount.IMPORT)
    await floor.new_season()
    await WAYS_OFF["barred"](floor)
    assert [(won.place, won.user_id) for won in await floor.do(ADMIN, last_winners)] == [(2, BOB)]
    mine = await floor.run(lambda ctx: json.loads("".join(download.member_json(ctx, ANN))))
    assert mine["seasons"] == [{"season": 1, "place": 1, "chips": 9}]
    await floor.do(ADMIN, bars.set_barred, BOB, True, "")
    assert await floor.new_season() == []


@pytest.mark.parametrize(("barred", "ranks"), [(0, [2, 3, 4, 5]), (2, [1, 2, 4, 5]), (3, [1, 2, 3, 4])])
async def test_only_a_tournaments_winner_leaves_a_gap_and_each_rank_is_told_alike(floor, barred, ranks):
    users = [ANN + number for number in range(5)]
    contest = await tournament_play.start(floor, users)
    for user, bet in zip(users, (50, 40, 30, 20, 10), strict=True):
        await tournament_play.win(floor, contest, user, bet)
    await tournament_play.end(floor, contest)
    await floor.do(ADMIN, bars.set_barred, users.pop(barred), True, "")
    shown = [await floor.do(user, tournaments.show) for user in users]
    assert [row.rank for row in shown[0].leaders] == [each.mine.rank for each in shown] == ranks


async def test_deleting_gives_no_fresh_win_rate_and_lifts_no_hiding(floor, clock):
    await floor.do(ANN, win)
    await floor.do(ADMIN, members.set_hidden, CAT, "Cat", True, "")
    for user in (ANN, ANN, BOB, CAT):  # Bob has no record to lose.
        await delete(floor, user)
    for user in (ANN, BOB, CAT):
        await floor.do(user, wallets.claim_daily)
        await floor.do(user, win, 20)
    for period in (Period.ALL, Period.WEEK):
        assert await board(floor, Board.WIN_RATE, period) == [(1, BOB)]
    assert (await floor.do(ANN, ranking, Board.WIN_RATE, Period.ALL)).is_me_left_out
    assert await board(floor, Board.CHIPS) == [(1, ANN), (1, BOB)]
    clock.now += 7 * DAY
    await floor.do(ANN, win)
    assert await board(floor, Board.PROFIT, Period.WEEK) == [(1, ANN)]
    assert await board(floor, Board.PROFIT, Period.LAST_WEEK) == [(1, BOB)]
    clock.now += 358 * DAY
    assert await board(floor, Board.WIN_RATE) == [(1, ANN), (1, BOB)]


async def test_last_weeks_board_lasts_the_whole_of_this_week(floor, clock):
    await floor.do(ANN, win)
    assert await board(floor, Board.CHIPS, Period.LAST_WEEK) == []
    await floor.run_for(11.49)  # To Sunday, 23:45.
    assert await board(floor, Board.CHIPS, Period.LAST_WEEK) == [(1, ANN)]
    clock.set("2026-03-16T00:00+00:00")
    assert await board(floor, Board.CHIPS, Period.LAST_WEEK) == []
