"""Telling Discord the slash commands, only when they have changed."""

import hashlib
import json
import logging
from typing import Any

import discord
from discord import app_commands

from bot.casino import Casino, upkeep
from bot.casino.house import EVERYWHERE

log = logging.getLogger(__name__)


async def sync_commands(
    tree: app_commands.CommandTree[Any], casino: Casino, guild_id: int | None, *, force: bool = False
) -> None:
    """To one server or to all. They are taken from wherever else they were, or members would see each twice."""
    application_id, wanted = tree.client.application_id, guild_id or EVERYWHERE
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    digest = hashlib.sha256(json.dumps(commands, sort_keys=True).encode()).hexdigest()
    known = await casino.tend(upkeep.syncs, EVERYWHERE, application_id)
    for scope in known.keys() - {wanted}:
        if await _put(tree.client, scope, []) or scope != EVERYWHERE:  # A server that refuses has removed the bot.
            await casino.tend(upkeep.save_sync, EVERYWHERE, application_id, scope, None)
    if (force or known.get(wanted) != digest) and await _put(tree.client, wanted, commands):
        await casino.tend(upkeep.save_sync, EVERYWHERE, application_id, wanted, digest)
        log.info("Synced %d commands to %s.", len(commands), f"server {guild_id}" if guild_id else "every server")


async def _put(client: discord.Client, scope: int, commands: list[Any]) -> bool:
    assert client.application_id
    try:
        if scope == EVERYWHERE:
            await client.http.bulk_upsert_global_commands(client.application_id, commands)
        else:
            await client.http.bulk_upsert_guild_commands(client.application_id, scope, commands)
    except (discord.Forbidden, discord.NotFound):
        log.warning("The bot is not in server %d. Invite it there, or check DISCORD_GUILD_ID.", scope)
        return False
    return True
