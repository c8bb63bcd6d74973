"""Does the bot's recurring work: grading, the hourly tidy-up, backups, checks of the database, and the heartbeat."""

import asyncio
import logging
import random
import secrets
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.casino.coach import grades
from bot.casino.host import backups, health, presence
from bot.casino.host.health import Trouble
from bot.casino.members import journal
from bot.casino.runner import CasinoRunner
from bot.chat import internals
from bot.chat.connecting import login_delay
from bot.chat.delivery import UNDELIVERED
from bot.chat.response import Traffic
from bot.errors import Closed, StoreError
from bot.model import EVERYWHERE

log = logging.getLogger(__name__)

TIDY_SECONDS = 3600.0
GRADE_SECONDS = 2.0
JOB_SECONDS = 1.0
RETRY_SECONDS = 30.0
CHECKPOINT_SECONDS = 60.0
"""The -wal is copied into the file this often, so this much play goes with a -wal that is lost."""
CHECK_SECONDS = 12 * 3600.0
SETTLE_SECONDS = 300.0
"""The chores that can wait begin this long after a start."""
BETWEEN_SERVERS_SECONDS = 0.1

_QUIET_SECONDS = 0.1
_GRADED_AT_ONCE = 4
_RESTS_PER_ATTEMPT = 50  # So that repeating a long check or backup takes a fiftieth of the time at most.
_FAREWELL_SECONDS = 1
_SERVERS_ASKED = 200
_APP_IS_ABSENT = (50001, 10004)  # Missing Access, and Unknown Guild.


async def repeat(chore: Callable[[], Awaitable[object]], seconds: float, first_wait: float = 0) -> None:
    """Run a chore every `seconds`. One that fails is tried again then, or sooner if Discord was out of reach."""
    if first_wait:
        await asyncio.sleep(first_wait)
    while True:
        wait = seconds
        try:
            await chore()
        except Closed:  # The log has had the cause, and nothing works before a restart.
            return
        except StoreError as error:
            log.error("%s", error)
        except UNDELIVERED as error:
            log.warning("A chore could not reach Discord (%s).", error)
            wait = min(seconds, RETRY_SECONDS)
        except Exception:
            log.exception("A chore failed.")
        await asyncio.sleep(wait)


async def grade(casino: CasinoRunner, traffic: Traffic) -> None:
    """Grade finished rounds while no member waits, since the solver's thread would slow their commands."""
    graded_id = None
    while traffic.is_quiet(_QUIET_SECONDS) and (found := await grades.next_casino_to_grade(casino, graded_id)):
        if not await grades.grade_pending(casino, found, None, _GRADED_AT_ONCE):
            graded_id = found


async def tidy(client: discord.AutoShardedClient, casino: CasinoRunner) -> None:
    """Note which servers still have the bot, and start deleting what has expired."""
    await client.wait_until_ready()
    assert client.application_id
    present = {guild.id for guild in client.guilds}
    expired = await casino.run(presence.roll_call, EVERYWHERE, client.application_id, present)
    for guild_id in expired:
        log.info("Deleting the data of server %d, which removed the bot.", guild_id)
    if casino.shards.is_main:  # One job finds what has expired in every casino.
        await casino.run(presence.tidy, EVERYWHERE)


async def find_removed_apps(client: discord.AutoShardedClient, casino: CasinoRunner) -> None:
    """Ask whether the app is still on the servers that lack the bot's user. Discord sends no event for those."""
    await client.wait_until_ready()
    assert client.application_id
    with_bot = {guild.id for guild in client.guilds}
    without_bot = list(await casino.run(presence.kept_servers, EVERYWHERE) - with_bot)
    for guild_id in random.sample(without_bot, min(len(without_bot), _SERVERS_ASKED)):
        try:
            await internals.fetch_commands(client, guild_id)
        except (discord.Forbidden, discord.NotFound) as error:
            if error.code in _APP_IS_ABSENT and await casino.run(presence.app_missing, guild_id, client.application_id):
                log.info("Server %d has removed the app.", guild_id)
        else:
            await casino.run(presence.app_found, guild_id, client.application_id)
        await asyncio.sleep(BETWEEN_SERVERS_SECONDS)


async def check_logins(client: discord.Client, casino: CasinoRunner) -> None:
    """End the trouble of few logins, once Discord has granted new ones."""
    if Trouble.FEW_LOGINS in casino.troubles.current and not login_delay(*await internals.fetch_logins(client)):
        casino.troubles.clear(Trouble.FEW_LOGINS)


async def back_up(casino: CasinoRunner) -> None:
    """Make today's backup if it is due, in the main process. One that fails is a trouble until it has been made."""

    def write() -> None:
        if made := backups.back_up_daily(casino.path, casino.clock()):
            log.info("Backed up to %s", made)

    if casino.shards.is_main:
        await _until_written(casino, Trouble.BACKUP_FAILED, write, " Then run `blackjack backup` to try it.")


async def write_journal(casino: CasinoRunner) -> None:
    """Copy new breaks and deletions to the journal among the backups. A failure is a trouble until that has worked."""

    def write() -> None:
        journal.write(casino.path, due, casino.clock())

    while due := await casino.run(journal.waiting, EVERYWHERE):
        await _until_written(casino, Trouble.JOURNAL_FAILED, write)
        await casino.run(journal.done, EVERYWHERE, due)


async def check_database(casino: CasinoRunner) -> None:
    """Look for damage, and for books that do not balance. Those are a trouble until they are settled."""
    is_over = threading.Event()
    loop = asyncio.get_running_loop()

    def attempt() -> str | None:
        unbalanced = health.check_database(casino.path, is_over.is_set)
        loop.call_soon_threadsafe(note_sound)
        return unbalanced

    def note_sound() -> None:
        if Trouble.DATABASE_CLOSED not in casino.troubles.current:  # Only a restart opens a casino that was closed.
            casino.troubles.clear(Trouble.DATABASE_CLOSED)

    try:
        await _until_well(casino, Trouble.BOOKS_UNBALANCED, attempt)
    finally:
        is_over.set()  # A stop need not wait for the thread to read on.


async def _until_written(casino: CasinoRunner, trouble: Trouble, write: Callable[[], None], advice: str = "") -> None:
    """Repeat a write to the backups' folder until it works. Meanwhile its error and the advice are a trouble."""

    def attempt() -> str | None:
        try:
            write()
        except Closed:
            raise
        except StoreError as error:
            return f"{error}{advice}"
        return None

    await _until_well(casino, trouble, attempt)


async def _until_well(casino: CasinoRunner, trouble: Trouble, attempt: Callable[[], str | None]) -> None:
    """Repeat `attempt` on a thread for as long as it returns what is wrong, and report that meanwhile."""
    while True:
        casino.database.check_open()
        began = time.monotonic()
        try:
            message = await asyncio.to_thread(attempt)
        except Closed as reason:
            await casino.database.close_casino(reason)
            raise
        if not message:
            break
        if casino.troubles.report(trouble, message):
            log.error("%s", message)
        await asyncio.sleep(max(RETRY_SECONDS, _RESTS_PER_ATTEMPT * (time.monotonic() - began)))
    if casino.troubles.clear(trouble):
        log.info("The trouble is over: %s.", trouble)


async def beat(casino: CasinoRunner, count_shards: Callable[[], tuple[int, int]], changed: asyncio.Event) -> None:
    """Write heartbeats until cancelled. `count_shards` gives the live ones and all; `changed` hastens the next."""
    run_id = secrets.randbits(63)
    try:
        while True:
            changed.clear()
            await _beat_once(casino, run_id, *count_shards())
            with suppress(TimeoutError):
                async with asyncio.timeout(health.BEAT_SECONDS):
                    await changed.wait()
    finally:
        with suppress(StoreError, TimeoutError):  # Then the last beat goes stale by itself.
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await casino.run(health.stop, EVERYWHERE, run_id)


async def _beat_once(casino: CasinoRunner, run_id: int, live_shards: int, shards: int) -> None:
    """Write a heartbeat, and report whether the database can be written and the disk has room."""
    troubles = casino.troubles
    try:
        if troubles.publish():
            await casino.run(health.beat, EVERYWHERE, run_id, live_shards, shards, casino.database.inode)
        else:  # With its troubles out of sight, a beat would make it seem well.
            await casino.run(health.stop, EVERYWHERE, run_id)
    except Closed:
        return
    except StoreError as error:
        message = f"{error} Members cannot play. Free some space, and run `blackjack doctor`."
        if troubles.report(Trouble.CANNOT_WRITE, message):
            log.error("%s", message)
    else:
        if troubles.clear(Trouble.CANNOT_WRITE):
            log.info("The database can be written again.")
    with suppress(OSError):
        if not (shortage := health.lack_of_space(casino.path)):
            troubles.clear(Trouble.LOW_SPACE)
        elif troubles.report(Trouble.LOW_SPACE, shortage):
            log.error("%s", shortage)
