"""Keeps a request that is hard to take back until its member confirms it.

A confirmation works once, for the member who asked, for one purpose, and for a short time.
"""

from typing import Any, Literal

from bot.casino import clock, days
from bot.casino.context import Context, Request
from bot.casino.refusals import Refusal
from bot.store import confirmations as confirmations_store
from bot.store.confirmations import Confirmation
from bot.text.messages import _

Purpose = Literal[
    "break",
    "deletion",
    "purchase",
    "refund",
    "rules",
    "season",
    "tournament",
    "change",
    "call off",
    "grant",
    "drop",
    "undo",
    "import",
]

LIFE_SECONDS = 10 * days.MINUTE


def propose(ctx: Context, who: Request, purpose: Purpose, /, **details: object) -> int:
    """Store a request with its details, which must be JSON's types, and return the id that confirms it.

    Name another member as `user_id`, so that deleting their data deletes the request too.
    """
    return confirmations_store.add(ctx, who.user_id, Confirmation(purpose, details, ctx.now + LIFE_SECONDS))


def take(ctx: Context, who: Request, purpose: Purpose | None, confirmation_id: int) -> dict[str, Any]:
    """Use up a confirmation, and return the details that it was proposed with. With no purpose, any will do."""
    found = confirmations_store.take(ctx, confirmation_id, who.user_id)
    if found and purpose in (None, found.kind) and clock.is_pending(ctx.now, found.expires_at, days.HOUR):
        return found.details
    raise Refusal(_("That confirmation is used, has expired, or is not yours. Run the command again."))


def cancel(ctx: Context, who: Request, confirmation_id: int) -> None:
    take(ctx, who, None, confirmation_id)
