"""Writes and reads the admin log, which says who did what to a server's casino."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.casino import staff_log
from bot.casino.context import Context, Request, only_reads
from bot.casino.refusals import Refusal
from bot.model import NOBODY, AdminAction, LogEntry, LogLine
from bot.store import log as log_store
from bot.text.messages import _

LONGEST_REASON = 200

KINDS = {
    "chips": (AdminAction.GRANT, AdminAction.TAKE, AdminAction.SET),
    "drops": (AdminAction.DROP,),
    "shop": (AdminAction.SELL, AdminAction.STOP_SELLING, AdminAction.REFUND),
    "bars": (AdminAction.BAR, AdminAction.UNBAR, AdminAction.BAR_ENDED),
    "hiding": (AdminAction.HIDE, AdminAction.UNHIDE),
    "seasons": (AdminAction.SEASON,),
    "tournaments": (AdminAction.TOURNAMENT, AdminAction.CHANGE_TOURNAMENT, AdminAction.CALL_OFF),
    "imports": (AdminAction.IMPORT,),
    "undos": (AdminAction.UNDO,),
    "settings": (AdminAction.SETTING,),
}
"""The log can be limited to one of these kinds of action."""

_PAGE = 5


@dataclass(frozen=True, slots=True)
class LogPage:
    number: int
    lines: list[LogLine]
    """The newest comes first."""
    has_more: bool


def log_action(
    ctx: Context,
    who: Request,
    action: AdminAction,
    user_id: int | None = NOBODY,
    reason: str = "",
    amount: int | None = None,
    *,
    before: int | None = None,
    value: str | None = None,
    undoes: int | None = None,
) -> int:
    """Log what an admin did and to whom, and return the entry's id."""
    ctx.members.keep_name(who.user_id, who.name)
    entry = LogEntry(
        ctx.now, who.user_id, action, user_id, tidy_reason(reason), amount, before, value=value, undoes=undoes
    )
    return staff_log.log_entry(ctx, entry)


def tidy_reason(reason: str) -> str:
    """Return a reason on one line, or refuse one that is too long."""
    if len(reason) > LONGEST_REASON:
        raise Refusal(_("A reason is at most {most} characters. Shorten it.", most=LONGEST_REASON))
    return " ".join(reason.split())


@only_reads
def read(
    ctx: Context,
    who: Request,
    page: int,
    actions: Sequence[AdminAction] = (),
    user_id: int = NOBODY,
    *,
    skips_undone: bool = False,
) -> LogPage:
    """Return a page of the log: if given, only these actions, and only what was done by or to this member."""
    lines = log_store.latest(ctx, _PAGE + 1, page * _PAGE, actions, user_id, skips_undone=skips_undone)
    lines = [line._replace(actor=who.name) if line.entry.actor_id == who.user_id else line for line in lines]
    return LogPage(page, lines[:_PAGE], len(lines) > _PAGE)
