"""Runs the bot until it is told to stop, with a new client after each failure that ends one."""

import asyncio
import atexit
import logging
import signal
import sys
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import discord

from bot.casino.host.alerts import Alerts
from bot.casino.host.health import Trouble, Troubles
from bot.casino.runner import CasinoRunner
from bot.chat import internals
from bot.chat.background import chores
from bot.chat.background.alerter import Alerter
from bot.chat.client import Bot, Links
from bot.chat.connecting import login_delay
from bot.chat.delivery import UNDELIVERED
from bot.chat.rate_limits import Banned
from bot.chat.shards import FewLoginsLeft, SessionsRefused, describe_failure
from bot.errors import Closed, StoreError, Superseded
from bot.model import ALL_SHARDS
from engine import BlackjackError

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 5, 15, 30)
"""These are the waits after each failure to reach Discord. The last repeats."""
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
_STILL_REFUSED = (
    "Discord refused the token or this release less than an hour ago, so it was not asked again. Put a new token in "
    "DISCORD_TOKEN, or do as the log said then. `blackjack doctor` checks the token now."
)
_FEW_LOGINS = (
    "Only {left:,} of today's {total:,} are left, so the bot waits before each one, and members cannot play meanwhile. "
    "See in its log why it keeps restarting or losing its session, and run `blackjack doctor`."
)
_TOO_FEW_SHARDS = (
    "Discord wants more shards, since one holds 2,500 servers at most. Raise the number after the / in "
    "BLACKJACK_SHARDS for every process, and divide them all among the processes."
)
_AUTHENTICATION_FAILED, _SHARDING_REQUIRED = 4004, 4011


class Rejected(BlackjackError):
    """Discord will not have this token, or this release, however often the bot is restarted."""


async def serve(casino: CasinoRunner, token: str, guild_id: int | None, on_login: Callable[[Links], object]) -> None:
    """Run the bot until it is stopped, or a newer release takes the database. `on_login` gets the links.

    Any end but a stop or an error that the host is told the cause of counts as a crash.
    """
    alerts = Alerts(casino.path, casino.troubles, casino.clock)
    alerter = Alerter(alerts, casino.troubles, token)
    login = token if casino.shards == ALL_SHARDS else f"{token} {casino.shards}"  # Other shards may be accepted.
    if alerts.was_refused(login):  # Some supervisors restart the bot whatever its exit code.
        raise Rejected(_STILL_REFUSED)
    can_remember = alerts.mark_running()
    if Trouble.CRASHING in casino.troubles.current:  # At once, since this run may end as the others did.
        await alerter.send_due()
    try:
        await _serve(casino, alerter, partial(keep_connected, casino, token, guild_id, on_login))
    except (Rejected, StoreError) as error:
        if isinstance(error, Rejected):
            alerts.mark_refused(login)
        elif can_remember and not isinstance(error, Superseded):  # With no memory, each restart would send it again.
            casino.troubles.report(
                Trouble.DATABASE_CLOSED if isinstance(error, Closed) else Trouble.CANNOT_START, str(error)
            )
            await alerter.send_due()
            casino.troubles.withdraw()
        alerts.mark_stopped()
        raise
    alerts.mark_stopped()
    log.info("Stopped.")


async def _serve(casino: CasinoRunner, alerter: Alerter, connect: Callable[[], Coroutine[None, None, None]]) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    is_new = _is_missing_or_empty(casino.path)
    with ExitStack() as until_closed:
        async with casino:
            until_closed.enter_context(_stop_requests(partial(loop.call_soon_threadsafe, stop.set)))
            casino.troubles.clear(Trouble.CANNOT_START)
            if is_new:
                log.warning(_NEW_DATABASE, casino.path)
            else:
                log.info("The database is %s", casino.path)
            running = asyncio.create_task(connect())
            checking = asyncio.create_task(chores.repeat(partial(chores.check_database, casino), chores.CHECK_SECONDS))
            alerting = asyncio.create_task(chores.repeat(alerter.run, chores.RETRY_SECONDS))
            waiting = [asyncio.create_task(event.wait()) for event in (stop, casino.database.superseded)]
            try:
                await asyncio.wait([running, *waiting], return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in (running, checking, alerting, *waiting):
                    task.cancel()
                await asyncio.wait([running, alerting])
                await loop.shutdown_default_executor()  # A thread that still reads would keep play out of the file.
            with suppress(asyncio.CancelledError):
                running.result()
            if casino.database.superseded.is_set():
                raise Superseded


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
    casino: CasinoRunner, token: str, guild_id: int | None, on_login: Callable[[Links], object]
) -> None:
    """Run the bot until it is cancelled, or Discord refuses it for good. `on_login` gets the links, once."""
    failures, has_logged_in = 0, False
    while True:
        bot, failure = Bot(casino, guild_id), None
        try:
            await bot.login(token)
            if not has_logged_in:
                on_login(bot.links)
                has_logged_in = True
            await _spare_logins(bot, casino.troubles)
            await bot.connect()
        except discord.LoginFailure:
            raise Rejected(_BAD_TOKEN) from None
        except discord.ConnectionClosed as error:
            if error.code == _AUTHENTICATION_FAILED:
                raise Rejected(_BAD_TOKEN) from None
            if error.code == _SHARDING_REQUIRED and casino.shards != ALL_SHARDS:
                raise Rejected(_TOO_FEW_SHARDS) from None
            raise Rejected(f"Discord closed the connection with code {error.code}. Upgrade the bot.") from None
        except Exception as error:
            failure = bot.failure or error
        finally:
            await bot.close()
        failures = 1 if bot.has_connected else failures + 1
        cause, least_wait = _explain(failure)
        log.warning("%s", cause)
        casino.troubles.report(Trouble.BANNED if isinstance(failure, Banned) else Trouble.OFFLINE, cause)
        await asyncio.sleep(max(least_wait, RETRY_SECONDS[min(failures, len(RETRY_SECONDS)) - 1]))
        casino.troubles.clear(Trouble.BANNED)


async def _spare_logins(bot: Bot, troubles: Troubles) -> None:
    """Wait long enough for the day's logins to last."""
    limits, shards = await internals.fetch_logins(bot)
    if delay := login_delay(limits, shards):
        pause = f"The bot has logged in very often today, so it waits {delay:.0f} s to spare its token."
        log.warning("%s", pause)
        troubles.report(Trouble.OFFLINE, pause)
        troubles.report(Trouble.FEW_LOGINS, _FEW_LOGINS.format(left=limits.remaining, total=limits.total))
        await asyncio.sleep(delay)
    else:
        troubles.clear(Trouble.FEW_LOGINS)
    troubles.clear(Trouble.OFFLINE)


def _explain(failure: Exception | None) -> tuple[str, float]:
    """Return why a client ended, and the least time to wait before the next."""
    if isinstance(failure, Banned):
        return _BANNED % failure.seconds, failure.seconds
    if isinstance(failure, SessionsRefused):
        seconds = REFUSED_SESSION_SECONDS
        return f"Discord keeps ending the bot's sessions. Trying again in {seconds:.0f} s.", seconds
    if isinstance(failure, FewLoginsLeft):
        return "The bot lost its session, and more than half of the day's logins are used.", 0
    if isinstance(failure, (*UNDELIVERED, discord.GatewayNotFound)):
        return f"Cannot reach Discord ({describe_failure(failure)}). Trying again.", 0
    # discord.py lets some of its own signals out, such as ReconnectWebSocket.
    cause = f" ({type(failure).__name__}: {failure})" if failure else ""
    return f"The connection to Discord broke{cause}. Trying again.", 0
