"""Failures and delays that a test orders. Both come before the request is applied."""

import math
import time

from aiohttp import web

from .refusals import BAN_PAGE, Refusal, globally_limited, rate_limited
from .rest import ROUTES


class Orders:
    """Values waiting for the next requests on a route, or on any route."""

    def __init__(self):
        self._waiting = []

    def add(self, route, value, times):
        names = sorted({name for name, _, _ in ROUTES})
        if route is not None and route not in names:
            raise ValueError(f"There is no route {route!r}. Choose from {names}.")
        self._waiting += [(route, value)] * times

    def take(self, route):
        for index, (wanted, _) in enumerate(self._waiting):
            if wanted in (None, route):
                return self._waiting.pop(index)[1]
        return None


class Faults:
    def __init__(self, discord):
        self._discord = discord
        self.failures, self.delays = Orders(), Orders()
        self.commands_refusal = None  # A status, a code and a message, for every overwrite of the command list.
        self.requests_while_banned = 0
        self._banned_until = self._limited_until = 0.0

    def ban(self, seconds):
        """Have Cloudflare turn away every request and every new connection to the gateway."""
        self._banned_until = time.monotonic() + seconds

    def limit_globally(self, seconds):
        """Answer every request with the bot's token with a global 429."""
        self._limited_until = time.monotonic() + seconds

    def ban_page(self):
        """Return Cloudflare's answer during a ban. It has no `Via`, since the request never reaches Discord."""
        if (left := self._banned_until - time.monotonic()) <= 0:
            return None
        self.requests_while_banned += 1
        headers = {"Retry-After": str(math.ceil(left))}
        return web.Response(status=429, text=BAN_PAGE, content_type="text/html", headers=headers)

    def check_global_limit(self):
        if (left := self._limited_until - time.monotonic()) > 0:
            raise globally_limited(left)

    def delay(self, route):
        return self.delays.take(route)

    def strike(self, route):
        status, code = self.failures.take(route) or (self._discord.chaos and self._discord.chaos(route), 0)
        if status == 429:
            raise rate_limited(self._discord.retry_after)
        if status:
            raise Refusal(status, code, "A fault that the test ordered")
