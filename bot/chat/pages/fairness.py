"""This module builds the pages that let a member check the shuffles: commitments, seeds and receipts."""

from bot.casino.play.fairness import LONGEST_SEED, Fairness, Receipt, ShoeCommitment
from bot.chat import controls
from bot.chat.pages.page import Button, Document, Field, Form, Input, Page, Style
from bot.text.messages import Text, _, lines, ngettext, raw


def fairness_page(fairness: Fairness) -> Page:
    """Show the commitments to the member's current and next shoes, and the last retired shoe's receipt."""
    buttons = [Button(_("Set my seed"), controls.ASK_SEED.id(fairness.upcoming.shoe_id), Style.BLUE)]
    page = Page(
        _("Your cards are shuffled before you bet, and you can check that afterwards."), _("Provably fair"), buttons
    )
    if current := fairness.current:
        heading = ngettext("Current shoe · {count} card left", "Current shoe · {count} cards left", current.cards_left)
        page.fields.append(Field(heading, _commitment_lines(current)))
        buttons.append(Button(_("Retire and check"), controls.RETIRE.id(current.shoe_id)))
    page.fields.append(Field(_("Next shoe"), _commitment_lines(fairness.upcoming)))
    buttons.append(Button(_("How it works"), controls.EXPLAIN_FAIRNESS.id()))
    if fairness.receipt:
        page.document = _document(fairness.receipt)
        page.fields.append(Field(_("Your last retired shoe"), _how_to_check(page.document)))
    return page


def explanation_page() -> Page:
    """Explain shoes, commitments and seeds, and what the buttons of /fair do."""
    text = lines(
        _(
            "A **shoe** is your own pile of shuffled cards. Its order is fixed before you bet, by a secret seed and "
            "one of yours."
        ),
        "",
        _("Its **commitment** is the SHA-256 of the secret seed. Keep a copy: no other seed would match it."),
        "",
        _("**Your seed** is any text that you set. Otherwise it is the id that Discord gives your first bet."),
        "",
        _(
            "A shoe **retires** when it runs low, or when you ask, which you can once an hour. You then get a receipt "
            "with the secret seed, from which every round can be dealt again."
        ),
    )
    return Page(text, _("How it works"))


def receipt_page(receipt: Receipt) -> Page:
    """Attach a shoe's receipt, and say how to check it."""
    document = _document(receipt)
    return Page(_how_to_check(document), _("The receipt of this shuffle"), document=document)


def seed_form(shoe_id: int) -> Form:
    """Ask for the member's own seed for their next shoe."""
    seed = Input(_("Any text that nobody could guess"), LONGEST_SEED)
    return Form(_("The seed of your next shoe"), controls.SEED.id(shoe_id), [seed])


def _commitment_lines(commitment: ShoeCommitment) -> Text:
    seed = _("Your seed: automatic")
    if commitment.player_seed:
        seed = _("Your seed: {seed}", seed=commitment.player_seed)
    return lines(_("Commitment: {commitment}", commitment=raw(f"`{commitment.commitment}`")), seed)


def _document(receipt: Receipt) -> Document:
    return Document(f"shoe-{receipt.shoe_number}.json", receipt.text.encode())


def _how_to_check(receipt: Document) -> Text:
    return _(
        "Check it with {command}, which deals every round again.", command=raw(f"`blackjack verify {receipt.name}`")
    )
