"""Handles the two rate limits that discord.py gets wrong: a ban of the host's address, and the global limit."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import aiohttp

from bot.chat import internals

UNSTATED_BAN_SECONDS = 60
REQUESTS_A_SECOND = 40
"""Several processes make this many requests with the bot's token between them. Discord takes 50."""
MOST_ABANDONED = 5
"""This many requests for one route of one server or channel may wait on after their callers have given up."""


class Banned(aiohttp.ClientError):
    """Cloudflare, which stands in front of Discord, turns away every request from this machine for a while."""

    def __init__(self, seconds: int) -> None:
        super().__init__("Discord has blocked this machine's address")
        self.seconds = seconds


def detect_bans(trace: aiohttp.TraceConfig, on_ban: Callable[[Banned], object]) -> None:
    """Make a client's `http_trace` report a ban, and fail that request and all later ones with `Banned`.

    It sees answers to interactions and the gateway's handshake too. discord.py would ignore the ban's `Retry-After`,
    and put its whole page, which names the host's address, in an error.
    """
    ban: Banned | None = None

    async def refuse(*_details: object) -> None:
        if ban:
            raise Banned(ban.seconds)

    async def check(_session: aiohttp.ClientSession, _context: object, request: aiohttp.TraceRequestEndParams) -> None:
        nonlocal ban
        response = request.response
        if response.status != 429 or "Via" in response.headers:  # Only what reached Discord itself has `Via`.
            return
        if internals.is_api_url(str(request.url)) or "Upgrade" in request.headers:  # Not a download.
            stated = response.headers.get("Retry-After", "")
            ban = Banned(int(stated) if stated.isdecimal() else UNSTATED_BAN_SECONDS)
            response.close()
            on_ban(ban)
            raise ban

    trace.on_request_start.append(refuse)
    trace.on_request_end.append(check)


class ShieldedRequests:
    """Wraps a client's requests, so that a request goes on when its caller is cancelled or times out.

    On a global 429, discord.py holds back all requests with the bot's token until the one that met it has slept.
    If that one were cancelled, the others would wait for good.

    A process that has only a `share` of the shards cannot see the others' requests, so it keeps to that share of them.
    """

    def __init__(self, request: internals.SendRequest, share: float = 1) -> None:
        self._request = request
        self._gap = 1 / (REQUESTS_A_SECOND * share) if share < 1 else 0
        self._queue, self._next_at = asyncio.Lock(), 0.0
        self._abandoned: dict[asyncio.Task[Any], str] = {}
        self._abandoned_by_bucket: Counter[str] = Counter()

    async def __call__(self, route: Any, **options: Any) -> Any:
        bucket = internals.rate_limit_bucket(route)
        if self._abandoned_by_bucket[bucket] >= MOST_ABANDONED:
            raise TimeoutError("Discord has not answered the earlier requests of this kind")
        if self._gap:
            await self._wait_for_turn()
        task = asyncio.create_task(self._request(route, **options))
        try:
            await asyncio.wait([task])  # Unlike a plain await, this passes no cancellation on.
        except asyncio.CancelledError:
            self._abandoned[task] = bucket
            self._abandoned_by_bucket[bucket] += 1
            task.add_done_callback(self._forget)
            raise
        return task.result()

    def close(self) -> None:
        """Cancel the requests that nobody waits for. The client is of no use afterwards."""
        for task in self._abandoned:
            task.cancel()

    async def _wait_for_turn(self) -> None:
        async with self._queue:
            await asyncio.sleep(self._next_at - time.monotonic())
            self._next_at = time.monotonic() + self._gap

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._abandoned_by_bucket -= Counter([self._abandoned.pop(task)])
        if not task.cancelled():
            task.exception()  # Or asyncio would log that nobody looked at it.
