"""This module handles the commands for learning the game: /rules, /hint, /strategy and /stats."""

import asyncio

import discord

from bot.casino.admin import settings as admin_settings
from bot.casino.coach import grades, hints
from bot.casino.play.views import Turn
from bot.chat import controls
from bot.chat.commands.hands import unless_stale
from bot.chat.controls import Counts
from bot.chat.membership import name_of
from bot.chat.pages.achievements import achievements_page
from bot.chat.pages.coach import (
    hint_page,
    house_rules_page,
    rule_list_page,
    stats_details_page,
    stats_page,
    strategy_page,
    strategy_text_page,
)
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import WHOSE, command, person
from bot.text.messages import _
from engine.solver import basic_chart

_GRADED_ON_DEMAND = 100


@command("rules", _("Read the rules, and their exact odds."))
async def rules(reply: Reply) -> None:
    settings = await reply.ask(admin_settings.current)
    paid = await asyncio.to_thread(hints.server_odds, settings.rules, settings.min_bet, settings.max_bet)
    await reply.send(house_rules_page(settings, paid))


@command("hint", _("Ask for the best move, and what each is worth."))
async def hint(reply: Reply) -> None:
    await _advise(reply, None)


@command("strategy", _("See the chart of best moves."))
async def strategy(reply: Reply) -> None:
    settings = await reply.ask(admin_settings.current)
    await reply.send(strategy_page(settings.rules, await asyncio.to_thread(basic_chart, settings.rules)))


@command("stats", _("See your results, and how much was skill or luck."), member=WHOSE)
async def stats(reply: Reply, member: discord.User | None = None) -> None:
    player = person(member or reply.interaction.user)
    found = await reply.ask(grades.stats, player.id)
    if found.totals.graded < found.totals.rounds:
        await grades.grade_pending(reply.services.casino, reply.who.casino_id, player.id, _GRADED_ON_DEMAND)
        found = await reply.ask(grades.stats, player.id)
    await reply.send(stats_page(player.id, name_of(player), found), private=reply.settings.private_hands)


@handles(controls.ALL_RULES)
async def press_all_rules(reply: Reply) -> None:
    await reply.send(rule_list_page((await reply.ask(admin_settings.current)).rules))


@handles(controls.STRATEGY_TEXT)
async def press_strategy_text(reply: Reply) -> None:
    settings = await reply.ask(admin_settings.current)
    await reply.send(strategy_text_page(settings.rules, await asyncio.to_thread(basic_chart, settings.rules)))


@handles(controls.STATS_DETAILS)
async def press_details(reply: Reply, user_id: int) -> None:
    await reply.send(stats_details_page(await reply.ask(grades.stats, user_id)))


@handles(controls.ACHIEVEMENTS)
async def press_achievements(reply: Reply, user_id: int) -> None:
    await reply.send(achievements_page((await reply.ask(grades.stats, user_id)).achievements))


@handles(controls.HINT)
async def press_hint(reply: Reply, round_id: int, moves: Counts) -> None:
    await _advise(reply, Turn(round_id, moves))


async def _advise(reply: Reply, turn: Turn | None) -> None:
    request = await unless_stale(reply, reply.ask(hints.ask, turn))
    await reply.send(hint_page(request, await asyncio.to_thread(hints.advise, request)))
