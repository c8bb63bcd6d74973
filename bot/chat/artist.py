"""Drawing off the event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from bot.picture import Picture

log = logging.getLogger(__name__)

_Order = Callable[[], Picture]

_THREAD = ThreadPoolExecutor(1, "artist")  # Its own, so that no picture waits behind the solver or a backup.


class Artist:
    """Pictures that are ordered together are drawn together: one by one, the two threads would fight for the GIL."""

    def __init__(self) -> None:
        self._orders: list[_Order] = []
        self._batch: asyncio.Task[list[Picture | None]] | None = None

    async def draw(self, order: _Order) -> Picture | None:
        """None if it failed."""
        self._batch = self._batch or asyncio.create_task(self._draw_batch())
        place = len(self._orders)
        self._orders.append(order)
        return (await asyncio.shield(self._batch))[place]

    async def _draw_batch(self) -> list[Picture | None]:
        orders, self._orders, self._batch = self._orders, [], None
        return await asyncio.get_running_loop().run_in_executor(_THREAD, lambda: list(map(_attempt, orders)))


def _attempt(order: _Order) -> Picture | None:
    try:
        return order()
    except Exception:
        log.exception("A picture could not be drawn, so its message goes as text.")
        return None
