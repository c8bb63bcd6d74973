"""What each member has practised."""

from typing import NamedTuple

from bot.store.transaction import Tx


class Drill(NamedTuple):
    """One cell of the chart, as of the last answer to it. The schema explains the fields."""

    hand: str
    upcard: int
    code: str
    in_a_row: int
    turn: int
    slips: int


_MINE = "drills WHERE guild_id = ? AND user_id = ?"


def of_member(tx: Tx, user_id: int) -> list[Drill]:
    rows = tx.db.execute(f"SELECT {', '.join(Drill._fields)} FROM {_MINE}", (tx.guild_id, user_id))
    return list(map(Drill._make, rows))


def last_turn(tx: Tx, user_id: int) -> int:
    return int(tx.db.execute(f"SELECT ifnull(max(turn), 0) FROM {_MINE}", (tx.guild_id, user_id)).fetchone()[0])


def save(tx: Tx, user_id: int, drill: Drill) -> None:
    tx.db.execute("REPLACE INTO drills VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (tx.guild_id, user_id, *drill))


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute(f"DELETE FROM {_MINE}", (tx.guild_id, user_id))
