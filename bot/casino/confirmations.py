"""What cannot be undone is asked twice. A confirmation works once, for its asker, for a short time."""

from bot.casino import days
from bot.casino.house import Request, Visit
from bot.casino.refusals import Refusal
from bot.store import proposals

LIFE_SECONDS = 10 * days.MINUTE


def propose(visit: Visit, who: Request, kind: str, detail: str = "") -> int:
    return proposals.add(visit, who.user_id, kind, detail, visit.now + LIFE_SECONDS)


def take(visit: Visit, who: Request, proposal_id: int) -> str:
    """Use one up, to act on its detail or to cancel it."""
    detail = proposals.take(visit, proposal_id, who.user_id)
    if detail is None:
        raise Refusal("That confirmation is used, has expired, or is not yours. Run the command again.")
    return detail
