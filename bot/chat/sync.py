"""Keeps the slash commands that Discord has registered equal to the bot's. Discord is asked, since it can lose them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import discord
from discord import app_commands

from bot.casino.host.health import Trouble, Troubles
from bot.chat import internals, slash
from bot.chat.shards import describe_failure

log = logging.getLogger(__name__)

Tree = app_commands.CommandTree[Any]

_TOO_MANY_CREATES = 30034
_SERVERS_ASKED = 100
_BETWEEN_SERVERS = 0.1
# Only these fields are compared, since Discord adds others of its own.
_COMPARED = {
    *("name", "type", "description", "nsfw", "default_member_permissions", "options", "choices", "value", "required"),
    *("autocomplete", "channel_types", "min_value", "max_value", "min_length", "max_length"),
}
_TRANSLATIONS = {"name_localizations", "description_localizations"}


async def sync(tree: Tree, guild_id: int | None, troubles: Troubles) -> bool:
    """Give Discord the tree's commands for one server, or with None the global ones, unless it has them already.

    Where the tree has none, Discord's are taken away. Return whether Discord now has the same. A refusal is reported,
    and a failure that will pass is raised.
    """
    ours, where = slash.payloads(tree, guild_id), describe(guild_id)
    try:
        if await fetch_registered(tree.client, guild_id) != by_name(ours):
            await internals.replace_commands(tree.client, guild_id, ours)
            log.info("Synced %d commands to %s.", len(ours), where)
    except discord.HTTPException as error:
        if error.status >= 500 or error.status == 429:
            raise
        if ours:
            cause = describe_failure(error)
            message = f"Discord refused the commands for {where} ({cause}). {_remedy(error, guild_id)}"
            log.warning("%s", message)
            troubles.report(Trouble.COMMANDS_REFUSED, message)
        elif error.status not in (403, 404):  # Those only say that the app is not on that server.
            log.warning("Discord would not take the old commands away from %s (%s).", where, describe_failure(error))
        return False
    return True


async def fetch_registered(client: discord.Client, guild_id: int | None) -> dict[str, object]:
    """Return the commands that Discord has for one server, or the global ones, in the form of `by_name`."""
    return by_name(await internals.fetch_commands(client, guild_id))


def by_name(commands: list[dict[str, Any]]) -> dict[str, object]:
    """Return the commands by their names, in a form in which ours and Discord's can be compared."""
    return {each["name"]: (_comparable(each), _places(each)) for each in commands}


def describe(guild_id: int | None) -> str:
    """Return, in words, where a set of commands shows."""
    return f"server {guild_id}" if guild_id else "every server"


async def sweep_servers(client: discord.Client, sync_server: Callable[[int], Awaitable[None]]) -> None:
    """Remove servers' own copies of the commands, which would show beside the global ones.

    Only the first servers are asked. On the others, a copy is removed when a member uses it.
    """
    await client.wait_until_ready()
    for guild in client.guilds[:_SERVERS_ASKED]:
        await sync_server(guild.id)
        await asyncio.sleep(_BETWEEN_SERVERS)


def _remedy(error: discord.HTTPException, guild_id: int | None) -> str:
    if guild_id and error.status in (403, 404):
        return "The bot is not in that server. Invite it there, or check DISCORD_GUILD_ID."
    if error.code == _TOO_MANY_CREATES:
        return "The bot tries again each hour. If this lasts over a day, stop any other program that uses its token."
    if error.status == 400:
        return "Upgrade the bot, and report this line if that does not help."
    return "Run `blackjack doctor`. The bot tries again each hour."


def _places(command: dict[str, Any]) -> list[set[int]]:
    """Return where a command shows. Whatever Discord says of that for one server's own command does not count."""
    return [set(() if command.get("guild_id") else command.get(field) or ()) for field in slash.PLACE_FIELDS]


def _comparable(value: object) -> object:
    """Drop what is empty or false, as Discord does, and make the rest text, since it returns some numbers as text."""
    if isinstance(value, dict):
        kept = {key: _comparable(inner) for key, inner in value.items() if inner and key in _COMPARED}
        return kept | {key: value[key] for key in _TRANSLATIONS if value.get(key)}
    return list(map(_comparable, value)) if isinstance(value, list) else str(value)
