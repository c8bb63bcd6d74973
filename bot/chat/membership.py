"""Asking Discord who is still on a server. Without a privileged intent, the bot is not told when a member leaves."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

import discord

from bot.casino.economy import leaderboard
from bot.casino.runner import CasinoRunner
from bot.chat.delivery import UNDELIVERED
from bot.errors import StoreError
from bot.model import EVERYWHERE

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10.0
GLANCE_SECONDS = 1.0
"""What a board may wait, so that it seldom has to be deferred."""
GLANCES_A_SECOND = 10
"""Requests for all boards together. Beside the croupier's edits, within Discord's 50."""
TRUSTED_SECONDS = 3600
FINALIST_SECONDS = 60.0

_T = TypeVar("_T")
_UNKNOWN_MEMBER = 10007
_MOST_ROUNDS = 20


async def drop_leavers(client: discord.Client, casino: CasinoRunner, guild_id: int, user_ids: Iterable[int]) -> bool:
    """Take those who have left off the boards, and store the others' names. Returns whether anyone was taken off."""
    return await _check(client, casino, guild_id, user_ids, PATIENCE_SECONDS)


async def clear_top(
    client: discord.Client, casino: CasinoRunner, guild_id: int, top: Callable[[], Awaitable[list[int]]]
) -> None:
    """Before winners are counted: check those at the top, and then those who move up."""
    asked: set[int] = set()
    for _round in range(_MOST_ROUNDS):
        fresh = [user_id for user_id in await top() if user_id not in asked]
        asked.update(fresh)
        if not await drop_leavers(client, casino, guild_id, fresh):
            return


async def check_richest(client: discord.Client, casino: CasinoRunner, guild_id: int) -> None:
    await clear_top(client, casino, guild_id, partial(casino.run, leaderboard.richest, guild_id))


async def check_finalists(client: discord.Client, casino: CasinoRunner) -> None:
    """A chore, since a tournament ends with nobody asking."""
    for guild_id, contest_id in await casino.run(leaderboard.closing_tournaments, EVERYWHERE):
        await clear_top(client, casino, guild_id, partial(casino.run, leaderboard.finalists, guild_id, contest_id))


class MembershipCache:
    """Checks for boards that are about to be shown. Whoever there is no time for is left to the next look."""

    def __init__(self) -> None:
        self._asked_at: dict[tuple[int, int], float] = {}  # Oldest first.
        self._requests: deque[float] = deque()

    async def read(
        self,
        interaction: discord.Interaction,
        casino: CasinoRunner,
        board: Callable[[], Awaitable[_T]],
        ids: Callable[[_T], Iterable[int | None]],
    ) -> _T:
        """What `board` gives, once those of its `ids` who have left are off it."""
        guild_id, deadline = interaction.guild_id or 0, time.monotonic() + GLANCE_SECONDS
        self._forget_old(casino.clock())
        while True:
            found = await board()
            others = [each for each in ids(found) if each and each != interaction.user.id]
            due = [each for each in others if (guild_id, each) not in self._asked_at]
            if not due or not self._has_room() or (seconds := deadline - time.monotonic()) <= 0:
                return found
            turns = self._in_turn(guild_id, due, casino.clock())
            try:
                if not await _check(interaction.client, casino, guild_id, turns, seconds):
                    return await board()  # With the names as they are now.
            except StoreError as error:  # A board can be read while nothing can be written.
                log.error("%s", error)
                return found

    def _in_turn(self, guild_id: int, user_ids: list[int], now: float) -> Iterable[int]:
        """Each counts as asked when its turn comes, whatever the answer."""
        for user_id in user_ids:
            if self._has_room() and (guild_id, user_id) not in self._asked_at:
                self._asked_at[guild_id, user_id] = now
                self._requests.append(time.monotonic())
                yield user_id

    def _has_room(self) -> bool:
        while self._requests and self._requests[0] <= time.monotonic() - 1:
            self._requests.popleft()
        return len(self._requests) < GLANCES_A_SECOND

    def _forget_old(self, now: float) -> None:
        while self._asked_at and abs(now - self._asked_at[oldest := next(iter(self._asked_at))]) >= TRUSTED_SECONDS:
            del self._asked_at[oldest]


async def _check(
    client: discord.Client, casino: CasinoRunner, guild_id: int, user_ids: Iterable[int], seconds: float
) -> bool:
    """A failure says nothing of its member, and those after them are not asked for."""
    names: dict[int, str | None] = {}
    try:
        async with asyncio.timeout(seconds):  # This ends the wait, and not the request: see rate_limits.py.
            for user_id in user_ids:
                names[user_id] = await _name_of(client, guild_id, user_id)
    except (*UNDELIVERED, TimeoutError) as error:
        log.info("Discord did not say who is on server %d (%s).", guild_id, type(error).__name__)
    news = names and await casino.run(leaderboard.news_among, guild_id, names)
    return bool(news) and await casino.run(leaderboard.note, guild_id, news)


async def _name_of(client: discord.Client, guild_id: int, user_id: int) -> str | None:
    """None for one who is not on the server. It needs no cached server, as `Guild.fetch_member` would."""
    try:
        member = await client.http.get_member(guild_id, user_id)
    except discord.NotFound as error:
        if error.code == _UNKNOWN_MEMBER:
            return None
        raise
    return member.get("nick") or member["user"].get("global_name") or member["user"]["username"]
