"""Stores the balances of an import, from when they are staged until each is set."""

from collections.abc import Mapping, Sequence
from itertools import chain

from bot.store.transaction import BATCH, Tx

_WAITING = "imported_balances WHERE import_id IN (SELECT id FROM jobs WHERE casino_id = ?) AND user_id = ?"
"""This selects a member's rows in the imports that have not started."""


def add(tx: Tx, import_id: int, balances: Sequence[tuple[int, int]], names: Mapping[int, str]) -> None:
    rows = ", ".join([f"({import_id:d}, ?, ?, ?)"] * len(balances))
    values = ((user_id, chips, names.get(user_id, "")) for user_id, chips in balances)
    tx.db.execute(f"INSERT INTO imported_balances VALUES {rows}", tuple(chain.from_iterable(values)))


def take_some(tx: Tx, import_id: int) -> list[tuple[int, int, str]]:
    """Delete and return a batch of an import's rows, each a member's id, chips and name."""
    some = f"SELECT user_id FROM imported_balances WHERE import_id = ?1 ORDER BY user_id LIMIT {BATCH}"
    return tx.db.execute(
        f"DELETE FROM imported_balances WHERE import_id = ?1 AND user_id IN ({some}) RETURNING user_id, chips, name",
        (import_id,),
    ).fetchall()


def of_member(tx: Tx, user_id: int) -> list[tuple[int, str]]:
    """Return a member's chips and name in each import that waits."""
    return tx.db.execute(f"SELECT chips, name FROM {_WAITING}", (tx.casino_id, user_id)).fetchall()


def erase_member(tx: Tx, user_id: int) -> None:
    tx.db.execute(f"DELETE FROM {_WAITING}", (tx.casino_id, user_id))
