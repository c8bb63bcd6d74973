"""Watches over discord.py's shards, and ends the client when they should not go on reconnecting by themselves.

discord.py mends a short break well. In a long one it backs off for up to 17 minutes, and it logs in again as often as
Discord asks, until the token is reset. So `connect` raises instead, and serving.py waits and starts a new client.
"""

import asyncio
import logging
import time
from collections import defaultdict, deque
from collections.abc import Collection
from functools import partial
from typing import Any

import aiohttp
import discord

from bot.casino.host import logins
from bot.casino.runner import CasinoRunner
from bot.chat import internals
from bot.chat.connecting import login_delay
from bot.chat.delivery import UNDELIVERED
from bot.chat.rate_limits import ShieldedRequests, detect_bans
from bot.errors import StoreError
from bot.model import ALL_SHARDS, EVERYWHERE

log = logging.getLogger(__name__)

STALL_SECONDS = 30.0
"""The shards are counted this often. If none that was missing has come back by the next count, the client ends."""
QUICK_LOGINS, QUICK_LOGIN_SECONDS = 3, 300
"""A shard may log in this many times within this time."""


class Stalled(ConnectionError):
    """The shards that are down have not come back."""


class SessionsRefused(Exception):
    """Discord ends a shard's sessions as fast as they begin."""


class FewLoginsLeft(Exception):
    """The next login has to wait, for longer than an open socket can."""


def describe_failure(error: BaseException) -> str:
    """Return why a request or a connection failed, in one line. A body that is not Discord's own is left out."""
    if isinstance(error, discord.GatewayNotFound) and error.__cause__:
        error = error.__cause__
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}" + (f", code {error.code}: {' '.join(error.text.split())}" if error.code else "")
    return " ".join(str(error).split()) or type(error).__name__


async def _cancel_until_done(tasks: Collection[asyncio.Task[Any]]) -> None:
    """Cancel tasks again and again, since discord.py misses a cancellation that comes just as a connection fails."""
    ended = asyncio.gather(*tasks, return_exceptions=True)
    while not ended.done():
        for task in tasks:
            task.cancel()
        await asyncio.wait([ended], timeout=0.1)


class SupervisedClient(discord.AutoShardedClient):
    """Knows which shards are connected, spares the day's logins, and stops when it is banned."""

    def __init__(self, casino: CasinoRunner, **options: Any) -> None:
        if casino.shards != ALL_SHARDS:
            options |= {"shard_ids": list(casino.shards.ids), "shard_count": casino.shards.total}
        detect_bans(options.setdefault("http_trace", aiohttp.TraceConfig()), self._give_up)
        super().__init__(**options)
        self._requests = internals.wrap_requests(self, partial(ShieldedRequests, share=casino.shards.share))
        self._casino = casino
        self._queued_logins = 0
        self.has_connected = False
        self.live_shards: set[int] = set()
        self.shards_changed = asyncio.Event()
        self.failure: Exception | None = None
        """This says why the client gave up, if it did."""
        self._has_failed = asyncio.Event()
        self._missing_shards: set[int] = set()
        self._login_times: defaultdict[int | None, deque[float]] = defaultdict(lambda: deque(maxlen=QUICK_LOGINS))
        self._guilds_before_login: dict[int | None, dict[int, discord.Guild]] = {}
        self._has_logged_outage = False

    @property
    def wanted_shards(self) -> Collection[int]:
        """Return the shards that this process should have connected."""
        return self.shard_ids or range(self.shard_count or 1)

    async def connect(self, *, reconnect: bool = True) -> None:
        """Stay connected until the client is closed, or close it and raise why it gave up."""
        shard_log = logging.getLogger("discord.shard")
        shard_log.addFilter(self._summarise_failure)
        # In a task of its own, because discord.py swallows a cancellation that comes while a shard reconnects.
        connection = asyncio.create_task(super().connect(reconnect=reconnect))
        tasks = (connection, asyncio.create_task(self._has_failed.wait()), asyncio.create_task(self._watch_shards()))
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            if self.failure:
                raise self.failure
            connection.result()
        finally:
            try:
                await self.close()
            finally:
                await _cancel_until_done(tasks)
                shard_log.removeFilter(self._summarise_failure)

    async def close(self) -> None:
        self._requests.close()
        await super().close()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Let a shard log in, if the token can afford it. serving.py has seen to each shard's first login."""
        is_alone = self._casino.shards.share == 1
        if is_alone:
            await super().before_identify_hook(shard_id, initial=initial)  # Discord takes one login in five seconds.
        if self._login_times[shard_id]:
            try:
                await self._check_another_login(shard_id)
            except (SessionsRefused, FewLoginsLeft, discord.GatewayNotFound, *UNDELIVERED) as error:
                self._give_up(error)
                raise
            log.warning("Shard %s lost its session, and logs in again.", shard_id)
            self._guilds_before_login[shard_id] = self._guilds_of(shard_id)
        if not is_alone:
            await self._wait_for_turn()
        self._login_times[shard_id].append(time.monotonic())

    async def on_shard_connect(self, shard_id: int) -> None:
        self._mark_live(shard_id)
        if shard_id in self._guilds_before_login:
            self._catch_up_on_guilds(self._guilds_before_login.pop(shard_id), self._guilds_of(shard_id))

    async def on_shard_resumed(self, shard_id: int) -> None:
        self._mark_live(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.live_shards.discard(shard_id)
        self.shards_changed.set()

    def _give_up(self, error: Exception) -> None:
        self.failure = self.failure or error
        self._has_failed.set()

    async def _check_another_login(self, shard_id: int | None) -> None:
        times = self._login_times[shard_id]
        if len(times) == QUICK_LOGINS and time.monotonic() - times[0] < QUICK_LOGIN_SECONDS:
            raise SessionsRefused
        if login_delay(*await internals.fetch_logins(self)):
            raise FewLoginsLeft

    async def _wait_for_turn(self) -> None:
        """Wait for a turn to log in that no other process has. That wait does not count as a stall."""
        self._queued_logins += 1
        try:
            turn = await self._casino.run(logins.take_turn, EVERYWHERE, time.time())
            await asyncio.sleep(turn - time.time())
        except StoreError:  # Members can still be told that the casino is closed, and a refused login is tried again.
            await asyncio.sleep(logins.TURN_SECONDS)
        finally:
            self._queued_logins -= 1
        self._missing_shards.clear()

    async def _watch_shards(self) -> None:
        while not self._missing_shards or self._queued_logins:
            self._missing_shards = set(self.wanted_shards) - self.live_shards
            await asyncio.sleep(STALL_SECONDS)
        self._give_up(Stalled("the gateway does not answer"))

    def _mark_live(self, shard_id: int) -> None:
        if self._has_logged_outage:
            log.info("Shard %d is connected.", shard_id)
        if shard_id in self._missing_shards:  # The others may only be waiting for their turn.
            self._missing_shards.clear()
        self.has_connected, self._has_logged_outage = True, False
        self.live_shards.add(shard_id)
        self.shards_changed.set()

    def _summarise_failure(self, record: logging.LogRecord) -> bool:
        """Log one line for an outage, in place of discord.py's traceback for each try."""
        if not (error := record.exc_info and record.exc_info[1]):
            return True
        if not self._has_logged_outage and not self.failure:
            log.warning("Cannot reach Discord's gateway (%s). Trying again.", describe_failure(error))
            self._has_logged_outage = True
        return False

    def _guilds_of(self, shard_id: int | None) -> dict[int, discord.Guild]:
        return {guild.id: guild for guild in self.guilds if guild.shard_id == shard_id}

    def _catch_up_on_guilds(self, before: dict[int, discord.Guild], now: dict[int, discord.Guild]) -> None:
        """Raise the events of the servers that added or removed the bot between two sessions.

        discord.py makes a new object for each server in READY, even an unavailable one. The others keep their old one.
        """
        for guild in now.values():
            if guild.id not in before:
                self.dispatch("guild_join", guild)
            elif guild is before[guild.id]:
                internals.remove_guild(self, guild.id)
