"""/casino, apart from its settings."""

import discord

from bot.casino import snapshot
from bot.casino.admin import chips, seasons, settings
from bot.casino.admin import log as admin_log
from bot.casino.admin.chips import LargeGrantPrompt
from bot.casino.economy import leaderboard
from bot.chat import controls, membership
from bot.chat.commands import members
from bot.chat.pages.admin import (
    adjusted_page,
    bar_page,
    economy_page,
    large_grant_page,
    log_page,
    season_page,
    season_prompt_page,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import FOR_THE_LOG, Reason, command, person
from bot.model import AdminAction
from bot.text.messages import _

_ABOUT_CHIPS = {"member": _("Whose wallet."), "amount": _("Chips: 100 or 2.5k."), "reason": FOR_THE_LOG}
_ABOUT_BARS = {"member": _("Who."), "reason": FOR_THE_LOG}


@command("grant", _("Give a member chips from the house."), **_ABOUT_CHIPS)
async def grant(reply: Reply, member: discord.User, amount: str, reason: Reason = "") -> None:
    await _adjust(reply, AdminAction.GRANT, member, amount, reason)


@command("take", _("Take chips from a member's wallet."), **_ABOUT_CHIPS)
async def take(reply: Reply, member: discord.User, amount: str, reason: Reason = "") -> None:
    await _adjust(reply, AdminAction.TAKE, member, amount, reason)


@command("set", _("Set the chips in a member's wallet."), **_ABOUT_CHIPS)
async def set_chips(reply: Reply, member: discord.User, amount: str, reason: Reason = "") -> None:
    await _adjust(reply, AdminAction.SET, member, amount, reason)


@command("bar", _("Bar a member from betting, bonuses, gifts and drops."), **_ABOUT_BARS)
async def bar(reply: Reply, member: discord.User, reason: Reason = "") -> None:
    await reply.ask(chips.set_barred, person(member).id, True, reason, member.display_name)
    await reply.send(bar_page(member.display_name, is_barred=True))


@command("unbar", _("Lift a bar."), **_ABOUT_BARS)
async def unbar(reply: Reply, member: discord.User, reason: Reason = "") -> None:
    await reply.ask(chips.set_barred, person(member).id, False, reason, member.display_name)
    await reply.send(bar_page(member.display_name, is_barred=False))


@command("season", _("Start a new season: record the winners, and reset every balance."), reason=FOR_THE_LOG)
async def season(reply: Reply, reason: Reason = "") -> None:
    await membership.check_richest(reply.interaction.client, reply.services.casino, reply.who.casino_id)
    confirmation_id = await reply.ask(seasons.propose, reason)
    await reply.send(
        season_prompt_page(confirmation_id, reply.settings.starting_chips, await reply.ask(seasons.leaders))
    )


@command("log", _("Read who did what."))
async def log(reply: Reply) -> None:
    await show_log(reply, 0)


@command("economy", _("See the chips in circulation, and where they came from."))
async def economy(reply: Reply) -> None:
    await reply.ask(settings.current)  # Which refuses while the server is closed.
    page = economy_page(await snapshot.read(reply.services.casino.path, reply.who.casino_id, chips.economy))
    page.fields[1:1] = await members.largest_flows(reply)
    await reply.send(page)


@handles(controls.CONFIRM_SEASON)
async def confirm_season(reply: Reply, confirmation_id: int) -> None:
    await membership.check_richest(reply.interaction.client, reply.services.casino, reply.who.casino_id)
    await reply.ask(seasons.start, confirmation_id)
    await reply.finish_job()
    await reply.show(season_page(await reply.ask(leaderboard.last_winners)))


@handles(controls.CONFIRM_GRANT)
async def confirm_grant(reply: Reply, confirmation_id: int) -> None:
    await reply.show(adjusted_page(*await reply.ask(chips.confirm, confirmation_id)))


@handles(controls.LOG)
async def show_log(reply: Reply, page: int) -> None:
    await reply.show(log_page(await reply.ask(admin_log.read, page), reply.settings.time_zone))


async def _adjust(reply: Reply, action: AdminAction, member: discord.User, amount: str, reason: str) -> None:
    name = member.display_name
    done = await reply.ask(chips.adjust_or_ask, action, person(member).id, name, amount, reason)
    await reply.send(large_grant_page(name, done) if isinstance(done, LargeGrantPrompt) else adjusted_page(name, done))
