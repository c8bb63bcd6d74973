"""This module lists every slash command, handles /help, and runs a command from a button or a menu."""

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
    shop,
    tables,
    tournaments,
    undo,
    wallets,
)
from bot.chat.pages.duels import opponent_page
from bot.chat.pages.home import HelpTopic, help_page, is_usable, topic_page
from bot.chat.pages.privacy import break_form
from bot.chat.reply import Reply
from bot.chat.routing import handles
from bot.chat.slash import Command, Group, command
from bot.text.messages import _

SECTIONS = {
    "play": (_("Play"), (hands.blackjack, hands.bet, hands.hand, coach.rules)),
    "moves": (_("Moves"), (hands.hit, hands.stay, hands.double, hands.split, hands.surrender, hands.insurance)),
    "friends": (_("With friends"), (tables.table, duels.duel, tournaments.tournament)),
    "chips": (_("Chips"), (wallets.chips, wallets.daily, wallets.give, shop.show_shop, leaderboard.show_leaderboard)),
    "learn": (_("Learn"), (coach.hint, coach.strategy, coach.stats, history.show_history)),
    "practice": (_("Practice and challenge"), (challenge.show_challenge, practice.show_practice)),
    "care": (_("Fairness, breaks and your data"), (fairness.fair, privacy.take_break, privacy.show_privacy)),
}
"""These are the topics of /help, each with its title and its commands."""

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
        shop.sell,
        shop.list_roles,
        shop.refund,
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
    await reply.send(help_page(await _help_topics(reply), reply.settings))


@handles(controls.HELP)
async def show_topic(reply: Reply, key: str) -> None:
    topics = await _help_topics(reply)
    await reply.show(topic_page(topics[key], topics) if key in topics else help_page(topics, reply.settings))


async def _help_topics(reply: Reply) -> dict[str, HelpTopic]:
    """Return the topics that have a command for this member, each with only those commands."""
    await reply.language()  # This loads the settings if it can. `ask` would refuse while the casino is closed.
    topics = {
        key: HelpTopic(
            title, {each.name: each.description for each in commands if is_usable(each.name, reply.settings)}
        )
        for key, (title, commands) in SECTIONS.items()
    }
    rights = discord.Permissions.none() if reply.is_in_own_casino else reply.interaction.permissions
    groups = (each for each in COMMANDS if isinstance(each, Group) and each.permissions <= rights)
    topics["admins"] = HelpTopic(
        _("Admins"), {group.name: ", ".join(each.name for each in group.commands) for group in groups}
    )
    return {key: topic for key, topic in topics.items() if topic.commands}


COMMANDS: tuple[Command | Group, ...] = (
    *(each for _title, commands in SECTIONS.values() for each in commands),
    show_help,
    CASINO,
    MODERATE,
)

_FOR_EVERYONE = {each.name: each for each in COMMANDS if isinstance(each, Command)}


@handles(controls.OPEN_COMMAND)
async def open_command(reply: Reply, name: str) -> None:
    await reply.check_enabled(name)
    if name == "break":  # It and a duel cannot do without their option.
        await reply.open_form(break_form())
        return
    # A menu keeps its choice, and could not be picked again, until it is drawn anew.
    if not reply.public_message and name != "blackjack":
        await hands.show_home(reply)
    if name == "duel":
        await reply.send(opponent_page(allows_stakes=reply.settings.gifts > 0))
    else:
        await _FOR_EVERYONE[name].handler(reply)
