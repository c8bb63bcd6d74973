"""This module builds the pages of /casino undo: what can be undone, what an undo would do, and what it did."""

from datetime import tzinfo

from bot.casino.admin.log import LogPage
from bot.casino.admin.undo import UndoSummary
from bot.chat import controls
from bot.chat.pages.admin import log_field, log_moment, paging
from bot.chat.pages.page import Field, Menu, Page, confirmation
from bot.model import AdminAction, LogLine
from bot.text.formats import member_name
from bot.text.game import chips
from bot.text.messages import Text, _, joined, layout, lines, ngettext, pgettext

_KINDS = {
    AdminAction.GRANT: pgettext("log", "Grant"),
    AdminAction.TAKE: pgettext("log", "Take"),
    AdminAction.SET: pgettext("log", "Set"),
    AdminAction.DROP: pgettext("log", "Drop"),
    AdminAction.IMPORT: pgettext("log", "Import"),
    AdminAction.SEASON: pgettext("log", "Season"),
}
_SIDE_EFFECTS = {
    AdminAction.DROP: _("The drop ends."),
    AdminAction.IMPORT: _(
        "Play since the import is kept. Whoever has not used the bot and is left with nothing starts anew."
    ),
    AdminAction.SEASON: _(
        "Play since then is kept, and the season's winners are struck. Hands, contests and drops that it ended stay so."
    ),
}
_WHY_UNMOVED = _(
    "No wallet goes below zero or past the ceiling. Chips on a table or in a contest are left alone, and so is a "
    "wallet that was set or deleted since."
)
_LONGEST_NAME = 32  # A choice in a menu has 100 characters.


def choices_page(log: LogPage, zone: tzinfo) -> Page:
    """List the entries of the admin log that can be undone, with a menu to pick one."""
    if not (log.lines or log.number):
        return Page(_("There is no grant, take, set, drop, import or season to undo."), _("Undo"))
    options = {str(line.id): _label(line, zone) for line in log.lines}
    return Page(
        _("Choose an entry. You see what would change before anything does."),
        _("Undo"),
        paging(log, controls.UNDO_CHOICES.id),
        [log_field(line, zone) for line in log.lines],
        menu=Menu(_("Choose an entry"), controls.PICK_UNDO.id(), options),
    )


def preview_page(summary: UndoSummary, confirmation_id: int, zone: tzinfo) -> Page:
    """Show what an undo would change, and ask the admin to confirm it."""
    text = lines(
        _("Takes back **{chips}**.", chips=chips(summary.taken)) if summary.taken else None,
        _("Gives back **{chips}**.", chips=chips(summary.given)) if summary.given else None,
        ngettext("Changes {count} wallet.", "Changes {count} wallets.", summary.wallets),
        _SIDE_EFFECTS.get(summary.line.entry.action),
        _("Some chips went to the shop. To take those back too, use /casino refund first.")
        if summary.was_spent_in_shop
        else None,
        _("An undo is final."),
    )
    fields = [log_field(summary.line, zone), *_unmoved_fields(_("What would stay as it is"), summary)]
    return Page(text, _("Undo this?"), confirmation(_("Undo it"), controls.CONFIRM_UNDO, confirmation_id), fields)


def undone_page(summary: UndoSummary, zone: tzinfo) -> Page:
    """Show what an undo changed."""
    text = lines(
        _("Took back **{chips}**.", chips=chips(summary.taken)) if summary.taken else None,
        _("Gave back **{chips}**.", chips=chips(summary.given)) if summary.given else None,
        ngettext("Changed {count} wallet.", "Changed {count} wallets.", summary.wallets),
    )
    return Page(text, _("Undone"), fields=[log_field(summary.line, zone), *_unmoved_fields(_("What stayed"), summary)])


def _unmoved_fields(title: Text, summary: UndoSummary) -> list[Field]:
    """Return a field of the chips that the undo cannot move back, if there are any."""
    not_taken, not_given, named = summary.not_taken, summary.not_given, summary.largest_misses
    others = not_taken + not_given - sum(miss.chips for miss in named)
    text = lines(
        _("Not taken back: **{chips}**", chips=chips(not_taken)) if not_taken else None,
        _("Not given back: **{chips}**", chips=chips(not_given)) if not_given else None,
        *(layout("{} · {}", member_name(miss.user_id, miss.name[:_LONGEST_NAME]), miss.chips) for miss in named),
        layout("{} · {}", _("Others"), others) if named and others else None,
        _WHY_UNMOVED,
    )
    return [Field(title, text)] if not_taken or not_given else []


def _label(line: LogLine, zone: tzinfo) -> Text:
    entry = line.entry
    return joined(
        " · ", [_KINDS[entry.action], entry.amount, line.subject[:_LONGEST_NAME] or None, log_moment(line, zone)]
    )
