"""Failures and delays that a test orders. Both come before the request is applied."""

from .refusals import Refusal, rate_limited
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

    def delay(self, route):
        return self.delays.take(route)

    def strike(self, route):
        status, code = self.failures.take(route) or (self._discord.chaos and self._discord.chaos(route), 0)
        if status == 429:
            raise rate_limited(self._discord.retry_after)
        if status:
            raise Refusal(status, code, "A fault that the test ordered")
