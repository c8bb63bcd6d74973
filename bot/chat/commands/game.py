"""Betting and moving."""

from collections.abc import Awaitable
from typing import TypeVar

from bot.casino.play import hands
from bot.casino.play.scenes import Solo, Stale, Table, Turn
from bot.chat import controls
from bot.chat.controls import Counts
from bot.chat.pages.hand import solo_page
from bot.chat.pages.table import table_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import command
from bot.text.messages import _
from engine import Move

AMOUNT = _("Chips: 100, 2.5k, 25%, half or all. Without it, your last bet.")

_T = TypeVar("_T")


@command("bet", _("Bet chips and get a hand."), amount=AMOUNT)
async def bet(reply: Reply, amount: str | None = None) -> None:
    await show_game(reply, reply.ask(hands.bet, amount))


@command("hit", _("Take another card."))
async def hit(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.play, Move.HIT))


@command("stay", _("Keep your hand, and let the dealer play."))
async def stay(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.play, Move.STAY))


@command("double", _("Double your bet and take one last card."))
async def double(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.play, Move.DOUBLE))


@command("split", _("Play a pair as two hands."))
async def split(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.play, Move.SPLIT))


@command("surrender", _("Give up your hand for half the bet back."))
async def surrender(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.play, Move.SURRENDER))


@command("insurance", _("Insure against the dealer's ace, or decline to."), take=_("False declines it."))
async def insurance(reply: Reply, take: bool = True) -> None:
    await show_game(reply, reply.ask(hands.play, Move.INSURE if take else Move.DECLINE))


@command("hand", _("Show your open hand again."))
async def hand(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.show))


@handles(controls.MOVE)
async def press_move(reply: Reply, round_id: int, moves: Counts, move: Move) -> None:
    await show_game(reply, reply.ask(hands.play, move, Turn(round_id, moves)))


@handles(controls.BET_AGAIN)
async def press_again(reply: Reply, round_id: int) -> None:
    await show_game(reply, reply.ask(hands.bet_again, round_id))


async def show_game(reply: Reply, asking: Awaitable[Solo | Table]) -> None:
    await _show(reply, await unless_stale(reply, asking))


async def unless_stale(reply: Reply, asking: Awaitable[_T]) -> _T:
    """What the casino answers. After a stale button, the game is shown as it stands, and then the refusal."""
    try:
        return await asking
    except Stale as stale:
        await _show(reply, stale.game)
        raise


async def _show(reply: Reply, game: Solo | Table) -> None:
    await (_show_table(reply, game) if isinstance(game, Table) else _show_solo(reply, game))


async def _show_solo(reply: Reply, solo: Solo) -> None:
    page, is_private = solo_page(solo, reply.settings), reply.settings.private_hands
    if is_private and reply.public_message:  # From before hands became private.
        await reply.send(page)
    else:
        await reply.show(page, private=is_private)


async def _show_table(reply: Reply, table: Table) -> None:
    """A click on the table's message repaints it. Anything else gets a private copy."""
    croupier, page = reply.services.croupier, table_page(table, reply.settings)
    if not reply.public_message:
        await reply.show(page)
    elif croupier.is_painting(table):
        await reply.acknowledge()
        croupier.keep_token(table, reply.interaction)
    else:
        async with croupier.repainting(table, reply.interaction, reply.public_message.id):
            await reply.show(page)
