"""Gets an interaction's first response to Discord within three seconds, and lets nothing act once they are over.

So that this holds under load, only so many interactions have a slot in which they are worked on. The others wait for
one, and a flood is turned away.
"""

import asyncio
import math
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.casino.refusals import Refusal
from bot.chat.connecting import CONNECTIONS
from bot.chat.delivery import UNDELIVERED
from bot.chat.errors import ANSWERED_ALREADY, TOO_LATE, Expired
from bot.text.messages import _

LIFE_SECONDS = 3.0
"""Discord waits this long for the first response to an interaction."""
DEFER_SECONDS = 1.5
"""An interaction is deferred at this age. The rest of its life is for the way back to Discord."""
UPLOAD_SECONDS = 0.5
"""A file that is on its way gets this much longer."""
EACH_MEMBER = 5
"""One member may have this many interactions waiting for an answer."""
EVERYONE = 1000
"""This many may wait for an answer in all."""
SLOTS = CONNECTIONS - 20
"""This many interactions are worked on at once. The other connections are for the gateway, tables and posts."""


class FirstResponse:
    """Waits for a slot, and then defers the interaction unless its answer is ready first."""

    def __init__(self, interaction: discord.Interaction, slots: asyncio.Semaphore, age: float | None) -> None:
        """Start the count at `age` seconds. An interaction whose age is None is deferred before it may act."""
        self._interaction, self._slots = interaction, slots
        self._arrived_at = time.monotonic()
        self._defer_at = self._arrived_at + (0 if age is None else DEFER_SECONDS - age)
        self.is_made = False
        self.is_thinking = False
        """If true, the response was a private placeholder that has yet to be filled."""
        self._has_slot = self._is_refused = False
        self._deferral: asyncio.Task[None] | None = None

    @property
    def act_by(self) -> float:
        """Return the last moment, on the monotonic clock, at which the casino may act for this interaction."""
        return math.inf if self.is_made else self._defer_at

    @property
    def has_expired(self) -> bool:
        """Say whether Discord has certainly given up, so that a request would only delay those of others."""
        return not self.is_made and (self._is_refused or time.monotonic() > self._arrived_at + LIFE_SECONDS)

    async def begin(self) -> None:
        """Wait for a slot, and start the timer that defers the interaction."""
        await self._take_slot()
        self._timer = asyncio.get_running_loop().call_later(self._defer_at - time.monotonic(), self._start_deferring)

    def free_slot(self) -> None:
        """Give the slot to the next interaction, if this one still has it."""
        if self._has_slot:
            self._has_slot = False
            self._slots.release()

    def note_made(self, *, is_thinking: bool = False) -> None:
        """Record that Discord has accepted a response, and free the slot."""
        self.is_made, self.is_thinking = True, is_thinking
        self.free_slot()

    async def hold(self) -> None:
        """Keep the timer from deferring, and wait for a deferral that is on its way. Raise if it is too late."""
        self._timer.cancel()
        if self._deferral:
            deferral, self._deferral = self._deferral, None
            await deferral
        if self.has_expired:
            raise Expired

    async def defer(self) -> None:
        """Have Discord accept a response now, if it has none yet. Raise if it will not."""
        await self.hold()
        if not self.is_made:
            await self._send_deferral()
        if not self.is_made:
            raise Expired

    async def defer_before_acting(self) -> None:
        """Defer, and then queue for a slot again, behind those whose three seconds are still running."""
        await self.defer()
        await self._take_slot()

    @asynccontextmanager
    async def sending(self, *, has_file: bool) -> AsyncIterator[None]:
        """Wrap the request that answers. If its upload is too slow, defer instead, and let the caller go on."""
        time_left = self._defer_at + UPLOAD_SECONDS - time.monotonic()
        try:
            async with asyncio.timeout(time_left if has_file and time_left > 0 else None) as limit:
                yield
        except TimeoutError:
            if not limit.expired():
                raise
            await self.defer()
        else:
            self.note_made()

    async def _take_slot(self) -> None:
        await self._slots.acquire()
        self._has_slot = True

    def _start_deferring(self) -> None:
        if not self.has_expired:
            self._deferral = asyncio.create_task(self._send_deferral())

    async def _send_deferral(self) -> None:
        try:
            await self._interaction.response.defer(ephemeral=True)  # After a public one, a refusal would be public too.
        except UNDELIVERED as error:
            code = getattr(error, "code", None)
            self._is_refused = code == TOO_LATE
            if code != ANSWERED_ALREADY:  # That means that its first try, or another process's, was taken.
                return
        self.note_made(is_thinking=self._interaction.message is None)


class Traffic:
    """Counts the interactions that are being answered, and holds the slots for which they queue."""

    def __init__(self) -> None:
        self.total = 0
        self.is_closing = False
        self.slots = asyncio.Semaphore(SLOTS)
        """Whoever holds one has a connection for their answer. So a crowd waits before it acts, and not after."""
        self._by_member: Counter[int] = Counter()
        self._last_left = 0.0

    @property
    def is_crowded(self) -> bool:
        """Return whether every slot is taken."""
        return self.slots.locked()

    def enter(self, user_id: int) -> None:
        """Count a member's interaction, or refuse it if there are too many."""
        if self.is_closing:
            raise Refusal(_("The bot is stopping, so this did nothing. Try again once it is back."))
        if self._by_member[user_id] >= EACH_MEMBER:
            raise Refusal(_("Your earlier commands are still being answered, so this one did nothing. Try again."))
        if self.total >= EVERYONE:
            raise Refusal(_("The casino is very busy, so this did nothing. Try again in a moment."))
        self.total += 1
        self._by_member[user_id] += 1

    def leave(self, user_id: int) -> None:
        """Stop counting an interaction that `enter` admitted."""
        self.total -= 1
        self._by_member[user_id] -= 1
        if not self._by_member[user_id]:
            del self._by_member[user_id]
        self._last_left = time.monotonic()

    def is_quiet(self, seconds: float) -> bool:
        """Return whether no interaction has been under way for that many seconds."""
        return not self.total and time.monotonic() - self._last_left >= seconds
