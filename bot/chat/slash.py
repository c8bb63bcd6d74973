"""Declaring a slash command, and handing it to discord.py."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.casino.runner import StoreError
from bot.chat.reply import Reply, request_of
from bot.chat.services import Services
from bot.text.messages import Message, Text

_MOST_SUGGESTIONS = 25

_Handler = Callable[..., Awaitable[None]]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Typing:
    """An option that a member is filling in."""

    interaction: discord.Interaction
    services: Services
    text: str

    async def ask(self, reader: Callable[[Context, Request], _T]) -> _T:
        return (await self.services.casino.answer(reader, request_of(self.interaction))).result()


_Suggester = Callable[[Typing], Awaitable[Mapping[str, Text]]]


@dataclass(frozen=True)
class Option:
    """For an option that needs more than its description."""

    description: Message
    choices: Mapping[str, Text] = field(default_factory=dict)
    """Each value's label."""
    suggest: _Suggester | None = None
    """The same, from what is typed so far."""


@dataclass(frozen=True)
class Command:
    name: str
    description: Message
    options: Mapping[str, Option]
    handler: _Handler


@dataclass(frozen=True)
class Group:
    name: str
    description: Message
    permissions: discord.Permissions
    """Who sees it, until a server's admins delegate it."""
    commands: tuple[Command, ...]


def command(name: str, description: Message, /, **options: Message | Option) -> Callable[[_Handler], Command]:
    """The handler gets a `Reply`, and then the options, which discord.py makes from its parameters and their types."""
    described = {key: option if isinstance(option, Option) else Option(option) for key, option in options.items()}
    return lambda handler: Command(name, description, described, handler)


def build(
    declared: Iterable[Command | Group], services: Services
) -> list[app_commands.Command[Any, ..., None] | app_commands.Group]:
    return [_group(each, services) if isinstance(each, Group) else _command(each, services) for each in declared]


def _group(declared: Group, services: Services) -> app_commands.Group:
    description = services.language.plain(declared.description)
    group = app_commands.Group(name=declared.name, description=description, default_permissions=declared.permissions)
    for each in declared.commands:
        group.add_command(_command(each, services))
    return group


def _command(declared: Command, services: Services) -> app_commands.Command[Any, ..., None]:
    @wraps(declared.handler)  # Which lends it the handler's parameters.
    async def callback(interaction: discord.Interaction, **options: object) -> None:
        async with Reply(interaction, services) as reply:
            await declared.handler(reply, **options)

    say = services.language.plain
    built: app_commands.Command[Any, ..., None]
    built = app_commands.Command(name=declared.name, description=say(declared.description), callback=callback)
    app_commands.describe(**{name: say(option.description) for name, option in declared.options.items()})(built)
    for name, option in declared.options.items():
        if option.choices:
            app_commands.choices(**{name: _choices(option.choices, services)})(built)
        if option.suggest:
            _autocomplete(built, name, option.suggest, services)
    return built


def _autocomplete(
    built: app_commands.Command[Any, ..., None], name: str, suggest: _Suggester, services: Services
) -> None:
    @built.autocomplete(name)
    async def callback(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        try:
            return _choices(await suggest(Typing(interaction, services, typed.strip())), services)[:_MOST_SUGGESTIONS]
        except (Refusal, StoreError):  # The command itself will say why.
            return []


def _choices(labels: Mapping[str, Text], services: Services) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=services.language.plain(label), value=value) for value, label in labels.items()]
