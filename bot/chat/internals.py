"""Holds every use of a part of discord.py that is not public, each with the reason why no public one serves.

Any release of discord.py may change these, so pyproject.toml pins it. Check each before raising the pin.
"""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.http import Route

SendRequest = Callable[..., Coroutine[Any, Any, Any]]

_Wrapper = TypeVar("_Wrapper", bound=SendRequest)


def replace_json_decoder(decode: Callable[[str], Any]) -> None:
    """Make discord.py decode every event and answer with `decode`. It has no hook before it builds its objects."""
    discord.utils._from_json = decode


def silence_voice_warnings() -> None:
    """Stop the warnings that libraries for voice are missing. The bot uses no voice, and no option turns them off."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


def wrap_requests(client: discord.Client, wrap: Callable[[SendRequest], _Wrapper]) -> _Wrapper:
    """Pass the client's requests through a wrapper, and return it. `http_trace` sees a request only once it is sent."""
    wrapper = wrap(client.http.request)
    client.http.request = wrapper  # type: ignore[method-assign]
    return wrapper


def rate_limit_bucket(route: Route) -> str:
    """Return what the requests that share a rate limit have in common, given a wrapped request's first argument."""
    return f"{route.key} {route.major_parameters}"


def is_api_url(url: str) -> bool:
    """Return whether the address is in Discord's API. No public name says where discord.py sends its requests."""
    return url.startswith(Route.BASE)


def remove_guild(client: discord.Client, guild_id: int) -> None:
    """Drop a server from the cache, and raise `on_guild_remove`. Nothing public removes one from the cache."""
    client._connection.parse_guild_delete({"id": guild_id})


def role_ids(user: discord.User | discord.Member) -> set[int]:
    """Return the ids of the roles that an interaction lists for its member.

    `Member.roles` and `get_role` know only cached roles, and a server that has the app without the bot has none.
    """
    return set(user._roles) if isinstance(user, discord.Member) else set()


async def fetch_logins(client: discord.Client) -> tuple[discord.SessionStartLimits, int]:
    """Return the limits of the day's logins, and the number of shards in all processes, each of which takes one.

    `fetch_session_start_limits` leaves the shards out.
    """
    shards, _url, counts = await client.http.get_bot_gateway()
    return discord.SessionStartLimits(**counts), client.shard_count or shards


async def fetch_guilds(client: discord.Client, limit: int, after: int | None) -> list[Any]:
    """Return a page of the bot's servers as Discord sends them. `Client.fetch_guilds` drops the bot's permissions."""
    return await client.http.get_guilds(limit, after=after, with_counts=False)


def command_payload(
    command: app_commands.Command[Any, ..., Any] | app_commands.Group | app_commands.ContextMenu,
    tree: app_commands.CommandTree[Any],
) -> dict[str, Any]:
    """Return a command as Discord's JSON. Nothing public shows what a sync would send, short of sending it."""
    return dict(command.to_dict(tree))


async def fetch_commands(client: discord.Client, guild_id: int | None) -> list[dict[str, Any]]:
    """Return a server's commands, or the global ones. `CommandTree.fetch_commands` leaves the translations out."""
    route = _commands_route("GET", client, guild_id)
    commands: list[dict[str, Any]] = await client.http.request(route, params={"with_localizations": "true"})
    return commands


async def replace_commands(client: discord.Client, guild_id: int | None, payloads: list[dict[str, Any]]) -> None:
    """Replace a server's commands, or the global ones.

    `CommandTree.sync` builds payloads of its own, so what it sent could differ from what was compared with Discord's.
    """
    await client.http.request(_commands_route("PUT", client, guild_id), json=payloads)


def _commands_route(method: str, client: discord.Client, guild_id: int | None) -> Route:
    path = "/applications/{application_id}" + ("/guilds/{guild_id}/commands" if guild_id else "/commands")
    return Route(method, path, application_id=client.application_id, guild_id=guild_id)
