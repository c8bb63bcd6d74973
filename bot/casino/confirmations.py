"""What cannot be undone is asked twice. A confirmation works once, for its asker and its purpose, for a short time."""

from typing import Literal

from bot.casino import days
from bot.casino.house import Request, Visit
from bot.casino.refusals import Refusal
from bot.store import proposals

Purpose = Literal["break", "deletion", "rules", "season"]

LIFE_SECONDS = 10 * days.MINUTE


def propose(visit: Visit, who: Request, purpose: Purpose, detail: str = "") -> int:
    return proposals.add(visit, who.user_id, purpose, detail, visit.now + LIFE_SECONDS)


def take(visit: Visit, who: Request, purpose: Purpose | None, proposal_id: int) -> str:
    """Use one up, and give its detail. With no purpose, any will do."""
    found = proposals.take(visit, proposal_id, who.user_id)
    if found and purpose in (None, found.kind) and visit.now < found.expires_at < visit.now + days.HOUR:
        return found.detail
    raise Refusal("That confirmation is used, has expired, or is not yours. Run the command again.")


def cancel(visit: Visit, who: Request, proposal_id: int) -> None:
    take(visit, who, None, proposal_id)
