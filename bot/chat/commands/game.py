"""Betting and moving."""

from collections.abc import Awaitable
from typing import TypeVar

import discord
from discord import app_commands

from bot.casino import hands
from bot.casino.scenes import Solo, Stale, Table, Turn
from bot.chat.controls import control
from bot.chat.pages.hand import solo_page
from bot.chat.reply import Reply
from engine import Move

AMOUNT = "Chips: 100, 2.5k, 25%, half or all. Without it, your last bet."

_T = TypeVar("_T")


@app_commands.command()
@app_commands.describe(amount=AMOUNT)
async def bet(interaction: discord.Interaction, amount: str | None = None) -> None:
    """Bet chips and get a hand."""
    async with Reply(interaction) as reply:
        await show_game(reply, reply.ask(hands.bet, amount))


@app_commands.command()
async def hit(interaction: discord.Interaction) -> None:
    """Take another card."""
    await _play(interaction, Move.HIT)


@app_commands.command()
async def stay(interaction: discord.Interaction) -> None:
    """Keep your hand, and let the dealer play."""
    await _play(interaction, Move.STAY)


@app_commands.command()
async def double(interaction: discord.Interaction) -> None:
    """Double your bet and take one last card."""
    await _play(interaction, Move.DOUBLE)


@app_commands.command()
async def split(interaction: discord.Interaction) -> None:
    """Play a pair as two hands."""
    await _play(interaction, Move.SPLIT)


@app_commands.command()
async def surrender(interaction: discord.Interaction) -> None:
    """Give up your hand for half the bet back."""
    await _play(interaction, Move.SURRENDER)


@app_commands.command()
@app_commands.describe(take="False declines it.")
async def insurance(interaction: discord.Interaction, take: bool = True) -> None:
    """Insure against the dealer's ace, or decline to."""
    await _play(interaction, Move.INSURE if take else Move.DECLINE)


@app_commands.command()
async def hand(interaction: discord.Interaction) -> None:
    """Show your open hand again."""
    async with Reply(interaction) as reply:
        await show_game(reply, reply.ask(hands.show))


@control("move")
async def press_move(reply: Reply, round_id: str, moves: str, move: str) -> None:
    await show_game(reply, reply.ask(hands.play, Move(move), read_turn(round_id, moves)))


@control("again")
async def press_again(reply: Reply, round_id: str) -> None:
    await show_game(reply, reply.ask(hands.bet_again, int(round_id)))


def read_turn(round_id: str, moves: str) -> Turn:
    return Turn(int(round_id), tuple(map(int, moves.split(","))))


async def show_game(reply: Reply, asking: Awaitable[Solo | Table]) -> None:
    await _draw_game(reply, await unless_stale(reply, asking))


async def unless_stale(reply: Reply, asking: Awaitable[_T]) -> _T:
    """What the casino answers. After a stale button, the game is shown as it stands, and then the refusal."""
    try:
        return await asking
    except Stale as stale:
        await _draw_game(reply, stale.game)
        raise


async def _draw_game(reply: Reply, game: Solo | Table) -> None:
    if isinstance(game, Table):
        await reply.bot.croupier.answer(reply, game)
        return
    page, is_private, clicked = solo_page(game, reply.settings), reply.settings.private_hands, reply.interaction.message
    if is_private and clicked and not clicked.flags.ephemeral:  # From before hands became private.
        await reply.send(page)
    else:
        await reply.show(page, private=is_private)


async def _play(interaction: discord.Interaction, move: Move) -> None:
    async with Reply(interaction) as reply:
        await show_game(reply, reply.ask(hands.play, move))
