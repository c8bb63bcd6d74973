"""Running the bot until it is told to stop."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from bot.casino.runner import Casino, Superseded
from bot.chat.gateway import keep_connected

log = logging.getLogger(__name__)

_NEW_DATABASE = (
    "The database %s is new, so nobody has chips yet. If members have played before, stop the bot, and start it in "
    "the old folder or set BLACKJACK_DB to the old file."
)


async def serve(casino: Casino, token: str, guild_id: int | None, on_login: Callable[[str], object]) -> None:
    """Until SIGTERM or Ctrl-C, or until a newer release takes the database. `on_login` gets the invite link."""
    loop = asyncio.get_running_loop()
    is_new = _is_missing_or_empty(casino.path)
    async with casino:
        if is_new:
            log.warning(_NEW_DATABASE, casino.path)
        else:
            log.info("The database is %s", casino.path)
        running = asyncio.create_task(keep_connected(casino, token, guild_id, on_login))
        for stop in (signal.SIGTERM, signal.SIGINT):  # The loop's own handlers do not exist on Windows.
            signal.signal(stop, lambda *_: loop.call_soon_threadsafe(running.cancel))
        superseded = asyncio.create_task(casino.database.superseded.wait())
        superseded.add_done_callback(lambda _: running.cancel())
        with suppress(asyncio.CancelledError):
            await running
        if superseded.done():
            raise Superseded
    log.info("Stopped.")


def _is_missing_or_empty(path: Path) -> bool:
    try:
        return not path.stat().st_size
    except OSError:  # If it is there but out of reach, opening it says so.
        return True
