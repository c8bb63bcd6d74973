"""Keeps the bot connected to Discord's gateway."""

import asyncio
import logging
from collections.abc import Callable

import discord

from bot.casino.runner import Casino
from bot.chat.client import Bot
from bot.chat.connecting import fetch_logins, login_delay
from bot.chat.delivery import UNDELIVERED
from engine import BlackjackError

log = logging.getLogger(__name__)

RETRY_SECONDS = (2, 5, 15, 60)
"""After each failure to reach Discord; the last repeats."""

_BAD_TOKEN = "Discord refused the token: reset it under Bot in the Developer Portal, and put it in DISCORD_TOKEN."
_AUTHENTICATION_FAILED = 4004


async def keep_connected(casino: Casino, token: str, guild_id: int | None, on_login: Callable[[str], object]) -> None:
    failures = 0
    while True:
        bot = Bot(casino, guild_id)
        try:
            await bot.login(token)
            on_login(bot.invite_link)
            if delay := login_delay(*await fetch_logins(bot)):
                log.warning("The bot has started very often today, so it waits %.0f s to spare its token.", delay)
                await asyncio.sleep(delay)
            await bot.connect()
        except discord.LoginFailure:
            raise BlackjackError(_BAD_TOKEN) from None
        except discord.ConnectionClosed as error:
            if error.code == _AUTHENTICATION_FAILED:
                raise BlackjackError(_BAD_TOKEN) from None
            raise BlackjackError(f"Discord closed the connection with code {error.code}. Upgrade the bot.") from None
        except (*UNDELIVERED, discord.GatewayNotFound) as error:
            log.warning("Cannot reach Discord (%s). Trying again.", error)
        except Exception as error:  # discord.py lets some of its own signals out, such as ReconnectWebSocket.
            log.warning("The connection to Discord broke (%r). Trying again.", error)
        finally:
            failures = 0 if bot.has_connected else failures
            await bot.close()
        await asyncio.sleep(RETRY_SECONDS[min(failures, len(RETRY_SECONDS) - 1)])
        failures += 1
