"""This module builds the pages on which a member takes a break from betting, or downloads or deletes their data."""

from bot.casino.host import backups
from bot.casino.host.presence import REMOVED_DAYS
from bot.casino.members.privacy import BreakPrompt
from bot.chat import controls
from bot.chat.pages.page import Button, Document, Form, Input, Page, Style, confirmation
from bot.text.formats import when
from bot.text.messages import Text, _, lines

_STORED = _(
    "On this server the bot stores your Discord id and display name, your chips and each change to them, your rounds "
    "and seeds, your statistics and achievements, your duels and tournaments, your answers in challenges and "
    "practice, your purchases, felt and card back, your bonus, break and shoe times, any champion's role, when you "
    "joined (if it gave you a role), whether you have left, and what admins did to your account. It cannot read "
    "messages. All of it goes {days} days after the bot is removed from the server.",
    days=REMOVED_DAYS,
)
_KEPT = _(
    "So that deleting is no way around a limit, your id is kept for a year, with the times of the deletion, your last "
    "bonus, change of shoe and break, that day's counts, what you did as an admin, and any bar or hiding while it "
    "stands. If you come back in that year, you start with no chips. If you had played, you are off the boards of "
    "profit, win rate and skill: this week's, and for a year those of all time. That you tried a daily challenge is "
    "kept for three days. Ledger entries, shared rounds and contests stay, without your name. "
    "The bot's backups keep the rest for {days} days.",
    days=backups.KEPT,
)
_AFTERWARDS = _(
    "Your id and a few dates are kept for a year. If you come back in that time, you start with no chips, and may be "
    "left off some leaderboards."
)


_STORED_OUTSIDE = _(
    "For DMs and servers without the bot, it stores your Discord id and name, your chips and each change to them, your "
    "games, seeds, statistics and achievements, your answers in challenges and practice, your purchases, felt and "
    "card back, and your bonus and break times. It cannot read messages. All of it goes after a year without use. "
    "/privacy on a server says what is stored there."
)


def break_prompt_page(prompt: BreakPrompt) -> Page:
    """Ask the member to confirm a break, which nobody can shorten."""
    text = _(
        "You could bet here again {when}. **Nobody can shorten it**, not even an admin. "
        "You keep your chips, and can finish an open hand.",
        when=when(prompt.until),
    )
    return Page(
        text, _("Take a break?"), confirmation(_("Start my break"), controls.CONFIRM_BREAK, prompt.confirmation_id)
    )


def break_form() -> Form:
    """Ask how long a break should last."""
    return Form(
        _("Take a break?"),
        controls.ASK_BREAK.id(),
        [Input(_("How long? Up to a year"), 40, _("12 hours, 3 days or 6 months"))],
    )


def break_page(until: int) -> Page:
    """Confirm that a break has begun."""
    return Page(_("It ends {when}. Take care.", when=when(until)), _("Your break has begun"))


def offer_to_spread(page: Page, until: int) -> None:
    """Add to a page about a break the offer to make it hold everywhere."""
    offer = _("It holds for this wallet. You can make it hold on every server and in every DM, which cannot be undone.")
    page.text = lines(page.text, offer)
    page.buttons = [Button(_("Make it hold everywhere"), controls.SPREAD_BREAK.id(until), Style.BLUE)]


def spread_break_page(until: int) -> Page:
    """Confirm that a break holds everywhere."""
    return Page(_("It ends {when}. Take care.", when=when(until)), _("Your break holds everywhere"))


def privacy_page(*, is_in_own_casino: bool) -> Page:
    """Offer to download or delete the member's data, with the fine print behind a third button."""
    buttons = [
        Button(_("Download my data"), controls.DOWNLOAD.id(), Style.BLUE),
        Button(_("Delete my data"), controls.ASK_DELETE.id()),
        Button(_("What is stored"), controls.WHAT_IS_STORED.id()),
    ]
    if is_in_own_casino:
        buttons.insert(2, Button(_("Delete everywhere"), controls.ASK_DELETE_EVERYWHERE.id()))
        text = _(
            "The download has what the bot stores about you here and on every server. You can delete only the wallet "
            "for DMs and for servers without the bot, or everything."
        )
        return Page(text, _("Your data"), buttons)
    return Page(_("Download or delete what the bot stores about you on this server."), _("Your data"), buttons)


def stored_page(*, is_in_own_casino: bool) -> Page:
    """Say all that the bot stores of a member."""
    return Page(_STORED_OUTSIDE if is_in_own_casino else _STORED, _("What is stored"), [_kept_button()])


def kept_page() -> Page:
    """Say all that outlasts a deletion, and why."""
    return Page(_KEPT, _("What outlasts a deletion"))


def download_page(document: Document, *, is_in_own_casino: bool) -> Page:
    """Hand over the member's data: that of one server, or from outside them all of it."""
    text = _("This is all that the bot stores about you on this server.")
    if is_in_own_casino:
        text = _("This is all that the bot stores about you, here and on every server.")
    return Page(text, _("Your data"), document=document)


def deletion_prompt_page(confirmation_id: int) -> Page:
    """Ask the member to confirm the deletion of their data, and say what it costs them."""
    warning = _(
        "Your chips, history and statistics here go for good. An open hand ends as it stands, and you lose any duel or "
        "tournament that you are in."
    )
    return _deletion_prompt(warning, controls.CONFIRM_DELETE, confirmation_id)


def deletion_everywhere_prompt_page(confirmation_id: int) -> Page:
    """Ask the member to confirm the deletion of their data in every casino."""
    warning = _(
        "Your chips, history and statistics go for good, here and on **every server**. An open hand ends as it stands, "
        "and you lose any duel or tournament that you are in."
    )
    return _deletion_prompt(warning, controls.CONFIRM_DELETE_EVERYWHERE, confirmation_id)


def _deletion_prompt(warning: Text, control: controls.Control[int], confirmation_id: int) -> Page:
    buttons = confirmation(_("Delete for good"), control, confirmation_id)
    return Page(lines(warning, "", _AFTERWARDS), _("Delete your data?"), [*buttons, _kept_button()])


def deletion_queued_page() -> Page:
    """Say that a deletion must wait for a server that is closed."""
    text = _("A server is busy. Your data there goes as soon as it is free, with nothing more for you to do.")
    return Page(lines(text, "", _AFTERWARDS), _("Your data"), [_kept_button()])


def deleted_page() -> Page:
    return Page(_AFTERWARDS, _("Your data is deleted"), [_kept_button()])


def cancelled_page() -> Page:
    return Page(_("Cancelled. Nothing has changed."))


def _kept_button() -> Button:
    return Button(_("What outlasts a deletion"), controls.WHAT_IS_KEPT.id())
