"""Breaks and deletions that cross casinos, and what keeps the bot's own casino open and small."""

import random
from contextlib import suppress

import pytest

from bot.casino import jobs
from bot.casino.admin import seasons
from bot.casino.contests import duels
from bot.casino.dispatcher import next_slice
from bot.casino.economy import wallets
from bot.casino.members import everywhere, privacy
from bot.casino.play import hands, tables
from bot.casino.refusals import Refusal
from bot.model import OWN_CASINO_ID
from engine import BlackjackError, Move
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, GUILD, MINUTE, assert_sound, sql, tables_that_name


@pytest.fixture
def ask(floor):
    """Act for a member, by default in the bot's own casino, and leave any job that it starts unfinished."""

    async def act(user_id, use_case, *args, casino_id=OWN_CASINO_ID):
        return (await floor.casino.answer(use_case, floor.request(user_id, casino_id), *args)).result()

    return act


@pytest.fixture
def slow_jobs(monkeypatch):
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)


async def take_break(floor, duration):
    return await floor.do(ANN, privacy.begin, (await floor.do(ANN, privacy.propose, duration)).confirmation_id)


async def test_a_deletion_holds_up_only_its_member(ask, slow_jobs, casino):
    for user in (ANN, BOB):
        await ask(user, wallets.claim_daily)
    for user in (ANN, BOB):
        await ask(user, privacy.delete, await ask(user, privacy.propose_deletion))
    assert len(sql(casino.path, "SELECT * FROM jobs WHERE kind = 'delete member'")) == 2
    await ask(CAT, wallets.claim_daily)
    with pytest.raises(Refusal, match="being deleted"):
        await ask(ANN, hands.bet, "1")


async def test_a_deletion_on_a_closed_server_waits_for_it(floor, ask, slow_jobs, casino, clock):
    await floor.do(ANN, wallets.claim_daily)
    await ask(ADMIN, seasons.start, await floor.do(ADMIN, seasons.propose), casino_id=GUILD)
    await ask(ANN, everywhere.delete, await ask(ANN, privacy.propose_deletion), [GUILD])
    assert not await floor.run(everywhere.start_queued, ANN)
    await floor.dispatcher.run_due()
    clock.now += MINUTE
    await floor.tidy()
    assert tables_that_name(casino.path, ANN) == {"members"}


async def test_a_break_everywhere_outlasts_a_deletion_and_ends_on_time(floor, ask, clock):
    until = await floor.do(ANN, everywhere.spread_break, await take_break(floor, "1 day"))
    await ask(ANN, privacy.delete, await ask(ANN, privacy.propose_deletion))
    clock.now = until - 1
    with pytest.raises(Refusal, match="on a break"):
        await ask(ANN, hands.bet, "1", casino_id=GUILD + 1)
    clock.now = until
    await ask(ANN, hands.bet, "1", casino_id=GUILD + 1)


async def test_an_old_offer_does_not_spread_a_longer_break(floor):
    shown = await take_break(floor, "1 day")
    await take_break(floor, "6 months")
    assert await floor.do(ANN, everywhere.spread_break, shown) == shown


async def test_a_longer_break_in_dms_does_not_come_along(floor, ask, clock):
    await ask(ANN, privacy.begin, (await ask(ANN, privacy.propose, "6 months")).confirmation_id)
    clock.now = await floor.do(ANN, everywhere.spread_break, await take_break(floor, "1 day"))
    await floor.do(ANN, hands.bet, "1")


async def test_a_wallet_goes_after_a_year_without_use(floor, ask, casino, clock):
    await floor.do(CAT, wallets.claim_daily)
    for user in (ANN, BOB):
        await ask(user, hands.bet, "100")
    clock.now += 300 * DAY
    await ask(BOB, wallets.claim_daily)
    clock.now += 61 * DAY
    await floor.run_for(3)
    assert "accounts" in tables_that_name(casino.path, ANN)
    await floor.run_for(4)
    assert not tables_that_name(casino.path, ANN)
    assert sql(casino.path, "SELECT id FROM accounts WHERE id > 0 ORDER BY id") == [(BOB,), (CAT,)]


async def test_friends_playing_on_during_deletions_leave_the_books_sound(floor, ask, slow_jobs, casino):
    pick, users, lobby, offer, deletions = random.Random(1).choice, (ANN, BOB, CAT), (0, 0), 0, 0
    for _step in range(600):
        user = pick(users)
        with suppress(BlackjackError):
            match pick("ojjdmmmmcabxsss"):
                case "o":
                    table = await ask(user, tables.open_table, "1")
                    lobby = table.id, table.round_id
                case "j":
                    await ask(user, tables.join, *lobby, "1")
                case "d":
                    await ask(user, tables.deal_now, *lobby)
                case "m":
                    await ask(user, hands.play, Move.STAY)
                case "c":
                    offer = (await ask(user, duels.challenge, pick(users), "Friend", None)).contest.id
                case "a":
                    await ask(user, duels.accept, offer)
                case "b":
                    casino.clock.now += DAY
                    await ask(user, wallets.claim_daily)
                case "x":
                    await ask(user, privacy.delete, await ask(user, privacy.propose_deletion))
                    deletions += 1
                case "s":
                    for (job_id,) in sql(casino.path, "SELECT id FROM jobs WHERE kind = 'delete member'"):
                        await casino.run(next_slice, OWN_CASINO_ID, job_id)
        lobby = next(iter(sql(casino.path, "SELECT id, round_id FROM tables ORDER BY id DESC")), lobby)
    assert deletions > 10
    assert_sound(casino.path)
