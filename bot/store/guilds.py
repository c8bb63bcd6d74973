"""Servers: their settings, and whether the bot is still in them."""

from collections.abc import Iterable

from bot.store import ledger
from bot.store.database import Tx


def settings(tx: Tx) -> str | None:
    """None for a server that is not stored."""
    row = tx.db.execute("SELECT settings FROM guilds WHERE id = ?", (tx.guild_id,)).fetchone()
    return row[0] if row else None


def add(tx: Tx) -> None:
    tx.db.execute("INSERT INTO guilds (id) VALUES (?)", (tx.guild_id,))
    for book in ledger.Book:
        ledger.open_account(tx, book)


def save_settings(tx: Tx, text: str) -> None:
    tx.db.execute("UPDATE guilds SET settings = ? WHERE id = ?", (text, tx.guild_id))


def removals(tx: Tx) -> dict[int, int | None]:
    """Every stored server, and when the bot was removed from it."""
    return dict(tx.db.execute("SELECT id, removed_at FROM guilds"))


def mark_removed(tx: Tx) -> None:
    tx.db.execute("UPDATE guilds SET removed_at = ? WHERE id = ? AND removed_at IS NULL", (tx.now, tx.guild_id))


def mark_present(tx: Tx, guild_ids: Iterable[int]) -> None:
    tx.db.executemany("UPDATE guilds SET removed_at = NULL WHERE id = ? AND removed_at IS NOT NULL", zip(guild_ids))


def delete_removed(tx: Tx, before: int) -> list[int]:
    return [gone for (gone,) in tx.db.execute("DELETE FROM guilds WHERE removed_at <= ? RETURNING id", (before,))]


def syncs(tx: Tx, application_id: int) -> dict[int, str]:
    return dict(tx.db.execute("SELECT scope, digest FROM syncs WHERE application_id = ?", (application_id,)))


def save_sync(tx: Tx, application_id: int, scope: int, digest: str | None) -> None:
    tx.db.execute("DELETE FROM syncs WHERE application_id = ? AND scope = ?", (application_id, scope))
    if digest:
        tx.db.execute("INSERT INTO syncs VALUES (?, ?, ?)", (application_id, scope, digest))
