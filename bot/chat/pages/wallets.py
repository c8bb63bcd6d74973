"""This module builds the pages for a member's balance, the daily bonus, rescues and gifts."""

from bot.casino.economy.wallets import BetRange, Bonus, Gift, Rescue, Wallet
from bot.casino.play.views import BetOffer
from bot.chat.pages.hands import bet_buttons, broke_buttons, way_to_more
from bot.chat.pages.page import Page
from bot.text.formats import countdown
from bot.text.game import chips
from bot.text.messages import Message, _, lines, ngettext


def wallet_page(name: str, wallet: Wallet, own_bet_range: BetRange | None, user_id: int) -> Page:
    """Show a member's chips. `own_bet_range` is given when they look at their own, to help if they are broke."""
    if own_bet_range and not wallet.staked and (way_out := way_to_more(own_bet_range)):
        return Page(
            lines(wallet_text(name, wallet), way_out), buttons=broke_buttons(own_bet_range, user_id), is_personal=True
        )
    return Page(wallet_text(name, wallet), is_personal=True)


def wallet_text(name: str, wallet: Wallet) -> Message:
    """Return a sentence that says how many chips the member has."""
    held = chips(wallet.chips)
    if not wallet.is_opened:
        return _("**{name}** has no wallet yet, and will start with **{chips}**.", name=name, chips=held)
    if wallet.staked:
        return _("**{name}** has **{chips}**, and {staked} on the table.", name=name, chips=held, staked=wallet.staked)
    return _("**{name}** has **{chips}**.", name=name, chips=held)


def bonus_page(name: str, bonus: Bonus, offer: BetOffer) -> Page:
    """Show the daily bonus that was just taken, with bets to tap."""
    tomorrow = bonus.bet_range.bonus
    assert tomorrow
    text = lines(
        _("**{name}** gets **{chips}**, and has {total}.", name=name, chips=chips(bonus.amount), total=bonus.chips),
        ngettext("Streak: {count} day.", "Streak: {count} days in a row.", bonus.streak),
        _("Tomorrow's is **{chips}**, {countdown}.", chips=tomorrow.amount, countdown=countdown(tomorrow.due_at or 0)),
    )
    return Page(text, _("Daily bonus"), bet_buttons(bonus.bet_range, offer), is_personal=True)


def rescue_page(name: str, rescue: Rescue, offer: BetOffer) -> Page:
    """Show the rescue that was just taken, with bets to tap."""
    total = rescue.bet_range.chips
    text = lines(
        _("**{name}** gets **{chips}**, and has {total}.", name=name, chips=chips(rescue.amount), total=total),
        _("There is one rescue a day."),
    )
    return Page(text, _("Rescue"), bet_buttons(rescue.bet_range, offer), is_personal=True)


def gift_page(giver: str, recipient: str, gift: Gift) -> Page:
    """Announce a gift of chips from one member to another."""
    return Page(
        _(
            "**{giver}** gave **{recipient}** {chips}, and has {left} left.",
            giver=giver,
            recipient=recipient,
            chips=chips(gift.amount),
            left=gift.chips,
        )
    )
