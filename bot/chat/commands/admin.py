"""Handles the subcommands of /casino that change a member's chips, start a season, and show the economy."""

import discord

from bot.casino import snapshot
from bot.casino.admin import chips, members, seasons
from bot.casino.admin.chips import LargeGrantPrompt
from bot.casino.economy import leaderboard
from bot.chat import controls, membership
from bot.chat.membership import name_of
from bot.chat.pages.admin import (
    adjusted_page,
    large_grant_page,
    season_page,
    season_prompt_page,
)
from bot.chat.pages.economy import economy_details_page, economy_page
from bot.chat.pages.members import flow_fields
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import FOR_THE_LOG, Reason, command, person
from bot.model import AdminAction
from bot.text.messages import _

_ABOUT_CHIPS = {"member": _("Whose wallet."), "amount": _("Chips: 100 or 2.5k."), "reason": FOR_THE_LOG}


@command("grant", _("Give a member chips from the house."), **_ABOUT_CHIPS)
async def grant(reply: Reply, member: discord.User, amount: str, reason: Reason = "") -> None:
    await _adjust(reply, AdminAction.GRANT, member, amount, reason)


@command("take", _("Take chips from a member's wallet."), **_ABOUT_CHIPS)
async def take(reply: Reply, member: discord.User, amount: str, reason: Reason = "") -> None:
    await _adjust(reply, AdminAction.TAKE, member, amount, reason)


@command("set", _("Set the chips in a member's wallet."), **_ABOUT_CHIPS)
async def set_chips(reply: Reply, member: discord.User, amount: str, reason: Reason = "") -> None:
    await _adjust(reply, AdminAction.SET, member, amount, reason)


@command("season", _("Start a new season: record the winners, and reset every balance."), reason=FOR_THE_LOG)
async def season(reply: Reply, reason: Reason = "") -> None:
    await membership.check_season(reply.interaction.client, reply.services.casino, reply.who.casino_id)
    confirmation_id = await reply.ask(seasons.propose, reason)
    await reply.send(
        season_prompt_page(confirmation_id, reply.settings.starting_chips, await reply.ask(seasons.leaders))
    )


@command("economy", _("See the chips in circulation, and where they came from."))
async def economy(reply: Reply) -> None:
    await reply.send(economy_page(await reply.ask(chips.trend)))


@handles(controls.ECONOMY_DETAILS)
async def show_economy_details(reply: Reply) -> None:
    trend = await reply.ask(chips.trend)
    path, casino_id = reply.services.casino.path, reply.who.casino_id
    page = economy_details_page(await snapshot.read(path, casino_id, chips.economy), trend)
    page.fields += flow_fields(await snapshot.read(path, casino_id, members.largest_flows))
    await reply.send(page)


@handles(controls.CONFIRM_SEASON)
async def confirm_season(reply: Reply, confirmation_id: int) -> None:
    await membership.check_season(reply.interaction.client, reply.services.casino, reply.who.casino_id)
    await reply.ask(seasons.start, confirmation_id)
    await reply.finish_job()
    await reply.show(season_page(await reply.ask(leaderboard.last_winners)))


@handles(controls.CONFIRM_GRANT)
async def confirm_grant(reply: Reply, confirmation_id: int) -> None:
    await reply.show(adjusted_page(*await reply.ask(chips.confirm, confirmation_id)))


async def _adjust(reply: Reply, action: AdminAction, member: discord.User, amount: str, reason: str) -> None:
    name = name_of(member)
    done = await reply.ask(chips.adjust_or_ask, action, person(member).id, name, amount, reason)
    await reply.send(large_grant_page(name, done) if isinstance(done, LargeGrantPrompt) else adjusted_page(name, done))
