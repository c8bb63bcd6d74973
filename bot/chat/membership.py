"""Asks Discord who is still on a server, since a bot with no privileged intent is not told when a member leaves."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

import discord

from bot.casino.admin import seasons
from bot.casino.economy import leaderboard
from bot.casino.refusals import Refusal
from bot.casino.runner import CasinoRunner
from bot.chat.delivery import UNDELIVERED, will_pass
from bot.errors import StoreError
from bot.text.messages import _
from bot.text.names import first_visible

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 10.0
"""Discord may take this long to say whether one member is still there."""
BOARD_WAIT_SECONDS = 1.0
"""A leaderboard may wait this long for its check, so that its answer seldom has to be deferred."""
REQUESTS_A_SECOND = 10
"""All leaderboards together may make this many requests in a second.

With the edits of tables, they fit in Discord's 50.
"""
TRUSTED_SECONDS = 3600
"""Leaderboards leave a member alone for this long after asking about them."""
UNKNOWN_USER = 10013
"""This is Discord's code for an id that belongs to no account."""
NO_ANSWER = _("Discord did not answer, so nothing changed. Try again in a minute.")

_T = TypeVar("_T")
_UNKNOWN_MEMBER = 10007


async def check_top(
    client: discord.Client, casino: CasinoRunner, guild_id: int, top: Callable[[], Awaitable[list[int]]]
) -> None:
    """Check the members whom `top` returns, and then those who move up, so that nobody wins who has left.

    If Discord does not answer, this raises one of `UNDELIVERED`, and the winners must wait.
    """
    asked: set[int] = set()
    while fresh := [user_id for user_id in await top() if user_id not in asked]:
        asked.update(fresh)
        if not await _check(client, casino, guild_id, fresh):
            return


async def check_season(client: discord.Client, casino: CasinoRunner, guild_id: int) -> None:
    """Check those who would win if the season ended now, or refuse if Discord does not answer."""
    try:
        await check_top(client, casino, guild_id, partial(casino.run, seasons.contenders, guild_id))
    except UNDELIVERED:
        raise Refusal(NO_ANSWER) from None


class MembershipCache:
    """Checks the members on a leaderboard before it is shown. Those for whom there is no time are checked next time."""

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
        """Return what `board` gives once those who have left are off it. `ids` picks the members out of it."""
        guild_id, deadline = interaction.guild_id or 0, time.monotonic() + BOARD_WAIT_SECONDS
        self._forget_old(casino.clock())
        while True:
            found = await board()
            others = [each for each in ids(found) if each and each != interaction.user.id]
            due = [each for each in others if (guild_id, each) not in self._asked_at]
            if not due or not self._may_request() or (seconds := deadline - time.monotonic()) <= 0:
                return found
            to_ask = self._within_budget(guild_id, due, casino.clock())
            try:
                if not await _check(interaction.client, casino, guild_id, to_ask, seconds):
                    return await board()  # With the names as they are now.
            except UNDELIVERED as error:
                log.info("Discord did not say who is on server %d (%s).", guild_id, type(error).__name__)
                return await board()
            except StoreError as error:  # A board can be read while nothing can be written.
                log.error("%s", error)
                return found

    def _within_budget(self, guild_id: int, user_ids: list[int], now: float) -> Iterable[int]:
        """Yield the members for whom a request may be made. Each then counts as asked, whatever the answer."""
        for user_id in user_ids:
            if self._may_request() and (guild_id, user_id) not in self._asked_at:
                self._asked_at[guild_id, user_id] = now
                self._requests.append(time.monotonic())
                yield user_id

    def _may_request(self) -> bool:
        while self._requests and self._requests[0] <= time.monotonic() - 1:
            self._requests.popleft()
        return len(self._requests) < REQUESTS_A_SECOND

    def _forget_old(self, now: float) -> None:
        while self._asked_at and abs(now - self._asked_at[oldest := next(iter(self._asked_at))]) >= TRUSTED_SECONDS:
            del self._asked_at[oldest]


async def _check(
    client: discord.Client, casino: CasinoRunner, guild_id: int, user_ids: Iterable[int], seconds: float | None = None
) -> bool:
    """Ask about each member in turn, store what is new, and return whether any had left.

    The first failure ends the asking, and says nothing of its member. It is raised if asking again could help.
    """
    if not (guild := client.get_guild(guild_id)):  # It has the app without the bot, so Discord would not say.
        return False
    names: dict[int, str | None] = {}
    failure: Exception | None = None
    try:
        async with asyncio.timeout(seconds):  # This ends the wait, and not the request: see rate_limits.py.
            for user_id in user_ids:
                names[user_id] = await _fetch_name(guild, user_id)
    except UNDELIVERED as error:
        failure = error
    news = names and await casino.run(leaderboard.changes_among, guild_id, names)
    has_dropped = bool(news) and await casino.run(leaderboard.update_members, guild_id, news)
    if failure and (not isinstance(failure, discord.HTTPException) or will_pass(failure)):
        raise failure
    return has_dropped


def name_of(user: discord.User | discord.Member) -> str:
    """Return the name to show for a user: their username, if the names that they chose are blank."""
    return first_visible(user.display_name, user.global_name, user.name)


def joined_at(user: discord.User | discord.Member) -> int:
    """Return when a member last joined their server, or 0 if Discord does not say."""
    return int(user.joined_at.timestamp()) if isinstance(user, discord.Member) and user.joined_at else 0


async def _fetch_name(guild: discord.Guild, user_id: int) -> str | None:
    """Return the member's name on the server, or None if they are not on it."""
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            return name_of(await guild.fetch_member(user_id))
    except discord.NotFound as error:
        if error.code in (_UNKNOWN_MEMBER, UNKNOWN_USER):
            return None
        raise
