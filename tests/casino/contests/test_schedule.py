"""The end of a tournament that an earlier release left open."""

import shutil

from bot.casino.dispatcher import Dispatcher
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from tests.harness import DAY, ROOT, assert_sound, sql


async def test_a_weekly_one_that_nobody_finished_returns_its_stakes_and_comes_again(tmp_path, clock):
    path = shutil.copy(ROOT / "tests/releases/1.1.0/database.sqlite", tmp_path / "old.db")
    ((old_id, starts_at, stake, entrants),) = sql(
        path, "SELECT id, starts_at, stake, entrants FROM contests WHERE is_weekly AND state = 'running'"
    )
    clock.now = starts_at + 7 * DAY + 3600
    async with CasinoRunner(path, Settings(), clock) as casino:
        await Dispatcher(casino).run_due()
    paid = sql(path, "SELECT place, from_house, from_stakes FROM entries WHERE contest_id = ?", old_id)
    assert paid == [(None, 0, stake)] * entrants
    assert sql(path, "SELECT state, id > ? FROM contests WHERE is_weekly", old_id) == [("running", 1)]
    assert_sound(path)


async def test_one_who_had_finished_before_the_upgrade_wins(tmp_path, clock):
    path = shutil.copy(ROOT / "tests/releases/1.1.0/database.sqlite", tmp_path / "old.db")
    ((old_id, clock.now),) = sql(path, "SELECT id, ends_at FROM contests WHERE is_weekly AND state = 'running'")
    ((entry_id, played),) = sql(path, "SELECT id, max(played) FROM entries WHERE contest_id = ?", old_id)
    sql(path, "UPDATE contests SET hands = ? WHERE id = ?", played, old_id)
    sql(path, "DELETE FROM sightings")  # So that nobody has to ask Discord about the winner.
    async with CasinoRunner(path, Settings(), clock) as casino:
        await Dispatcher(casino).run_due()
    assert sql(path, "SELECT place NOTNULL FROM entries WHERE id = ?", entry_id) == [(1,)]
