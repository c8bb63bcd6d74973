"""Stores which Discord servers the bot is in. A server's removal of the bot is noted on its casino."""

from collections.abc import Iterable

from bot.store.transaction import Tx


def known(tx: Tx, bot_id: int) -> set[int]:
    """Return the servers that this bot's user was in, when it last looked."""
    return {guild_id for (guild_id,) in tx.db.execute("SELECT guild_id FROM known_guilds WHERE bot_id = ?", (bot_id,))}


def has_bot(tx: Tx) -> bool:
    """Return whether a bot's user was in the transaction's server, when it last looked."""
    return bool(tx.db.execute("SELECT 1 FROM known_guilds WHERE guild_id = ?", (tx.casino_id,)).fetchone())


def add_known(tx: Tx, bot_id: int, guild_ids: Iterable[int]) -> None:
    tx.db.executemany(
        "INSERT OR IGNORE INTO known_guilds VALUES (?, ?)", ((bot_id, guild_id) for guild_id in guild_ids)
    )


def add_app_only(tx: Tx, bot_id: int) -> None:
    """Note that the transaction's server has this bot's app, without its user."""
    tx.db.execute("INSERT OR IGNORE INTO app_only_guilds VALUES (?, ?)", (bot_id, tx.casino_id))


def is_app_only(tx: Tx, bot_id: int) -> bool:
    query = "SELECT 1 FROM app_only_guilds WHERE bot_id = ? AND guild_id = ?"
    return bool(tx.db.execute(query, (bot_id, tx.casino_id)).fetchone())


def has_other_bots(tx: Tx, bot_id: int) -> bool:
    """Return whether another application has been seen on any server."""
    query = "SELECT 1 FROM known_guilds WHERE bot_id != ?1 UNION ALL SELECT 1 FROM app_only_guilds WHERE bot_id != ?1"
    return bool(tx.db.execute(f"{query} LIMIT 1", (bot_id,)).fetchone())


def not_left(tx: Tx) -> set[int]:
    """Return the servers that have a casino, and are not known to have removed the bot."""
    return {each for (each,) in tx.db.execute("SELECT id FROM casinos WHERE kind = 'server' AND left_at ISNULL")}


def left(tx: Tx) -> dict[int, int]:
    """Return each server that removed the bot and has not used it since, and when."""
    return dict(tx.db.execute("SELECT id, left_at FROM casinos WHERE left_at NOTNULL"))


def mark_left(tx: Tx, bot_id: int, guild_id: int) -> None:
    tx.db.execute("DELETE FROM known_guilds WHERE bot_id = ? AND guild_id = ?", (bot_id, guild_id))
    tx.db.execute("DELETE FROM app_only_guilds WHERE bot_id = ? AND guild_id = ?", (bot_id, guild_id))
    tx.db.execute("UPDATE casinos SET left_at = ? WHERE id = ?", (tx.now, guild_id))


def mark_present(tx: Tx, guild_id: int) -> None:
    tx.db.execute("UPDATE casinos SET left_at = NULL WHERE id = ?", (guild_id,))


def shift_absences(tx: Tx, seconds: int) -> None:
    """Move each removal later, so that these seconds count towards no server's deletion."""
    tx.db.execute("UPDATE casinos SET left_at = left_at + ? WHERE left_at NOTNULL", (seconds,))
