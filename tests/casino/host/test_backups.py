"""Making, keeping and restoring backups."""

import shutil

import pytest

from bot.casino.economy import wallets
from bot.casino.host import backups
from bot.casino.members import privacy
from bot.casino.play import fairness, hands, tables
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.errors import StoreError
from engine import Move
from tests.harness import ANN, BOB, CAT, DAY, ROOT, Floor, assert_sound, sql, zero_a_page


def kept(casino):
    return sorted(path.name for path in backups.backup_folder(casino.path).iterdir())


async def test_a_restored_backup_finishes_its_hand_and_then_drops_the_shoes_it_knew(floor, stack, tmp_path):
    stack("TS 9H TD 9C")
    await floor.do(ANN, hands.bet, "100")
    known = await floor.do(ANN, fairness.show)
    backups.copy(floor.casino.path, tmp_path / "backup.db")
    await floor.do(ANN, hands.play, Move.HIT)
    async with CasinoRunner(shutil.copy(tmp_path / "backup.db", tmp_path / "restored.db"), Settings()) as restored:
        again = Floor(restored)
        again.request = floor.request
        assert (await again.do(ANN, hands.play, Move.STAY)).chips == 1100
        round_view = (await again.do(ANN, hands.bet, "1")).round_view
    assert round_view.shoe_id not in (known.current.shoe_id, known.upcoming.shoe_id)
    assert_sound(restored.path)


@pytest.mark.parametrize("copied_by", ["the bot", "hand"])
async def test_after_a_restore_no_old_button_finds_a_new_row(floor, stack, clock, tmp_path, copied_by):
    async def buttons(where, bet):
        turn = (await where.do(ANN, hands.bet, bet)).round_view.turn
        table = await where.do(BOB, tables.open_table, bet)
        return [
            (ANN, hands.play, Move.HIT, turn),
            (CAT, tables.join, table.id, table.round_id, bet),
            (CAT, fairness.set_seed, (await where.do(CAT, fairness.show)).upcoming.shoe_id, "word"),
            (CAT, privacy.begin, (await where.do(CAT, privacy.propose, "1 year")).confirmation_id),
        ]

    stack("2S 9H 3D 9C")
    await floor.do(ANN, wallets.claim_daily)
    if copied_by == "hand":
        sql(floor.casino.path, "PRAGMA wal_checkpoint(TRUNCATE)")
    (shutil.copy if copied_by == "hand" else backups.copy)(floor.casino.path, tmp_path / "restored.db")
    old = await buttons(floor, "1")
    async with CasinoRunner(tmp_path / "restored.db", Settings(), clock) as restored:
        again = Floor(restored)
        again.request = floor.request
        new = await buttons(again, "1000")
        for press in old:
            with pytest.raises(Refusal, match=r"no longer|closed|expired"):
                await again.do(*press)
        for press in new:
            await again.do(*press)


def test_a_week_of_daily_backups_is_kept(casino, clock):
    for name in ("manual.db", "before-migration-2.db"):
        backups.copy(casino.path, backups.backup_folder(casino.path) / name)
    made = []
    for half_days in range(-1, 17):
        made.append(backups.back_up_daily(casino.path, clock.now + half_days * DAY // 2))
        assert ("before-migration-2.db" in kept(casino)) == (len(list(filter(None, made))) < 7)
    assert len(list(filter(None, made))) == 9
    assert kept(casino) == [*(f"daily-2026-03-{day:02}.db" for day in range(6, 13)), "manual.db"]


@pytest.mark.parametrize("years", [5, -50])
def test_a_backup_under_a_wrong_clock_costs_one_other_at_most_and_expires(casino, clock, years):
    for days in (*range(7), 365 * years):
        backups.back_up_daily(casino.path, clock.now + days * DAY)
    assert len([name for name in kept(casino) if "2026" in name]) == 6
    backups.back_up_daily(casino.path, clock.now + 7 * DAY)
    assert len(kept(casino)) == len([name for name in kept(casino) if "2026" in name]) == 7


async def test_a_damaged_file_replaces_no_good_backup(tmp_path, clock):
    async with CasinoRunner(tmp_path / "blackjack.db", Settings()) as casino:
        await Floor(casino).do(ANN, wallets.claim_daily)
    for days in range(7):
        backups.back_up_daily(casino.path, clock.now + days * DAY)
    good = kept(casino)
    zero_a_page(casino.path)
    for days in range(7, 15):
        with pytest.raises(StoreError, match="DAMAGED"):
            backups.back_up_daily(casino.path, clock.now + days * DAY)
    assert kept(casino) == good
    assert_sound(backups.backup_folder(casino.path) / good[-1])


async def test_a_restored_server_that_seemed_gone_gets_its_thirty_days_again(floor, clock, tmp_path):
    await floor.do(ANN, wallets.claim_daily)
    await floor.tidy()
    await floor.run_for(29, present=())
    backups.copy(floor.casino.path, tmp_path / "restored.db")
    async with CasinoRunner(tmp_path / "restored.db", Settings(), clock) as restored:
        await Floor(restored).run_for(29, present=())
        assert await Floor(restored).chips(ANN) == 1200


@pytest.mark.parametrize("release", ["this", "1.0.0", "1.1.0"])
async def test_one_databases_backups_push_out_none_of_anothers(floor, clock, tmp_path, release):
    other, folder = tmp_path / "other.db", backups.backup_folder(floor.casino.path)
    if release == "this":
        async with CasinoRunner(other, Settings(), clock) as casino:
            await Floor(casino).do(BOB, wallets.claim_daily)
    else:
        shutil.copy(ROOT / f"tests/releases/{release}/database.sqlite", other)
    for name in ("daily-2026-03-03.db", "daily-2026-03-04.db", "before-migration-3.db"):
        backups.copy(other, folder / name)
    theirs = {file: file.read_bytes() for file in folder.iterdir()}
    assert all(backups.back_up_daily(floor.casino.path, clock.now + days * DAY) for days in range(9))
    assert {file: file.read_bytes() for file in theirs} == theirs
    assert len(kept(floor.casino)) == 3 + 7
    assert len(backups.of_other_databases(floor.casino.path)) == 2


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
async def test_the_backups_from_before_an_upgrade_still_expire(tmp_path, clock, release):
    path = shutil.copy(ROOT / f"tests/releases/{release}/database.sqlite", tmp_path / "blackjack.db")
    backups.back_up_daily(path, clock.now - DAY)
    async with CasinoRunner(path, Settings(), clock) as casino:
        for days in range(7):
            backups.back_up_daily(path, clock.now + days * DAY)
    assert kept(casino) == [f"daily-2026-03-{day:02}.db" for day in range(4, 11)]


@pytest.mark.parametrize("name", ["blackjack-before-restore-{}.db-wal", "blackjack.db.backups/rescued-{}.db"])
def test_a_file_that_was_set_aside_expires_after_seven_later_backups(casino, clock, name):
    backups.back_up_daily(casino.path, clock.now)
    aside = casino.path.parent / name.format("2026-03-04-130000")
    aside.write_text("Whatever state it is in.")
    for days in range(1, 8):
        assert aside.exists()
        backups.back_up_daily(casino.path, clock.now + days * DAY)
    assert not aside.exists()
