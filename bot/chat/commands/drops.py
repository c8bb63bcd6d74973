"""/casino drop, and its button."""

import discord

from bot.casino.admin import drops
from bot.casino.admin.chips import LargeGrantPrompt
from bot.chat import controls, internals
from bot.chat.pages.drops import drop_page, large_drop_page, posted_page, taken_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import FOR_THE_LOG, Reason, command
from bot.text.messages import _


@command(
    "drop",
    _("Post a button that gives each member chips, once."),
    amount=_("Chips for each: 100 or 2.5k."),
    role=_("Who may take it. Without it, everyone."),
    end=_("In how long, like 30 min or 3 days. Without it, a day."),
    reason=FOR_THE_LOG,
)
async def drop(
    reply: Reply, amount: str, role: discord.Role | None = None, end: str | None = None, reason: Reason = ""
) -> None:
    made = await reply.ask(drops.offer, amount, role.id if role else None, end, reason)
    await (
        reply.send(large_drop_page(made))
        if isinstance(made, LargeGrantPrompt)
        else reply.send(drop_page(made), private=False)
    )


@handles(controls.CONFIRM_DROP)
async def confirm_drop(reply: Reply, confirmation_id: int) -> None:
    made = await reply.ask(drops.confirm, confirmation_id)
    await reply.show(posted_page())
    await reply.send(drop_page(made), private=False)


@handles(controls.TAKE_DROP)
async def take_drop(reply: Reply, drop_id: int) -> None:
    role_ids = internals.role_ids(reply.interaction.user)
    await reply.send(taken_page(*await reply.ask(drops.take, drop_id, role_ids)))
