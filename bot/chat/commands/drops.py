"""Handles /casino drop, and the button that takes a drop."""

from contextlib import suppress

import discord

from bot.casino.admin import drops, settings
from bot.casino.admin.drops import DropPrompt
from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.chat import controls, internals, permission_checks
from bot.chat.delivery import UNDELIVERED, render
from bot.chat.pages.drops import drop_page, drop_prompt_page, ended_page, posted_page, taken_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import FOR_THE_LOG, Reason, TextChannelId, command
from bot.model import Drop
from bot.text import formats
from bot.text.language import language
from bot.text.messages import _


@command(
    "drop",
    _("Post a button that gives each member chips, once."),
    amount=_("Chips for each: 100 or 2.5k."),
    channel=_("Where to post it. Without it, here if members play here."),
    role=_("Who may take it. Without it, everyone."),
    end=_("In how long, like 30 min or 3 days. Without it, a day."),
    reason=FOR_THE_LOG,
)
async def drop(
    reply: Reply,
    amount: str,
    channel: TextChannelId | None = None,
    role: discord.Role | None = None,
    end: str | None = None,
    reason: Reason = "",
) -> None:
    current = await reply.ask(settings.current)
    channel_id = channel or _usual_channel(reply, current)
    if not _can_answer_with_it(reply, channel_id):
        permission_checks.check_can_post(reply.interaction, channel_id)
    made = await reply.ask(drops.offer, amount, role.id if role else None, end, reason, channel_id)
    if isinstance(made, DropPrompt):
        await reply.send(drop_prompt_page(made, channel_id, current))
    else:
        await _post(reply, made)


@handles(controls.CONFIRM_DROP)
async def confirm_drop(reply: Reply, confirmation_id: int) -> None:
    await _post(reply, await reply.ask(drops.confirm, confirmation_id))


@handles(controls.TAKE_DROP)
async def take_drop(reply: Reply, drop_id: int) -> None:
    try:
        taken = await reply.ask(drops.take, drop_id, internals.role_ids(reply.interaction.user))
    except drops.DropEnded:
        with suppress(*UNDELIVERED):  # A click lets the bot edit the message even where it has no right to.
            await reply.show(ended_page())
        raise
    await reply.send(taken_page(*taken))


def _usual_channel(reply: Reply, current: Settings) -> int:
    """Return this channel if members play in it, and otherwise the one for announcements or the first for games."""
    if current.allows(reply.who.channels):
        return reply.who.channels[0]
    for channel_id in (current.usable("announcements"), *current.channels):
        if isinstance(reply.interaction.client.get_channel(channel_id), discord.TextChannel):
            return channel_id
    raise Refusal(_("Members do not play in this channel. Fill in channel to say where the drop goes."))


def _can_answer_with_it(reply: Reply, channel_id: int) -> bool:
    """Return whether the drop can be the command's public answer, which needs no permission in the channel."""
    return channel_id == reply.who.channels[0] and reply.settings.allows(reply.who.channels)


async def _post(reply: Reply, made: Drop) -> None:
    """Post the drop, and store its message so that it can be edited when the drop ends."""
    casino, casino_id = reply.services.casino, reply.who.casino_id
    code = reply.settings.language_for_all(reply.who.shared_language)
    if _can_answer_with_it(reply, made.channel_id):
        if reply.interaction.message:  # It is the question whether to post it.
            await reply.show(posted_page(made))
        sent = await reply.send(drop_page(made), private=False)
        await casino.run(drops.note_posted, casino_id, made.id, sent.id, code)
        return
    rendered = await render(drop_page(made), language(code), casino_id)
    channel = reply.interaction.client.get_partial_messageable(made.channel_id)
    try:
        message = await rendered.deliver(channel.send, is_edit=False)
    except UNDELIVERED:
        await casino.run(drops.withdraw, casino_id, made)
        raise Refusal(
            _(
                "Discord did not take the post in {channel}, so the drop has ended. Try again.",
                channel=formats.channel(made.channel_id),
            )
        ) from None
    await casino.run(drops.note_posted, casino_id, made.id, message.id, code)
    await reply.show(posted_page(made))
