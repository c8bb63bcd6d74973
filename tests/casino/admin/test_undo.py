"""Drops, and undoing what admins did."""

import asyncio
import shutil

import pytest

from bot.casino import dispatcher, jobs, snapshot
from bot.casino.admin import bars, chips, drops, log
from bot.casino.admin import undo as admin_undo
from bot.casino.economy import imports, leaderboard, wallets
from bot.casino.host import audit
from bot.casino.members import download, privacy
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.model import AdminAction
from tests.harness import ADMIN, ANN, BOB, CAT, DAY, GUILD, ROOT, Floor, assert_sound, sql


def last_entry(floor):
    return sql(floor.casino.path, "SELECT max(id) FROM log")[0][0]


def balances(floor):
    return dict(sql(floor.casino.path, "SELECT id, balance FROM accounts WHERE id > 0 AND casino_id = ?", GUILD))


async def adjust(floor, deed, user, amount):
    await floor.do(ADMIN, chips.adjust, deed, user, "", str(amount), "")
    return last_entry(floor)


async def bring_in(floor, held):
    import_id = await floor.run(imports.begin)
    await floor.run(imports.stage, import_id, list(held.items()))
    await floor.run(imports.start, import_id, len(held), sum(held.values()))
    await floor.dispatcher.finish(GUILD)
    return last_entry(floor)


async def undo(floor, entry_id):
    """What was taken back and given back, and what was not. The preview must have said the same."""
    seen = await snapshot.read(floor.casino.path, GUILD, admin_undo.preview, entry_id)
    await floor.do(ADMIN, admin_undo.start, await floor.do(ADMIN, admin_undo.propose, entry_id))
    done = await snapshot.read(floor.casino.path, GUILD, admin_undo.outcome, entry_id)
    seen.line = done.line
    assert done == seen
    return done.taken, done.given, done.not_taken, done.not_given


async def delete_data(floor, user):
    await floor.do(user, privacy.delete, await floor.do(user, privacy.propose_deletion))


@pytest.mark.parametrize(
    ("deed", "amount", "moved"),
    [
        (AdminAction.GRANT, 300, (300, 0)),
        (AdminAction.TAKE, 300, (0, 300)),
        (AdminAction.SET, 300, (0, 700)),
        (AdminAction.SET, 1300, (300, 0)),
    ],
)
async def test_an_entry_is_undone_once_and_what_came_after_is_kept(floor, deed, amount, moved):
    entry_id = await adjust(floor, deed, ANN, amount)
    await floor.do(ANN, wallets.claim_daily)
    rival = await floor.do(BOB, admin_undo.propose, entry_id)
    assert await undo(floor, entry_id) == (*moved, 0, 0)
    with pytest.raises(Refusal, match="undone already"):
        await floor.do(BOB, admin_undo.start, rival)
    assert await floor.chips(ANN) == 1200


async def test_a_later_set_or_season_is_undone_first(floor):
    grant = await adjust(floor, AdminAction.GRANT, ANN, 5000)
    reset = await adjust(floor, AdminAction.SET, ANN, 70)
    await floor.new_season()
    season = last_entry(floor)
    for blocker, way_out in ((season, "Undo the season first"), (reset, "Undo a later set")):
        with pytest.raises(Refusal, match=way_out):
            await undo(floor, grant)
        await undo(floor, blocker)
    await undo(floor, grant)
    assert await floor.chips(ANN) == 1000
    assert not await floor.do(ADMIN, leaderboard.last_winners)


async def test_an_import_is_undone_around_those_who_spent_left_or_were_set(floor):
    await adjust(floor, AdminAction.SET, ANN, 900)
    entry_id = await bring_in(floor, {ANN: 100, BOB: 400, CAT: 50, 7: 60, 8: 70})
    await floor.do(BOB, wallets.give, ANN, "", "150")
    await delete_data(floor, CAT)
    await bring_in(floor, {7: 65})
    assert await undo(floor, entry_id) == (250 + 70, 800, 150 + 50 + 60, 0)
    assert balances(floor) == {ANN: 1050, BOB: 0, 7: 65}
    logged = (await floor.do(ADMIN, log.read, 0)).lines[0].entry
    assert (logged.amount, logged.missed) == (1120, 260)


async def test_an_undo_stops_at_the_ceiling(floor):
    take = await adjust(floor, AdminAction.TAKE, ANN, 1000)
    await adjust(floor, AdminAction.GRANT, ANN, 10**12 - 1)
    assert await undo(floor, take) == (0, 1, 0, 999)


async def test_a_large_undo_closes_its_server_and_two_processes_do_it_once(floor, clock, monkeypatch):
    before = {user: 10 * user for user in range(1, 351)}
    await bring_in(floor, before)
    await floor.new_season()
    monkeypatch.setattr(jobs, "SLICE_SECONDS", 0)
    confirmation_id = await floor.do(ADMIN, admin_undo.propose, last_entry(floor))
    await floor.casino.answer(admin_undo.start, floor.request(ADMIN), confirmation_id)
    with pytest.raises(Refusal, match=r"closed for a moment.*undone"):
        await floor.chips(ANN)
    assert_sound(floor.casino.path)
    async with CasinoRunner(floor.casino.path, Settings(), clock) as twin:
        await asyncio.gather(dispatcher.Dispatcher(twin).run_due(), floor.dispatcher.run_due())
    assert balances(floor) == before


async def test_a_drop_is_refused_to_the_barred_the_new_the_deleted_and_the_late(floor, clock):
    fresh = (clock.now - 1_420_070_400) * 1000 << 22
    await floor.set(min_account_age=7)
    await floor.do(ADMIN, bars.set_barred, CAT, True, "")
    drop = await floor.do(ADMIN, drops.offer, "50", None, None, "")
    assert await floor.do(ANN, drops.take, drop.id, ()) == (50, 1050)
    await delete_data(floor, ANN)
    for user, why in ((ANN, "deleted your data"), (CAT, "barred"), (fresh, "7 days old")):
        with pytest.raises(Refusal, match=why):
            await floor.do(user, drops.take, drop.id, ())
    with pytest.raises(Refusal, match="has ended"):
        await floor.do(BOB, drops.take, drop.id, (), guild_id=GUILD + 1)
    clock.now += DAY
    with pytest.raises(Refusal, match="has ended"):
        await floor.do(BOB, drops.take, drop.id, ())
    for amount, end, why in (("0", None, "no chips"), ("5", "0 min", "from a minute"), ("5", "31 d", "30 days")):
        with pytest.raises(Refusal, match=why):
            await floor.do(ADMIN, drops.offer, amount, None, end, "")


async def test_an_undo_or_a_season_ends_a_drop_and_the_audit_checks_both(floor, tmp_path):
    first, second = [await floor.do(ADMIN, drops.offer, "50", None, None, "") for _ in range(2)]
    await floor.do(ANN, drops.take, first.id, ())
    assert await undo(floor, first.entry_id) == (50, 0, 0, 0)
    await floor.do(BOB, drops.take, second.id, ())
    with pytest.raises(Refusal, match="has ended"):
        await floor.do(CAT, drops.take, first.id, ())
    await floor.new_season()
    with pytest.raises(Refusal, match="has ended"):
        await floor.do(CAT, drops.take, second.id, ())
    sql(floor.casino.path, "VACUUM INTO ?", str(copy := tmp_path / "copy.db"))
    sql(copy, "UPDATE transfers SET amount = 49 WHERE entry_id = ?", first.entry_id)
    with reading(copy, GUILD) as tx:
        findings = " ".join(audit.findings(tx))
        assert "undid an entry (drop)" in "".join(download.member_json(tx, ADMIN))
    assert "exactly once" in findings
    assert "its undo moved -50" in findings


async def test_the_first_releases_entries_are_undone_only_where_one_fits(tmp_path, clock):
    path = shutil.copy(ROOT / "tests/releases/1.0.0/database.sqlite", tmp_path / "old.db")
    sql(path, "INSERT INTO log SELECT 100, guild_id, at, actor_id, deed, subject_id, reason FROM log WHERE id = 23")
    async with CasinoRunner(path, Settings(), clock) as casino:
        floor = Floor(casino)
        with pytest.raises(Refusal, match="first version"):
            await undo(floor, 23)
        assert await undo(floor, 24) == (4000, 0, 0, 0)
        _, given, _, not_given = await undo(floor, 21)  # The season. Bob, whom it took 1,470 from, was set since.
        assert (given, not_given) == (700 + 224, 1470)
    assert_sound(path)
