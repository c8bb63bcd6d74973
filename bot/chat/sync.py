"""Keeping the slash commands that Discord holds equal to the tree's. Discord is asked, since it can lose them."""

import asyncio
import logging
from typing import Any

import discord
from discord import app_commands
from discord.http import Route

from bot.casino.host.health import Trouble, Troubles
from bot.chat import slash
from bot.chat.shards import reason

log = logging.getLogger(__name__)

Tree = app_commands.CommandTree[Any]

_TOO_MANY_CREATES = 30034
_SERVERS_ASKED = 100
_BETWEEN_SERVERS = 0.1
# Discord adds fields of its own to these.
_COMPARED = {
    *("name", "type", "description", "nsfw", "default_member_permissions", "options", "choices", "value", "required"),
    *("autocomplete", "channel_types", "min_value", "max_value", "min_length", "max_length"),
}
_TRANSLATIONS = {"name_localizations", "description_localizations"}


async def sync(tree: Tree, guild_id: int | None, troubles: Troubles) -> None:
    """Give Discord the tree's commands for one server, or with None the global ones, unless it has them already.

    Where the tree has none, Discord's are taken away. A refusal is reported, and a failure that will pass is raised.
    """
    ours, where = slash.payloads(tree, guild_id), describe(guild_id)
    try:
        if await held(tree.client, guild_id) != by_name(ours):
            await tree.client.http.request(_route("PUT", tree.client, guild_id), json=ours)
            log.info("Synced %d commands to %s.", len(ours), where)
    except discord.HTTPException as error:
        if error.status >= 500 or error.status == 429:
            raise
        if ours:
            message = f"Discord refused the commands for {where} ({reason(error)}). {_way_out(error, guild_id)}"
            log.warning("%s", message)
            troubles.report(Trouble.COMMANDS_REFUSED, message)
        elif error.status not in (403, 404):  # Those only say that the app is not on that server.
            log.warning("Discord would not take the old commands away from %s (%s).", where, reason(error))
    else:
        if ours:
            troubles.clear(Trouble.COMMANDS_REFUSED)


async def held(client: discord.Client, guild_id: int | None) -> dict[str, object]:
    """discord.py's own request leaves the translations out."""
    return by_name(await client.http.request(_route("GET", client, guild_id), params={"with_localizations": "true"}))


def by_name(commands: list[dict[str, Any]]) -> dict[str, object]:
    """In a form in which ours and Discord's compare."""
    return {each["name"]: _essence(each) for each in commands}


def describe(guild_id: int | None) -> str:
    return f"server {guild_id}" if guild_id else "every server"


async def sweep_servers(tree: Tree, troubles: Troubles) -> None:
    """Take away servers' own copies, which would show beside the global ones. In a large bot, the rest go when used."""
    await tree.client.wait_until_ready()
    for guild in tree.client.guilds[:_SERVERS_ASKED]:
        await sync(tree, guild.id, troubles)
        await asyncio.sleep(_BETWEEN_SERVERS)


def _way_out(error: discord.HTTPException, guild_id: int | None) -> str:
    if guild_id and error.status in (403, 404):
        return "The bot is not in that server. Invite it there, or check DISCORD_GUILD_ID."
    if error.code == _TOO_MANY_CREATES:
        return "The bot tries again each hour. If this lasts over a day, stop any other program that uses its token."
    if error.status == 400:
        return "Upgrade the bot, and report this line if that does not help."
    return "Run `blackjack doctor`. The bot tries again each hour."


def _route(method: str, client: discord.Client, guild_id: int | None) -> Route:
    path = "/applications/{application_id}" + ("/guilds/{guild_id}/commands" if guild_id else "/commands")
    return Route(method, path, application_id=client.application_id, guild_id=guild_id)


def _essence(value: object) -> object:
    """Without what is empty or false, which Discord leaves out. It gives some numbers back as text."""
    if isinstance(value, dict):
        kept = {key: _essence(inner) for key, inner in value.items() if inner and key in _COMPARED}
        return kept | {key: value[key] for key in _TRANSLATIONS if value.get(key)}
    return list(map(_essence, value)) if isinstance(value, list) else str(value)
