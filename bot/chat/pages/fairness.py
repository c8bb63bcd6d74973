"""Commitments, seeds and receipts."""

from bot.casino.play.fairness import LONGEST_SEED, Fairness, Receipt, ShoeCommitment
from bot.chat import controls
from bot.chat.pages.page import Button, Document, Field, Form, Input, Page, Style
from bot.text.messages import Text, _, lines, ngettext, raw

_HOW = _(
    "Each shoe's order is fixed before you bet, by a secret seed and one of yours. A commitment is the SHA-256 of the "
    "secret seed: keep a copy. When the shoe retires, you get that seed in a receipt."
)


def fairness_page(fairness: Fairness) -> Page:
    buttons = [Button(_("Set my seed"), controls.ASK_SEED.id(fairness.upcoming.shoe_id), Style.BLUE)]
    page = Page(_HOW, _("Provably fair"), buttons)
    if current := fairness.current:
        heading = ngettext("Current shoe · {count} card left", "Current shoe · {count} cards left", current.cards_left)
        page.fields.append(Field(heading, _terms(current)))
        buttons.append(Button(_("Retire this shoe"), controls.RETIRE.id(current.shoe_id)))
    page.fields.append(Field(_("Next shoe"), _terms(fairness.upcoming)))
    if fairness.receipt:
        page.document = _document(fairness.receipt)
        page.fields.append(Field(_("Your last retired shoe"), _how_to_check(page.document)))
    return page


def receipt_page(receipt: Receipt) -> Page:
    document = _document(receipt)
    return Page(_how_to_check(document), _("The shoe's receipt"), document=document)


def seed_form(shoe_id: int) -> Form:
    seed = Input(_("Any text that nobody could guess"), LONGEST_SEED)
    return Form(_("The seed of your next shoe"), controls.SEED.id(shoe_id), [seed])


def _terms(commitment: ShoeCommitment) -> Text:
    seed = _("Your seed: not set, so it will be the id that Discord gives your bet")
    if commitment.player_seed:
        seed = _("Your seed: {seed}", seed=commitment.player_seed)
    return lines(_("Commitment: {commitment}", commitment=raw(f"`{commitment.commitment}`")), seed)


def _document(receipt: Receipt) -> Document:
    return Document(f"shoe-{receipt.shoe_number}.json", receipt.text.encode())


def _how_to_check(receipt: Document) -> Text:
    return _(
        "Check it with {command}, which deals every round again.", command=raw(f"`blackjack verify {receipt.name}`")
    )
