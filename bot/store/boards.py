"""This module reads leaderboards, each in order from an index, and stores the winners of past seasons.

A `period` is the day number of a week's Monday, or 0 for all time.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

from bot.model import QUALIFYING, RANKED, Board, Standing, Winner
from bot.store.members import on_boards
from bot.store.transaction import Tx

PODIUM = 3
LARGEST_PODIUM = 10
"""A podium holds at most this many, counting those who share its places."""
_DAYS_OFF_AFTER_DELETION = 365
"""Deleting one's statistics keeps one off the all-time boards of profit, win rate and skill for this long."""


_WALLETS = f"accounts AS ranked WHERE casino_id = :casino AND id > 0 AND {on_boards(':casino', 'ranked.id')}"
_STATS = f"""stats AS ranked WHERE casino_id = :casino AND period = :period
               AND {on_boards(":casino", "ranked.user_id", unless="stats_deleted_week >= :first_day")}"""
_BOARDS = {  # The member, the score, and the rows that qualify.
    Board.CHIPS: ("id", "balance", _WALLETS),
    Board.PROFIT: ("user_id", "net", _STATS),
    Board.WIN_RATE: ("user_id", "1.0 * wins / rounds", f"{_STATS} AND rounds >= {QUALIFYING}"),
    Board.SKILL: ("user_id", "1.0 * best_decisions / decisions", f"{_STATS} AND decisions >= {QUALIFYING}"),
}


def _name(member: str) -> str:
    return f"ifnull((SELECT name FROM members WHERE casino_id = :casino AND id = ranked.{member}), '')"


def first_day(tx: Tx, period: int) -> int:
    """Return the day since which deleting one's statistics keeps one off this period's boards."""
    return period or datetime.fromtimestamp(tx.now, UTC).toordinal() - _DAYS_OFF_AFTER_DELETION


def _values(tx: Tx, period: int, **others: float) -> dict[str, float]:
    return {"casino": tx.casino_id, "period": period, "first_day": first_day(tx, period), **others}


def top(tx: Tx, board: Board, period: int, limit: int, offset: int = 0) -> list[Standing]:
    """Return a stretch of a board, best first."""
    member, score, rows = _BOARDS[board]
    found = tx.db.execute(
        f"SELECT {member}, {_name(member)}, {score} FROM {rows} ORDER BY {score} DESC, {member} LIMIT :offset, :limit",
        _values(tx, period, limit=limit, offset=offset),
    )
    return list(map(Standing._make, found))


def podium(tx: Tx, board: Board, period: int) -> list[Standing]:
    """Return all who share the first three places. A place that too many share, or a score of 0, wins nothing."""
    found = [each for each in top(tx, board, period, LARGEST_PODIUM + 1) if each.score > 0]
    placed = [each for each in found if each.score >= found[:PODIUM][-1].score]
    return placed if len(placed) <= LARGEST_PODIUM else [each for each in placed if each.score > placed[-1].score]


def places(best_first: Sequence[float]) -> list[int]:
    """Return each score's place, which equal scores share."""
    return [best_first.index(score) + 1 for score in best_first]


def score_of(tx: Tx, board: Board, period: int, user_id: int) -> float | None:
    """Return a member's score, or None if they are not on the board."""
    member, score, rows = _BOARDS[board]
    values = _values(tx, period, user=user_id)
    row = tx.db.execute(f"SELECT {score} FROM {rows} AND {member} = :user", values).fetchone()
    return row[0] if row else None


def rank_of(tx: Tx, board: Board, period: int, score: float) -> int | None:
    """Return the rank that a score has, or None past `RANKED`. Equal scores share a rank."""
    _, column, rows = _BOARDS[board]
    (ahead,) = tx.db.execute(
        f"SELECT count(*) FROM (SELECT 1 FROM {rows} AND {column} > :score LIMIT {RANKED})",
        _values(tx, period, score=score),
    ).fetchone()
    return ahead + 1 if ahead < RANKED else None


def last_season(tx: Tx) -> int:
    """Return the number of the last season that ended, or 0."""
    query = "SELECT ifnull(max(season), 0) FROM winners WHERE casino_id = ?"
    return int(tx.db.execute(query, (tx.casino_id,)).fetchone()[0])


def add_winners(tx: Tx, standings: list[Standing]) -> None:
    """Record the podium of the season that ends now.

    The column `place` only orders the rows. A season that nobody won is one row with place 0.
    """
    rows: list[tuple[object, ...]] = [(place, one.user_id, one.score) for place, one in enumerate(standings, 1)]
    season = last_season(tx) + 1
    tx.db.executemany(
        "INSERT INTO winners VALUES (?, ?, ?, ?, ?, ?)",
        ((tx.casino_id, season, *row, tx.now) for row in rows or [(0, None, 0)]),
    )


def remove_last_winners(tx: Tx, since: int) -> None:
    """Delete the last season's podium, unless it was recorded before `since`."""
    last = "SELECT max(season) FROM winners WHERE casino_id = ?1"
    tx.db.execute(
        f"DELETE FROM winners WHERE casino_id = ?1 AND season = ({last}) AND ended_at >= ?2", (tx.casino_id, since)
    )


def winners(tx: Tx) -> list[Winner]:
    """Return every season's winners, the latest season first. One who is off the boards now leaves a gap."""
    return _winners(tx, on_boards(":casino", "ranked.user_id"))


def seasons_won(tx: Tx, user_id: int) -> list[Winner]:
    return _winners(tx, "user_id = :user", user=user_id)


def _winners(tx: Tx, condition: str, **values: int) -> list[Winner]:
    rows = tx.db.execute(
        f"""SELECT season, shared, user_id, {_name("user_id")}, chips, ended_at FROM (
                SELECT *, rank() OVER (PARTITION BY season ORDER BY chips DESC) AS shared FROM winners
                WHERE casino_id = :casino AND place > 0
            ) AS ranked WHERE {condition} ORDER BY season DESC, place""",
        {"casino": tx.casino_id, **values},
    )
    return list(map(Winner._make, rows))


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute("UPDATE winners SET user_id = NULL WHERE casino_id = ? AND user_id = ?", (tx.casino_id, user_id))
