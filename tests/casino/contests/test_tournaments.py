"""Tournaments, with no front end."""

import asyncio
import random
from dataclasses import replace
from types import SimpleNamespace

import pytest

from bot.casino import dispatcher, jobs
from bot.casino.admin import chips
from bot.casino.coach import hints
from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.casino.dispatcher import Dispatcher
from bot.casino.economy import wallets
from bot.casino.host import audit, backups
from bot.casino.members import privacy
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from engine import Move
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, GUILD, HOUR, Floor, assert_sound, sql

WIN = "TS 9H TD 9C"
THREE = (ANN, BOB, CAT)


@pytest.fixture(autouse=True)
async def every_hand_wins(floor, stack):
    stack(WIN)
    await floor.set(rules="decks=1,reshuffle_at=always")


async def start(floor, entrants=THREE, **options):
    plan = await floor.do(
        ADMIN, tournaments.propose, TournamentOptions(**{"hands": 2, "end": "1 hour", "stake": "100"} | options)
    )
    contest = await floor.do(ADMIN, tournaments.start, plan.confirmation_id)
    for user in entrants:
        await floor.do(user, tournaments.enter, contest.id)
    return contest


async def inside(floor, contest, user, use_case, *args):
    return (await floor.casino.answer(use_case, replace(floor.request(user), contest_id=contest.id), *args)).result()


async def win(floor, contest, user, bet):
    await inside(floor, contest, user, hands.bet, str(bet))
    await inside(floor, contest, user, hands.play, Move.STAY)


async def end(floor, contest):
    floor.casino.clock.now = contest.ends_at
    await floor.dispatcher.run_due()
    return await floor.do(ADMIN, tournaments.show, contest.id)


async def wallets_of(floor):
    return [await floor.chips(user) for user in THREE]


def awards(scores, stake=0, prize=0, most_gained=10**9):
    contest = SimpleNamespace(entrants=len(scores), stake=stake, prize=prize, most_gained=most_gained)
    found = tournaments.share_out(contest, [SimpleNamespace(score=score) for score in scores])
    return [(award.place, award.from_house + award.from_stakes) for award in found]


@pytest.mark.parametrize(
    ("scores", "terms", "expected"),
    [
        ([5], {"prize": 101}, [(1, 101)]),
        ([5, 4], {"stake": 10}, [(1, 20), (2, 0)]),
        ([5, 4, 3], {"prize": 101}, [(1, 71), (2, 30), (3, 0)]),
        ([9, 9, 9, 4], {"prize": 1000, "stake": 50}, [(1, 400), (1, 400), (1, 400)]),
        ([9, 8, 7, 6, 5, 4], {"prize": 1000}, [(1, 500), (2, 300), (3, 200)]),
        ([9, 9, 7, 7, 7, 4], {"prize": 1000}, [(1, 400), (1, 400), (3, 67), (3, 67), (3, 66)]),
        ([9, 8, 7, 6, 5, 4], {"stake": 100, "most_gained": 60}, [(1, 160), (2, 160), (3, 160), (4, 120)]),
    ],
)
def test_prizes_worked_by_hand(scores, terms, expected):
    assert awards(scores, **terms) == expected


def test_no_chip_is_lost_to_rounding_and_no_stakes_pass_the_cap():
    pick = random.Random(1).randint
    for _ in range(2000):
        scores = sorted((pick(0, 5) for _ in range(pick(1, 30))), reverse=True)
        stake, prize, cap = pick(0, 99), pick(0, 999), pick(0, 300)
        assert sum(won for _, won in awards(scores, stake, prize, cap)) == stake * len(scores) + prize
        from_stakes = [won for _, won in awards(scores, stake, 0, cap)]
        assert max(from_stakes) <= stake + cap
        assert from_stakes == sorted(from_stakes, reverse=True)


async def test_open_hands_stay_and_unplayed_ones_cost_the_least_bet(floor):
    contest = await start(floor)
    await floor.do(ANN, tournaments.enter, contest.id)
    await win(floor, contest, ANN, 50)
    await win(floor, contest, ANN, 50)
    await inside(floor, contest, BOB, hands.bet, "250")
    assert await wallets_of(floor) == [900, 900, 900]
    over = await end(floor, contest)
    assert [(row.entry.user_id, row.entry.score) for row in over.leaders] == [(BOB, 1240), (ANN, 1100), (CAT, 980)]
    assert await wallets_of(floor) == [900 + 390, 900 + 910, 900]  # 30% and 70% of 1,000 + 3 × 100.


async def test_its_own_limits_hold_and_it_gives_no_hints(floor, clock):
    contest = await start(floor, hands=1)
    with pytest.raises(Refusal, match="250"):
        await inside(floor, contest, ANN, hands.bet, "251")
    await inside(floor, contest, ANN, hands.bet, "250")
    with pytest.raises(Refusal, match=r"(?i)hints"):
        await inside(floor, contest, ANN, hints.ask)
    await inside(floor, contest, ANN, hands.play, Move.STAY)
    with pytest.raises(Refusal, match="played"):
        await inside(floor, contest, ANN, hands.bet, "10")
    with pytest.raises(Refusal, match="not in that contest"):
        await inside(floor, contest, ADMIN, hands.bet, "10")
    with pytest.raises(Refusal):
        await inside(floor, contest, BOB, wallets.claim_daily)
    clock.now = contest.ends_at
    with pytest.raises(Refusal, match=r"(?i)over|ended"):
        await inside(floor, contest, BOB, hands.bet, "10")


async def test_a_break_and_the_days_limit_hold(floor):
    contest = await start(floor)
    await floor.set(rounds_per_day=1)
    await floor.do(BOB, privacy.begin, (await floor.do(BOB, privacy.propose, "1 day")).confirmation_id)
    await win(floor, contest, ANN, 10)
    for user, why in ((ANN, "a day|today"), (BOB, "break")):
        with pytest.raises(Refusal, match=why):
            await inside(floor, contest, user, hands.bet, "10")


async def test_spare_accounts_are_no_way_round_the_cap_on_gifts(floor):
    await floor.set(gifts=500)
    contest = await start(floor, [ANN, *range(1, 10)], stake="1000", prize="none")
    await win(floor, contest, ANN, 250)
    await end(floor, contest)
    assert await floor.chips(ANN) == 1500
    with pytest.raises(Refusal):
        await floor.do(1, wallets.give, ANN, "Ann", "1")


async def test_calling_it_off_returns_every_stake(floor):
    contest = await start(floor, weekly=True)
    await inside(floor, contest, ANN, hands.bet, "250")
    await floor.do(
        ADMIN, tournaments.call_off, (await floor.do(ADMIN, tournaments.propose, TournamentOptions())).confirmation_id
    )
    await floor.run_for(8)
    assert await wallets_of(floor) == [1000, 1000, 1000]
    assert sql(floor.casino.path, "SELECT state FROM contests") == [("over",)]


async def test_a_weekly_one_comes_again_at_its_time_and_skips_what_the_bot_missed(floor, clock):
    first = await start(floor, weekly=True)
    clock.now += 15 * DAY
    await floor.dispatcher.run_due()
    clock.now = first.starts_at + 21 * DAY + 60
    await floor.dispatcher.run_due()
    times = sql(floor.casino.path, "SELECT starts_at - ?1, ends_at - ?1, entrants FROM contests", first.starts_at)
    assert times == [(0, HOUR, 3), (21 * DAY, 21 * DAY + HOUR, 0)]


async def test_a_new_season_calls_it_off(floor):
    contest = await start(floor)
    await inside(floor, contest, ANN, hands.bet, "250")
    await floor.new_season()
    assert sql(floor.casino.path, "SELECT max(chips) FROM winners") == [(1000,)]
    assert (await end(floor, contest)).contest.is_called_off
    assert await wallets_of(floor) == [1000, 1000, 1000]


async def test_a_barred_leader_wins_nothing(floor):
    contest = await start(floor, prize="none")
    await win(floor, contest, ANN, 250)
    await win(floor, contest, BOB, 10)
    await floor.do(ADMIN, chips.set_barred, ANN, True, "")
    await end(floor, contest)
    assert await wallets_of(floor) == [900, 900 + 210, 900 + 90]


@pytest.mark.parametrize("set_back", [0, HOUR])
async def test_a_deletion_leaves_the_stake_and_gives_no_second_try(floor, clock, set_back):
    contest = await start(floor, prize="none")
    clock.now -= set_back
    await inside(floor, contest, ANN, hands.bet, "250")
    await floor.do(ANN, privacy.delete, await floor.do(ANN, privacy.propose_deletion))
    assert not sql(floor.casino.path, "SELECT 1 FROM members WHERE casino_id < 0 AND id = ?", ANN)
    with pytest.raises(Refusal, match="only the next"):
        await floor.do(ANN, tournaments.enter, contest.id)
    over = await end(floor, contest)
    assert [(row.entry.user_id, row.entry.from_stakes) for row in over.leaders] == [(BOB, 150), (CAT, 150)]


async def test_a_restored_one_goes_on_from_new_shoes(floor, clock, tmp_path):
    await floor.set(rules="vegas")
    contest = await start(floor, prize="none")
    await win(floor, contest, ANN, 10)
    backups.copy(floor.casino.path, tmp_path / "restored.db")
    async with CasinoRunner(tmp_path / "restored.db", Settings(), clock) as restored:
        again = Floor(restored)
        again.request = floor.request
        await win(again, contest, ANN, 10)
        await end(again, contest)
        assert await wallets_of(again) == [900 + 210, 900 + 45, 900 + 45]
    assert sql(restored.path, "SELECT count(DISTINCT shoe_id) FROM rounds") == [(2,)]
    assert_sound(restored.path)


async def test_it_ends_once_with_two_processes_that_stop_after_every_step(floor, clock, monkeypatch):
    contest = await start(floor, range(1, 31), prize="none")
    for user in range(1, 31):
        await inside(floor, contest, user, hands.bet, str(10 + user))
    clock.now += DAY
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    ((job_id,),) = sql(floor.casino.path, "SELECT id FROM jobs WHERE due_at = ?", contest.ends_at)
    for _ in range(5):
        await floor.run(dispatcher.next_slice, job_id)
        assert await floor.do(ANN, wallets.look, ANN)
        assert_sound(floor.casino.path)
    async with CasinoRunner(floor.casino.path, Settings(), clock) as second:
        await asyncio.gather(floor.dispatcher.run_due(), Dispatcher(second).run_due())
    assert [await floor.chips(user) for user in range(24, 31)] == [900, 900, 1500, 1500, 1500, 1500, 1500]
    assert sql(floor.casino.path, "SELECT count(*) FROM jobs WHERE state LIKE '%is_result\": 1%'") == [(1,)]


@pytest.mark.parametrize(
    ("damage", "finding"),
    [("UPDATE entries SET score = score + 1", "score of"), ("UPDATE contests SET entrants = 4", "the escrow holds")],
)
async def test_the_audit_finds_a_wrong_score_or_escrow(floor, tmp_path, damage, finding):
    await start(floor)
    backups.copy(floor.casino.path, tmp_path / "copy.db")
    sql(tmp_path / "copy.db", damage)
    with reading(tmp_path / "copy.db") as tx:
        assert finding in next(audit.findings(tx))


async def test_a_deleted_server_leaves_nothing_of_its_contests(floor):
    await inside(floor, await start(floor, weekly=True), ANN, hands.bet, "10")
    await floor.tidy()
    await floor.run_for(40, present=(GUILD + 1,))
    for table in ("contests", "entries", "rounds", "shoes", "accounts", "members"):
        assert not sql(floor.casino.path, f"SELECT 1 FROM {table}")
