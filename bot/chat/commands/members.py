"""/casino, about one member: tracing their chips, and hiding them from the boards."""

import re

import discord

from bot.casino import snapshot
from bot.casino.admin import members, settings
from bot.casino.refusals import Refusal
from bot.casino.settings import read_id
from bot.chat.pages.members import flow_fields, hidden_page, member_report_page
from bot.chat.pages.page import Field
from bot.chat.reply import Reply
from bot.chat.slash import FOR_THE_LOG, Reason, command, person
from bot.text.messages import _
from engine.text import quote

_WHO = {"member": _("Who."), "user_id": _("Or their id, as for one who has left.")}
_ID = re.compile(r"(?:<@!?)?([1-9][0-9]*)>?")


@command("member", _("See where a member's chips came from, and whom they gave to and got from."), **_WHO)
async def trace(reply: Reply, member: discord.User | None = None, user_id: str | None = None) -> None:
    await reply.ask(settings.current)  # Which refuses while the server is closed.
    subject_id, name = _subject(member, user_id)
    found = await snapshot.read(reply.services.casino.path, reply.who.casino_id, members.of_member, subject_id)
    await reply.send(member_report_page(found, name))


@command("hide", _("Take a member off every board and podium. They can still play."), **_WHO, reason=FOR_THE_LOG)
async def hide(
    reply: Reply, member: discord.User | None = None, user_id: str | None = None, reason: Reason = ""
) -> None:
    await _set_hidden(reply, *_subject(member, user_id), True, reason)


@command("unhide", _("Put a member back on the boards."), **_WHO, reason=FOR_THE_LOG)
async def unhide(
    reply: Reply, member: discord.User | None = None, user_id: str | None = None, reason: Reason = ""
) -> None:
    await _set_hidden(reply, *_subject(member, user_id), False, reason)


async def largest_flows(reply: Reply) -> list[Field]:
    flows = await snapshot.read(reply.services.casino.path, reply.who.casino_id, members.largest_flows)
    return flow_fields(flows)


async def _set_hidden(reply: Reply, user_id: int, name: str, is_hidden: bool, reason: str) -> None:
    name = await reply.ask(members.set_hidden, user_id, name, is_hidden, reason)
    await reply.send(hidden_page(user_id, name, is_hidden))


def _subject(member: discord.User | None, typed: str | None) -> tuple[int, str]:
    """Their id, and their name if they were picked."""
    if member and not typed:
        return person(member).id, member.display_name
    if member or not typed:
        raise Refusal(_("Pick a member or give a user_id: one of the two."))
    found = _ID.fullmatch(typed.strip())
    if not (user_id := found and read_id(found[1])):
        raise Refusal(_("{text} is not a user's id. Turn on Developer Mode, and use Copy User ID.", text=quote(typed)))
    return user_id, ""
