"""The balances of an import, from when they are handed in until each is set."""

from collections.abc import Sequence
from itertools import chain

from bot.store.transaction import BATCH, Tx


def add(tx: Tx, import_id: int, balances: Sequence[tuple[int, int]]) -> None:
    rows = ", ".join([f"({import_id:d}, ?, ?)"] * len(balances))
    tx.db.execute(f"INSERT INTO imported_balances VALUES {rows}", tuple(chain.from_iterable(balances)))


def take_some(tx: Tx, import_id: int) -> list[tuple[int, int]]:
    """Members and their chips."""
    some = f"SELECT user_id FROM imported_balances WHERE import_id = ?1 ORDER BY user_id LIMIT {BATCH}"
    return tx.db.execute(
        f"DELETE FROM imported_balances WHERE import_id = ?1 AND user_id IN ({some}) RETURNING user_id, chips",
        (import_id,),
    ).fetchall()
