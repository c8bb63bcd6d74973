"""Routes a click, a choice or a form to its handler, by its id alone.

discord.py's dynamic items would also survive a restart, but they swallow errors and leave unknown ids unanswered.
"""

import inspect
from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import Any, NamedTuple, TypeVarTuple, cast

import discord

from bot.casino.play.views import BetOffer
from bot.casino.refusals import Refusal
from bot.chat.controls import COMMAND_OF, IN_CONTEST, AdminControl, Control, Counts
from bot.chat.reply import Reply
from bot.text.messages import _

ADMIN_PAGE_LIFE = timedelta(minutes=15)

_Arguments = TypeVarTuple("_Arguments")
_Handler = Callable[[Reply, *_Arguments], Awaitable[None]]


class _Route(NamedTuple):
    handler: Callable[..., Awaitable[None]]
    readers: list[Callable[[str], object]]
    is_for_admins: bool


def _read_counts(text: str) -> Counts:
    return tuple(map(int, text.split(",")))


ROUTES: dict[str, _Route] = {}

_READERS: dict[object, Callable[[str], object]] = {
    Counts: _read_counts,
    BetOffer: lambda text: BetOffer(*_read_counts(text)),
}


def handles(control: Control[*_Arguments]) -> Callable[[_Handler[*_Arguments]], _Handler[*_Arguments]]:
    """Register a control's handler. It gets the id's arguments, then what was chosen or typed, read by their types."""

    def register(handler: _Handler[*_Arguments]) -> _Handler[*_Arguments]:
        assert control.name not in ROUTES
        _reply, *parameters = inspect.signature(handler).parameters.values()
        readers = [_READERS.get(each.annotation, each.annotation) for each in parameters]
        ROUTES[control.name] = _Route(handler, readers, isinstance(control, AdminControl))
        return handler

    return register


async def route(reply: Reply) -> None:
    data = cast(dict[str, Any], reply.interaction.data)
    name, *texts = data["custom_id"].split(":")
    if name == IN_CONTEST:
        contest_id, name, *texts = texts
        reply.enter_contest(int(contest_id))
    if name not in ROUTES:
        raise Refusal(_("That control is not one of this bot's any more. /help lists the commands."))
    reply.services.double_taps.check(reply.interaction, name)
    if "values" in data:
        texts.append(" ".join(data["values"]))
    texts += [label["component"]["value"] for label in data.get("components", ())]
    handler, readers, is_for_admins = ROUTES[name]
    if is_for_admins:
        _check_admin_page(reply.interaction)
    await reply.check_enabled(COMMAND_OF.get(name, ""))
    await handler(reply, *(read(text) for read, text in zip(readers, texts, strict=False)))


def _check_admin_page(click: discord.Interaction) -> None:
    """Refuse a click unless its member asked for the page a short time ago, with a slash command.

    Discord checks rights only at the command, and a click does not tell whether that is delegated to its member.
    Both times are Discord's own. An edit keeps a message's origin, so turning pages does not renew it.
    """
    origin = click.message.interaction_metadata if click.message else None
    if not (
        origin
        and origin.type is discord.InteractionType.application_command
        and origin.user.id == click.user.id
        and click.created_at - origin.created_at < ADMIN_PAGE_LIFE
    ):
        raise Refusal(_("That page has expired, or is not yours. Run its command again."))
