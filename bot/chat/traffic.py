"""Counts the interactions that are being answered, so that a crowd takes turns and a flood is turned away."""

import asyncio
import time
from collections import Counter

from bot.casino.refusals import Refusal
from bot.chat.connecting import CONNECTIONS
from bot.text.messages import _

EACH_MEMBER = 5
EVERYONE = 1000
SLOTS = CONNECTIONS - 20
"""How many interactions are worked on at once. The other connections are for the gateway, tables and posts."""


class Traffic:
    def __init__(self) -> None:
        self.total = 0
        self.is_closing = False
        self.slots = asyncio.Semaphore(SLOTS)
        """Whoever holds one has a connection for their answer. So a crowd waits before it acts, and not after."""
        self._by_member: Counter[int] = Counter()
        self._last_left = 0.0

    @property
    def is_crowded(self) -> bool:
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
        self.total -= 1
        self._by_member[user_id] -= 1
        if not self._by_member[user_id]:
            del self._by_member[user_id]
        self._last_left = time.monotonic()

    def is_quiet(self, seconds: float) -> bool:
        return not self.total and time.monotonic() - self._last_left >= seconds
