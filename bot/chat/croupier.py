"""Keeps each shared table's message up to date, and runs its clock.

All that matters is in the database, so a new process, or a second one, takes over by looking. A message gets one edit
at a time. Changes that come meanwhile are merged into the next.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from functools import partial
from typing import NamedTuple

import discord

from bot.casino import Casino, Settings, StoreError, deadlines
from bot.casino.deadlines import Watch
from bot.casino.house import EVERYWHERE
from bot.casino.scenes import Table
from bot.chat.delivery import UNDELIVERED, deliver, draw
from bot.chat.pages.table import table_page
from bot.chat.reply import Reply

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
EDIT_SECONDS = 1.2
"""Between the croupier's own edits in a channel. Discord takes about five in five seconds."""
RETRY_SECONDS = 5.0
BOT_EDITS_A_SECOND = 20
"""With the bot's own token, in all channels. Discord takes 50 requests, and a second process may need its share."""

_MOST_BOT_EDITS_AT_ONCE = 5
_TOKEN_SECONDS = 14 * 60
_UNKNOWN_MESSAGE, _TOO_OLD = 10008, 30046


class _Token(NamedTuple):
    """An interaction's way to edit a table's message, which holds whatever the bot may do in the channel."""

    edit: Callable[..., Awaitable[object]]
    may_attach: bool
    expires: float


class Croupier:
    def __init__(self, client: discord.Client, casino: Casino, is_reachable: Callable[[int], bool]) -> None:
        """`is_reachable` tells whether a server's clicks can get here now."""
        self._client, self._casino, self._is_reachable = client, casino, is_reachable
        self._attended: set[int] = set()
        self._painting: set[int] = set()
        self._tokens: dict[int, _Token] = {}
        self._resting: dict[int, float] = {}
        self._allowance = 0.0

    async def present(self, reply: Reply, table: Table) -> None:
        """Answer /table with the new table's message. If that fails, the stake goes back."""
        self._attended.add(table.id)
        try:
            message_id = await reply.send(table_page(table, reply.settings), private=False)
        except Exception:
            await self._casino.tend(deadlines.lose, reply.who.guild_id, table.id)
            raise
        is_follow_up = reply.interaction.response.type is not discord.InteractionResponseType.channel_message
        self._keep_token(table, reply, message_id if is_follow_up else None)
        await self._casino.tend(deadlines.shown, reply.who.guild_id, table.id, table.version, message_id)

    async def answer(self, reply: Reply, table: Table) -> None:
        """A click on the table's message repaints it. Anything else gets a private copy."""
        message = reply.interaction.message
        if message is None or message.flags.ephemeral:
            await reply.show(table_page(table, reply.settings))
        elif table.id in self._painting:
            await reply.acknowledge()
            self._keep_token(table, reply)
        else:
            self._painting.add(table.id)
            try:
                await reply.show(table_page(table, reply.settings))
                self._keep_token(table, reply)
                await self._casino.tend(deadlines.shown, reply.who.guild_id, table.id, table.version, message.id)
            finally:
                self._painting.remove(table.id)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as errands:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                try:
                    watched = await self._casino.tend(deadlines.watch, EVERYWHERE)
                except StoreError as error:
                    log.warning("The tables wait. %s", error)
                    continue
                now = time.monotonic()
                self._attended &= {watch.table_id for watch in watched if self._is_reachable(watch.guild_id)}
                self._tokens = {table_id: token for table_id, token in self._tokens.items() if token.expires > now}
                self._resting = {channel: until for channel, until in self._resting.items() if until > now}
                self._allowance = min(self._allowance + TICK_SECONDS * BOT_EDITS_A_SECOND, _MOST_BOT_EDITS_AT_ONCE)
                for watch in filter(self._needs_tending, watched):
                    if watch.table_id not in self._tokens:
                        self._allowance -= 1
                    self._painting.add(watch.table_id)
                    self._resting[watch.channel_id] = now + EDIT_SECONDS
                    errands.create_task(self._tend(watch))

    def _needs_tending(self, watch: Watch) -> bool:
        if watch.table_id in self._painting or watch.channel_id in self._resting:
            return False
        if watch.table_id not in self._tokens and self._allowance < 1:
            return False
        has_work = watch.is_due or watch.table_id not in self._attended or (watch.is_behind and watch.message_id)
        return bool(has_work) and self._is_reachable(watch.guild_id)

    async def _tend(self, watch: Watch) -> None:
        try:
            if watch.table_id not in self._attended:
                await self._casino.tend(deadlines.renew, watch.guild_id, watch.table_id)
                self._attended.add(watch.table_id)
            # Before a deadline too: only a failed edit tells that the message is gone, or that Discord is down.
            await self._paint(watch)
            if watch.is_due:
                await self._casino.tend(deadlines.fire, watch.guild_id, watch.table_id)
        except Exception as error:
            is_passing = isinstance(error, (*UNDELIVERED, StoreError))
            log.warning("Table %d waits: %s", watch.table_id, type(error).__name__, exc_info=not is_passing)
            self._resting[watch.channel_id] = time.monotonic() + RETRY_SECONDS
        finally:
            self._painting.remove(watch.table_id)

    async def _paint(self, watch: Watch) -> None:
        table, settings = await self._casino.tend(deadlines.peek, watch.guild_id, watch.table_id)
        if table is None or watch.message_id is None:
            return
        try:
            await self._edit(table, settings, watch.channel_id, watch.message_id)
        except discord.HTTPException as error:
            if error.status >= 500 or (error.status == 429 and error.code != _TOO_OLD):  # It will pass.
                raise
            log.info("Table %d lost its message (%d), and takes no more bets.", table.id, error.code)
            await self._casino.tend(deadlines.lose, watch.guild_id, table.id)
        else:
            await self._casino.tend(deadlines.shown, watch.guild_id, table.id, table.version)

    async def _edit(self, table: Table, settings: Settings, channel_id: int, message_id: int) -> None:
        """With an interaction's token while one works, and else with the bot's own."""
        page, token = table_page(table, settings), self._tokens.get(table.id)
        picture = await draw(page, with_picture=settings.pictures and (not token or token.may_attach))
        if token:
            try:
                await deliver(page, picture, token.edit, is_edit=True)
                return
            except discord.HTTPException as error:
                if error.status not in (401, 403, 404) or error.code == _UNKNOWN_MESSAGE:
                    raise
                self._tokens.pop(table.id, None)
        message = self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
        await deliver(page, picture, message.edit, is_edit=True)

    def _keep_token(self, table: Table, reply: Reply, follow_up_id: int | None = None) -> None:
        interaction, expires = reply.interaction, time.monotonic() + _TOKEN_SECONDS
        edit: Callable[..., Awaitable[object]] = interaction.edit_original_response
        if follow_up_id:
            edit = partial(interaction.followup.edit_message, follow_up_id)
        self._tokens[table.id] = _Token(edit, interaction.app_permissions.attach_files, expires)
