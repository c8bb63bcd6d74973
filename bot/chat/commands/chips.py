"""Wallets, the daily bonus and gifts."""

import discord
from discord import app_commands

from bot.casino import Refusal, wallets
from bot.casino.wallets import Wallet
from bot.chat.pages import note
from bot.chat.pages.text import plain, when
from bot.chat.reply import Reply
from bot.words import counted


@app_commands.command()
@app_commands.describe(member="Whose. Without it, yours.")
async def chips(interaction: discord.Interaction, member: discord.User | None = None) -> None:
    """See your chips, or another member's."""
    async with Reply(interaction) as reply:
        owner = person(member) if member else interaction.user
        wallet = await reply.ask(wallets.look, owner.id)
        text = wallet_text(owner.display_name, wallet)
        if owner == interaction.user and reply.settings.daily_bonus and wallet.chips < reply.settings.min_bet:
            text += " /daily gives you more."
        await reply.send(note(text), private=reply.settings.private_hands)


@app_commands.command()
async def daily(interaction: discord.Interaction) -> None:
    """Claim today's bonus."""
    async with Reply(interaction) as reply:
        bonus = await reply.ask(wallets.claim_daily)
        streak = f" That makes {bonus.streak:,} days in a row." if bonus.streak > 1 else ""
        text = f"**{plain(reply.who.name)}** gets **{counted(bonus.amount, 'chip')}**, and has {bonus.chips:,}.{streak}"
        page = note(f"{text}\nThe next is due {when(bonus.next_at)}.", "Daily bonus")
        await reply.send(page, private=reply.settings.private_hands)


@app_commands.command()
@app_commands.describe(member="Who gets them.", amount="Chips: 100, 2.5k, 25%, half or all.")
async def give(interaction: discord.Interaction, member: discord.Member, amount: str) -> None:
    """Give chips to another member."""
    async with Reply(interaction) as reply:
        gift = await reply.ask(wallets.give, person(member).id, member.display_name, amount)
        giver, recipient = plain(reply.who.name), plain(member.display_name)
        text = f"**{giver}** gave **{recipient}** {counted(gift.amount, 'chip')}, and has {gift.chips:,} left."
        await reply.send(note(text), private=False)


def person(user: discord.User | discord.Member) -> discord.User | discord.Member:
    if user.bot:
        raise Refusal("Bots have no chips and do not play. Pick a person.")
    return user


def wallet_text(name: str, wallet: Wallet) -> str:
    if not wallet.is_opened:
        return f"**{plain(name)}** has no wallet yet, and will start with **{counted(wallet.chips, 'chip')}**."
    staked = f", and {wallet.staked:,} on the table" if wallet.staked else ""
    return f"**{plain(name)}** has **{counted(wallet.chips, 'chip')}**{staked}."
