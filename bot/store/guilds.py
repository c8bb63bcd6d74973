"""Servers: their settings, and whether the bot is still in them."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.store import ledger
from bot.store.transaction import BATCH, Tx

_OWNED = {  # A table that can be large, and the columns that name one of its rows.
    "transfers": "id",
    "accounts": "guild_id, id",
    "members": "guild_id, id",
    "tallies": "guild_id, user_id, period",
    "habits": "guild_id, user_id, hand, upcard, move, best",
    "attempts": "guild_id, user_id, day",
    "drills": "guild_id, user_id, hand, upcard",
    "log": "id",
}


class Guild(NamedTuple):
    changed_settings: str
    is_left: bool
    closed_by: str | None
    """The kind of the job that it waits for."""


def load(tx: Tx) -> Guild | None:
    row = tx.db.execute(
        """SELECT changed_settings, left_at NOTNULL, (SELECT kind FROM jobs WHERE guild_id = ?1 AND closes)
           FROM guilds WHERE id = ?1""",
        (tx.guild_id,),
    ).fetchone()
    return Guild(*row) if row else None


def add(tx: Tx) -> None:
    tx.db.execute("INSERT INTO guilds (id) VALUES (?)", (tx.guild_id,))
    for book in ledger.HouseAccount:
        ledger.open_account(tx, book)


def some_ids(tx: Tx, limit: int) -> list[int]:
    return [guild_id for (guild_id,) in tx.db.execute("SELECT id FROM guilds WHERE id > 0 LIMIT ?", (limit,))]


def save_settings(tx: Tx, text: str) -> None:
    tx.db.execute("UPDATE guilds SET changed_settings = ? WHERE id = ?", (text, tx.guild_id))


def news_language(tx: Tx) -> str:
    return str(tx.db.execute("SELECT news_language FROM guilds WHERE id = ?", (tx.guild_id,)).fetchone()[0])


def save_news_language(tx: Tx, code: str) -> None:
    tx.db.execute("UPDATE guilds SET news_language = ? WHERE id = ?", (code, tx.guild_id))


def sighted(tx: Tx, bot_id: int) -> set[int]:
    """The servers that this bot's user was in, when it last looked."""
    return {guild_id for (guild_id,) in tx.db.execute("SELECT guild_id FROM sightings WHERE bot_id = ?", (bot_id,))}


def add_sightings(tx: Tx, bot_id: int, guild_ids: Iterable[int]) -> None:
    tx.db.executemany("INSERT OR IGNORE INTO sightings VALUES (?, ?)", ((bot_id, guild_id) for guild_id in guild_ids))


def left(tx: Tx) -> dict[int, int]:
    """Each server that removed the bot and has not used it since, and when."""
    return dict(tx.db.execute("SELECT id, left_at FROM guilds WHERE left_at NOTNULL"))


def mark_left(tx: Tx, bot_id: int, guild_id: int) -> None:
    tx.db.execute("DELETE FROM sightings WHERE bot_id = ? AND guild_id = ?", (bot_id, guild_id))
    tx.db.execute("UPDATE guilds SET left_at = ? WHERE id = ?", (tx.now, guild_id))


def mark_present(tx: Tx, guild_id: int) -> None:
    tx.db.execute("UPDATE guilds SET left_at = NULL WHERE id = ?", (guild_id,))


def shift_absences(tx: Tx, seconds: int) -> None:
    """So that these seconds count towards no server's deletion."""
    tx.db.execute("UPDATE guilds SET left_at = left_at + ? WHERE left_at NOTNULL", (seconds,))


def delete_some(tx: Tx) -> bool:
    """Delete some of what the server owns, and in the end the server."""
    # A shoe takes its rounds with it, so it is the rounds that are counted.
    shoes = f"SELECT shoes.id FROM shoes LEFT JOIN rounds ON shoe_id = shoes.id WHERE guild_id = ? LIMIT {BATCH}"
    deletions = [f"DELETE FROM shoes WHERE id IN ({shoes})"] + [
        f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} WHERE guild_id = ? LIMIT {BATCH})"
        for table, key in _OWNED.items()
    ]
    if any(tx.db.execute(deletion, (tx.guild_id,)).rowcount for deletion in deletions):
        return True
    tx.db.execute("DELETE FROM guilds WHERE id = ?", (tx.guild_id,))
    return False
