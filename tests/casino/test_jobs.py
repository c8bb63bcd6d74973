"""Long work, cut into its smallest slices and stopped after each one."""

import asyncio
import shutil

import pytest

from bot.casino import dispatcher, jobs
from bot.casino.admin import seasons
from bot.casino.economy import imports, leaderboard, wallets
from bot.casino.host import audit, presence
from bot.casino.members import privacy
from bot.casino.play import hands, tables
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.model import EVERYWHERE, HouseAccount
from bot.store import ledger
from engine import Move
from tests.harness import ADMIN, ANN, BOB, BOT, CAT, DAY, GUILD, sql

CROWD = range(1000, 1250)
NEIGHBOUR = GUILD + 1
BEFORE = dict.fromkeys(CROWD, 5) | {ANN: 1000 + 110 - 10, BOB: 990, CAT: 990}


@pytest.fixture(autouse=True)
async def past(floor, stack, monkeypatch):
    """Ann has won 110 rounds and has a hand open. So has Bob, and Cat waits at a table."""

    def play(ctx):
        ledger.set_wallets(ctx, [(user, 5) for user in CROWD], HouseAccount.IMPORT)
        for _ in range(110):
            hands.bet(ctx, floor.request(ANN), "1")
            hands.play(ctx, floor.request(ANN), Move.STAY)

    stack("TS 9H TD 9C")
    await floor.set(rules="decks=1,reshuffle_at=always")
    await floor.run(play)
    for user, use_case in ((ANN, hands.bet), (BOB, hands.bet), (CAT, tables.open_table)):
        await floor.do(user, use_case, "10")
    await floor.do(ANN, wallets.claim_daily, guild_id=NEIGHBOUR)
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)


async def confirm(floor, user, propose, use_case):
    (await floor.casino.answer(use_case, floor.request(user), await floor.do(user, propose))).result()


async def start_season(floor):
    await confirm(floor, ADMIN, seasons.propose, seasons.start)


async def start_deletion(floor):
    await confirm(floor, ANN, privacy.propose_deletion, privacy.delete)


async def stage(floor):
    import_id = await floor.run(imports.begin)
    await floor.run(imports.stage, import_id, [(user, 9) for user in range(1100, 1400)])
    return import_id


async def start_import(floor):
    await floor.run(imports.start, await stage(floor), 300, 2700)


async def start_removal(floor):
    await floor.run(presence.removed, BOT)
    for _ in range(15):
        floor.casino.clock.now += 2 * DAY
        await floor.casino.run(presence.roll_call, EVERYWHERE, BOT, {NEIGHBOUR})


def seen_by_an_export(path):
    with reading(path) as tx:
        assert not list(audit.findings(tx))
    with reading(path, GUILD) as tx:
        return dict(ledger.wallets(tx))


JOBS = {
    "a season": (start_season, dict.fromkeys(BEFORE, 1000)),
    "an import": (start_import, BEFORE | dict.fromkeys(range(1100, 1400), 9)),
    "a member's deletion": (start_deletion, {user: chips for user, chips in BEFORE.items() if user != ANN}),
    "a server's deletion": (start_removal, {}),
}


@pytest.mark.parametrize(("start", "after"), JOBS.values(), ids=list(JOBS))
async def test_a_job_closes_only_its_server_and_ends_whole_after_a_crash_anywhere(floor, tmp_path, start, after):
    path, slices = floor.casino.path, 0
    await start(floor)
    while waiting := sql(path, "SELECT id FROM jobs WHERE closes"):
        for use_case, *args in ((wallets.claim_daily,), (wallets.look, BOB)):
            with pytest.raises(Refusal, match="closed for a moment, while"):
                await floor.do(BOB, use_case, *args)
        assert (await floor.do(ANN, wallets.look, ANN, guild_id=NEIGHBOUR)).chips == 1200
        assert seen_by_an_export(path) == after

        for suffix in ("", "-wal"):  # What a kill at this moment would leave.
            shutil.copy(f"{path}{suffix}", tmp_path / f"killed.db{suffix}")
        async with CasinoRunner(tmp_path / "killed.db", Settings(), floor.casino.clock) as restarted:
            await dispatcher.Dispatcher(restarted).run_due()
        assert (
            dict(sql(restarted.path, "SELECT id, balance FROM accounts WHERE id > 0 AND casino_id = ?", GUILD)) == after
        )

        await floor.run(dispatcher.next_slice, waiting[0][0])
        slices += 1
    assert slices > 2
    assert seen_by_an_export(path) == after


async def test_two_processes_run_one_season_once(floor, clock):
    await start_season(floor)
    async with CasinoRunner(floor.casino.path, Settings(), clock) as twin:
        await asyncio.gather(dispatcher.Dispatcher(twin).run_due(), floor.dispatcher.run_due())
    winners = await floor.do(ADMIN, leaderboard.last_winners)
    assert [(won.season, won.user_id, won.chips) for won in winners] == [(1, ANN, 1120), (1, BOB, 1010), (1, CAT, 1000)]
    assert sql(floor.casino.path, "SELECT count(*) FROM transfers WHERE -6 IN (source, target)") == [(252,)]


async def test_an_import_that_is_killed_before_its_start_leaves_nothing(floor, clock):
    import_id = await stage(floor)
    assert await floor.chips(1100) == 5
    clock.now += 600
    await floor.run(dispatcher.next_slice, import_id)
    with pytest.raises(Refusal, match="nothing was imported"):
        await floor.run(imports.start, import_id, 300, 2700)
    await floor.dispatcher.run_due()
    assert seen_by_an_export(floor.casino.path) == BEFORE
    assert sql(floor.casino.path, "SELECT user_id FROM imported_balances UNION SELECT id FROM jobs") == []


async def test_a_job_that_would_overflow_a_book_is_refused_before_it_begins(floor):
    await floor.run(ledger.transfer, 4 * 10**18, HouseAccount.IMPORT, BOB)
    with pytest.raises(Refusal, match="more chips than a server's books can hold"):
        await floor.run(imports.start, await stage(floor), 300, 10**18)
    assert await floor.chips(1100) == 5


async def test_a_job_that_fails_is_tried_again_later(floor, clock, monkeypatch, errors):
    await start_season(floor)
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "set_wallets", None)
        await floor.dispatcher.run_due()
    assert "season job" in errors.pop()
    for seconds, waiting in ((59, 1), (1, 0)):
        clock.now += seconds
        await floor.dispatcher.run_due()
        assert len(sql(floor.casino.path, "SELECT * FROM jobs")) == waiting


@pytest.mark.parametrize("start", [start for start, _ in JOBS.values()], ids=list(JOBS))
async def test_a_job_reads_nothing_of_a_big_neighbour(floor, start):
    def grow(ctx):
        for first in range(1, 20_000, 1000):
            ledger.set_wallets(ctx, [(user, 5) for user in range(first, first + 1000)], HouseAccount.IMPORT)

    def steps_of_slice(ctx, job_id):
        steps = []
        ctx.db.set_progress_handler(lambda: steps.append(1000), 1000)
        dispatcher.next_slice(ctx, job_id)
        ctx.db.set_progress_handler(None, 1)
        return sum(steps)

    await floor.casino.run(grow, NEIGHBOUR)
    await start(floor)
    while waiting := sql(floor.casino.path, "SELECT id FROM jobs WHERE closes"):
        assert await floor.run(steps_of_slice, waiting[0][0]) < 40_000  # Reading a row takes three or more.
