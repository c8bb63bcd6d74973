"""This module builds the pages for importing balances from another bot: the preview, and what is wrong with a file."""

from bot.casino.economy.imports import ImportPreview
from bot.casino.importing.balances import BadRows
from bot.casino.importing.columns import UnclearColumns
from bot.chat import controls
from bot.chat.pages.page import LOSS, Document, Page, confirmation
from bot.text.formats import signed
from bot.text.language import Language
from bot.text.messages import Text, _, joined, lines, ngettext

_ROWS_SHOWN = 5


def import_prompt_page(notes: list[Text], preview: ImportPreview, confirmation_id: int | None) -> Page:
    """Show what an import would change, and ask the admin to confirm it. Without an id, nothing would."""
    if confirmation_id is None:
        return Page(_paragraphs(lines(*notes), _("Every wallet has that balance already.")), _("Nothing to import"))
    effect = lines(
        _(
            "Wallets: **{new}** new, **{changed}** changed, {same} the same",
            new=preview.opened,
            changed=preview.changed,
            same=preview.unchanged,
        ),
        _("Chips in circulation: **{gain}**", gain=signed(preview.gain)),
    )
    warning = _(
        "Each balance replaces what the wallet holds. Do not import a currency that was ever sold, or can be cashed in."
    )
    buttons = confirmation(_("Import"), controls.CONFIRM_IMPORT, confirmation_id)
    return Page(_paragraphs(lines(*notes), effect, warning), _("Import these balances?"), buttons)


def imported_page(count: int) -> Page:
    return Page(ngettext("Set {count} balance.", "Set {count} balances.", count), _("Imported"))


def unclear_columns_page(unclear: UnclearColumns) -> Page:
    """Ask the admin to say which columns hold the members and their chips."""
    way_out = _("Run it again with `member_column`, `chips_column` or `server_column`. Join columns of chips with +.")
    return Page(_paragraphs(unclear.message, way_out), _("Which columns?"), colour=LOSS)


def bad_rows_page(bad: BadRows, language: Language) -> Page:
    """Show the first rows that cannot be imported, and attach the whole list if there are more."""
    advice = _("Run it again with `fix` to round fractions down, and bring debts and giants into range.")
    page = Page(_paragraphs(bad.message, bad.listing(_ROWS_SHOWN), advice if bad.fixable else None), colour=LOSS)
    if bad.count > _ROWS_SHOWN:
        page.document = Document("bad-rows.txt", language.plain(bad.listing()).encode())
    return page


def _paragraphs(*parts: Text | None) -> Text:
    return joined("\n\n", parts)
