"""Rankings, each read in order from an index, and the winners of past seasons."""

from enum import StrEnum
from typing import NamedTuple

from bot.store.transaction import Tx

QUALIFYING = 20
"""The rounds that a win rate needs, and the decisions that skill does. The schema's indexes say it too."""
RANKED = 5000
"""Counting those ahead costs as many steps, so ranks stop here."""


class Board(StrEnum):
    CHIPS = "chips"
    PROFIT = "profit"
    WIN_RATE = "win_rate"
    SKILL = "skill"


class Standing(NamedTuple):
    user_id: int
    name: str
    score: float


class Winner(NamedTuple):
    season: int
    place: int
    user_id: int | None
    name: str
    chips: int
    ended_at: int


_TALLIES = "tallies AS ranked WHERE guild_id = :guild AND period = :period"
_BOARDS = {  # The member, the score, and the rows that qualify.
    Board.CHIPS: ("id", "balance", "accounts AS ranked WHERE guild_id = :guild AND id > 0"),
    Board.PROFIT: ("user_id", "net", _TALLIES),
    Board.WIN_RATE: ("user_id", "1.0 * wins / rounds", f"{_TALLIES} AND rounds >= {QUALIFYING}"),
    Board.SKILL: ("user_id", "1.0 * best_decisions / decisions", f"{_TALLIES} AND decisions >= {QUALIFYING}"),
}


def _name(member: str) -> str:
    return f"ifnull((SELECT name FROM members WHERE guild_id = :guild AND id = ranked.{member}), '')"


def top(tx: Tx, board: Board, period: int, limit: int, offset: int = 0) -> list[Standing]:
    member, score, rows = _BOARDS[board]
    found = tx.db.execute(
        f"SELECT {member}, {_name(member)}, {score} FROM {rows} ORDER BY {score} DESC, {member} LIMIT :offset, :limit",
        {"guild": tx.guild_id, "period": period, "limit": limit, "offset": offset},
    )
    return list(map(Standing._make, found))


def score_of(tx: Tx, board: Board, period: int, user_id: int) -> float | None:
    """None for a member who does not qualify."""
    member, score, rows = _BOARDS[board]
    values = {"guild": tx.guild_id, "period": period, "user": user_id}
    row = tx.db.execute(f"SELECT {score} FROM {rows} AND {member} = :user", values).fetchone()
    return row[0] if row else None


def rank_of(tx: Tx, board: Board, period: int, score: float) -> int | None:
    """Equal scores share a rank. None past `RANKED`."""
    _, column, rows = _BOARDS[board]
    (ahead,) = tx.db.execute(
        f"SELECT count(*) FROM (SELECT 1 FROM {rows} AND {column} > :score LIMIT {RANKED})",
        {"guild": tx.guild_id, "period": period, "score": score},
    ).fetchone()
    return ahead + 1 if ahead < RANKED else None


def add_winners(tx: Tx, standings: list[Standing]) -> None:
    (last,) = tx.db.execute("SELECT ifnull(max(season), 0) FROM winners WHERE guild_id = ?", (tx.guild_id,)).fetchone()
    tx.db.executemany(
        "INSERT INTO winners VALUES (?, ?, ?, ?, ?, ?)",
        ((tx.guild_id, last + 1, place, one.user_id, one.score, tx.now) for place, one in enumerate(standings, 1)),
    )


def winners(tx: Tx) -> list[Winner]:
    """The latest season first."""
    rows = tx.db.execute(
        f"""SELECT season, place, user_id, {_name("user_id")}, chips, ended_at FROM winners AS ranked
            WHERE guild_id = :guild ORDER BY season DESC, place""",
        {"guild": tx.guild_id},
    )
    return list(map(Winner._make, rows))


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute("UPDATE winners SET user_id = NULL WHERE guild_id = ? AND user_id = ?", (tx.guild_id, user_id))
