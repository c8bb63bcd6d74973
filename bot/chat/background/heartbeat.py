"""Tells `blackjack health` how many shards are connected, and which troubles still stand."""

import asyncio
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress

from bot.casino.context import EVERYWHERE
from bot.casino.host import health
from bot.casino.host.troubles import Trouble
from bot.casino.runner import Casino, Closed, StoreError

log = logging.getLogger(__name__)

_FAREWELL_SECONDS = 1


async def beat(casino: Casino, count_shards: Callable[[], tuple[int, int]], changed: asyncio.Event) -> None:
    """Beat until cancelled. `count_shards` gives the live ones and all; `changed` brings the next beat forward."""
    bot_id = secrets.randbits(63)
    try:
        while True:
            changed.clear()
            await _beat_once(casino, bot_id, *count_shards())
            with suppress(TimeoutError):
                async with asyncio.timeout(health.BEAT_SECONDS):
                    await changed.wait()
    finally:
        with suppress(StoreError, TimeoutError):  # Then the last beat goes stale by itself.
            async with asyncio.timeout(_FAREWELL_SECONDS):
                await casino.run(health.stop, EVERYWHERE, bot_id)


async def _beat_once(casino: Casino, bot_id: int, live_shards: int, shards: int) -> None:
    troubles = casino.troubles
    try:
        if troubles.publish():
            await casino.run(health.beat, EVERYWHERE, bot_id, live_shards, shards, casino.database.inode)
        else:  # With its troubles out of sight, a beat would make it seem well.
            await casino.run(health.stop, EVERYWHERE, bot_id)
    except Closed:
        return
    except StoreError as error:
        message = f"{error} Members cannot play. Free some space, and run `blackjack doctor`."
        if troubles.report(Trouble.CANNOT_WRITE, message):
            log.error("%s", message)
    else:
        if troubles.clear(Trouble.CANNOT_WRITE):
            log.info("The database can be written again.")
    with suppress(OSError):
        if not (shortage := health.lack_of_space(casino.path)):
            troubles.clear(Trouble.LOW_SPACE)
        elif troubles.report(Trouble.LOW_SPACE, shortage):
            log.error("%s", shortage)
