"""These tests cover the daily challenge's ranks, streaks and expiry."""

import json
import shutil

import pytest

from bot.casino.achievements import Achievement
from bot.casino.coach import challenge
from bot.casino.host import health
from bot.model import ChallengeAnswer
from bot.store import casinos, file
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, ROOT, sql

COUNTS = "SELECT (SELECT count(*) FROM challenges), (SELECT count(*) FROM attempts)"


async def finish(floor, user, cost, wrong=10):
    fingerprint = (await floor.do(user, challenge.begin)).challenge.fingerprint
    for index in range(10):
        progress = await floor.do(
            user, challenge.answer, fingerprint, index, ChallengeAnswer(Move.HIT, cost * (index < wrong))
        )
    return progress.attempt


async def test_ties_share_a_place_and_the_barred_have_none(floor):
    mine = [await finish(floor, user, cost) for user, cost in ((ANN, 0), (BOB, 0), (CAT, 7))][-1]
    board = await floor.do(CAT, challenge.board, mine)
    assert ([rank for rank, _ in board.rows], board.my_rank) == ([1, 1, 3], 3)
    assert sql(floor.casino.path, "SELECT achievements FROM members") == [(Achievement.PERFECT_CHALLENGE,)] * 2
    await floor.run(lambda ctx: setattr(ctx.members.get(ANN), "is_barred", True))
    board = await floor.do(CAT, challenge.board, mine)
    assert ([(rank, row.user_id) for rank, row in board.rows], board.my_rank) == ([(1, BOB), (2, CAT)], 2)


async def test_a_missed_day_ends_a_streak(floor):
    streaks = []
    for days in (0, 1, 2):
        await floor.run_for(days)
        streaks.append((await finish(floor, ANN, 1)).streak)
    assert streaks == [1, 2, 1]


async def test_a_change_of_time_zone_or_rules_keeps_todays_challenge(floor, clock):
    clock.now += DAY // 2
    today = (await floor.do(ANN, challenge.begin)).challenge
    await floor.set(time_zone="America/New_York", rules="vegas")
    assert (await floor.do(ANN, challenge.begin)).challenge == today


async def test_a_challenge_expires_after_three_days(floor):
    for days in (0, 1, 2.5):
        await floor.run_for(days)
        await finish(floor, ANN, 1)
    assert sql(floor.casino.path, COUNTS) == [(2, 2)]


async def test_challenges_go_with_their_server(floor):
    await finish(floor, ANN, 1)
    while await floor.run(casinos.delete_some):
        pass
    assert sql(floor.casino.path, COUNTS) == [(0, 0)]


async def test_right_answers_rank_first_and_their_cost_only_breaks_ties(floor):
    attempts = {
        user: await finish(floor, user, *how) for user, how in {ANN: (1, 3), BOB: (900, 2), CAT: (50, 2)}.items()
    }
    board = await floor.do(ADMIN, challenge.board, attempts[ANN])
    assert [(rank, row.user_id, row.right) for rank, row in board.rows] == [(1, CAT, 8), (2, BOB, 8), (3, ANN, 7)]
    assert [(await floor.do(user, challenge.board, mine)).my_rank for user, mine in attempts.items()] == [3, 2, 1]


async def stay_connected(floor, days):
    """Let days pass with no outage, without the cost of a heartbeat for each minute."""
    await floor.run(health.beat, 1, 1, 1, "")
    sql(
        floor.casino.path,
        "UPDATE uptimes SET ended_at = ? WHERE id = (SELECT max(id) FROM uptimes)",
        floor.casino.clock.now + int(days * DAY),
    )
    await floor.run_for(days)


@pytest.mark.parametrize(
    ("on", "off", "on_again", "streak"),
    [(0.5, 1, 0.5, 2), (0.5, 9, 0.9, 2), (0.5, 4.6, 1.3, 2), (0.5, 1, 1.5, 1), (1.5, 1, 0.5, 1), (0.5, 0.4, 1, 1)],
)
async def test_only_days_on_which_the_bot_was_off_leave_a_streak_whole(floor, clock, on, off, on_again, streak):
    await finish(floor, ANN, 1)  # At noon.
    await stay_connected(floor, on)
    clock.now += int(off * DAY)
    await stay_connected(floor, on_again)
    assert (await finish(floor, ANN, 1)).streak == streak


async def test_an_upgrade_counts_the_right_answers_of_older_attempts(tmp_path):
    old = shutil.copy(ROOT / "tests/releases/1.1.0/database.sqlite", tmp_path / "old.db")
    sql(old, "UPDATE attempts SET answers = ?", json.dumps([["hit", 0]] * 7 + [["stay", 10], ["hit", 100], ["hit", 5]]))
    file.open_for_writing(old).close()
    assert sql(old, "SELECT DISTINCT right_answers FROM attempts") == [(7,)]
