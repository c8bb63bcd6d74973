"""Keeps the message of each shared table and duel up to date, and runs its clock.

All that matters is in the database, so a new process, or a second one, takes over by looking. A message gets one edit
at a time. Changes that come meanwhile are merged into the next.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

import discord

from bot.casino import clocks
from bot.casino.clocks import Watch
from bot.casino.contests.duel_states import Duel
from bot.casino.context import EVERYWHERE
from bot.casino.play.scenes import Table
from bot.casino.runner import Casino, Closed, StoreError
from bot.casino.settings import Settings
from bot.chat.delivery import UNDELIVERED, pack
from bot.chat.obstacles import obstacle_to_pictures
from bot.chat.pages.duel import duel_page
from bot.chat.pages.table import table_page
from bot.chat.sent import Sent
from bot.text.languages import language

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
EDIT_SECONDS = 1.2
"""Between the croupier's own edits in a channel. Discord takes about five in five seconds."""
RETRY_SECONDS = 5.0
BOT_EDITS_A_SECOND = 20
"""With the bot's own token, in all channels. Discord takes 50 requests, and a second process may need its share."""

_MOST_BOT_EDITS_AT_ONCE = 5
_UNKNOWN_MESSAGE, _TOO_OLD = 10008, 30046


class Croupier:
    def __init__(self, client: discord.Client, casino: Casino, is_reachable: Callable[[int], bool]) -> None:
        """`is_reachable` tells whether a server's clicks can get here now."""
        self._client, self._casino, self._is_reachable = client, casino, is_reachable
        self._attended: set[int] = set()
        self._painting: set[int] = set()
        self._tokens: dict[int, Sent] = {}
        self._resting: dict[int, float] = {}
        """Until when a channel that was just painted is left alone."""
        self._failing: dict[int, float] = {}
        """And a table that failed, so that its neighbours get their turns."""
        self._allowance = 0.0

    async def present(self, table: Table | Duel, sending: Awaitable[Sent]) -> None:
        """Take on a new table, whose message `sending` gives. If that fails, the stake goes back."""
        self._attended.add(table.id)
        try:
            message = await sending
        except Exception:
            await self._casino.run(clocks.lose, table.guild_id, table.id)
            raise
        await self._note_shown(table, message)

    def is_painting(self, table: Table | Duel) -> bool:
        return table.id in self._painting

    async def repaint(self, table: Table | Duel, editing: Awaitable[Sent]) -> None:
        """By a click's own edit of the table's message."""
        self._painting.add(table.id)
        try:
            await self._note_shown(table, await editing)
        finally:
            self._painting.remove(table.id)

    def keep_token(self, table: Table | Duel, message: Sent) -> None:
        self._tokens[table.id] = message

    async def run(self) -> None:
        now = time.monotonic()
        async with asyncio.TaskGroup() as errands:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                try:
                    watched = await self._casino.run(clocks.watch, EVERYWHERE)
                except Closed:
                    return
                except Exception as error:
                    log.warning("The tables wait. %s", error, exc_info=not isinstance(error, StoreError))
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                before, now = now, time.monotonic()  # On Windows a sleep can end early.
                self._attended &= {watch.table_id for watch in watched if self._is_reachable(watch.guild_id)}
                self._tokens = {table_id: token for table_id, token in self._tokens.items() if token.has_token}
                self._resting = {channel: until for channel, until in self._resting.items() if until > now}
                self._failing = {table_id: until for table_id, until in self._failing.items() if until > now}
                self._allowance = min(self._allowance + (now - before) * BOT_EDITS_A_SECOND, _MOST_BOT_EDITS_AT_ONCE)
                for watch in filter(self._needs_tending, watched):
                    if watch.table_id not in self._tokens:
                        self._allowance -= 1
                    self._painting.add(watch.table_id)
                    self._resting[watch.channel_id] = now + EDIT_SECONDS
                    errands.create_task(self._tend(watch))

    async def _note_shown(self, table: Table | Duel, message: Sent) -> None:
        self.keep_token(table, message)
        await self._casino.run(clocks.shown, table.guild_id, table.id, table.version, message.id)

    def _needs_tending(self, watch: Watch) -> bool:
        if watch.table_id in self._painting or watch.table_id in self._failing or watch.channel_id in self._resting:
            return False
        if watch.table_id not in self._tokens and self._allowance < 1:
            return False
        has_work = watch.is_due or watch.table_id not in self._attended or (watch.is_behind and watch.message_id)
        return bool(has_work) and self._is_reachable(watch.guild_id)

    async def _tend(self, watch: Watch) -> None:
        try:
            if watch.table_id not in self._attended:
                await self._casino.run(clocks.renew, watch.guild_id, watch.table_id)
                self._attended.add(watch.table_id)
            # Before a deadline too: only a failed edit tells that the message is gone, or that Discord is down.
            await self._paint(watch)
            if watch.is_due:
                await self._casino.run(clocks.fire, watch.guild_id, watch.table_id)
        except Exception as error:
            is_passing = isinstance(error, (*UNDELIVERED, StoreError))
            log.warning("Table %d waits: %s", watch.table_id, type(error).__name__, exc_info=not is_passing)
            self._failing[watch.table_id] = time.monotonic() + RETRY_SECONDS
        finally:
            self._painting.remove(watch.table_id)

    async def _paint(self, watch: Watch) -> None:
        table, settings = await self._casino.run(clocks.peek, watch.guild_id, watch.table_id)
        if table is None or watch.message_id is None:
            return
        try:
            await self._edit(table, settings, watch.channel_id, watch.message_id)
        except discord.HTTPException as error:
            if error.status >= 500 or (error.status == 429 and error.code != _TOO_OLD):  # It will pass.
                raise
            log.info("Table %d lost its message (%d), and takes no more bets.", table.id, error.code)
            await self._casino.run(clocks.lose, watch.guild_id, table.id)
        else:
            await self._casino.run(clocks.shown, watch.guild_id, table.id, table.version)

    async def _edit(self, table: Table | Duel, settings: Settings, channel_id: int, message_id: int) -> None:
        """With an interaction's token while one works, and else with the bot's own."""
        page = table_page(table, settings) if isinstance(table, Table) else duel_page(table)
        token = self._tokens.get(table.id)
        obstacle = obstacle_to_pictures(settings, token.interaction if token else None)
        parcel = await pack(page, language(settings.language_for_all(page.opened_in)), table.guild_id, obstacle)
        if token:
            try:
                await parcel.deliver(token.edit, is_edit=True)
                return
            except discord.HTTPException as error:
                if error.status not in (401, 403, 404) or error.code == _UNKNOWN_MESSAGE:
                    raise
                self._tokens.pop(table.id, None)
        message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        await parcel.deliver(message.edit, is_edit=True)
