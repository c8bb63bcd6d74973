"""Who leads. It reads running totals, never rounds."""

from dataclasses import dataclass

from bot.casino import days, seasons
from bot.casino.house import Request, Visit, only_reads
from bot.store import boards, tallies
from bot.store.boards import QUALIFYING, RANKED, Board, Standing, Winner

__all__ = ["QUALIFYING", "RANKED", "Board", "Winner"]

PAGE = 10


@dataclass(frozen=True, slots=True)
class Ranking:
    board: Board
    is_weekly: bool
    page: int
    rows: tuple[tuple[int, Standing], ...]
    """Each with its rank, which equal scores share."""
    has_more: bool
    my_score: float | None
    my_rank: int | None
    champions: tuple[Winner, ...]
    """Of the last season."""


@only_reads
def ranking(visit: Visit, who: Request, board: Board, is_weekly: bool, page: int = 0) -> Ranking:
    if is_weekly and board is Board.CHIPS:  # A balance has no week; what it gained in one is the profit.
        board = Board.PROFIT
    period = days.week(visit.now, visit.settings.time_zone) if is_weekly else tallies.ALL_TIME
    top = boards.top(visit, board, period, PAGE + 1, page * PAGE)
    rows: list[tuple[int, Standing]] = []
    for place, standing in enumerate(top[:PAGE], start=page * PAGE + 1):
        if not rows:
            place = boards.rank_of(visit, board, period, standing.score) or place
        elif rows[-1][1].score == standing.score:
            place = rows[-1][0]
        rows.append((place, standing))
    score = boards.score_of(visit, board, period, who.user_id)
    rank = None if score is None else boards.rank_of(visit, board, period, score)
    champions = tuple(seasons.last_winners(visit, who)) if board is Board.CHIPS else ()
    return Ranking(board, is_weekly, page, tuple(rows), len(top) > PAGE, score, rank, champions)
