"""Deleting a member's data. docs/privacy.md states what is kept."""

from collections.abc import Iterator

from bot.casino import confirmations, days, deadlines, jobs
from bot.casino.house import Request, Visit
from bot.store import boards, ledger, log, members, proposals, rounds, shoes, tables, tallies
from bot.store.jobs import Job, Kind
from bot.store.members import Member

KEPT_SECONDS = days.YEAR
"""How long the little that outlasts a deletion does."""


def propose_deletion(visit: Visit, who: Request) -> int:
    return confirmations.propose(visit, who, "deletion")


def delete(visit: Visit, who: Request, proposal_id: int) -> None:
    confirmations.take(visit, who, "deletion", proposal_id)
    if stored := rounds.open_round(visit, who.user_id):
        deadlines.clear(visit, stored, who.user_id)
    old = members.load(visit, who.user_id)
    shoes.delete(visit, old.next_shoe_id)
    # Just enough that deleting is no way around a limit, or to more starting chips or a second bonus.
    kept = Member(
        old.id,
        may_retire_at=old.may_retire_at,
        daily_at=old.daily_at,
        daily_due=old.daily_due,
        day_ends=old.day_ends,
        rounds_today=old.rounds_today,
        gifts_today=old.gifts_today,
        break_until=old.break_until,
        break_seconds=old.break_seconds,
        is_barred=old.is_barred,
        erased_at=visit.now,
    )
    members.save(visit, kept)
    jobs.start(visit, Kind.DELETE_MEMBER, erase_member, user_id=who.user_id)


def erase_member(visit: Visit, job: Job) -> Iterator[None]:
    user_id = job.state["user_id"]
    while rounds.erase_some(visit, user_id) or ledger.erase_some(visit, user_id):
        yield
    for records in (tables, tallies, boards, log, proposals):
        records.erase_member(visit, user_id)
