"""A restore leaves members' breaks and deletions in force."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bot.casino.economy import wallets
from bot.casino.host import backups, presence
from bot.casino.members import everywhere, privacy
from bot.casino.play import hands
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.errors import Closed
from bot.model import OWN_CASINO_ID
from bot.store import ledger
from engine import Move
from tests import harness
from tests.harness import ANN, BOB, BOT, CAT, GUILD, ROOT, Floor, assert_sound, sql, zero_a_page

DB = Path("blackjack.db")
OTHER_GUILD = GUILD + 1
FIRST_RELEASE = ROOT / "tests/releases/1.0.0/backup.sqlite"


def live(*steps):
    """Run the casino for as long as these steps take."""

    async def run():
        async with CasinoRunner(DB, Settings(), harness.Clock() if leave in steps else time.time) as casino:
            floor = Floor(casino)
            floor._ids = iter(range(time.time_ns(), 2**63))
            for step in steps:
                await step(floor)

    asyncio.run(run())


async def play(floor):
    """Ann finishes one hand and leaves the next open. Bob takes his bonus."""
    await floor.do(ANN, hands.bet, "100")
    await floor.do(ANN, hands.play, Move.STAY)
    await floor.do(ANN, hands.bet, "10")
    await floor.do(BOB, wallets.claim_daily)


def delete(user_id, guild_id=GUILD):
    async def step(floor):
        confirmation_id = await floor.do(user_id, privacy.propose_deletion, guild_id=guild_id)
        await floor.do(user_id, privacy.delete, confirmation_id, guild_id=guild_id)

    return step


def take_break(user_id, guild_id=GUILD):
    async def step(floor):
        offer = await floor.do(user_id, privacy.propose, "300 days", guild_id=guild_id)
        await floor.do(user_id, privacy.begin, offer.confirmation_id, guild_id=guild_id)

    return step


def daily(user_id, guild_id=GUILD):
    return lambda floor: floor.do(user_id, wallets.claim_daily, guild_id=guild_id)


async def leave(floor):
    await floor.casino.run(presence.removed, GUILD, BOT)


async def expire(floor):
    await floor.run_for(33, present=[OTHER_GUILD])


def back_up(name):
    backups.copy(DB, backups.backup_folder(DB) / name)


def restore(blackjack, arguments):
    status, out, err = blackjack(f"restore {arguments} --yes")
    assert status == 0, err
    for number, aside in enumerate(Path().glob("*before-restore*.db")):  # Its name is taken for a second.
        aside.replace(f"aside-{number}.db")
    return out


def wallet(user_id):
    return sql(DB, "SELECT balance FROM accounts WHERE id = ?", user_id)


def on_break():
    return {
        user_id for (user_id,) in sql(DB, "SELECT id FROM members WHERE break_until > ?", time.time() + 299 * 86_400)
    }


def mentions(user_id):
    """Return how often each column of the database holds an id."""
    columns = sql(DB, "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'")
    query = " UNION ALL ".join(
        f"SELECT '{table}.{name}', count(*) FROM {table} WHERE {name} = ?1" for table, name in columns
    )
    return {column: count for column, count in sql(DB, query, user_id) if count}


def journal():
    (found,) = backups.backup_folder(DB).glob("privacy-*.jsonl")
    return found


def kill_after(statement):
    script = "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); os._exit(9)"
    subprocess.run([sys.executable, "-S", "-c", script, DB, statement], check=False)


@pytest.fixture
def played(blackjack, stack):
    """Ann and Bob have played, and `one.db` was made then."""
    stack("TS 9H TD 9C 2S 3S 4S 5S TH TC 9S 9D")
    live(play)
    back_up("one.db")


def test_a_deleted_member_leaves_no_more_behind_than_the_deletion_did(blackjack, tmp_path):
    live(daily(ANN), daily(BOB), lambda floor: floor.do(ANN, hands.bet, "10"))
    sql(DB, "UPDATE members SET name = ? WHERE id = ?", "Member 1" * 20, ANN)  # Longer than what overwrites it.
    back_up("one.db")
    live(delete(ANN))
    after_deletion = mentions(ANN)
    done = harness.blackjack("restore", "one.db", "--yes", cwd=tmp_path)
    assert "1 deletion(s) by members" in done.stdout, done.stderr
    assert mentions(ANN) == after_deletion == {"members.id": 1}
    assert (b"Member 1" in DB.read_bytes(), b"Member 2" in DB.read_bytes()) == (False, True)
    assert_sound(DB)


@pytest.mark.parametrize(("user_id", "guild_id"), [(BOB, GUILD), (CAT, GUILD), (CAT, OTHER_GUILD)])
def test_a_break_goes_on_even_if_the_backup_never_saw_the_member(blackjack, played, user_id, guild_id):
    live(take_break(user_id, guild_id))
    assert "1 break(s)" in restore(blackjack, "one.db")
    with pytest.raises(Refusal, match="break"):
        live(lambda floor: floor.do(user_id, hands.bet, "10", guild_id=guild_id))


def test_a_longer_break_in_the_backup_is_not_shortened(blackjack, played):
    live(take_break(BOB))
    back_up("two.db")
    sql(DB, "UPDATE members SET break_until = break_until - 200 * 86400 WHERE break_until")
    restore(blackjack, "two.db")
    assert on_break() == {BOB}


def test_coming_back_does_not_bring_back_what_was_deleted(blackjack, played):
    live(delete(ANN), daily(ANN))
    restore(blackjack, "one.db")
    assert mentions(ANN) == {"members.id": 1}


@pytest.mark.parametrize("names", [["two.db"], ["one.db", "two.db"], ["one.db", "aside-0.db"]])
def test_what_a_member_has_had_since_coming_back_is_restored(blackjack, played, names):
    live(delete(ANN), daily(ANN))
    bonus = wallet(ANN)
    back_up("two.db")
    for name in names:
        restore(blackjack, name)
    assert wallet(ANN) == bonus != []


def test_a_second_deletion_counts_however_soon_it_follows(blackjack, played):
    live(delete(ANN), daily(ANN))
    sql(
        DB, "UPDATE members SET last_deletion_at = last_deletion_at + 60 WHERE last_deletion_at"
    )  # The clock has been set back since.
    back_up("two.db")
    live(delete(ANN))
    restore(blackjack, "two.db")
    assert wallet(ANN) == []


def test_a_second_restore_still_knows_of_a_member_whom_the_first_backup_lacked(blackjack, played):
    live(daily(CAT))
    back_up("two.db")
    live(delete(CAT), take_break(BOB))
    restore(blackjack, "one.db")
    restore(blackjack, "two.db")
    assert (wallet(CAT), on_break()) == ([], {BOB})


@pytest.mark.parametrize(
    "damage",
    [
        lambda: zero_a_page(DB),
        lambda: zero_a_page(DB, "members"),
        lambda: DB.write_bytes(b"?" * 100 + DB.read_bytes()[100:]),
        lambda: os.truncate(DB, DB.stat().st_size - 4096),
        lambda: kill_after("UPDATE clock SET seen_at = 1"),
        lambda: back_up("two.db") or DB.unlink(),
    ],
    ids=["another table", "their table", "the header", "cut short", "a kill", "lost, with a later backup"],
)
def test_they_are_read_through_damage(blackjack, played, damage):
    live(delete(ANN), take_break(BOB))
    journal().unlink()
    damage()
    restore(blackjack, "one.db")
    assert (wallet(ANN), on_break()) == ([], {BOB})
    assert_sound(DB)


@pytest.mark.parametrize(
    ("damage", "is_said"),
    [(DB.unlink, True), (lambda: zero_a_page(DB, "members"), True), (lambda: zero_a_page(DB), False)],
)
def test_it_says_when_some_may_be_undone(blackjack, played, damage, is_said):
    damage()
    assert ("later ones are undone" in restore(blackjack, "one.db")) == is_said


@pytest.mark.parametrize("backup", ["one.db", "elsewhere/one.db"])
def test_the_journal_has_them_when_the_database_is_lost(blackjack, played, backup):
    live(delete(ANN), take_break(BOB))
    DB.unlink()
    if "/" in backup:
        backups.backup_folder(DB).rename("elsewhere")
    assert "1 break(s) and 1 deletion(s)" in restore(blackjack, backup)
    assert (mentions(ANN), on_break()) == ({"members.id": 1}, {BOB})
    assert_sound(DB)


def test_the_journal_has_what_a_member_chose_for_every_server(blackjack, played):
    async def delete_everywhere(floor):
        confirmation_id = await floor.do(ANN, privacy.propose_deletion, guild_id=OWN_CASINO_ID)
        await floor.do(ANN, everywhere.delete, confirmation_id, [GUILD], guild_id=OWN_CASINO_ID)
        await floor.tidy()

    live(delete_everywhere, take_break(BOB), lambda floor: floor.do(BOB, everywhere.spread_break, 2**35))
    DB.unlink()
    restore(blackjack, "one.db")
    assert wallet(ANN) == []
    with pytest.raises(Refusal, match="on a break"):
        live(lambda floor: floor.do(BOB, hands.bet, "1", guild_id=OTHER_GUILD))


def test_the_journal_takes_nothing_from_a_member_who_had_come_back(blackjack, played):
    live(delete(ANN), daily(ANN))
    bonus = wallet(ANN)
    back_up("two.db")
    for name in ("one.db", "two.db"):
        DB.unlink()
        restore(blackjack, name)
        live(daily(CAT))
    assert wallet(ANN) == bonus != []


def test_a_journal_is_read_as_it_is_stored_apart_from_cut_lines_and_other_databases(blackjack, played):
    ((own,),) = sql(DB, "SELECT database_id FROM identity")
    line = '{"database_id": "%s", "casino_id": %d, "user_id": %d, "break_until": 34359738368, "break_seconds": 60}'
    lines = [line % ("another", GUILD, ANN), line % (own, GUILD, BOB), (line % (own, GUILD, ANN))[:-9]]
    (backups.backup_folder(DB) / f"privacy-{time.strftime('%F', time.gmtime())}.jsonl").write_text("\n".join(lines))
    live(take_break(CAT))
    DB.unlink()
    restore(blackjack, "one.db")
    assert on_break() == {BOB, CAT}


def test_the_journal_is_private_and_expires_with_the_backups_that_need_it(played):
    live(delete(ANN))
    written = journal()
    assert os.name == "nt" or written.stat().st_mode & 0o077 == 0
    for day in range(8):
        assert written.exists()
        backups.back_up_daily(DB, time.time() + day * 86_400)
    assert not written.exists()


def test_a_day_of_the_journal_that_a_wrong_clock_dated_goes_with_the_next_backup(played):
    live(take_break(BOB))
    future = journal().rename(journal().with_name("privacy-2099-01-01.jsonl"))
    backups.back_up_daily(DB, time.time())
    assert not future.exists()


def test_another_databases_deletions_are_not_carried_over(blackjack, played):
    live(delete(ANN))
    journal().unlink()
    back_up("another.db")
    sql(backups.backup_folder(DB) / "another.db", "UPDATE identity SET database_id = 'another'")
    DB.unlink()
    restore(blackjack, "one.db")
    assert wallet(ANN) == [(1090,)]


@pytest.mark.parametrize("choice", [delete(ANN), take_break(BOB)], ids=["deletion", "break"])
def test_a_backup_that_was_copied_by_hand_is_refused_if_it_would_undo_one(blackjack, played, choice):
    live(choice)
    chosen = wallet(ANN), on_break()
    shutil.copyfile(backups.backup_folder(DB) / "one.db", DB)
    with pytest.raises(Closed, match=r"`blackjack restore blackjack\.db`"):
        live()
    restore(blackjack, "blackjack.db")
    live()
    assert (wallet(ANN), on_break()) == chosen


def test_a_backup_that_was_copied_by_hand_opens_if_it_undoes_none(played):
    live(take_break(BOB))
    back_up("two.db")
    shutil.copyfile(backups.backup_folder(DB) / "two.db", DB)
    live()
    assert on_break() == {BOB}


@pytest.mark.parametrize("before", [DB.unlink, lambda: shutil.copyfile(backups.backup_folder(DB) / "one.db", DB)])
def test_a_restored_file_opens_though_a_break_in_the_journal_is_over(blackjack, played, before):
    live(take_break(BOB))
    journal().write_text(re.sub(r'"break_until": \d+', '"break_until": 1', journal().read_text()))
    before()
    restore(blackjack, "one.db")
    live()
    assert on_break() == set()


def test_a_deletion_whose_record_has_expired_is_carried_over(blackjack, played):
    live(delete(ANN))
    journal().unlink()
    sql(DB, "DELETE FROM members WHERE id = ?", ANN)  # As the tidy-up does after a year.
    restore(blackjack, "one.db")
    assert (wallet(ANN), len(wallet(BOB))) == ([], 1)
    assert sql(DB, "SELECT id FROM members WHERE tombstone_since < ?", time.time() - 364 * 86_400) == [(ANN,)]


def test_a_deletion_that_the_backups_faults_prevent_is_named(blackjack, played):
    sql(backups.backup_folder(DB) / "one.db", "UPDATE rounds SET moves = 'x' WHERE ended_at ISNULL")
    live(delete(ANN), delete(BOB))
    assert f"the deletion of {ANN} on server {GUILD} fails" in restore(blackjack, "one.db")
    assert wallet(BOB) == []


@pytest.fixture
def veteran(blackjack):
    """The database and `old.db` are the first release's. It gives a member who has played there."""
    for name in (DB, "old.db"):
        shutil.copyfile(FIRST_RELEASE, name)
    return sql(DB, "SELECT guild_id, user_id FROM tallies ORDER BY rounds DESC")[0]


def test_a_deletion_reaches_the_first_releases_backup(blackjack, veteran):
    guild_id, user_id = veteran
    live(delete(user_id, guild_id))
    assert "That upgrades it" in restore(blackjack, "old.db")
    assert sql(DB, "SELECT * FROM accounts WHERE (casino_id, id) = (?, ?)", *veteran) == []
    assert_sound(DB)


def test_keep_version_says_what_it_undoes(blackjack, veteran):
    live(delete(*reversed(veteran)))
    assert "undoes 1 deletion(s)" in restore(blackjack, "old.db --keep-version")
    assert sql(DB, "PRAGMA user_version") == [(1,)]


@pytest.mark.parametrize(("erased_at", "wallets_left"), [(2**33, 0), (1, 1)], ids=["since", "before coming back"])
def test_the_first_releases_deletions_are_read(blackjack, veteran, erased_at, wallets_left):
    sql(DB, "UPDATE members SET erased_at = ? WHERE (guild_id, id) = (?, ?)", erased_at, *veteran)
    restore(blackjack, "old.db")
    with reading(DB, veteran[0]) as tx:
        assert (ledger.balance(tx, veteran[1]) is not None) == wallets_left


def test_a_deleted_server_stays_deleted_through_two_restores(blackjack, played):
    live(daily(CAT, OTHER_GUILD), leave)
    back_up("two.db")
    live(leave, expire)
    journal().unlink()
    for _ in range(2):
        assert "1 deletion(s) of servers" in restore(blackjack, "two.db")
        assert (mentions(GUILD), len(wallet(CAT))) == ({}, 1)


def test_a_deleted_server_stays_deleted_when_the_database_is_lost(blackjack, played):
    live(daily(CAT, OTHER_GUILD), leave)
    back_up("two.db")
    live(leave, expire)
    DB.unlink()
    assert "1 deletion(s) of servers" in restore(blackjack, "two.db")
    assert (mentions(GUILD), len(wallet(CAT))) == ({}, 1)


def test_a_server_that_came_back_after_its_deletion_is_restored(blackjack, played):
    async def come_back_and_leave(floor):
        await floor.run_for(1, present=[OTHER_GUILD])
        await daily(CAT)(floor)
        await leave(floor)

    live(leave, expire, come_back_and_leave)
    back_up("two.db")
    DB.unlink()
    restore(blackjack, "two.db")
    assert len(wallet(CAT)) == 1


def test_a_server_is_not_deleted_for_missing_from_a_file_that_never_had_it(blackjack, played):
    live(daily(CAT, OTHER_GUILD), leave)
    backups.copy(DB, Path("two.db"))
    shutil.rmtree(backups.backup_folder(DB))
    DB.unlink()
    live(daily(BOB, OTHER_GUILD))
    assert f"Server {GUILD} had removed the bot" in restore(blackjack, "two.db")
    assert wallet(ANN) == [(1090,)]


def test_a_server_that_is_within_its_thirty_days_is_restored(blackjack, played):
    live(daily(CAT, OTHER_GUILD), leave)
    back_up("two.db")
    restore(blackjack, "two.db")
    assert wallet(ANN) == [(1090,)]


def test_a_break_that_was_made_to_hold_everywhere_still_does(blackjack):
    live(daily(BOB), take_break(ANN))
    back_up("before.db")
    live(lambda floor: floor.do(ANN, everywhere.spread_break, 2**35))
    restore(blackjack, backups.backup_folder(DB) / "before.db")
    assert sql(DB, "SELECT kind FROM casinos WHERE id = ?", OWN_CASINO_ID) == [("own",)]
    with pytest.raises(Refusal, match="on a break"):
        live(lambda floor: floor.do(ANN, hands.bet, "1", guild_id=OTHER_GUILD))
