"""This module handles /blackjack, solo bets and every move, whether typed or tapped."""

from collections.abc import Awaitable
from contextlib import suppress
from typing import TypeVar

import discord

from bot.casino.amounts import read_amount
from bot.casino.contests import duels, open_hands
from bot.casino.contests.duels import Duel
from bot.casino.contests.open_hands import GameKind, HandInContest
from bot.casino.economy import wallets
from bot.casino.economy.limits import BetOutOfReach, LargeBet
from bot.casino.play import hands
from bot.casino.play.tables import TableClosed
from bot.casino.play.views import BetOffer, MovedOn, SoloHand, Table, Turn
from bot.casino.refusals import Refusal
from bot.chat import controls
from bot.chat.controls import Counts
from bot.chat.pages.duels import duel_page
from bot.chat.pages.hands import bet_form, choose_bet_page, large_bet_page, solo_page
from bot.chat.pages.home import home_page, which_wallet
from bot.chat.pages.open_hands import which_hand_page
from bot.chat.pages.page import Page
from bot.chat.pages.tables import closed_table_page, table_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import AutocompleteContext, Option, command
from bot.text.game import chips
from bot.text.messages import Text, _, layout
from engine import Move

_T = TypeVar("_T")


@command("hit", _("Take another card."))
async def hit(reply: Reply) -> None:
    await _go_to_open_hand(reply, Move.HIT)


@command("stay", _("Stand: keep your hand, and let the dealer play."))
async def stay(reply: Reply) -> None:
    await _go_to_open_hand(reply, Move.STAY)


@command("double", _("Double your bet and take one last card."))
async def double(reply: Reply) -> None:
    await _go_to_open_hand(reply, Move.DOUBLE)


@command("split", _("Play a pair as two hands."))
async def split(reply: Reply) -> None:
    await _go_to_open_hand(reply, Move.SPLIT)


@command("surrender", _("Give up your hand for half the bet back."))
async def surrender(reply: Reply) -> None:
    await _go_to_open_hand(reply, Move.SURRENDER)


@command("insurance", _("Insure against the dealer's ace, or decline to."), take=_("False declines it."))
async def insurance(reply: Reply, take: bool = True) -> None:
    await _go_to_open_hand(reply, Move.INSURE if take else Move.DECLINE)


@command("hand", _("Show your open hand again."))
async def hand(reply: Reply) -> None:
    await _go_to_open_hand(reply, None)


@handles(controls.OWN_HAND)
async def press_own_hand(reply: Reply) -> None:
    await show_game(reply, reply.ask(hands.show))


@handles(controls.DUEL_HAND)
async def show_duel(reply: Reply, contest_id: int) -> None:
    duel = await reply.ask(open_hands.show_duel, contest_id)
    await reply.send(duel_page(duel))


@handles(controls.MOVE)
async def press_move(reply: Reply, round_id: int, moves: Counts, move: Move) -> None:
    await show_game(reply, reply.ask(hands.play, move, Turn(round_id, moves)))


async def _go_to_open_hand(reply: Reply, move: Move | None) -> None:
    """Make a typed move in the member's only open hand, or with no move show it. If they have several, ask which."""
    try:
        await show_game(reply, reply.ask(open_hands.play, move) if move else reply.ask(open_hands.show))
    except HandInContest as found:
        only, *others = found.open_hands
        if others:
            await reply.send(which_hand_page(found, reply.who.user_id, move))
        elif only.kind is GameKind.TOURNAMENT:
            reply.enter_contest(only.contest_id)
            await _go_to_open_hand(reply, move)
        elif move and only.round_view:
            await _move_in_duel(reply, only.contest_id, move, only.round_view.turn)
        else:
            await show_duel(reply, only.contest_id)


async def _move_in_duel(reply: Reply, contest_id: int, move: Move, turn: Turn) -> None:
    try:
        duel = await reply.ask(duels.play, contest_id, move, turn)
    except MovedOn as stale:  # The duel's clock was quicker.
        duel = stale.game
    await reply.send(duel_page(duel))


async def show_game(reply: Reply, asking: Awaitable[SoloHand | Table]) -> None:
    """Show the hand or the table that the casino answers with, or after a stale request the one that stands."""
    try:
        game = await asking
    except MovedOn as stale:
        if reply.interaction.message:
            await _show(reply, stale.game)
            raise
        await _show(reply, stale.game, stale.message)  # A typed command gets one answer, which says both.
    except TableClosed as closed:
        if reply.is_in_own_casino and reply.public_message:  # It may have closed while no token could edit it.
            await reply.show(closed_table_page(closed.last))
        raise
    else:
        await _show(reply, game)


async def unless_stale(reply: Reply, asking: Awaitable[_T]) -> _T:
    """Return what the casino answers. After a stale button, show the game as it stands, and then refuse."""
    try:
        return await asking
    except MovedOn as stale:
        await _show(reply, stale.game)
        raise


async def _show(reply: Reply, game: SoloHand | Table, warning: Text | None = None) -> None:
    page = table_page(game, reply.settings) if isinstance(game, Table) else solo_page(game, reply.settings)
    if warning:
        page.content = layout("⚠️ **{}**", warning)
    await (show_shared(reply, game, page) if isinstance(game, Table) else _show_solo(reply, game, page))


async def _show_solo(reply: Reply, solo: SoloHand, page: Page) -> None:
    """Show a hand in place of the clicked message, unless that has a new page, or is public and must not be."""
    is_private = reply.settings.private_hands
    if reply.is_shown or (is_private and reply.public_message):
        message = await reply.send(page, private=is_private)
    else:
        message = await reply.show(page, private=is_private)
    await reply.services.open_hands.replace(reply.who, solo.round_view, message)


async def show_shared(reply: Reply, table: Table | Duel, page: Page) -> None:
    """Show a table or a duel: by editing its message after a click there, and else as a private copy."""
    message_updater = reply.services.message_updater
    if reply.is_shown or _is_on_another_message(reply, table):
        await reply.send(page)
    elif not reply.public_message:
        await reply.show(page)
    elif message_updater.is_painting(table):
        await reply.acknowledge()
        message_updater.keep_token(table, reply.clicked)
    else:
        await message_updater.repaint(table, reply.show(page))


def _is_on_another_message(reply: Reply, table: Table | Duel) -> bool:
    """Say whether the click was on a public message other than the table's own, such as a daily bonus."""
    clicked = reply.public_message
    return clicked is not None and isinstance(table, Table) and table.message_id not in (None, clicked.id)


async def suggest_bets(typing: AutocompleteContext) -> dict[str, Text]:
    """Suggest bets while one is typed. Each label reads as its own amount, since Discord may send that back."""
    bet_range = await typing.ask(wallets.bet_range)
    bets = [bet_range.last_bet or 0, *bet_range.round_bets(), bet_range.chips // 2, bet_range.most]
    bets = [bet for bet in bets if bet_range.least <= bet <= bet_range.most]
    if typing.text:
        bets = [bet for bet in bets if str(bet).startswith(typing.text)]
        with suppress(Refusal):  # What was typed comes first, or pressing Enter after 50 would bet 500.
            bets.insert(0, read_amount(typing.text, bet_range.chips, bet_range.most, typing.input_locale))
    return {str(bet): chips(bet) for bet in bets}


_AMOUNT = Option(_("Chips: 100, 2.5k, 25%, half or all. Without it, your last bet."), suggest=suggest_bets)


@command("blackjack", _("Start here: your chips, bets to tap, your bonus, and everything else."))
async def blackjack(reply: Reply) -> None:
    await show_home(reply)


@command("bet", _("Bet chips and get a hand."), amount=_AMOUNT)
async def bet(reply: Reply, amount: str | None = None) -> None:
    await _deal(reply, reply.ask(hands.bet, amount))


@handles(controls.BET_AGAIN)
async def press_again(reply: Reply, round_id: int) -> None:
    await _deal(reply, reply.ask(hands.take_offer, BetOffer(reply.who.user_id, round_id), None))


@handles(controls.ASK_BET)
async def press_other_bet(reply: Reply, offer: BetOffer) -> None:
    hands.check_own(reply.who, offer)
    await reply.open_form(bet_form(offer))


@handles(controls.BET)
async def press_bet(reply: Reply, offer: BetOffer, amount: str) -> None:
    await _take_offer(reply, offer, tapped_or_typed(reply, amount))


@handles(controls.CONFIRM_BET)
async def confirm_bet(reply: Reply, offer: BetOffer, bet: int) -> None:
    await _take_offer(reply, offer, str(bet))


def tapped_or_typed(reply: Reply, amount: str) -> str | int:
    """Return a button's bet as a number and a form's as text, since the casino asks before a large tapped bet."""
    return amount if reply.interaction.type is discord.InteractionType.modal_submit else int(amount)


async def _take_offer(reply: Reply, offer: BetOffer, amount: str | int) -> None:
    async def from_private_page() -> SoloHand:
        """Place the bet and renew the page's buttons, since the hand gets a public message of its own."""
        try:
            solo = await reply.ask(hands.take_offer, offer, amount)
        except LargeBet:
            raise
        except Refusal:
            await show_home(reply)
            raise
        if not reply.settings.private_hands:
            await show_home(reply)
        return solo

    if offer.page_id and not (reply.public_message or reply.who.contest_id):
        await _deal(reply, from_private_page())
    else:
        await _deal(reply, reply.ask(hands.take_offer, offer, amount))


async def ask_about_large_stake(reply: Reply, large: LargeBet, confirm_id: str) -> None:
    """Ask before a contest's stake takes most of the member's chips. The button `confirm_id` goes ahead."""
    await reply.send(large_bet_page(large, await reply.ask(wallets.bet_range), confirm_id))


async def show_home(reply: Reply) -> None:
    """Show the page of /blackjack."""
    bet_range, has_hand = await reply.ask(hands.home)
    page = home_page(bet_range, BetOffer.on_page(reply.who), has_hand, reply.settings)
    page.footer = which_wallet(reply.settings, is_in_own_casino=reply.is_in_own_casino)
    await reply.show(page)


async def _deal(reply: Reply, asking: Awaitable[SoloHand]) -> None:
    """Show the hand that a bet deals. Offer other bets if it is out of reach, and ask first if it is large."""
    try:
        await show_game(reply, asking)
    except BetOutOfReach as refusal:
        bet_range = await reply.ask(wallets.bet_range)
        await reply.send(choose_bet_page(refusal.message, bet_range, BetOffer.on_page(reply.who)))
    except LargeBet as large:
        bet_range, offer = await reply.ask(wallets.bet_range), BetOffer.on_page(reply.who)
        confirm_id = controls.CONFIRM_BET.id(offer, large.bet)
        await reply.send(large_bet_page(large, bet_range, confirm_id, lambda bet: controls.BET.id(offer, str(bet))))
