"""The admin log."""

from dataclasses import dataclass

from bot.casino.context import Context, Request, only_reads
from bot.casino.refusals import Refusal
from bot.model import NOBODY, AdminAction, LogEntry, LogLine
from bot.store import log
from bot.text.messages import _

LONGEST_REASON = 200

_PAGE = 8


@dataclass(frozen=True, slots=True)
class LogPage:
    number: int
    lines: list[LogLine]
    """Newest first."""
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
    """What an admin did, and to whom. It gives the entry's id."""
    ctx.members.keep_name(who.user_id, who.name)
    entry = LogEntry(
        ctx.now, who.user_id, action, user_id, tidy_reason(reason), amount, before, value=value, undoes=undoes
    )
    return log.add(ctx, entry)


def tidy_reason(reason: str) -> str:
    if len(reason) > LONGEST_REASON:
        raise Refusal(_("A reason is at most {most} characters. Shorten it.", most=LONGEST_REASON))
    return " ".join(reason.split())


@only_reads
def read(ctx: Context, who: Request, page: int, standing: tuple[AdminAction, ...] = ()) -> LogPage:
    lines = log.latest(ctx, _PAGE + 1, page * _PAGE, standing)
    lines = [line._replace(actor=who.name) if line.entry.actor_id == who.user_id else line for line in lines]
    return LogPage(page, lines[:_PAGE], len(lines) > _PAGE)
