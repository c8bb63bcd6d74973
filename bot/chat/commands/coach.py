"""Learning the game: the rules and their odds, hints, the chart, and how well one plays."""

import asyncio
from functools import lru_cache, partial

import discord
from discord import app_commands

from bot.casino import admin, coach
from bot.casino.coach import Habit, Stats
from bot.casino.scenes import Turn
from bot.chat.chart_picture import draw_chart
from bot.chat.commands.chips import person
from bot.chat.commands.game import read_turn, unless_stale
from bot.chat.controls import control
from bot.chat.pages import Page, note
from bot.chat.pages.text import average, cards, percent, plain
from bot.chat.picture import Picture
from bot.chat.picture.words import signed
from bot.chat.reply import Reply
from bot.words import MOVES, counted, describe
from engine import Rules
from engine.solver import basic_chart, expected_return

_GRADED_ON_DEMAND = 100


@app_commands.command()
async def rules(interaction: discord.Interaction) -> None:
    """Read this server's rules, and their exact odds."""
    async with Reply(interaction) as reply:
        settings = await reply.ask(admin.settings)
        page, _ = await rules_page(settings.rules)
        page.embed.add_field(name="Bets", value=f"From {settings.min_bet:,} to {settings.max_bet:,} chips.")
        await reply.send(page)


@app_commands.command()
async def hint(interaction: discord.Interaction) -> None:
    """Ask for the best move, and what each is worth."""
    async with Reply(interaction) as reply:
        await _advise(reply, None)


@app_commands.command()
async def strategy(interaction: discord.Interaction) -> None:
    """See the chart of best moves for this server's rules."""
    async with Reply(interaction) as reply:
        in_force = (await reply.ask(admin.settings)).rules
        chart = await asyncio.to_thread(basic_chart, in_force)
        text = f"Find your hand on the left, and the dealer's card at the top.\n```\n{chart}\n```"
        page = note(text, "Basic strategy")
        page.embed.set_footer(text=str(in_force))
        page.picture = partial(_chart_picture, in_force)
        await reply.send(page)


@app_commands.command()
@app_commands.describe(member="Whose. Without it, yours.")
async def stats(interaction: discord.Interaction, member: discord.User | None = None) -> None:
    """See your results, and how much was skill or luck."""
    async with Reply(interaction) as reply:
        player = person(member) if member else interaction.user
        reply.admit()
        await coach.grade_pending(reply.bot.casino, reply.who.guild_id, player.id, _GRADED_ON_DEMAND)
        page = _stats_page(await reply.ask(coach.stats, player.id))
        page.embed.set_author(name=player.display_name)
        await reply.send(page, private=reply.settings.private_hands)


@control("hint")
async def press_hint(reply: Reply, round_id: str, moves: str) -> None:
    await _advise(reply, read_turn(round_id, moves))


async def rules_page(rules: Rules) -> tuple[Page, float]:
    """A rule set in words, and its exact return."""
    edge = await asyncio.to_thread(expected_return, rules)
    page = note("\n".join(f"- {sentence}" for sentence in describe(rules)), f"Rules: {plain(rules.preset)}")
    side = "**These rules favour the player.**" if edge > 0 else "These rules favour the house."
    odds = f"Perfect play from a fresh shoe {'wins' if edge > 0 else 'loses'} {percent(abs(edge), 2)} of each bet"
    page.embed.add_field(name="The odds", value=f"{side} {odds}, on average.", inline=False)
    page.embed.set_footer(text=str(rules))
    return page, edge


async def _advise(reply: Reply, turn: Turn | None) -> None:
    question = await unless_stale(reply, reply.ask(coach.ask_hint, turn))
    options = await asyncio.to_thread(coach.advise, question)
    best = coach.best_move(options)
    view, seat = question.view, question.view.seats[question.seat]
    hand = seat.hands[seat.active or 0]
    lines = [f"With {cards(hand)} ({hand.score}) against `{view.upcard.face}`, {MOVES[best]}.", ""]
    lines.append("What each move wins or loses on average, if you play well after it:")
    for move, chips, is_affordable in options:
        lines.append(f"**{move.title()}** {average(chips)} chips{'' if is_affordable else ' (you cannot afford it)'}")
    if options[0].chips < 0:
        lines.append("Every move loses here in the long run. The best one loses least.")
    page = note("\n".join(lines), f"Best move: {best}")
    page.embed.set_footer(text="From the cards on the table alone. A hinted move does not count as skill.")
    await reply.send(page)


@lru_cache(maxsize=16)
def _chart_picture(rules: Rules) -> Picture:
    alt = "The basic strategy chart. The message holds the same chart as text."
    return Picture(draw_chart(basic_chart(rules), str(rules)), "strategy.png", alt)


def _stats_page(found: Stats) -> Page:
    tally = found.tally
    if not tally.rounds:
        return note("No rounds played yet.")
    results = (
        f"{counted(tally.rounds, 'round')}: {tally.wins:,} won, {tally.pushes:,} pushed, {tally.losses:,} lost\n"
        f"{counted(tally.blackjacks, 'blackjack')}\n"
        f"Best streak {tally.best_streak:,} · Biggest win {tally.biggest_win:,}"
    )
    page = note(results, f"Net {signed(tally.net)}")
    skill = "No decisions without a hint yet."
    if tally.decisions:
        share = percent(tally.best_decisions / tally.decisions)
        skill = f"**{share}** of decisions were the best: {tally.best_decisions:,} of {tally.decisions:,}."
    page.embed.add_field(name="Skill", value=skill, inline=False)
    causes = {"The rules' own edge": tally.expected, "Mistakes": -tally.mistakes, "Luck": tally.luck}
    lines = (f"{cause}: **{average(chips)}**" for cause, chips in causes.items())
    page.embed.add_field(name="Where the net came from", value="\n".join(lines), inline=False)
    if found.habit:
        page.embed.add_field(name="Costliest habit", value=_habit_text(found.habit), inline=False)
    if tally.graded < tally.rounds:
        page.embed.set_footer(text=f"The coach has yet to see {counted(tally.rounds - tally.graded, 'round')}.")
    return page


def _habit_text(habit: Habit) -> str:
    upcard = "an ace" if habit.upcard == 1 else f"the dealer's {habit.upcard}"
    where = "against an ace" if habit.hand == "insurance" else f"on {habit.hand.replace('T', '10')} against {upcard}"
    cost = f"{counted(habit.times, 'time')}, for {average(-habit.cost)} chips"
    return f"Choosing **{habit.move}** {where}, where **{habit.best}** is best: {cost}."
