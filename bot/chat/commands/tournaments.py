"""This module handles /tournament and /casino tournament. A tournament's hands are handled as any solo hand is."""

import discord
from discord import app_commands

from bot.casino.contests import tournaments
from bot.casino.contests.tournaments import MOST_HANDS, Tournament, TournamentOptions
from bot.casino.economy.limits import LargeBet
from bot.casino.play.views import BetOffer
from bot.casino.refusals import Refusal
from bot.chat import controls, internals, permission_checks
from bot.chat.commands import hands as hand_commands
from bot.chat.commands import history
from bot.chat.pages.tournaments import (
    called_off_page,
    changed_page,
    started_page,
    tournament_page,
    tournament_prompt_page,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import TextChannelId, command
from bot.text.messages import _

Hands = app_commands.Range[int, 1, MOST_HANDS]


@command("tournament", _("Enter this server's tournament, play your hands, and see the standings."))
async def tournament(reply: Reply) -> None:
    await reply.send(tournament_page(await _standings(reply), BetOffer.on_page(reply.who)))


@command(
    "tournament",
    _("Start a tournament, change it, or call it off."),
    hands=_("How many each plays. Without it, 20."),
    stack=_("What each starts with. Without it, 1,000."),
    max_bet=_("The largest bet. Without it, a quarter of the stack."),
    start=_("When it begins, like Friday 18:00. Without it, now."),
    end=_("When it ends, like 2h45m or Sunday 20:00. Without it, after a week."),
    stake=_("Wallet chips that entry costs. Without it, none."),
    prize=_("Chips from the house, or none. Without it, a new wallet's worth."),
    weekly=_("Whether it comes again every week."),
    role=_("A role that entrants need. Without it, anyone may enter."),
    notify=_("A role to notify at the start."),
    channel=_("Where its post goes. Without it, with the announcements, or here."),
)
async def organise(
    reply: Reply,
    hands: Hands | None = None,
    stack: str | None = None,
    max_bet: str | None = None,
    start: str | None = None,
    end: str | None = None,
    stake: str | None = None,
    prize: str | None = None,
    weekly: bool | None = None,
    role: discord.Role | None = None,
    notify: discord.Role | None = None,
    channel: TextChannelId | None = None,
) -> None:
    if channel:
        permission_checks.check_can_post(reply.interaction, channel)
    if notify:
        _check_may_notify(reply.interaction, notify)
    role_id, notify_role_id = (each.id if each else None for each in (role, notify))
    options = TournamentOptions(
        hands, stack, max_bet, end, stake, prize, weekly, start, role_id, notify_role_id, channel
    )
    prompt = await reply.ask(tournaments.propose, options)
    await reply.send(tournament_prompt_page(prompt, reply.settings))


def _check_may_notify(interaction: discord.Interaction, role: discord.Role) -> None:
    """Refuse a role that the admin or the bot could not mention. @everyone passes, since it stands for no role."""
    both = interaction.permissions & interaction.app_permissions
    if not (role.mentionable or role.id == interaction.guild_id or both.mention_everyone):
        raise Refusal(
            _("{role} cannot be notified. In Server Settings, Roles, allow anyone to @mention it.", role=role.name)
        )


@handles(controls.CONFIRM_TOURNAMENT)
async def confirm_start(reply: Reply, confirmation_id: int) -> None:
    await reply.show(started_page(await reply.ask(tournaments.start, confirmation_id)))


@handles(controls.CONFIRM_TOURNAMENT_CHANGE)
async def confirm_change(reply: Reply, confirmation_id: int) -> None:
    await reply.show(changed_page(await reply.ask(tournaments.change, confirmation_id)))


@handles(controls.CONFIRM_CALL_OFF)
async def confirm_call_off(reply: Reply, confirmation_id: int) -> None:
    await reply.ask(tournaments.call_off, confirmation_id)
    await reply.show(called_off_page())


@handles(controls.ENTER)
async def press_enter(reply: Reply, contest_id: int) -> None:
    role_ids = internals.role_ids(reply.interaction.user)
    try:
        await _show(reply, await reply.ask(tournaments.enter, contest_id, role_ids, asks_first=True))
    except LargeBet as large:
        await hand_commands.ask_about_large_stake(reply, large, controls.CONFIRM_ENTER.id(contest_id))


@handles(controls.CONFIRM_ENTER)
async def confirm_enter(reply: Reply, contest_id: int) -> None:
    await _show(reply, await reply.ask(tournaments.enter, contest_id, internals.role_ids(reply.interaction.user)))


@handles(controls.TOURNAMENT)
async def press_standings(reply: Reply, contest_id: int) -> None:
    await _show(reply, await _standings(reply, contest_id))


@handles(controls.CONTEST_HAND)
async def press_my_hand(reply: Reply, contest_id: int) -> None:
    reply.enter_contest(contest_id)
    await hand_commands.hand.handler(reply)


@handles(controls.CONTEST_HANDS)
async def press_replay(reply: Reply, contest_id: int) -> None:
    reply.enter_contest(contest_id)
    await history.show_history.handler(reply)


async def _standings(reply: Reply, contest_id: int | None = None) -> Tournament:
    """Return the tournament, after dropping any leader who has left the server."""
    return await reply.without_leavers(
        lambda: reply.ask(tournaments.show, contest_id), lambda found: [row.entry.user_id for row in found.leaders]
    )


async def _show(reply: Reply, found: Tournament) -> None:
    """Show a member their own page, which never replaces a public message."""
    show = reply.send if reply.public_message else reply.show
    await show(tournament_page(found, BetOffer.on_page(reply.who)))
