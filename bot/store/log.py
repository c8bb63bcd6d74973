"""Who did what to a server's casino."""

from typing import NamedTuple

from bot.store.transaction import Tx

HOST = NOBODY = 0


class Entry(NamedTuple):
    """An id of None is a member whose data is deleted."""

    at: int
    actor_id: int | None
    deed: str
    subject_id: int | None
    reason: str


_SELECT = "SELECT at, actor_id, deed, subject_id, reason FROM log WHERE guild_id = ?1"


def add(tx: Tx, actor_id: int, deed: str, subject_id: int = NOBODY, reason: str = "") -> None:
    tx.db.execute(
        "INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?, ?)", (tx.guild_id, tx.now, actor_id, deed, subject_id, reason)
    )


def latest(tx: Tx, limit: int, offset: int) -> list[Entry]:
    rows = tx.db.execute(f"{_SELECT} ORDER BY id DESC LIMIT ?2 OFFSET ?3", (tx.guild_id, limit, offset))
    return list(map(Entry._make, rows))


def about(tx: Tx, user_id: int) -> list[Entry]:
    rows = tx.db.execute(f"{_SELECT} AND ?2 IN (actor_id, subject_id) ORDER BY id", (tx.guild_id, user_id))
    return list(map(Entry._make, rows))


def erase_member(tx: Tx, user_id: int) -> None:
    """What the member did as an admin stays theirs for now, or deleting would hide it."""
    tx.db.execute(
        "UPDATE log SET subject_id = NULL, reason = '' WHERE guild_id = ? AND subject_id = ?", (tx.guild_id, user_id)
    )


def forget_erased_actors(tx: Tx, before: int) -> None:
    """On every server."""
    erased = "SELECT guild_id, id FROM members WHERE erased_at <= ?"
    tx.db.execute(f"UPDATE log SET actor_id = NULL WHERE (guild_id, actor_id) IN ({erased})", (before,))
