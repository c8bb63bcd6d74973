"""This module handles /duel and the buttons on a duel's message."""

from collections.abc import Awaitable

import discord

from bot.casino.contests import duels
from bot.casino.contests.duels import Duel, StakeTooHigh
from bot.casino.economy.limits import LargeBet
from bot.casino.play.views import MovedOn, Turn
from bot.chat import controls
from bot.chat.commands.hands import ask_about_large_stake, show_shared
from bot.chat.controls import Counts
from bot.chat.membership import name_of
from bot.chat.pages.duels import duel_bet_form, duel_page, lower_stake_page, resign_page
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import check_is_person, command, person
from bot.text.messages import _
from engine import Move


@command(
    "duel",
    _("Challenge a member to seven hands; the larger stack wins."),
    member=_("Whom. Without it, whoever accepts first."),
    stake=_("Chips that each puts up. Without it, it is for honour."),
)
async def duel(reply: Reply, member: discord.User | None = None, stake: str | None = None) -> None:
    user_id, name = (person(member).id, name_of(member)) if member else (None, "")
    await _challenge(reply, user_id, name, stake)


@handles(controls.OFFER_DUEL)
async def press_offer(reply: Reply, user_id: int, stake: int) -> None:
    await _challenge(reply, user_id or None, "", str(stake))


@handles(controls.PICK_OPPONENT)
async def pick_opponent(reply: Reply, user_id: int = 0) -> None:
    name, is_bot = reply.picked_member(user_id)
    check_is_person(is_bot=is_bot)
    await _offer(reply, reply.ask(duels.challenge, user_id, name, None))


@handles(controls.REMATCH)
async def press_rematch(reply: Reply, contest_id: int) -> None:
    try:
        await _offer(reply, reply.ask(duels.rematch, contest_id, asks_first=True))
    except LargeBet as large:
        await ask_about_large_stake(reply, large, controls.CONFIRM_REMATCH.id(contest_id, large.bet))


@handles(controls.CONFIRM_REMATCH)
async def confirm_rematch(reply: Reply, contest_id: int, stake: int) -> None:
    await _offer(reply, reply.ask(duels.rematch, contest_id, stake))


@handles(controls.ACCEPT_DUEL)
async def press_accept(reply: Reply, contest_id: int) -> None:
    try:
        await _show(reply, reply.ask(duels.accept, contest_id, asks_first=True))
    except LargeBet as large:
        await ask_about_large_stake(reply, large, controls.CONFIRM_ACCEPT.id(contest_id))


@handles(controls.CONFIRM_ACCEPT)
async def confirm_accept(reply: Reply, contest_id: int) -> None:
    await _show(reply, reply.ask(duels.accept, contest_id))


@handles(controls.DECLINE_DUEL)
async def press_decline(reply: Reply, contest_id: int) -> None:
    await _show(reply, reply.ask(duels.decline, contest_id))


@handles(controls.ASK_RESIGN)
async def press_resign(reply: Reply, contest_id: int) -> None:
    await reply.send(resign_page(contest_id, await reply.ask(duels.stake_at_risk, contest_id)))


@handles(controls.RESIGN)
async def confirm_resign(reply: Reply, contest_id: int) -> None:
    await _show(reply, reply.ask(duels.resign, contest_id))


@handles(controls.ASK_DUEL_BET)
async def press_other_bet(reply: Reply, contest_id: int, played: int) -> None:
    await reply.ask(duels.check_is_player, contest_id)
    await reply.open_form(duel_bet_form(contest_id, played))


@handles(controls.DUEL_BET)
async def press_bet(reply: Reply, contest_id: int, played: int, amount: str) -> None:
    await _show(reply, reply.ask(duels.bet, contest_id, played, amount))


@handles(controls.DUEL_MOVE)
async def press_move(reply: Reply, contest_id: int, round_id: int, moves: Counts, move: Move) -> None:
    await _show(reply, reply.ask(duels.play, contest_id, move, Turn(round_id, moves), is_tapped=True))


async def _challenge(reply: Reply, user_id: int | None, name: str, stake: str | None) -> None:
    try:
        await _offer(reply, reply.ask(duels.challenge, user_id, name, stake))
    except StakeTooHigh as refusal:
        await reply.send(lower_stake_page(refusal, user_id))


async def _offer(reply: Reply, asking: Awaitable[Duel]) -> None:
    """Post a new duel, or show the member the one that they are in already."""
    try:
        offered = await asking
    except MovedOn as current:  # A private copy, which also serves if the duel's message is gone.
        page = duel_page(current.game)
        page.content, page.pings = current.message, ()
        await reply.send(page)
    else:
        await reply.services.message_updater.present(offered, reply.send(duel_page(offered), private=False))


async def _show(reply: Reply, asking: Awaitable[Duel]) -> None:
    """Show the duel after a click, also if the click came too late to act."""
    try:
        current = await asking
    except MovedOn as stale:
        await show_shared(reply, stale.game, duel_page(stale.game))
        raise
    await show_shared(reply, current, duel_page(current))
