"""This module handles /chips, /daily, /give and the Rescue button."""

import discord

from bot.casino.economy import wallets
from bot.casino.play.views import BetOffer
from bot.chat import controls
from bot.chat.membership import name_of
from bot.chat.pages.home import which_wallet
from bot.chat.pages.wallets import bonus_page, gift_page, rescue_page, wallet_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import WHOSE, command, person
from bot.text.messages import _


@command("chips", _("See your balance of chips, or another member's."), member=WHOSE)
async def chips(reply: Reply, member: discord.User | None = None) -> None:
    owner = person(member or reply.interaction.user)
    wallet = await reply.ask(wallets.look, owner.id)
    own = await reply.ask(wallets.bet_range) if owner.id == reply.who.user_id else None
    page = wallet_page(name_of(owner), wallet, own, owner.id)
    page.footer = which_wallet(reply.settings, is_in_own_casino=reply.is_in_own_casino)
    await reply.send(page, private=reply.settings.private_hands)


@command("daily", _("Claim today's bonus."))
async def daily(reply: Reply) -> None:
    await claim_bonus(reply, reply.who.user_id)


@handles(controls.DAILY)
async def claim_bonus(reply: Reply, owner_id: int) -> None:
    """Pay the daily bonus to whoever pressed. Only the message's owner has it replaced by the result."""
    page = bonus_page(reply.who.name, await reply.ask(wallets.claim_daily), BetOffer.on_page(reply.who))
    show = reply.show if owner_id == reply.who.user_id else reply.send
    await show(page, private=reply.settings.private_hands)


@handles(controls.RESCUE)
async def claim_rescue(reply: Reply, owner_id: int) -> None:
    """Rescue whoever pressed. Only the message's owner has it replaced by the result."""
    page = rescue_page(reply.who.name, await reply.ask(wallets.claim_rescue), BetOffer.on_page(reply.who))
    show = reply.show if owner_id == reply.who.user_id else reply.send
    await show(page, private=reply.settings.private_hands)


@command(
    "give",
    _("Give chips to another member."),
    member=_("Who gets them."),
    amount=_("Chips: 100, 2.5k, 25%, half or all."),
)
async def give(reply: Reply, member: discord.Member, amount: str) -> None:
    gift = await reply.ask(wallets.give, person(member).id, name_of(member), amount)
    await reply.send(gift_page(reply.who.name, name_of(member), gift), private=False)
