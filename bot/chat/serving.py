"""Running the bot until it is told to stop."""

import asyncio
import atexit
import logging
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from bot.casino.runner import Casino, Superseded
from bot.chat.background import chores
from bot.chat.gateway import keep_connected

log = logging.getLogger(__name__)

_NEW_DATABASE = (
    "The database %s is new, so nobody has chips yet. If members have played before, stop the bot, and start it in "
    "the old folder or set BLACKJACK_DB to the old file."
)
_CONSOLE_CLOSED = 2  # Windows's CTRL_CLOSE_EVENT.


async def serve(casino: Casino, token: str, guild_id: int | None, on_login: Callable[[str], object]) -> None:
    """Run the bot until it is stopped, or a newer release takes the database. `on_login` gets the invite link."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    is_new = _is_missing_or_empty(casino.path)
    with ExitStack() as until_closed:
        async with casino:
            until_closed.enter_context(_stop_requests(partial(loop.call_soon_threadsafe, stop.set)))
            if is_new:
                log.warning(_NEW_DATABASE, casino.path)
            else:
                log.info("The database is %s", casino.path)
            running = asyncio.create_task(keep_connected(casino, token, guild_id, on_login))
            checking = asyncio.create_task(chores.repeat(partial(chores.check_database, casino), chores.CHECK_SECONDS))
            waiting = [asyncio.create_task(event.wait()) for event in (stop, casino.database.superseded)]
            await asyncio.wait([running, *waiting], return_when=asyncio.FIRST_COMPLETED)
            for task in (running, checking, *waiting):
                task.cancel()
            try:
                with suppress(asyncio.CancelledError):
                    await running
            finally:
                await loop.shutdown_default_executor()  # A thread that still reads would keep play out of the file.
            if casino.database.superseded.is_set():
                raise Superseded
        log.info("Stopped.")


@contextmanager
def _stop_requests(stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` on Ctrl-C, on SIGTERM, and when the terminal is closed."""
    signals = [signal.SIGTERM, signal.SIGINT]
    has_stopped = threading.Event()
    if sys.platform == "win32":
        import ctypes

        signals.append(signal.SIGBREAK)
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(partial(_on_console_event, stop, has_stopped))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        atexit.register(ctypes.windll.kernel32.SetConsoleCtrlHandler, handler, False)  # Which keeps it alive, too.
    elif signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup, the host wants it to go on.
        signals.append(signal.SIGHUP)
    for number in signals:  # The loop's own handlers do not exist on Windows.
        signal.signal(number, lambda *_: has_stopped.is_set() or stop())
    try:
        yield
    finally:
        has_stopped.set()


def _on_console_event(stop: Callable[[], object], has_stopped: threading.Event, event: int) -> bool:
    """Stop the bot if its console is closing. Windows calls this on a thread, and ends the process when it returns."""
    if event != _CONSOLE_CLOSED or has_stopped.is_set():
        return False
    stop()
    return has_stopped.wait()


def _is_missing_or_empty(path: Path) -> bool:
    try:
        return not path.stat().st_size
    except OSError:  # If it is there but out of reach, opening it says so.
        return True
