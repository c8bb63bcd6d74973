"""What cannot be undone is asked twice. A confirmation works once, for its asker and its purpose, for a short time."""

from typing import Literal

from bot.casino import clock, days
from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.store import confirmations
from bot.text.messages import _

Purpose = Literal["break", "deletion", "rules", "season", "tournament", "call off", "grant", "drop", "undo", "import"]

LIFE_SECONDS = 10 * days.MINUTE


def propose(ctx: Context, who: Request, purpose: Purpose, detail: str = "") -> int:
    return confirmations.add(ctx, who.user_id, purpose, detail, ctx.now + LIFE_SECONDS)


def take(ctx: Context, who: Request, purpose: Purpose | None, confirmation_id: int) -> str:
    """Use one up, and give its detail. With no purpose, any will do."""
    found = confirmations.take(ctx, confirmation_id, who.user_id)
    if found and purpose in (None, found.kind) and clock.is_pending(ctx.now, found.expires_at, days.HOUR):
        return found.detail
    raise Refusal(_("That confirmation is used, has expired, or is not yours. Run the command again."))


def cancel(ctx: Context, who: Request, confirmation_id: int) -> None:
    take(ctx, who, None, confirmation_id)
