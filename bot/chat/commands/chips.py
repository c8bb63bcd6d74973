"""Wallets, the daily bonus and gifts."""

import discord

from bot.casino.economy import wallets
from bot.casino.refusals import Refusal
from bot.chat.pages.chips import bonus_page, gift_page, wallet_page
from bot.chat.reply import Reply
from bot.chat.slash import command
from bot.text.messages import _

WHOSE = _("Whose. Without it, yours.")


@command("chips", _("See your chips, or another member's."), member=WHOSE)
async def chips(reply: Reply, member: discord.User | None = None) -> None:
    owner = person(member or reply.interaction.user)
    wallet = await reply.ask(wallets.look, owner.id)
    page = wallet_page(owner.display_name, wallet, owner.id == reply.who.user_id, reply.settings)
    await reply.send(page, private=reply.settings.private_hands)


@command("daily", _("Claim today's bonus."))
async def daily(reply: Reply) -> None:
    bonus = await reply.ask(wallets.claim_daily)
    await reply.send(bonus_page(reply.who.name, bonus), private=reply.settings.private_hands)


@command(
    "give",
    _("Give chips to another member."),
    member=_("Who gets them."),
    amount=_("Chips: 100, 2.5k, 25%, half or all."),
)
async def give(reply: Reply, member: discord.Member, amount: str) -> None:
    gift = await reply.ask(wallets.give, person(member).id, member.display_name, amount)
    await reply.send(gift_page(reply.who.name, member.display_name, gift), private=False)


def person(user: discord.User | discord.Member) -> discord.User | discord.Member:
    if user.bot:
        raise Refusal(_("Bots have no chips and do not play. Pick a person."))
    return user
