"""Wallets, the daily bonus and gifts."""

from bot.casino.economy.wallets import Bonus, Gift, Wallet
from bot.casino.settings import Settings
from bot.chat.pages.page import Page
from bot.text.game import chips
from bot.text.mentions import when
from bot.text.messages import Message, _, lines, ngettext, sentences


def wallet_page(name: str, wallet: Wallet, is_own: bool, settings: Settings) -> Page:
    needs_bonus = is_own and settings.daily_bonus and wallet.chips < settings.min_bet
    return Page(sentences(wallet_text(name, wallet), _("/daily gives you more.") if needs_bonus else None))


def wallet_text(name: str, wallet: Wallet) -> Message:
    held = chips(wallet.chips)
    if not wallet.is_opened:
        return _("**{name}** has no wallet yet, and will start with **{chips}**.", name=name, chips=held)
    if wallet.staked:
        return _("**{name}** has **{chips}**, and {staked} on the table.", name=name, chips=held, staked=wallet.staked)
    return _("**{name}** has **{chips}**.", name=name, chips=held)


def bonus_page(name: str, bonus: Bonus) -> Page:
    paid = _("**{name}** gets **{chips}**, and has {total}.", name=name, chips=chips(bonus.amount), total=bonus.chips)
    streak = ngettext("That makes {count} day in a row.", "That makes {count} days in a row.", bonus.streak)
    next_due = _("The next is due {when}.", when=when(bonus.next_at))
    return Page(lines(sentences(paid, streak if bonus.streak > 1 else None), next_due), _("Daily bonus"))


def gift_page(giver: str, recipient: str, gift: Gift) -> Page:
    return Page(
        _(
            "**{giver}** gave **{recipient}** {chips}, and has {left} left.",
            giver=giver,
            recipient=recipient,
            chips=chips(gift.amount),
            left=gift.chips,
        )
    )
