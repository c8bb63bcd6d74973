"""Routing a click, a choice or a form to its handler, by the id that `pages.action` gave it.

The id holds all that a handler needs, so every control works after a restart and nothing is kept for a message.
"""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

import discord

from bot.casino import Refusal
from bot.chat.reply import Reply

_Handler = TypeVar("_Handler", bound=Callable[..., Awaitable[None]])
_HANDLERS: dict[str, Callable[..., Awaitable[None]]] = {}


def control(name: str) -> Callable[[_Handler], _Handler]:
    """The handler gets the reply, the id's arguments, and then what was chosen or typed, all as text."""

    def register(handler: _Handler) -> _Handler:
        assert name not in _HANDLERS
        _HANDLERS[name] = handler
        return handler

    return register


async def route(interaction: discord.Interaction) -> None:
    async with Reply(interaction) as reply:
        data = cast(dict[str, Any], interaction.data)
        name, *arguments = data["custom_id"].split(":")
        if name not in _HANDLERS:
            raise Refusal("That control is not one of this bot's any more. /help lists the commands.")
        typed = [(row.get("component") or row["components"][0])["value"] for row in data.get("components", ())]
        await _HANDLERS[name](reply, *arguments, *data.get("values", ()), *typed)
