"""Lets a slash command be declared with translatable text, and builds discord.py's commands from the declarations."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar

import discord
from discord import app_commands

from bot.casino.admin import settings as admin_settings
from bot.casino.admin.log import LONGEST_REASON
from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.casino.settings import SERVER_COMMANDS
from bot.chat import internals
from bot.chat.reply import Reply, request_of
from bot.chat.services import Services
from bot.errors import StoreError
from bot.text.input_locale import InputLocale
from bot.text.language import ENGLISH, LANGUAGES, TRANSLATED, Language, language
from bot.text.messages import Message, Text, _

PLACE_FIELDS = ("contexts", "integration_types")
"""These fields of a command say where it shows."""

_SERVER = 0  # In both of them.
_BOTS_DM = 1  # A context.
_MOST_SUGGESTIONS = 25
_DECLARED = "declared"

_Handler = Callable[..., Awaitable[None]]
_T = TypeVar("_T")

# Options that several commands have.
Reason = app_commands.Range[str, 1, LONGEST_REASON]
FOR_THE_LOG = _("For the log.")
WHOSE = _("Whose. Without it, yours.")


class _TextChannelId(app_commands.Transformer):
    """Makes an option a picker of text channels, and gives the handler the id. It needs no cached channel."""

    @property
    def type(self) -> discord.AppCommandOptionType:
        return discord.AppCommandOptionType.channel

    @property
    def channel_types(self) -> list[discord.ChannelType]:
        return [discord.ChannelType.text, discord.ChannelType.news]

    async def transform(self, interaction: discord.Interaction, value: app_commands.AppCommandChannel, /) -> int:
        return value.id


TextChannelId = app_commands.Transform[int, _TextChannelId]


@dataclass(frozen=True)
class AutocompleteContext:
    """Holds what a member has typed into an option so far, and what is needed to suggest values for it."""

    interaction: discord.Interaction
    services: Services
    text: str
    language: Language
    input_locale: InputLocale

    async def ask(self, reader: Callable[[Context, Request], _T]) -> _T:
        """Run a use case that only reads, for the member who is typing, and return its result."""
        return (await self.services.casino.answer(reader, request_of(self.interaction))).result()


_Suggester = Callable[[AutocompleteContext], Awaitable[Mapping[str, Text]]]


@dataclass(frozen=True)
class Option:
    """Declares an option that has choices or suggestions. Any other needs only its description."""

    description: Message
    choices: Mapping[str, Text] = field(default_factory=dict)
    """This maps each value that can be chosen to its label."""
    suggest: _Suggester | None = None
    """Returns such labels for autocomplete, from what is typed so far."""


@dataclass(frozen=True)
class Command:
    """Declares a slash command. The `command` decorator makes one."""

    name: str
    description: Message
    options: Mapping[str, Option]
    handler: _Handler


@dataclass(frozen=True)
class Group:
    """Declares a slash command that consists of subcommands, such as /casino."""

    name: str
    description: Message
    permissions: discord.Permissions
    """This says who sees it, until a server's admins delegate it."""
    commands: tuple[Command, ...]


def command(name: str, description: Message, /, **options: Message | Option) -> Callable[[_Handler], Command]:
    """Return a decorator that declares its function as a slash command.

    The function gets a `Reply`, and then the options, which discord.py makes from its parameters and their types.
    """
    described = {key: option if isinstance(option, Option) else Option(option) for key, option in options.items()}
    return lambda handler: Command(name, description, described, handler)


def build(
    declared: Iterable[Command | Group], services: Services
) -> list[app_commands.Command[Any, ..., None] | app_commands.Group]:
    """Return discord.py's commands for the declared ones."""
    return [_group(each, services) if isinstance(each, Group) else _command(each, services) for each in declared]


def payloads(tree: app_commands.CommandTree[Any], guild_id: int | None) -> list[dict[str, Any]]:
    """Return the tree's commands as Discord's JSON, with translations of all but their names."""
    found = []
    for each in tree.get_commands(guild=discord.Object(guild_id) if guild_id else None):
        payload = _translated(internals.command_payload(each, tree), each.extras[_DECLARED])
        if guild_id:  # Places count on global commands only.
            found.append({key: value for key, value in payload.items() if key not in PLACE_FIELDS})
        elif each.name == "privacy":  # A wallet from DMs must stay within reach when the host turns play there off.
            found.append(payload | {"contexts": sorted({*payload["contexts"], _BOTS_DM})})
        elif isinstance(each, app_commands.Command) and each.name not in SERVER_COMMANDS:
            found.append(payload)
        elif tree.allowed_installs.guild:
            found.append(payload | {field: [_SERVER] for field in PLACE_FIELDS})
    return found


def offer(tree: app_commands.CommandTree[Any], application: discord.AppInfo, *, anywhere: bool) -> None:
    """Choose where the tree's commands show. Discord refuses an install that the application has not ticked."""
    by_user = anywhere and application.user_integration_config is not None
    by_server = application.guild_integration_config is not None or not by_user
    tree.allowed_installs = app_commands.AppInstallationType(guild=by_server, user=by_user)
    tree.allowed_contexts = app_commands.AppCommandContext(guild=True, dm_channel=anywhere, private_channel=by_user)


def _translated(payload: dict[str, Any], declared: Command | Group | Option) -> dict[str, Any]:
    payload["description_localizations"] = _by_locale(declared.description)
    if isinstance(declared, Option):
        for choice in payload.get("choices", ()):
            choice["name_localizations"] = _by_locale(declared.choices[choice["value"]])
        return payload
    parts = {each.name: each for each in declared.commands} if isinstance(declared, Group) else declared.options
    return payload | {"options": [_translated(part, parts[part["name"]]) for part in payload["options"]]}


def _by_locale(text: Text) -> dict[str, str]:
    if isinstance(text, str):
        return {}
    return {locale: language(code).plain(text) for code in TRANSLATED for locale in LANGUAGES[code].locales}


def _group(declared: Group, services: Services) -> app_commands.Group:
    group = app_commands.Group(
        name=declared.name,
        description=ENGLISH.plain(declared.description),
        default_permissions=declared.permissions,
        extras={_DECLARED: declared},
    )
    for each in declared.commands:
        group.add_command(_command(each, services))
    return group


def _command(declared: Command, services: Services) -> app_commands.Command[Any, ..., None]:
    @wraps(declared.handler)  # Which lends it the handler's parameters.
    async def callback(interaction: discord.Interaction, **options: object) -> None:
        async with Reply(interaction, services) as reply:
            await reply.check_enabled(built.qualified_name)
            if reply.is_in_own_casino and declared.name != "duel":  # A duel tells nothing until it is accepted.
                _check_names_nobody_else(reply, options.values())
            await declared.handler(reply, **options)

    say = ENGLISH.plain
    built: app_commands.Command[Any, ..., None]
    built = app_commands.Command(
        name=declared.name, description=say(declared.description), callback=callback, extras={_DECLARED: declared}
    )
    app_commands.describe(**{name: say(option.description) for name, option in declared.options.items()})(built)
    for name, option in declared.options.items():
        if option.choices:
            app_commands.choices(**{name: _choices(option.choices, ENGLISH)})(built)
        if option.suggest:
            _autocomplete(built, name, option.suggest, services)
    return built


def _check_names_nobody_else(reply: Reply, values: Iterable[object]) -> None:
    """Refuse an option that names another member. Any id can be typed, and the bot cannot see who is in a chat."""
    if any(isinstance(each, discord.User | discord.Member) and each.id != reply.who.user_id for each in values):
        raise Refusal(_("Here you can look up only yourself. Ask them to use the command."))


def _autocomplete(
    built: app_commands.Command[Any, ..., None], name: str, suggest: _Suggester, services: Services
) -> None:
    @built.autocomplete(name)
    async def callback(interaction: discord.Interaction, typed: str) -> list[app_commands.Choice[str]]:
        who = request_of(interaction)
        try:
            settings = await services.casino.run(admin_settings.current, who.casino_id, who)
            spoken = language(settings.language_for_member(who.language))
            labels = await suggest(
                AutocompleteContext(interaction, services, typed.strip(), spoken, who.input_locale(settings))
            )
            return _choices(labels, spoken)[:_MOST_SUGGESTIONS]
        except (Refusal, StoreError):  # The command itself will say why.
            return []


def _choices(labels: Mapping[str, Text], spoken: Language) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=spoken.plain(label), value=value) for value, label in labels.items()]


def person(user: discord.User | discord.Member) -> discord.User | discord.Member:
    """Return the user, or refuse if it is a bot."""
    check_is_person(is_bot=user.bot)
    return user


def check_is_person(*, is_bot: bool) -> None:
    if is_bot:
        raise Refusal(_("Bots have no chips and do not play. Pick a person."))
