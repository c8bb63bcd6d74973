"""The only module that writes balances. Chips only move, so a server's accounts always sum to zero."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from bot.store.database import Tx


class Book(IntEnum):
    """The accounts that are not wallets: the stakes in play, and the house by why it paid or took."""

    TABLE = 0
    PLAY = -1
    STARTING = -2
    DAILY = -3
    ADMIN = -4
    IMPORT = -5
    SEASON = -6
    DELETED = -7


class Transfer(NamedTuple):
    id: int
    at: int
    source: int
    target: int
    amount: int
    round_id: int | None


_WALLETS = "accounts WHERE guild_id = ? AND id > 0"
_TRANSFERS = "SELECT id, at, source, target, amount, round_id FROM transfers WHERE guild_id = :guild"
_RECORD = "INSERT INTO transfers (guild_id, at, source, target, amount, round_id) VALUES (?, ?, ?, ?, ?, ?)"


def open_account(tx: Tx, account: int) -> None:
    tx.db.execute("INSERT INTO accounts (guild_id, id) VALUES (?, ?)", (tx.guild_id, account))


def balance(tx: Tx, account: int) -> int | None:
    """None for a member with no wallet."""
    row = tx.db.execute("SELECT balance FROM accounts WHERE guild_id = ? AND id = ?", (tx.guild_id, account)).fetchone()
    return row[0] if row else None


def transfer(tx: Tx, amount: int, source: int, target: int, round_id: int | None = None) -> None:
    """Move chips. A negative amount moves them the other way, and zero leaves no entry."""
    if amount < 0:
        amount, source, target = -amount, target, source
    if amount:
        sides = tx.db.execute(
            "UPDATE accounts SET balance = balance + iif(id = ?4, ?2, -?2) WHERE guild_id = ?1 AND id IN (?3, ?4)",
            (tx.guild_id, amount, int(source), int(target)),
        )
        if sides.rowcount != 2:
            raise LookupError(f"A transfer needs two open accounts, not {source} and {target}.")
        tx.db.execute(_RECORD, (tx.guild_id, tx.now, int(source), int(target), amount, round_id))


def set_wallets(tx: Tx, balances: Iterable[tuple[int, int]], book: Book) -> None:
    """Bring many wallets to these balances, opening those that are new. `book` gives or takes the differences."""
    sides = {"guild": tx.guild_id, "now": tx.now, "book": int(book)}
    tx.db.execute("CREATE TEMP TABLE wanted (id INTEGER PRIMARY KEY, balance INTEGER, gain INTEGER)")
    tx.db.executemany(
        """INSERT INTO wanted
           VALUES (?2, ?3, ?3 - ifnull((SELECT balance FROM accounts WHERE (guild_id, id) = (?1, ?2)), 0))""",
        ((tx.guild_id, *pair) for pair in balances),
    )
    for statement in (
        """INSERT INTO transfers (guild_id, at, source, target, amount)
           SELECT :guild, :now, iif(gain > 0, :book, id), iif(gain > 0, id, :book), abs(gain) FROM wanted WHERE gain""",
        """INSERT INTO accounts SELECT :guild, id, balance FROM wanted WHERE true
           ON CONFLICT DO UPDATE SET balance = excluded.balance WHERE balance != excluded.balance""",
        """UPDATE accounts SET balance = balance - (SELECT ifnull(sum(gain), 0) FROM wanted)
           WHERE guild_id = :guild AND id = :book""",
    ):
        tx.db.execute(statement, sides)
    tx.db.execute("DROP TABLE wanted")


def erase_wallet(tx: Tx, user_id: int) -> None:
    """Merge a wallet and its entries into the book of deleted members."""
    names = {"guild": tx.guild_id, "user": user_id, "book": int(Book.DELETED), "chips": balance(tx, user_id) or 0}
    for statement in (
        "UPDATE transfers SET source = :book WHERE guild_id = :guild AND source = :user AND source > 0",
        "UPDATE transfers SET target = :book WHERE guild_id = :guild AND target = :user AND target > 0",
        "UPDATE accounts SET balance = balance + :chips WHERE guild_id = :guild AND id = :book",
        "DELETE FROM accounts WHERE guild_id = :guild AND id = :user",
    ):
        tx.db.execute(statement, names)


def books(tx: Tx) -> dict[Book, int]:
    rows = tx.db.execute("SELECT id, balance FROM accounts WHERE guild_id = ? AND id <= 0", (tx.guild_id,))
    return {Book(book): chips for book, chips in rows}


def wallets(tx: Tx) -> Iterator[tuple[int, int]]:
    """Each member's id and balance, by id."""
    return tx.db.execute(f"SELECT id, balance FROM {_WALLETS} ORDER BY id", (tx.guild_id,))


def count_wallets(tx: Tx) -> int:
    return int(tx.db.execute(f"SELECT count(*) FROM {_WALLETS}", (tx.guild_id,)).fetchone()[0])


def transfers(tx: Tx, user_id: int | None = None) -> Iterator[Transfer]:
    """A server's entries or one member's, oldest first."""
    mine = f"{_TRANSFERS} AND source = :user AND source > 0 UNION {_TRANSFERS} AND target = :user AND target > 0"
    query = f"{mine if user_id else _TRANSFERS} ORDER BY id"
    return map(Transfer._make, tx.db.execute(query, {"guild": tx.guild_id, "user": user_id}))
