"""Every slash command, in the order that /help lists them, and running one from a button or a menu."""

import discord

from bot.chat import controls
from bot.chat.commands import (
    admin,
    challenge,
    coach,
    drops,
    duels,
    fairness,
    hands,
    history,
    imports,
    leaderboard,
    members,
    practice,
    privacy,
    settings,
    setup,
    tables,
    tournaments,
    undo,
    wallets,
)
from bot.chat.pages.duels import opponent_page
from bot.chat.pages.home import help_page
from bot.chat.pages.privacy import break_form
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import Command, Group, command
from bot.text.messages import _

SECTIONS = (
    (_("Play"), (hands.blackjack, hands.bet, hands.hit, hands.stay, hands.hand, tables.table)),
    (_("Compete"), (duels.duel, tournaments.tournament)),
    (_("Where the rules allow"), (hands.double, hands.split, hands.surrender, hands.insurance)),
    (_("Chips"), (wallets.chips, wallets.daily, wallets.give, leaderboard.show_leaderboard)),
    (_("Learn"), (coach.rules, coach.hint, coach.strategy, coach.stats, history.show_history)),
    (_("Free questions"), (challenge.show_challenge, practice.show_practice)),
    (_("Trust and care"), (fairness.fair, privacy.take_break, privacy.show_privacy)),
)
# Discord decides who may use it, so that a server can delegate it; a check in a handler would undo that.
CASINO = Group(
    "casino",
    _("Run this server's casino."),
    discord.Permissions(manage_guild=True),
    (
        setup.begin,
        admin.grant,
        admin.take,
        admin.set_chips,
        drops.drop,
        undo.choose_undo,
        admin.season,
        admin.economy,
        imports.import_balances,
        tournaments.organise,
        settings.change_setting,
    ),
)
# Discord delegates whole commands, so what makes no chips is a command of its own.
MODERATE = Group(
    "moderate",
    _("Bar or hide members, and read the log."),
    discord.Permissions(manage_guild=True),
    (
        members.bar,
        members.unbar,
        members.hide,
        members.unhide,
        members.show_member,
        members.list_restricted,
        members.show_log,
    ),
)


@command("help", _("How to play, and every command."))
async def show_help(reply: Reply) -> None:
    sections = ((title, {each.name: each.description for each in commands}) for title, commands in SECTIONS)
    await reply.send(help_page(sections, (each.name for each in CASINO.commands)))


COMMANDS: tuple[Command | Group, ...] = (
    *(each for _title, commands in SECTIONS for each in commands),
    show_help,
    CASINO,
    MODERATE,
)

_FOR_EVERYONE = {each.name: each for each in COMMANDS if isinstance(each, Command)}


@handles(controls.OPEN_COMMAND)
async def open_command(reply: Reply, name: str) -> None:
    if name == "break":  # It and a duel cannot do without their option.
        await reply.open_form(break_form())
        return
    if not reply.public_message:  # A menu keeps its choice, and could not be picked again, until it is drawn anew.
        await hands.show_home(reply)
    await (reply.send(opponent_page()) if name == "duel" else _FOR_EVERYONE[name].handler(reply))
