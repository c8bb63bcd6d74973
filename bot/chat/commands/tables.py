"""This module handles /table and the buttons of a table's lobby. Moves are handled as any hand's are."""

from functools import partial

from bot.casino.economy import wallets
from bot.casino.economy.limits import BetOutOfReach, LargeBet
from bot.casino.play import tables
from bot.casino.play.tables import TableHasRoom
from bot.chat import controls
from bot.chat.commands.hands import show_game, suggest_bets, tapped_or_typed
from bot.chat.pages.hands import large_bet_page
from bot.chat.pages.tables import (
    commitment_page,
    invitation_page,
    join_form,
    opening_bet_form,
    opening_bet_page,
    table_page,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import Option, command
from bot.text.messages import _


@command(
    "table",
    _("Open a table here for up to seven players."),
    bet=Option(_("Chips: 100, 2.5k, 25%, half or all."), suggest=suggest_bets),
)
async def table(reply: Reply, bet: str | None = None) -> None:
    await _open(reply, bet)


@handles(controls.OPEN_TABLE)
async def press_open(reply: Reply, amount: str = "") -> None:
    await _open(reply, tapped_or_typed(reply, amount))


@handles(controls.ASK_OPENING_BET)
async def press_other_opening_bet(reply: Reply) -> None:
    await reply.open_form(opening_bet_form())


@handles(controls.OPEN_ANOTHER_TABLE)
async def press_open_another(reply: Reply, bet: int) -> None:
    await _open(reply, bet, is_insisting=True)


@handles(controls.CONFIRM_TABLE)
async def confirm_open(reply: Reply, bet: int) -> None:
    await _open(reply, str(bet), is_insisting=True)


@handles(controls.JOIN)
async def press_join(reply: Reply, table_id: int, round_id: int, amount: str = "", seed_part: str = "") -> None:
    bet = tapped_or_typed(reply, amount) if amount else None
    try:
        await show_game(reply, reply.ask(tables.join, table_id, round_id, bet, seed_part))
    except LargeBet as large:
        confirm_id = controls.CONFIRM_JOIN.id(table_id, round_id, large.bet)
        join_id = partial(controls.JOIN_WITH.id, table_id, round_id)
        await reply.send(large_bet_page(large, await reply.ask(wallets.bet_range), confirm_id, join_id))


@handles(controls.CONFIRM_JOIN)
async def confirm_join(reply: Reply, table_id: int, round_id: int, bet: int) -> None:
    await show_game(reply, reply.ask(tables.join, table_id, round_id, str(bet)))


@handles(controls.SHOW_COMMITMENT)
async def press_commitment(reply: Reply, commitment: str) -> None:
    await reply.send(commitment_page(commitment))


@handles(controls.ASK_TABLE_BET)
async def press_other_bet(reply: Reply, table_id: int, round_id: int) -> None:
    await reply.open_form(join_form(table_id, round_id))


@handles(controls.LEAVE)
async def press_leave(reply: Reply, table_id: int, round_id: int) -> None:
    await show_game(reply, reply.ask(tables.leave, table_id, round_id))


@handles(controls.DEAL)
async def press_deal(reply: Reply, table_id: int, round_id: int) -> None:
    await show_game(reply, reply.ask(tables.deal_now, table_id, round_id))


async def _open(reply: Reply, amount: str | int | None, *, is_insisting: bool = False) -> None:
    """Open a table, or else ask what is needed first: a bet, a yes to a large one, or whether to join another table."""
    try:
        opened = await reply.ask(tables.open_table, amount, is_insisting=is_insisting)
    except TableHasRoom as found:
        await reply.send(invitation_page(found.table, found.bet))
    except BetOutOfReach as refusal:
        await reply.send(opening_bet_page(refusal.message, await reply.ask(wallets.bet_range), reply.who.user_id))
    except LargeBet as large:
        bet_range, confirm_id = await reply.ask(wallets.bet_range), controls.CONFIRM_TABLE.id(large.bet)
        await reply.send(large_bet_page(large, bet_range, confirm_id, controls.OPEN_ANOTHER_TABLE.id))
    else:
        sending = reply.send(table_page(opened, reply.settings), private=False)
        await reply.services.message_updater.present(opened, sending)
