"""The admin log."""

from dataclasses import dataclass

from bot.casino.context import Context, Request, only_reads
from bot.casino.refusals import Refusal
from bot.store import log
from bot.store.log import HOST, Deed, Entry
from bot.text.messages import _

__all__ = ["HOST", "Deed", "Entry"]

LONGEST_REASON = 200

_PAGE = 8


@dataclass(frozen=True, slots=True)
class LogPage:
    number: int
    entries: list[Entry]
    """Newest first."""
    has_more: bool


def note(
    ctx: Context,
    who: Request,
    deed: Deed,
    user_id: int,
    reason: str,
    amount: int | None = None,
    before: int | None = None,
) -> None:
    """What an admin did to a member."""
    if len(reason) > LONGEST_REASON:
        raise Refusal(_("A reason is at most {most} characters. Shorten it.", most=LONGEST_REASON))
    log.add(ctx, Entry(ctx.now, who.user_id, deed, user_id, " ".join(reason.split()), amount, before))


@only_reads
def read(ctx: Context, who: Request, page: int) -> LogPage:
    entries = log.latest(ctx, _PAGE + 1, page * _PAGE)
    return LogPage(page, entries[:_PAGE], len(entries) > _PAGE)
