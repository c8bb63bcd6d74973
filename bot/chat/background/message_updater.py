"""This module keeps the message of each shared table and duel up to date, and runs its clock.

All that matters is in the database, so a new process, or a second one, takes over by looking. A message gets one edit
at a time. Changes that come meanwhile are merged into the next.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

import discord

from bot.casino import live_messages
from bot.casino.contests.duels import Duel
from bot.casino.live_messages import LiveMessageStatus
from bot.casino.play.views import Table
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.connecting import RequestMonitor
from bot.chat.delivery import UNDELIVERED, SentMessage, no_picture_reason, render
from bot.chat.pages.duels import duel_page
from bot.chat.pages.tables import table_page
from bot.errors import Closed, StoreError
from bot.model import EVERYWHERE
from bot.text.language import language
from bot.text.messages import _

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
EDIT_SECONDS = 1.2
"""The updater waits this long between its own edits in a channel. Discord takes about five in five seconds."""
IDLE_SECONDS = 10.0
"""While nothing is open, the updater looks this often for what another process has opened."""
STALL_SECONDS = 2.0
"""After this long, clicks and the clock stop waiting for an edit."""
RETRY_SECONDS = 3.0
LATER_SECONDS = 30.0
"""The updater waits this long after Discord has said to edit a message later."""
BOT_EDITS_A_SECOND = 20
"""This limits the edits that all processes make with the bot's own token. Discord takes 50 requests."""

_MOST_BOT_EDITS_AT_ONCE = 5
_UNKNOWN_MESSAGE, _EDIT_LATER = 10008, 30046
_FORCED_PRIVATE = _(
    "Discord shows the bot's answers here to you alone, so this is called off, and no chip is lost. "
    "Play in a chat where you may use external apps."
)


class MessageUpdater:
    def __init__(
        self,
        client: discord.Client,
        casino: CasinoRunner,
        monitor: RequestMonitor,
        is_reachable: Callable[[int | None], bool],
    ) -> None:
        """Make an updater. `is_reachable` tells whether a server's clicks can get here now."""
        self._client, self._casino, self._monitor, self._is_reachable = client, casino, monitor, is_reachable
        self._has_news = asyncio.Event()
        self._attended: set[int] = set()
        self._own_edits: dict[int, float] = {}
        """This holds when each of the updater's edits that are under way began."""
        self._click_edits: dict[int, float] = {}
        """This holds the same for the edits that answer clicks."""
        self._tokens: dict[int, SentMessage] = {}
        self._resting: dict[int, float] = {}
        """A channel that was just painted is left alone until this time."""
        self._failing: dict[int, float] = {}
        """A table that failed is left alone until this time, so that its neighbours get their turns."""
        self._retry_at: dict[int, float] = {}
        """Discord takes no edit of a table's message until this time. Its clock runs meanwhile."""
        self._allowance = 0.0

    async def present(self, table: Table | Duel, sending: Awaitable[SentMessage]) -> None:
        """Take on a new table, whose message `sending` gives. If others cannot see that, the stake goes back."""
        self._attended.add(table.id)
        self._has_news.set()
        try:
            message = await sending
        except Exception:
            await self._casino.run(live_messages.lose, table.casino_id, table.id)
            raise
        if message.is_private:
            await self._casino.run(live_messages.lose, table.casino_id, table.id)
            await message.delete()
            raise Refusal(_FORCED_PRIVATE)
        await self._note_shown(table, message)

    def is_painting(self, table: Table | Duel) -> bool:
        """Say whether an edit of the table's message is under way, and still worth waiting for."""
        return _is_recent(self._own_edits.get(table.id)) or _is_recent(self._click_edits.get(table.id))

    async def repaint(self, table: Table | Duel, editing: Awaitable[SentMessage]) -> None:
        """Let a click's own answer bring the table's message up to date."""
        self._click_edits[table.id] = time.monotonic()
        async with self._editing(self._click_edits, table.casino_id, table.id):
            await self._note_shown(table, await editing)

    def keep_token(self, table: Table | Duel, message: SentMessage) -> None:
        """Remember an interaction whose token can edit the table's message."""
        self._tokens[table.id] = message
        self._retry_at.pop(table.id, None)
        self._has_news.set()

    async def run(self) -> None:
        """Edit the messages that are behind and act on the deadlines that are due, until the casino closes."""
        now = time.monotonic()
        async with asyncio.TaskGroup() as tasks:
            while True:
                await asyncio.sleep(TICK_SECONDS)
                self._has_news.clear()
                try:
                    watched = await self._casino.run(live_messages.watch, EVERYWHERE)
                except Closed:
                    return
                except Exception as error:
                    log.warning("The tables wait. %s", error, exc_info=not isinstance(error, StoreError))
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                before, now = now, time.monotonic()  # On Windows a sleep can end early.
                self._attended &= {watch.id for watch in watched if self._is_reachable(watch.guild_id)}
                self._forget_expired(now)
                earned = (now - before) * BOT_EDITS_A_SECOND * self._casino.shards.share
                self._allowance = min(self._allowance + earned, _MOST_BOT_EDITS_AT_ONCE)
                for watch in watched:
                    if self._needs_tending(watch):
                        if watch.id not in self._tokens:
                            self._allowance -= 1
                        self._own_edits[watch.id] = now
                        self._resting[watch.channel_id] = now + EDIT_SECONDS
                        tasks.create_task(self._attempt(watch, self._tend(watch)))
                    elif watch.is_due and self._is_held_up(watch):
                        await self._attempt(
                            watch, self._casino.run(live_messages.fire_unseen, watch.casino_id, watch.id)
                        )
                if not watched:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(IDLE_SECONDS):
                            await self._has_news.wait()

    def _forget_expired(self, now: float) -> None:
        self._tokens = {live_id: token for live_id, token in self._tokens.items() if token.has_token}
        for waits in (self._resting, self._failing, self._retry_at):
            for key in [key for key, until in waits.items() if until <= now]:
                del waits[key]

    async def _note_shown(self, table: Table | Duel, message: SentMessage) -> None:
        self.keep_token(table, message)
        await self._casino.run(live_messages.shown, table.casino_id, table.id, table.version, message.id)

    def _needs_tending(self, watch: LiveMessageStatus) -> bool:
        if watch.id in self._own_edits or _is_recent(self._click_edits.get(watch.id)):
            return False
        if watch.id in self._failing or watch.id in self._retry_at or watch.channel_id in self._resting:
            return False
        if watch.id not in self._tokens and self._allowance < 1:
            return False
        waits_for_click = watch.is_open and watch.needs_token and watch.id not in self._tokens
        can_catch_up = watch.is_behind and watch.message_id and not waits_for_click
        has_work = watch.is_due or watch.id not in self._attended or can_catch_up
        return bool(has_work) and self._is_reachable(watch.guild_id)

    def _is_held_up(self, watch: LiveMessageStatus) -> bool:
        """Say whether this one message takes no edit, while Discord is up and its players can go on clicking."""
        began = self._own_edits.get(watch.id)
        is_stalled = began is not None and not _is_recent(began) and self._monitor.answered_at > began
        can_play = watch.id in self._attended and self._monitor.is_answering
        return (is_stalled or watch.id in self._retry_at) and can_play and watch.id not in self._failing

    async def _attempt(self, watch: LiveMessageStatus, work: Awaitable[None]) -> None:
        try:
            await work
        except Exception as error:
            is_passing = isinstance(error, (*UNDELIVERED, StoreError))
            log.warning("Table %d waits: %s", watch.id, type(error).__name__, exc_info=not is_passing)
            self._failing[watch.id] = time.monotonic() + RETRY_SECONDS

    @asynccontextmanager
    async def _editing(self, edits: dict[int, float], casino_id: int, live_id: int) -> AsyncIterator[None]:
        """Wrap an edit that was just entered in `edits`, and take it out again unless a later one has its place."""
        began = edits[live_id]
        try:
            yield
        except TimeoutError:  # It may have been applied after all, and over a newer one.
            await self._casino.run(live_messages.shown, casino_id, live_id, live_messages.UNKNOWN_VERSION)
            raise
        finally:
            if edits.get(live_id) == began:
                del edits[live_id]

    async def _tend(self, watch: LiveMessageStatus) -> None:
        async with self._editing(self._own_edits, watch.casino_id, watch.id):
            if watch.id not in self._attended:
                await self._casino.run(live_messages.renew, watch.casino_id, watch.id)
                self._attended.add(watch.id)
            # Before a deadline too: only a failed edit tells that the message is gone, or that Discord is down.
            await self._paint(watch)
            if watch.is_due:
                await self._casino.run(live_messages.fire, watch.casino_id, watch.id)

    async def _paint(self, watch: LiveMessageStatus) -> None:
        table, settings = await self._casino.run(live_messages.peek, watch.casino_id, watch.id)
        if table is None or watch.message_id is None:
            return
        try:
            if not await self._edit(table, settings, watch, watch.message_id):
                await self._go_without_token(watch)
                return
        except discord.RateLimited as limit:
            self._retry_at[table.id] = time.monotonic() + limit.retry_after
        except discord.HTTPException as error:
            if error.code == _EDIT_LATER:
                self._retry_at[table.id] = time.monotonic() + LATER_SECONDS
            elif error.status >= 500 or error.status == 429:  # It will pass.
                raise
            else:
                log.info("Table %d lost its message (%d), and takes no more bets.", table.id, error.code)
                await self._casino.run(live_messages.lose, watch.casino_id, table.id)
        else:
            await self._casino.run(live_messages.shown, watch.casino_id, table.id, table.version)

    async def _go_without_token(self, watch: LiveMessageStatus) -> None:
        """Wait for a click, which brings a token. If none comes in time, nobody is dealt cards that they cannot see."""
        if not watch.is_open or await self._casino.run(live_messages.is_due, watch.casino_id, watch.id):
            await self._casino.run(live_messages.lose, watch.casino_id, watch.id)

    async def _edit(self, table: Table | Duel, settings: Settings, watch: LiveMessageStatus, message_id: int) -> bool:
        """Edit the message with an interaction's token, or else the bot's own. Return False if neither can."""
        page = table_page(table, settings) if isinstance(table, Table) else duel_page(table)
        token = self._tokens.get(table.id)
        if watch.needs_token and not token:
            return False
        no_picture = no_picture_reason(settings)
        rendered = await render(page, language(settings.language_for_all(page.opened_in)), table.casino_id, no_picture)
        if token:
            try:
                await rendered.deliver(token.edit, is_edit=True)
                return True
            except discord.HTTPException as error:
                if error.status not in (401, 403, 404) or error.code == _UNKNOWN_MESSAGE:
                    raise
                self._tokens.pop(table.id, None)
        if watch.needs_token:
            return False
        message = self._client.get_partial_messageable(watch.channel_id).get_partial_message(message_id)
        await rendered.deliver(message.edit, is_edit=True)
        return True


def _is_recent(began: float | None) -> bool:
    return began is not None and time.monotonic() - began < STALL_SECONDS
