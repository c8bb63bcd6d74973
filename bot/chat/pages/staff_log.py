"""This module builds the posts of the staff log: what admins did, and what has stopped working."""

from datetime import tzinfo

from bot.casino.settings import DisabledReason
from bot.casino.staff_log import StaffEntries, StaffWarning, is_own_chips
from bot.chat.pages.admin import log_field
from bot.chat.pages.announcements import disabled_field
from bot.chat.pages.page import EVEN, LOSS, Field, Page
from bot.chat.pages.shop import WHY_STOPPED
from bot.model import LogEntry, LogLine
from bot.text.formats import role
from bot.text.messages import Text, _, joined, layout, lines, ngettext, raw

_ROLES_SHOWN = 10


def staff_page(story: StaffEntries | StaffWarning, zone: tzinfo) -> Page:
    """Return a post for the staff log. It has a red edge if anything in it needs a second look."""
    if isinstance(story, StaffWarning):
        return _warning_page(story)
    stands_out = any(_flag(line.entry) for line in story.lines)
    return Page(fields=[_entry_field(line, zone) for line in story.lines], colour=LOSS if stands_out else EVEN)


def _entry_field(line: LogLine, zone: tzinfo) -> Field:
    field, flag = log_field(line, zone), _flag(line.entry)
    return field._replace(value=lines(layout("⚠️ **{}**", flag), field.value)) if flag else field


def _flag(entry: LogEntry) -> Text | None:
    """Return why an entry stands out, if it does."""
    if entry.setting == "staff_log":
        return _("The staff log was changed")
    return _("An admin's own chips") if is_own_chips(entry) else None


def _warning_page(warning: StaffWarning) -> Page:
    fields = [disabled_field(reason) for reason in warning.settings]
    for reason in dict.fromkeys(warning.shop_roles.values()):
        role_ids = [role_id for role_id, why in warning.shop_roles.items() if why is reason]
        fields.append(Field(raw("⚠️ `/shop`"), _shop_advice(reason, role_ids)))
    footer = _("/casino settings sets it again.") if warning.settings else None
    return Page(title=_("Something has stopped working"), fields=fields, footer=footer, colour=LOSS)


def _shop_advice(reason: DisabledReason, role_ids: list[int]) -> Text:
    if reason is DisabledReason.ROLE:
        return _("A role that was on sale has been deleted. /casino sell offers another.")
    more = len(role_ids) - _ROLES_SHOWN
    return lines(
        joined(", ", map(role, role_ids[:_ROLES_SHOWN])),
        ngettext("and {count} more", "and {count} more", more) if more > 0 else None,
        WHY_STOPPED[reason],
        _("Put that right, and then offer it again with /casino sell."),
    )
