"""Stores casinos. Each is a set of accounts, members, shoes and rounds between which chips can move."""

from enum import StrEnum
from typing import NamedTuple

from bot.model import OWN_CASINO_ID, HouseAccount
from bot.store import ledger
from bot.store.transaction import BATCH, Tx

_OWNED = {  # A table that can be large, and the columns that name one of its rows.
    "transfers": "id",
    "accounts": "casino_id, id",
    "members": "casino_id, id",
    "stats": "casino_id, user_id, period",
    "mistakes": "casino_id, user_id, hand, upcard, move, best",
    "member_days": "casino_id, user_id, day",
    "house_days": "casino_id, day, account",
    "attempts": "casino_id, user_id, day",
    "drills": "casino_id, user_id, hand, upcard",
    "purchases": "id",
    "given_roles": "casino_id, user_id, role_id",
    "log": "id",
}


class CasinoKind(StrEnum):
    SERVER = "server"  # It belongs to one Discord server, and has that server's id.
    CONTEST = "contest"  # It belongs to its parent, which holds its escrow.
    OWN = "own"  # It belongs to nobody, and serves every chat that lacks the app, and the terminal.

    @property
    def has_admin_log(self) -> bool:
        return self is not CasinoKind.CONTEST


class StoredCasino(NamedTuple):
    kind: CasinoKind
    changed_settings: str
    is_left: bool
    """If true, its server has removed the bot."""
    closed_by: str | None
    """This is the kind of the job that it waits for, if any."""


def load(tx: Tx) -> StoredCasino | None:
    row = tx.db.execute(
        """SELECT kind, changed_settings, left_at NOTNULL, (SELECT jobs.kind FROM jobs WHERE casino_id = ?1 AND closes)
           FROM casinos WHERE id = ?1""",
        (tx.casino_id,),
    ).fetchone()
    return StoredCasino(CasinoKind(row[0]), *row[1:]) if row else None


def add(tx: Tx, kind: CasinoKind | None = None, parent_id: int | None = None) -> None:
    """Store the transaction's casino, and open the house's accounts in it. Only a contest's needs its kind given."""
    kind = kind or (CasinoKind.OWN if tx.casino_id == OWN_CASINO_ID else CasinoKind.SERVER)
    tx.db.execute("INSERT INTO casinos (id, kind, parent_id) VALUES (?, ?, ?)", (tx.casino_id, kind, parent_id))
    for account in HouseAccount:
        ledger.open_account(tx, account)


def of_servers(tx: Tx, limit: int) -> list[int]:
    """Return the ids of the casinos that belong to servers, up to `limit` of them."""
    rows = tx.db.execute("SELECT id FROM casinos WHERE kind = 'server' LIMIT ?", (limit,))
    return [casino_id for (casino_id,) in rows]


def of_member(tx: Tx, user_id: int) -> list[int]:
    """Return the ids of the servers' casinos that store anything of a member. It looks at each, so use a snapshot."""
    tables = {"members": "id", "accounts": "id", "entries": "user_id", "attempts": "user_id", "drills": "user_id"}
    is_known = " OR ".join(
        f"EXISTS (SELECT 1 FROM {table} WHERE casino_id = casinos.id AND {table}.{column} = ?1)"
        for table, column in tables.items()
    )
    query = f"SELECT id FROM casinos WHERE kind != 'contest' AND kind != 'own' AND ({is_known})"
    return [casino_id for (casino_id,) in tx.db.execute(query, (user_id,))]


def save_settings(tx: Tx, text: str) -> None:
    tx.db.execute("UPDATE casinos SET changed_settings = ? WHERE id = ?", (text, tx.casino_id))


def news_language(tx: Tx) -> str:
    """Return the language of the admin who last set the channel for announcements."""
    return str(tx.db.execute("SELECT news_language FROM casinos WHERE id = ?", (tx.casino_id,)).fetchone()[0])


def save_news_language(tx: Tx, code: str) -> None:
    tx.db.execute("UPDATE casinos SET news_language = ? WHERE id = ?", (code, tx.casino_id))


def delete_some(tx: Tx) -> bool:
    """Delete a batch of what the casino owns, and in the end the casino. Return whether there may be more."""
    # A shoe takes its rounds with it, so it is the rounds that are counted.
    shoes = f"SELECT shoes.id FROM shoes LEFT JOIN rounds ON shoe_id = shoes.id WHERE casino_id = ? LIMIT {BATCH}"
    deletions = [f"DELETE FROM shoes WHERE id IN ({shoes})"] + [
        f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE casino_id = ? LIMIT {BATCH})"
        for table, key in _OWNED.items()
    ]
    if any(tx.db.execute(deletion, (tx.casino_id,)).rowcount for deletion in deletions):
        return True
    tx.db.execute("DELETE FROM casinos WHERE id = ?", (tx.casino_id,))
    return False
