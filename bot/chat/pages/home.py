"""This module builds the two pages that lead to everything else: those of /blackjack and /help."""

from collections.abc import Iterable, Mapping

from bot.casino.economy.wallets import BetRange
from bot.casino.play.views import BetOffer
from bot.chat import controls
from bot.chat.pages.hands import bet_buttons, bonus_buttons
from bot.chat.pages.page import Button, Field, Menu, Page, Style
from bot.text.formats import countdown
from bot.text.game import chips
from bot.text.messages import Message, Text, _, layout, lines

_MORE = {  # By the command that each runs.
    "table": _("Play at a table with friends"),
    "duel": _("Duel a friend"),
    "tournament": _("The tournament"),
    "challenge": _("Today's challenge"),
    "practice": _("Practise the best moves"),
    "leaderboard": _("Leaderboard"),
    "stats": _("My statistics"),
    "history": _("My past rounds"),
    "rules": _("The rules"),
    "strategy": _("The chart of best moves"),
    "fair": _("Check the shuffles"),
    "break": _("Take a break"),
    "privacy": _("My data"),
    "help": _("Every command"),
}


def home_page(bet_range: BetRange, offer: BetOffer, has_hand: bool, has_contests: bool) -> Page:
    """Show a member's chips, bets to tap, and a menu of the other commands."""
    buttons = [Button(_("Back to my hand"), controls.OPEN_COMMAND.id("hand"), Style.BLUE)]
    prompt: Message | None = _("You have a hand open.")
    can_bet = bet_range.most >= bet_range.least
    if not has_hand:
        buttons, prompt = bet_buttons(bet_range, offer), _("Tap a bet to get a hand.") if can_bet else None
    if bet_range.bonus and not bet_range.bonus.due_at and (can_bet or has_hand):
        buttons += bonus_buttons(bet_range, offer.user_id)
    text = lines(_("You have **{chips}**.", chips=chips(bet_range.chips)), _bonus(bet_range), prompt)
    more = {name: label for name, label in _MORE.items() if has_contests or name not in ("duel", "tournament")}
    return Page(text, _("Blackjack"), buttons, menu=Menu(_("More…"), controls.PICK_COMMAND.id(), more))


def help_page(sections: Iterable[tuple[Text, Mapping[str, Text]]], admin_commands: Iterable[str]) -> Page:
    """List the commands. Each section is a title, and its commands' descriptions by name."""
    page = Page(
        _("Start with **/blackjack** or **/bet 100**, then press the buttons. Chips are for play, and buy nothing."),
        _("Blackjack"),
    )
    page.content = _(
        "To play, type /blackjack. Hands are embeds: if you see none, turn on Show Embeds in Discord's chat settings."
    )
    for title, commands in sections:
        page.fields.append(Field(title, lines(*(layout("**/{}** {}", *command) for command in commands.items()))))
    page.fields.append(Field(_("Admins"), layout("**/casino** {}", ", ".join(admin_commands))))
    return page


def _bonus(bet_range: BetRange) -> Message | None:
    if bet_range.bonus is None:
        return _("An admin can give you more.") if bet_range.most < bet_range.least else None
    if bet_range.bonus.due_at:
        return _("Your next bonus is due {countdown}.", countdown=countdown(bet_range.bonus.due_at))
    return _("Your daily bonus is ready.")
