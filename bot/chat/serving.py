"""Runs the bot until it is told to stop, with a new client after each failure that ends one."""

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

import discord

from bot.casino.runner import CasinoRunner
from bot.chat import internals
from bot.chat.background import chores
from bot.chat.client import Bot
from bot.chat.connecting import login_delay
from bot.chat.delivery import UNDELIVERED
from bot.chat.rate_limits import Banned
from bot.chat.shards import FewLoginsLeft, SessionsRefused, describe_failure
from bot.errors import Superseded
from engine import BlackjackError

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 5, 15, 30)
"""The wait after each failure to reach Discord. The last repeats."""
REFUSED_SESSION_SECONDS = 60

_NEW_DATABASE = (
    "The database %s is new, so nobody has chips yet. If members have played before, stop the bot, and start it in "
    "the old folder or set BLACKJACK_DB to the old file."
)
_CONSOLE_CLOSED = 2  # Windows's CTRL_CLOSE_EVENT.
_BAD_TOKEN = "Discord refused the token: reset it under Bot in the Developer Portal, and put it in DISCORD_TOKEN."
_BANNED = (
    "Discord has blocked this machine's address for %d s, so the bot is off until then. If this comes back, another "
    "program at the same address sends too many requests: ask your provider for an address of your own."
)
_AUTHENTICATION_FAILED = 4004


async def serve(casino: CasinoRunner, token: str, guild_id: int | None, on_login: Callable[[str], object]) -> None:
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


async def keep_connected(
    casino: CasinoRunner, token: str, guild_id: int | None, on_login: Callable[[str], object]
) -> None:
    """Run the bot until it is cancelled, or Discord refuses it for good. `on_login` gets the invite link, once."""
    failures, has_logged_in = 0, False
    while True:
        bot, failure = Bot(casino, guild_id), None
        try:
            await bot.login(token)
            if not has_logged_in:
                on_login(bot.invite_link)
                has_logged_in = True
            await _spare_logins(bot)
            await bot.connect()
        except discord.LoginFailure:
            raise BlackjackError(_BAD_TOKEN) from None
        except discord.ConnectionClosed as error:
            if error.code == _AUTHENTICATION_FAILED:
                raise BlackjackError(_BAD_TOKEN) from None
            raise BlackjackError(f"Discord closed the connection with code {error.code}. Upgrade the bot.") from None
        except Exception as error:
            failure = bot.failure or error
        finally:
            await bot.close()
        failures = 1 if bot.has_connected else failures + 1
        await asyncio.sleep(max(_report(failure), RETRY_SECONDS[min(failures, len(RETRY_SECONDS)) - 1]))


async def _spare_logins(bot: Bot) -> None:
    """Wait long enough for the day's logins to last."""
    if delay := login_delay(*await internals.fetch_logins(bot)):
        log.warning("The bot has logged in very often today, so it waits %.0f s to spare its token.", delay)
        await asyncio.sleep(delay)


def _report(failure: Exception | None) -> float:
    """Log why a client ended, and return the least time to wait before the next."""
    if isinstance(failure, Banned):
        log.warning(_BANNED, failure.seconds)
        return failure.seconds
    if isinstance(failure, SessionsRefused):
        log.warning("Discord keeps ending the bot's sessions. Trying again in %d s.", REFUSED_SESSION_SECONDS)
        return REFUSED_SESSION_SECONDS
    if isinstance(failure, FewLoginsLeft):
        log.warning("The bot lost its session, and more than half of the day's logins are used.")
    elif isinstance(failure, (*UNDELIVERED, discord.GatewayNotFound)):
        log.warning("Cannot reach Discord (%s). Trying again.", describe_failure(failure))
    elif failure:  # discord.py lets some of its own signals out, such as ReconnectWebSocket.
        log.warning("The connection to Discord broke (%r). Trying again.", failure)
    return 0
