"""Reads a database of version 1 or 2 with no upgrade: a backup, or the file that a restore replaces."""

import sqlite3

_RENAMED_COLUMNS = {
    "casino_id": "guild_id",
    "last_deletion_at": "deleted_at",
    "tombstone_since": "erased_at",
    "stats_deleted_week": "wiped_week",
}
_RENAMED_TABLES = {"stats": "tallies"}
_VIEWS = ("accounts", "transfers", "seats", "stats", "contests", "jobs")


def old_column(name: str) -> str:
    """Return what a column was called before version 3."""
    return _RENAMED_COLUMNS.get(name, name)


def use_current_names(db: sqlite3.Connection) -> None:
    """Let this connection read an older file's books by today's names, through views that leave the file unchanged."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version >= 3:
        return
    (is_query_only,) = db.execute("PRAGMA query_only").fetchone()
    db.execute("PRAGMA query_only = OFF")  # It forbids temporary views too.
    for name in _VIEWS:  # A view of a table that version 1 lacks fails only if it is read.
        stored_as = _RENAMED_TABLES.get(name, name)
        db.execute(f"CREATE TEMP VIEW {name} AS SELECT *, guild_id AS casino_id FROM main.{stored_as}")
    left_at = "left_at" if version > 1 else "removed_at"
    parent_id = "(SELECT guild_id FROM main.contests WHERE id = -guilds.id)" if version > 1 else "NULL"
    db.execute(
        f"""CREATE TEMP VIEW casinos (id, left_at, kind, parent_id) AS
            SELECT id, {left_at}, iif(id < 0, 'contest', 'server'), {parent_id} FROM main.guilds"""
    )
    db.execute(f"PRAGMA query_only = {is_query_only}")
