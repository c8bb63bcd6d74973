"""This module builds the two pages that lead to everything else: those of /blackjack and /help.

Both leave out whatever this server's settings or rules do not allow.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from bot.casino.economy.wallets import BetRange
from bot.casino.play.views import BetOffer, moves_of
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.hands import bet_buttons, bonus_buttons
from bot.chat.pages.page import Button, Menu, Page, Style
from bot.text.formats import countdown
from bot.text.game import chips
from bot.text.messages import Message, Text, _, layout, lines
from engine import Move

_MENU = {  # By the command that each runs. The setting `disabled_commands` takes each of these names.
    "table": _("Play at a table with friends"),
    "duel": _("Duel a friend"),
    "tournament": _("The tournament"),
    "challenge": _("Today's challenge"),
    "practice": _("Practise the best moves"),
    "shop": _("Shop"),
    "leaderboard": _("Leaderboard"),
    "stats": _("My statistics"),
    "history": _("My past rounds"),
    "rules": _("The rules"),
    "strategy": _("The chart of best moves"),
    "fair": _("Check the shuffles"),
    "break": _("Take a break"),
    "privacy": _("My data"),
    "help": _("How to play"),
}
_MAIN_COMMANDS = {  # /help shows the first four that are on.
    "blackjack": _("Your chips, and bets to tap"),
    "bet": _("Bet and get a hand"),
    "daily": _("Free chips every day"),
    "table": _MENU["table"],
    "leaderboard": _MENU["leaderboard"],
    "chips": _("Your chips"),
}
_MAIN_COMMANDS_SHOWN = 4


class HelpTopic(NamedTuple):
    """A topic is one page of /help."""

    title: Text
    commands: Mapping[str, Text]
    """This maps each command's name to what is said of it."""


def is_usable(command: str, settings: Settings) -> bool:
    """Return whether members can use a command under these settings."""
    moves = moves_of(settings.rules)
    conditions = {
        "double": Move.DOUBLE in moves,
        "split": Move.SPLIT in moves,
        "surrender": Move.SURRENDER in moves,
        "insurance": Move.INSURE in moves,
        "duel": settings.contests,
        "tournament": settings.contests,
        "daily": settings.daily_bonus > 0,
        "give": settings.gifts > 0,
        "hint": settings.hints,
    }
    return conditions.get(command, True) and settings.allows_command(command)


def home_page(bet_range: BetRange, offer: BetOffer, has_hand: bool, settings: Settings) -> Page:
    """Show a member's chips, bets to tap, and a menu of the other commands."""
    buttons = [Button(_("Back to my hand"), controls.OPEN_COMMAND.id("hand"), Style.BLUE)]
    prompt: Message | None = _("You have a hand open.")
    can_bet = bet_range.most >= bet_range.least
    if not has_hand:
        buttons, prompt = bet_buttons(bet_range, offer), _("Tap a bet to get a hand.") if can_bet else None
    if bet_range.bonus and not bet_range.bonus.due_at and (can_bet or has_hand):
        buttons += bonus_buttons(bet_range, offer.user_id)
    text = lines(_("You have **{chips}**.", chips=chips(bet_range.chips)), prompt, _bonus(bet_range))
    offered = {
        name: label
        for name, label in _MENU.items()
        if is_usable(name, settings) and name not in settings.disabled_commands
    }
    return Page(text, _("Blackjack"), buttons, menu=Menu(_("More…"), controls.PICK_COMMAND.id(), offered))


def which_wallet(settings: Settings, *, is_in_own_casino: bool) -> Message | None:
    """Return the small print that tells a member's wallets apart, unless the host allows only those of servers."""
    if is_in_own_casino:
        return _("Your wallet for DMs and for servers without the bot")
    return _("This server's wallet") if settings.anywhere else None


def help_page(topics: Mapping[str, HelpTopic], settings: Settings) -> Page:
    """Say how to play, name the commands that matter most, and offer the topics in a menu."""
    main = [(name, about) for name, about in _MAIN_COMMANDS.items() if is_usable(name, settings)]
    text = lines(
        _(
            "Get closer to 21 than the dealer, without going over. **Hit** takes a card, and **Stay** keeps your hand. "
            "Jacks, queens and kings count 10."
        ),
        _("An ace counts 1 or 11.") if settings.rules.soft_aces else None,
        "",
        _command_lines(main[:_MAIN_COMMANDS_SHOWN]),
        "",
        _("Chips are for play, and buy nothing outside Discord."),
    )
    page = Page(text, _("How to play"), [_play_button()], menu=_topic_menu(topics))
    page.content = layout(
        "-# {}", _("See no box below? Turn on embeds in Discord's chat settings, then use /blackjack.")
    )
    return page


def topic_page(topic: HelpTopic, topics: Mapping[str, HelpTopic]) -> Page:
    """List one topic's commands, with the menu of all topics."""
    buttons = [_play_button(), Button(_("How to play"), controls.HELP.id(""))]
    return Page(_command_lines(topic.commands.items()), topic.title, buttons, menu=_topic_menu(topics))


def _command_lines(commands: Iterable[tuple[str, Text]]) -> Text:
    return lines(*(layout("**/{}** {}", name, about) for name, about in commands))


def _play_button() -> Button:
    return Button(_("Play now"), controls.OPEN_COMMAND.id("blackjack"), Style.BLUE)


def _topic_menu(topics: Mapping[str, HelpTopic]) -> Menu:
    return Menu(_("More commands…"), controls.PICK_HELP.id(), {key: topic.title for key, topic in topics.items()})


def _bonus(bet_range: BetRange) -> Message | None:
    if bet_range.rescue:
        return _("Out of chips? Take today's rescue.")
    if bet_range.bonus is None:
        return _("An admin can give you more.") if bet_range.most < bet_range.least else None
    if bet_range.bonus.due_at:
        return _("Your next bonus is due {countdown}.", countdown=countdown(bet_range.bonus.due_at))
    return _("Your daily bonus is ready.")
