"""Handles /moderate: barring and hiding members, looking into one, and reading the admin log. It moves no chips."""

import discord

from bot.casino import snapshot
from bot.casino.admin import bars, log, members, settings
from bot.casino.refusals import Refusal
from bot.casino.settings import read_id
from bot.chat import controls
from bot.chat.membership import name_of
from bot.chat.pages.admin import LOG_KINDS, log_page
from bot.chat.pages.members import bar_page, hidden_page, member_report_page, restricted_page, unbarred_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import FOR_THE_LOG, Option, Reason, command, person
from bot.model import NOBODY
from bot.text.messages import _
from engine.text import quote

_WHO = {"member": _("Who."), "user_id": _("Or their id, as for one who has left.")}


@command(
    "bar",
    _("Bar a member from betting, bonuses, gifts and drops."),
    member=_WHO["member"],
    duration=_("For how long, like 12 hours or 7 days. Without it, until it is lifted."),
    reason=FOR_THE_LOG,
)
async def bar(reply: Reply, member: discord.User, duration: str | None = None, reason: Reason = "") -> None:
    name = person(member).display_name
    until = await reply.ask(bars.set_barred, member.id, True, reason, name, duration)
    await reply.send(bar_page(name, until))


@command("unbar", _("Lift a bar."), member=_WHO["member"], reason=FOR_THE_LOG)
async def unbar(reply: Reply, member: discord.User, reason: Reason = "") -> None:
    await reply.ask(bars.set_barred, person(member).id, False, reason, name_of(member))
    await reply.send(unbarred_page(name_of(member)))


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


@command("member", _("See where a member's chips came from, and whom they gave to and got from."), **_WHO)
async def show_member(reply: Reply, member: discord.User | None = None, user_id: str | None = None) -> None:
    await reply.ask(settings.current)  # This refuses while the server is closed.
    subject_id, name = _subject(member, user_id)
    found = await snapshot.read(reply.services.casino.path, reply.who.casino_id, members.of_member, subject_id)
    await reply.send(member_report_page(found, name))


@command("list", _("See who is barred or hidden, and why."))
async def list_restricted(reply: Reply) -> None:
    await turn_list(reply, 0)


@handles(controls.RESTRICTED)
async def turn_list(reply: Reply, page: int) -> None:
    await reply.show(restricted_page(await reply.ask(members.restricted, page)))


@command(
    "log",
    _("Read who did what."),
    member=_("Only what was done by or to this member."),
    user_id=_WHO["user_id"],
    action=Option(_("Only this kind of action."), LOG_KINDS),
)
async def show_log(
    reply: Reply, member: discord.User | None = None, user_id: str | None = None, action: str = ""
) -> None:
    await turn_log(reply, 0, _subject(member, user_id)[0] if member or user_id else NOBODY, action)


@handles(controls.LOG)
async def turn_log(reply: Reply, page: int, user_id: int = NOBODY, kind: str = "") -> None:
    found = await reply.ask(log.read, page, log.KINDS.get(kind, ()), user_id)
    await reply.show(log_page(found, reply.settings.time_zone, user_id, kind))


async def _set_hidden(reply: Reply, user_id: int, name: str, is_hidden: bool, reason: str) -> None:
    name = await reply.ask(members.set_hidden, user_id, name, is_hidden, reason)
    await reply.send(hidden_page(user_id, name, is_hidden, is_self=user_id == reply.who.user_id))


def _subject(member: discord.User | None, typed: str | None) -> tuple[int, str]:
    """Return the id of the member who was picked or typed, and their name if they were picked."""
    if member and not typed:
        return person(member).id, name_of(member)
    if member or not typed:
        raise Refusal(_("Pick a member or give a user_id: one of the two."))
    if not (user_id := read_id(typed.strip().lstrip("<@!").removesuffix(">"))):
        raise Refusal(_("{text} is not a user's id. Turn on Developer Mode, and use Copy User ID.", text=quote(typed)))
    return user_id, ""
