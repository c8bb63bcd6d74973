"""Routing a click, a choice or a form to its handler, by its id alone.

discord.py's dynamic items would also survive a restart, but they swallow errors and leave unknown ids unanswered.
"""

import inspect
from collections.abc import Awaitable, Callable
from typing import Any, NamedTuple, TypeVarTuple, cast

from bot.casino.admin.setup import Permit
from bot.casino.play.scenes import Offer
from bot.casino.refusals import Refusal
from bot.chat.controls import IN_CONTEST, Control, Counts
from bot.chat.reply import Reply
from bot.text.messages import _

_Arguments = TypeVarTuple("_Arguments")
_Handler = Callable[[Reply, *_Arguments], Awaitable[None]]


class _Route(NamedTuple):
    handler: Callable[..., Awaitable[None]]
    readers: list[Callable[[str], object]]


def _read_counts(text: str) -> Counts:
    return tuple(map(int, text.split(",")))


ROUTES: dict[str, _Route] = {}

_READERS: dict[object, Callable[[str], object]] = {
    Counts: _read_counts,
    Offer: lambda text: Offer(*_read_counts(text)),
    Permit: lambda text: Permit(*_read_counts(text)),
}


def handles(control: Control[*_Arguments]) -> Callable[[_Handler[*_Arguments]], _Handler[*_Arguments]]:
    """The handler gets the id's arguments, and then what was chosen or typed, each read as its parameter's type."""

    def register(handler: _Handler[*_Arguments]) -> _Handler[*_Arguments]:
        assert control.name not in ROUTES
        _reply, *parameters = inspect.signature(handler).parameters.values()
        readers = [_READERS.get(each.annotation, each.annotation) for each in parameters]
        ROUTES[control.name] = _Route(handler, readers)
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
    if "values" in data:
        texts.append(" ".join(data["values"]))
    texts += [(part.get("component") or part["components"][0])["value"] for part in data.get("components", ())]
    handler, readers = ROUTES[name]
    await handler(reply, *(read(text) for read, text in zip(readers, texts, strict=False)))
