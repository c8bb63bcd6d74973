"""Keeps the bot connected to Discord's gateway, with a new client after each failure that ends one."""

import asyncio
import logging
from collections.abc import Callable

import discord

from bot.casino.runner import Casino
from bot.chat.client import Bot
from bot.chat.connecting import fetch_logins, login_delay
from bot.chat.delivery import UNDELIVERED
from bot.chat.rate_limits import Banned
from bot.chat.shards import FewLoginsLeft, SessionsRefused, reason
from engine import BlackjackError

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 5, 15, 30)
"""The wait after each failure to reach Discord. The last repeats."""
REFUSED_SESSION_SECONDS = 60

_BAD_TOKEN = "Discord refused the token: reset it under Bot in the Developer Portal, and put it in DISCORD_TOKEN."
_BANNED = (
    "Discord has blocked this machine's address for %d s, so the bot is off until then. If this comes back, another "
    "program at the same address sends too many requests: ask your provider for an address of your own."
)
_AUTHENTICATION_FAILED = 4004


async def keep_connected(casino: Casino, token: str, guild_id: int | None, on_login: Callable[[str], object]) -> None:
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
    if delay := login_delay(*await fetch_logins(bot)):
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
        log.warning("Cannot reach Discord (%s). Trying again.", reason(failure))
    elif failure:  # discord.py lets some of its own signals out, such as ReconnectWebSocket.
        log.warning("The connection to Discord broke (%r). Trying again.", failure)
    return 0
