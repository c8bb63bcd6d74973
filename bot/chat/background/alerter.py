"""Sends alerts to the host by DM. It uses neither the database nor the gateway, so it works while those do not."""

import asyncio
import logging

import discord

from bot.casino.host import health
from bot.casino.host.alerts import Alert, Alerts
from bot.casino.host.health import Trouble, Troubles
from bot.chat.connecting import logged_in
from bot.chat.delivery import UNDELIVERED
from bot.chat.shards import describe_failure

log = logging.getLogger(__name__)

RETRY_SECONDS = 300.0
"""An alert waits this long after Discord could not be reached."""
SEND_SECONDS = 20.0

HOW_TO_ALLOW = "Be in a server with the bot, allow direct messages in that server's Privacy Settings, and unblock it."

_LONGEST_DETAILS = 1800  # A message holds 2,000 characters.


class Alerter:
    """Tells the application's owner of the troubles of every process on one database."""

    def __init__(self, alerts: Alerts, troubles: Troubles, token: str) -> None:
        self._alerts, self._troubles, self._token = alerts, troubles, token

    async def run(self) -> None:
        """Send alerts as they fall due, until cancelled."""
        loop, retry_at = asyncio.get_running_loop(), 0.0
        while True:
            await asyncio.sleep(health.BEAT_SECONDS)
            self._troubles.publish()  # Between two clients, no heartbeat does.
            self._alerts.mark_running()
            if loop.time() >= retry_at and not await self.send_due():
                retry_at = loop.time() + RETRY_SECONDS

    async def send_due(self) -> bool:
        """Send the alerts that are due. Return False if that failed, so that they still are."""
        try:
            if Trouble.BANNED not in self._troubles.current:  # Each request would lengthen the ban.
                await self._send(list(self._alerts.due()))
        except (*UNDELIVERED, discord.LoginFailure) as error:
            log.warning("The DM to the host could not be sent (%s).", describe_failure(error))
            return False
        return True

    async def _send(self, alerts: list[Alert]) -> None:
        if not alerts:
            return
        async with asyncio.timeout(SEND_SECONDS), logged_in(self._token) as client:
            for alert in alerts:
                try:
                    await send_to_host(client, _text(alert, self._token), alert.key)
                except discord.HTTPException as error:
                    if not is_refusal(error):
                        raise
                    log.warning(
                        "Discord refused the DM to the host (%s), which said: %s %s Then run `blackjack doctor --dm`.",
                        describe_failure(error),
                        alert.headline,
                        HOW_TO_ALLOW,
                    )
                else:
                    log.info("Told the host by DM: %s", alert.headline)
                self._alerts.mark_sent(alert)  # A refused one too, since Discord holds refusals against a bot.


async def send_to_host(client: discord.Client, text: str, nonce: str | None = None) -> None:
    """Send a DM to the owner of the application, or of its team. Discord drops one with a recent one's nonce."""
    app = client.application
    assert app
    owner_id = (app.team and app.team.owner_id) or app.owner.id
    channel = await client.create_dm(discord.Object(owner_id))
    await channel.send(text, nonce=nonce, allowed_mentions=discord.AllowedMentions.none())  # type: ignore[arg-type]


def is_refusal(error: discord.HTTPException) -> bool:
    """Return whether Discord will not deliver a DM, however often it is asked."""
    return error.status in (400, 403)


def _text(alert: Alert, token: str) -> str:
    if alert.details is None:
        return f"✅ {alert.headline}"
    parts = alert.details.replace(token, "[token]").split("`")
    parts[::2] = map(discord.utils.escape_markdown, parts[::2])  # Paths stay as they are, and commands stay code.
    return f"⚠️ **{alert.headline}**\n{'`'.join(parts)[:_LONGEST_DETAILS]}"
