"""Tournaments, with no front end."""

import asyncio

import pytest

from bot.casino import dispatcher, jobs
from bot.casino.admin import bars
from bot.casino.coach import hints
from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import TournamentOptions
from bot.casino.dispatcher import Dispatcher
from bot.casino.economy import wallets
from bot.casino.host import audit, backups
from bot.casino.members import privacy
from bot.casino.play import fairness, hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.store import claims
from engine import Move
from tests.casino.tournament_play import end, inside, start, win
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, GUILD, HOUR, Floor, assert_sound, seconds, sql

WIN = "TS 9H TD 9C"
THREE = (ANN, BOB, CAT)


@pytest.fixture(autouse=True)
async def every_hand_wins(floor, stack):
    stack(WIN)
    await floor.set(rules="decks=1,reshuffle_at=always")


async def wallets_of(floor):
    return [await floor.chips(user) for user in THREE]


async def test_an_open_last_hand_stays_and_counts(floor):
    contest = await start(floor)
    await win(floor, contest, ANN, 50)
    await inside(floor, contest, BOB, hands.bet, "250")
    over = await end(floor, contest)
    assert [(row.entry.user_id, row.entry.final_stack) for row in over.leaders] == [(BOB, 1250), (ANN, 1050)]
    assert await wallets_of(floor) == [900 + 390, 900 + 910, 900]  # 30% and 70% of 1,000 + 3 × 100.


async def test_entering_twice_costs_one_stake(floor):
    contest = await start(floor)
    await floor.do(ANN, tournaments.enter, contest.id)
    assert await wallets_of(floor) == [900, 900, 900]


async def test_stopping_while_ahead_wins_nothing(floor):
    contest = await start(floor, hands=2)
    for user, bet in ((ANN, 250), (BOB, 10), (BOB, 10)):
        await win(floor, contest, user, bet)
    await end(floor, contest)
    assert await wallets_of(floor) == [900, 900 + 1300, 900]


async def test_losing_the_stack_counts_as_finishing(floor, stack):
    stack("9H TS 9C TD")
    contest = await start(floor, hands=5, max_bet="1000")
    await inside(floor, contest, ANN, hands.bet, "1000")
    await inside(floor, contest, ANN, hands.play, Move.STAY)
    assert [(row.entry.final_stack, row.chips) for row in (await end(floor, contest)).leaders] == [(0, 1300)]


async def test_if_nobody_finishes_the_stakes_go_back_and_no_prize_is_made(floor):
    await end(floor, await start(floor))
    assert await wallets_of(floor) == [1000, 1000, 1000]


async def test_stakes_that_the_cap_keeps_from_the_finishers_go_back_to_the_others(floor):
    await floor.set(gifts=50)
    contest = await start(floor, prize="none")
    await win(floor, contest, ANN, 10)
    await end(floor, contest)
    assert await wallets_of(floor) == [900 + 150, 900 + 75, 900 + 75]


async def test_a_new_account_cannot_enter_for_a_prize(floor, clock):
    await floor.set(min_account_age=30)
    with pytest.raises(Refusal, match="30 days old"):
        await start(floor, [claims.first_id_at(clock.now - DAY)], stake="none")


async def test_a_new_account_that_entered_before_the_limit_wins_nothing(floor, clock):
    new = claims.first_id_at(clock.now - DAY)
    contest = await start(floor, [new, ANN], stake="none")
    await win(floor, contest, new, 250)
    await win(floor, contest, ANN, 10)
    await floor.set(min_account_age=30)
    assert [row.entry.user_id for row in (await floor.do(ANN, tournaments.show)).leaders] == [ANN]
    await end(floor, contest)
    assert [await floor.chips(user) for user in (new, ANN)] == [1000, 2000]


async def test_entry_needs_the_chosen_role(floor):
    contest = await start(floor, [], role_id=5)
    with pytest.raises(Refusal, match="for members with"):
        await floor.do(ANN, tournaments.enter, contest.id, {6})
    assert (await floor.do(ANN, tournaments.enter, contest.id, {5})).mine


async def test_each_shuffle_is_the_one_whose_hash_was_shown_before_the_bet(floor):
    contest = await start(floor, hands=2)
    shown = [(await floor.do(ANN, tournaments.show)).commitment]
    await inside(floor, contest, ANN, hands.bet, "10")
    shown.append((await inside(floor, contest, ANN, hands.play, Move.STAY)).progress.next_commitment)
    await win(floor, contest, ANN, 10)
    shoe_ids = sql(floor.casino.path, "SELECT shoe_id FROM rounds ORDER BY id")
    for commitment, (shoe_id,) in zip(shown, shoe_ids, strict=True):
        assert commitment in (await inside(floor, contest, ANN, fairness.receipt, shoe_id)).text


async def test_a_tie_longer_than_a_batch_is_paid_what_each_was_shown(floor, monkeypatch):
    monkeypatch.setattr("bot.store.contests.BATCH", 2)
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    users = range(1, 8)
    contest = await start(floor, users)
    for user in users:
        await win(floor, contest, user, {1: 50, 7: 10}.get(user, 20))
    shown = [(await floor.do(user, tournaments.show)).mine.chips for user in users]
    await end(floor, contest)
    assert [await floor.chips(user) - 900 for user in users] == shown == [850, 170, 170, 170, 170, 170, 0]


async def change(floor, **options):
    prompt = await floor.do(ADMIN, tournaments.propose, TournamentOptions(**options))
    return await floor.do(ADMIN, tournaments.change, prompt.confirmation_id)


async def latest_at(floor, moment):
    floor.casino.clock.set(moment)
    await floor.dispatcher.run_due()
    return (await floor.do(ADMIN, tournaments.show)).contest


async def test_nobody_enters_before_a_later_start(floor):
    contest = await start(floor, start="2 days")
    assert await wallets_of(floor) == [1000, 1000, 1000]
    await latest_at(floor, "2026-03-06T12:00Z")
    assert (await floor.do(ANN, tournaments.enter, contest.id)).mine


async def test_a_planned_one_outlasts_a_new_season(floor):
    await floor.do(ANN, wallets.claim_daily)
    await start(floor, start="2 days")
    await floor.new_season()
    assert (await latest_at(floor, "2026-03-06T12:00Z")).state == "running"
    assert_sound(floor.casino.path)


async def test_a_weekly_one_keeps_its_hour_after_summer_time_skips_it(floor):
    await floor.set(time_zone="Europe/Berlin")
    await start(floor, [], start="2026-03-22 2:30", end="3 hours", weekly=True)
    await latest_at(floor, "2026-03-22T02:00Z")
    await latest_at(floor, "2026-03-29T02:00Z")
    third = await latest_at(floor, "2026-04-05T02:00Z")
    assert (third.starts_at, third.ends_at) == (seconds("2026-04-05T02:30+02:00"), seconds("2026-04-05T05:30+02:00"))


async def test_a_moved_end_holds_for_this_week_only(floor):
    await start(floor, weekly=True)
    await change(floor, end="3 hours")
    assert (await latest_at(floor, "2026-03-04T14:00Z")).state == "running"
    assert (await latest_at(floor, "2026-03-04T15:00Z")).state == "over"
    assert (await latest_at(floor, "2026-03-11T12:00Z")).ends_at == seconds("2026-03-11T13:00Z")


async def test_an_end_can_come_sooner(floor):
    await start(floor)
    await change(floor, end="10m")
    assert (await latest_at(floor, "2026-03-04T12:10Z")).state == "over"


@pytest.mark.parametrize("typed", ["9m", "8 days", "2020-01-01"])
async def test_an_end_is_not_moved_too_close_or_into_next_week(floor, typed):
    await start(floor, weekly=True)
    with pytest.raises(Refusal, match="earliest end"):
        await change(floor, end=typed)


async def test_a_late_confirmation_still_gives_ten_minutes(floor, clock):
    await start(floor)
    prompt = await floor.do(ADMIN, tournaments.propose, TournamentOptions(end="10m"))
    clock.now += 9 * 60
    assert (await floor.do(ADMIN, tournaments.change, prompt.confirmation_id)).contest.ends_at == clock.now + 600


async def test_new_terms_begin_next_week(floor):
    await start(floor, weekly=True)
    this = (await change(floor, hands=9, start="Friday 18:00")).contest
    assert (this.hands, this.entrants, this.state) == (1, 3, "running")
    following = await latest_at(floor, "2026-03-06T18:00Z")
    assert (following.hands, following.stake, following.ends_at) == (9, 100, seconds("2026-03-06T19:00Z"))


async def test_the_repeats_stop_without_calling_this_one_off(floor):
    contest = await start(floor, weekly=True)
    await change(floor, weekly=False)
    last = await latest_at(floor, "2026-03-11T12:00Z")
    assert (last.id, last.is_called_off) == (contest.id, False)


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
    contest = await start(floor, hands=2)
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
    await floor.do(ADMIN, bars.set_barred, ANN, True, "")
    await end(floor, contest)
    assert await wallets_of(floor) == [900, 900 + 300, 900]


@pytest.mark.parametrize("set_back", [0, HOUR])
async def test_a_deletion_leaves_the_stake_and_gives_no_second_try(floor, clock, set_back):
    contest = await start(floor, prize="none")
    clock.now -= set_back
    await inside(floor, contest, ANN, hands.bet, "250")
    await floor.do(ANN, privacy.delete, await floor.do(ANN, privacy.propose_deletion))
    assert not sql(floor.casino.path, "SELECT 1 FROM members WHERE casino_id < 0 AND id = ?", ANN)
    with pytest.raises(Refusal, match="only the next"):
        await floor.do(ANN, tournaments.enter, contest.id)
    for user in (BOB, CAT):
        await win(floor, contest, user, 10)
    over = await end(floor, contest)
    assert [(row.entry.user_id, row.entry.from_stakes) for row in over.leaders] == [(BOB, 150), (CAT, 150)]


async def test_a_restored_one_goes_on_from_new_shoes(floor, clock, tmp_path):
    await floor.set(rules="vegas")
    contest = await start(floor, prize="none", hands=2)
    await win(floor, contest, ANN, 10)
    backups.copy(floor.casino.path, tmp_path / "restored.db")
    async with CasinoRunner(tmp_path / "restored.db", Settings(), clock) as restored:
        again = Floor(restored)
        again.request = floor.request
        await win(again, contest, ANN, 10)
        await end(again, contest)
        assert await wallets_of(again) == [900 + 300, 900, 900]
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
