"""A new season: open hands are settled, the richest are recorded, and every wallet starts again."""

from collections.abc import Iterator

from bot.casino import confirmations, deadlines, jobs
from bot.casino.house import Request, Visit, only_reads
from bot.casino.refusals import Refusal
from bot.store import boards, ledger, log, rounds, tallies
from bot.store.boards import Board, Winner
from bot.store.jobs import Job, Kind
from bot.store.ledger import Book
from bot.store.transaction import BATCH

_PODIUM = 3


def propose(visit: Visit, who: Request) -> int:
    return confirmations.propose(visit, who, "season")


def start(visit: Visit, who: Request, proposal_id: int) -> None:
    confirmations.take(visit, who, "season", proposal_id)
    if not list(ledger.wallets(visit, limit=1)):
        raise Refusal("Nobody has a wallet yet, so there is no season to end.")
    log.add(visit, who.user_id, "started a new season")
    jobs.start(visit, Kind.SEASON, change_season, chips=visit.settings.starting_chips)


@only_reads
def last_winners(visit: Visit, who: Request) -> list[Winner]:
    winners = boards.winners(visit)
    return [winner for winner in winners if winner.season == winners[0].season]


def change_season(visit: Visit, job: Job) -> Iterator[None]:
    if "last_wallet" not in job.state:
        while stored := rounds.any_staked(visit):
            deadlines.clear(visit, stored)
            yield
        boards.add_winners(visit, boards.top(visit, Board.CHIPS, tallies.ALL_TIME, _PODIUM))
        job.state["last_wallet"] = 0
    while owners := [user_id for user_id, _ in ledger.wallets(visit, job.state["last_wallet"], BATCH)]:
        ledger.set_wallets(visit, [(user_id, job.state["chips"]) for user_id in owners], Book.SEASON)
        job.state["last_wallet"] = owners[-1]
        yield
